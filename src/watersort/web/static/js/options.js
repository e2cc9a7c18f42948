// Below the plan: how it is shown, the game's rules, the downloads and the way to the editor.

import { download } from "./api.js";
import { button, html, icon, notify, sentence, toggle } from "./dom.js";
import { edit, knownBoard, solve } from "./levels.js";
import { spoilChoice } from "./outcome.js";
import { changeSettings, settings } from "./store.js";

export function options(level, onchange) {
  const { plan } = level;
  const setNames = (names) => {
    changeSettings({ names });
    onchange();
  };
  // Other rules mean a new guide, which starts from the first position. So they are set before any answer.
  const underWay = plan.guide?.can_undo;
  const wholePours = toggle("whole-pours", "Only pours that fit whole", level.wholePours, (on) => {
    changeSettings({ wholePours: on });
    solve(level, { wholePours: on });
  });
  const spoils = settings.spoil === "verdict" && plan.moves.length > 0;
  return [
    spoilChoice(onchange),
    html(
      "div",
      {},
      toggle("names", "Name the colours", settings.names, setNames),
      plan.board.rules === "water" && !underWay && wholePours,
    ),
    html(
      "div",
      { class: "pair" },
      !spoils && button({ id: "save-sheet", onclick: () => saveSheet(level) }, icon("download"), "Picture"),
      button({ id: "save-text", onclick: () => saveText(level) }, icon("download"), "Text board"),
    ),
    button({ id: "edit", onclick: () => edit(level) }, icon("edit"), "Correct the board"),
    plan.extra_tubes > 0 &&
      !underWay &&
      button(
        { id: "no-extra", onclick: () => solve(level, { extraTubes: 0 }) },
        icon("subtract"),
        "Without extra tubes",
      ),
  ];
}

function save(level, route, body, suffix) {
  const stem = level.name.replace(/\.[a-z0-9]{3,4}$/i, "");
  download(route, body, stem + suffix).catch((error) => notify(sentence(error.message)));
}

/** With only the next pour on show, the sheet stops there too. */
function saveSheet(level) {
  const { scene, guide, ...plan } = level.plan;
  const hint = settings.spoil === "next" ? level.step + 1 : null;
  save(level, "sheet", { plan, reading: level.reading, hint }, ".solved.png");
}

const saveText = (level) => save(level, "text", { board: knownBoard(level) }, ".txt");
