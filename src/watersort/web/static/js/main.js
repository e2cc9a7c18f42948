// Starts the page, and shows the view that the address and the level's state call for.

import { loadSetup } from "./api.js";
import { button, closeDialog, html, icon, notify, retryButton, show, verdict } from "./dom.js";
import { Editor } from "./editor/editor.js";
import { chooseFiles, receiveFiles } from "./files.js";
import { isRecording } from "./following/recordings.js";
import { Home } from "./home.js";
import { drawingsOf, isOutdated, locate, openLevel, prepare, resume } from "./levels.js";
import { Player } from "./player/player.js";
import { SCREENS, openAny } from "./screens.js";
import { levels, load } from "./store.js";
import { absorbDoubleTaps } from "./taps.js";
import { busyWith, cancel, watch } from "./tasks.js";
import { Waiting } from "./waiting.js";

// The old view stays this long before the waiting screen shows, so that a quick answer causes no flicker.
const PATIENCE_MS = 400;

const main = document.getElementById("view");
let shown = {};
let patience;

function viewOf(level) {
  const name = location.hash.slice(1);
  if (!level) return Object.hasOwn(SCREENS, name) ? SCREENS[name] : Home;
  if (isOutdated(level)) return Waiting;
  return level.draft ? Editor : drawingsOf(level) ? Player : Waiting;
}

/** `changed` is the level that changed, if only one did. */
function render(changed, { atOnce = false } = {}) {
  const level = openLevel();
  const View = viewOf(level);
  if (View === Waiting) prepare(level);
  if (View === shown.View && level === shown.level) {
    patience = clearTimeout(patience);
    main.inert = false;
    if (!level || !changed || changed === level) shown.view.update?.();
  } else if (View === Waiting && busyWith(level) && !atOnce) {
    main.inert = true;
    patience ??= setTimeout(() => render(level, { atOnce: true }), PATIENCE_MS);
  } else enter(View, level);
}

function enter(View, level) {
  patience = clearTimeout(patience);
  shown.view?.leave?.();
  closeDialog();
  const title = level?.name ?? View.title;
  document.title = title ? `${title} · watersort` : "watersort";
  show(document.getElementById("top"), header(title));
  main.inert = false;
  shown = { View, level, view: new View(main, level) };
  scrollTo(0, 0);
  if (!main.contains(document.activeElement)) main.focus({ preventScroll: true });
}

function header(title) {
  if (title === undefined)
    return html("p", { class: "brand" }, html("img", { src: "icon.svg", alt: "", width: 32 }), "watersort");
  const home = html("a", { id: "home", class: "button", href: "#" }, icon("back"), "Levels");
  const onclick = () => chooseFiles(openAny, { multiple: true });
  const another = button({ id: "new", "aria-label": "New level", onclick }, icon("add"), "New");
  return [home, html("h1", {}, title), another];
}

/** One screenshot, dropped on a level that is being played, shows where the player is in it. */
async function take(files) {
  notify();
  const [file] = files;
  if (files.length === 1 && shown.View === Player && !(await isRecording(file))) locate(shown.level, file);
  else openAny(files);
}

function onforeign(level, replaced) {
  if (replaced) cancel(level);
  render(level);
}

async function begin() {
  try {
    await loadSetup();
  } catch ({ message }) {
    const failure = verdict("bad", "warning", "The page could not start", message);
    return show(main, html("div", { class: "card stack alone" }, failure, retryButton(begin)));
  }
  await load(onforeign);
  // The token is in a cookie by now, and should not be in a shared link or a screenshot.
  history.replaceState(history.state, "", location.pathname + location.hash);
  const first = openLevel();
  if (first) resume(first);
  watch(render);
  receiveFiles(take);
  addEventListener("hashchange", () => render());
  render();
  // One by one, as the server takes only so many requests at once.
  for (const level of [...levels.values()].reverse()) {
    if (!busyWith(level)) await resume(level);
    render(level);
  }
}

// An inert view is out of date, but `inert` does not stop its key listener, which is on the window.
addEventListener("keydown", (event) => main.inert && event.stopImmediatePropagation());
absorbDoubleTaps();
begin();
