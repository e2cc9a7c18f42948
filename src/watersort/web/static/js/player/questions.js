// What the guide asks: the colour that appeared, or what an opened tube holds. An earlier answer is corrected
// in the same form.

import { HIDDEN, chooseNewColour, colourButton, colourOf, swatch } from "../colours.js";
import { button, html, iconButton, menu, openDialog, plural, upTo } from "../dom.js";
import { enter, revise, spoilOf, tell } from "../levels.js";

/** The question to show now, if any. One that was answered before has that answer as `given`. */
export function openQuestion(level) {
  const { guide, moves } = level.plan;
  const given = guide.answers[level.revising];
  if (given) return { ...given.question, given };
  return level.step === moves.length && (spoilOf(level) !== "verdict" || !moves.length)
    ? guide.question
    : null;
}

/** What has been tapped so far is the level's `entry`: `layers`, or a `colour` and a `carried`. */
export function questionForm(level, question) {
  const { given } = question;
  const [only, other] = question.colours;
  const known = !given && !other && !question.new_colour && question.max_units > 1 && only;
  const { colour = known, layers = [], carried = given?.carried, newColours } = level.entry ?? {};
  const form = {
    question,
    carried,
    colours: { ...level.plan.board.colours, ...newColours },
    enter: (fields) => enter(level, fields),
    report: (what) => tell(level, given ? { ...what, kind: "amend", answer: given.number, carried } : what),
    /** Offer the colours that the level lacks, and call `onchoose(name)`. */
    chooseNew: (onchoose) =>
      chooseNewColour(form.colours, (name, value) => {
        enter(level, { newColours: { ...newColours, [name]: value } });
        onchoose(name);
      }),
  };
  const askTop = () => (colour ? askUnits(form, colour, colour === known) : askColour(form));
  const [heading, ...content] = question.kind === "contents" ? askContents(form, layers) : askTop();
  const attributes = { id: "question", class: "stack question" };
  return html("div", attributes, html("h2", {}, heading), given && earlierAnswer(level, given), content);
}

/** Leads to any earlier answer, if there is one. */
export const answersButton = (level, id) =>
  level.plan.guide.answers.length > 0 && button({ id, onclick: () => listAnswers(level) }, "Correct an answer");

function listAnswers(level) {
  const { guide, board } = level.plan;
  const item = (answer, index) => {
    const open = () => {
      revise(level, index);
      scrollTo(0, 0);
    };
    const label = `${index + 1}. Tube ${answer.question.tube}`;
    return [`answer-${index + 1}`, open, label, answerText(answer, board.colours)];
  };
  openDialog("Which answer was wrong?", menu(guide.answers.map(item)));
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

/** A colour that the counts rule out is faint, but can be tapped, so that the server's refusal says why. */
function askColour(form) {
  const { question, colours } = form;
  const answer = (colour) => form.report({ kind: "answer", colour, units: 1 });
  const choose = (colour) => (question.max_units === 1 ? answer(colour) : form.enter({ colour }));
  const option = ([name, value], index) => {
    // A wrong answer distorts the counts, so they rule nothing out while one is corrected.
    const possible = question.given || question.colours.includes(name);
    const onclick = () => (possible ? choose(name) : answer(name));
    return colourButton(name, value, {
      id: `appeared-${index}`,
      class: possible ? "colour" : "colour unlikely",
      onclick,
    });
  };
  const mayBeNew = question.given || question.new_colour;
  const onclick = () => (mayBeNew ? form.chooseNew(choose) : answer(null));
  const fresh = button({ id: "appeared-new", class: !mayBeNew && "unlikely", onclick }, "a new colour");
  const palette = html("div", { class: "palette" }, Object.entries(colours).map(option), fresh);
  return [question.text, palette, carried(form)];
}

function askUnits(form, colour, known) {
  const { question, colours } = form;
  const option = (units) =>
    button({ id: `units-${units}`, onclick: () => form.report({ kind: "answer", colour, units }) }, units);
  const other = { id: "other-colour", class: "quiet", onclick: () => form.enter({ colour: null }) };
  return [
    ["How many units of ", swatch(colour, colours), ` show on top of tube ${question.tube}?`],
    html("div", { class: "units" }, upTo(question.max_units).map(option)),
    known && carried(form),
    button(other, "Another colour"),
  ];
}

/** Some games pour hidden units along with a top of their colour, unseen. */
function carried(form) {
  const { given, pour, max_carried: most } = form.question;
  const told = given?.carried ?? 0;
  if (!most && !told) return null;
  const planned = pour.units - told;
  // A correction sends the carried units together with the colour, so they are only noted until that is chosen.
  const choose = (units) => (given ? form.enter({ carried: units }) : form.report({ kind: "carried", units }));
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
  const add = (name) => layers.length < question.max_units && form.enter({ layers: [...layers, name] });
  const option = (name, index) =>
    colourButton(name, colourOf(name, colours), { id: `appeared-${index}`, onclick: () => add(name) });
  const cell = (number) =>
    layers[number - 1] ? swatch(layers[number - 1], colours) : html("span", { class: "swatch vacant" });
  const remove = {
    id: "remove-layer",
    "aria-disabled": !layers.length,
    onclick: () => form.enter({ layers: layers.slice(0, -1) }),
  };
  const done = {
    id: "contents-done",
    class: layers.length > 0 && "primary",
    onclick: () => form.report({ kind: "opened", layers }),
  };
  return [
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
      button({ id: "appeared-new", onclick: () => form.chooseNew(add) }, "a new colour"),
    ),
  ];
}
