"""Guesses at the hidden cells, to try plans on. No guess is ever shown to the player."""

from collections.abc import Iterator
from random import Random

from watersort.puzzle.board import HIDDEN, Board, Rules
from watersort.puzzle.counts import count_units, shortfall, whole_amounts
from watersort.solver.digging import UNKNOWN


def fillings(board: Board, colours: list[int]) -> Iterator[list[int]]:
    """Endless copies of a site's `colours` with the unknown ones filled in. They are the same every time."""
    random, units = Random(0), hidden_units(board)
    cells = [cell for cell, colour in enumerate(colours) if colour == UNKNOWN]
    # In most water games, a hidden unit of the colour that lies on it would have shown.
    covered = [cell for cell in cells if colours[cell + 1] != UNKNOWN and board.rules is Rules.WATER]
    while True:
        random.shuffle(units)
        filling = colours[:]
        for cell, colour in zip(cells, units, strict=True):
            filling[cell] = colour
        for cell in covered:
            if filling[cell] == colours[cell + 1]:
                others = [other for other in cells if filling[other] != filling[cell] != colours[other + 1]]
                other = random.choice(others or [cell])
                filling[cell], filling[other] = filling[other], filling[cell]
        yield filling


def hidden_units(board: Board) -> list[int]:
    """The likeliest colours of the hidden units, by number: what the seen colours lack, then unseen ones."""
    counts, amounts = count_units(board), whole_amounts(board)
    hidden = counts.pop(HIDDEN)
    units = [colour for colour, seen in enumerate(counts.values()) for _ in range(shortfall(seen, amounts))]
    largest = max(tube.capacity for tube in board.tubes)
    # A board whose counts are off could ask for more colours than it has tubes.
    last = len(board.tubes) - 1
    return units + [min(len(counts) + unit // largest, last) for unit in range(hidden - len(units))]
