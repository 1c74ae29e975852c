import { begin, followLink } from "./actions.js";
import { showControls, wireControls } from "./controls.js";
import { listenToKeys } from "./keys.js";
import { addressOf, duration, lecture } from "./lecture.js";
import { buildPanels } from "./panels.js";
import { WATCH, onChange, play, video } from "./playback.js";
import { watchScreen } from "./screen.js";
import { buildSeekBar, isDragging } from "./seek-bar.js";
import { watchForTrouble } from "./trouble.js";

function keepAddress({ mode, index }) {
  if (!mode || isDragging() || video.readyState < video.HAVE_CURRENT_DATA) return;
  const address = addressOf(index);
  if (history.state?.address !== address || history.state.mode !== mode) {
    history.replaceState({ address, mode }, "", address);
  }
}

video.controls = false; // the browser's own serve where a site runs no scripts
document.body.style.setProperty("--shape", lecture.size.join(" / "));
const showPosition = buildSeekBar();
const markBeat = buildPanels(index => {
  begin(WATCH);
  play(index);
});
wireControls();
listenToKeys();
watchScreen();
watchForTrouble();
followLink(location.href);
addEventListener("hashchange", event => followLink(event.newURL));
onChange(now => {
  showControls({ ...now, waiting: now.waiting && !isDragging() });
  showPosition(now.ended ? duration : now.time);
  markBeat(now.index);
  keepAddress(now);
});
