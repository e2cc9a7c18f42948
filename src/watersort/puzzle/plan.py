"""What the solver answers."""

from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Any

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


class Limit(StrEnum):
    """What stopped a search."""

    TIME = "time"
    MEMORY = "memory"


class Code(StrEnum):
    """One thing that the solver found out. `wording.CLAUSES` says what each means."""

    LENGTH = auto()
    UNPROVEN = auto()
    NO_PLAN_YET = auto()
    DEAD_END = auto()
    DEAD_END_WITH_WHOLE_POURS = auto()
    GO_BACK = auto()
    TUBE_UNSETTLED = auto()
    TUBE_SAVES = auto()
    SMALL_TUBE_SAVES = auto()
    TUBE_FAILS = auto()
    TWO_TUBES_SAVE = auto()
    UNCOVERS = auto()
    OPENS = auto()
    NO_REVEAL_YET = auto()
    NO_REVEAL = auto()
    TUBE_LETS_PLAY_ON = auto()
    CAN_STILL_UNCOVER = auto()
    SETTLED_BY_COUNTS = auto()
    WRITE_IN_GUESS = auto()
    RESTS_ON_GUESS = auto()
    REPEAT = auto()
    ASK_COLOUR = auto()
    ASK_UNITS = auto()
    ASK_CONTENTS = auto()
    RESTART = auto()
    UNDO_OR_RESTART = auto()
    SHOW_START = auto()
    REMEMBERED = auto()
    RESTART_MAY_DIFFER = auto()
    RESTART_AND_SHOW = auto()
    CHECK_ANSWERS = auto()
    ON_PLAN = auto()
    OFF_PLAN = auto()
    UNCHANGED = auto()
    BEFORE_PLAN = auto()
    LOST_EARLIER = auto()
    UNDO = auto()
    UNDO_TO_PICTURE = auto()
    UNDO_UNKNOWN = auto()
    UNDO_IF_LAST = auto()
    MAY_DIFFER = auto()


@dataclass(frozen=True)
class Note:
    """A code, with the data that the plan's own fields do not give."""

    code: Code
    limit: Limit | None = None
    colour: str | None = None
    tube: int | None = None
    target: int | None = None
    count: int | None = None
    """A number of pours."""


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
    notes: tuple[Note, ...] = ()
    """The outcome as codes, which `message` puts into words."""
    opens: tuple[int, ...] = ()
    """For a partial plan: the covered tubes that its last pour opens."""
    extra_capacity: int | None = None
    """At a dead end: the capacity of the smallest extra tube that was found to save it."""

    def to_json(self) -> dict[str, Any]:
        """A JSON value from which `from_json` makes an equal plan."""
        from watersort.formats.serial import plan_to_json

        return plan_to_json(self)

    @classmethod
    def from_json(cls, data: object) -> "Plan":
        """The plan in a JSON value from anywhere. Raises InputError saying what is wrong."""
        from watersort.formats.serial import plan_from_json

        return plan_from_json(data, exact=True)

    def _repr_png_(self) -> bytes:
        """How a notebook shows it."""
        from watersort.overlay.export.previews import preview

        return preview(self)
