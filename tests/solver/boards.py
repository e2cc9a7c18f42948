"""Boards for the solver's tests and benchmarks."""

import json
import random

from watersort import Board, Rules, Tube, parse_board
from watersort.formats.names import colours_for


def board_of(text, rules=Rules.WATER):
    """A board from "aab0 ?bba 0000": a word a tube, a letter a cell."""
    return parse_board("\n".join(" ".join(word) for word in text.split()), rules)


def deal(seed, colours, capacity=4, empty=2, rules=Rules.WATER):
    """A shuffled level, which may be unsolvable."""
    names = [f"c{number}" for number in range(colours)]
    units = names * capacity
    random.Random(seed).shuffle(units)
    tubes = [Tube(capacity, tuple(units[at : at + capacity])) for at in range(0, len(units), capacity)]
    return Board((*tubes, *[Tube(capacity)] * empty), rules, colours_for(names))


def shared_puzzles(folder):
    """Each puzzle in the folder's list, with its board."""
    for puzzle in map(json.loads, (folder / "puzzles.jsonl").read_text().splitlines()):
        tubes = zip(puzzle["capacities"], puzzle["tubes"], strict=True)
        tubes = tuple(Tube(capacity, tuple(map(str, layers))) for capacity, layers in tubes)
        yield puzzle, Board(tubes, Rules(puzzle["rules"]))
