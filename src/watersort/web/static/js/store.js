// What survives a reload: the levels and the player's settings. They stay in this browser, and all of its
// tabs show the same ones.
//
// A level is one record in IndexedDB. Its place (the fields in PLACE) changes with every tap, so it is also
// kept in localStorage, which is written at once and without the screenshot.

import { notify } from "./dom.js";

export const MAX_LEVELS = 100;
const PLACE = ["revision", "step", "spoil", "revising", "entry", "cursor", "touched"];

/** By id, oldest first. */
export const levels = new Map();

/** `spoil` (all, next or verdict) and `wholePours` hold for a level until it is given its own. */
export const settings = { spoil: "all", names: true, wholePours: false };

const otherTabs = new BroadcastChannel("watersort");

/**
 * A function that makes one request to an IndexedDB store, and gives its result once that is committed.
 * Each request has its own connection, since iOS closes those of a tab in the background.
 */
export function database(name, store) {
  return (ask, mode = "readonly") =>
    new Promise((resolve, reject) => {
      const opening = indexedDB.open(name);
      opening.onupgradeneeded = () => opening.result.createObjectStore(store, { keyPath: "id" });
      opening.onerror = () => reject(opening.error);
      opening.onsuccess = () => resolve(opening.result);
    }).then((connection) => {
      const transaction = connection.transaction(store, mode);
      const request = ask(transaction.objectStore(store));
      // A write is committed at once, so that it survives a reload. A read must not be: Chromium would then
      // report the transaction as complete before a large record has been read.
      if (mode === "readwrite") transaction.commit();
      connection.close();
      return new Promise((resolve, reject) => {
        transaction.oncomplete = () => resolve(request.result);
        transaction.onabort = () => reject(transaction.error);
      });
    });
}

const records = database("watersort", "levels");
const cannotKeep = () => notify("This browser is not keeping the page's data, so a reload will lose it.");
const readSettings = () => Object.assign(settings, getItem("settings"));

/** A level's stored place, unless it was saved for another revision. Release 0.1.0 kept only the step. */
function placeOf({ id, revision, plan }) {
  if (!revision) return { step: Math.min(Number(getItem(`step-${id}`)), plan?.moves.length ?? 0) };
  const place = getItem(`place-${id}`);
  return place?.revision === revision ? place : {};
}

/** `onforeign(level, replaced)` is called when another tab has changed a level or, with none, the settings. */
export async function load(onforeign) {
  readSettings();
  try {
    for (const record of await records((store) => store.getAll()))
      levels.set(record.id, { ...record, ...placeOf(record) });
  } catch {
    return cannotKeep();
  }
  otherTabs.onmessage = ({ data: id }) => catchUp(id, onforeign);
  // A broadcast can arrive before a localStorage write is visible, so those writes use the storage event.
  addEventListener("storage", ({ key }) => {
    if (key === "settings") readSettings() && onforeign();
    else if (key?.startsWith("place-")) catchUp(Number(key.slice("place-".length)), onforeign);
  });
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
}

async function catchUp(id, onforeign) {
  const record = await records((store) => store.get(id));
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

const write = (id, change) => records(change, "readwrite").then(() => otherTabs.postMessage(id), cannotKeep);

/** Null if there is no such item, or if the browser blocks localStorage. */
export function getItem(key) {
  try {
    return JSON.parse(localStorage.getItem(key));
  } catch {
    return null;
  }
}

/** With no value, the item is removed. */
function setItem(key, value) {
  try {
    if (value) localStorage.setItem(key, JSON.stringify(value));
    else localStorage.removeItem(key);
  } catch {
    cannotKeep();
  }
}

/** Add a level, or put a removed one back. At the limit, the least recently used one is removed. */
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
  const place = Object.fromEntries(PLACE.map((field) => [field, level[field] ?? null]));
  if (levels.has(level.id)) setItem(`place-${level.id}`, place);
}

export function remove({ id }) {
  levels.delete(id);
  write(id, (store) => store.delete(id));
  for (const kind of ["place", "step"]) setItem(`${kind}-${id}`);
}

export const changeSettings = (changes) => setItem("settings", Object.assign(settings, changes));
