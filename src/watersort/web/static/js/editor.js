// Correcting a board, or entering one. It is checked after each change, and solved once it is legal.

import { ask } from "./api.js";
import { HIDDEN, chooseNewColour, colourButton, colourOf, paint } from "./colours.js";
import { announce, button, choice, html, icon, iconButton, sentence, show, svg, verdict } from "./dom.js";
import { boardOf, rowsOf, tubeWithGap } from "./draft.js";
import { adopt, planFor, stopEditing } from "./levels.js";
import { planSummary } from "./outcome.js";
import { rectangle, screenshot, tubeNumber } from "./screenshot.js";
import { save } from "./store.js";
import { tubeTools } from "./tubetools.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const clamp = (value, count) => Math.max(0, Math.min(value, count - 1));
const longestWord = (name) => Math.max(...name.split(" ").map((word) => word.length));

export class Editor {
  #history = [];
  #counts = {};
  #state = { tone: "plain", title: "Checking…" };
  #checking;
  #marks = svg("g");
  #tubes = html("div", { class: "tubes", role: "group", "aria-label": "Tubes" });
  #tools = html("div", { class: "stack" });
  #dock = html("section", { class: "card dock" });

  constructor(view, level) {
    this.level = level;
    const [doubt] = this.#doubts();
    this.at = doubt ?? { tube: 0, level: 0 };
    const hint = level.plan?.guide
      ? "This is the level’s first position, and the guide will start again from it. Tap a cell, then its colour."
      : "Tap a cell, then its colour.";
    const found = level.reading?.board.tubes.length > 0;
    const remedy = html(
      "b",
      {},
      found ? "Or correct it: tap a cell, then its colour." : "Or enter the board here.",
    );
    const heading = level.refusal
      ? verdict(
          "warn",
          "warning",
          found ? "Check this board" : "No board was found",
          sentence(level.refusal),
          remedy,
        )
      : verdict("plain", "edit", level.reading ? "Correct the board" : "Enter the board", hint);
    const whole = Boolean(level.refusal) && !doubt;
    const picture = level.reading?.picture && screenshot(level.reading, { whole }, this.#marks);
    // A phone has room for one of the two, so the style sheet shows the one that is chosen.
    const sides =
      picture && choice("side", "Look at", { board: "Board", screenshot: "Screenshot" }, "board", () => {});
    show(
      view,
      html(
        "div",
        { class: picture ? "editor pictured" : "editor" },
        html("section", { class: "card heading" }, heading),
        sides,
        picture && html("section", { class: "card source" }, picture),
        html("section", { class: "card stack work" }, this.#tubes, this.#tools),
        this.#dock,
      ),
    );
    this.#tubes.addEventListener("keydown", (event) => this.#key(event));
    this.#draw();
    this.#check();
  }

  /** Only the editor changes its draft, so there is nothing to catch up with. */
  update() {}

  leave() {
    this.#checking.abort();
  }

  get #draft() {
    return this.level.draft;
  }

  /** The boxes of a tube's cells in the screenshot. Tubes are known by their place, as numbers shift. */
  #seen({ box }) {
    const { reading } = this.level;
    const index = box ? reading.board.tubes.findIndex((tube) => String(tube.box) === String(box)) : -1;
    return { number: index + 1, cells: reading?.cells[index] ?? [], read: reading?.board.tubes[index] };
  }

  /** The cells that the reader doubted and the player has not changed, the most doubtful first. */
  #doubts() {
    if (!this.level.refusal) return [];
    return this.level.reading.doubts.flatMap(([number, level]) => {
      const tube = this.#draft.tubes.findIndex((tube) => this.#seen(tube).number === number);
      const now = this.#draft.tubes[tube];
      return now && now.cells[level] === (this.#seen(now).read.layers[level] ?? null)
        ? [{ tube, level }]
        : [];
    });
  }

  #select(tube, level) {
    tube = clamp(tube, this.#draft.tubes.length);
    this.at = { tube, level: clamp(level, this.#draft.tubes[tube].cells.length) };
    const inTubes = this.#tubes.contains(document.activeElement);
    this.#draw();
    const cell = this.#tubes.querySelector("[aria-current=true]");
    if (inTubes) cell.focus({ preventScroll: true });
    return cell;
  }

  /** `change` alters the draft, and may return the cell to choose next. */
  #edit(change) {
    this.#history.push({ draft: structuredClone(this.#draft), at: { ...this.at } });
    this.at = change() ?? this.at;
    this.#changed();
  }

  #undo() {
    if (!this.#history.length) return;
    ({ draft: this.level.draft, at: this.at } = this.#history.pop());
    this.#changed();
  }

  #changed() {
    save(this.level);
    this.#state = { tone: "plain", title: "Checking…" };
    this.#select(this.at.tube, this.at.level);
    this.#check();
  }

  /** Filling an empty cell moves on to the next, so that a board is entered with one tap a cell. */
  #recolour(name) {
    this.#edit(() => {
      const { tube, level } = this.at;
      const { cells } = this.#draft.tubes[tube];
      const filling = name && !cells[level];
      cells[level] = name;
      const next = level + 1 < cells.length ? { tube, level: level + 1 } : { tube: tube + 1, level: 0 };
      if (filling && this.#draft.tubes[next.tube]?.cells[next.level] === null) return next;
    });
    this.#tubes.querySelector("[aria-current=true]").scrollIntoView({ block: "nearest" });
  }

  #key(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { tube, level } = this.at;
    const names = Object.keys(this.#draft.colours).filter((name) => name.startsWith(event.key.toLowerCase()));
    if (event.key in ARROWS) {
      const [right, up] = ARROWS[event.key];
      this.#select(tube + right, level + up).scrollIntoView({ block: "nearest" });
    } else if (["0", "Delete", "Backspace"].includes(event.key)) this.#recolour(null);
    else if (event.key === HIDDEN) this.#recolour(HIDDEN);
    else if (names.length) {
      this.#recolour(names[(names.indexOf(this.#draft.tubes[tube].cells[level]) + 1) % names.length]);
    } else return;
    event.preventDefault();
  }

  async #check() {
    this.#checking?.abort();
    const { signal } = (this.#checking = new AbortController());
    const report = (state) => {
      if (signal.aborted) return;
      this.#state = state;
      announce(state.title);
      this.#drawDock();
    };
    const [board, gap] = [boardOf(this.#draft), tubeWithGap(this.#draft)];
    try {
      const { counts, message } = await ask("check", { board }, signal);
      this.#counts = counts ?? {};
      if (gap) return report({ tone: "warn", title: `Tube ${gap} has a gap under its liquid.` });
      if (!board.tubes.some((tube) => tube.layers.length)) {
        return report({ tone: "plain", title: "Fill each tube from the bottom up." });
      }
      if (message) return report({ tone: "warn", title: sentence(message) });
      report({ tone: "plain", title: "Solving…" });
      const plan = await planFor({ ...this.level, board, extraTubes: 0 }, signal);
      report({
        ...planSummary(plan),
        onward: plan.status !== "error" && (() => adopt(this.level, board, plan)),
      });
    } catch (error) {
      report({ tone: "bad", title: error.message });
    }
  }

  #draw() {
    const doubts = this.#doubts();
    const traits = (tube, level) => ({
      selected: this.at.tube === tube && this.at.level === level,
      doubtful: doubts.some((doubt) => doubt.tube === tube && doubt.level === level),
    });
    const rows = rowsOf(this.#draft).map((row) => row.map((index) => this.#tube(index, traits)));
    this.#tubes.style.setProperty("--columns", Math.max(...rows.map((row) => row.length)));
    show(
      this.#tubes,
      rows.map((row) => html("div", { class: "row" }, row)),
    );
    this.#drawMarks(traits);
    show(
      this.#tools,
      tubeTools(this.#draft, this.at.tube, (change) => this.#edit(change)),
    );
    this.#drawDock();
  }

  #tube(index, traits) {
    const cells = this.#draft.tubes[index].cells.map((name, level) => {
      const { selected, doubtful } = traits(index, level);
      const attributes = {
        id: `cell-${index + 1}-${level}`,
        class: doubtful ? "cell doubtful" : "cell",
        tabindex: selected ? 0 : -1,
        "aria-current": selected,
        "aria-label": `Tube ${index + 1}, cell ${level + 1}: ${name ?? "empty"}${doubtful ? ", doubtful" : ""}`,
        onclick: () => this.#select(index, level),
        ...(name && { ...paint(colourOf(name, this.#draft.colours)), "--letters": longestWord(name) }),
      };
      return button(attributes, html("span", {}, name));
    });
    const glass = html("div", { class: `glass ${this.#draft.rules}` }, cells);
    return html(
      "div",
      { class: index === this.at.tube ? "tube chosen" : "tube" },
      glass,
      html("b", {}, index + 1),
    );
  }

  #drawMarks(traits) {
    const marks = this.#draft.tubes.map((tube, index) => {
      const cells = this.#seen(tube).cells.map((box, level) => {
        const { selected, doubtful } = traits(index, level);
        const kind = `${selected ? "selected" : ""} ${doubtful ? "doubtful" : ""}`;
        const onclick = () => this.#select(index, level).scrollIntoView({ block: "nearest" });
        return rectangle(box, { class: `spot ${kind}`, onclick });
      });
      return [cells, tube.box && tubeNumber(index + 1, tube.box)];
    });
    const suspects = this.level.refusal ? this.level.reading.suspects : [];
    show(
      this.#marks,
      suspects.map((box) => rectangle(box, { class: "spot doubtful suspect" })),
      marks,
    );
  }

  #drawDock() {
    const { colours, tubes } = this.#draft;
    const current = tubes[this.at.tube].cells[this.at.level];
    const sets = (name, id) => ({
      id,
      "aria-pressed": name === current,
      onclick: () => this.#recolour(name),
    });
    const colour = (name, index) => {
      const { units = 0, off = 0 } = Object.hasOwn(this.#counts, name) ? this.#counts[name] : {};
      const count = off ? `${Math.abs(off)} ${off < 0 ? "missing" : "extra"}` : units;
      const note = html("small", { class: off ? "off" : null }, count);
      return colourButton(
        name === HIDDEN ? "hidden ?" : name,
        colourOf(name, colours),
        sets(name, `colour-${index}`),
        note,
      );
    };
    const addColour = () =>
      chooseNewColour(colours, (name, value) => {
        colours[name] = value;
        this.#recolour(name);
      });
    const { tone, title, onward } = this.#state;
    const undo = { id: "undo", "aria-disabled": !this.#history.length, onclick: () => this.#undo() };
    const cancel = { id: "cancel", onclick: () => stopEditing(this.level) };
    show(
      this.#dock,
      html(
        "div",
        { class: "palette", role: "group", "aria-label": "The chosen cell's colour" },
        [...Object.keys(colours), HIDDEN].map(colour),
        button(sets(null, "colour-empty"), "empty"),
        button({ id: "colour-new", onclick: addColour }, icon("add"), "colour"),
      ),
      html(
        "div",
        { class: "finish" },
        iconButton("undo", "Undo", undo),
        this.level.plan && iconButton("close", "Discard the changes", cancel),
        html("p", { id: "board-state", class: `state ${tone}` }, title),
        onward && button({ id: "onward", class: "primary", onclick: onward }, "Continue"),
      ),
    );
  }
}
