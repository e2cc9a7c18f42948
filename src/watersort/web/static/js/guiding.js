// What a level with hidden layers asks of the player.

import { chooseNewColour, colourButton, swatch } from "./colours.js";
import { button, html, icon, plural, show } from "./dom.js";
import { chooseFiles } from "./files.js";
import { busyWith, showGuide, tell } from "./levels.js";

/** A second tap must not answer a question that the player has not seen yet. */
const report = (level, what) => () => busyWith(level) || tell(level, what);

const counts = (most) => Array.from({ length: most }, (_, index) => index + 1);

/** "What appeared in tube 5?": first the colour, then how many units, each only if there is a choice. */
export function question(level) {
  const { board, guide } = level.plan;
  const { text, colours, new_colour: mayBeNew, max_units: most } = guide.question;
  const element = html("div", { id: "question", class: "stack question" });
  const answer = (colour, units) => report(level, { kind: "answer", colour, units });
  const known = colours.length === 1 && !mayBeNew;

  function askUnits(name, value) {
    const units = (count) =>
      button({ id: `units-${count}`, class: "large", onclick: answer(name, count) }, count);
    const other = button({ id: "other-colour", class: "quiet", onclick: askColour }, "Another colour");
    show(
      element,
      html(
        "h2",
        {},
        "How many units of ",
        swatch(name, { [name]: value }),
        ` show on top of tube ${guide.question.tube}?`,
      ),
      html("div", { class: "units" }, counts(most).map(units)),
      known ? carried(level) : other,
    );
  }

  function choose(name, value) {
    if (most === 1) return answer(name, 1)();
    askUnits(name, value);
    element.querySelector("button").focus({ preventScroll: true });
  }

  // What the counts rule out is faint, but can be tapped: the guide's refusal gives the reason.
  function askColour() {
    const option = ([name, value], index) => {
      const possible = colours.includes(name);
      const onclick = possible ? () => choose(name, value) : answer(name, 1);
      return colourButton(name, value, {
        id: `appeared-${index}`,
        class: possible ? "colour" : "colour unlikely",
        onclick,
      });
    };
    const onclick = mayBeNew ? () => chooseNewColour(board.colours, choose) : answer(null, 1);
    const fresh = button(
      { id: "appeared-new", class: mayBeNew ? null : "unlikely", onclick },
      "a new colour",
    );
    const palette = html("div", { class: "palette" }, Object.entries(board.colours).map(option), fresh);
    const focused = element.contains(document.activeElement);
    show(element, html("h2", {}, text), palette, carried(level));
    if (focused) element.querySelector("button").focus({ preventScroll: true });
  }

  if (known && most > 1) askUnits(colours[0], board.colours[colours[0]]);
  else askColour();
  return element;
}

/** Some games pour hidden units along with a top of their colour, unseen. */
function carried(level) {
  const { moves, guide } = level.plan;
  const { colour, units } = moves.at(-1);
  if (!guide.question.max_carried) return null;
  const more = (count) =>
    button(
      { id: `carried-${count}`, onclick: report(level, { kind: "carried", units: count }) },
      plural(units + count, "unit"),
    );
  return html(
    "details",
    {},
    html("summary", {}, `Did more than ${plural(units, "unit")} of ${colour} pour out?`),
    html("div", { class: "units" }, counts(guide.question.max_carried).map(more)),
  );
}

export const restartButton = (level) =>
  button(
    { id: "restarted", class: "primary large", onclick: report(level, { kind: "restart" }) },
    icon("restart"),
    "I have restarted it",
  );

export function guideTools(level, ...more) {
  const { can_undo: canUndo, next } = level.plan.guide;
  const undo = { id: "undo", "aria-disabled": !canUndo, "aria-label": "Undo the last answer" };
  const fresh = {
    id: "fresh",
    "aria-label": "Give a fresh screenshot",
    onclick: () => chooseFiles(([file]) => showGuide(level, file)),
  };
  return html(
    "div",
    { class: "tools" },
    more,
    button({ ...undo, onclick: () => canUndo && report(level, { kind: "undo" })() }, icon("undo"), "Undo"),
    next !== "done" && button(fresh, icon("picture"), "Screenshot"),
  );
}
