// How a level and its plan are put into words, giving away no more than the player wants.

import { choice, plural, sentence } from "./dom.js";
import { busyWith, troubleWith } from "./levels.js";
import { changeSettings, settings } from "./store.js";

const SPOILS = { all: "Whole plan", next: "Next pour", verdict: "Still solvable?" };

export const spoilChoice = (onchange) =>
  choice("spoil", "How much to show", SPOILS, settings.spoil, (spoil) => {
    changeSettings({ spoil });
    onchange();
  });

export const pourWord = (plan) => (plan.board.rules === "balls" ? "move" : "pour");

/** A `tone`, an `icon` and a `title`, and perhaps a `detail`. */
export function planSummary(plan) {
  const { status, guide } = plan;
  const detail = sentence(plan.message);
  if (plan.assumes) return { tone: "warn", icon: "question", title: "Perhaps solvable", detail };
  if (status === "solved") return { tone: "good", icon: "check", ...solved(plan) };
  if (guide?.next === "restart") return { tone: "warn", icon: "restart", title: "Restart the level", detail };
  if (status === "partial" && settings.spoil === "verdict") {
    const detail = "Some layers are hidden, and one of them can still be uncovered.";
    return { tone: "warn", icon: "question", title: "Too early to tell", detail };
  }
  if (status === "partial")
    return { tone: "warn", icon: "question", title: "Uncover a hidden layer", detail };
  if (status === "unsolvable") return { tone: "bad", icon: "close", title: "A dead end", detail };
  if (status === "undecided") return { tone: "warn", icon: "question", title: "No answer in time", detail };
  return { tone: "bad", icon: "warning", title: detail };
}

function solved(plan) {
  const { moves, shortest, lower_bound: least } = plan;
  if (!moves.length) return { title: "Already finished" };
  if (settings.spoil !== "all") return { title: "Still solvable" };
  const pours = plural(moves.length, pourWord(plan));
  if (shortest) return { title: `${pours}, the fewest possible` };
  return {
    title: `${pours}, perhaps not the fewest`,
    detail: `The search reached its limit. At least ${least} are needed.`,
  };
}

/** A level in one line, for the list. */
export function summary(level) {
  if (level.error) return { tone: "bad", title: sentence(level.error) };
  if (level.refusal)
    return {
      tone: "warn",
      title: level.reading.board.tubes.length ? "Check this board" : "No board was found",
    };
  if (level.draft) return { tone: "plain", title: "Being edited" };
  if (level.plan) return planSummary(level.plan);
  const trouble = troubleWith(level);
  return trouble
    ? { tone: "bad", title: trouble.message }
    : { tone: "plain", title: busyWith(level) ?? "Waiting…" };
}
