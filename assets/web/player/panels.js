// The chapters, the notes and the subtitles. Each is built once: a new beat only moves the mark.

import { html } from "../draw/elements.js";
import { beats, chapters, clock, lecture } from "./lecture.js";
import { isFull } from "./screen.js";

const panels = {
  chapters: document.querySelector("nav"),
  notes: document.querySelector("aside"),
  subtitles: document.getElementById("sentences"),
};
const narrow = matchMedia("(max-width: 999px), (max-height: 500px)"); // one list at a time
const upright = matchMedia("(max-width: 999px) and (orientation: portrait)"); // which fits under the picture
const chosen = { chapters: true, notes: false }; // for a window with room for both
const coversPicture = () => narrow.matches && (!upright.matches || isFull());

const spans = beat => beat.phrase.map(([text, role]) => html("span", { style: { color: `var(--${role})` } }, text));

function show(name, on) {
  panels[name].hidden = !on;
  document.getElementById(name).setAttribute("aria-pressed", on);
  if (on) reveal(panels[name]);
}

function reveal(list) {
  const marked = list.querySelector("[aria-current=true]");
  if (marked) list.scrollTop = marked.offsetTop - (list.clientHeight - marked.offsetHeight) / 2;
}

function isInView(list, entry) {
  const top = entry.offsetTop - list.scrollTop;
  return top + entry.offsetHeight > 0 && top < list.clientHeight;
}

/** A list follows the lecture only while its mark is in view, and so never while the viewer reads elsewhere. */
function mark(list, entry) {
  const before = list.querySelector("[aria-current=true]");
  if (!entry || entry === before) return;
  const following = !before || (isInView(list, before) && !list.matches(":hover"));
  before?.removeAttribute("aria-current");
  entry.setAttribute("aria-current", true);
  const top = entry.offsetTop - list.scrollTop;
  if (following && (top < 0 || top + entry.offsetHeight > list.clientHeight)) reveal(list);
}

export function togglePanel(name) {
  if (name === "subtitles" && lecture.captions) return;
  const on = panels[name].hidden;
  if (on && narrow.matches && name !== "subtitles") show(name === "notes" ? "chapters" : "notes", false);
  if (!narrow.matches && !isFull()) chosen[name] = on;
  show(name, on);
}

function arrange() {
  const roomy = !narrow.matches && !isFull();
  show("chapters", roomy ? chosen.chapters : !isFull() && !coversPicture());
  show("notes", roomy && chosen.notes);
}

/** Returns the function that marks a beat. `choose` gets the beat that the viewer picks. */
export function buildPanels(choose) {
  function entry(index, ...content) {
    const onclick = () => {
      choose(index);
      if (coversPicture()) arrange();
    };
    return html("button", { onclick }, ...content);
  }
  const links = chapters.map(({ title, first }, number) =>
    entry(
      first,
      html("i", {}, number + 1),
      html("span", { dir: "auto" }, title),
      html("time", {}, clock(beats[first].start)),
    ),
  );
  panels.chapters.append(...links);

  const notes = beats.map((beat, index) => beat.phrase.length && entry(index, ...spans(beat)));
  beats.forEach((beat, index) => {
    const { first, title } = chapters[beat.chapter];
    if (index === first) panels.notes.append(html("h2", { dir: "auto" }, title));
    if (notes[index]) panels.notes.append(Object.assign(notes[index], { dir: "auto" }));
  });

  // All lie on top of each other, so the strip is as tall as the longest, and the picture never jumps.
  const sentences = lecture.captions ? [] : beats.map(beat => html("p", { dir: "auto" }, ...spans(beat)));
  panels.subtitles.append(...sentences);
  document.getElementById("subtitles").hidden = lecture.captions;

  show("subtitles", !lecture.captions);
  arrange();
  addEventListener("layoutchange", arrange);
  narrow.onchange = upright.onchange = arrange;
  return index => {
    mark(panels.chapters, links[beats[index].chapter]);
    mark(panels.notes, notes[index]);
    mark(panels.subtitles, sentences[index]);
  };
}
