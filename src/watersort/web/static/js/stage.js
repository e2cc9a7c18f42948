// The board at one step of a plan, with that step's arrow. Every shape is the server's: see its scene.

import { HIDDEN } from "./colours.js";
import { show, svg } from "./dom.js";
import { rectangle } from "./screenshot.js";

const NAME_SIZE = 22;
// The width of a letter of a name, as a share of its size.
const LETTER = 0.56;

/** Each tube's layers once the first `step` pours are made. */
export function layersAt({ board, moves }, step) {
  const tubes = board.tubes.map((tube) => [...tube.layers]);
  for (const { from, to, units } of moves.slice(0, step))
    tubes[to - 1].push(...tubes[from - 1].splice(-units));
  return tubes;
}

const grown = ([x, y, width, height], by) => [x - by, y - by, width + 2 * by, height + 2 * by];
/** The part of a cell that a tube's number leaves free, where that sits on the tube's foot. */
const above = ([x, y, width, height], [, top]) => [
  x,
  y,
  width,
  Math.max(0.6 * height, Math.min(height, top - y)),
];
const middle = ([x, y, width, height]) => ({ x: x + width / 2, y: y + height / 2 });

export class Stage {
  #tubes = svg("g");
  #marks = svg("g");
  #step;

  constructor({ plan, reading }) {
    Object.assign(this, { plan, scene: plan.scene });
    const { size, crop, theme, tubes } = this.scene;
    const picture = crop && reading?.picture && this.#picture(reading);
    this.seen = picture && this.#cellsInPicture(reading);
    const clips = tubes.map(({ number, glass }) =>
      svg("clipPath", { id: `glass-${number}` }, svg("path", { d: glass })),
    );
    const colours = Object.fromEntries(
      Object.entries(theme).map(([name, value]) => [`--scene-${name}`, value]),
    );
    const attributes = { id: "stage", viewBox: `0 0 ${size.join(" ")}`, role: "img", ...colours };
    this.element = svg("svg", attributes, clips, picture, this.#tubes, this.#marks);
  }

  #inScene([x, y, width, height]) {
    const [left, top, across] = this.scene.crop;
    return [x - left, y - top, width, height].map((length) => (length * this.scene.size[0]) / across);
  }

  #picture(reading) {
    const [x, y, width, height] = this.#inScene([0, 0, ...reading.size]);
    return svg("image", { href: reading.picture, x, y, width, height });
  }

  /** Where the screenshot has each cell, or null unless it shows just the board that the plan starts from. */
  #cellsInPicture({ board, cells }) {
    const key = ({ tubes }) =>
      JSON.stringify(tubes.map(({ capacity, layers, box }) => [capacity, layers, box]));
    return key(board) === key(this.plan.board)
      ? cells.map((boxes) => boxes.map((box) => this.#inScene(box)))
      : null;
  }

  /** `arrow`: whether to give the next pour away. `names`: whether to write the colours' names. */
  draw(step, { arrow, names }) {
    const { plan, scene } = this;
    const layers = layersAt(plan, step);
    const untouched = step === 0 && this.seen;
    const poured = step === this.#step + 1 ? plan.moves[step - 1] : null;
    this.#step = step;
    const tubes = scene.tubes.map((tube, index) => {
      const cells = untouched ? this.seen[index] : tube.cells;
      const words = layers[index].map((name, level) =>
        this.#words(name, above(cells[level], tube.label), names, untouched),
      );
      return [!untouched && this.#tube(tube, layers[index], poured), words];
    });
    const next = arrow && scene.arrows[step];
    const asked = arrow && plan.reveals && step === plan.moves.length && plan.reveals;
    const ring =
      asked && rectangle(grown(scene.tubes[asked[0] - 1].cells[asked[1]], 6), { class: "ring", rx: 10 });
    const active = next ? [next.from, next.to] : asked ? [asked[0]] : [];
    show(this.#tubes, tubes);
    show(
      this.#marks,
      ring,
      next && this.#arrow(next),
      scene.tubes.map((tube) => this.#number(tube, active)),
    );
    this.element.classList.toggle("redrawn", !untouched);
    const contents = layers.map((names, index) => `Tube ${index + 1}: ${names.join(", ") || "empty"}.`);
    this.element.setAttribute("aria-label", `From the bottom up. ${contents.join(" ")}`);
  }

  #tube({ number, cover, glass, wall, cells, added }, layers, poured) {
    const units = layers.map((name, level) => {
      const arrived = poured?.to === number && level >= layers.length - poured.units;
      return this.#unit(name, cells[level], arrived ? "arriving" : null);
    });
    const left = poured?.from === number ? cells.slice(layers.length, layers.length + poured.units) : [];
    const leaving = left.map((cell) => this.#unit(poured.colour, cell, "leaving"));
    return [
      rectangle(cover, { class: "cover", rx: 8 }),
      svg("path", { class: "air", d: glass }),
      svg("g", { "clip-path": `url(#glass-${number})` }, units, leaving),
      svg("path", { class: added ? "wall added" : "wall", d: glass, "stroke-width": wall + 1 }),
    ];
  }

  #unit(name, cell, motion) {
    const attributes = { class: motion, fill: this.scene.liquids[name].fill };
    if (this.plan.board.rules !== "balls") return rectangle(grown(cell, -0.4), attributes);
    const { x: cx, y: cy } = middle(cell);
    return svg("circle", { cx, cy, r: Math.min(cell[2], cell[3]) / 2 - 1, ...attributes });
  }

  /** A cell's name, a word a line. With names off, only the mark that tells two like colours apart. */
  #words(name, cell, names, onScreenshot) {
    const { ink, mark } = this.scene.liquids[name];
    const named = names && name !== HIDDEN;
    if (!named && (onScreenshot || !mark)) return null;
    const lines = named
      ? name
          .split(" ")
          .slice(0, 2)
          .map((word) => [...word].slice(0, 10).join(""))
      : [mark];
    const longest = Math.max(...lines.map((line) => line.length));
    const largest = named ? NAME_SIZE : 1.5 * NAME_SIZE;
    const across = this.plan.board.rules === "balls" ? cell[3] : cell[2];
    const size = Math.min(
      largest,
      (0.88 * Math.min(cell[2], across)) / longest / LETTER,
      (0.9 * cell[3]) / lines.length,
    );
    const { x, y } = middle(cell);
    const offset = (index) => (index - (lines.length - 1) / 2) * size;
    return lines.map((line, index) =>
      svg("text", { class: "name", x, y: y + offset(index), fill: ink, "font-size": size }, line),
    );
  }

  #number({ number, label }, active) {
    const digits = svg("text", { ...middle(label), "font-size": this.scene.font }, String(number));
    return svg(
      "g",
      { class: active.includes(number) ? "label active" : "label" },
      rectangle(label, { rx: 9 }),
      digits,
    );
  }

  #arrow({ number, colour, split, path, width, head, badge: [cx, cy, r] }) {
    const { theme, liquids } = this.scene;
    const { fill, ink } = liquids[colour];
    const layer = ([stroke, more]) => [
      svg("path", { d: path, stroke, "stroke-width": width + more }),
      svg("polygon", { points: head.join(" "), fill: stroke, stroke, "stroke-width": more }),
    ];
    const dots = { d: path, stroke: ink, "stroke-width": width / 2, "stroke-dasharray": `0 ${1.5 * width}` };
    return svg(
      "g",
      { id: "arrow" },
      [
        [theme.ground, 10],
        [theme.ink, 5],
        [fill, 0],
      ].map(layer),
      split && svg("path", dots),
      svg("circle", { cx, cy, r, fill, stroke: theme.ink, "stroke-width": 3 }),
      svg("text", { x: cx, y: cy, fill: ink, "font-size": r * (number < 100 ? 1.2 : 0.9) }, String(number)),
    );
  }
}
