// Dialogs, and the question that comes before anything is replaced.

import { CROSS, html, iconButton } from "../draw/elements.js";

/** It is open when it is returned, and is removed once closed. */
export function dialog(title, ...children) {
  const close = iconButton(CROSS, "Close", () => element.close());
  const element = html("dialog", { "aria-label": title, onclose: () => element.remove() }, html("header", {}, html("h2", {}, title), close), children);
  document.body.append(element);
  element.showModal();
  return element;
}

export function button(label, onclick, classes = "") {
  return html("button", { type: "button", class: `button ${classes}`, onclick }, label);
}

/** Resolves to the key of the answer that was chosen, or to null. The first is the safe one, and has the focus. */
export function question(title, text, answers) {
  return new Promise((resolve) => {
    const buttons = Object.entries(answers).map(([key, label], index) => button(label, () => element.close(key), `${key} ${index ? "" : "primary"}`));
    const element = dialog(title, html("p", {}, text), html("footer", {}, button("Cancel", () => element.close(), "cancel"), buttons.toReversed()));
    element.classList.add("question");
    element.addEventListener("close", () => resolve(element.returnValue || null));
    buttons[0].focus();
  });
}

/** Tries `write(ifTaken)`. If something is in the way, asks and tries again. Resolves to null if the user says no. */
export async function carefully(write, replace = "Replace it") {
  try {
    return await write(null);
  } catch (error) {
    if (!error.isTaken) throw error;
    const answer = await question("Replace, or keep both?", error.message, { keep: "Keep both", replace });
    return answer && write(answer);
  }
}

/** A place for a complaint. Its `attempt(work)` shows there whatever goes wrong. */
export function troubleSpot() {
  const element = html("p", { class: "complaint", role: "alert", hidden: true });
  const say = (message) => Object.assign(element, { hidden: !message, textContent: message ?? "" });
  const attempt = async (work) => {
    say(null);
    try {
      await work();
    } catch (error) {
      say(error.message);
    }
  };
  return { element, say, attempt };
}
