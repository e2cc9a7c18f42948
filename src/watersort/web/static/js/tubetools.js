// The editor's tools for all but the colours: capacities, adding and removing tubes, and the rules.

import { setup } from "./api.js";
import { button, choice, html, icon, iconButton } from "./dom.js";
import { draftOf, emptyTube } from "./draft.js";

/** The tools for the tube at `index`. Each hands `edit` a change, which may return the cell to choose next. */
export function tubeTools(draft, index, edit) {
  const { tubes } = draft;
  const { cells } = tubes[index];
  const [number, capacity] = [index + 1, cells.length];
  const action = (id, possible, change) => ({
    id,
    "aria-disabled": !possible,
    onclick: () => possible && edit(change),
  });
  const smaller = action("smaller", capacity > 1, () => {
    cells.pop();
  });
  const larger = action("larger", capacity < setup.max_capacity, () => {
    cells.push(null);
  });
  const uneven = tubes.some((tube) => tube.cells.length !== capacity);
  const alike = action("alike", uneven, () => {
    for (const tube of tubes) tube.cells = cells.map((_, level) => tube.cells[level] ?? null);
  });
  const add = (side, tube) => {
    const adds = action(`add-${side}`, tubes.length < setup.max_tubes, () => {
      tubes.splice(tube, 0, emptyTube(capacity));
      return { tube, level: 0 };
    });
    return button(
      { ...adds, "aria-label": `Add a tube ${side} tube ${number}` },
      icon("add"),
      `Tube ${side}`,
    );
  };
  const remove = action("remove-tube", tubes.length > 1, () => {
    tubes.splice(index, 1);
  });
  const anyLiquid = tubes.some((tube) => tube.cells.some(Boolean));
  const blank = action("start-blank", anyLiquid, () => {
    Object.assign(draft, draftOf(null));
    return { tube: 0, level: 0 };
  });
  const setRules = (rules) =>
    edit(() => {
      draft.rules = rules;
    });
  return [
    html(
      "div",
      { class: "capacity" },
      html("span", {}, `Tube ${number} holds`),
      iconButton("subtract", "One cell fewer", smaller),
      html("b", {}, capacity),
      iconButton("add", "One cell more", larger),
      button({ ...alike, "aria-label": `Make all tubes hold ${capacity}` }, "For all"),
    ),
    html(
      "div",
      { class: "tools" },
      add("before", index),
      add("after", index + 1),
      button({ ...remove, "aria-label": `Remove tube ${number}` }, icon("trash"), "Remove"),
    ),
    choice("rules", "The tubes hold", { water: "Liquid", balls: "Balls" }, draft.rules, setRules),
    button(blank, icon("restart"), "Start from a blank board"),
  ];
}
