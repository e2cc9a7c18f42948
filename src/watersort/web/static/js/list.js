// The list of levels: for each, its verdict, how far the player is, and when they were last at it.

import { button, html, icon, iconButton, notifyRemoved, plural, sentence } from "./dom.js";
import { forget, isFinished, restore, spoilOf, wordsFor } from "./levels.js";
import { screenshot } from "./screenshot.js";
import { lastUsed, levels } from "./store.js";
import { busyWith, troubleWith } from "./tasks.js";

const MINUTE_MS = 60_000;
const DAY_MS = 24 * 60 * MINUTE_MS;

export function list() {
  const listed = [...levels.values()].sort((a, b) => b.dropped - a.dropped || a.id - b.id);
  const clear = button({ id: "clear", class: "quiet", onclick: () => discard(...listed) }, "Remove all");
  return html(
    "section",
    { class: "levels" },
    html("header", {}, html("h2", {}, "Your levels"), clear),
    html("ul", {}, listed.map(row)),
    html("p", { class: "soft" }, "They are kept in this browser only."),
  );
}

function discard(...gone) {
  if (gone.length > 1 && !confirm("Remove every level from this browser?")) return;
  forget(...gone);
  notifyRemoved(gone, "level", restore);
}

function row(level) {
  const { tone, title } = state(level);
  const when = [progress(level), timeAgo(lastUsed(level))].filter(Boolean).join(" · ");
  return html(
    "li",
    { class: "card" },
    html(
      "a",
      { id: `level-${level.id}`, href: `#${level.id}` },
      html("span", { class: "thumbnail", "aria-hidden": true }, thumbnail(level)),
      html(
        "span",
        { class: "about" },
        html("b", {}, level.name),
        html("span", { class: `state ${tone}` }, title),
        html("span", { class: "soft progress" }, when),
      ),
    ),
    iconButton("close", `Remove ${level.name}`, { class: "square quiet", onclick: () => discard(level) }),
  );
}

// Redrawing a thumbnail would decode its picture again each time that another level is answered.
const thumbnails = new WeakMap();

function thumbnail({ reading }) {
  if (!reading?.picture) return icon(reading ? "text" : "picture");
  if (!thumbnails.has(reading)) thumbnails.set(reading, screenshot(reading));
  return thumbnails.get(reading);
}

function state(level) {
  if (level.error) return { tone: "bad", title: sentence(level.error) };
  if (level.pack) return { tone: "plain", title: `A pack of ${level.pack.count} levels` };
  if (level.refusal)
    return {
      tone: "warn",
      title: level.reading.board.tubes.length ? "Check this board" : "No board was found",
    };
  if (level.draft) return { tone: "plain", title: "Being edited" };
  if (level.plan?.words) {
    const isWon = level.step && isFinished(level) && !level.plan.assumes;
    return isWon ? { tone: "good", title: "Finished" } : wordsFor(level);
  }
  const trouble = troubleWith(level);
  return trouble
    ? { tone: "bad", title: trouble.message }
    : { tone: "plain", title: busyWith(level) ?? "Waiting…" };
}

function progress(level) {
  const { plan, step } = level;
  if (!plan?.words || isFinished(level)) return null;
  const { answers, next } = plan.guide;
  if (next !== "done") return answers.length > 0 && `${plural(answers.length, "answer")} given`;
  if (!step) return "not started";
  return `at ${plan.move_word} ${step + 1}${spoilOf(level) === "all" ? ` of ${plan.moves.length}` : ""}`;
}

function timeAgo(time) {
  const words = new Intl.RelativeTimeFormat("en", { numeric: "auto" });
  const midnight = (moment) => new Date(moment).setHours(0, 0, 0, 0);
  const minutes = Math.floor((Date.now() - time) / MINUTE_MS);
  const days = Math.round((midnight(Date.now()) - midnight(time)) / DAY_MS);
  if (minutes < 1) return "just now";
  if (minutes < 60) return words.format(-minutes, "minute");
  return days ? words.format(-days, "day") : words.format(-Math.floor(minutes / 60), "hour");
}
