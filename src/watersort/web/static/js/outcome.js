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
  if (status === "solved") return { tone: "good", icon: "check", ...solved(plan) };
  if (guide?.next === "restart") {
    const detail = "This attempt cannot be finished. Every layer seen so far is remembered for the next one.";
    return { tone: "warn", icon: "restart", title: "Restart the level", detail: withNotes(detail, plan, /fresh/) };
  }
  if (status === "partial") {
    const title = settings.spoil === "verdict" ? "Too early to tell" : "Uncover a hidden layer";
    const hidden = "Some layers are hidden, and one of them can still be uncovered.";
    return { tone: "warn", icon: "question", title, detail: settings.spoil === "all" ? detail : withNotes(hidden, plan, /repeat/) };
  }
  if (status === "unsolvable") return { tone: "bad", icon: "close", title: "A dead end", detail };
  if (status === "undecided") return { tone: "warn", icon: "question", title: "No answer in time", detail };
  return { tone: "bad", icon: "warning", title: detail };
}

/** `text`, and those clauses of the plan's message that match. */
const withNotes = (text, plan, pattern) =>
  [text, ...plan.message.split("; ").filter((clause) => pattern.test(clause)).map(sentence)].join(" ").trim();

function solved(plan) {
  const { moves, shortest, lower_bound: least } = plan;
  if (!moves.length) return { title: "Already finished" };
  const notes = withNotes("", plan, /repeat/);
  if (settings.spoil !== "all") return { title: "Still solvable", detail: notes };
  const pours = plural(moves.length, pourWord(plan));
  if (shortest) return { title: `${pours}, the fewest possible`, detail: notes };
  return { title: `${pours}, perhaps not the fewest`, detail: `Time ran out. At least ${least} are needed. ${notes}` };
}

/** A level in one line, for the list. */
export function summary(level) {
  if (level.error) return { tone: "bad", title: sentence(level.error) };
  if (level.refusal) return { tone: "warn", title: level.reading.board.tubes.length ? "Check this board" : "No board was found" };
  if (level.draft) return { tone: "plain", title: "Being edited" };
  if (level.plan) return planSummary(level.plan);
  const trouble = troubleWith(level);
  return trouble ? { tone: "bad", title: trouble.message } : { tone: "plain", title: busyWith(level) ?? "Waiting…" };
}
