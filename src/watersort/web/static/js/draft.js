// A board being edited. Unlike a board, it has every cell (null when empty), so it may have gaps.

import { setup } from "./api.js";

const BLANK_TUBES = 7;
const BLANK_COLOURS = 12;

export const emptyTube = (capacity) => ({ cells: Array(capacity).fill(null), box: null });

/** With no tubes to start from, the draft is a blank board with the commonest colours to hand. */
export function draftOf(board) {
  if (!board?.tubes.length) {
    const colours = Object.fromEntries(Object.entries(setup.colours).slice(0, BLANK_COLOURS));
    return { rules: "water", colours, tubes: Array.from({ length: BLANK_TUBES }, () => emptyTube(4)) };
  }
  const tubes = board.tubes.map(({ capacity, layers, box }) => ({
    cells: Array.from({ length: capacity }, (_, level) => layers[level] ?? null),
    box,
  }));
  return { rules: board.rules, colours: { ...board.colours }, tubes };
}

export function boardOf(draft) {
  const tubes = draft.tubes.map(({ cells, box }) => ({
    capacity: cells.length,
    layers: cells.filter(Boolean),
    box,
  }));
  const used = new Set(tubes.flatMap((tube) => tube.layers));
  const colours = Object.fromEntries(Object.entries(draft.colours).filter(([name]) => used.has(name)));
  return { rules: draft.rules, colours, tubes };
}

/** The number of the first tube with liquid above an empty cell, or 0. */
export const tubeWithGap = (draft) =>
  draft.tubes.findIndex(({ cells }) => cells.some((cell, level) => cell && cells[level - 1] === null)) + 1;

/** The tubes' indexes, in the rows that they have in the screenshot. */
export function rowsOf(draft) {
  const rows = [[]];
  let lastX = -Infinity;
  draft.tubes.forEach(({ box }, index) => {
    if (box && box[0] < lastX) rows.push([]);
    lastX = box?.[0] ?? lastX;
    rows.at(-1).push(index);
  });
  return rows;
}
