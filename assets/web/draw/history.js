// The loss by step, on a logarithmic axis where a linear one would flatten it.

import { html, plainText, svg } from "./elements.js";
import { powerTicks } from "./numbers.js";
import { Plot, polyline, until } from "./plot.js";

const LOG_FROM = 25; // the ratio of the highest loss to the lowest

export class History extends Plot {
  constructor() {
    super("history");
  }

  layOut() {
    if (!this.run) return false;
    const runs = [this.run, ...this.pins.map((pin) => pin.run)];
    const losses = runs.flatMap((run) => [...run.losses, ...(run.validation ?? [])]).filter((loss) => loss !== null);
    let top = Math.max(...losses);
    const lowest = Math.min(...losses), first = Math.max(...runs.map((run) => run.losses[0]));
    if (runs.length > 1 && first > 0) top = Math.min(top, 100 * first); // one that runs away must not flatten the rest
    this.least = Math.max(lowest, 1e-12 * top);
    this.isLog = lowest >= 0 && top / this.least > LOG_FROM;
    const [low, high] = this.isLog ? [Math.log10(this.least), Math.log10(top)] : [Math.min(lowest, 0), top];
    const room = high - low || 1, span = [low - (low || this.isLog || lowest < 0.05 * room ? 0.08 * room : 0), high + 0.08 * room];
    const last = Math.max(1, ...runs.map((run) => run.steps.at(-1)));
    this.setAxes({
      spans: [[-0.025 * last, 1.025 * last], span],
      titles: [this.labels.step, this.labels[this.isLog ? "logarithmic" : "history"]],
      up: this.isLog ? powerTicks(span, Math.min(Math.max(this.size[1] / (3 * this.em), 3), 7)) : undefined,
      whole: true,
    });
    const key = [["loss", "training"], ["validation", "validation"]].map(([ink, name]) => html("span", { class: `key stroke ${ink}` }, plainText(this.labels[name])));
    this.aside.replaceChildren(...(this.run.validation ? key : []));
    return true;
  }

  pixels(run, which, step) {
    const height = (loss) => (this.isLog ? Math.log10(Math.max(loss, this.least)) : loss);
    return until(run.steps, run[which].map((loss, index) => this.pixel([run.steps[index], height(loss)])), step);
  }

  draw() {
    const curve = (run, which, step, classes) => {
      const pixels = this.pixels(run, which, step), [cx, cy] = pixels.at(-1);
      const end = this.holds([cx, cy]) && svg("circle", { cx, cy, r: 0.28 * this.em });
      return svg("g", { class: classes }, svg("path", { class: "line", d: polyline(pixels) }), end);
    };
    const ahead = this.step < this.run.steps.at(-1) ? polyline(this.pixels(this.run, "losses", Infinity)) : "";
    this.moving.replaceChildren(
      svg("path", { class: "line loss ahead", d: ahead }),
      ...this.pins.map((pin) => curve(pin.run, "losses", this.pinStep, `pinned series-${pin.series}`)),
      ...(this.run.validation ? [curve(this.run, "validation", this.step, "validation")] : []),
      curve(this.run, "losses", this.step, "loss"),
    );
  }
}
