// How much of a plan the player wants to see.

import { choice } from "./dom.js";

const SPOILS = { all: "Whole plan", next: "Next pour", verdict: "Still solvable?" };

export const spoilChoice = (chosen, onchoose, legend = "How much to show") =>
  choice("spoil", legend, SPOILS, chosen, onchoose);
