// The studio's page: its header, its three views and its full-screen mode.

import { html, icon, iconButton, svg } from "../draw/elements.js";
import { button } from "./dialogs.js";
import { exploreView } from "./explore.js";
import { bar, side } from "./panel.js";
import { RenderView } from "./render.js";
import { ask } from "./server.js";
import { sourceCard } from "./sources.js";
import { Store } from "./store.js";
import { Storyboard } from "./storyboard.js";

const TABS = { explore: "Explore", storyboard: "Storyboard", render: "Render and save" };
const SHAPES = {
  undo: "M9 6l-4 4 4 4M5 10h9a4.5 4.5 0 010 9h-3",
  sun: "M12 8a4 4 0 100 8 4 4 0 000-8zM12 3v1.5M12 19.5V21M3 12h1.5M19.5 12H21M5.6 5.6l1 1M17.4 17.4l1 1M5.6 18.4l1-1M17.4 6.6l1-1",
  moon: "M19.5 14.5A8 8 0 019.5 4.5a8 8 0 1010 10z",
  present: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  leave: "M9 4v5H4M20 9h-5V4M15 20v-5h5M4 15h5v5",
};

const { body, documentElement: root } = document;
body.append(html("p", { class: "lost-note", role: "alert" }, "The studio has stopped. Start it again with gdlecture studio."));
const opening = await ask("opening"), store = new Store(opening);
root.style.cssText = opening.palette;
store.on("run", () => (root.dataset.backdrop === store.backdrop.name ? null : paint(store.backdrop)));

const progress = html("span", { class: "count" });
const views = {
  explore: exploreView(store),
  storyboard: new Storyboard(store),
  render: new RenderView(store, (share) => (progress.textContent = share === null ? "" : `${Math.floor(100 * share)}%`)),
};
const tabs = Object.entries(TABS).map(([name, label]) =>
  html("button", { type: "button", "data-tab": name, onclick: () => showTab(name) }, label, name === "render" && progress));
const title = html("span", { class: "lesson-name" });
const undo = iconButton(SHAPES.undo, "Undo", () => store.undo());
const theme = iconButton(SHAPES.sun, "Switch between dark and light, here and in the video", () => store.change({ theme: store.backdrop.light ? "dark" : "light", background: null }), { class: "round theme" });
const logo = svg("svg", { class: "logo", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: "M2 4Q12 37 22 4" }), svg("circle", { cx: 12, cy: 15.5, r: 3.2 }));

function paint({ name, palette, light }) {
  root.dataset.backdrop = name;
  root.style.cssText = palette;
  theme.replaceChildren(icon(light ? SHAPES.moon : SHAPES.sun));
}

function showTab(name) {
  store.keep({ tab: name });
  for (const tab of tabs) tab.ariaCurrent = tab.dataset.tab === name;
  for (const [key, view] of Object.entries(views)) view.element.hidden = key !== name;
  if (store.run) for (const view of Object.values(views)) view.renew?.();
}

/** Where the browser has no full screen, the page alone grows. */
function present(on) {
  body.classList.toggle("presenting", on);
  if (on) showTab("explore");
  if (on) root.requestFullscreen?.().catch(() => {});
  else if (document.fullscreenElement) document.exitFullscreen();
}

addEventListener("focus", () => store.run && !store.sent && store.change()); // the table may have been edited meanwhile
addEventListener("fullscreenchange", () => document.fullscreenElement || present(false));
addEventListener("keydown", (event) => {
  if (document.querySelector("dialog")) return;
  if (event.key === "Escape") present(false);
  if (event.target.matches("textarea, select, input:not([type])")) return;
  if (event.key === "z" && (event.ctrlKey || event.metaKey)) store.undo();
  if (store.kept.tab !== "explore" || event.defaultPrevented || event.altKey || event.metaKey) return;
  const { transport } = views.explore.board, way = { ArrowLeft: -1, PageUp: -1, ArrowRight: 1, PageDown: 1 }[event.key];
  if (way && !event.target.closest(".side")) transport.move(way);
  else if (event.key === " " && !event.target.matches("button, summary, [type=checkbox]")) transport.toggle();
  else return;
  event.preventDefault();
});
store.on("rest", () => {
  undo.disabled = !store.kept.past.length;
  title.textContent = store.kept.name;
  document.title = `${store.kept.name} · gdlecture studio`;
});

const controls = bar(store);
controls.append(iconButton(SHAPES.leave, "Leave full screen", () => present(false), { class: "round leave" }));
body.append(
  html("header", { class: "top" }, html("h1", {}, logo, "gdlecture", title), html("nav", {}, tabs),
    html("div", { class: "tools" }, undo, theme, button([icon(SHAPES.present), "Full screen"], () => present(true), "present"))),
  html("p", { class: "long-wait" }, "Working out the run…", button("Stop", () => store.stop(), "stop")),
  side(store, sourceCard(store)), controls, html("main", {}, Object.values(views).map((view) => view.element)));
showTab(store.kept.tab);
await store.change(store.kept.unanswered);
if (!store.run) await store.change(); // what was refused must not leave the page empty
ask("warm").catch(() => {});
