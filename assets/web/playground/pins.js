// Runs that the viewer keeps in view, to compare others with.

import { CROSS, html, icon, plainText } from "../draw/elements.js";
import { menus, runOf } from "./runs.js";

const SERIES = [1, 2, 4]; // the colours that neither the path nor the loss has

export class Pins {
  constructor(onChange) {
    Object.assign(this, { onChange, kept: [] });
    this.button = html("button", { id: "pin", class: "plain", title: "Keep this run in view, to compare others with", onclick: () => this.toggle(runOf(this.choice)) });
    this.list = html("div", { class: "pins" });
  }

  show(choice) {
    this.choice = choice;
    const isKept = this.kept.some(pin => pin.run === runOf(choice));
    this.button.textContent = isKept ? "Unpin" : "Pin";
  }

  /** A pin too many takes the place of the oldest. */
  toggle(run) {
    const pin = this.kept.find(each => each.run === run);
    if (pin) {
      this.remove(pin);
    } else {
      if (this.kept.length === SERIES.length) this.remove(this.kept[0]);
      this.add(run);
    }
    this.onChange();
  }

  add(run) {
    const series = SERIES.find(each => this.kept.every(pin => pin.series !== each));
    const { choice } = this, menu = menus[choice.menu];
    const hasTwin = this.kept.some(pin => pin.choice.menu === choice.menu && pin.choice.rate === choice.rate);
    const name = `${plainText(menu.title)} at ${menu.rate_texts[choice.rate]}${hasTwin ? ", from another start" : ""}`;
    const attributes = { class: `plain key stroke series-${series}`, "aria-label": `Unpin ${name}`, title: run.verdict.headline };
    const chip = html("button", { ...attributes, onclick: () => this.toggle(run) }, name, icon(CROSS));
    this.list.append(chip);
    this.kept.push({ run, choice, series, chip });
  }

  remove(pin) {
    if (pin.chip === document.activeElement) this.button.focus({ preventScroll: true });
    pin.chip.remove();
    this.kept = this.kept.filter(each => each !== pin);
  }
}
