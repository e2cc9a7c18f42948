// The recordings given to the page: those that wait for their review, and the last reviews, kept in this browser.

import { request, send } from "../api.js";
import { notify, notifyRemoved } from "../dom.js";
import { database } from "../store.js";
import { randomName } from "./pours.js";

const MAX_KEPT = 10;
const PROGRESS_MS = 400;
const GIF_HEAD_BYTES = 16_000_000;
// The graphic control extension that comes before each frame of an animation.
const GIF_FRAME = /\x21\xf9\x04[^]{4}\x00[\x2c\x21]/g;

// Reviews have a database of their own, apart from the levels.
const reviews = database("watersort-reviews", "reviews");
const stored = (ask, mode) =>
  reviews(ask, mode).catch(() => notify("This browser is not keeping the reviews, so a reload will lose them."));

const keep = ({ id, name, opened, rules, levels, message }) =>
  stored((store) => store.put({ id, name, opened, rules, levels, message }), "readwrite");

/** Newest first. Each has an `id` and a `name`, and then `levels`, a `message`, both or, for now, a `progress`. */
export const recordings = [];

/** Add those that are not held yet. */
function hold(...more) {
  recordings.push(...more.filter(({ id }) => !recordings.some((held) => held.id === id)));
  recordings.sort((a, b) => b.opened - a.opened);
}

let listener = () => {};
export const watchRecordings = (onchange) => (listener = onchange);

export async function isRecording(file) {
  if (file.type.startsWith("video/") || /\.(mp4|m4v|mov|webm|mkv)$/i.test(file.name)) return true;
  if (file.type !== "image/gif") return false;
  const head = await file
    .slice(0, GIF_HEAD_BYTES)
    .arrayBuffer()
    .catch(() => new ArrayBuffer());
  return new TextDecoder("latin1").decode(head).match(GIF_FRAME)?.length > 1;
}

let queue = Promise.resolve();

export function openRecording(file, rules = "") {
  const recording = { id: randomName(), name: file.name, opened: Date.now(), file, rules };
  recordings.unshift(recording);
  location.hash = "review";
  retry(recording);
}

/** Queue a review under `rules`. An earlier review and its rules stay until this one succeeds. */
export function retry(recording, rules = recording.rules) {
  const stop = new AbortController();
  Object.assign(recording, { stop, progress: { sent: 0, watched: 0 } });
  listener(recording);
  queue = queue.then(() => review(recording, rules, stop.signal));
}

export function cancel(recording) {
  if (!recording.levels) return forget(recording);
  recording.stop.abort();
  recording.progress = null;
  listener();
}

export function discard(recording) {
  forget(recording);
  notifyRemoved([recording], "review", restore);
}

function restore(recording) {
  hold(recording);
  if (recording.levels) keep(recording);
  listener(recording);
}

function forget(recording) {
  recording.stop?.abort();
  recordings.splice(recordings.indexOf(recording), 1);
  stored((store) => store.delete(recording.id), "readwrite");
  listener();
}

async function review(recording, rules, signal) {
  const timer = setInterval(async () => {
    const progress = await fetchJson(`api/review/${recording.id}`).catch(() => null);
    if (!progress?.sent || !recording.progress) return;
    recording.progress = progress;
    listener();
  }, PROGRESS_MS);
  const failure = ({ message }) => ({ message, canRetry: true });
  const { levels, message, canRetry } = await answerFor(recording, rules, signal).catch(failure);
  clearInterval(timer);
  if (signal.aborted) return;
  Object.assign(recording, { message, canRetry, progress: null }, levels && { levels, rules });
  if (levels) {
    await keep(recording);
    await loadRecordings();
    const reviewed = recordings.filter((each) => each.levels && !each.progress);
    reviewed.slice(MAX_KEPT).forEach(forget);
  }
  listener();
}

const fetchJson = async (address) => (await request(address)).json();

async function answerFor({ id, file }, rules, signal) {
  const limit = (await fetchJson("api/review")).max_bytes;
  if (file.size > limit)
    return { message: `the recording is too large: the limit is ${limit / 1e9} GB. Trim it` };
  return send(`review/${id}${rules ? `?rules=${rules}` : ""}`, file, signal);
}

/** Add the reviews of earlier visits and other tabs. `awaited` is one that was on show then, and had no review. */
export async function loadRecordings(awaited) {
  hold(...((await stored((store) => store.getAll())) ?? []));
  if (awaited) hold({ message: "its review was interrupted; choose it again", ...awaited });
}
