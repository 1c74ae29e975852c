// The list of scenes: which are in the lecture, in what order, and a strip of frames for each.

import { CROSS, html, iconButton, phrase, plainText } from "../draw/elements.js";
import { troubleSpot } from "./dialogs.js";
import { complaint } from "./fields.js";

export class SceneList {
  /** `onChoose(scene, beat)` is told which frame was picked. */
  constructor(store, onChoose) {
    Object.assign(this, { store, onChoose, takes: {} });
    this.list = html("ol", { class: "scenes" });
    this.more = html("div", { class: "more-scenes" });
    this.trouble = troubleSpot();
    this.element = html("div", { class: "scene-list" }, this.trouble.element, complaint(store, "scene"), this.list, this.more);
  }

  /** Frames of the story before stay, dimmed, until they are drawn anew. */
  show(story) {
    const { store } = this, focused = this.element.contains(document.activeElement) && document.activeElement.dataset.key;
    const scenes = story.scenes.length ? story.scenes : (store.settings.scene ?? story.usual).map((choice) => ({ choice, title: { phrase: [[choice]] }, beats: [] }));
    this.choices = scenes.map((scene) => scene.choice);
    this.trouble.say(story.problem);
    this.list.replaceChildren(...scenes.map((scene, index) => this.row(scene, index)));
    const add = ([name, summary]) => html("button", { type: "button", class: "card", "data-name": name, onclick: () => this.add(name) }, html("b", {}, `+ ${name}`), html("span", {}, summary));
    const others = Object.entries(story.offered).filter(([name]) => !this.choices.includes(name));
    const usual = store.settings.scene && html("button", { type: "button", class: "link usual", onclick: () => store.change({ scene: null }) }, "Back to the usual scenes");
    this.more.replaceChildren(html("h3", {}, others.length ? "More scenes" : "", usual), html("div", { class: "cards" }, others.map(add)));
    for (const each of this.element.querySelectorAll("[data-key]")) if (each.dataset.key === focused) each.focus();
  }

  row({ choice, title, beats }, index) {
    const last = this.choices.length - 1, known = this.takes[choice];
    const tool = (shape, name, disabled, act) => iconButton(shape, name, act, { disabled, "data-key": `${choice} ${name}` });
    const frame = ({ name, phrase: sentence }) => html("button", { type: "button", class: "frame", "data-beat": name, "data-key": `${choice}:${name}`, title: plainText(sentence), onclick: () => this.onChoose(choice, name) },
      html("img", { alt: plainText(sentence) || name, loading: "lazy", src: name in (known?.beats ?? {}) ? `takes/${known.take}/${name}.png` : null }));
    return html("li", { class: "scene stale", "data-scene": choice },
      html("header", {}, html("b", {}, phrase(title.phrase)), html("span", { class: "muted" }, choice),
        tool("M7 14l5-5 5 5", "Earlier", !index, () => this.move(choice, -1)),
        tool("M7 10l5 5 5-5", "Later", index === last, () => this.move(choice, 1)),
        tool(CROSS, "Leave out", !last, () => this.set(this.choices.filter((each) => each !== choice)))),
      html("div", { class: "frames" }, beats.map(frame)));
  }

  rowOf(choice) {
    return [...this.list.children].find((row) => row.dataset.scene === choice);
  }

  setFrames(choice, take) {
    const row = this.rowOf(choice);
    this.takes[choice] = take;
    row.classList.remove("stale");
    for (const frame of row.querySelectorAll(".frame")) frame.firstChild.src = `takes/${take.take}/${frame.dataset.beat}.png`;
  }

  setTrouble(choice, message) {
    this.rowOf(choice).append(html("p", { class: "complaint" }, message));
  }

  mark(choice, beat, reveal) {
    for (const frame of this.list.querySelectorAll(".frame")) {
      frame.ariaCurrent = frame.dataset.key === `${choice}:${beat}`;
      if (reveal && frame.ariaCurrent === "true") frame.closest(".scene").scrollIntoView({ block: "nearest" });
    }
  }

  async set(choices) {
    const before = this.choices;
    this.choices = choices; // a second click may come before the story does
    if (await this.store.change({ scene: choices })) this.choices = before;
  }

  move(choice, way) {
    const others = this.choices.filter((each) => each !== choice);
    this.set(others.toSpliced(Math.max(this.choices.indexOf(choice) + way, 0), 0, choice));
  }

  /** Before the closing card, if that is last. */
  add(name) {
    const place = name === "title" ? 0 : this.choices.length - (this.choices.at(-1) === "closing" ? 1 : 0);
    this.set(this.choices.toSpliced(place, 0, name));
    this.onChoose(name, null);
  }
}
