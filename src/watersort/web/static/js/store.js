// What survives a reload: the levels and the player's settings. They stay in this browser, and all of its
// tabs show the same ones.
//
// A level is one record in IndexedDB. Its place (the fields in PLACE) changes with every tap, so it is also
// kept in localStorage, which is written at once and without the screenshot.

import { notify } from "./dom.js";

export const MAX_LEVELS = 100;
const STORE = "levels";
const PLACE = ["revision", "step", "spoil", "revising", "cursor", "touched"];

/** By id, oldest first. */
export const levels = new Map();

/** `spoil` (all, next or verdict) and `wholePours` hold for a level until it is given its own. */
export const settings = { spoil: "all", names: true, wholePours: false };

let database;
const otherTabs = new BroadcastChannel("watersort");

const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

const cannotKeep = () => notify("This browser is not keeping the page's data, so a reload will lose it.");
const records = () => database.transaction(STORE).objectStore(STORE);
const readSettings = () => Object.assign(settings, JSON.parse(localStorage.getItem("settings")));

/** A level's place, unless that belongs to another revision of it. Release 0.1.0 kept only the step. */
function placeOf({ id, revision, plan }) {
  if (!revision)
    return { step: Math.min(Number(localStorage.getItem(`step-${id}`)), plan?.moves.length ?? 0) };
  const place = JSON.parse(localStorage.getItem(`place-${id}`));
  return place?.revision === revision ? place : {};
}

/** `onforeign(level, replaced)` is called when another tab has changed a level or, with none, the settings. */
export async function load(onforeign) {
  try {
    readSettings();
    const opening = indexedDB.open("watersort");
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE, { keyPath: "id" });
    database = await result(opening);
    database.onversionchange = () => database.close();
    for (const record of await result(records().getAll()))
      levels.set(record.id, { ...record, ...placeOf(record) });
  } catch {
    return cannotKeep();
  }
  otherTabs.onmessage = ({ data: id }) => catchUp(id, onforeign);
  // Another tab may see a write to localStorage later than a message, so those have their own event.
  addEventListener("storage", ({ key }) => {
    if (key === "settings") readSettings() && onforeign();
    else if (key?.startsWith("place-")) catchUp(Number(key.slice("place-".length)), onforeign);
  });
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
}

async function catchUp(id, onforeign) {
  const record = await result(records().get(id));
  const level = levels.get(id) ?? {};
  const replaced = !record || record.revision > (level.revision ?? 0);
  if (!record) levels.delete(id);
  else {
    // Views hold the level itself, so it is changed in place.
    if (replaced) for (const field of Object.keys(level)) delete level[field];
    Object.assign(level, replaced && record);
    levels.set(id, Object.assign(level, placeOf(level)));
  }
  onforeign(level, replaced);
}

function write(id, change) {
  if (!database) return;
  const transaction = database.transaction(STORE, "readwrite");
  transaction.onabort = cannotKeep;
  transaction.oncomplete = () => otherTabs.postMessage(id);
  change(transaction.objectStore(STORE));
  transaction.commit();
}

/** Add a level, or put a removed one back. Past the limit the one left longest makes room. */
export function add(fields) {
  const level = { id: Math.max(Date.now(), ...[...levels.keys()].map((id) => id + 1)), ...fields };
  if (levels.size >= MAX_LEVELS) {
    const stalest = [...levels.values()].reduce((a, b) => (lastUsed(b) < lastUsed(a) ? b : a));
    remove(stalest);
    notify(`The page holds ${MAX_LEVELS} levels, so “${stalest.name}” made room.`);
  }
  levels.set(level.id, level);
  save(level);
  return level;
}

export const lastUsed = (level) => level.touched ?? level.dropped;

export function save(level) {
  if (!levels.has(level.id)) return;
  level.revision = Math.max(Date.now(), (level.revision ?? 0) + 1);
  write(level.id, (store) => store.put(level));
}

export function savePlace(level) {
  if (!database || !levels.has(level.id)) return;
  const place = Object.fromEntries(PLACE.map((field) => [field, level[field] ?? null]));
  localStorage.setItem(`place-${level.id}`, JSON.stringify(place));
}

export function remove({ id }) {
  levels.delete(id);
  write(id, (store) => store.delete(id));
  if (database) for (const kind of ["place", "step"]) localStorage.removeItem(`${kind}-${id}`);
}

export function changeSettings(changes) {
  Object.assign(settings, changes);
  if (database) localStorage.setItem("settings", JSON.stringify(settings));
}
