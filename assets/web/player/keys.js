// The keyboard, and the clickers that pretend to be one.

import { actions, isBlank } from "./actions.js";
import { PRESENT, WATCH, setMode, state } from "./playback.js";
import { leaveFullScreen } from "./screen.js";

const KEYS = {
  arrowright: "next", arrowdown: "next", pagedown: "next", " ": "next", enter: "next",
  arrowleft: "previous", arrowup: "previous", pageup: "previous", backspace: "previous",
  home: "first", end: "last", r: "replay", p: "pause", a: "through",
  k: "play", j: "rewind", l: "forward", "<": "slower", ">": "faster", m: "mute",
  c: "chapters", n: "notes", s: "subtitles", f: "fullscreen", b: "blank", ".": "blank",
};
const CLICKER = ["PageDown", "PageUp"];

function belongsToControl({ target, key }) {
  if (target.matches("select")) return /^(Arrow|Home|End|Enter| )/.test(key);
  return target.matches("button") && [" ", "Enter"].includes(key);
}

function endBlank(event) {
  if (!isBlank()) return;
  event.stopPropagation();
  if (event.key.toLowerCase() in KEYS && !event.ctrlKey && !event.metaKey) event.preventDefault();
  if (!event.repeat) actions.blank();
}

function act(event) {
  if (event.key === "Escape") leaveFullScreen();
  const name = KEYS[event.key.toLowerCase()];
  if (!name || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
  if (belongsToControl(event) && !(event.repeat && event.key === "Enter")) return;
  event.preventDefault();
  if (event.repeat) return;
  if (state().mode === WATCH) {
    if (event.key === " ") return actions.play();
    if (CLICKER.includes(event.key)) setMode(PRESENT);
  }
  actions[name]();
}

export function listenToKeys() {
  addEventListener("keydown", endBlank, { capture: true });
  addEventListener("keydown", act);
}
