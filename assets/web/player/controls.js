// The buttons, and the state that they show.

import { actions, isBlank, pressPicture } from "./actions.js";
import { beats, chapterOf, clock, duration, lecture } from "./lecture.js";
import { PRESENT, video } from "./playback.js";

const byId = id => document.getElementById(id);

function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function setIcon(id, icon) {
  const use = byId(id).querySelector("use");
  if (use.getAttribute("href") !== `#icon-${icon}`) use.setAttribute("href", `#icon-${icon}`);
}

/** At a question the lecture has stopped by itself, so the button says why in words. */
function playButton({ mode, index, playing, waiting, ended }) {
  if (playing) return { icon: "pause", name: "Pause" };
  if (ended) return { icon: "again", name: "Watch again" };
  if (waiting && mode === PRESENT) return { icon: "play", name: "Watch from here" };
  if (waiting && beats[index].question) return { icon: "play", name: "Show the answer", spelt: true };
  return { icon: "play", name: "Play" };
}

export function showControls(now) {
  const { mode, index, time, playing, ended } = now;
  const { icon, name, spelt } = playButton(now);
  setIcon("play", icon);
  byId("play").setAttribute("aria-label", name);
  byId("play").title = `${name} (K)`;
  byId("play").classList.toggle("pill", Boolean(spelt));
  write(byId("play").lastChild, spelt ? name : "");
  setIcon("mute", video.muted ? "muted" : "sound");
  byId("mute").setAttribute("aria-pressed", video.muted);
  byId("present").setAttribute("aria-pressed", mode === PRESENT);
  byId("next").setAttribute("aria-disabled", mode !== null && index === beats.length - 1);

  write(byId("time"), `${clock(ended ? duration : time)} / ${clock(duration)}`);
  const count = mode === PRESENT ? `Beat ${index + 1} of ${beats.length} · ` : "";
  write(byId("place"), mode ? count + chapterOf(index).title : "To present one beat at a time, press →");

  byId("ending").hidden = !ended || mode === PRESENT;
  if (!ended) byId("ending").classList.remove("put-aside");
  const { classList } = document.body;
  classList.toggle("unbegun", !mode);
  classList.toggle("presenting", mode === PRESENT);
  classList.toggle("playing", playing);
}

function endBlank(event) {
  if (!isBlank()) return;
  event.stopPropagation();
  actions.blank();
}

export function wireControls() {
  addEventListener("click", endBlank, { capture: true });
  for (const button of document.querySelectorAll("footer button")) button.onclick = actions[button.id];
  byId("watch").onclick = byId("again").onclick = actions.watch;
  byId("mute").hidden = !lecture.sound;
  actions.speed(); // a browser may restore the choice after a reload

  // A control that was clicked must not keep the space bar and the arrows.
  let pointer = null;
  addEventListener("pointerdown", event => (pointer = event.pointerType), { capture: true });
  addEventListener("keydown", () => (pointer = null), { capture: true });
  addEventListener("click", event => pointer && !event.target.closest("select") && document.activeElement.blur());
  byId("speed").onchange = () => {
    actions.speed();
    if (pointer) byId("speed").blur();
  };
  document.querySelector("main").onclick = event => {
    if (!event.target.closest("button")) pressPicture({ byTouch: pointer === "touch" });
  };
}
