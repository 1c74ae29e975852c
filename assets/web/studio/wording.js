// A sentence or a title that is edited where it stands.

import { html, phrase } from "../draw/elements.js";
import { troubleSpot } from "./dialogs.js";

const HEADING = "title.heading";

export class Wording {
  constructor(store, name, classes) {
    this.store = store;
    this.shown = html("button", { type: "button", class: "words", title: `Click to reword this ${name}`, onclick: () => this.edit() });
    this.input = html("textarea", { rows: 2, hidden: true, "aria-label": `The ${name}`, onblur: () => document.hasFocus() && this.commit(), onkeydown: (event) => this.key(event), oninput: () => this.draft(this.input.value) });
    this.legend = html("p", { class: "help", hidden: true });
    this.trouble = troubleSpot();
    this.reset = html("button", { type: "button", class: "link reset", hidden: true, onclick: () => this.save(undefined) }, "Back to the standard words");
    this.element = html("div", { class: `wording ${classes}` }, this.shown, this.input, this.legend, this.trouble.element, this.reset);
  }

  /** `text` is {phrase, id, template, values}. Words that are being typed stay. */
  show(text) {
    if (text.id === this.text?.id && !this.input.hidden) return;
    this.text = text;
    this.setEditing(false);
    this.shown.replaceChildren(...(text.phrase.length ? phrase(text.phrase) : [html("span", { class: "muted" }, "Nothing is said here.")]));
    this.shown.disabled = !text.id;
    this.reset.hidden = !(text.id in (this.store.settings.text ?? {}));
    if (this.store.kept.drafts[text.id] !== undefined) this.edit();
  }

  draft(words) {
    this.store.draft(this.text.id, words);
  }

  setEditing(editing) {
    this.shown.hidden = editing;
    this.input.hidden = this.legend.hidden = !editing;
    this.trouble.say(null);
  }

  edit() {
    const { id, template, values } = this.text;
    const meanings = Object.entries(values).map(([name, value]) => `{${name}} is ${value}`).join(", ");
    this.input.value = this.store.kept.drafts[id] ?? template;
    this.legend.textContent = `Enter keeps it, and Esc cancels. ${meanings && `Names in braces follow the run: ${meanings}.`}`;
    this.setEditing(true);
    this.input.focus();
  }

  key(event) {
    if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Escape") this.input.value = this.text.template;
    this.commit().then(() => this.shown.focus());
  }

  async commit() {
    if (this.input.hidden) return;
    if (this.input.value !== this.text.template) return this.save(this.input.value);
    this.draft(undefined);
    this.setEditing(false);
  }

  /** Undefined goes back to the standard text. */
  async save(words) {
    const { store, text } = this, all = JSON.parse(JSON.stringify({ ...store.settings.text, [text.id]: words }));
    const changes = { text: Object.keys(all).length ? all : null };
    if (text.id === HEADING) changes.title = null; // which would win over these words
    const problem = await store.change(changes, { quiet: true });
    if (!problem) store.draft(text.id, undefined);
    if (text.id !== this.text.id) return;
    if (problem) return this.trouble.say(problem);
    this.text = { ...this.text, template: words ?? this.text.template };
    this.setEditing(false);
  }
}
