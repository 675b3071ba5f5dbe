// The flame graph, with callers above callees. A node's children are worked out only when it is wide
// enough to be drawn, so the cost follows the picture and not the profile.
'use strict';
/* exported Flame */
/* global profile, element, heatColour, density, describe, prepareCanvas, showTip */

/**
 * @typedef {object} Cursor how far down one context's stack the graph has got
 * @property {Context} context
 * @property {number} site the index of the next site in the stack; -1 past the leaf
 * @property {number} frame how many of that site's frames are behind
 * @typedef {object} FlameNode
 * @property {string} name
 * @property {string} fullName
 * @property {FlameNode | null} parent
 * @property {Cursor[]} cursors those that have yet to be passed on to the children
 * @property {FlameNode[]} children
 * @property {number} size
 * @property {{bytes: number, allocations: number, accesses: number}} totals
 * @property {boolean} isMeasured
 */

const ROW_HEIGHT = 19;
const MOST_ROWS = 400;

/** @param {FlameNode | null} parent @param {string} name @param {string} fullName @returns {FlameNode} */
function newNode(parent, name, fullName) {
    return {name, fullName, parent, cursors: [], children: [], size: 0, isMeasured: false,
            totals: {bytes: 0, allocations: 0, accesses: 0}};
}

/** @param {Cursor} cursor @returns {number} the next function inwards, or -1 */
function advance(cursor) {
    if (cursor.site < 0)
        return -1;
    const frames = profile.sites[cursor.context.sites[cursor.site]];
    const id = frames[frames.length - ++cursor.frame][0];
    if (cursor.frame === frames.length) {
        cursor.site--;
        cursor.frame = 0;
    }
    return id;
}

/** @param {Context} context @returns {Cursor} past the library frames that start the thread */
function startCursor(context) {
    let site = context.sites.length - 1;
    while (site >= 0 && profile.sites[context.sites[site]].every(frame => frame[3]))
        site--;
    return {context, site: site < 0 ? context.sites.length - 1 : site, frame: 0};
}

class Flame {
    constructor() {
        this.measure = 'bytes';
        this.focus = newNode(null, '', '');
        /** @type {{node: FlameNode, left: number, width: number, row: number}[]} */
        this.boxes = [];
        const canvas = element('flame');
        canvas.onmousemove = event => {
            const node = this.nodeAt(event);
            showTip(event, node ? `${node.fullName}\n${describe(node.totals)}` : '');
        };
        canvas.onmouseleave = event => showTip(event, '');
        canvas.onclick = event => {
            this.focus = this.nodeAt(event) || this.focus;
            this.draw();
        };
    }

    /** @param {Context[]} shown @param {string} measure the total that gives the widths */
    show(shown, measure) {
        this.measure = measure;
        this.focus = newNode(null, 'all', 'all');
        for (const context of shown)
            if (context.totals[measure] > 0)
                this.add(this.focus, startCursor(context));
        this.draw();
    }

    /** @param {FlameNode} node @param {Cursor} cursor */
    add(node, cursor) {
        const {totals, heat} = cursor.context;
        node.cursors.push(cursor);
        node.size += totals[this.measure];
        node.totals.bytes += totals.bytes;
        node.totals.allocations += totals.allocations;
        node.totals.accesses += totals.accesses;
        node.isMeasured = node.isMeasured || heat !== 'unmeasured';
    }

    /** @param {FlameNode} node @returns {FlameNode[]} the largest first */
    childrenOf(node) {
        /** @type {Map<number, FlameNode>} */
        const byFunction = new Map();
        for (const cursor of node.cursors) {
            const id = advance(cursor);
            if (id < 0)
                continue;
            let child = byFunction.get(id);
            if (!child) {
                const [fullName, name] = profile.functions[id];
                byFunction.set(id, child = newNode(node, name, profile.strings[fullName]));
                node.children.push(child);
            }
            this.add(child, cursor);
        }
        node.cursors = [];
        return node.children.sort((a, b) => b.size - a.size);
    }

    /** @param {FlameNode} node @param {number} left @param {number} width @param {number} row */
    place(node, left, width, row) {
        this.boxes.push({node, left, width, row});
        for (const child of row < MOST_ROWS ? this.childrenOf(node) : []) {
            const childWidth = width * child.size / node.size;
            if (childWidth < 1)
                break;
            this.place(child, left, childWidth, row + 1);
            left += childWidth;
        }
    }

    draw() {
        const width = element('flame').clientWidth;
        const callers = [];
        for (let node = this.focus.parent; node; node = node.parent)
            callers.unshift(node);
        this.boxes = callers.map((node, row) => ({node, left: 0, width, row}));
        this.place(this.focus, 0, width, callers.length);

        const rows = this.boxes.reduce((most, box) => Math.max(most, box.row + 1), 0);
        const [pen] = prepareCanvas('flame', rows * ROW_HEIGHT);
        for (const {node, left, width, row} of this.boxes) {
            pen.globalAlpha = row < callers.length ? 0.55 : 1;
            pen.fillStyle = heatColour(node.isMeasured ? density(node.totals) : NaN);
            pen.fillRect(left, row * ROW_HEIGHT, Math.max(width - 1, 0.7), ROW_HEIGHT - 1);
            const room = Math.floor((width - 8) / 7);
            if (room < 3)
                continue;
            pen.fillStyle = '#11151c';
            const text = node.name.length <= room ? node.name : `${node.name.slice(0, room - 1)}…`;
            pen.fillText(text, left + 4, (row + 0.5) * ROW_HEIGHT, width - 8);
        }
    }

    /** @param {MouseEvent} event @returns {FlameNode | undefined} */
    nodeAt(event) {
        const row = Math.floor(event.offsetY / ROW_HEIGHT);
        const found = this.boxes.find(
            box => box.row === row && event.offsetX >= box.left && event.offsetX < box.left + box.width);
        return found && found.node;
    }
}
