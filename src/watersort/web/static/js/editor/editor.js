// Correcting a board, or entering one. It is checked after each change, and solved once it is legal.

import { ask } from "../api.js";
import { announce, choice, html, sentence, show, verdict } from "../dom.js";
import { adopt, advise, editDraft, moveCursor, wordsFor } from "../levels.js";
import { askForKeys } from "./covers.js";
import { finishRow, palette } from "./dock.js";
import { addTubeAt, boardOf, cellBeside, tubeWithGap, tubeWithUnknownCover } from "./draft.js";
import { keyboard } from "./keyboard.js";
import { remedies } from "./remedies.js";
import { Source, doubtsOf, namedCover, tubeAt } from "./source.js";
import { tubeTools } from "./tools.js";
import { tubeRows } from "./tubes.js";

const clamp = (value, count) => Math.max(0, Math.min(value, count - 1));

export class Editor {
  /** The draft, as JSON, that `#verdict` and `#counts` are about. */
  #checked;
  #checking;
  #counts = {};
  #verdict;
  #source;
  #listening = new AbortController();
  #heading = html("section", { class: "card stack heading" });
  #tubes = html("div", { class: "card tubes repeatable", role: "group", "aria-label": "Tubes" });
  #finish = html("div", { class: "finish" });
  #palette = html("div", {
    class: "palette repeatable",
    role: "group",
    "aria-label": "The chosen cell's colour",
  });
  #tools = html("section", { class: "card stack work" });

  constructor(view, level) {
    this.level = level;
    this.#source = level.reading?.picture && new Source(this);
    // A phone has room for one of the two, so the style sheet shows the one that is chosen.
    const looks = { board: "Board", screenshot: "Screenshot" };
    const sides = this.#source && choice("side", "Look at", looks, "board", () => {});
    // Continue follows the tubes in the order of Tab, though it is shown below the colours.
    const dock = html("section", { class: "card dock" }, this.#finish, this.#palette);
    const screen = html(
      "div",
      { class: "screenful" },
      this.#heading,
      sides,
      this.#source?.element,
      this.#tubes,
      dock,
    );
    show(view, html("div", { class: this.#source ? "editor pictured" : "editor" }, screen, this.#tools));
    addEventListener("keydown", keyboard(this), { signal: this.#listening.signal });
    this.update();
  }

  leave() {
    this.#listening.abort();
    this.#checking?.abort();
  }

  get draft() {
    return this.level.draft;
  }

  /** The chosen cell. Until the player chooses, it is in the tube that is covered, or the most doubtful one. */
  get cursor() {
    const { tubes } = this.draft;
    const named = namedCover(this.level);
    const covered = named ? tubeAt(this.draft, named) : -1;
    const suggested = covered < 0 ? doubtsOf(this.level)[0] : { tube: covered, level: 0 };
    const wanted = this.level.cursor ?? suggested ?? { tube: 0, level: 0 };
    const tube = clamp(wanted.tube, tubes.length);
    return { tube, level: clamp(wanted.level, tubes[tube].cells.length) };
  }

  cellAt({ tube, level }) {
    return this.draft.tubes[tube].cells[level];
  }

  select(cursor) {
    moveCursor(this.level, cursor);
  }

  /** `alter` changes the draft, and may return the cell to choose next. */
  edit(alter) {
    this.level.cursor = this.cursor;
    editDraft(this.level, alter);
  }

  /** Filling an empty cell moves on to the next, so that a board is entered with one tap a cell. */
  recolour(name, { at = this.cursor, stay = false } = {}) {
    const { cells, keys } = this.draft.tubes[at.tube];
    if (keys.covered) return askForKeys(this, at.tube);
    this.edit(() => {
      const next = name && !cells[at.level] && !stay && this.nextEmpty(at);
      cells[at.level] = name;
      return next || at;
    });
  }

  nextEmpty(at) {
    const next = cellBeside(this.draft, at, 1);
    return next && !this.cellAt(next) ? next : null;
  }

  /** Add the tube that the reader missed at `box`. If something covers it, ask what. */
  addSuspect(box) {
    const covered = this.level.reason === "covered";
    const capacity = this.draft.tubes[this.cursor.tube].cells.length;
    this.edit((draft) => addTubeAt(draft, box, capacity, covered ? { covered } : {}));
    if (covered) askForKeys(this, this.cursor.tube);
  }

  /** Go on to the plan, if the board has one. */
  finish() {
    if (this.#verdict.plan) adopt(this.level, this.#verdict.plan);
  }

  update() {
    if (JSON.stringify(this.draft) !== this.#checked) this.#check();
    show(this.#heading, this.#headline());
    show(this.#tools, tubeTools(this));
    this.#drawBoard();
  }

  #drawBoard() {
    const hadFocus = this.#tubes.contains(document.activeElement);
    const doubts = doubtsOf(this.level);
    show(this.#finish, finishRow(this, this.#verdict));
    show(this.#palette, palette(this, this.#counts));
    show(this.#tubes, tubeRows(this, doubts));
    this.#source?.draw(doubts);
    const chosen = this.#tubes.querySelector("[aria-current=true]");
    if (hadFocus) chosen.focus({ preventScroll: true });
    // Only the tubes scroll to it: the page stays at the tool that the player is using.
    const [cell, frame] = [chosen.getBoundingClientRect(), this.#tubes.getBoundingClientRect()];
    if (cell.top < frame.top || cell.bottom > frame.bottom)
      this.#tubes.scrollTop += cell.top - frame.top - (frame.height - cell.height) / 2;
  }

  #headline() {
    const { reading, refusal, plan } = this.level;
    if (!refusal) {
      const hint = plan && "This is the level’s first position. Your place in it is kept.";
      return verdict(
        "plain",
        "edit",
        plan ? "Correct the board" : "Enter the board",
        hint,
        "Tap a cell, then its colour.",
      );
    }
    const found = reading.board.tubes.length > 0;
    const ways = found ? remedies(this) : [];
    const remedy = html("b", {}, found ? " Or tap a cell, then its colour." : " Or enter the board here.");
    const title = found ? "Check this board" : "No board was found";
    return [
      verdict("warn", "warning", title, html("span", {}, sentence(refusal), !ways.length && remedy)),
      ways.length > 0 && html("div", { class: "pair" }, ways),
    ];
  }

  async #check() {
    this.#checking?.abort();
    const { signal } = (this.#checking = new AbortController());
    this.#checked = JSON.stringify(this.draft);
    this.#verdict = { tone: "plain", title: "Checking…" };
    const report = (verdict) => {
      if (signal.aborted) return;
      this.#verdict = verdict;
      announce(verdict.title);
      this.#drawBoard();
    };
    const board = boardOf(this.draft);
    try {
      const { counts, message } = await ask(
        "check",
        { board: { ...board, colours: this.draft.colours } },
        signal,
      );
      this.#counts = counts ?? {};
      const fault = faultIn(this.draft) ?? (message && { tone: "warn", title: sentence(message) });
      if (fault) return report(fault);
      report({ tone: "plain", title: "Solving…" });
      const numbers = this.draft.tubes.map(({ origin }) => origin ?? null);
      const origins = numbers.some(Boolean) ? numbers : null;
      const plan = await advise(this.level, { kind: "correct", board, origins }, signal);
      report(
        plan.status === "error"
          ? { tone: "warn", title: sentence(plan.message) }
          : { ...wordsFor(this.level, plan), plan },
      );
    } catch ({ message }) {
      report({ tone: "bad", title: message, retry: () => this.#check() });
    }
  }
}

/** A fault that the page reports itself: a gap, a cover that nothing opens, or no liquid at all. */
function faultIn(draft) {
  const [gap, cover] = [tubeWithGap(draft), tubeWithUnknownCover(draft)];
  if (gap) return { tone: "warn", title: `Tube ${gap} has a gap under its liquid.` };
  if (cover) return { tone: "warn", title: `Say what opens tube ${cover}.` };
  if (!draft.tubes.some((tube) => tube.cells.some(Boolean)))
    return { tone: "plain", title: "Fill each tube from the bottom up." };
}
