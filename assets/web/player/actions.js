// What the viewer can ask for, by a button, a key, a click on the picture or a link.

import { beats, linkedBeat } from "./lecture.js";
import { togglePanel } from "./panels.js";
import { PRESENT, THROUGH, WATCH, pause, play, rest, resume, seek, setMode, state, video } from "./playback.js";
import { toggleFullScreen } from "./screen.js";

const SKIP_SECONDS = 10;
const speed = document.getElementById("speed");

/** The first thing that a viewer does tells whether they watch or present. */
export function begin(mode) {
  if (!state().mode) setMode(mode);
}

function step(move) {
  const { mode, index } = state();
  begin(PRESENT);
  move(index, mode);
}

function skip(seconds) {
  begin(WATCH);
  seek(state().time + seconds);
}

function changeSpeed(notches) {
  speed.selectedIndex = Math.min(Math.max(speed.selectedIndex + notches, 0), speed.length - 1);
  actions.speed();
}

function switchMode(other) {
  const presenting = [PRESENT, null].includes(state().mode);
  setMode(presenting ? other : PRESENT);
  if (presenting && !state().ended) resume();
}

let playedBeforeBlank = false;

export const actions = {
  watch() {
    setMode(WATCH);
    resume();
  },
  play() {
    const { mode, playing, waiting } = state();
    if (playing) pause();
    else if (!mode || (mode === PRESENT && waiting)) actions.watch();
    else resume();
  },
  pause() {
    begin(PRESENT);
    if (state().playing) pause();
    else if (!state().ended) resume();
  },
  next: () => step((index, mode) => play(mode ? index + 1 : index)),
  previous: () => step((index, mode) => (mode === WATCH && state().playing ? play : rest)(Math.max(index - 1, 0))),
  first: () => step(() => play(0)),
  last: () => step(() => rest(beats.length - 1)),
  replay: () => step(play),
  rewind: () => skip(-SKIP_SECONDS),
  forward: () => skip(SKIP_SECONDS),
  through: () => switchMode(THROUGH),
  present: () => (state().mode ? switchMode(WATCH) : actions.next()),
  speed: () => (video.defaultPlaybackRate = video.playbackRate = Number(speed.value)),
  slower: () => changeSpeed(-1),
  faster: () => changeSpeed(1),
  mute: () => (video.muted = !video.muted),
  chapters: () => togglePanel("chapters"),
  notes: () => togglePanel("notes"),
  subtitles: () => togglePanel("subtitles"),
  fullscreen: toggleFullScreen,
  blank() {
    if (document.body.classList.toggle("blank")) {
      playedBeforeBlank = state().playing;
      pause();
    } else if (playedBeforeBlank) resume();
  },
};

export const isBlank = () => document.body.classList.contains("blank");

export function pressPicture({ byTouch }) {
  const { mode, ended } = state();
  if (ended) document.getElementById("ending").classList.toggle("put-aside");
  else if (mode === PRESENT || (!mode && !byTouch)) actions.next();
  else actions.play();
}

export function followLink(address) {
  const link = linkedBeat(new URL(address).hash);
  if (!link) return;
  // After a reload, the history remembers how the lecture was being played.
  setMode(history.state?.mode ?? state().mode ?? (link.exact ? PRESENT : WATCH));
  play(link.index);
}
