"""What the solver answers."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from functools import cache

from watersort.puzzle.board import Board, Cell, IllegalPourError, Pour
from watersort.puzzle.counts import check_level
from watersort.puzzle.errors import InputError
from watersort.puzzle.notebook import Previewed
from watersort.puzzle.notes import Note
from watersort.puzzle.schema import Json

# Limits on a plan that comes back as JSON.
MAX_MOVES = 5_000
MAX_MESSAGE_LENGTH = 2_000


class Status(StrEnum):
    """How an input ended. A plan is solved, partial, unsolvable or undecided."""

    READ = "read"  # on a plan: only some of the pours, with no verdict
    SOLVED = "solved"
    PARTIAL = "partial"
    UNSOLVABLE = "unsolvable"
    UNDECIDED = "undecided"
    UNREADABLE = "unreadable"
    ERROR = "error"


@dataclass(frozen=True)
class Plan(Previewed):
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
    """Whether this is a guide's advice: the player then reports what appears, and does not solve again."""
    notes: tuple[Note, ...] = ()
    """The outcome as codes, which `message` puts into words."""
    opens: tuple[int, ...] = ()
    """For a partial plan: the covered tubes that its last pour opens."""
    extra_capacity: int | None = None
    """At a dead end: the capacity of the smallest extra tube that was found to save it."""

    def to_json(self) -> Json:
        """A JSON value from which `from_json` makes an equal plan."""
        fields = {name: value for name, value in vars(self).items() if name != "pours"}
        return fields | {
            "board": self.board.to_json(),
            "moves": [pour.to_json() for pour in self.pours],
            "reveals": self.reveals and self.reveals.to_json(),
            "repeats": list(self.repeats),
            "opens": list(self.opens),
            "notes": [note.to_json() for note in self.notes],
        }

    @classmethod
    def from_json(cls, data: object) -> "Plan":
        """The plan in a JSON value from anywhere, once the rules have replayed it. Raises InputError."""
        from pydantic import ValidationError  # slow to import

        if not isinstance(data, dict) or not isinstance(moves := data.get("moves") or [], list):
            raise InputError('a plan is an object with a "board" and a list "moves"')
        board = Board.from_json(data.get("board"))
        check_level(board)
        texts = [text for text in (data.get("message"), data.get("assumes")) if isinstance(text, str)]
        if len(moves) > MAX_MOVES or sum(map(len, texts)) > MAX_MESSAGE_LENGTH:
            raise InputError("the plan is too long")
        pours = [isinstance(m, dict) and m | {"source": m.get("from"), "target": m.get("to")} for m in moves]
        given = {key: value for key, value in data.items() if value is not None}
        try:
            plan = _validator()(given | {"board": board, "pours": pours})
        except ValidationError as error:
            fault = error.errors()[0]
            cause = "this release has no such code" if fault["loc"][-1:] == ("code",) else fault["msg"]
            raise InputError(f"the plan's {'.'.join(map(str, fault['loc']))}: {cause}") from None
        plan._check_replay()
        return plan

    def _check_replay(self) -> None:
        try:
            end = self.board.after(self.pours)
        except IllegalPourError as error:
            raise InputError(f"the plan does not fit its board: {error}") from None
        cells = [
            (number, level) for number, tube in enumerate(end.tubes, 1) for level in range(tube.capacity)
        ]
        unfinished = self.status is Status.SOLVED and not end.is_solved
        if unfinished or not 0 <= self.extra_tubes < len(end.tubes) or self.reveals not in (None, *cells):
            raise InputError("the plan does not fit its board")


@cache
def _validator() -> Callable[[Json], Plan]:
    from pydantic import TypeAdapter

    return TypeAdapter(Plan).validate_python
