"""What the JSON routes take. The library checks the boards and guides inside, and says what is wrong."""

import base64
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from watersort import Box, Cell, IllegalPourError, InputError, Plan, Pour, Reading, Status
from watersort.formats.picture import load_picture
from watersort.formats.serial import Json, board_from_json
from watersort.puzzle.counts import check_board

DATA_URL = "data:image/jpeg;base64,"
# Far above what a plan has. They only keep a made-up one from taking long to draw.
MAX_MESSAGE_LENGTH = 2_000
MAX_MOVES = 5_000

Background = Annotated[str, Field(pattern="^#[0-9a-fA-F]{6}$")]
Length = Annotated[int, Field(gt=0)]


class BoardRequest(BaseModel):
    board: Json


class SolveRequest(BoardRequest):
    whole_pours: bool = False
    extra_tubes: int = 0
    background: Background | None = None


class Report(BaseModel):
    """What the player tells a guide. Each kind is the `Guide` method of that name."""

    kind: Literal["answer", "carried", "see", "restart", "add_tube", "undo"]
    colour: str | None = None
    units: int = 1
    board: Json | None = None


class GuideRequest(BaseModel):
    state: Json
    report: Report | None = None
    background: Background | None = None


class SentReading(BoardRequest):
    """What `/api/read` gave, back from the page."""

    picture: str | None = None
    cells: list[list[tuple[int, int, Length, Length]]] = []

    def reading(self) -> Reading:
        board = board_from_json(self.board)
        if self.picture is None:
            return Reading(board)
        try:
            data = base64.b64decode(self.picture.removeprefix(DATA_URL), validate=True)
        except ValueError:
            raise InputError("the reading's picture is damaged; choose the screenshot again") from None
        picture = load_picture(data)
        cells = tuple(tuple(Box(*box) for box in boxes) for boxes in self.cells)
        boxes = [tube.box for tube in board.tubes] + [box for boxes in cells for box in boxes]
        if not all(max(map(abs, box)) <= 2 * max(picture.size) for box in boxes if box):
            raise InputError("the reading does not match its picture; choose the screenshot again")
        return Reading(board, picture, cells)


class SentMove(BaseModel):
    source: int = Field(alias="from")
    target: int = Field(alias="to")
    colour: str
    units: int
    split: bool = False


class SentPlan(BoardRequest):
    """What `/api/solve` or `/api/guide` gave, back from the page."""

    status: Literal[Status.SOLVED, Status.PARTIAL, Status.UNSOLVABLE, Status.UNDECIDED]
    message: str = Field(max_length=MAX_MESSAGE_LENGTH)
    moves: list[SentMove] = Field(max_length=MAX_MOVES)
    shortest: bool = False
    lower_bound: int | None = None
    extra_tubes: int = Field(0, ge=0)
    extra_tube_helps: bool | None = None
    reveals: Cell | None = None
    assumes: str | None = Field(None, max_length=MAX_MESSAGE_LENGTH)
    guided: bool = False

    def plan(self) -> Plan:
        """The plan, once the rules have replayed it."""
        board = board_from_json(self.board)
        check_board(board)
        pours = tuple(Pour(**move.model_dump()) for move in self.moves)
        try:
            end = board.after(pours)
        except IllegalPourError as error:
            raise InputError(f"the plan does not fit its board: {error}") from None
        cells = [
            Cell(number, level) for number, tube in enumerate(end.tubes, 1) for level in range(tube.capacity)
        ]
        unfinished = self.status is Status.SOLVED and not end.is_solved
        if unfinished or self.extra_tubes >= len(end.tubes) or self.reveals not in (None, *cells):
            raise InputError("the plan does not fit its board")
        return Plan(
            board, pours=pours, **{name: value for name, value in self if name not in ("board", "moves")}
        )


class SheetRequest(BaseModel):
    plan: SentPlan
    reading: SentReading | None = None
    hint: int | None = None
