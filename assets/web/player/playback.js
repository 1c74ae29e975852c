// Moves the video, and stops it where a beat waits. The position is always the video's own, never a wish.

import { beatAt, beats, firstFrame, lastFrame, lecture } from "./lecture.js";

/** PRESENT waits after each beat. The others wait only at questions; THROUGH keeps the presenter's keys. */
export const PRESENT = "present", THROUGH = "through", WATCH = "watch";

export const video = document.querySelector("video");
const last = beats.length - 1;
let mode = null; // until the lecture is begun
let stop = last; // the beat at whose end to wait
let deferred = null; // a move that waits for the video to load
let listener = () => {};

// Every beat ends at rest, so stopping a little early loses nothing, and never shows the next one.
const isOver = index => video.currentTime >= beats[index].end - Math.max(0.1 * video.playbackRate, 1 / lecture.fps);
const isLoaded = () => video.readyState >= video.HAVE_METADATA;

export function state() {
  const time = isLoaded() ? video.currentTime : 0;
  const index = beatAt(time);
  const playing = !video.paused && !video.error;
  const waiting = mode !== null && !playing && isLoaded() && isOver(index);
  return { mode, time, index, playing, waiting, ended: waiting && index === last };
}

export function onChange(callback) {
  listener = () => callback(state());
  listener();
}

export function canReach(seconds) {
  const { seekable } = video;
  return Array.from(seekable, (_, n) => seekable.start(n) <= seconds && seconds <= seekable.end(n)).includes(true);
}

function aimFrom(index) {
  stop = beats.findIndex((beat, n) => n >= index && (mode === PRESENT || beat.question || n === last));
}

function moveTo(seconds) {
  if (canReach(seconds)) video.currentTime = seconds;
}

function start() {
  video.play().catch(error => {
    // A browser may refuse sound until the page is touched. The play button is then offered again.
    if (error.name === "NotAllowedError") setMode(null);
  });
}

function whenLoaded(move) {
  deferred = isLoaded() ? null : move;
  if (!deferred) move();
  // It stands still meanwhile, or a busy device would first play a moment of the lecture's beginning.
  if (deferred || !video.playbackRate) video.playbackRate = deferred ? 0 : video.defaultPlaybackRate;
  listener();
}

export function setMode(chosen) {
  mode = chosen;
  aimFrom(state().index);
  listener();
}

export function play(index) {
  if (!beats[index]) return;
  whenLoaded(() => {
    moveTo(firstFrame(index));
    const reached = state().index; // where the video cannot seek, it plays on from here
    aimFrom(isOver(reached) ? Math.min(reached + 1, last) : reached);
  });
  start();
}

/** Shows the end of a beat. */
export function rest(index) {
  if (!beats[index]) return;
  video.pause();
  whenLoaded(() => moveTo(lastFrame(index)));
}

export function seek(seconds) {
  whenLoaded(() => {
    moveTo(Math.min(Math.max(seconds, firstFrame(0)), lastFrame(last)));
    aimFrom(state().index);
  });
}

export const pause = () => video.pause();

export function resume() {
  const { index, waiting, ended } = state();
  if (ended) play(0);
  else if (waiting) play(index + 1);
  else {
    aimFrom(index);
    start();
  }
}

function follow() {
  if (!video.paused && isLoaded() && isOver(stop)) rest(stop);
  listener();
}

function everyFrame() {
  cancelAnimationFrame(everyFrame.request);
  follow();
  if (!video.paused) everyFrame.request = requestAnimationFrame(everyFrame);
}

video.muted = !lecture.sound; // so that a link may start it
video.addEventListener("loadedmetadata", () => deferred && whenLoaded(deferred));
video.addEventListener("play", () => {
  // A headset's or the system's play key comes this way alone.
  mode ??= WATCH;
  if (isLoaded() && isOver(stop)) resume();
  everyFrame();
});
// Animation frames are prompt, but stop in a hidden tab, where timeupdate goes on.
for (const event of ["timeupdate", "pause", "seeked", "ratechange", "volumechange", "error"]) {
  video.addEventListener(event, follow);
}
