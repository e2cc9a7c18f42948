// What survives a reload: the levels and the player's settings. They stay in this browser.

import { notify } from "./dom.js";

export const MAX_LEVELS = 100;
const STORE = "levels";

const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

const cannotKeep = () => notify("This browser is not keeping the page's data, so a reload will lose it.");

let database;

/** By id, oldest first. */
export const levels = new Map();

/** `spoil` is how much of a plan is shown: all, next or verdict. `wholePours` is what a new level starts with. */
export const settings = { spoil: "all", names: true, wholePours: false };

export async function load() {
  try {
    Object.assign(settings, JSON.parse(localStorage.getItem("settings")));
    // Players keep levels across upgrades, so a level may gain fields but never lose or change any.
    const opening = indexedDB.open("watersort");
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE, { keyPath: "id" });
    database = await result(opening);
    const kept = await result(database.transaction(STORE).objectStore(STORE).getAll());
    for (const level of kept) {
      const step = Math.min(Number(localStorage.getItem(`step-${level.id}`)), level.plan?.moves.length ?? 0);
      levels.set(level.id, { ...level, step });
    }
  } catch {
    cannotKeep();
  }
}

function write(change) {
  if (!database) return;
  const transaction = database.transaction(STORE, "readwrite");
  transaction.onabort = cannotKeep;
  change(transaction.objectStore(STORE));
  transaction.commit();
}

/** Add a level. Past the limit the oldest makes room, and the player is told. */
export function add(fields) {
  const level = { id: Math.max(Date.now(), ...[...levels.keys()].map((id) => id + 1)), ...fields };
  levels.set(level.id, level);
  if (levels.size > MAX_LEVELS) {
    remove(levels.values().next().value);
    notify(`The page holds ${MAX_LEVELS} levels, so the oldest made room.`);
  }
  save(level);
  return level;
}

export function save(level) {
  if (levels.has(level.id)) write((store) => store.put(level));
}

export function remove(level) {
  levels.delete(level.id);
  write((store) => store.delete(level.id));
  if (database) localStorage.removeItem(`step-${level.id}`);
}

/** How many of the plan's pours are made. It is kept apart, so that a step does not rewrite the picture. */
export function setStep(level, step) {
  level.step = step;
  if (database) localStorage.setItem(`step-${level.id}`, step);
}

export function changeSettings(changes) {
  Object.assign(settings, changes);
  if (database) localStorage.setItem("settings", JSON.stringify(settings));
}
