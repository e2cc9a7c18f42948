"""Guesses at what is out of sight, to try plans on. No guess is ever shown to the player."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, count
from random import Random

from watersort.puzzle.board import HIDDEN, Board, Rules
from watersort.puzzle.counts import can_fill, count_units, covered_cells, shortfall, whole_amounts
from watersort.puzzle.keys import key_colours


def fillings(board: Board) -> Iterator[list[str]]:
    """Endless lists of a board's units, tube by tube, with the hidden ones guessed from a fixed seed."""
    random, units = Random(0), hidden_units(board)
    colours = [colour for tube in board.tubes for colour in tube.layers]
    above = [colour for tube in board.tubes for colour in (*tube.layers, HIDDEN)[1:]]
    cells = [cell for cell, colour in enumerate(colours) if colour == HIDDEN]
    # In most water games, a hidden unit of the colour that lies on it would have shown.
    beneath = [cell for cell in cells if above[cell] != HIDDEN and board.rules is Rules.WATER]
    while True:
        random.shuffle(units)
        filling = colours[:]
        for cell, colour in zip(cells, units, strict=True):
            filling[cell] = colour
        for cell in beneath:
            if filling[cell] == above[cell]:
                others = [other for other in cells if filling[other] != filling[cell] != above[other]]
                other = random.choice(others or [cell])
                filling[cell], filling[other] = filling[other], filling[cell]
        yield filling


def hidden_units(board: Board) -> list[str]:
    """The likeliest colours of the hidden units: what the seen colours lack, then ones not yet seen."""
    counts, amounts = count_units(board), whole_amounts(board)
    hidden = counts.pop(HIDDEN, 0)
    units = [colour for colour, seen in counts.items() for _ in range(shortfall(seen, amounts))]
    unseen = (name for name in chain(key_colours(board), map(str, count())) if name not in counts)
    while len(units) < hidden:
        units += [next(unseen)] * board.largest
    return units[:hidden]


def with_covers_off(board: Board) -> Board:
    """The board with hidden units in place of each cover: as many as the counts allow, evenly spread."""
    counts, capacities = count_units(board), [tube.capacity for tube in board.tubes]
    hidden = counts.pop(HIDDEN, 0)
    totals = reversed(range(covered_cells(board) + 1))
    total = next(units for units in totals if can_fill(counts.values(), capacities, hidden + units))
    cells = [
        (level, at) for at, tube in enumerate(board.tubes) if tube.covered for level in range(tube.capacity)
    ]
    owners = [at for _, at in sorted(cells)[:total]]
    tubes = (
        tube.with_layers(tube.layers + (HIDDEN,) * owners.count(at)) for at, tube in enumerate(board.tubes)
    )
    return replace(board, tubes=tuple(tubes))
