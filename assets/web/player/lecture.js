// The lecture's beats and chapters, and the addresses that name them.

export const lecture = JSON.parse(document.getElementById("data").textContent);
export const { beats, chapters } = lecture;
export const duration = beats.at(-1).end;

// Half a frame inside the beat, so that rounding never shows a neighbour's frame.
export const firstFrame = index => beats[index].start + 0.5 / lecture.fps;
export const lastFrame = index => beats[index].end - 0.5 / lecture.fps;

export function beatAt(seconds) {
  const index = beats.findIndex(beat => seconds < beat.end);
  return index < 0 ? beats.length - 1 : index;
}

export const chapterOf = index => chapters[beats[index].chapter];
export const addressOf = index => `#${chapterOf(index).name}:${beats[index].name}`;

/** The beat that "#scene:beat" names, or else the scene's first. `exact` tells which. */
export function linkedBeat(hash) {
  const decoded = new URLSearchParams(`link=${hash.slice(1)}`).get("link"); // decodeURIComponent throws on a stray %
  const [scene, name] = decoded.split(":");
  const inScene = (_, index) => [chapterOf(index).name, chapterOf(index).scene].includes(scene);
  const exact = beats.findIndex((beat, index) => inScene(beat, index) && beat.name === name);
  const index = exact < 0 ? beats.findIndex(inScene) : exact;
  return index < 0 ? null : { index, exact: exact >= 0 };
}

export function clock(seconds) {
  const whole = Math.floor(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}
