// Showing a colour with its name, and choosing one that the board does not have yet.

import { inks, setup } from "./api.js";
import { button, closeDialog, html, openDialog } from "./dom.js";

export const HIDDEN = "?";

export const colourOf = (name, colours) => (name === HIDDEN ? setup.hidden_colour : colours[name]);

/** The CSS variables of something painted in this "#rrggbb". */
export const paint = (colour) => ({ "--liquid": colour, "--on-liquid": inks[colour] ?? "#000" });

export const swatch = (name, colours) =>
  html("span", { class: "swatch", ...paint(colourOf(name, colours)) }, name);

export const colourButton = (name, colour, attributes, ...more) =>
  button(
    { class: "colour", ...paint(colour), ...attributes },
    html("span", {}, name === HIDDEN ? "hidden ?" : name),
    more,
  );

/** The named colours that are not in `taken`, as pairs of a name and its "#rrggbb". */
export const freeColours = (taken) =>
  Object.entries(setup.colours).filter(([name]) => !Object.hasOwn(taken, name));

/** Offer the free colours, and call `onchoose(name, colour)`. */
export function chooseNewColour(taken, onchoose) {
  const option = ([name, colour]) =>
    colourButton(name, colour, {
      onclick() {
        closeDialog();
        onchoose(name, colour);
      },
    });
  openDialog("Which is the nearest?", html("div", { class: "palette" }, freeColours(taken).map(option)));
}
