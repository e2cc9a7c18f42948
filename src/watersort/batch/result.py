"""How a job ended, and its JSON line."""

from dataclasses import dataclass

from watersort.formats.serial import Json, board_to_json, pour_to_json
from watersort.puzzle.board import Board, Cell
from watersort.puzzle.plan import Plan, Status

FAILURES = (Status.ERROR, Status.UNREADABLE)
DEAD_ENDS = (Status.UNSOLVABLE, Status.UNDECIDED)


@dataclass(frozen=True)
class Result:
    """It holds no picture, so it is cheap to send from a worker."""

    name: str
    status: Status
    message: str
    board: Board | None = None
    plan: Plan | None = None
    """An error has one too, if only the writing failed."""
    guess: Board | None = None
    """For an unreadable picture: the best guess, if it has any tubes, and the cells to check."""
    doubts: tuple[Cell, ...] = ()
    image: str | None = None
    gif: str | None = None
    skipped: bool = False
    thumbnail: bytes | None = None
    """A small JPEG."""

    def to_json(self) -> Json:
        """Users' scripts depend on these keys: add to them, but rename and remove none."""
        plan = self.plan
        playable = plan if plan and plan.status not in DEAD_ENDS else None
        return {
            "input": self.name,
            "status": self.status.value,
            "message": self.message,
            "board": self.board and board_to_json(self.board),
            "moves": playable and [pour_to_json(pour) for pour in playable.pours],
            "shortest": playable and playable.shortest,
            "image": self.image,
            "lower_bound": plan and plan.lower_bound,
            "extra_tubes": plan and plan.extra_tubes,
            "extra_tube_helps": plan and plan.extra_tube_helps,
            "reveals": plan and plan.reveals and plan.reveals._asdict(),
            "guess": self.guess and board_to_json(self.guess),
            "doubts": self.guess and [{"tube": int(c.tube), "level": int(c.level)} for c in self.doubts],
            "gif": self.gif,
            "skipped": self.skipped,
        }
