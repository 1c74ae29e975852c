// The lecture as real frames: one in view with its sentence, beside all the others.

import { html, iconButton } from "../draw/elements.js";
import { SceneList } from "./scenes.js";
import { latestAsk } from "./server.js";
import { Viewer } from "./viewer.js";
import { Wording } from "./wording.js";

export class Storyboard {
  constructor(store) {
    Object.assign(this, { store, turn: 0, ask: latestAsk() });
    this.viewer = new Viewer(store, (beat) => this.select(store.kept.beat[0], beat, { draw: false, reveal: true }));
    this.scenes = new SceneList(store, (choice, beat) => this.select(choice, beat));
    this.sentence = new Wording(store, "sentence", "caption");
    this.title = new Wording(store, "title", "heading");
    this.place = html("span", { class: "muted place" });
    const steps = [iconButton("back", "The frame before", () => this.step(-1)), iconButton("forward", "The next frame", () => this.step(1))];
    this.element = html("section", { class: "view storyboard" },
      html("div", { class: "in-view" }, this.title.element, this.viewer.element, html("div", { class: "row" }, this.viewer.button, steps, this.place), this.sentence.element, this.viewer.trouble.element),
      this.scenes.element);
    store.on("rest", () => this.renew());
  }

  /** The frame in view comes first, then the sentences, and then each scene's frames, from the one in view on. */
  async renew() {
    const { settings, kept } = this.store, state = JSON.stringify([settings, this.store.backdrop?.name]);
    if (this.element.hidden) return this.viewer.playing && this.viewer.stop(true);
    if (state === this.state) return;
    const turn = ++this.turn, isKnown = Boolean(kept.beat?.[1]), before = String(kept.beat);
    this.state = state;
    if (isKnown) await this.viewer.show(...kept.beat);
    if (turn !== this.turn) return;
    const story = await this.ask("story", { settings }).catch((error) => ({ scenes: [], offered: {}, usual: [], problem: error.message }));
    if (!story || turn !== this.turn) return;
    this.story = story;
    this.scenes.show(story);
    if (!story.scenes.length) return;
    const scene = this.sceneOf(kept.beat?.[0]) ?? this.sceneOf("surface") ?? story.scenes[0];
    const beat = scene.beats.find(({ name }) => name === kept.beat?.[1]) ?? (kept.beat ? scene.beats[0] : scene.beats.at(-1));
    this.select(scene.choice, beat.name, { draw: !isKnown || String(kept.beat) !== String([scene.choice, beat.name]), reveal: before !== String([scene.choice, beat.name]) });
    const first = story.scenes.indexOf(scene);
    for (const { choice } of [...story.scenes.slice(first), ...story.scenes.slice(0, first).reverse()]) {
      const take = await this.ask("frames", { settings, choice }).catch((error) => error);
      if (turn !== this.turn) return;
      if (take instanceof Error) this.scenes.setTrouble(choice, take.message);
      else if (take) this.scenes.setFrames(choice, take);
    }
  }

  sceneOf(choice) {
    return this.story?.scenes.find((scene) => scene.choice === choice);
  }

  select(choice, name, { draw = true, reveal = false } = {}) {
    this.store.keep({ beat: [choice, name] });
    const scene = this.sceneOf(choice), index = scene?.beats.findIndex((beat) => beat.name === name) ?? -1;
    if (index < 0) return; // of a scene that is still to come
    this.title.show(scene.title);
    this.sentence.show(scene.beats[index]);
    this.place.textContent = `${choice.split(":")[0]}.${name} · ${index + 1} of ${scene.beats.length} · click the words to change them`;
    this.scenes.mark(choice, name, reveal);
    if (draw) this.viewer.show(choice, name);
  }

  step(way) {
    const all = (this.story?.scenes ?? []).flatMap(({ choice, beats }) => beats.map(({ name }) => [choice, name]));
    const next = all[all.findIndex((each) => String(each) === String(this.store.kept.beat)) + way];
    if (next) this.select(...next, { reveal: true });
  }
}
