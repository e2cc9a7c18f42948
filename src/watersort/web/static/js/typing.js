// A board as text: typed, pasted, or put right after it was refused.

import { button, html, toggle } from "./dom.js";
import { textFile } from "./files.js";
import { openFiles } from "./levels.js";

const EXAMPLE = "red blue red blue\nblue red blue red\n0 0 0 0";
const HELP =
  "One line a tube, from the bottom up; 0 is an empty cell and ? a hidden one. CSV and JSON work too.";

/** The form opens its text as a new level called `name`, and then calls `onopen`. */
export function typingForm(text, name, onopen) {
  const options = { topFirst: false };
  const plain = { spellcheck: "false", autocapitalize: "off", autocomplete: "off", wrap: "off" };
  const area = html(
    "textarea",
    { id: "typed", rows: 8, placeholder: EXAMPLE, "aria-label": "The board", ...plain },
    text,
  );
  function open() {
    if (!area.value.trim()) return area.focus();
    openFiles([textFile(area.value, name)], options);
    onopen();
  }
  return html(
    "div",
    { class: "stack" },
    area,
    html("p", { class: "soft" }, HELP),
    toggle("top-first", "Each tube is written from the top", false, (on) => (options.topFirst = on)),
    button({ id: "open-typed", class: "primary", onclick: open }, "Solve it"),
  );
}
