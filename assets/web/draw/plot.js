// A pair of axes that fills its element, with a layer that stands still and one that moves.

import { html, phrase, svg } from "./elements.js";
import { ticks } from "./numbers.js";

const FAR = 2e4; // pixels: browsers draw nothing of a line that goes much further

export function between(first, second, share) {
  return first + (second - first) * share;
}

/** Where `step` lies among rising `steps`: the index before it, and its share of the way to the next. */
export function placeAmong(steps, step) {
  const index = Math.max(steps.findLastIndex((each) => each <= step), 0);
  return [index, index + 1 < steps.length ? Math.max(step - steps[index], 0) / (steps[index + 1] - steps[index]) : 0];
}

/** The points up to this step, with one more for part of a step. */
export function until(steps, points, step) {
  const [index, share] = placeAmong(steps, step), passed = points.slice(0, index + 1);
  return share ? [...passed, points[index].map((value, axis) => between(value, points[index + 1][axis], share))] : passed;
}

/** Without the points that lie within a pixel or two of the one before: most of a run that has settled. */
function thinned(pixels) {
  let last;
  return pixels.filter((point, index) => {
    const isClose = last && index < pixels.length - 1 && Math.abs(point[0] - last[0]) + Math.abs(point[1] - last[1]) < 2;
    return !isClose && (last = point);
  });
}

/** Path data. A line that runs far away is followed only in its direction. */
export function polyline(all) {
  const pixels = thinned(all);
  const isNear = (point) => Math.abs(point[0]) < FAR && Math.abs(point[1]) < FAR;
  const toward = (from, to) => {
    const share = FAR / Math.hypot(to[0] - from[0], to[1] - from[1]);
    return [between(from[0], to[0], Math.min(share, 1)), between(from[1], to[1], Math.min(share, 1))];
  };
  const written = (point) => `${point[0].toFixed(1)} ${point[1].toFixed(1)}`;
  const known = (point) => point && Number.isFinite(point[0] + point[1]);
  return pixels.map((point, index) => {
    const before = pixels[index - 1];
    if (!known(point)) return "";
    if (!known(before)) return isNear(point) ? `M${written(point)}` : "";
    if (isNear(before)) return `L${written(isNear(point) ? point : toward(before, point))}`;
    return isNear(point) ? `M${written(toward(point, before))}L${written(point)}` : "";
  }).join("");
}

/** Path data for round dots, which the stroke's width sizes. */
export function dots(pixels) {
  return pixels.map(([x, y]) => (Math.abs(x) + Math.abs(y) < FAR ? `M${x.toFixed(1)} ${y.toFixed(1)}h.01` : "")).join("");
}

export class Plot {
  /** Subclasses write `layOut`, which calls `setAxes`, and `draw`. */
  constructor(name) {
    this.pins = [];
    this.title = html("span", { class: "plot-title" });
    this.aside = html("span", { class: "plot-aside" });
    this.axes = svg("svg", { class: "axes", "aria-hidden": "true" });
    this.still = svg("svg", { class: "layer", "aria-hidden": "true" });
    this.moving = svg("svg", { class: "layer moving", "aria-hidden": "true" });
    this.inside = html("div", { class: "plot-inside" }, this.still, this.moving);
    this.room = html("div", { class: "plot-room" }, this.axes, this.inside);
    this.element = html("figure", { class: `plot ${name}` }, html("figcaption", {}, this.title, this.aside), this.room);
    new ResizeObserver(() => this.refresh()).observe(this.room);
  }

  refresh() {
    this.em = parseFloat(getComputedStyle(this.room).fontSize);
    this.size = [this.room.clientWidth, this.room.clientHeight];
    this.laidOut = this.size[0] > 6 * this.em && this.size[1] > 4 * this.em && this.layOut();
    if (this.laidOut) this.draw();
  }

  /** The room between the axes, with labels of so many characters to its left. */
  boxFor(characters) {
    const left = Math.round((0.55 * characters + 0.8) * this.em), top = Math.round(0.45 * this.em);
    return { left, top, width: this.size[0] - left - Math.round(0.6 * this.em), height: Math.round(this.size[1] - top - 2.9 * this.em) };
  }

  ticksUp(span) {
    return ticks(span, Math.min(Math.max(this.size[1] / (3.2 * this.em), 3), 8));
  }

  /** `across` and `up` are ticks, by default round numbers. */
  setAxes({ spans, titles, box, across, up = this.ticksUp(spans[1]), grid = true, whole = false }) {
    this.spans = spans;
    this.box = box ??= this.boxFor(Math.max(3, ...up.map(([, label]) => label.length)));
    across ??= ticks(spans[0], Math.min(Math.max(box.width / (5 * this.em), 3), 9), whole);
    const drawn = JSON.stringify([spans, titles, box, across, up, grid, this.em]);
    if (drawn === this.drawn) return;
    this.drawn = drawn;
    for (const [side, pixels] of Object.entries(box)) this.inside.style[side] = `${pixels}px`;
    this.title.replaceChildren(...phrase(titles[1]));
    const { em } = this, { width, height } = box;
    const xs = across.map(([value, label]) => [this.x(value), label]), ys = up.map(([value, label]) => [this.y(value), label]);
    const lines = (high, wide) => xs.map(([x]) => `M${x} ${height}v${high}`).join("") + ys.map(([y]) => `M0 ${y}h${wide}`).join("");
    const fits = ([x, label]) => box.left + x + 0.27 * em * label.length < this.size[0] + 0.5 * em;
    this.axes.replaceChildren(
      svg("g", { transform: `translate(${box.left} ${box.top})` },
        grid && svg("path", { class: "grid", d: lines(-height, width) }),
        svg("path", { class: "rule", d: `M0 0V${height}H${width}${lines(0.3 * em, -0.3 * em)}` }),
        xs.filter(fits).map(([x, label]) => svg("text", { class: "tick", x, y: height + 1.3 * em, "text-anchor": "middle" }, label)),
        ys.map(([y, label]) => svg("text", { class: "tick", x: -0.55 * em, y: y + 0.3 * em, "text-anchor": "end" }, label)),
        svg("text", { x: width / 2, y: height + 2.6 * em, "text-anchor": "middle" }, phrase(titles[0], svg))),
    );
  }

  x(value) {
    const [low, high] = this.spans[0];
    return ((value - low) / (high - low)) * this.box.width;
  }

  y(value) {
    const [low, high] = this.spans[1];
    return value === null ? NaN : ((high - value) / (high - low)) * this.box.height;
  }

  pixel(point) {
    return [this.x(point[0]), this.y(point[1])];
  }

  pointAt([x, y]) {
    return [between(...this.spans[0], x / this.box.width), between(...this.spans[1], 1 - y / this.box.height)];
  }

  holds([x, y], margin = 0) {
    return x >= margin && y >= margin && x <= this.box.width - margin && y <= this.box.height - margin;
  }
}
