// Playing and stepping through a run. It rests only at the run's stops, where every picture is exact.

import { SLIDES, html, icon, iconButton } from "./elements.js";
import { between, placeAmong } from "./plot.js";

const LONGEST = 7, PER_STEP = 0.5; // seconds
const EASING = 3; // steps: the first few are played slowly, and the pace then rises

export class Transport {
  /** `onStep(step, atEnd)` is told each step to show. */
  constructor(onStep) {
    this.onStep = onStep;
    this.stops = [0];
    this.beginAt(null);
    this.button = iconButton("play", "Play the run", () => this.toggle(), { class: "round primary play" });
    this.slider = html("input", { type: "range", min: 0, max: 1, step: "any", "aria-label": "Step", oninput: () => this.seek(), onkeydown: (event) => this.key(event) });
    this.element = html("div", { class: "transport" }, this.button,
      iconButton("back", "One step back", () => this.move(-1)), iconButton("forward", "One step on", () => this.move(1)), this.slider);
  }

  /** The step at which the first run is shown. Null is its end. */
  beginAt(step) {
    this.step = step ?? 0;
    this.atEnd = step == null;
  }

  /** Stays at the end, or else at the same step. */
  setStops(stops) {
    this.stops = stops;
    this.show(this.atEnd ? stops.at(-1) : stops[placeAmong(stops, this.step)[0]]);
  }

  stepAt(share) {
    return share >= 1 ? this.stops.at(-1) : EASING * ((1 + this.stops.at(-1) / EASING) ** share - 1);
  }

  get share() {
    return this.atEnd ? 1 : Math.log1p(this.step / EASING) / Math.log1p(this.stops.at(-1) / EASING);
  }

  show(step) {
    this.step = step;
    this.atEnd = step >= this.stops.at(-1);
    this.slider.value = this.share;
    this.slider.style.setProperty("--share", this.share);
    this.slider.ariaValueText = `step ${Math.floor(step)}`;
    this.onStep(step, this.atEnd);
  }

  nearest(step) {
    const [index, share] = placeAmong(this.stops, step);
    return this.stops[index + Math.round(share)];
  }

  seek() {
    const step = this.nearest(this.stepAt(Number(this.slider.value)));
    this.pause();
    this.show(step);
  }

  key(event) {
    const way = SLIDES[event.key];
    if (!way) return;
    event.preventDefault();
    this.move(way);
  }

  /** On from the end is the start again. */
  move(way) {
    this.pause();
    const index = placeAmong(this.stops, this.step)[0] + way;
    this.show(this.stops[Math.max(index, 0) % this.stops.length]);
  }

  toggle() {
    if (this.frame) this.pause();
    else this.play();
  }

  play() {
    cancelAnimationFrame(this.frame);
    const from = this.atEnd ? 0 : this.share, began = performance.now();
    const seconds = (1 - from) * Math.min(LONGEST, PER_STEP * Math.max(this.stops.at(-1), 1));
    const advance = () => {
      const done = (performance.now() - began) / 1000 / seconds;
      this.frame = requestAnimationFrame(advance);
      this.show(this.stepAt(between(from, 1, done)));
      if (done >= 1) this.pause();
    };
    this.showButton("pause", "Pause the run");
    advance();
  }

  pause() {
    if (!this.frame) return;
    cancelAnimationFrame(this.frame);
    this.frame = null;
    this.showButton("play", "Play the run");
    this.show(this.nearest(this.step));
  }

  showButton(shape, name) {
    this.button.replaceChildren(icon(shape));
    this.button.title = this.button.ariaLabel = name;
  }
}
