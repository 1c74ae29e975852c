// What the lesson is about: a ready lesson, a table or a formula, and the dialogs that choose another.

import { html, icon } from "../draw/elements.js";
import { numeral } from "../draw/numbers.js";
import { chooseColumns } from "./columns.js";
import { button, carefully, dialog, troubleSpot } from "./dialogs.js";
import { ask, upload } from "./server.js";

const SHAPES = {
  lesson: "M12 6.5C10 5 7 4.5 4 5v13c3-.5 6 0 8 1.5 2-1.5 5-2 8-1.5V5c-3-.5-6 0-8 1.5zv13",
  table: "M4 5h16v14H4zM4 10h16M4 14.5h16M10 5v14",
  formula: "M13 4.5c-2.5-.7-3.3.8-3.6 2.8L8 16.7c-.3 2-1.1 3.5-3.6 2.8M6.5 10h6M14 12l6 7M20 12l-6 7",
};

function cards(entries, choose) {
  return html("div", { class: "cards" }, entries.map(([name, summary]) =>
    html("button", { type: "button", class: "card", "data-name": name, onclick: () => choose(name) }, html("b", {}, name), summary && html("span", {}, summary))));
}

function section(title, names, choose) {
  return names.length > 0 && [html("h3", {}, title), cards(names.map((name) => [name]), choose)];
}

async function openLesson(store, name) {
  const problem = await store.open(await ask("open", { name, settings: store.settings }));
  if (problem) throw new Error(problem);
}

async function lessonDialog(store) {
  const { ready, lessons } = await ask("sources"), trouble = troubleSpot();
  const choose = (name) => trouble.attempt(async () => {
    await openLesson(store, name);
    element.close();
  });
  const element = dialog("Open a lesson", trouble.element, section("In this folder", lessons, choose), html("h3", {}, "Ready to use"), cards(Object.entries(ready), choose));
}

/** With `dropped`, it goes straight on to that file. */
async function tableDialog(store, dropped) {
  const { tables, samples } = await ask("sources"), trouble = troubleSpot();
  const use = async (name) => {
    await (name.toLowerCase().endsWith(".toml") ? openLesson(store, name) : chooseColumns(store, name));
    element.close();
  };
  const choose = (name) => trouble.attempt(() => use(name));
  const take = (file) => trouble.attempt(async () => {
    const placed = await carefully((ifTaken) => upload(file, ifTaken));
    if (placed) await use(placed.file);
  });
  const picker = html("input", { type: "file", onchange: () => picker.files[0] && take(picker.files[0]) });
  const zone = html("label", { class: "drop-zone" }, icon(SHAPES.table), html("b", {}, "Drop a table anywhere on the page, or choose a file"),
    html("span", {}, "CSV, text or a workbook. A copy goes into the studio’s folder."), picker);
  const element = dialog("Use a table", zone, trouble.element, section("In this folder", tables, choose), section("Samples", samples, choose));
  if (dropped) take(dropped);
}

async function formulaDialog(store) {
  const { functions } = await ask("sources"), trouble = troubleSpot();
  const use = async (text) => {
    const problem = text.trim() ? await store.change({ function: text }, { quiet: true, identity: { name: text in functions ? text : "formula", base: null, file: null } }) : "Type a formula first.";
    if (problem) trouble.say(problem);
    else element.close();
  };
  const input = html("input", { name: "formula", value: store.settings.function, placeholder: "e.g. (w - 3)^2, or x^2 + 3y^2 + sin(2x)", spellcheck: "false", autocomplete: "off", "aria-label": "Formula" });
  const form = html("form", { class: "row", onsubmit: (event) => (event.preventDefault(), use(input.value)) }, input, html("button", { class: "button primary" }, "Use it"));
  const element = dialog("Type a formula", html("p", { class: "muted" }, "The loss itself, in one or two variables of any names."), form, trouble.element,
    html("h3", {}, "Or take a classic"), cards(Object.entries(functions), use));
  input.select();
}

function described({ settings, subject }) {
  const counted = (count, noun) => `${numeral(count, 9)} ${noun}${count === 1 ? "" : "s"}`;
  if (!subject?.rows) return [settings.function ?? "", subject ? `A formula in ${counted(subject.parameters, "variable")}` : ""];
  const inputs = subject.x.length > 3 ? counted(subject.x.length, "column") : subject.x.join(", ");
  const origin = settings.data ?? (settings.generate ? "Generated" : "Typed in");
  return [`${subject.y} from ${inputs}`, `${origin} · ${counted(subject.rows, "row")} · ${counted(subject.parameters, "parameter")}`];
}

export function sourceCard(store) {
  const what = html("p", { class: "what" }), origin = html("p", { class: "muted" }), trouble = troubleSpot();
  const opener = (shape, label, open) => button([icon(SHAPES[shape]), label], () => trouble.attempt(() => open(store)), `open-${shape}`);
  const columns = html("button", { type: "button", class: "link columns", onclick: () => trouble.attempt(() => chooseColumns(store, store.settings.data)) }, "Choose columns");
  store.on("rest", () => {
    [what.textContent, origin.textContent] = described(store);
    columns.hidden = !store.settings.data;
  });

  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  addEventListener("dragover", (event) => hasFiles(event) && (event.preventDefault(), document.body.classList.add("dropping")));
  addEventListener("dragleave", () => document.body.classList.remove("dropping"));
  addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    const [file] = event.dataTransfer.files;
    document.body.classList.remove("dropping");
    for (const open of document.querySelectorAll("dialog")) open.close();
    trouble.attempt(() => tableDialog(store, file));
  });
  return html("section", { class: "source" },
    html("div", { class: "openers" }, opener("lesson", "Lesson", lessonDialog), opener("table", "Table", tableDialog), opener("formula", "Formula", formulaDialog)),
    what, origin, columns, trouble.element);
}
