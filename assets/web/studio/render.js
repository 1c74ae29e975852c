// Rendering: what to write, how far it has come, and the results.

import { html, icon } from "../draw/elements.js";
import { numeral } from "../draw/numbers.js";
import { button, carefully, question, troubleSpot } from "./dialogs.js";
import { outputFields } from "./panel.js";
import { savingCard } from "./saving.js";
import { ask } from "./server.js";

const POLL = 300; // ms
const DOWNLOAD = "M12 4v11M7.5 11l4.5 4.5 4.5-4.5M5 19.5h14";
const PLAYS = /\.(mp4|webm)$/, OPENS = /\.(html|pdf|gif|png)$/;

export class RenderView {
  constructor(store, onProgress) {
    Object.assign(this, { store, onProgress, trouble: troubleSpot() });
    this.saving = savingCard(store, () => !this.element.hidden);
    this.start = button([icon("play"), "Render"], () => this.trouble.attempt(() => this.begin()), "primary render");
    this.cancel = button("Cancel", () => this.trouble.attempt(async () => this.show(await ask("cancel"))), "cancel-render");
    this.unused = html("p", { class: "complaint", hidden: true });
    this.outcome = html("div", { class: "outcome" });
    this.element = html("section", { class: "view rendering" },
      html("div", { class: "choices" }, outputFields(store), html("div", { class: "row" }, this.start, this.cancel), this.unused, this.trouble.element, this.saving.element), this.outcome);
    store.on("notes", () => {
      const labels = Object.keys(store.kept.refused).filter(Boolean).map((name) => store.controls[name].label);
      Object.assign(this.unused, { hidden: !labels.length, textContent: `What was entered for ${labels.join(" and ")} cannot be used, so the last good value stands.` });
    });
    this.watch();
  }

  renew() {
    if (this.element.hidden) this.outcome.querySelector("video")?.pause();
    else this.saving.renew();
  }

  async begin() {
    const { store } = this;
    if (store.sent) await store.change(); // what was typed a moment ago counts
    this.asked = { settings: store.settings, name: store.kept.name, base: store.kept.base };
    const status = await carefully((ifTaken) => ask("start", { ...this.asked, if_taken: ifTaken }), "Replace files of the same names");
    if (status) this.watch();
  }

  async watch() {
    clearTimeout(this.timer);
    const status = await ask("status").catch(() => null);
    if (!status) return;
    this.show(status);
    if (status.state === "running") this.timer = setTimeout(() => this.watch(), POLL);
    else if (status.edited && this.asked) this.trouble.attempt(() => this.askAboutEdits(status));
  }

  async askAboutEdits({ error }) {
    const { asked } = this;
    this.asked = null;
    const answer = await question("Replace your own changes too?", error, { keep: "Keep both", force: "Replace it, and any like it" });
    if (!answer) return;
    await ask("start", { ...asked, if_taken: answer });
    this.watch();
  }

  show(status) {
    const running = status.state === "running", shares = Object.values(status.progress ?? {});
    const share = shares.reduce((sum, each) => sum + each, 0) / (shares.length || 1), text = JSON.stringify(status);
    if (text === this.shown) return;
    this.shown = text;
    this.start.hidden = running;
    this.cancel.hidden = !running;
    this.onProgress(running ? share : null);
    this.outcome.dataset.state = status.state;
    const waiting = (title, line) => html("div", { class: "waiting" }, html("h2", {}, title), html("p", { class: status.state === "failed" ? "complaint" : "muted" }, line));
    const views = {
      none: () => waiting("Nothing rendered yet", "Choose the files, and press Render. They go under out/ in the studio’s folder."),
      cancelled: () => waiting("Cancelled", "The scenes that were finished will not be drawn again."),
      failed: () => waiting("That could not be rendered", status.error),
      running: () => this.progress(status, share),
      done: () => this.results(status),
    };
    // A video that is only removed keeps its file open, and Windows cannot replace an open file.
    const video = this.outcome.querySelector("video");
    video?.removeAttribute("src");
    video?.load();
    this.outcome.replaceChildren(views[status.state]());
  }

  progress({ progress, folder }, share) {
    const title = !Object.keys(progress).length ? "Getting ready…" : share < 1 ? `Drawing, ${Math.floor(100 * share)}%` : "Writing the files…";
    return html("div", { class: "waiting" }, html("h2", {}, title), html("p", { class: "muted" }, `For ${folder}. You can go on working meanwhile.`),
      html("div", { class: "bars" }, Object.entries(progress).map(([name, value]) => html("label", {}, name, html("progress", { value })))));
  }

  results({ files, folder, problems, summary, notices, name: render }) {
    const address = (name) => `results/${name.split("/").map(encodeURIComponent).join("/")}?${render}`;
    const first = files.find(({ name }) => name === "lecture.mp4") ?? files.find(({ name }) => PLAYS.test(name));
    const video = first && html("video", { class: "result-video", controls: true, playsinline: true, preload: "auto", src: address(first.name) });
    const play = (name) => html("button", { type: "button", class: "link", onclick: () => Object.assign(video, { src: address(name), autoplay: true }) }, "Play");
    const row = ({ name, bytes }) => html("li", {},
      html("a", { href: address(name), download: name.split("/").at(-1), title: "Download" }, icon(DOWNLOAD), html("span", {}, name)),
      PLAYS.test(name) && play(name), OPENS.test(name) && html("a", { class: "link", href: address(name), target: "_blank" }, "Open"),
      html("small", {}, bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${numeral(bytes / 1e6, 2)} MB`));
    const sorted = files.toSorted((a, b) => a.name.includes("/") - b.name.includes("/"));
    return html("div", { class: "results" }, video, html("h3", {}, `In ${folder}`), html("p", { class: "muted" }, summary[0]),
      problems.map((each) => html("p", { class: "complaint" }, `Layout problem in ${each}`)),
      html("ul", { class: "notices" }, notices.map((line) => html("li", {}, line))), html("ul", { class: "files" }, sorted.map(row)));
  }
}
