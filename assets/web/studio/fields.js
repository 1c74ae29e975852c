// A control for any setting, from the server's description of it, with its help and its complaint beside it.

import { html } from "../draw/elements.js";

const MOVING = ["lr", "start", "steps"]; // the only ones that a drag changes on its way
let made = 0;

/** Each kind gives its input, and how to show the store's value in it. */
const KINDS = {
  text(store, name, id, tag = "input") {
    const commit = () => {
      if (store.kept.drafts[name] === undefined) return;
      store.change({ [name]: input.value });
      store.draft(name, undefined);
    };
    const input = html(tag, {
      id, name, spellcheck: "false", autocomplete: "off",
      oninput: () => store.draft(name, input.value),
      onchange: commit,
      onblur: commit, // a draft that a reload brought back makes no change event
      onkeydown: (event) => event.key === "Enter" && tag === "input" && commit(),
    });
    return [input, () => {
      const { default: usual, example } = store.controls[name];
      const text = store.kept.drafts[name] ?? store.entered(name) ?? store.typed[name] ?? "";
      if (typeof text !== "object" && input.value !== String(text)) input.value = text;
      input.placeholder = store.chosen[name] ? `auto: ${store.chosen[name]}` : (usual ?? (example && `e.g. ${example}`));
      if (tag === "textarea") input.rows = Math.min((input.value || input.placeholder).split("\n").length, 8);
    }];
  },

  lines: (store, name, id) => KINDS.text(store, name, id, "textarea"),

  choice(store, name, id) {
    const { choices, default: usual } = store.controls[name];
    const all = usual === null ? [{ value: "", label: "auto" }, ...choices] : choices;
    const options = all.map(({ value, label, help }) => html("option", { value, title: help || null }, label));
    const select = html("select", { id, name, onchange: () => store.change({ [name]: select.value }) }, options);
    return [select, () => {
      select.value = store.entered(name) ?? store.value(name) ?? "";
      const auto = options.find(({ value }) => value === "auto"), chosen = (auto?.selected && store.chosen[name]) || "auto";
      if (auto) auto.textContent = chosen === "auto" ? chosen : `auto: ${chosen}`;
    }];
  },

  choices(store, name, id) {
    const boxes = store.controls[name].choices.map(({ value }) => html("input", { type: "checkbox", name, value }));
    const onchange = () => store.change({ [name]: boxes.filter((box) => box.checked).map((box) => box.value) });
    const group = html("div", { id, class: "ticks", role: "group", onchange },
      boxes.map((box, index) => html("label", { title: box.value }, box, html("span", {}, store.controls[name].choices[index].label))));
    return [group, () => {
      const ticked = store.entered(name) ?? store.value(name);
      for (const box of boxes) box.checked = ticked.includes(box.value);
    }];
  },

  switch(store, name, id) {
    const box = html("input", { id, name, type: "checkbox", role: "switch", onchange: () => store.change({ [name]: box.checked }) });
    return [box, () => (box.checked = store.entered(name) ?? store.value(name))];
  },
};

/** Shows why a setting's value was refused, with a way back to the last good one. */
export function complaint(store, name) {
  const text = html("span");
  const back = html("button", { type: "button", class: "link", onclick: () => store.forget(name) }, "Take it back");
  const element = html("p", { class: "complaint", role: "alert", hidden: true }, text, " ", back);
  store.on("notes", () => {
    element.hidden = !store.kept.refused[name];
    text.textContent = store.kept.refused[name]?.message ?? "";
  });
  return element;
}

/** `extra` goes under the input. With `when`, it shows only while that holds, or while it has a complaint. */
export function field(store, name, { extra, when = () => true } = {}) {
  const { label, help, kind } = store.controls[name], id = `field-${made++}`;
  const [input, show] = KINDS[kind](store, name, id), why = complaint(store, name);
  why.id = `${id}-why`;
  input.setAttribute("aria-describedby", `${id}-why ${id}-help`);
  const element = html("div", { class: `field ${kind}`, "data-setting": name },
    html("label", { for: id, title: help }, label), input, extra, html("p", { class: "help", id: `${id}-help` }, help), why);
  store.on(MOVING.includes(name) ? "notes run" : "notes", () => {
    const isRefused = name in store.kept.refused;
    element.hidden = !isRefused && (store.idle.includes(name) || !when());
    input.ariaInvalid = isRefused;
    show();
  });
  return element;
}

/** Folded away until it is opened, or until one of its settings is refused. */
export function fold(store, title, names, fields) {
  const count = html("span", { class: "count" });
  const element = html("details", { class: "fold", open: Boolean(store.kept.folds[title]) }, html("summary", {}, title, count), html("div", { class: "fields" }, fields));
  element.addEventListener("toggle", () => store.keep({ folds: { ...store.kept.folds, [title]: element.open } }));
  store.on("rest", () => {
    const set = names.filter((name) => name in store.settings).length;
    count.textContent = set ? `${set} set` : "";
    element.hidden = fields.every((each) => each.hidden);
    if (names.some((name) => name in store.kept.refused)) element.open = true;
  });
  return element;
}
