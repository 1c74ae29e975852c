// Choosing a table's columns from its first rows.

import { html } from "../draw/elements.js";
import { button, dialog, troubleSpot } from "./dialogs.js";
import { ask } from "./server.js";

const FEW_VALUES = 10; // more are no classes

/** The lesson's own columns if this is its table, or else the first and the last of numbers. */
function firstChoice(columns, settings) {
  const find = (choice) => columns.find((column, index) => column.name === choice || String(index + 1) === String(choice));
  const numeric = columns.filter((column) => column.numeric), y = find(settings.y) ?? numeric.findLast((column) => column.values > 1) ?? numeric.at(-1);
  const others = numeric.filter((column) => column !== y);
  const x = settings.x?.[0] === "all" ? others : (settings.x ?? []).map(find).filter(Boolean);
  return { x: x.length ? x : others.slice(0, 1), y };
}

/** Throws if the table cannot be read at all. */
export async function chooseColumns(store, name) {
  const own = store.settings.data === name ? store.settings : {}, trouble = troubleSpot();
  const reading = { sheet: own.sheet ?? "", encoding: own.encoding ?? "" };
  let preview = await ask("table", { name, settings: reading }), { x, y } = firstChoice(preview.columns, own);
  const table = html("table"), sentence = html("p", { class: "sentence" }), notes = html("p", { class: "muted" });
  const kind = html("select", { "aria-label": "What y is" }, html("option", { value: "number" }, "as a number"), html("option", { value: "class" }, "as a class"));
  const guessKind = () => (kind.value = y && y.values <= FEW_VALUES && (!y.numeric || y.values === 2) ? "class" : "number");

  const toggle = (column, role) => {
    const isOn = role === "x" ? x.includes(column) : y === column, index = preview.columns.indexOf(column);
    const onclick = () => {
      x = preview.columns.filter((each) => (each === column ? role === "x" && !isOn : x.includes(each)));
      y = role === "y" ? column : y === column ? undefined : y;
      if (role === "y") guessKind();
      show();
      table.querySelector(`th:nth-child(${index + 1}) .${role}`).focus();
    };
    return html("button", { type: "button", class: `role ${role}`, "aria-pressed": String(isOn), "aria-label": `${column.name} as ${role}`, onclick }, role);
  };
  const show = () => {
    const { columns } = preview, roleOf = (column) => (column === y ? "y" : x.includes(column) ? "x" : null);
    table.replaceChildren(
      html("tr", {}, columns.map((column) => html("th", { class: roleOf(column) }, html("div", {}, toggle(column, "x"), toggle(column, "y")), column.name))),
      ...columns[0].cells.map((_, row) => html("tr", {}, columns.map((column) => html("td", { class: roleOf(column) }, column.cells[row])))));
    const inputs = x.length > 3 ? `${x.length} columns` : x.map((column) => column.name).join(", ");
    sentence.replaceChildren("Predict ", html("b", { class: "prediction" }, y?.name ?? "…"), kind, " from ", html("b", { class: "slope" }, inputs || "…"));
    notes.textContent = preview.notes.join(" ");
    use.disabled = !y || !x.length;
  };
  const reread = (setting) => html("label", {}, store.controls[setting].label, html("input", {
    name: setting, value: reading[setting], placeholder: "auto", title: store.controls[setting].help,
    onchange: (event) => trouble.attempt(async () => {
      preview = await ask("table", { name, settings: { ...reading, [setting]: event.target.value } });
      reading[setting] = event.target.value;
      ({ x, y } = firstChoice(preview.columns, {}));
      guessKind();
      show();
    }),
  }));
  const use = button("Use these columns", async () => {
    const loss = kind.value === "class" ? "logistic" : ["logistic", "auto"].includes(store.settings.loss) ? null : (store.settings.loss ?? null);
    const changes = { data: name, x: x.map((column) => column.choice), y: y.choice, loss, ...reading };
    const identity = own.data ? {} : { name: name.split("/").at(-1).replace(/\.[^.]*$/, ""), base: null, file: null };
    const problem = await store.change(changes, { quiet: true, identity });
    if (problem) trouble.say(problem);
    else element.close();
  }, "primary use");

  guessKind();
  if (own.y) kind.value = store.chosen.loss === "logistic" ? "class" : "number";
  show();
  const element = dialog(name, html("p", { class: "muted" }, "Mark one or more inputs with x, and the column to predict with y."),
    html("div", { class: "preview" }, table), html("div", { class: "reading" }, notes, reread(/\.(xls.?|ods)$/i.test(name) ? "sheet" : "encoding")),
    trouble.element, html("footer", {}, sentence, use));
  use.focus();
}
