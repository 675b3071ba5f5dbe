// Reads and writes by field, for one type at a time.
'use strict';
/* exported showFields */
/* global profile, element, make, scaleColour, showCount */

/**
 * @typedef {{name: string, type: string, offset: number, size: number, reads: number, writes: number}} Field
 * @typedef {{name: string, size: number, notes: string[], advice: string[], fields: Field[]}} TypeUse
 */

/** @param {TypeUse} type */
function showType(type) {
    const most = type.fields.reduce((count, field) => Math.max(count, field.reads + field.writes), 1);
    let line = 0;
    element('field-rows').replaceChildren(...type.fields.map(field => {
        const share = (field.reads + field.writes) / most;
        const row = make('tr', '', Math.floor(field.offset / 64) > line ? 'new-line' : '');
        line = Math.max(line, Math.floor(field.offset / 64));
        const name = make('td', `${field.name} `);
        name.append(make('span', field.type, 'faint'));
        const heat = make('td', '');
        const bar = heat.appendChild(make('div', '', 'heat'));
        bar.style.width = `${share > 0 ? Math.max(100 * share, 2) : 0}%`;
        bar.style.background = scaleColour(1 + Math.log10(share) / 2);
        const figures = [field.offset, field.size, field.reads, field.writes];
        row.append(name, ...figures.map(figure => make('td', showCount(figure))), heat);
        return row;
    }));
    element('advice').textContent = [...type.notes, ...type.advice].join('\n');
}

function showFields() {
    const box = /** @type {HTMLSelectElement} */ (element('type'));
    element('fields').hidden = profile.types.length === 0;
    for (const type of profile.types)
        box.add(new Option(`${type.name.slice(0, 80)} (${type.size} bytes)`));
    box.onchange = () => showType(profile.types[box.selectedIndex]);
    if (profile.types.length > 0)
        showType(profile.types[0]);
}
