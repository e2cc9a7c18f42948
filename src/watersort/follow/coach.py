"""What to do next in a level that is being followed."""

from bisect import bisect_left
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from itertools import accumulate

from watersort.follow.level import Level
from watersort.puzzle.board import HIDDEN, Board, Pour
from watersort.puzzle.errors import InputError
from watersort.puzzle.plan import Plan, Status
from watersort.puzzle.wording import counted, move_word
from watersort.solver import Guide, is_solvable
from watersort.solver.hidden.cells import is_fresh


class Action(StrEnum):
    POUR = "pour"
    WON = "won"
    UNDO = "undo"
    """Take back `undo` pours, or restart."""
    RESTART = "restart"
    STUCK = "stuck"
    """Going back would not help, or no plan was found in time."""


@dataclass(frozen=True)
class Tip:
    action: Action
    message: str = ""
    pours: tuple[Pour, ...] = ()
    """The rest of the plan. Where something is still hidden, it ends by uncovering that."""
    finishes: bool = False
    undo: int = 0


class Coach:
    """It keeps to one plan for as long as the player does, and searches only when they leave it."""

    def __init__(self, time_limit: float = 10) -> None:
        self.time_limit = time_limit
        self._route: list[tuple[Board, Tip]] = []

    def advise(self, level: Level) -> Tip:
        board = level.known(level.position)
        if board.is_solved:
            return Tip(Action.WON, "the level is finished")
        for position, tip in self._route:
            if _agree(board, position):
                return tip
        try:
            plan = self._plan(board)
        except InputError as error:
            return Tip(Action.STUCK, f"something was misread: {error}")
        if plan is None:
            return self._way_back(level)
        if not plan.pours:
            return Tip(Action.WON if plan.status is Status.SOLVED else Action.STUCK, plan.message)
        positions = accumulate(plan.pours[:-1], lambda at, pour: at.after([pour]), initial=plan.board)
        finishes = plan.status is Status.SOLVED and not plan.assumes
        self._route = [
            (position, Tip(Action.POUR, pours=plan.pours[done:], finishes=finishes))
            for done, position in enumerate(positions)
        ]
        return self._route[0][1]

    def _plan(self, board: Board) -> Plan | None:
        """None at a dead end, which is told sooner than the advice on extra tubes that a plan would hold."""
        if is_solvable(board, time_limit=self.time_limit) is False:
            return None
        plan = Guide.start(board).advise(self.time_limit).plan
        return None if plan.status is Status.UNSOLVABLE else plan

    def _way_back(self, level: Level) -> Tip:
        positions = [level.known(level.after(steps)) for steps in range(len(level.steps) + 1)]
        lost = first_lost(positions, self.time_limit)
        if lost == 0 and is_fresh(level.first):
            return Tip(Action.STUCK, "this level cannot be finished with these tubes: add one")
        if not lost or not all(step.pour for step in level.steps[lost - 1 :]):
            return Tip(Action.RESTART, "no play from here finishes the level: undo, or restart it")
        undo = len(positions) - lost
        pours = counted(undo, move_word(level.position))
        return Tip(
            Action.UNDO, f"no play from here finishes the level: undo {pours}, or restart it", undo=undo
        )


def first_lost(positions: list[Board], time_limit: float) -> int | None:
    """The index of the first of a game's positions that is proven unsolvable, if the last one is."""

    def is_lost(board: Board) -> bool:
        with suppress(InputError):
            return is_solvable(board, time_limit=time_limit) is False
        return False

    if not is_lost(positions[-1]):
        return None
    last = len(positions) - 1
    if not last or not is_lost(positions[-2]):  # the usual case: a slip that was just made
        return last
    return bisect_left(positions, True, hi=last - 1, key=is_lost)


def _agree(board: Board, planned: Board) -> bool:
    """Whether a position is the planned one, in which the counts may have settled some hidden cells."""
    return (board.rules, len(board.tubes)) == (planned.rules, len(planned.tubes)) and all(
        (ours.capacity, ours.covered, len(ours.layers))
        == (theirs.capacity, theirs.covered, len(theirs.layers))
        and all(layer in (other, HIDDEN) for layer, other in zip(ours.layers, theirs.layers, strict=True))
        for ours, theirs in zip(board.tubes, planned.tubes, strict=True)
    )
