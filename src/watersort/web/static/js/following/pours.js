// A pour in words, as both the coach and a review show it.

import { swatch } from "../colours.js";
import { html, icon } from "../dom.js";

export function pourLine(counter, move, colours, remark) {
  const tubes = html("b", {}, move.from, icon("arrow"), html("span", { class: "unseen" }, " to "), move.to);
  return html(
    "div",
    { class: "now" },
    html("p", { id: "counter" }, counter, remark && html("span", { class: "split" }, remark)),
    html("p", { id: "pour", class: "pour" }, tubes, swatch(move.colour, colours)),
  );
}

export const shortly = (move) => `${move.from} → ${move.to}`;

/** The page names its own sessions and reviews. `crypto.randomUUID` is missing on a phone's plain HTTP. */
export const randomName = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(12)), (byte) => byte.toString(16).padStart(2, "0")).join(
    "",
  );
