// Says what is wrong with the video, for as long as it is so.

import { duration } from "./lecture.js";
import { canReach, seek, state, video } from "./playback.js";

const [notice, download] = ["trouble", "download"].map(id => document.getElementById(id));
const file = video.getAttribute("src");
const MESSAGES = {
  unplayable: `Cannot play ${file}. It must lie beside this page, whole, and this browser must be able to play H.264.`,
  different: `${file} is not the video that this page was made with, so the chapters and stops will not match it.`,
  unseekable: "This web server does not answer range requests, so the video plays in order and cannot seek.",
};

function diagnosis() {
  if (video.error) return "unplayable";
  if (video.readyState < video.HAVE_METADATA) return null;
  if (Math.abs(video.duration - duration) > 1) return "different";
  return canReach(0.99 * video.duration) ? null : "unseekable";
}

function report() {
  const found = diagnosis();
  const message = MESSAGES[found] ?? "";
  if (notice.firstChild.textContent !== message) notice.firstChild.textContent = message;
  notice.hidden = !found;
  download.hidden = found !== "unseekable";
  document.body.classList.toggle("broken", found === "unplayable");
  document.getElementById("transport").inert = document.getElementById("seek").inert = found === "unplayable";
}

/** A copy in memory can seek, whatever the server does. */
async function loadWhole() {
  Object.assign(download, { disabled: true, textContent: "Loading…" });
  const response = await fetch(file, { cache: "no-store" }).catch(() => null);
  const copy = response?.ok && (await response.blob().catch(() => null));
  Object.assign(download, { disabled: false, textContent: "That failed. Try again" });
  if (!copy) return;
  const { time } = state();
  video.src = URL.createObjectURL(copy);
  if (time) seek(time);
}

export function watchForTrouble() {
  for (const event of ["error", "loadedmetadata", "canplay", "progress", "suspend", "timeupdate"]) {
    video.addEventListener(event, report);
  }
  download.onclick = loadWhole;
  report();
}
