// The learning rate's slider: logarithmic, with the stable limit marked.

import { SLIDES, html } from "../draw/elements.js";
import { numeral } from "../draw/numbers.js";
import { field } from "./fields.js";

export function rateField(store) {
  let span = [-4, 1], sliding = false; // powers of ten
  const shareOf = (rate) => Math.min(Math.max((Math.log10(rate) - span[0]) / (span[1] - span[0]), 0), 1);
  const slide = (share, passing) => {
    sliding = passing;
    slider.style.setProperty("--share", share);
    store.change({ lr: Number((10 ** (span[0] + share * (span[1] - span[0]))).toPrecision(2)) }, { passing });
  };
  const slider = html("input", {
    type: "range", min: 0, max: 1, step: "any", "aria-label": "Learning rate",
    oninput: () => slide(Number(slider.value), true),
    onchange: () => slide(Number(slider.value), false),
    onkeydown(event) {
      const way = SLIDES[event.key];
      if (!way) return;
      event.preventDefault();
      slider.value = Number(slider.value) + (0.05 * way) / (span[1] - span[0]);
      slide(Number(slider.value), false);
    },
  });
  const limitName = html("span");
  const limit = html("div", { class: "limit" }, limitName);
  const auto = html("button", { type: "button", class: "link auto", onclick: () => store.change({ lr: null }) }, "Choose for me");

  store.on("run", () => {
    const { lr, limit: stable } = store.run;
    auto.hidden = !("lr" in store.settings);
    if (!sliding) {
      const usual = Math.log10(store.usual_lr), edge = Math.log10(stable ?? 10 * store.usual_lr);
      span = [Math.min(usual, edge) - 2, edge + 0.6];
    }
    if (!sliding && !store.waiting) {
      slider.value = shareOf(lr);
      slider.style.setProperty("--share", shareOf(lr));
    }
    slider.ariaValueText = numeral(lr);
    slider.classList.toggle("unstable", Boolean(stable) && lr > stable);
    limit.hidden = !stable;
    if (!stable) return;
    limit.style.setProperty("--share", shareOf(stable));
    limitName.textContent = `stable below ${store.stable_below}`;
  });
  return field(store, "lr", { extra: [html("div", { class: "rate-slider" }, limit, slider), auto] });
}
