"""A plan's pours as steps, and which liquid each of them moves in one picture of the board."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from watersort.puzzle.board import Board, Pour, Rules


class DrawnStep(NamedTuple):
    """What one arrow shows: a pour, or the same move of a ball several times over."""

    number: int
    """Of its first pour."""
    pour: Pour
    times: int = 1

    @property
    def numbers(self) -> range:
        return range(self.number, self.number + self.times)


class LocatedStep(NamedTuple):
    step: DrawnStep
    levels: list[list[int]]
    """For each of its pours, the cells of the source in which the picture shows what it moves."""
    is_on_top: bool
    """Whether the picture shows nothing above that."""


def steps_of(pours: Sequence[Pour], first_number: int = 1) -> list[DrawnStep]:
    steps: list[DrawnStep] = []
    for pour, repeats in groupby(pours):
        steps.append(DrawnStep(steps[-1].numbers.stop if steps else first_number, pour, len(list(repeats))))
    return steps


def locate(board: Board, steps: Sequence[DrawnStep]) -> Iterator[LocatedStep]:
    """The steps up to the first that a picture of this position cannot show.

    That is one which moves only liquid that an earlier step brought, or which uses a tube drawn closed.
    """
    # Each tube's units, as the levels at which they are drawn. One that arrives later has none.
    units: list[list[int | None]] = [list(range(len(tube.layers))) for tube in board.tubes]
    end = 0 if board.rules is Rules.DRAIN else -1
    for step in steps:
        source, target, levels = step.pour.source, step.pour.target, []
        for _ in step.numbers:
            moved = [units[source - 1].pop(end) for _ in range(step.pour.units)]
            units[target - 1] += [None] * len(moved)
            levels.append([level for level in moved if level is not None])
        if not (all(levels) and board.is_open(source) and board.is_open(target)):
            return
        yield LocatedStep(step, levels, len(board.tubes[source - 1].layers) - 1 in levels[0])
