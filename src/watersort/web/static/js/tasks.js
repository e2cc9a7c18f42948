// What the server is being asked about each level. A level has one task at a time, and any task that fails
// can be tried again.

const tasks = new WeakMap();
const troubles = new WeakMap();

let listener = () => {};

/** Call `onchange(level)` whenever a level or its task changes, and with no level when the list does. */
export const watch = (onchange) => (listener = onchange);
export const changed = (level) => listener(level);

/** The label of the level's task ("Reading…"), if it has one. */
export const busyWith = (level) => tasks.get(level)?.label;

/** Why the last task came to nothing: a `message`, and perhaps a way to `retry` or the `file` that it was given. */
export const troubleWith = (level) => troubles.get(level);

export const clearTrouble = (level) => troubles.delete(level);

export function cancel(level) {
  tasks.get(level)?.controller.abort();
  tasks.delete(level);
  troubles.delete(level);
}

/** A task's signal is aborted however the task ends. */
const endOf = ({ controller }) => new Promise((resolve) => controller.signal.addEventListener("abort", resolve));

/** Run `work(signal)` after the level's earlier tasks. What it returns becomes `troubleWith(level)`. */
export async function run(level, label, work) {
  while (tasks.has(level)) await endOf(tasks.get(level));
  clearTrouble(level);
  const controller = new AbortController();
  tasks.set(level, { label, controller });
  // The request goes first, so that the server works while the page is redrawn.
  const working = work(controller.signal);
  changed(level);
  const retry = () => busyWith(level) || run(level, label, work);
  const trouble = await working.catch(({ message }) => ({ message, retry }));
  if (controller.signal.aborted) return;
  cancel(level);
  if (trouble) troubles.set(level, trouble);
  changed(level);
}
