// Uses the page as a person would, and appends what it sees for html-page.c to check.
'use strict';
{
    const seen = [];
    const byId = id => document.getElementById(id);
    const see = (name, value) => seen.push(`${name}: ${value}`);
    const cell = column => byId('rows').firstChild.children[column].textContent;
    const canvas = byId('flame');
    const heatAt = (share, row) => {
        const [red, , blue] = canvas.getContext('2d').getImageData(share * canvas.width, row * 19 + 2, 1, 1).data;
        return red > blue ? 'hot' : 'cold';
    };
    const point = (type, share, row) => {
        const {left, top, width} = canvas.getBoundingClientRect();
        canvas.dispatchEvent(new MouseEvent(type, {clientX: left + share * width, clientY: top + row * 19 + 9}));
    };
    const type = text => {
        byId('search').value = text;
        byId('search').dispatchEvent(new Event('input'));
    };

    see('title', document.title);
    see('count', byId('count').textContent);
    see('first', cell(0));
    see('images', document.images.length);
    see('left of the flame graph', heatAt(0.4, 2));
    see('right of the flame graph', heatAt(0.9, 2));
    point('click', 0.4, 2);
    point('mousemove', 0.9, 2);
    see('zoomed', byId('tip').textContent.split('\n')[0]);
    const plot = byId('plot');
    see('dots', plot.getContext('2d').getImageData(0, 0, plot.width, plot.height).data.some(
        (red, index, data) => index % 4 === 0 && red > data[index + 2] + 100));
    byId('next').click();
    see('next page', byId('count').textContent);
    byId('head').children[5].firstChild.click();
    see('most accessed', cell(5));
    byId('head').children[5].firstChild.click();
    see('least accessed', cell(5));
    type('</SCR' + 'IPT>');
    see('found', byId('count').textContent);
    see('stack', byId('stack').firstChild.textContent);
    type('nothing of the kind');
    see('not found', byId('count').textContent);
    document.body.append(Object.assign(document.createElement('pre'), {id: 'seen', textContent: seen.join('\n')}));
}
