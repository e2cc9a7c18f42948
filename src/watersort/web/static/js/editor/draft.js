// A board being edited. Unlike a board, it has every cell (null when empty), so it may have gaps.
// Each tube has its `cells`, its `box` in the screenshot, its `row`, the `keys` of a special tube and, unless it
// was added here, its `origin`: its number when the editor opened.

import { setup } from "../api.js";

const BLANK_ROWS = [4, 3];
const BLANK_CAPACITY = 4;
const BLANK_COLOURS = 12;
const LOCKS = ["opens_with", "opens_after", "opens_beside"];

export const emptyTube = (capacity, row) => ({ cells: Array(capacity).fill(null), box: null, row, keys: {} });

const rowOfEach = (rows) => rows.flatMap((count, row) => Array(count).fill(row));

/** With no tubes to start from, the draft is a blank board with the commonest colours to hand. */
export function draftOf(board) {
  if (!board?.tubes.length) {
    const colours = Object.fromEntries(Object.entries(setup.colours).slice(0, BLANK_COLOURS));
    const tubes = rowOfEach(BLANK_ROWS).map((row) => emptyTube(BLANK_CAPACITY, row));
    return { rules: "water", colours, tubes };
  }
  const rows = rowOfEach(board.rows ?? [board.tubes.length]);
  const tubes = board.tubes.map(({ capacity, layers, box, ...keys }, index) => ({
    cells: Array.from({ length: capacity }, (_, level) => layers[level] ?? null),
    box,
    row: rows[index],
    keys,
    origin: index + 1,
  }));
  return { rules: board.rules, colours: { ...board.colours }, tubes };
}

export function boardOf(draft) {
  const tubes = draft.tubes.map(({ cells, box, keys }) => ({
    capacity: cells.length,
    layers: keys.covered ? [] : cells.filter(Boolean),
    box,
    ...keys,
  }));
  const used = new Set(tubes.flatMap((tube) => [...tube.layers, tube.opens_with, tube.only]));
  const colours = Object.fromEntries(Object.entries(draft.colours).filter(([name]) => used.has(name)));
  const rows = rowsOf(draft).map((row) => row.length);
  // A single row is sent as no layout, so that the server may wrap it if it is too long to draw.
  return { rules: draft.rules, colours, tubes, rows: rows.length > 1 ? rows : null };
}

/** The tubes' indexes, row by row. */
export function rowsOf({ tubes }) {
  const rows = [];
  tubes.forEach(({ row }, index) => {
    if (!index || row !== tubes[index - 1].row) rows.push([]);
    rows.at(-1).push(index);
  });
  return rows;
}

const hasGap = ({ cells, keys }) =>
  !keys.covered && cells.some((cell, level) => cell && cells[level - 1] === null);

/** The number of the first tube with liquid above an empty cell, or 0. */
export const tubeWithGap = (draft) => draft.tubes.findIndex(hasGap) + 1;

/** The number of the first covered tube of which it is not known what opens it, or 0. */
export const tubeWithUnknownCover = (draft) =>
  draft.tubes.findIndex(({ keys }) => keys.covered && !LOCKS.some((key) => keys[key])) + 1;

/** The cell after (`way` 1) or before (-1) this one, up each tube in turn. Covered tubes are passed over. */
export function cellBeside({ tubes }, { tube, level }, way) {
  if (!tubes[tube].keys.covered && level + way in tubes[tube].cells) return { tube, level: level + way };
  do tube += way;
  while (tubes[tube]?.keys.covered);
  return tubes[tube] && { tube, level: way > 0 ? 0 : tubes[tube].cells.length - 1 };
}

/** The numbers of the tubes to the left and right of this one in its row. */
export const neighboursOf = ({ tubes }, index) =>
  [index - 1, index + 1].filter((other) => tubes[other]?.row === tubes[index].row).map((other) => other + 1);

/** Call `rearrange`, which inserts or removes tubes, and keep each `opens_beside` on the same tubes. */
function keepingNumbers({ tubes }, rearrange) {
  const before = [...tubes];
  rearrange();
  for (const { keys } of tubes.filter(({ keys }) => keys.opens_beside)) {
    keys.opens_beside = keys.opens_beside.map((n) => tubes.indexOf(before[n - 1]) + 1).filter(Boolean);
    if (!keys.opens_beside.length) delete keys.opens_beside;
  }
}

export const removeTube = (draft, index) => keepingNumbers(draft, () => draft.tubes.splice(index, 1));

/** A tube that comes between a plaster case and its neighbour is the neighbour from now on. Returns its cell. */
export function insertTube(draft, index, tube) {
  const { tubes } = draft;
  const cased = tubes.filter(({ keys }, at) => keys.opens_beside?.join() === neighboursOf(draft, at).join());
  keepingNumbers(draft, () => tubes.splice(index, 0, tube));
  for (const each of cased) each.keys.opens_beside = neighboursOf(draft, tubes.indexOf(each));
  return { tube: index, level: 0 };
}

/** Add the tube that stands at `box` in the screenshot, in reading order. Returns its cell. */
export function addTubeAt(draft, box, capacity, keys) {
  const { tubes } = draft;
  const [x, y, , height] = box;
  const beside = tubes.filter(
    (tube) => tube.box && Math.abs(tube.box[1] + tube.box[3] / 2 - y - height / 2) < height / 2,
  );
  const follows = (tube) => tube.box && (beside.includes(tube) ? tube.box[0] > x : tube.box[1] > y);
  const index = tubes.some(follows) ? tubes.findIndex(follows) : tubes.length;
  // `row` only groups adjacent tubes, so any unused number starts a new row.
  const row = beside[0]?.row ?? Math.max(-1, ...tubes.map((tube) => tube.row)) + 1;
  return insertTube(draft, index, { ...emptyTube(capacity, row), box, keys });
}
