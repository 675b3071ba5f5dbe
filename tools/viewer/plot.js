// Each context as a dot: mean lifetime across, accesses per byte up, and bytes held as its area.
'use strict';
/* exported Plot */
/* global profile, recorded, element, ownFramesOf, density, heatColour, describe, prepareCanvas,
   showTip, showTime, showBytes, showDecimal */

const PLOT = {height: 280, left: 64, right: 28, top: 14, bottom: 40};

/**
 * A logarithmic axis. Zero has a place of its own, a decade below the least other value.
 * @typedef {{low: number, high: number, hasZero: boolean}} Axis
 * @param {number[]} values @returns {Axis}
 */
function axisFor(values) {
    const least = values.reduce((low, value) => value > 0 ? Math.min(low, value) : low, Infinity);
    const most = values.reduce((high, value) => Math.max(high, value), 0);
    const hasZero = values.includes(0);
    const low = (most > 0 ? Math.floor(Math.log10(least)) : 0) - (hasZero ? 1 : 0);
    return {low, high: Math.max(low + 1, Math.ceil(Math.log10(most))), hasZero};
}

/** @param {Axis} axis @param {number} value @returns {number} from 0 to 1 */
function shareOf(axis, value) {
    return value > 0 ? (Math.log10(value) - axis.low) / (axis.high - axis.low) : 0;
}

/** @param {Axis} axis @returns {number[]} */
function ticksOf(axis) {
    const ticks = [];
    for (let power = axis.low; power <= axis.high; power += Math.ceil((axis.high - axis.low) / 7))
        ticks.push(axis.hasZero && power === axis.low ? 0 : 10 ** power);
    return ticks;
}

class Plot {
    /** @param {(context: Context) => void} choose */
    constructor(choose) {
        /** @type {{context: Context, x: number, y: number, radius: number}[]} */
        this.dots = [];
        const canvas = element('plot');
        canvas.onmousemove = event => {
            const context = this.contextAt(event);
            const names = context ? ownFramesOf(context).slice(0, 3) : [];
            showTip(event, context ? `${names.map(frame => profile.functions[frame[0]][1]).join(' ← ')}\n` +
                                     describe(context.totals) : '');
        };
        canvas.onmouseleave = event => showTip(event, '');
        canvas.onclick = event => {
            const context = this.contextAt(event);
            if (context)
                choose(context);
        };
    }

    /** @param {Context[]} shown */
    show(shown) {
        // Without accesses, the size of a block takes their place.
        const hasAccesses = recorded.has('accesses');
        const plotted = shown.filter(context => !hasAccesses || context.heat !== 'unmeasured');
        const across = plotted.map(({totals}) => totals.lifetime_us / (totals.allocations || 1));
        const up = plotted.map(({totals}) => hasAccesses ? density(totals) : totals.bytes / (totals.allocations || 1));
        element('plot-title').textContent = `Lifetime against ${hasAccesses ? 'accesses per byte' : 'block size'}`;

        const [pen, width] = prepareCanvas('plot', PLOT.height);
        const [xAxis, yAxis] = [axisFor(across), axisFor(up)];
        const bottom = PLOT.height - PLOT.bottom;
        const xOf = (/** @type {number} */ value) =>
            PLOT.left + shareOf(xAxis, value) * (width - PLOT.left - PLOT.right);
        const yOf = (/** @type {number} */ value) => bottom - shareOf(yAxis, value) * (bottom - PLOT.top);
        pen.fillStyle = '#e3e7ee';
        ticksOf(xAxis).forEach(tick => pen.fillRect(xOf(tick), PLOT.top, 1, bottom - PLOT.top));
        ticksOf(yAxis).forEach(tick => pen.fillRect(PLOT.left, yOf(tick), width - PLOT.left - PLOT.right, 1));
        pen.fillStyle = '#5d6878';
        pen.textAlign = 'center';
        ticksOf(xAxis).forEach(tick => pen.fillText(showTime(tick), xOf(tick), bottom + 24));
        pen.textAlign = 'right';
        ticksOf(yAxis).forEach(
            tick => pen.fillText((hasAccesses ? showDecimal : showBytes)(tick), PLOT.left - 14, yOf(tick)));

        // Of the dots on one spot, only the largest is drawn.
        const most = plotted.reduce((held, {totals}) => Math.max(held, totals.byte_ms), 1);
        const bySpot = new Map();
        plotted.forEach((context, index) => {
            const dot = {context, x: xOf(across[index]), y: yOf(up[index]),
                         radius: 3 + 11 * Math.sqrt(context.totals.byte_ms / most)};
            const spot = (dot.x >> 1) * PLOT.height + (dot.y >> 1);
            if (!bySpot.has(spot) || bySpot.get(spot).radius < dot.radius)
                bySpot.set(spot, dot);
        });
        this.dots = [...bySpot.values()].sort((a, b) => b.radius - a.radius);
        pen.strokeStyle = '#1d243080';
        for (const {context, x, y, radius} of this.dots) {
            pen.fillStyle = heatColour(hasAccesses ? density(context.totals) : NaN);
            pen.beginPath();
            pen.arc(x, y, radius, 0, 2 * Math.PI);
            pen.fill();
            pen.stroke();
        }
    }

    /** @param {MouseEvent} event @returns {Context | undefined} the topmost */
    contextAt(event) {
        return this.dots.filter(dot => Math.hypot(dot.x - event.offsetX, dot.y - event.offsetY) <= dot.radius + 1)
            .map(dot => dot.context).pop();
    }
}
