// All the pictures of a run together: the landscape, the fit, the loss history, the verdict and the transport.

import { html, phrase } from "./elements.js";
import { Fit } from "./fit.js";
import { History } from "./history.js";
import { Landscape } from "./landscape.js";
import { numeral, setLocale } from "./numbers.js";
import { placeAmong } from "./plot.js";
import { Transport } from "./transport.js";

export class Board {
  /** `onStart(point, done)` is told where the viewer moves the start to, in the landscape's coordinates. */
  constructor({ onStart } = {}) {
    this.landscape = new Landscape(onStart);
    this.fit = new Fit();
    this.history = new History();
    this.plots = [this.landscape, this.fit, this.history];
    this.transport = new Transport((step, atEnd) => this.showStep(step, atEnd));
    this.verdict = html("div", { class: "verdict", role: "status" });
    this.readouts = html("div", { class: "readouts" });
    this.element = html("div", { class: "board" }, this.verdict, ...this.plots.map((plot) => plot.element),
      html("div", { class: "playing" }, this.transport.element, this.readouts));
  }

  /** `backdrop` and `run` are as gdlecture.pictures writes them. A pin is {run, series}, with a series from 1 to 5. */
  show(backdrop, run, pins = []) {
    const isNew = backdrop !== this.backdrop;
    Object.assign(this, { backdrop, run });
    for (const plot of this.plots) Object.assign(plot, { run, pins, step: 0, pinStep: 0 });
    this.landscape.pins = pins.filter((pin) => pin.run.points); // one from another landscape has only its losses
    if (isNew) {
      setLocale(backdrop.locale);
      this.landscape.ground = backdrop.ground;
      this.fit.data = backdrop.data;
      this.history.labels = this.fit.labels = backdrop.labels;
      this.element.classList.toggle("no-data", !backdrop.data);
    }
    const { tone, headline, detail, result } = run.verdict;
    this.verdict.dataset.tone = tone;
    this.verdict.replaceChildren(html("strong", {}, headline), html("span", { class: "detail" }, phrase(detail)), html("span", { class: "result" }, phrase(result)));
    if (isNew) this.refresh();
    else if (this.history.laidOut) this.history.layOut();
    this.transport.setStops(run.stops);
  }

  /** Call it after a change of theme. A change of size is noticed. */
  refresh() {
    for (const plot of this.plots) plot.refresh();
  }

  showStep(step, atEnd) {
    if (!this.run) return;
    for (const plot of this.plots) {
      Object.assign(plot, { step, pinStep: atEnd ? Infinity : step });
      if (plot.laidOut) plot.draw();
    }
    const { run, backdrop: { labels, ground } } = this;
    const [stop] = placeAmong(run.stops, step), [index] = placeAmong(run.steps, run.stops[stop]);
    const readout = (name, value, classes) => html("span", { class: `readout ${classes}` }, html("span", {}, name), " ", html("b", {}, value));
    this.readouts.replaceChildren(
      readout(phrase(labels.step), numeral(run.stops[stop], 9), "step"),
      ...ground.symbols.map((symbol, axis) => readout([phrase(symbol), " ="], numeral(run.points[index][axis], 4, false), symbol[0][1].split(" ")[0])),
      readout(phrase(labels.total), numeral(run.losses[index], 4, false), "loss"),
      ...(run.accuracy ? [readout(phrase(labels.accuracy), `${numeral(Math.floor(1000 * run.accuracy[stop]) / 10, 4)}%`, "prediction")] : []),
    );
  }
}
