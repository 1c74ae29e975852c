// The rows, with what the model makes of them at the present step.

import { html, plainText, svg } from "./elements.js";
import { Plot, between, dots, placeAmong, polyline } from "./plot.js";

const FINE = 280; // pixels along each side of the picture of the classes' regions
const SLIGHT_LEAD = 0.2, LONGEST_LEAD = 30; // in log odds
const LEADS = Array.from({ length: 256 }, (_, byte) => SLIGHT_LEAD * Math.sinh((byte / 127.5 - 1) * Math.asinh(LONGEST_LEAD / SLIGHT_LEAD)));
const decodedFrames = new WeakMap();

/** Each frame's numbers. The classes' leads on a grid come as one byte each. */
function framesOf(run) {
  if (!decodedFrames.has(run)) {
    const decoded = (frame) => (typeof frame === "string" ? Float32Array.from(atob(frame), (byte) => LEADS[byte.charCodeAt(0)]) : frame);
    decodedFrames.set(run, run.fits.map(decoded));
  }
  return decodedFrames.get(run);
}

function frameAt(run, step) {
  const [index, share] = placeAmong(run.stops, step), frames = framesOf(run);
  return share ? Array.from(frames[index], (value, at) => between(value, frames[index + 1][at], share)) : frames[index];
}

export class Fit extends Plot {
  constructor() {
    super("fit");
    this.canvas = html("canvas", { class: "layer", width: FINE, height: FINE });
    this.inside.prepend(this.canvas);
    // Rows that stand still are painted once, between the errors and the curves.
    this.stillRows = svg("svg", { class: "layer moving", "aria-hidden": "true" });
    this.models = svg("svg", { class: "layer moving", "aria-hidden": "true" });
    this.inside.append(this.stillRows, this.models);
  }

  layOut() {
    const { data } = this;
    if (!data) return false;
    const named = (names) => names.map((name, index) => [index, name.length > 14 ? `${name.slice(0, 13)}…` : name]);
    this.setAxes({ spans: data.window, titles: data.titles, across: data.kind === "lanes" ? named(data.classes) : undefined, grid: data.kind !== "regions" });
    this.canvas.hidden = data.kind !== "regions";
    const key = data.kind === "lanes" ? [] : data.classes.map((name, index) => html("span", { class: `key class-${index % 6}` }, name));
    if (data.held_out.includes(true)) key.push(html("span", { class: `key hollow${data.groups ? "" : " validation"}` }, plainText(this.labels.validation)));
    this.aside.replaceChildren(...key, html("span", {}, data.notes.map(plainText).join("; ")));
    const diagonal = polyline(data.window[0].map((value) => this.pixel([value, value])));
    this.still.replaceChildren(...(data.kind === "predicted" ? [svg("path", { class: "line guide", d: diagonal })] : []));
    this.stillRows.replaceChildren(...(data.y ? this.rows(data.y) : []));
    for (const layer of [this.moving, this.models]) layer.replaceChildren();
    const style = getComputedStyle(this.room);
    const channels = (name) => style.getPropertyValue(name).match(/\w\w/g).map((hex) => parseInt(hex, 16));
    this.inks = data.classes.map((_, index) => channels(`--class-${index % 6}`));
    this.edgeInk = channels("--ink");
    return true;
  }

  draw() {
    const { data, run } = this;
    if (!run?.fits) return;
    const frame = frameAt(run, this.step);
    if (data.kind === "regions") return this.paintRegions(frame);
    if (data.kind !== "curve") return this.moving.replaceChildren(...this.rows(frame));
    const pinned = this.pins.filter((pin) => pin.run.fits).flatMap((pin) => this.curves(frameAt(pin.run, this.pinStep), `pinned series-${pin.series}`));
    this.moving.replaceChildren(this.errors(frame));
    this.models.replaceChildren(...pinned, ...this.curves(frame));
  }

  rows(heights) {
    const { x, groups, held_out: heldOut } = this.data, sorted = new Map();
    x.forEach((across, row) => {
      const classes = `${groups ? `class-${groups[row] % 6}` : heldOut[row] ? "validation" : "ink"}${heldOut[row] ? " held-out" : ""}`;
      if (!sorted.has(classes)) sorted.set(classes, []);
      sorted.get(classes).push(this.pixel([across, heights[row]]));
    });
    const size = `${(x.length > 250 ? 0.4 : x.length > 70 ? 0.5 : 0.62) * this.em}px`;
    return [...sorted].map(([classes, pixels]) => {
      const d = dots(pixels);
      return svg("g", { class: `rows ${classes}`, style: { "--dot": size } }, ["rim", "dot", "hole"].map((part) => svg("path", { class: part, d })));
    });
  }

  /** One curve, or one for each of several classes. */
  curves(frame, classes) {
    const { samples, window: [span] } = this.data, count = frame.length / samples;
    return Array.from({ length: count }, (_, curve) => {
      const pixels = Array.from({ length: samples }, (_, at) => this.pixel([between(...span, at / (samples - 1)), frame[at * count + curve]]));
      return svg("path", { class: `line model ${classes ?? (count > 1 ? `class-${curve % 6}` : "prediction")}`, d: polyline(pixels) });
    });
  }

  errors(frame) {
    const { x, y, samples, groups, held_out: heldOut, window: [[low, high]] } = this.data;
    const lines = groups ? [] : x.map((across, row) => {
      const place = ((across - low) / (high - low)) * (samples - 1), before = Math.floor(place);
      const fitted = between(frame[before], frame[before + 1], place - before);
      return heldOut[row] ? "" : polyline([this.pixel([across, y[row]]), this.pixel([across, fitted])]);
    });
    return svg("path", { class: "errors", d: lines.join(""), "stroke-opacity": x.length > 70 ? 0.4 : 0.9 });
  }

  /** Each place takes the likeliest class's colour, stronger where it is surer, with a line where two are level. */
  paintRegions(frame) {
    const { samples } = this.data, count = frame.length / samples ** 2, context = this.canvas.getContext("2d");
    const image = context.createImageData(FINE, FINE), winners = new Uint8Array(FINE * FINE), leads = new Float32Array(FINE * FINE);
    for (let at = 0; at < FINE * FINE; at++) {
      const u = (((at % FINE) + 0.5) / FINE) * (samples - 1), v = (1 - (Math.floor(at / FINE) + 0.5) / FINE) * (samples - 1);
      const corner = (Math.floor(u) * samples + Math.floor(v)) * count, right = samples * count;
      let best = -Infinity, second = -Infinity;
      for (let each = 0; each < count; each++) {
        const cell = corner + each;
        const lead = between(between(frame[cell], frame[cell + count], v % 1), between(frame[cell + right], frame[cell + right + count], v % 1), u % 1);
        if (lead > best) winners[at] = each;
        second = Math.max(second, Math.min(best, lead));
        best = Math.max(best, lead);
      }
      leads[at] = (best - second) / 2;
    }
    const edges = new Float32Array(FINE * FINE), { data: bytes } = image; // how near the place where two are level, from 0 to 1
    const compare = (at, other) => {
      if (winners[at] === winners[other]) return;
      const share = (leads[other] + 1e-6) / (leads[at] + leads[other] + 2e-6);
      edges[at] = Math.max(edges[at], share);
      edges[other] = Math.max(edges[other], 1 - share);
    };
    for (let at = 0; at < FINE * FINE; at++) {
      if ((at + 1) % FINE) compare(at, at + 1);
      if (at + FINE < FINE * FINE) compare(at, at + FINE);
      const ink = edges[at] > 0.2 ? this.edgeInk : this.inks[winners[at]];
      for (let channel = 0; channel < 3; channel++) bytes[4 * at + channel] = ink[channel];
      bytes[4 * at + 3] = between(20 + (45 * leads[at]) / (1 + leads[at]), 255, edges[at]);
    }
    context.putImageData(image, 0, 0);
  }
}
