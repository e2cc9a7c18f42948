"""What to do next in a level that is being followed: the level's advice, for a player who is watched."""

from dataclasses import dataclass
from enum import StrEnum

from watersort.level import Level, Next
from watersort.puzzle.board import Board, Pour
from watersort.puzzle.english import counted
from watersort.puzzle.errors import InputError
from watersort.puzzle.plan import Plan, Status
from watersort.puzzle.wording import move_word

DEAD_END = "no play from here finishes the level"


class Action(StrEnum):
    POUR = "pour"
    WON = "won"
    WAIT = "wait"
    """A curtain is about to open, or a hidden layer to show."""
    UNDO = "undo"
    """Take back `undo` pours, or restart."""
    RESTART = "restart"
    STUCK = "stuck"
    """Going back would not help, or no plan was found in time."""


@dataclass(frozen=True)
class Tip:
    action: Action
    board: Board
    """The position to pour from, or to undo to, with all that is known of it."""
    message: str = ""
    plan: Plan | None = None
    """For the level to hold, so that no search is needed while the player keeps to it."""
    pours: tuple[Pour, ...] = ()
    """The rest of the plan. Where something is still hidden, it ends by uncovering that."""
    finishes: bool = False
    undo: int = 0
    misread: bool = False  # no level has this position


def tip_for(level: Level, time_limit: float) -> Tip:
    board = level.board
    try:
        advice = level.advise(time_limit)
    except InputError as error:
        return Tip(Action.STUCK, board, f"something was misread: {error}", misread=True)
    plan = advice.plan
    if advice.next in (Next.ANSWER, Next.DONE) and plan.pours and not level.shown[-1].opened:
        finishes = advice.next is Next.DONE and not plan.assumes
        return Tip(Action.POUR, plan.board, "", advice.guide.plan, plan.pours, finishes)
    if advice.next is Next.DONE and not plan.pours:
        return Tip(Action.WON, board, "the level is finished")
    if advice.next is Next.ANSWER or level.shown[-1].opened:
        return Tip(Action.WAIT, board, "something is about to come into sight")
    if advice.back_to and advice.undo and advice.certain:
        pours = counted(advice.undo, move_word(board))
        return Tip(Action.UNDO, advice.back_to, f"{DEAD_END}: undo {pours}, or restart it", undo=advice.undo)
    if plan.status is not Status.UNSOLVABLE:
        return Tip(Action.STUCK, board, f"no plan was found in {time_limit:g} seconds")
    if advice.next is Next.RESTART or not level.has_start:
        return Tip(Action.RESTART, board, f"{DEAD_END}: undo, or restart it")
    return Tip(Action.STUCK, board, "this level cannot be finished with these tubes: add one")
