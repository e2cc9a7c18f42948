// A recording's review: each level's pours to step through, and what to do instead of the one that lost it.

import { inks } from "../api.js";
import { announce, button, html, icon, select, sentence, show, verdict } from "../dom.js";
import { chooseFiles, textFile } from "../files.js";
import { openFiles } from "../levels.js";
import { Stage } from "../stage.js";
import { settings } from "../store.js";
import { pourLine, shortly } from "./pours.js";
import { forget, loadRecordings, openRecording, recordings, retry, watchRecordings } from "./recordings.js";

const clock = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
const capital = (word) => word[0].toUpperCase() + word.slice(1);

function chooseButton(attributes, label) {
  const onclick = () => chooseFiles((files) => files.forEach(openRecording), { multiple: true });
  return button({ id: "choose-recording", onclick, ...attributes }, icon("film"), label);
}

export class Review {
  static title = "Review";

  #recording;
  #level;
  #stage;
  #step;
  #listening = new AbortController();
  #progress = html("progress", { id: "progress", "aria-label": "Progress" });
  #controls = html("section", { class: "card stack controls repeatable" });
  #shown;

  constructor(view) {
    this.view = view;
    show(view);
    addEventListener("keydown", (event) => this.#key(event), { signal: this.#listening.signal });
    watchRecordings((opened) => {
      this.#recording = opened ?? this.#recording;
      this.update();
    });
    loadRecordings().then(() => this.#listening.signal.aborted || this.update());
  }

  leave() {
    this.#listening.abort();
    watchRecordings(() => {});
  }

  update() {
    if (!recordings.includes(this.#recording)) [this.#recording] = recordings;
    const { id, progress, message, levels } = this.#recording ?? {};
    this.#progress.value = progress ? 0.1 * progress.sent + 0.9 * progress.watched : 0;
    const shown = JSON.stringify([id, message, Boolean(levels), recordings.length]);
    if (shown === this.#shown) return;
    this.#shown = shown;
    if (levels) return this.#open(levels.includes(this.#level) ? this.#level : levels[0]);
    this.#level = null;
    show(this.view, html("section", { class: "card stack alone" }, id ? this.#pending() : invitation()));
  }

  #pending() {
    const recording = this.#recording;
    const { name, message, canRetry } = recording;
    const remove = button({ id: "remove", onclick: () => forget(recording) }, message ? "Remove" : "Cancel");
    announce(message ?? "Watching the recording");
    if (!message) return [verdict("plain", null, "Watching…", name), this.#progress, remove, this.#others()];
    const again = button({ id: "retry", class: "primary", onclick: () => retry(recording) }, "Try again");
    return [
      verdict("bad", "warning", "No review", name, sentence(message)),
      html(
        "div",
        { class: "pair" },
        canRetry ? again : chooseButton({ class: "primary" }, "Choose another"),
        remove,
      ),
      this.#others(),
    ];
  }

  #others() {
    const onchoose = (recording) => {
      this.#recording = recording;
      this.update();
    };
    const names = recordings.map((recording) => [recording, recording.name]);
    return names.length > 1 && select("recording", "Recording", names, this.#recording, onchoose);
  }

  #open(level) {
    const { levels, name } = this.#recording;
    const { status, lost_at: lostAt, title, details } = level;
    const [tone, mark] =
      status === "solved" ? ["good", "check"] : lostAt ? ["bad", "close"] : ["warn", "question"];
    const names = levels.map((each, index) => [each, `${index + 1} of ${levels.length}`]);
    const which =
      names.length > 1 &&
      select("level", `Level, from ${clock(level.start)}`, names, level, (to) => this.#open(to));
    Object.assign(inks, level.inks);
    [this.#level, this.#stage] = [level, new Stage(level.frames)];
    const screen = html(
      "div",
      { class: "screenful" },
      html("section", { class: "card stack outcome" }, which, verdict(tone, mark, title, details)),
      html("section", { class: "board" }, this.#stage.element),
      this.#controls,
    );
    const options = html("section", { class: "card stack options" }, this.#ways(level), instead(level, name));
    show(this.view, html("div", { class: "player review" }, screen, options));
    this.#go(lostAt ? lostAt - 1 : 0);
    announce(`${title}. ${details}`);
  }

  #ways(level) {
    const recording = this.#recording;
    const solve = (id, text, label) =>
      text && button({ id, onclick: () => openFiles([textFile(text, recording.name)]) }, icon("play"), label);
    return [
      html(
        "div",
        { class: "pair" },
        solve("solve-on", level.text_before_loss, "Solve from before the slip"),
        solve("solve", level.text, "Solve from the start"),
      ),
      this.#others(),
      html(
        "div",
        { class: "pair" },
        chooseButton({}, "Another recording"),
        button({ id: "remove", onclick: () => forget(recording) }, icon("trash"), "Remove"),
      ),
    ];
  }

  #go(wanted) {
    const { moves, times, frames, colours, lost_at: lostAt, move_word: word } = this.#level;
    const last = frames.steps.length - 1;
    const step = (this.#step = Math.max(0, Math.min(wanted, last)));
    this.#stage.draw(step, { arrow: true, names: settings.names });
    const chip = (move, index) => {
      const kind = index + 1 === lostAt && "losing";
      const attributes = { id: `pour-${index + 1}`, class: kind, "aria-current": index === step };
      return html("li", {}, button({ ...attributes, onclick: () => this.#go(index) }, shortly(move)));
    };
    const to = (id, target) => ({
      id,
      "aria-disabled": target < 0 || target > last,
      onclick: () => this.#go(target),
    });
    const counter = `${word} ${step + 1} of ${moves.length}, at ${clock(times[step])}`;
    const list = html("ol", { id: "pours", "aria-label": `${capital(word)}s made` }, moves.map(chip));
    show(
      this.#controls,
      moves[step]
        ? pourLine(counter, moves[step], colours, step + 1 === lostAt && "This lost the level.")
        : html("div", { class: "now" }, html("p", { id: "counter" }, `all ${moves.length} made`)),
      moves.length > 0 && [
        list,
        html(
          "div",
          { class: "steps" },
          button(to("back", step - 1), icon("back"), "Back"),
          button({ ...to("next", step + 1), class: "primary" }, "Next", icon("next")),
        ),
      ],
    );
    const current = list.children[Math.min(step, moves.length - 1)];
    if (current) list.scrollLeft = current.offsetLeft - (list.clientWidth - current.clientWidth) / 2;
  }

  #key(event) {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!by || !this.#level || event.altKey || event.metaKey || event.target.closest("select")) return;
    event.preventDefault();
    this.#go(this.#step + by);
  }
}

/** It gives the whole plan away, so it starts closed for a player who asked for less. */
function instead({ picture }, name) {
  if (!picture) return null;
  const alt = "The pour that lost the level, crossed out, and the pours to make instead";
  return html(
    "details",
    { id: "instead", open: settings.spoil === "all" },
    html("summary", {}, "What to do instead"),
    html("img", { src: picture, alt }),
    html(
      "a",
      { class: "button", href: picture, download: `${name}.review.png` },
      icon("download"),
      "Picture",
    ),
  );
}

const invitation = () => [
  verdict(
    "plain",
    "film",
    "See where a level went wrong",
    "Give a screen recording of your game: MP4, MOV, WebM or GIF. You get the pours that you made, how many " +
      "were spare, and the one that lost the level.",
  ),
  chooseButton({ class: "primary large" }, "Choose a recording"),
  html(
    "p",
    { class: "soft" },
    "The recording is deleted after its review. The last reviews stay in this browser.",
  ),
];
