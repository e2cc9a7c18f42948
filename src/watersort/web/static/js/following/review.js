// A recording's review: each level's pours to step through, and what to do instead of the one that lost it.

import { inks } from "../api.js";
import { announce, button, html, icon, notify, select, sentence, show, verdict } from "../dom.js";
import { chooseFiles, textFile } from "../files.js";
import { openFiles } from "../levels.js";
import { Stage } from "../stage.js";
import { pourLine } from "../player/controls.js";
import { spoilChoice } from "../spoil.js";
import { changeSettings, settings } from "../store.js";
import { rulesChoice, shortly } from "./pours.js";
import { cancel, discard, loadRecordings, openRecording, recordings, retry, watchRecordings } from "./recordings.js";

const clock = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
const capital = (word) => word[0].toUpperCase() + word.slice(1);

/** A level's attempts that can be stepped through. The level has the fields of its last attempt. */
const attemptsOf = (level) => [...level.restarted.filter(({ frames }) => frames), level];
const lostAttempt = (level) => attemptsOf(level).findLast(({ lost_at: lostAt }) => lostAt);

/** Reviews from release 0.2.0 have only the words with totals. */
const wordsOf = (level) =>
  settings.spoil === "all" ? level : (level.without_totals ?? { title: level.title.split(",")[0] });

function chooseButton(attributes, label) {
  const onclick = () => chooseFiles((files) => files.forEach((file) => openRecording(file)), { multiple: true });
  return button({ id: "choose-recording", onclick, ...attributes }, icon("film"), label);
}

export class Review {
  static title = "Review";

  #recording;
  #level;
  #attempt;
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
    const place = history.state ?? {};
    loadRecordings(place.awaited).then(() => this.#listening.signal.aborted || this.#returnTo(place));
  }

  /** The place is kept in the browser's history, so that Back and a reload come back to it. */
  #returnTo({ id, level, attempt, step }) {
    this.#recording = recordings.find((recording) => recording.id === id) ?? this.#recording;
    this.update();
    const left = this.#level && this.#recording.id === id && this.#recording.levels[level];
    if (left) this.#open(left, attemptsOf(left)[attempt], step);
  }

  leave() {
    this.#listening.abort();
    watchRecordings(() => {});
  }

  update() {
    if (!recordings.includes(this.#recording)) [this.#recording] = recordings;
    const { id, name, opened, progress, message, canRetry, levels } = this.#recording ?? {};
    this.#progress.value = progress ? 0.1 * progress.sent + 0.9 * progress.watched : 0;
    const shown = JSON.stringify([id, message, Boolean(progress), recordings.length]);
    if (shown === this.#shown) return;
    this.#shown = shown;
    if (levels && !progress) {
      if (levels.includes(this.#level)) return this.#open(this.#level, this.#attempt);
      return this.#open(levels.find((level) => level.lost_at) ?? levels.find(lostAttempt) ?? levels[0]);
    }
    this.#level = null;
    // Only reviews are stored, so the history keeps this recording. In WebKit a reload first fails the request.
    const refusal = progress || canRetry ? {} : { message };
    history.replaceState({ id, awaited: id && { id, name, opened, ...refusal } }, "");
    show(this.view, html("section", { class: "card stack alone" }, id ? this.#pending() : invitation()));
  }

  #pending() {
    const recording = this.#recording;
    const { name, progress, message, canRetry } = recording;
    const onclick = () => (progress ? cancel : discard)(recording);
    const remove = button({ id: "remove", onclick }, progress ? "Cancel" : "Remove");
    announce(progress ? "Watching the recording" : message);
    if (progress) return [verdict("plain", null, "Watching…", name), this.#progress, remove, this.#others()];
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

  #open(level, attempt = lostAttempt(level) ?? level, step = attempt.lost_at ? attempt.lost_at - 1 : 0) {
    const { levels, name, message } = this.#recording;
    const earlier = { title: `Attempt ${level.restarted.indexOf(attempt) + 1} was lost, and restarted` };
    const { title, details = "" } = attempt === level ? wordsOf(level) : earlier;
    const [tone, mark] =
      attempt.status === "solved" ? ["good", "check"] : attempt.lost_at ? ["bad", "close"] : ["warn", "question"];
    const numbers = levels.map((each, index) => [each, `${index + 1} of ${levels.length}`]);
    const attempts = attemptsOf(level).map((each) =>
      each === level ? [each, "The last"] : [each, `${level.restarted.indexOf(each) + 1} (lost)`],
    );
    const choices = [
      numbers.length > 1 &&
        select("level", `Level, from ${clock(level.start)}`, numbers, level, (to) => this.#open(to)),
      attempts.length > 1 && select("attempt", "Attempt", attempts, attempt, (to) => this.#open(level, to)),
    ];
    Object.assign(inks, level.inks);
    [this.#level, this.#attempt, this.#stage] = [level, attempt, new Stage(attempt.frames)];
    const screen = html(
      "div",
      { class: "screenful" },
      html("section", { class: "card stack outcome" }, choices, verdict(tone, mark, title, details)),
      html("section", { class: "board" }, this.#stage.element),
      this.#controls,
    );
    // The server gives a way round the last lost attempt only.
    const advice = attempt.lost_at && attempt !== lostAttempt(level) ? {} : level;
    const options = html(
      "section",
      { class: "card stack options" },
      message && html("p", { id: "trouble", class: "trouble" }, sentence(message)),
      this.#ways(level, advice),
      walkthrough(level, name),
      instead(advice, name),
    );
    show(this.view, html("div", { class: "player review" }, screen, options));
    this.#go(step);
    announce(`${title}. ${details}`);
  }

  #ways(level, advice) {
    const recording = this.#recording;
    const solve = (id, text, label) =>
      text && button({ id, onclick: () => openFiles([textFile(text, recording.name)]) }, icon("play"), label);
    const setSpoil = (spoil) => {
      changeSettings({ spoil });
      this.#open(level, this.#attempt, this.#step);
    };
    // The browser keeps the review but not the recording, so after a reload that is asked for again.
    const setRules = (rules) => {
      if (recording.file) return retry(recording, rules);
      this.#open(level, this.#attempt, this.#step);
      notify("Choose the recording again, to review it under those rules.", "Choose", () =>
        chooseFiles(([file]) => openRecording(file, rules)),
      );
    };
    return [
      html(
        "div",
        { class: "pair" },
        solve("solve-on", advice.text_before_loss, "Solve from before the slip"),
        solve("solve", level.text, "Solve from the start"),
      ),
      spoilChoice(settings.spoil, setSpoil),
      html("div", {}, rulesChoice(recording.rules, setRules), this.#others()),
      html(
        "div",
        { class: "pair" },
        chooseButton({}, "Another recording"),
        button({ id: "remove", onclick: () => discard(recording) }, icon("trash"), "Remove"),
      ),
    ];
  }

  #go(wanted) {
    const { colours, move_word: word } = this.#level;
    const { moves, times, frames, lost_at: lostAt } = this.#attempt;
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
        : html("div", { class: "now" }, html("p", { id: "counter" }, step ? `all ${step} made` : `no ${word}s`)),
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
    const { id, levels } = this.#recording;
    const [level, attempt] = [levels.indexOf(this.#level), attemptsOf(this.#level).indexOf(this.#attempt)];
    const place = { id, level, attempt, step };
    // WebKit allows 100 of these in 10 seconds, which a key that is held at the last pour would use up.
    if (JSON.stringify(place) !== JSON.stringify(history.state)) history.replaceState(place, "");
  }

  #key(event) {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!by || !this.#level || event.altKey || event.metaKey || event.target.closest("select")) return;
    event.preventDefault();
    this.#go(this.#step + by);
  }
}

const download = (id, href, name, label) =>
  html("a", { id, class: "button", href, download: name }, icon("download"), label);

/** The downloads for a hidden level, if the recording shows all of its layers. */
function walkthrough({ walkthrough_picture: picture, text }, name) {
  if (!picture) return null;
  const board = `data:text/plain;charset=utf-8,${encodeURIComponent(text)}`;
  return [
    html("p", { class: "soft" }, "The recording shows every hidden layer, so the whole level is known."),
    html(
      "div",
      { class: "pair" },
      download("save-walkthrough", picture, `${name}.walkthrough.png`, "Walkthrough"),
      download("save-text", board, `${name}.learnt.txt`, "Text board"),
    ),
  ];
}

/** The picture of what to do instead. It shows the whole plan, so it starts closed unless that is wanted. */
function instead({ picture }, name) {
  if (!picture) return null;
  const alt = "The pour that lost the level, crossed out, and the pours to make instead";
  return html(
    "details",
    { id: "instead", open: settings.spoil === "all" },
    html("summary", {}, "What to do instead"),
    html("img", { src: picture, alt }),
    download("save-instead", picture, `${name}.review.png`, "Picture"),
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
