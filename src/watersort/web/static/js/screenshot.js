// The player's screenshot, cropped to the tubes, with what the reader doubted marked on it.

import { svg } from "./dom.js";

/** The part of the picture that holds these boxes, with room for the tubes' numbers. */
function cropTo(boxes, [width, height]) {
  if (!boxes.length) return [0, 0, width, height];
  const margin = 0.8 * Math.min(...boxes.map((box) => box[2]));
  const left = Math.max(0, Math.min(...boxes.map(([x]) => x)) - margin);
  const top = Math.max(0, Math.min(...boxes.map(([, y]) => y)) - margin);
  const right = Math.min(width, Math.max(...boxes.map(([x, , w]) => x + w)) + margin);
  const bottom = Math.min(height, Math.max(...boxes.map(([, y, , h]) => y + h)) + margin);
  return [left, top, right - left, bottom - top];
}

export const rectangle = ([x, y, width, height], attributes) =>
  svg("rect", { x, y, width, height, ...attributes });

/** `whole`: do not crop, since a tube that the reader missed may be anywhere. */
export function screenshot(reading, { whole = false } = {}, ...marks) {
  const boxes = [...reading.board.tubes.map((tube) => tube.box), ...reading.suspects].filter(Boolean);
  const [width, height] = reading.size;
  const viewBox = cropTo(whole ? [] : boxes, reading.size).join(" ");
  const image = svg("image", { href: reading.picture, width, height });
  return svg(
    "svg",
    { class: "screenshot", viewBox, role: "img", "aria-label": "Your screenshot" },
    image,
    marks,
  );
}

export function tubeNumber(number, [x, y, width, height]) {
  const [cx, cy, r] = [x + width / 2, y + height + 0.3 * width, 0.3 * width];
  const digits = svg("text", { x: cx, y: cy, "font-size": 1.25 * r }, String(number));
  return svg("g", { class: "tube-number" }, svg("circle", { cx, cy, r }), digits);
}
