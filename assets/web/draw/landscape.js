// The loss as a contour map, or of one parameter as a curve, with the path on it and a start that can be moved.

import { ARROWS, html, phrase, plainText, svg } from "./elements.js";
import { magnitude } from "./numbers.js";
import { Plot, between, dots, polyline, until } from "./plot.js";

const CELLS = 4000; // of the grid on which outlines are given

/** Path data for a head on each step that is long enough to bear one. */
function arrowHeads(pixels, size) {
  return pixels.slice(1, 80).map(([x, y], index) => {
    const across = x - pixels[index][0], down = y - pixels[index][1], length = Math.hypot(across, down);
    if (!(length > 2.2 * size && Math.abs(x) + Math.abs(y) < 1e4)) return "";
    const u = (size * across) / length, v = (size * down) / length;
    return `M${x} ${y}l${-u - 0.42 * v} ${-v + 0.42 * u}l${0.84 * v} ${-0.84 * u}z`;
  }).join("");
}

export class Landscape extends Plot {
  /** `onStart(point, done)` is told where the start is moved to. Without it, the start stays. */
  constructor(onStart) {
    super("landscape");
    this.onStart = onStart;
    this.startName = html("span", { class: "plate" });
    this.handle = html("div", { class: "start", hidden: true }, this.startName);
    this.inside.append(this.handle);
    if (onStart) this.listen();
  }

  layOut() {
    const { ground } = this;
    if (!ground) return false;
    if (ground.kind === "map") this.layOutMap();
    else this.setAxes({ spans: ground.core, titles: ground.titles });
    this.aside.textContent = ground.notes.map(plainText).join("; ");
    this.startName.replaceChildren(...phrase(ground.start_name));
    const curve = ground.curve && svg("path", { class: "line loss", d: polyline(ground.curve.map((each) => this.pixel(each))) });
    this.still.replaceChildren(...(curve ? [curve] : this.contours()));
    return true;
  }

  /** The core is widened to the room's shape, as far as the sampled window reaches. */
  layOutMap() {
    const { core, window: whole, units, titles } = this.ground;
    const box = this.boxFor(Math.max(3, ...this.ticksUp(whole[1]).concat(this.ticksUp(core[1])).map(([, label]) => label.length)));
    let spans = core;
    if (units) {
      const sides = ["width", "height"], length = ([low, high]) => high - low;
      const scale = Math.min(...sides.map((side, axis) => (box[side] * units[axis]) / length(core[axis])));
      spans = sides.map((side, axis) => {
        const size = Math.min((box[side] * units[axis]) / scale, length(whole[axis])), middle = between(...core[axis], 0.5);
        const pixels = Math.round((size * scale) / units[axis]);
        if (!axis) box.left += Math.round((box.width - pixels) / 2);
        box[side] = pixels;
        return [middle - size / 2, middle + size / 2];
      });
    }
    this.setAxes({ spans, titles, box, grid: false });
  }

  contours() {
    const { window: whole, levels } = this.ground;
    const [left, bottom] = this.pixel([whole[0][0], whole[1][0]]), [right, top] = this.pixel([whole[0][1], whole[1][1]]);
    const bands = levels.map(({ outline }, index) => {
      const place = (4 * index) / Math.max(levels.length - 1, 1), stop = Math.min(Math.floor(place), 3);
      const fill = `color-mix(in srgb, var(--map-${stop + 1}) ${Math.round(100 * (place - stop))}%, var(--map-${stop}))`;
      return svg("path", { class: "band", d: outline, style: { fill } });
    });
    const transform = `translate(${left} ${bottom}) scale(${(right - left) / CELLS} ${(top - bottom) / CELLS})`;
    return [svg("g", { transform }, bands.reverse()), ...this.levelNames()];
  }

  /** Up a line from the lowest ground to a far corner, clear of each other. */
  levelNames() {
    const { em, box, ground } = this;
    const minima = ground.minima.map(({ point }) => this.pixel(point)).filter((each) => this.holds(each));
    const from = minima[0] ?? [box.width / 2, box.height / 2], taken = minima.flatMap(([x, y]) => [[x, y - em], [x, y + em]]);
    const path = this.run.points.map((each) => this.pixel(each));
    const heading = Math.atan2((from[1] > 0.4 * box.height ? 0 : box.height) - from[1], box.width - from[0]);
    const astray = ([x, y]) => -Math.cos(Math.atan2(y - from[1], x - from[0]) - heading);
    return ground.levels.flatMap(({ name, places }) => {
      const isFree = (at) => taken.every(([x, y]) => Math.abs(x - at[0]) > (1.5 + 0.4 * name.length) * em || Math.abs(y - at[1]) > 1.4 * em);
      const isOffPath = (at) => path.every(([x, y]) => Math.abs(x - at[0]) > 1.7 * em || Math.abs(y - at[1]) > em);
      const [best] = places.map((each) => this.pixel(each)).filter((at) => this.holds(at, 1.8 * em) && isFree(at) && isOffPath(at)).sort((a, b) => astray(a) - astray(b));
      if (!best || astray(best) > -0.6) return [];
      taken.push(best);
      return svg("text", { class: "level", x: best[0], y: best[1] + 0.28 * em }, name);
    });
  }

  /** Its name stands on the side that the path does not come from. */
  minimum({ point, name }) {
    const [x, y] = this.pixel(point), { em } = this;
    const coming = this.run.points.map((each) => this.pixel(each)).findLast((at) => Math.hypot(at[0] - x, at[1] - y) > 2 * em);
    const below = y < 3 * em || (coming?.[1] < y && y < this.box.height - 2.3 * em);
    const spokes = [[1, 0], [-1, 0], [0, 1], [0, -1]].map(([u, v]) => `M${0.5 * em * u} ${0.5 * em * v}l${0.4 * em * u} ${0.4 * em * v}`);
    return svg("g", { class: "minimum", transform: `translate(${x} ${y})` },
      svg("circle", { r: 0.65 * em }), svg("path", { d: spokes.join("") }),
      svg("text", { class: "halo", y: (below ? 1.9 : -1.25) * em }, phrase(name, svg)));
  }

  draw() {
    if (!this.run) return;
    const traces = this.pins.map((pin) => this.trace(pin.run, this.pinStep, `pinned series-${pin.series}`));
    this.moving.replaceChildren(...traces, this.trace(this.run, this.step, "current"), ...this.ground.minima.map((each) => this.minimum(each)));
    this.placeHandle();
  }

  placeHandle() {
    const start = this.pixel(this.held ?? this.run.points[0]);
    this.handle.hidden = !this.holds(start, -1);
    this.handle.style.translate = `${start[0]}px ${start[1]}px`;
    const next = this.pixel(this.run.points[Math.min(2, this.run.points.length - 1)]);
    this.handle.classList.toggle("named-below", start[1] < 3 * this.em || (next[1] < start[1] && start[1] < this.box.height - 3 * this.em));
  }

  /** A path that has left for good ends there. One that crosses the map again and again is drawn thinner. */
  trace({ steps, points }, step, classes) {
    const all = points.map((each) => this.pixel(each)), kept = all.findLastIndex((at) => this.holds(at)) + 2;
    const pixels = until(steps.slice(0, kept), all.slice(0, kept), step), [x, y] = pixels.at(-1), { em, box } = this;
    const strides = all.slice(1, kept).map((at, index) => Math.min(Math.hypot(at[0] - all[index][0], at[1] - all[index][1]) / box.width, 1));
    const weight = Math.min(Math.max(2 / Math.sqrt(strides.reduce((sum, each) => sum + each, 0)), 0.45), 1);
    const landed = pixels.filter((_, index) => steps[index] <= step && steps[index] === index);
    const apart = landed.filter((at, index) => !index || Math.hypot(at[0] - landed[index - 1][0], at[1] - landed[index - 1][1]) > 0.4 * em);
    const d = polyline(pixels);
    return svg("g", { class: `trace ${classes}`, style: { "font-size": `${weight}em` } },
      svg("path", { class: "casing", d }), svg("path", { class: "line", d }),
      svg("path", { class: "dots", d: dots(apart.slice(0, 150)) }),
      svg("path", { class: "heads", d: arrowHeads(landed, 0.72 * em * Math.sqrt(weight)) }),
      this.holds([x, y], -em) && svg("circle", { class: "ball", cx: x, cy: y, r: (classes === "current" ? 0.46 : 0.3) * em }));
  }

  /** Shows that the start can be moved, and lets the keyboard reach it. */
  offerStart() {
    this.inside.classList.add("draggable");
    Object.assign(this.handle, { tabIndex: 0, role: "application", ariaLabel: "The start. Arrow keys move it." });
  }

  listen() {
    const { inside, handle } = this;
    const pixelOf = (event) => {
      const { left, top } = inside.getBoundingClientRect();
      return [event.clientX - left, event.clientY - top];
    };
    this.offerStart();
    inside.addEventListener("pointerdown", (event) => {
      if (event.button || !this.run) return;
      inside.setPointerCapture(event.pointerId);
      this.moveStart(pixelOf(event), false);
    });
    inside.addEventListener("pointermove", (event) => this.held && this.moveStart(pixelOf(event), false));
    inside.addEventListener("lostpointercapture", () => this.held && this.moveStart(this.pixel(this.held), true));
    handle.addEventListener("keydown", (event) => {
      if (!ARROWS[event.key]) return;
      event.preventDefault();
      const from = this.nudged ?? this.pixel(this.run.points[0]), stride = (event.shiftKey ? 4 : 1) * this.em;
      this.nudged = this.moveStart(from.map((value, axis) => value + stride * ARROWS[event.key][axis]), true);
    });
    handle.addEventListener("blur", () => (this.nudged = null));
  }

  /** To the roundest point within a pixel or two, which makes a start that can be read out. */
  moveStart([x, y], done) {
    const { width, height } = this.box, within = [Math.min(Math.max(x, 2), width - 2), Math.min(Math.max(y, 2), height - 2)];
    const point = this.pointAt(within).map((value, axis) => {
      const power = magnitude((3 * (this.spans[axis][1] - this.spans[axis][0])) / [width, height][axis]);
      return Number(`${Math.round(value / 10 ** power)}e${power}`);
    });
    this.nudged = null;
    this.held = done ? null : point;
    this.inside.classList.toggle("dragging", !done);
    if (!done) this.placeHandle();
    this.onStart(this.ground.kind === "map" ? point : [point[0]], done);
    return within;
  }
}
