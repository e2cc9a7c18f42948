"""What the JSON routes take. The library checks the boards and guides inside, and says what is wrong."""

import base64
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from watersort import Box, InputError, Reading
from watersort.formats.picture import load_picture
from watersort.formats.serial import Json, board_from_json

DATA_URL = "data:image/jpeg;base64,"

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


class SheetRequest(BaseModel):
    plan: Json
    reading: SentReading | None = None
    hint: int | None = None
