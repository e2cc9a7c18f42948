// Following a plan, one pour at a time: the verdict, the board, the controls and the options.

import { announce, choice, html, isUndoKey, show } from "../dom.js";
import { drawingsOf, goTo, spoilOf, undo } from "../levels.js";
import { Stage } from "../stage.js";
import { settings } from "../store.js";
import { busyWith } from "../tasks.js";
import { instruction, revealButton, spoken, stepButtons, tools } from "./controls.js";
import { options } from "./options.js";
import { outcome, troubleNote } from "./outcome.js";
import { openQuestion, questionForm } from "./questions.js";

const PLAY_MS = 1800;

export class Player {
  #plan;
  #stages;
  #position;
  #timer;
  #listening = new AbortController();
  #outcome = html("section", { class: "card stack outcome" });
  #board = html("section", { class: "board" });
  #now = html("div", { class: "stack" });
  // The slider is never rebuilt, as that would end a drag.
  #slider = html("input", { id: "slider", type: "range", min: 0, "aria-label": "Pours made" });
  #buttons = html("div", { class: "transport" });
  #controls = html("section", { class: "card stack controls" }, this.#now, this.#slider, this.#buttons);
  #options = html("section", { class: "card stack options" });

  constructor(view, level) {
    this.level = level;
    this.#slider.addEventListener("input", () => this.#go(Number(this.#slider.value)));
    addEventListener("keydown", (event) => this.#key(event), { signal: this.#listening.signal });
    const screen = html("div", { class: "screenful" }, this.#outcome, this.#board, this.#controls);
    show(view, html("div", { class: "player" }, screen, this.#options));
    this.update();
  }

  leave() {
    this.#listening.abort();
    this.#pause();
  }

  update() {
    const { level } = this;
    const busy = Boolean(busyWith(level));
    if (level.plan !== this.#plan) this.#takePlan();
    if (busy || spoilOf(level) !== "all" || level.step === level.plan.moves.length) this.#pause();
    this.#controls.setAttribute("aria-busy", busy);
    show(this.#outcome, outcome(level));
    // Redrawing before the server answers would reset the control that the player has just changed.
    if (busy && this.#buttons.hasChildNodes()) return;
    const question = openQuestion(level);
    this.#outcome.classList.toggle("asking", Boolean(question) && !level.plan.news);
    this.#drawBoard(question);
    this.#drawControls(question);
    show(this.#options, options(level));
  }

  #takePlan() {
    const { frames, back } = drawingsOf(this.level);
    this.#pause();
    this.#plan = this.level.plan;
    this.#stages = { now: new Stage(frames), back: back && new Stage(back) };
    this.#showPosition(back ? "back" : "now");
    // Bring the news into view: the player may have scrolled down to the options.
    if (this.#plan.news) scrollTo(0, 0);
  }

  /** At a dead end the board is either the position to go back to, or the one that the game is in. */
  #showPosition(position) {
    this.#position = position;
    const onchoose = (chosen) => {
      this.#showPosition(chosen);
      this.update();
    };
    const positions = { back: "Go back to this", now: "Where you are" };
    const which = this.#stages.back && choice("position", "The board shows", positions, position, onchoose);
    show(this.#board, which, this.#stages[position].element);
  }

  #drawBoard(question) {
    const { level } = this;
    const { names } = settings;
    if (this.#position === "back") return this.#stages.back.draw(0, { names });
    const arrow = !question && spoilOf(level) !== "verdict";
    const ring = question && ((level.revising == null && level.plan.reveals) || [question.tube]);
    this.#stages.now.draw(level.step, { arrow, names, ring });
  }

  #drawControls(question) {
    const { level } = this;
    const { moves } = level.plan;
    const spoil = spoilOf(level);
    const stepping = moves.length > 0 && spoil !== "verdict" && !question;
    const hadFocus = this.#controls.contains(document.activeElement);
    const actions = {
      go: (step) => this.#go(step),
      togglePlay: () => this.#togglePlay(),
      playing: Boolean(this.#timer),
    };
    show(
      this.#now,
      question ? questionForm(level, question) : stepping && instruction(level),
      troubleNote(level),
    );
    Object.assign(this.#slider, {
      max: moves.length,
      hidden: !stepping || spoil !== "all" || moves.length < 2,
    });
    this.#slider.value = level.step;
    this.#slider.style.setProperty("--done", `${(100 * level.step) / (moves.length || 1)}%`);
    const withheld = moves.length > 0 && spoil === "verdict" && !question;
    show(
      this.#buttons,
      stepping && stepButtons(level, actions),
      withheld && revealButton(level),
      tools(level, question),
    );
    const news = level.step === level.plan.step || !stepping ? this.#outcome.textContent : "";
    announce(question ? question.text : `${news} ${stepping ? spoken(level) : ""}`);
    // The button that was pressed may be gone. The focus then moves to the next main action.
    if (hadFocus && !this.#controls.contains(document.activeElement))
      this.#controls.querySelector(".question button, .primary")?.focus({ preventScroll: true });
  }

  #go(step) {
    this.#pause();
    goTo(this.level, step);
  }

  #pause() {
    this.#timer = clearInterval(this.#timer);
  }

  #togglePlay() {
    const { step, plan } = this.level;
    if (this.#timer) return this.#go(step);
    this.#timer = setInterval(() => goTo(this.level, this.level.step + 1), PLAY_MS);
    goTo(this.level, step === plan.moves.length ? 0 : step);
  }

  /** Left and Right always move through the pours, also from a group of radio buttons, which keeps Up and Down. */
  #key(event) {
    const { key, target } = event;
    const { level } = this;
    const spoil = spoilOf(level);
    const whole = spoil === "all" && level.plan.moves.length > 0;
    const steps = {
      ArrowLeft: level.step - 1,
      ArrowRight: level.step + 1,
      Home: 0,
      ...(whole && { End: Infinity }),
    };
    if (target.closest("dialog")) return;
    if (isUndoKey(event) && !event.shiftKey) undo(level);
    else if (event.ctrlKey || event.metaKey || event.altKey) return;
    else if (key in steps) spoil !== "verdict" && this.#go(steps[key]);
    else if (whole && key === " " && !target.closest("button, summary, [type=checkbox]")) this.#togglePlay();
    else return;
    event.preventDefault();
  }
}
