// The verdict on a level, what the last report showed, and the ways out of a dead end.

import { button, html, icon, plural, retryButton, verdict } from "../dom.js";
import { openFiles, tell, wordsFor } from "../levels.js";
import { busyWith, troubleWith } from "../tasks.js";
import { restartButton, screenshotButton } from "./controls.js";
import { answersButton, openQuestion } from "./questions.js";

export function outcome(level) {
  const { tone, icon: mark, title, details } = wordsFor(level);
  const { news, step } = level.plan;
  // News describes the position at the last report, so it is hidden at other steps.
  const told = news && level.step === step && html("b", { id: "news" }, news);
  const ways = waysOn(level).filter(Boolean);
  return [
    verdict(tone, busyWith(level) ? null : mark, title, told, details),
    ways.length > 0 && html("div", { class: "pair" }, ways),
  ];
}

function waysOn(level) {
  const { status, guide } = level.plan;
  const report = (id, primary, what) => ({ id, class: primary && "primary", onclick: () => tell(level, what) });
  if (guide.next === "look")
    return [
      screenshotButton(level, { id: "look", class: "primary" }, "Give a screenshot"),
      button(report("same", false, { kind: "restart", same: true }), "It looks like this"),
    ];
  if (status === "undecided") return [button(report("again", true), icon("restart"), "Try again")];
  if (status !== "unsolvable") return [];
  const { back_to: backTo, next, extra_capacities: sizes } = guide;
  // Unless the pours were watched, their number is a lower bound: the player must compare the positions.
  const undone = guide.undo_is_certain ? "I have undone that" : "It looks like this now";
  const restarted = { id: "restarted", class: "primary" };
  const extraTube = (units, index) =>
    button(
      report(index ? `extra-tube-${units}` : "extra-tube", false, { kind: "add_tube", capacity: units }),
      icon("add"),
      sizes.length > 1 ? `Tube of ${plural(units, "unit")}` : "Try with an extra tube",
    );
  return [
    backTo && button(report("undone", true, { kind: "undone" }), undone),
    !backTo && next === "restart" && restartButton(level, restarted, "I have restarted it"),
    !backTo && next !== "restart" && answersButton(level, "check-answers"),
    ...sizes.map(extraTube),
  ];
}

export function troubleNote(level) {
  const { message, retry, file } = troubleWith(level) ?? {};
  if (!message) return null;
  return html(
    "div",
    { id: "trouble", class: "trouble", role: "alert" },
    html("p", {}, message),
    retry && retryButton(retry),
    !retry && !file && openQuestion(level) && answersButton(level, "doubt-answers"),
    file && button({ id: "as-new", onclick: () => openFiles([file]) }, "Open it as a new level"),
  );
}
