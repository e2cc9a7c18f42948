// A level's life: read, planned, corrected, guided. Views call these, and are redrawn through `watch`.
//
// A level has a `name`, and gains a `reading` (or an `error`), a `board` and its `plan`. While it is being
// edited it has a `draft`, and a `refusal` if the reader sent it there.

import { ask, read } from "./api.js";
import { notify, sentence } from "./dom.js";
import { draftOf } from "./draft.js";
import { MAX_LEVELS, add, levels, remove, save, setStep, settings } from "./store.js";

// As many as the server reads at once.
const READERS = 2;

let changed = () => {};
export const watch = (listener) => (changed = listener);

const tasks = new WeakMap();
const troubles = new WeakMap();

/** What the server is being asked about a level ("Reading…"), if anything. */
export const busyWith = (level) => tasks.get(level)?.label;

/** Why the last request came to nothing: `{ message, retry }`, or `{ message, file }` for a stray screenshot. */
export const troubleWith = (level) => troubles.get(level);

function cancel(level) {
  tasks.get(level)?.controller.abort();
  tasks.delete(level);
  troubles.delete(level);
}

/** Run `work(signal)` as the level's one task. If the server cannot be reached, it can be tried again. */
async function run(level, label, work) {
  cancel(level);
  const controller = new AbortController();
  tasks.set(level, { label, controller });
  // The request goes first, so that the server works while the page is redrawn.
  const working = work(controller.signal);
  changed(level);
  const trouble = await working.catch((error) => ({
    message: error.message,
    retry: () => run(level, label, work),
  }));
  if (controller.signal.aborted) return;
  tasks.delete(level);
  if (trouble) troubles.set(level, trouble);
  changed(level);
  save(level);
}

const newLevel = (name, fields) =>
  add({ name, dropped: Date.now(), wholePours: settings.wholePours, extraTubes: 0, ...fields });

/** One file opens at once. Several are listed, and read in order. */
export function openFiles(files) {
  if (files.length > MAX_LEVELS)
    notify(`The page holds ${MAX_LEVELS} levels, so only the first ${MAX_LEVELS} were taken.`);
  const dropped = Date.now();
  const queue = files.slice(0, MAX_LEVELS).map((file) => [newLevel(file.name, { dropped }), file]);
  const [[first]] = queue;
  const reader = async () => {
    while (queue.length) await readLevel(...queue.shift());
  };
  for (let count = 0; count < READERS; count++) reader();
  location.hash = files.length === 1 ? first.id : "";
  changed();
}

async function readLevel(level, file) {
  if (!levels.has(level.id)) return;
  await run(level, "Reading…", async (signal) => {
    const { status, message, reading } = await read(file, signal);
    if (status === "error") level.error = message;
    else if (status === "read") await solve(Object.assign(level, { reading, board: reading.board }));
    else Object.assign(level, { reading, refusal: message, draft: draftOf(reading.board) });
  });
}

export async function openExample() {
  try {
    openFiles([new File([await (await fetch("example.png")).blob()], "Example")]);
  } catch {
    notify("The example could not be fetched. Check that “watersort serve” is still running.");
  }
}

export const openBlank = () => (location.hash = newLevel("My board", { draft: draftOf(null) }).id);

export function forget(level) {
  cancel(level);
  remove(level);
  changed();
}

/** After a reload: finish what was under way. A file that had not been read is gone. */
export function resume() {
  for (const level of levels.values()) {
    if (level.plan || level.draft || level.error) continue;
    if (level.board) solve(level);
    else level.error = "the page was closed before this file was read; choose it again";
  }
}

export function planFor({ board, wholePours, extraTubes, reading }, signal) {
  const options = { whole_pours: wholePours, extra_tubes: extraTubes, background: reading?.background };
  return ask("solve", { board, ...options }, signal);
}

function follow(level, plan, step = 0) {
  level.plan = plan;
  setStep(level, step);
}

/** Plan afresh, with `changes` to the board or the options. A board that is no level goes to the editor. */
export function solve(level, changes = {}) {
  if (!level.plan) save(level);
  return run(level, "Solving…", async (signal) => {
    const plan = await planFor({ ...level, ...changes }, signal);
    if (plan.status !== "error") follow(Object.assign(level, changes), plan);
    else if (level.plan) return { message: sentence(plan.message) };
    else Object.assign(level, { refusal: plan.message, draft: draftOf(level.board) });
  });
}

const heights = (plan) => String(plan.board.tubes.map((tube) => tube.layers.length));
const sameStart = (plan, other) => heights(plan) === heights(other);

async function advise(level, report, signal) {
  const body = { state: level.plan.guide.state, report, background: level.reading?.background };
  const plan = await ask("guide", body, signal);
  if (plan.status === "error") return { message: sentence(plan.message) };
  // An undo, or a pour that took more along, leaves a question open about pours that are already made.
  const made = report?.kind === "undo" || (report?.kind === "carried" && sameStart(plan, level.plan));
  follow(level, plan, made && plan.guide.question ? plan.moves.length : 0);
}

/** Tell the guide what happened in the game, or with no report ask it again. */
export const tell = (level, report) => run(level, "Planning…", (signal) => advise(level, report, signal));

/** Show the guide a fresh screenshot of its level. */
export const showGuide = (level, file) =>
  run(level, "Reading…", async (signal) => {
    const { status, message, reading } = await read(file, signal);
    if (status !== "read") return { message: sentence(message) };
    const trouble = await advise(level, { kind: "see", board: reading.board }, signal);
    return trouble && { ...trouble, file };
  });

/** The level's first position, with every layer that has been learnt but without the tubes added to it. */
export function knownBoard({ plan, board }) {
  if (!plan?.guide) return board;
  const { learnt } = plan.guide;
  return { ...learnt, tubes: learnt.tubes.slice(0, learnt.tubes.length - plan.extra_tubes) };
}

export function edit(level) {
  cancel(level);
  level.draft = draftOf(knownBoard(level));
  save(level);
  changed(level);
}

export function stopEditing(level) {
  level.draft = level.refusal = null;
  save(level);
  changed(level);
}

/** Leave the editor with this board and its plan. */
export function adopt(level, board, plan) {
  follow(Object.assign(level, { board, extraTubes: 0 }), plan);
  stopEditing(level);
}
