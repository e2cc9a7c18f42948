// The buttons under a refusal, for what cannot be put right by recolouring a cell.

import { setup } from "../api.js";
import { button, icon, openDialog } from "../dom.js";
import { forget } from "../levels.js";
import { typingForm } from "../typing.js";
import { askForKeys } from "./covers.js";
import { emptyTube, insertTube, tubeWithUnknownCover } from "./draft.js";
import { namedCover, tubeAt } from "./source.js";

export const remedies = (editor) => [nameCover(editor), addRoom(editor), editText(editor.level)].filter(Boolean);

function nameCover(editor) {
  const unknown = tubeWithUnknownCover(editor.draft);
  if (editor.level.reason !== "covered" && !unknown) return null;
  const onclick = () => {
    if (unknown) return askForKeys(editor, unknown - 1);
    const named = namedCover(editor.level);
    const tube = named ? tubeAt(editor.draft, named) : editor.cursor.tube;
    if (tube < 0) editor.addSuspect(named);
    else askForKeys(editor, tube);
  };
  const label = unknown ? `Say what covers tube ${unknown}` : "Say what the cover is";
  return button({ id: "cover", onclick }, icon("lock"), label);
}

/** For a board read with no free cell. It stays after one use, as most levels have two empty tubes. */
function addRoom(editor) {
  const { tubes } = editor.draft;
  const hadRoom = editor.level.reading.board.tubes.some(({ capacity, layers }) => layers.length < capacity);
  if (hadRoom || tubes.length >= setup.max_tubes) return null;
  const { cells, row } = tubes.at(-1);
  const onclick = () => editor.edit((draft) => insertTube(draft, tubes.length, emptyTube(cells.length, row)));
  return button({ id: "add-room", class: "quick", onclick }, icon("add"), "Empty tube");
}

function editText(level) {
  const onclick = () =>
    openDialog(
      "Edit the text",
      typingForm(level.text, level.name, () => forget(level)),
    );
  return level.text && button({ id: "edit-text", onclick }, icon("text"), "Edit the text");
}
