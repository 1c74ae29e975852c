// Full screen, and the controls that make way for the picture when nobody uses them.

const IDLE_MILLISECONDS = 2500;
const { body } = document;
let timer;

function setFull(on) {
  body.classList.toggle("full", on);
  const button = document.getElementById("fullscreen");
  button.setAttribute("aria-pressed", on);
  button.querySelector("use").setAttribute("href", on ? "#icon-shrink" : "#icon-enlarge");
  dispatchEvent(new Event("layoutchange"));
}

export const isFull = () => body.classList.contains("full");

export function leaveFullScreen() {
  if (document.fullscreenElement) document.exitFullscreen();
  else if (isFull()) setFull(false);
}

/** An iPhone, or a frame on a course page, may not give the screen. The picture then fills the window. */
export function toggleFullScreen() {
  if (isFull()) return leaveFullScreen();
  setFull(true);
  document.documentElement.requestFullscreen?.().catch(() => {});
}

function wake() {
  body.classList.remove("idle");
  clearTimeout(timer);
  timer = setTimeout(() => body.classList.add("idle"), IDLE_MILLISECONDS);
}

export function watchScreen() {
  setFull(false);
  wake();
  document.addEventListener("fullscreenchange", () => setFull(Boolean(document.fullscreenElement)));
  // On the click and not before it, so that a finger never lands on a control which was not there.
  for (const event of ["click", "focusin"]) addEventListener(event, wake);
  addEventListener("pointermove", event => (event.pointerType === "mouse" || event.target.closest?.("footer")) && wake());
}
