// The first screen: where to drop a screenshot, and the list of those dropped before.

import { button, html, icon, iconButton, show } from "./dom.js";
import { chooseFiles } from "./files.js";
import { forget, openBlank, openExample, openFiles } from "./levels.js";
import { spoilChoice, summary } from "./outcome.js";
import { screenshot } from "./screenshot.js";
import { levels } from "./store.js";

export class Home {
  constructor(view) {
    this.view = view;
    this.update();
  }

  update() {
    const listed = [...levels.values()];
    show(
      this.view,
      html(
        "div",
        { class: listed.length ? "home listing" : "home" },
        welcome(() => this.update()),
        list(listed),
      ),
    );
  }
}

function welcome(onspoil) {
  const onclick = () => chooseFiles(openFiles, { multiple: true });
  const choose = button(
    { id: "choose", class: "primary large", onclick },
    icon("picture"),
    "Choose screenshots",
  );
  return html(
    "section",
    { class: "welcome" },
    html("h1", {}, "Stuck on a level?"),
    html("p", { class: "lead" }, "Show it a Water Sort screenshot, and follow the fewest pours to the end."),
    html(
      "div",
      { class: "drop" },
      html("img", { src: "hero.svg", alt: "", width: 220, height: 150 }),
      choose,
      html("p", { class: "soft" }, "or drop or paste them anywhere on this page"),
    ),
    html(
      "div",
      { class: "pair" },
      button({ id: "example", onclick: openExample }, icon("play"), "Try an example"),
      button({ id: "blank", onclick: openBlank }, icon("edit"), "Enter a board"),
    ),
    spoilChoice(onspoil),
  );
}

function list(listed) {
  if (!listed.length) return null;
  const clear = () => confirm("Remove every level from this browser?") && listed.forEach(forget);
  return html(
    "section",
    { class: "levels" },
    html(
      "header",
      {},
      html("h2", {}, "Your levels"),
      button({ id: "clear", class: "quiet", onclick: clear }, "Remove all"),
    ),
    html("ul", {}, listed.sort((a, b) => b.dropped - a.dropped || a.id - b.id).map(row)),
    html("p", { class: "soft" }, "They are kept in this browser only."),
  );
}

// Redrawing a thumbnail would decode its picture again each time that another level is answered.
const thumbnails = new WeakMap();

function thumbnail({ reading }) {
  if (!reading?.picture) return icon("picture");
  if (!thumbnails.has(reading)) thumbnails.set(reading, screenshot(reading));
  return thumbnails.get(reading);
}

function row(level) {
  const { tone, title } = summary(level);
  return html(
    "li",
    { class: "card" },
    html(
      "a",
      { id: `level-${level.id}`, href: `#${level.id}` },
      html("span", { class: "thumbnail", "aria-hidden": true }, thumbnail(level)),
      html(
        "span",
        { class: "about" },
        html("b", {}, level.name),
        html("span", { class: `state ${tone}` }, title),
      ),
    ),
    iconButton("close", `Remove ${level.name}`, { class: "square quiet", onclick: () => forget(level) }),
  );
}
