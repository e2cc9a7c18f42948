"""What the solver answers."""

from dataclasses import dataclass
from enum import StrEnum

from watersort.puzzle.board import Board, Cell, Pour


class Status(StrEnum):
    """How an input ended. A plan is solved, partial, unsolvable or undecided."""

    READ = "read"
    SOLVED = "solved"
    PARTIAL = "partial"
    UNSOLVABLE = "unsolvable"
    UNDECIDED = "undecided"
    UNREADABLE = "unreadable"
    ERROR = "error"


@dataclass(frozen=True)
class Plan:
    """The pours for `board`, whose last `extra_tubes` tubes were added at the player's request."""

    board: Board
    status: Status
    message: str
    pours: tuple[Pour, ...] = ()
    shortest: bool = False
    """True only when it is proven that no plan has fewer pours."""
    lower_bound: int | None = None
    """No plan has fewer pours than this."""
    extra_tubes: int = 0
    extra_tube_helps: bool | None = None
    """At a dead end: whether one more empty tube would save it. None when that is not known."""
    reveals: Cell | None = None
    """For a partial plan: the hidden cell that its last pour uncovers."""
    repeats: tuple[int, ...] = ()
    """The pours (from 1) that must be repeated in a game that shows hidden units one at a time."""
    assumes: str | None = None
    """A guess about the hidden layers, without which the pours do not finish the level."""
    guided: bool = False
    """Whether this is a guide's advice, so that what appears is told to the guide."""
