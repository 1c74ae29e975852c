// Where each setting's control stands: the commonest in the bar, the next at the side, and all others folded away.

import { html } from "../draw/elements.js";
import { troubleSpot } from "./dialogs.js";
import { complaint, field, fold } from "./fields.js";
import { rateField } from "./rate.js";

const IN_BAR = ["lr", "optimizer", "loss", "scale"];
const AT_SIDE = ["degree", "hidden", "activation", "start", "steps", "momentum", "batch_size", "validation"];
const ELSEWHERE = ["quality", "scene"]; // with the render, and with the storyboard
const FOLDS = { Data: "More of the data", Descent: "More of the descent", Scenes: "In the scenes", Look: "Look and words" };
const MODELS = {
  linear: { label: "Linear", changes: { degree: null, hidden: null } },
  polynomial: { label: "Polynomial", changes: { degree: 3, hidden: null } },
  network: { label: "Network", changes: { degree: null, hidden: "8", hold: null, intercept: null } },
};

function modelOf(store) {
  return store.settings.hidden ? "network" : store.value("degree") > 1 ? "polynomial" : "linear";
}

function modelField(store) {
  const trouble = troubleSpot();
  const choose = async () => {
    // A rate and a length that suited one model seldom suit another.
    const problem = await store.change({ ...MODELS[select.value].changes, lr: null, steps: null, tolerance: null }, { quiet: true });
    trouble.say(problem);
  };
  const select = html("select", { id: "model", onchange: choose }, Object.entries(MODELS).map(([value, { label }]) => html("option", { value }, label)));
  const element = html("div", { class: "field choice" }, html("label", { for: "model" }, "Model"), select, trouble.element);
  store.on("rest", () => {
    element.hidden = "function" in store.settings;
    trouble.say(null);
    select.value = modelOf(store);
  });
  return element;
}

export function bar(store) {
  return html("section", { class: "bar", "aria-label": "The descent" },
    rateField(store), field(store, "optimizer"), modelField(store), field(store, "loss"), field(store, "scale"));
}

export function side(store, source) {
  const when = { degree: () => modelOf(store) === "polynomial" || store.value("degree") > 1, hidden: () => modelOf(store) === "network" };
  const rest = Object.keys(store.controls).filter((name) => ![...IN_BAR, ...AT_SIDE, ...ELSEWHERE].includes(name));
  const groups = [...new Set(rest.map((name) => store.controls[name].group))].filter((group) => group !== "Output");
  const folds = groups.map((group) => {
    const names = rest.filter((name) => store.controls[name].group === group);
    return fold(store, FOLDS[group] ?? group, names, names.map((name) => field(store, name)));
  });
  const notices = html("ul", { class: "notices" });
  store.on("notes", () => notices.replaceChildren(...store.notices.map((line) => html("li", {}, line))));
  return html("aside", { class: "side", "aria-label": "The lesson" }, source, complaint(store, ""),
    html("div", { class: "fields common" }, AT_SIDE.map((name) => field(store, name, { when: when[name] }))), html("div", {}, folds), notices);
}

export function outputFields(store) {
  const names = Object.keys(store.controls).filter((name) => store.controls[name].group === "Output");
  return html("div", { class: "fields" }, [names[0], "quality", ...names.slice(1)].map((name) => field(store, name)));
}
