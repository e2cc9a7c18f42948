// What the guide asks: the colour that appeared, or what an opened tube holds. An earlier answer is corrected
// in the same form.

import { HIDDEN, chooseNewColour, colourButton, colourOf, swatch } from "../colours.js";
import { button, closeDialog, html, icon, iconButton, openDialog, plural, show, upTo } from "../dom.js";
import { revise, spoilOf, tell } from "../levels.js";

/** The question to show now, if any. One that was answered before has that answer as `given`. */
export function openQuestion(level) {
  const { guide, moves } = level.plan;
  const given = guide.answers[level.revising];
  if (given) return { ...given.question, given };
  return level.step === moves.length && (spoilOf(level) !== "verdict" || !moves.length)
    ? guide.question
    : null;
}

export function questionForm(level, question) {
  const { given } = question;
  const element = html("div", { id: "question", class: "stack question" });
  const form = {
    question,
    colours: level.plan.board.colours,
    carried: given?.carried,
    report: (what) =>
      tell(level, given ? { ...what, kind: "amend", answer: given.number, carried: form.carried } : what),
    show(heading, ...content) {
      const hadFocus = element.contains(document.activeElement);
      show(element, html("h2", {}, heading), given && earlierAnswer(level, given), content);
      if (hadFocus && !element.contains(document.activeElement))
        element.querySelector("button").focus({ preventScroll: true });
    },
  };
  const [only, other] = question.colours;
  if (question.kind === "contents") askContents(form, []);
  else if (!given && only && !other && !question.new_colour && question.max_units > 1)
    askUnits(form, only, true);
  else askColour(form);
  return element;
}

/** Leads to any earlier answer, if there is one. */
export const answersButton = (level, id) =>
  level.plan.guide.answers.length > 0 && button({ id, onclick: () => listAnswers(level) }, "Correct an answer");

function listAnswers(level) {
  const { guide, board } = level.plan;
  const item = (answer, index) => {
    const onclick = () => {
      closeDialog();
      revise(level, index);
      scrollTo(0, 0);
    };
    const label = html("span", {}, `${index + 1}. Tube ${answer.question.tube}`);
    return html(
      "li",
      {},
      button({ id: `answer-${index + 1}`, onclick }, label, answerText(answer, board.colours)),
    );
  };
  openDialog("Which answer was wrong?", html("ol", { class: "menu" }, guide.answers.map(item)));
}

const answerText = ({ layers, question }, colours) =>
  question.kind === "contents"
    ? layers.map((name) => swatch(name, colours))
    : [swatch(layers[0], colours), layers.length > 1 && ` ×${layers.length}`];

function earlierAnswer(level, given) {
  const { guide, board } = level.plan;
  const which = `Answer ${level.revising + 1} of ${guide.answers.length} was `;
  return html(
    "p",
    { id: "given", class: "soft" },
    which,
    answerText(given, board.colours),
    " Tap the right one.",
  );
}

/** What the counts rule out is faint, but can be tapped: the guide's refusal gives the reason. */
function askColour(form) {
  const { question, colours } = form;
  const answer = (colour) => form.report({ kind: "answer", colour, units: 1 });
  function choose(name, value) {
    form.colours = { ...colours, [name]: value };
    if (question.max_units === 1) answer(name);
    else askUnits(form, name, false);
  }
  const option = ([name, value], index) => {
    // A wrong answer distorts the counts, so they rule nothing out while one is corrected.
    const possible = question.given || question.colours.includes(name);
    const onclick = () => (possible ? choose(name, value) : answer(name));
    return colourButton(name, value, {
      id: `appeared-${index}`,
      class: possible ? "colour" : "colour unlikely",
      onclick,
    });
  };
  const mayBeNew = question.given || question.new_colour;
  const onclick = () => (mayBeNew ? chooseNewColour(colours, choose) : answer(null));
  const fresh = button({ id: "appeared-new", class: !mayBeNew && "unlikely", onclick }, "a new colour");
  form.show(
    question.text,
    html("div", { class: "palette" }, Object.entries(colours).map(option), fresh),
    carried(form),
  );
}

function askUnits(form, colour, known) {
  const { question, colours } = form;
  const option = (units) =>
    button({ id: `units-${units}`, onclick: () => form.report({ kind: "answer", colour, units }) }, units);
  const other = button(
    { id: "other-colour", class: "quiet", onclick: () => askColour(form) },
    "Another colour",
  );
  form.show(
    ["How many units of ", swatch(colour, colours), ` show on top of tube ${question.tube}?`],
    html("div", { class: "units" }, upTo(question.max_units).map(option)),
    known ? carried(form) : other,
  );
}

/** Some games pour hidden units along with a top of their colour, unseen. */
function carried(form) {
  const { given, pour, max_carried: most } = form.question;
  const told = given?.carried ?? 0;
  if (!most && !told) return null;
  const planned = pour.units - told;
  // An earlier answer is corrected together with its carry, so there the choice waits for the colour.
  function choose(more) {
    if (!given) return form.report({ kind: "carried", units: more });
    form.carried = more;
    askColour(form);
  }
  const option = (more) =>
    button(
      { id: `carried-${more}`, "aria-pressed": more === form.carried, onclick: () => choose(more) },
      plural(planned + more, "unit"),
    );
  return html(
    "details",
    { open: form.carried > 0 },
    html("summary", {}, `Did more than ${plural(planned, "unit")} of ${pour.colour} pour out?`),
    html("div", { class: "units" }, [...(given ? [0] : []), ...upTo(most + told)].map(option)),
  );
}

/** The tube is filled from the bottom, one tap a unit. */
function askContents(form, layers) {
  const { question, colours } = form;
  const add = (name) => layers.length < question.max_units && askContents(form, [...layers, name]);
  const option = (name, index) =>
    colourButton(name, colourOf(name, colours), { id: `appeared-${index}`, onclick: () => add(name) });
  const addNew = () =>
    chooseNewColour(colours, (name, value) => {
      form.colours = { ...colours, [name]: value };
      add(name);
    });
  const cell = (number) =>
    layers[number - 1] ? swatch(layers[number - 1], colours) : html("span", { class: "swatch vacant" });
  const remove = {
    id: "remove-layer",
    "aria-disabled": !layers.length,
    onclick: () => askContents(form, layers.slice(0, -1)),
  };
  const done = {
    id: "contents-done",
    class: layers.length > 0 && "primary",
    onclick: () => form.report({ kind: "opened", layers }),
  };
  form.show(
    question.text,
    html(
      "div",
      { class: "contents" },
      html(
        "p",
        { id: "layers", "aria-live": "polite" },
        html("small", { class: "soft" }, "bottom"),
        upTo(question.max_units).map(cell),
      ),
      iconButton("undo", "Remove the top unit", remove),
      button(done, layers.length ? "Done" : "Empty"),
    ),
    html(
      "div",
      { class: "palette repeatable" },
      [...Object.keys(colours), HIDDEN].map(option),
      button({ id: "appeared-new", onclick: addNew }, "a new colour"),
    ),
  );
}
