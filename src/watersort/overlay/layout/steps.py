"""A plan's pours as steps, and which of them one picture of the board can show."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from watersort.puzzle.board import Board, Pour, Rules


class Step(NamedTuple):
    """What one arrow shows: a pour, or the same move of a ball several times over."""

    number: int
    """Of its first pour."""
    pour: Pour
    times: int = 1

    @property
    def last(self) -> int:
        return self.number + self.times - 1


def steps_of(pours: Sequence[Pour], first_number: int = 1) -> list[Step]:
    steps: list[Step] = []
    for pour, repeats in groupby(pours):
        steps.append(Step(steps[-1].last + 1 if steps else first_number, pour, len(list(repeats))))
    return steps


def after_steps(board: Board, steps: Sequence[Step]) -> Board:
    return board.after(step.pour for step in steps for _ in range(step.times))


def plausible_steps(board: Board, steps: Sequence[Step]) -> Sequence[Step]:
    """The steps before the first that would look impossible on a picture of this position.

    That is one into a tube that is drawn full, out of one that is drawn empty, or at one that is drawn
    closed. Under drain rules an arrow starts on the bottom run, so only the first pour from a tube has one.
    """
    for index, (_, pour, _) in enumerate(steps):
        source, target = board.tubes[pour.source - 1], board.tubes[pour.target - 1]
        drained = board.rules is Rules.DRAIN and any(s.pour.source == pour.source for s in steps[:index])
        is_open = board.is_open(pour.source) and board.is_open(pour.target)
        if drained or not (source.layers and target.room and is_open):
            return steps[:index]
    return steps
