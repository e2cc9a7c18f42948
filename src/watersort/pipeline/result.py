"""How one input ended, and its JSON line."""

from dataclasses import dataclass, fields, replace

from watersort.formats.serial import Json, board_to_json, cell_to_json, plan_to_json
from watersort.puzzle.board import Board
from watersort.puzzle.errors import Reason
from watersort.puzzle.plan import Plan, Status
from watersort.puzzle.reading import Reading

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
    images: tuple[str, ...] = ()
    """The files that the picture was written to; most take one."""
    png: bytes | None = None
    """The picture, if it was asked for as data."""
    gif: str | None = None
    skipped: bool = False
    thumbnail: bytes | None = None
    """A small JPEG."""

    @property
    def image(self) -> str | None:
        return self.images[0] if self.images else None

    @property
    def guess(self) -> Board | None:
        """The board of a refused picture, if any tubes were found."""
        return self.reading.board if self.reason and self.reading and self.reading.board.tubes else None

    def without_picture(self) -> "Result":
        """A copy that is cheap to keep, and to send from a worker."""
        return replace(self, reading=self.reading and Reading(self.reading.board, doubts=self.reading.doubts))

    def to_json(self) -> Json:
        """Users' scripts depend on these keys: add to them, but rename and remove none."""
        line: Json = {
            "input": self.name,
            "status": self.status.value,
            "message": self.message,
            "board": self.board and board_to_json(self.board),
            "moves": None,
            "shortest": None,
            "image": self.image,
            "images": list(self.images) or None,
            "size": self.size,
            "reason": self.reason,
            "guess": self.guess and board_to_json(self.guess),
            "doubts": self.reading and self.guess and [*map(cell_to_json, self.reading.doubts)],
            "gif": self.gif,
            "skipped": self.skipped,
        }
        plan = plan_to_json(self.plan) if self.plan else {}
        if self.plan and self.plan.status not in DEAD_ENDS:
            line |= {"moves": plan["moves"], "shortest": plan["shortest"]}
        return line | {
            key.name: plan.get(key.name) for key in fields(Plan) if key.name not in (*line, "pours")
        }
