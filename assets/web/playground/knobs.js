// The optimiser and the rate.

import { html, phrase, plainText } from "../draw/elements.js";
import { menus, stored } from "./runs.js";

export class Knobs {
  constructor({ onMenu, onRate }) {
    this.radios = menus.map((menu, index) => html("input", { type: "radio", name: "optimizer", value: menu.name, onchange: () => onMenu(index) }));
    this.slider = html("input", { type: "range", id: "rate", min: 0, step: 1, oninput: () => onRate(this.slider.valueAsNumber) });
    this.value = html("b", { class: "rate" });
    this.limit = html("span", { class: "limit-name" });
    this.marks = html("div", { class: "marks", "aria-hidden": "true" });
    const options = menus.map((menu, index) => html("label", {}, this.radios[index], html("span", {}, phrase(menu.title))));
    this.elements = [
      html("div", { class: "optimisers", role: "radiogroup", "aria-label": "Optimiser" }, options),
      html("div", { class: "rates" },
        html("label", { for: "rate" }, phrase(stored.rate_name), " =", this.value), this.limit,
        html("div", { class: "track rate" }, this.marks, this.slider)),
    ];
    this.slider.ariaLabel = plainText(stored.rate_name);
  }

  show({ menu, rate }) {
    const { rates, rate_texts: texts, limit, limit_text: limitText } = menus[menu];
    const last = Math.max(rates.length - 1, 1), unstable = limit ? rates.findIndex(each => each >= limit) : -1;
    this.radios[menu].checked = true;
    Object.assign(this.slider, { max: rates.length - 1, value: rate, ariaValueText: texts[rate] });
    this.slider.style.setProperty("--share", rate / last);
    this.value.textContent = texts[rate];
    this.limit.textContent = limit ? `stable below ${limitText}` : "";
    const mark = (place, name) => html("i", { class: name, style: { left: `${(100 * place) / last}%` } });
    this.marks.replaceChildren(...rates.map((_, index) => mark(index, "notch")), ...(unstable > 0 ? [mark(unstable - 0.5, "limit")] : []));
  }
}
