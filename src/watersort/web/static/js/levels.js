// A level as the browser holds it. Views read a level's fields, and change them only through these functions.
//
//   name, dropped, touched   what the list shows
//   reading, or error        the file as the server read it; a typed one keeps its `text`, to be put right
//   pack                     for a file of many levels: its `text`, their `count`, and the `number` to open next
//   plan                     the server's last answer: the pours, their verdict, and the guide, which holds the
//                            level's first position and all that is known of it
//   step                     where the player is: how many of the plan's pours are made
//   spoil                    what they may see, if they chose that for this level
//   revising                 the index of the earlier answer that is open for correction
//   entry                    what has been tapped so far in answer to the open question
//   draft, cursor, edits     the board in the editor, its chosen cell, and its undo and redo stacks
//   refusal, reason          why the level went to the editor
//
// The page knows no rules. To change anything but its place, it sends the plan, the step and a report of what
// happened, and is given the next plan and the step in it.

import { ask, read, request, setup } from "./api.js";
import { notify, sentence } from "./dom.js";
import { draftOf } from "./editor/draft.js";
import { stemOf, textFile } from "./files.js";
import { MAX_LEVELS, add, lastUsed, levels, remove, save, savePlace, settings } from "./store.js";
import { busyWith, cancel, changed, clearTrouble, run, troubleWith } from "./tasks.js";

// How many files are sent at once: as many as the server reads in parallel.
const READERS = 2;
const MAX_KEPT_TEXT_BYTES = 20_000;
const MAX_EDITS = 300;

export const openLevel = () => levels.get(Number(location.hash.slice(1)));

function change(level, fields) {
  Object.assign(level, { touched: Date.now() }, fields);
  save(level);
  changed(level);
}

// Opening and removing

/** Each unread level's file and options, by id, so that a level that is restored can still be read. */
const unread = new Map();

const newLevel = (name, fields) => add({ name, dropped: Date.now(), ...fields });

/** One file opens at once. Several are listed, and read in order. */
export function openFiles(files, options) {
  const dropped = Date.now();
  const queue = files.slice(0, MAX_LEVELS).map((file) => newLevel(file.name, { dropped }));
  queue.forEach(({ id }, index) => unread.set(id, [files[index], options]));
  if (files.length > MAX_LEVELS)
    notify(`The page holds ${MAX_LEVELS} levels, so only the first ${MAX_LEVELS} were taken.`);
  location.hash = files.length === 1 ? queue[0].id : "";
  const reader = async () => {
    while (queue.length) await readLevel(queue.shift());
  };
  for (let count = 0; count < READERS; count++) reader();
  changed();
}

async function readLevel(level) {
  if (levels.get(level.id) !== level) return;
  const [file, options] = unread.get(level.id);
  await run(level, "Reading…", async (signal) => {
    const { status, message, reason, reading, levels: count } = await read(file, signal, options);
    const text = !options?.number && (await typedText(file));
    const pack = count && { count, text: await file.text(), number: 1 };
    signal.throwIfAborted();
    unread.delete(level.id);
    if (pack) change(level, { pack });
    else if (status === "error") change(level, { error: message, text });
    else if (status === "read") {
      change(level, { reading, text });
      return start(level, signal);
    } else change(level, { reading, refusal: message, reason, ...editorOn(reading.board) });
  });
}

/** What a typed board says, if it is short enough to be put right on the page. */
async function typedText(file) {
  const typed = file.type.startsWith("text/") || setup.typed_suffixes.some((end) => file.name.endsWith(end));
  const text = typed && file.size <= MAX_KEPT_TEXT_BYTES && (await file.text().catch(() => ""));
  return text && !text.includes("\0") ? text : null;
}

/** Open one level of a pack. The pack stays in the list, and offers the one after it next. */
export function openFromPack(level, number) {
  const { pack, name } = level;
  change(level, { pack: { ...pack, number: Math.min(number + 1, pack.count) } });
  openFiles([textFile(pack.text, `${stemOf(name)}, level ${number}`)], { number });
}

export async function openExample() {
  try {
    openFiles([new File([await (await request("example.png")).blob()], "Example")]);
  } catch ({ message }) {
    notify(message, "Try again", openExample);
  }
}

export const openBlank = () => (location.hash = newLevel("My board", editorOn(null)).id);

export function forget(...forgotten) {
  for (const level of forgotten) {
    cancel(level);
    remove(level);
  }
  changed();
}

export function restore(...forgotten) {
  for (const level of forgotten) resume(add(level));
  changed();
}

/** Whether the level's plan was stored by an earlier release, and has yet to be sent to the server. */
export const isOutdated = ({ plan }) => Boolean(plan) && plan.guide?.last_report === undefined;

/** Finish what was under way when the page was closed. */
export function resume(level) {
  // A draft of release 0.1.0 has no keys and no rows.
  for (const tube of level.draft?.tubes ?? []) if (!tube.keys) Object.assign(tube, { row: 0, keys: {} });
  if (isOutdated(level)) {
    return run(level, "Opening…", async (signal) => {
      const plan = await advise(level, null, signal);
      // The record stays as it is, so that nothing is lost.
      if (plan.status === "error") return refused(plan);
      change(level, { plan, step: plan.step, touched: lastUsed(level), past: null });
    });
  }
  if (level.plan || level.draft || level.error || level.pack) return;
  if (level.reading) return run(level, "Solving…", (signal) => start(level, signal));
  if (unread.has(level.id)) return readLevel(level);
  level.error = "the page that was reading this file was closed, or is in another tab; choose it again";
}

// Planning

const refused = ({ message }) => ({ message: sentence(message) });

/** The server's answer to `report`. A level with no plan yet starts from the report's board, or its reading. */
export function advise(level, report, signal) {
  const { plan, step, reading, past, wholePours } = level;
  const fresh = report ? { board: report.board } : { board: reading?.board, saved: reading?.saved };
  // Only a level of release 0.2.0 has a `past`, which becomes the undo log on the server's side.
  const held = plan ? { plan, step, report, past: past?.map((place) => [place.plan, place.step]) } : fresh;
  return ask("level", { ...held, whole_pours: wholePours ?? settings.wholePours }, signal);
}

/** Get the first plan. A board that the server refuses opens in the editor. */
async function start(level, signal) {
  const plan = await advise(level, null, signal);
  if (plan.status !== "error") return follow(level, plan, signal);
  change(level, { refusal: plan.message, ...editorOn(level.reading.board) });
}

/** Go on with this plan. On an open level it is drawn first, so that words and picture change together. */
async function follow(level, plan, signal) {
  if (level === openLevel()) await fetchDrawings(level, plan, signal);
  change(level, movedOn(plan));
}

const movedOn = (plan) => ({ plan, step: plan.step, revising: null, entry: null });

/** Tell the guide what happened in the game or, with no report, ask it again. */
export function tell(level, report = { kind: "again" }) {
  // A second tap must not answer a question that the player has not seen yet.
  if (busyWith(level)) return;
  return run(level, "Planning…", async (signal) => {
    const plan = await advise(level, report, signal);
    return plan.status === "error" ? refused(plan) : follow(level, plan, signal);
  });
}

/** Find the player's place from a screenshot. After a win, one that does not fit opens as a new level. */
export const locate = (level, file) =>
  run(level, "Reading…", async (signal) => {
    const seen = await read(file, signal);
    if (seen.status === "error") return seen.levels ? openFiles([file]) : refused(seen);
    const { board, saved, sheet } = seen.reading;
    if (sheet) return openFiles([file]); // it shows a plan, not where the player is
    const doubted = seen.status !== "read";
    const plan = await advise(level, { kind: "see", board, saved, doubted }, signal);
    if (plan.status !== "error") return follow(level, plan, signal);
    return isFinished(level) && !doubted ? openFiles([file]) : { ...refused(doubted ? seen : plan), file };
  });

export const isFinished = ({ plan, step }) => plan.guide.next === "done" && step === plan.moves.length;

// Drawings are large, and the server can make them again, so they are not stored.

const drawings = new WeakMap();

/** The `frames` of the level's plan and, at a dead end, those of the position to go `back` to. */
export const drawingsOf = (level) => drawings.get(level.plan);

async function fetchDrawings({ reading }, plan, signal) {
  const { guide, words, ...pours } = plan;
  const drawn = await ask("frames", { plan: pours, reading, back_to: guide.back_to }, signal);
  if (drawn.status === "error") throw new Error(sentence(drawn.message));
  drawings.set(plan, drawn);
}

/** Fetch what the level lacks to be shown, unless a task is running, is queued or has failed. */
export function prepare(level) {
  if (busyWith(level) || troubleWith(level) || unread.has(level.id)) return;
  if (!level.plan || isOutdated(level)) resume(level);
  else run(level, "Drawing…", (signal) => fetchDrawings(level, level.plan, signal));
}

// The player's place

function move(level, fields) {
  Object.assign(level, fields, { touched: Date.now() });
  savePlace(level);
  changed(level);
}

export function goTo(level, step) {
  if (busyWith(level)) return;
  clearTrouble(level);
  move(level, { step: Math.max(0, Math.min(step, level.plan.moves.length)), revising: null, entry: null });
}

export const spoilOf = (level) => level.spoil ?? settings.spoil;

export const setSpoil = (level, spoil) => move(level, { spoil });

/** The verdict, giving away no more than the player wants: a `tone`, an `icon`, a `title` and `details`. */
export const wordsFor = (level, plan = level.plan) => plan.words[spoilOf(level)];

/** Open the answer at `index` for correction, or with null leave the answers as they are. */
export function revise(level, index) {
  clearTrouble(level);
  move(level, { revising: index, entry: null });
}

export function enter(level, fields) {
  clearTrouble(level); // "Try again" would send the answer as it was before
  move(level, { entry: { ...level.entry, ...fields } });
}

/** Whether Undo takes back the last report. Not after further steps, or the player would lose their place. */
const takesBack = ({ plan, step, revising }) =>
  revising == null && step === plan.step && ![null, "answer", "opened"].includes(plan.guide.last_report);

/** The index of the answer before the one that is open for correction, or of the last one. */
const earlierAnswer = ({ plan, revising }) => (revising ?? plan.guide.answers.length) - 1;

export const canUndo = (level) => takesBack(level) || earlierAnswer(level) >= 0;

/** Take back the last report. An answer is opened for correction instead, as the game has moved on since. */
export function undo(level) {
  if (takesBack(level)) tell(level, { kind: "undo" });
  else if (canUndo(level) && !busyWith(level)) revise(level, earlierAnswer(level));
}

// The editor

const editorOn = (board) => ({ draft: draftOf(board), cursor: null });

/** Open the editor on the first position, with all that was learnt. */
export const edit = (level) =>
  run(level, "Opening…", async () => change(level, editorOn(level.plan.guide.learnt)));

export const moveCursor = (level, cursor) => move(level, { cursor });

const editsOf = (level) => ({ undo: [], redo: [], ...level.edits });
const snapshot = ({ draft, cursor }) => structuredClone({ draft, cursor });
const withEdit = (level) => ({ undo: [...editsOf(level).undo, snapshot(level)].slice(-MAX_EDITS), redo: [] });

/** `alter` changes the draft, and may return the cell to choose next. */
export function editDraft(level, alter) {
  const edits = withEdit(level);
  change(level, { edits, cursor: alter(level.draft) ?? level.cursor });
}

/** `way` is "undo" or "redo". */
export function retrace(level, way) {
  const edits = editsOf(level);
  if (!edits[way].length) return;
  edits[way === "undo" ? "redo" : "undo"].push(snapshot(level));
  change(level, { edits, ...edits[way].pop() });
}

/** Leave the editor. What is discarded stays on its undo stack. */
export function discardDraft(level) {
  const altered = JSON.stringify(level.draft) !== JSON.stringify(draftOf(level.plan.guide.learnt));
  change(level, { edits: altered ? withEdit(level) : level.edits, draft: null });
  if (!altered) return;
  notify("The changes were discarded.", "Undo", async () => {
    await edit(level);
    retrace(level, "undo");
  });
}

/** Leave the editor with the plan for its board. */
export const adopt = (level, plan) =>
  change(level, { ...movedOn(plan), draft: null, edits: null, refusal: null });
