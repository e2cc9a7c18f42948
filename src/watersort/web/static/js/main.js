// Starts the page, and shows the view that the address and the level's state call for.

import { loadSetup } from "./api.js";
import { button, html, icon, notify, show, verdict } from "./dom.js";
import { Editor } from "./editor.js";
import { chooseFiles, receiveFiles } from "./files.js";
import { Home } from "./home.js";
import { busyWith, openFiles, resume, showGuide, watch } from "./levels.js";
import { Player } from "./player.js";
import { levels, load } from "./store.js";
import { Waiting } from "./waiting.js";

// Most plans come sooner than this, and so no "Reading…" flickers by first.
const PATIENCE_MS = 400;

const main = document.getElementById("view");
let shown = {};

const openLevel = () => levels.get(Number(location.hash.slice(1)));
const viewOf = (level) => (!level ? Home : level.draft ? Editor : level.plan ? Player : Waiting);

/** `changed` is the level that changed, if only one did. */
function render(changed) {
  const level = openLevel();
  const View = viewOf(level);
  if (View === shown.View && level === shown.level) {
    if (!level || changed === level) shown.view.update();
    return;
  }
  const patience = View === Waiting && busyWith(level) && level.dropped + PATIENCE_MS - Date.now();
  if (patience > 0) return setTimeout(render, patience);
  shown.view?.leave?.();
  document.getElementById("dialog").close();
  document.title = level ? `${level.name} · watersort` : "watersort";
  show(document.getElementById("top"), header(level));
  shown = { View, level, view: new View(main, level) };
  scrollTo(0, 0);
  main.focus({ preventScroll: true });
}

function header(level) {
  if (!level)
    return html("p", { class: "brand" }, html("img", { src: "icon.svg", alt: "", width: 32 }), "watersort");
  const home = html("a", { id: "home", class: "button", href: "#" }, icon("back"), "Levels");
  const onclick = () => chooseFiles(openFiles, { multiple: true });
  const another = button({ id: "new", "aria-label": "New screenshot", onclick }, icon("add"), "New");
  return [home, html("h1", {}, level.name), another];
}

/** One screenshot, given to a level that is being guided, is taken as a fresh look at that level. */
function take(files) {
  notify();
  const level = openLevel();
  if (files.length === 1 && shown.View === Player && shown.view.wantsScreenshot) showGuide(level, files[0]);
  else openFiles(files);
}

try {
  await Promise.all([loadSetup(), load()]);
  // The token is in a cookie by now, and should not be in a shared link or a screenshot.
  history.replaceState(null, "", location.pathname + location.hash);
  resume();
  watch(render);
  receiveFiles(take);
  addEventListener("hashchange", () => render());
  render();
} catch (error) {
  show(
    main,
    html(
      "div",
      { class: "card alone" },
      verdict("bad", "warning", "The page could not start", error.message),
    ),
  );
}
