// The bar of chapters, which shows the position and moves it.

import { begin } from "./actions.js";
import { beatAt, beats, chapterOf, chapters, clock, duration } from "./lecture.js";
import { WATCH, pause, resume, seek, state } from "./playback.js";

const KEY_SECONDS = { ArrowLeft: -5, ArrowDown: -5, ArrowRight: 5, ArrowUp: 5, Home: -Infinity, End: Infinity };
const [bar, knob, tip] = ["seek", "knob", "tip"].map(id => document.getElementById(id));
const percent = share => `${100 * Math.min(Math.max(share, 0), 1)}%`;
let drag = null;

export const isDragging = () => drag !== null;

function timeAt({ clientX }) {
  const { left, width } = bar.getBoundingClientRect();
  return duration * Math.min(Math.max((clientX - left) / width, 0), 1);
}

function point(event) {
  const seconds = timeAt(event);
  tip.textContent = `${clock(seconds)}  ${chapterOf(beatAt(seconds)).title}`;
  const centred = (bar.clientWidth * seconds) / duration - tip.offsetWidth / 2;
  tip.style.left = `${Math.max(Math.min(centred, bar.clientWidth - tip.offsetWidth), 0)}px`;
  bar.classList.toggle("pointed", event.pointerType === "mouse");
  if (drag) seek(seconds);
}

function grab(event) {
  if (event.button) return;
  bar.setPointerCapture(event.pointerId);
  bar.classList.add("held");
  drag = { wasPlaying: state().playing };
  begin(WATCH);
  pause();
  point(event);
}

function letGo() {
  const wasPlaying = drag?.wasPlaying;
  drag = null;
  bar.classList.remove("held");
  if (wasPlaying && !state().ended) resume();
  else seek(state().time);
}

function nudge(event) {
  if (!(event.key in KEY_SECONDS) || event.altKey || event.metaKey) return;
  event.preventDefault();
  begin(WATCH);
  seek(state().time + KEY_SECONDS[event.key]);
}

/** Returns the function that shows a position. */
export function buildSeekBar() {
  const pieces = chapters.map((chapter, number) => {
    const [start, end] = [beats[chapter.first].start, beats[chapters[number + 1]?.first]?.start ?? duration];
    const piece = document.createElement("span");
    Object.assign(piece.style, { left: percent(start / duration), width: percent((end - start) / duration) });
    bar.prepend(piece);
    return { piece, start, end };
  });
  bar.setAttribute("aria-valuemax", Math.floor(duration));
  bar.addEventListener("pointerdown", grab);
  bar.addEventListener("pointermove", point);
  bar.addEventListener("pointerleave", () => bar.classList.remove("pointed"));
  bar.addEventListener("lostpointercapture", letGo);
  bar.addEventListener("keydown", nudge);
  return seconds => {
    for (const { piece, start, end } of pieces) piece.style.setProperty("--played", percent((seconds - start) / (end - start)));
    knob.style.left = percent(seconds / duration);
    bar.setAttribute("aria-valuenow", Math.floor(seconds));
    bar.setAttribute("aria-valuetext", `${clock(seconds)} of ${clock(duration)}, ${chapterOf(beatAt(seconds)).title}`);
  };
}
