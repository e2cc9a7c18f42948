"""How one input ended, and its JSON line."""

from __future__ import annotations

from dataclasses import dataclass, fields, replace
from typing import TYPE_CHECKING

from watersort.puzzle.board import Board
from watersort.puzzle.errors import Reason
from watersort.puzzle.plan import Plan, Status
from watersort.puzzle.reading import Reading, UnreadableError
from watersort.puzzle.recovery import Recovery
from watersort.puzzle.schema import Json

if TYPE_CHECKING:
    from watersort.level import Level

FAILURES = (Status.ERROR, Status.UNREADABLE)
DEAD_ENDS = (Status.UNSOLVABLE, Status.UNDECIDED)


@dataclass(frozen=True)
class Result:
    name: str
    status: Status
    message: str
    board: Board | None = None
    plan: Plan | None = None
    """An error has one too, if only the writing failed."""
    reading: Reading | None = None
    """For an unreadable picture, the best guess."""
    reason: Reason | None = None
    size: tuple[int, int] | None = None
    """The picture's width and height."""
    recovery: Recovery | None = None
    """Where the board stands against an earlier plan for its level."""
    done: int = 0
    """How many pours came before those of `plan`, whose numbers go on from there."""
    played: Level | None = None
    """The level, if more is known of it than `plan` tells."""
    walkthrough: Plan | None = None
    """The shortest plan from the first position, for a hidden level that has become fully known."""

    @property
    def guess(self) -> Board | None:
        """The board of a refused picture, if any tubes were found."""
        return self.reading.board if self.reason and self.reading and self.reading.board.tubes else None

    @property
    def back_to(self) -> Plan | None:
        """For a lost level: the position to undo to, and the way on from there."""
        return self.recovery.back_to if self.recovery else None

    def trusted_board(self) -> Board:
        """The board that was read. Raises UnreadableError if the picture was refused."""
        if self.board:
            return self.board
        assert self.reading and self.reason
        raise UnreadableError(self.message, self.reading, self.reason)

    def without_picture(self) -> Result:
        """A copy that is cheap to keep, and to send from a worker."""
        return replace(self, reading=self.reading and Reading(self.reading.board, doubts=self.reading.doubts))

    def to_json(self) -> Json:
        """Users' scripts depend on these keys: add to them, but rename and remove none."""
        line: Json = {
            "input": self.name,
            "status": self.status.value,
            "message": self.message,
            "board": self.board and self.board.to_json(),
            "moves": None,
            "shortest": None,
            "image": None,
            "images": None,
            "size": self.size,
            "reason": self.reason,
            "guess": self.guess and self.guess.to_json(),
            "doubts": self.reading and self.guess and [cell.to_json() for cell in self.reading.doubts],
            "since": self.recovery
            and {key: getattr(self.recovery, key) for key in ("on_plan", "done", "undo")},
            "back_to": self.back_to and self.back_to.to_json(),
            "walkthrough": self.walkthrough and self.walkthrough.to_json(),
            "gif": None,
            "skipped": False,
        }
        plan = self.plan.to_json() if self.plan else {}
        if self.plan and self.plan.status not in DEAD_ENDS:
            line |= {"moves": plan["moves"], "shortest": plan["shortest"]}
        return line | {
            key.name: plan.get(key.name) for key in fields(Plan) if key.name not in (*line, "pours")
        }
