// The lesson's file and its command: two ways to the same video.

import { html } from "../draw/elements.js";
import { button, carefully, troubleSpot } from "./dialogs.js";
import { ask } from "./server.js";

export function savingCard(store, isInView) {
  const trouble = troubleSpot(), saved = html("p", { class: "muted saved", role: "status" }), command = html("code", { class: "command" });
  const name = html("input", { name: "file", spellcheck: "false", autocomplete: "off", "aria-label": "The lesson file’s name", oninput: () => store.draft("file name", name.value) });
  let turn = 0;

  const renew = () => trouble.attempt(async () => {
    const { file, base, drafts } = store.kept, mine = ++turn;
    name.value = drafts["file name"] ?? file ?? `${store.kept.name}.toml`;
    copy.disabled = true;
    const answer = await ask("command", { settings: store.settings, name: file ?? "", base });
    if (mine !== turn) return;
    const words = answer.command?.split(/( )/).map((word) => (word.startsWith("--") ? html("span", {}, word) : word)); // no break in a flag
    command.replaceChildren(...(words ?? ["No flag can hold all of this lesson. Save it, and the command will name its file."]));
    command.classList.toggle("muted", !answer.command);
    copy.disabled = !answer.command;
    copy.textContent = "Copy";
    saved.textContent = answer.is_saved ? `Saved as ${file}.` : file ? `Changed since ${file} was saved.` : "Not saved yet.";
  });
  const save = (event) => {
    event.preventDefault();
    trouble.attempt(async () => {
      const answer = await carefully((ifTaken) => ask("save", { settings: store.settings, name: name.value, if_taken: ifTaken }));
      if (!answer) return;
      store.keep({ file: answer.file, base: answer.file, name: answer.name });
      store.draft("file name", undefined);
      await renew();
    });
  };
  const copy = button("Copy", async () => {
    getSelection().selectAllChildren(command);
    copy.textContent = await navigator.clipboard.writeText(command.textContent).then(() => "Copied", () => "Press Ctrl+C");
  }, "copy");

  store.on("rest", () => isInView() && renew());
  const element = html("section", { class: "saving" }, html("h3", {}, "Keep this lesson"),
    html("form", { class: "row", onsubmit: save }, name, html("button", { class: "button save" }, "Save")), saved, trouble.element,
    html("h3", {}, "The same video from a terminal, in the studio’s folder"), html("div", { class: "row" }, command, copy));
  return { element, renew };
}
