// The screenshot beside the draft, with the chosen cell and the reader's doubts marked on it.

import { html, iconButton, show, svg } from "../dom.js";
import { rectangle, screenshot, tubeNumber } from "../screenshot.js";
import { isAt } from "./tubes.js";

/** A draft's tube as the reader had it. Tubes are matched by their box, as edits renumber them. */
function asRead({ reading }, { box }) {
  const index = box ? reading.board.tubes.findIndex((tube) => String(tube.box) === String(box)) : -1;
  return { number: index + 1, cells: reading.cells[index] ?? [], layers: reading.board.tubes[index]?.layers };
}

/** The cells that the reader doubted and the player has not changed, the most doubtful first. */
export function doubtsOf(level) {
  if (!level.refusal) return [];
  const read = level.draft.tubes.map((tube) => asRead(level, tube));
  return level.reading.doubts.flatMap(([number, height]) => {
    const tube = read.findIndex((seen) => seen.number === number);
    const unchanged =
      tube >= 0 && level.draft.tubes[tube].cells[height] === (read[tube].layers[height] ?? null);
    return unchanged ? [{ tube, level: height }] : [];
  });
}

const holdsMiddleOf = ([left, top, across, down], [x, y, width, height]) =>
  Math.abs(x + width / 2 - left - across / 2) < across / 2 &&
  Math.abs(y + height / 2 - top - down / 2) < down / 2;

/** The index of the draft's tube at this box of the screenshot, or -1. */
export const tubeAt = (draft, box) => draft.tubes.findIndex((tube) => tube.box && holdsMiddleOf(box, tube.box));

/** For a refusal of a covered tube: the box that it names, which is the first of the suspects. */
export const namedCover = ({ reason, reading }) => (reason === "covered" ? reading.suspects[0] : undefined);

/** The places where the reader suspects a tube, and the draft has none. */
const suspectsOf = ({ refusal, reading, draft }) =>
  refusal ? reading.suspects.filter((box) => tubeAt(draft, box) < 0) : [];

export class Source {
  #marks = svg("g");
  element = html("section", { class: "card source" });

  constructor(editor) {
    this.editor = editor;
    this.#frame(true);
  }

  /** Show the screenshot `whole` or cropped. It starts whole, since a missed tube may be anywhere. */
  #frame(whole) {
    const { reading } = this.editor.level;
    const zoom = { id: "zoom", "aria-pressed": !whole, onclick: () => this.#frame(!whole) };
    show(
      this.element,
      screenshot(reading, { whole }, this.#marks),
      reading.board.tubes.length > 0 && iconButton("zoom", "Zoom in on the tubes", zoom),
    );
  }

  draw(doubts) {
    const { editor } = this;
    const { level, cursor } = editor;
    const marks = level.draft.tubes.map((tube, index) => {
      const spot = (box, height) => {
        const here = isAt(index, height);
        const kind = `spot ${here(cursor) ? "selected" : ""} ${doubts.some(here) ? "doubtful" : ""}`;
        return rectangle(box, { class: kind, onclick: () => editor.select({ tube: index, level: height }) });
      };
      return [asRead(level, tube).cells.map(spot), tube.box && tubeNumber(index + 1, tube.box)];
    });
    const missed = suspectsOf(level);
    const suspect = (box) =>
      rectangle(box, {
        class: "spot doubtful suspect",
        onclick: () => missed.includes(box) && editor.addSuspect(box),
      });
    show(this.#marks, level.refusal && level.reading.suspects.map(suspect), marks);
  }
}
