import { Board } from "../draw/board.js";
import { html, plainText } from "../draw/elements.js";
import { Knobs } from "./knobs.js";
import { Pins } from "./pins.js";
import { addressOf, choiceAt, lectureChoice, runOf, stored, withMenu } from "./runs.js";
import { StartPicker } from "./start-picker.js";

const SETTLED_MILLISECONDS = 250; // browsers limit how often an address may change
let choice = choiceAt(location.hash), timer;

function show() {
  knobs.show(choice);
  pins.show(choice);
  board.show(stored.backdrop, runOf(choice), pins.kept);
}

function choose(next) {
  if (runOf(next) === runOf(choice)) return;
  choice = next;
  show();
  clearTimeout(timer);
  timer = setTimeout(() => history.replaceState(null, "", addressOf(choice)), SETTLED_MILLISECONDS);
}

const board = new Board();
const knobs = new Knobs({ onMenu: menu => choose(withMenu(choice, menu)), onRate: rate => choose({ ...choice, rate }) });
const pins = new Pins(show);
const reset = html("button", { id: "reset", class: "plain", onclick: () => choose(lectureChoice) }, "Reset");
new StartPicker(board.landscape, start => choose({ ...choice, start }));

document.querySelector("header").append(pins.list);
document.querySelector("main").append(html("div", { class: "knobs" }, knobs.elements, html("div", { class: "actions" }, pins.button, reset)), board.element);
document.getElementById("hint").textContent = `Choose a ring to start from. ${plainText(stored.note)}`;
addEventListener("hashchange", event => choose(choiceAt(new URL(event.newURL).hash)));
show();
