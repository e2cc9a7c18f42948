// Following a plan, one pour at a time.

import { swatch } from "./colours.js";
import { announce, button, html, icon, show, verdict } from "./dom.js";
import { guideTools, question, restartButton } from "./guiding.js";
import { busyWith, openFiles, solve, tell, troubleWith } from "./levels.js";
import { options } from "./options.js";
import { planSummary, pourWord } from "./outcome.js";
import { Stage } from "./stage.js";
import { changeSettings, setStep, settings } from "./store.js";

const PLAY_MS = 1800;
const REPEAT = "If only part of it moves, repeat this pour.";

export class Player {
  #plan;
  #stage;
  #timer;
  #listening = new AbortController();
  #board = html("section", { class: "board" });
  #verdict = html("section", { class: "card stack outcome" });
  #now = html("div", { class: "stack" });
  // It is never redrawn, as that would end a drag.
  #slider = html("input", { id: "slider", type: "range", min: 0, "aria-label": "Pours made" });
  #buttons = html("div", { class: "transport" });
  #controls = html("section", { class: "card stack controls" }, this.#now, this.#slider, this.#buttons);
  #options = html("section", { class: "card stack options" });

  constructor(view, level) {
    this.level = level;
    this.#slider.addEventListener("input", () => this.#go(Number(this.#slider.value)));
    addEventListener("keydown", (event) => this.#key(event), { signal: this.#listening.signal });
    const side = html("div", { class: "side" }, this.#verdict, this.#controls, this.#options);
    show(view, html("div", { class: level.plan.guide ? "player guided" : "player" }, this.#board, side));
    this.update();
  }

  leave() {
    this.#listening.abort();
    this.#pause();
  }

  /** Whether a dropped screenshot is news of this level. Once its plan is complete, it is the next level. */
  get wantsScreenshot() {
    return Boolean(this.#plan.guide) && this.#plan.guide.next !== "done";
  }

  update() {
    const { level } = this;
    const fresh = level.plan !== this.#plan;
    if (fresh) {
      this.#plan = level.plan;
      this.#stage = new Stage(level);
      this.#slider.max = level.plan.moves.length;
      show(this.#board, this.#stage.element);
    }
    const busy = Boolean(busyWith(level));
    this.#controls.setAttribute("aria-busy", busy);
    // Until the answer comes, what the player chose stays in sight.
    if (busy && !fresh) this.#drawVerdict();
    else this.#drawAll();
  }

  #drawAll() {
    this.#pause();
    this.#drawVerdict();
    show(
      this.#options,
      options(this.level, () => this.#drawAll()),
    );
    this.#drawStep();
  }

  #go(step) {
    this.#pause();
    this.#move(step);
  }

  #move(step) {
    const last = this.#plan.moves.length;
    setStep(this.level, Math.max(0, Math.min(step, last)));
    if (this.level.step === last) this.#pause();
    this.#drawStep();
  }

  #pause() {
    this.#timer = clearInterval(this.#timer);
  }

  #togglePlay() {
    if (this.#timer) return this.#go(this.level.step);
    this.#timer = setInterval(() => this.#move(this.level.step + 1), PLAY_MS);
    this.#move(this.level.step === this.#plan.moves.length ? 0 : this.level.step);
  }

  #key(event) {
    const { key, target } = event;
    const taken =
      target.closest("dialog, [type=radio]") ||
      (key === " " && target.closest("button, summary, [type=checkbox]"));
    if (taken || event.ctrlKey || event.metaKey || event.altKey || settings.spoil === "verdict") return;
    const { step } = this.level;
    const steps = { ArrowLeft: step - 1, ArrowRight: step + 1, Home: 0 };
    const whole = settings.spoil === "all" && this.#plan.moves.length > 0;
    if (key in steps) this.#go(steps[key]);
    else if (whole && key === "End") this.#go(Infinity);
    else if (whole && key === " ") this.#togglePlay();
    else return;
    event.preventDefault();
  }

  #drawVerdict() {
    const { level } = this;
    const { status, guide, extra_tubes: added, board } = this.#plan;
    const { tone, icon: mark, title, detail } = planSummary(this.#plan);
    const numbers = board.tubes.map((_, index) => index + 1).slice(board.tubes.length - added);
    const extra =
      added > 0 &&
      `This is with extra ${added > 1 ? "tubes" : "tube"} ${numbers.join(" and ")}, drawn in yellow.`;
    const again = () => (guide ? tell(level) : solve(level));
    const busy = busyWith(level);
    this.#verdict.classList.toggle("partial", status === "partial");
    show(
      this.#verdict,
      verdict(tone, busy ? null : mark, title, detail, extra),
      guide?.next === "restart" && restartButton(level),
      status === "unsolvable" && extraTubeButton(level),
      status === "undecided" &&
        button({ id: "again", class: "primary", onclick: again }, icon("restart"), "Try again"),
      !this.#plan.moves.length && [troubleNote(level), guide && guideTools(level)],
    );
  }

  #drawStep() {
    const { level } = this;
    const { moves, guide } = this.#plan;
    const { spoil, names } = settings;
    const asking = guide?.question && level.step === moves.length && spoil !== "verdict";
    const inControls = this.#controls.contains(document.activeElement);
    this.#stage.draw(level.step, { arrow: spoil !== "verdict", names });
    this.#controls.hidden = !moves.length;
    this.#slider.hidden = spoil !== "all" || moves.length < 2 || Boolean(asking);
    this.#slider.value = level.step;
    this.#slider.style.setProperty("--done", `${(100 * level.step) / (moves.length || 1)}%`);
    if (!moves.length) {
      show(this.#now);
      show(this.#buttons);
      return announce(this.#verdict.textContent);
    }
    const now = spoil === "verdict" ? null : asking ? question(level) : this.#instruction();
    show(this.#now, now, troubleNote(level));
    show(this.#buttons, spoil === "verdict" ? this.#giveAway() : this.#transport(asking));
    announce(
      spoil === "verdict" ? planSummary(this.#plan).title : asking ? guide.question.text : this.#spoken(),
    );
    // The button that was pressed may be gone. The keyboard goes on from whatever comes next.
    if (inControls && !this.#controls.contains(document.activeElement)) {
      this.#controls.querySelector(".palette button, .primary")?.focus({ preventScroll: true });
    }
  }

  #counter() {
    const of = settings.spoil === "all" ? ` of ${this.#plan.moves.length}` : "";
    return `${pourWord(this.#plan)} ${this.level.step + 1}${of}`;
  }

  #spoken() {
    const move = this.#plan.moves[this.level.step];
    const repeat = this.#repeats() ? `. ${REPEAT}` : "";
    return move
      ? `${this.#counter()}: ${move.colour}, from tube ${move.from} to tube ${move.to}${repeat}`
      : this.#ending();
  }

  #repeats() {
    return this.#plan.repeats.includes(this.level.step + 1);
  }

  #ending() {
    return this.#plan.assumes ? "Finished, if the guess held" : "Level finished";
  }

  #instruction() {
    const { moves, board } = this.#plan;
    const move = moves[this.level.step];
    if (!move) {
      const done = html("p", { class: "pour good" }, icon("check"), this.#ending());
      return html("div", { class: "now" }, html("p", { id: "counter" }, `all ${moves.length} made`), done);
    }
    const tubes = html("b", {}, move.from, icon("arrow"), html("span", { class: "unseen" }, " to "), move.to);
    const split = `Only ${move.units} ${move.units === 1 ? "unit fits" : "units fit"}; the rest stays behind.`;
    const notes = [move.split && split, this.#repeats() && REPEAT]
      .filter(Boolean)
      .map((note) => html("span", { class: "split" }, note));
    return html(
      "div",
      { class: "now" },
      html("p", { id: "counter" }, this.#counter(), notes),
      html("p", { id: "pour", class: "pour" }, tubes, swatch(move.colour, board.colours)),
    );
  }

  #transport(asking) {
    const { step } = this.level;
    const { moves, guide } = this.#plan;
    const back = { id: "back", "aria-disabled": step === 0, onclick: () => this.#go(step - 1) };
    if (asking) return guideTools(this.level, button(back, icon("back"), "Back"));
    const next = {
      id: "next",
      class: "primary",
      "aria-disabled": step === moves.length,
      onclick: () => this.#go(step + 1),
    };
    const play = {
      id: "play",
      "aria-label": this.#timer ? "Pause" : "Play",
      onclick: () => this.#togglePlay(),
    };
    const onward = guide?.question && step === moves.length - 1 ? "Poured" : "Next";
    return [
      html(
        "div",
        { class: "steps" },
        button(back, icon("back"), "Back"),
        settings.spoil === "all" && moves.length > 1 && button(play, icon(this.#timer ? "pause" : "play")),
        button(next, onward, icon("next")),
      ),
      guide && guideTools(this.level),
    ];
  }

  #giveAway() {
    const onclick = () => {
      changeSettings({ spoil: "next" });
      this.#drawAll();
    };
    return button(
      { id: "give-away", class: "primary", onclick },
      icon("eye"),
      `Show the next ${pourWord(this.#plan)}`,
    );
  }
}

function extraTubeButton(level) {
  const { guide, extra_tubes: added, extra_tube_helps: helps } = level.plan;
  const onclick = () => (guide ? tell(level, { kind: "add_tube" }) : solve(level, { extraTubes: added + 1 }));
  const kind = guide?.next === "restart" || helps === false ? null : "primary";
  return button({ id: "extra-tube", class: kind, onclick }, icon("add"), "Try with an extra tube");
}

function troubleNote(level) {
  const { message, retry, file } = troubleWith(level) ?? {};
  if (!message) return null;
  return html(
    "div",
    { id: "trouble", class: "trouble", role: "alert" },
    html("p", {}, message),
    retry && button({ id: "retry", onclick: retry }, "Try again"),
    file && button({ id: "as-new", onclick: () => openFiles([file]) }, "Open it as a new level"),
  );
}
