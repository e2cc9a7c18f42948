// Typing a board in the editor.

import { HIDDEN } from "../colours.js";
import { isUndoKey } from "../dom.js";
import { retrace } from "../levels.js";
import { cellBeside } from "./draft.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/** The editor's listener for key presses. */
export function keyboard(editor) {
  // A letter that several colours start with stays on its cell, so that it can be pressed again for the next
  // of them. Any other colour, or Space, then goes on from that cell as if the cursor had moved.
  let waiting = null;

  const waitsHere = () => waiting && JSON.stringify(waiting.at) === JSON.stringify(editor.cursor);

  function type(letter, names) {
    const moveOn = waitsHere() && waiting.letter !== letter;
    const at = (moveOn && editor.nextEmpty(editor.cursor)) || editor.cursor;
    const now = editor.cellAt(at);
    const filling = !now || (waitsHere() && !moveOn);
    editor.recolour(names[(names.indexOf(now) + 1) % names.length], { at, stay: names.length > 1 });
    return filling && names.length > 1 ? { letter, at } : null;
  }

  /** As in text, Backspace in an empty cell takes the one before it. */
  function backspace() {
    const { cursor, draft } = editor;
    editor.recolour(null, { at: (!editor.cellAt(cursor) && cellBeside(draft, cursor, -1)) || cursor });
  }

  /** Act on a key. Returns the letter that now waits, null if none does, or undefined if the key is not ours. */
  function act({ key, target }) {
    const { tube, level } = editor.cursor;
    const letter = key.toLowerCase();
    const names = [...Object.keys(editor.draft.colours), HIDDEN].filter((name) =>
      name.toLowerCase().startsWith(letter),
    );
    const onControl = target.closest("button:not(.cell), .curtain, a, input");
    if (key in ARROWS && !target.closest("input"))
      editor.select({ tube: tube + ARROWS[key][0], level: level + ARROWS[key][1] });
    else if (key === "Enter" && !onControl) editor.finish();
    else if (key === " " && !onControl)
      editor.select(cellBeside(editor.draft, editor.cursor, 1) ?? editor.cursor);
    else if (key === "Backspace") backspace();
    else if (key === "Delete" || key === "0") editor.recolour(null);
    else return [...key].length === 1 && names.length ? type(letter, names) : undefined;
    return null;
  }

  return (event) => {
    if (event.target.closest("dialog")) return;
    const redo = (isUndoKey(event) && event.shiftKey) || (event.ctrlKey && event.key === "y");
    let result = null;
    if (redo || isUndoKey(event)) retrace(editor.level, redo ? "redo" : "undo");
    else if (event.ctrlKey || event.metaKey || event.altKey) return;
    else result = act(event);
    if (result === undefined) return;
    waiting = result;
    event.preventDefault();
  };
}
