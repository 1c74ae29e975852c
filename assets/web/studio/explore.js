// The board, with the pinned runs and the map's own buttons.

import { Board } from "../draw/board.js";
import { CROSS, html, icon, iconButton } from "../draw/elements.js";
import { numeral } from "../draw/numbers.js";
import { button } from "./dialogs.js";

const PIN = "M9 4h6l-1 6 3 3.5H7l3-3.5zM12 13.5V20";

/** The optimiser and the rate, and whatever else sets it apart from the other pins. */
function pinLabel(store) {
  const { settings, controls, typed, kept } = store, last = kept.pins.at(-1)?.settings;
  const rule = controls.optimizer.choices.find(({ value }) => value === store.value("optimizer")).label;
  const others = Object.keys(last ? typed : {}).filter((name) =>
    controls[name].group === "Descent" && !["lr", "optimizer", "start"].includes(name) && String(last[name]) !== String(settings[name]));
  const label = [`${rule} at ${numeral(store.run.lr)}`, ...others.slice(0, 2).map((name) => `${controls[name].label.toLowerCase()} ${typed[name]}`)].join(", ");
  const twins = kept.pins.filter((pin) => pin.label.startsWith(label));
  if (!twins.length || twins.some((pin) => String(pin.settings.start) === String(settings.start))) return label;
  return `${label}, from ${store.subject.parameters > 2 ? "another start" : `(${store.chosen.start})`}`;
}

export function exploreView(store) {
  const board = new Board({ onStart: (place, done) => store.change({}, { place, passing: !done }) });
  const { transport } = board;
  transport.beginAt(store.kept.step);
  addEventListener("pagehide", () => store.run && store.keep({ step: transport.atEnd ? null : transport.step }));
  const pins = html("ul", { class: "pins" });
  const pin = button([icon(PIN), html("span", {}, "Pin this run")], () => store.pin(pinLabel(store)), "pin");
  pin.title = "Pin this run on the pictures, to compare it with the next";

  const zoom = (factor) => {
    store.keep({ zoom: factor ? Math.min(Math.max(store.kept.zoom * factor, 1 / 64), 64) : 1 });
    store.change({}, { refit: true });
  };
  const tools = html("div", { class: "map-tools", onpointerdown: (event) => event.stopPropagation() },
    iconButton("M6 12h12M12 6v12", "Closer", () => zoom(1 / 1.6)), iconButton("M6 12h12", "Wider", () => zoom(1.6)),
    iconButton("M5 9V5h4M15 5h4v4M19 15v4h-4M9 19H5v-4M12 12h.01", "Frame the path", () => zoom(null)));
  board.landscape.inside.append(tools);

  const chip = (each, index) => {
    const run = store.pinRuns[index], where = run?.points ? "" : run ? " It is on another landscape, so only its loss is drawn." : " It is of other data or another loss, so it is not drawn.";
    const restore = () => store.change({}, { settings: each.settings, identity: each.identity });
    return html("li", { class: `series-${each.series}${run ? "" : " absent"}` },
      html("button", { type: "button", class: "key stroke", title: `${each.headline}.${where} Click to go back to it.`, onclick: restore }, each.label, html("small", {}, each.headline)),
      iconButton(CROSS, `Unpin ${each.label}`, () => store.setPins(store.kept.pins.filter((other) => other !== each))));
  };
  store.on("run", () => {
    const drawn = store.kept.pins.map(({ series }, index) => ({ series, run: store.pinRuns[index] })).filter(({ run }) => run);
    board.show(store.backdrop, store.run, drawn);
  });
  store.on("rest", () => {
    pin.disabled = !store.canPin;
    pins.replaceChildren(...store.kept.pins.map(chip));
    if (!pins.children.length) pins.append(html("li", { class: "hint" }, "Drag the start on the map, or slide the rate. Pin a run to compare it with the next."));
  });
  return { element: html("section", { class: "view explore" }, board.element, html("div", { class: "pinning" }, pin, pins)), board };
}
