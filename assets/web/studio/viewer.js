// The frame in view, large, and a draft clip that plays on from it.

import { html, icon } from "../draw/elements.js";
import { troubleSpot } from "./dialogs.js";
import { latestAsk } from "./server.js";

export class Viewer {
  /** `onBeat(name)` is told which beat a playing clip has come to. */
  constructor(store, onBeat) {
    Object.assign(this, { store, onBeat, turn: 0, ask: latestAsk(), trouble: troubleSpot() });
    this.image = html("img", { class: "still", alt: "The frame in view" });
    this.video = html("video", { hidden: true, playsinline: true, onclick: () => this.stop(true), onerror: () => this.fail() });
    this.video.muted = true;
    this.button = html("button", { type: "button", class: "button primary play-draft", onclick: () => (this.playing ? this.stop(true) : this.play()) });
    this.element = html("div", { class: "screen" }, this.image, this.video);
    this.showButton();
  }

  frames(choice, motion) {
    return this.ask("frames", { settings: this.store.settings, choice, motion, in_view: true });
  }

  /** The picture before stays until this one is ready. Resolves to whether it was shown. */
  async show(choice, beat) {
    this.stop(false);
    const turn = this.turn, scene = choice.split(":")[0];
    Object.assign(this, { choice, beat });
    this.element.classList.add("stale");
    await this.trouble.attempt(async () => {
      const take = await this.frames(`${scene}:${beat}`, false);
      if (!take || turn !== this.turn) return;
      const next = html("img", { class: "still", alt: this.image.alt, src: `takes/${take.take}/${beat in take.beats ? beat : Object.keys(take.beats)[0]}.png` });
      await next.decode();
      if (turn !== this.turn) return;
      this.image.replaceWith(next);
      this.image = next;
      this.video.hidden = true;
      this.element.classList.remove("stale");
      this.trouble.say(take.problems.filter((each) => !each.includes("in passing")).map((each) => `Layout problem in ${each}`).join(" "));
    });
  }

  /** The beat in view is quick to draw. The rest of its scene is drawn while that plays. */
  play() {
    const turn = ++this.turn, { choice, beat } = this;
    this.playing = true;
    this.showButton();
    this.element.classList.add("stale");
    this.trouble.attempt(async () => {
      try {
        const first = await this.frames(`${choice.split(":")[0]}:${beat}`, true);
        if (!first || turn !== this.turn) return;
        const coming = this.frames(choice, true).catch((error) => error);
        await this.roll(first, beat);
        const whole = await coming;
        if (whole instanceof Error) throw whole;
        const names = Object.keys(whole?.beats ?? {}), next = names[names.indexOf(beat) + 1];
        if (next && turn === this.turn) await this.roll(whole, next);
      } finally {
        if (turn === this.turn) this.stop(true);
      }
    });
  }

  /** Resolves when the clip has ended, or is stopped. */
  roll(take, from) {
    const { video } = this;
    video.src = `takes/${take.take}/video.mp4#t=${take.beats[from]}`;
    video.onplaying = () => {
      video.hidden = false;
      this.element.classList.remove("stale");
    };
    video.ontimeupdate = () => {
      const beat = Object.keys(take.beats).findLast((name) => take.beats[name] <= video.currentTime + 0.01);
      if (this.playing && video.currentTime >= take.beats[from] && beat !== this.beat) this.onBeat((this.beat = beat));
    };
    return new Promise((resolve) => {
      video.onended = this.endRoll = resolve;
      video.play().catch(() => {}); // a failure comes as the error event too
    });
  }

  fail() {
    this.stop(true);
    this.trouble.say("This browser cannot play H.264 video.");
  }

  stop(showStill) {
    this.turn++;
    this.playing = false;
    this.video.pause();
    this.endRoll?.();
    this.showButton();
    if (showStill) this.show(this.choice, this.beat);
  }

  showButton() {
    this.button.replaceChildren(icon(this.playing ? "pause" : "play"), this.playing ? "Stop" : "Play a draft");
  }
}
