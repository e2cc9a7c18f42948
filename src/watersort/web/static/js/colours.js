// Showing a colour with its name, and choosing one that the board does not have yet.

import { setup } from "./api.js";
import { button, html, iconButton, show } from "./dom.js";

export const HIDDEN = "?";
const HIDDEN_COLOUR = "#565b6b";

export const colourOf = (name, colours) => (name === HIDDEN ? HIDDEN_COLOUR : colours[name]);

/** Black or white, whichever has the better contrast on a "#rrggbb". */
export function inkOn(colour) {
  const [r, g, b] = colour.match(/\w\w/g).map((digits) => (parseInt(digits, 16) / 255) ** 2.2);
  return 0.2126 * r + 0.7152 * g + 0.0722 * b > 0.18 ? "#000" : "#fff";
}

/** The CSS variables of something painted in this colour. */
export const paint = (colour) => ({ "--liquid": colour, "--on-liquid": inkOn(colour) });

export const swatch = (name, colours) => html("span", { class: "swatch", ...paint(colours[name]) }, name);

export const colourButton = (name, colour, attributes, ...more) =>
  button({ class: "colour", ...paint(colour), ...attributes }, html("span", {}, name), more);

/** Offer the named colours that are not in `taken`, and call `onchoose(name, colour)`. */
export function chooseNewColour(taken, onchoose) {
  const dialog = document.getElementById("dialog");
  const option = ([name, colour]) =>
    colourButton(name, colour, {
      onclick() {
        dialog.close();
        onchoose(name, colour);
      },
    });
  const free = Object.entries(setup.colours).filter(([name]) => !Object.hasOwn(taken, name));
  const close = iconButton("close", "Close", { onclick: () => dialog.close() });
  show(
    dialog,
    html("header", {}, html("h2", { id: "dialog-title" }, "Which is the nearest?"), close),
    html("div", { class: "palette" }, free.map(option)),
  );
  dialog.showModal();
}
