// The lesson as the page holds it. Changes go to the server one request at a time, and come back as pictures.

import { ask } from "./server.js";

const STORAGE = "gdlecture-studio";
const MOST_UNDONE = 40, MOST_PINS = 5;
const SERIES = [2, 4, 5, 1, 3]; // last, those that look like the present run's loss and fit
const PATIENCE = 400; // ms, after which a new change no longer waits for the one before
const SOURCES = ["data", "function"];

/** One request for both. Another lesson, table or formula takes the place of whatever came before it. */
function merged(earlier, later) {
  if (!earlier) return later;
  const told = [...earlier.told, ...later.told];
  if (later.settings || SOURCES.some((name) => name in later.changes)) return { ...later, told };
  const place = later.place ?? ("start" in later.changes ? undefined : earlier.place);
  return { ...earlier, ...later, told, place, quiet: later.quiet, changes: { ...earlier.changes, ...later.changes } };
}

/** This tab's own. A new tab begins with the latest of any. */
function storedState(launch) {
  try {
    return [sessionStorage, localStorage].map((storage) => JSON.parse(storage.getItem(STORAGE))).find((each) => each?.launch === launch);
  } catch {
    return undefined; // the browser's settings forbid storage
  }
}

export class Store extends EventTarget {
  /** It tells of "run" for each new run, "rest" once changes have come to rest, and "notes" for all else. */
  constructor({ launch, lesson, controls }) {
    super();
    Object.assign(this, { controls, typed: {}, chosen: {}, idle: [], notices: [], pinRuns: [] });
    // All that a reload must find again. `refused` is by setting: what was typed, and why it cannot be used.
    this.kept = storedState(launch) ?? { launch, ...lesson, refused: {}, pins: [], past: [], zoom: 1, tab: "explore", folds: {}, drafts: {} };
    this.waiting = null;
  }

  get settings() {
    return this.kept.settings;
  }

  value(name) {
    return this.settings[name] ?? this.controls[name].default;
  }

  /** What was last entered for a setting, where that is not yet, or cannot be, in the lesson. */
  entered(name) {
    return this.kept.unanswered?.[name] ?? this.kept.refused[name]?.value;
  }

  /** Words that are still being typed. Undefined ends the draft. */
  draft(name, words) {
    this.keep({ drafts: { ...this.kept.drafts, [name]: words } });
  }

  on(names, listener) {
    for (const name of names.split(" ")) this.addEventListener(name, listener);
  }

  keep(values = {}) {
    Object.assign(this.kept, values);
    const stores = (kept) => {
      try {
        for (const storage of [sessionStorage, localStorage]) storage.setItem(STORAGE, JSON.stringify(kept));
        return true;
      } catch {
        return false;
      }
    };
    // Where room is short, what could be undone gives way. If that is not enough, leaving the page asks first.
    window.onbeforeunload = stores(this.kept) || stores({ ...this.kept, past: [] }) ? null : (event) => event.preventDefault();
    this.dispatchEvent(new Event("notes"));
  }

  /**
   * `changes` are by setting, as typed. Options: `passing` while a slider or the start is still moving; `place`, the
   * start's on the map; `refit` for a new map; `settings` in place of the present ones. Resolves to an error's
   * message, or to null.
   */
  change(changes = {}, options = {}) {
    const outcome = new Promise((tell) => (this.waiting = merged(this.waiting, { passing: false, ...options, changes, told: [tell] })));
    if (!options.passing) {
      document.body.classList.add("working");
      this.keep({ unanswered: merged(this.sent?.request, this.waiting).changes });
    }
    const { sent } = this;
    if (!sent) this.send();
    else if (!options.passing) setTimeout(() => this.sent === sent && sent.controller.abort(), sent.at + PATIENCE - performance.now());
    return outcome;
  }

  /** Gives up the changes that are still being worked out. */
  stop() {
    this.change({}, this.rested ?? this.snapshot());
  }

  async send() {
    const request = this.waiting, { kept } = this;
    this.waiting = null;
    this.sent = { request, at: performance.now(), controller: new AbortController() };
    let problem = null;
    try {
      const answer = await ask("run", {
        settings: request.settings ?? kept.settings,
        changes: request.changes,
        refused: request.settings ? {} : Object.fromEntries(Object.entries(kept.refused).map(([name, { value }]) => [name, value])),
        place: request.place,
        passing: request.passing,
        backdrop: request.refit ? "" : kept.backdrop,
        resend: !this.backdrop,
        zoom: kept.zoom,
        pins: request.passing ? [] : kept.pins.map((pin) => pin.settings),
      }, this.sent.controller.signal);
      this.accept(answer, request);
    } catch (error) {
      if (error.name === "AbortError") {
        this.waiting = merged(request, this.waiting);
        return this.send();
      }
      problem = error.message;
      if (!request.quiet && !error.isLost) this.refuse(request, problem);
    }
    this.sent = null;
    if (!this.waiting) document.body.classList.remove("working");
    if (!request.passing) {
      this.keep({ unanswered: this.waiting?.changes });
      this.dispatchEvent(new Event("rest"));
    }
    for (const tell of request.told) tell(problem);
    if (this.waiting && !this.sent) this.send();
  }

  accept(answer, request) {
    const { kept } = this, { settings, made, pins, backdrop, ...shown } = answer;
    this.rested ??= this.snapshot();
    Object.assign(this, shown, backdrop && { backdrop }, pins && { pinRuns: pins });
    if (request.settings) kept.refused = {};
    for (const name of [...made, ""]) delete kept.refused[name];
    Object.assign(kept, request.identity, { settings, backdrop: this.backdrop.name });
    if (!request.passing) {
      const differs = JSON.stringify(this.rested.settings) !== JSON.stringify(settings);
      if (differs && !request.undoes) this.kept.past = [...this.kept.past.slice(-MOST_UNDONE), this.rested];
      this.rested = this.snapshot();
    }
    this.dispatchEvent(new Event("run"));
  }

  refuse({ changes, place }, message) {
    const names = place ? ["start"] : Object.keys(changes);
    // Where nothing was changed, the cause is outside: a table was edited or has gone.
    for (const name of names.length ? names : [""]) this.kept.refused[name] = { value: changes[name] ?? null, message };
  }

  snapshot() {
    const { settings, name, base, file } = this.kept;
    return { settings, identity: { name, base, file } };
  }

  /** Another lesson altogether, as the server describes one. */
  open({ settings, ...identity }) {
    const { theme, background } = identity.file || settings.theme || settings.background ? settings : this.settings;
    settings = { ...settings, theme, background }; // a ready lesson comes in the colours that were chosen
    this.keep({ zoom: 1, beat: null, drafts: {} });
    return this.change({}, { settings, identity, refit: true, quiet: true });
  }

  undo() {
    if (Object.keys(this.kept.unanswered ?? {}).length) this.stop();
    else if (this.kept.past.length) this.change({}, { ...this.kept.past.pop(), undoes: true });
  }

  forget(name) {
    delete this.kept.refused[name];
    this.keep();
  }

  get canPin() {
    const present = JSON.stringify(this.settings);
    return Boolean(this.run) && !this.kept.pins.some((pin) => JSON.stringify(pin.settings) === present);
  }

  /** With every colour in use, the oldest pin gives way. */
  pin(label) {
    const pins = this.kept.pins.slice(1 - MOST_PINS);
    const series = SERIES.find((each) => pins.every((pin) => pin.series !== each));
    this.setPins([...pins, { ...this.snapshot(), series, label, headline: this.run.verdict.headline }]);
  }

  setPins(pins) {
    this.pinRuns = pins.map((pin) => this.pinRuns[this.kept.pins.indexOf(pin)]);
    this.keep({ pins });
    this.change();
  }
}
