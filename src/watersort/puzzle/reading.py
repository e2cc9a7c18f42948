"""What reading an input gives: a board and its place in the picture, or a refusal."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from watersort.puzzle.board import Board, Box, Cell
from watersort.puzzle.errors import Reason, WatersortError
from watersort.puzzle.notebook import Previewed

if TYPE_CHECKING:
    from PIL.Image import Image


@dataclass(frozen=True)
class Reading(Previewed):
    """A board, and where it is in its picture. A text board has no picture and no cells."""

    board: Board
    picture: Image | None = None
    """Upright sRGB, with any transparency flattened."""
    cells: tuple[tuple[Box, ...], ...] = ()
    """For each tube, the box of each of its cells, bottom first, filled or not."""
    doubts: tuple[Cell, ...] = ()
    """In a refused reading: the cells to check, the most doubtful first."""
    suspects: tuple[Box, ...] = ()
    """In a refused reading: where a tube may be cut off, covered or missed. The one it names comes first."""
    straightened: Reading | None = None
    """For a tilted picture: the same reading on the straightened picture."""

    @property
    def upright(self) -> Reading:
        """The reading to draw on."""
        return self.straightened or self


class UnreadableError(WatersortError):
    """A sound picture with no board in it that can be trusted.

    `guess` holds the picture and the best guess at its board, which has no tubes if none were found.
    """

    def __init__(self, message: str, guess: Reading, reason: Reason = Reason.UNSURE) -> None:
        super().__init__(message)
        self.guess, self.reason = guess, reason

    def __reduce__(self) -> tuple[type[UnreadableError], tuple[str, Reading, Reason]]:
        return type(self), (str(self), self.guess, self.reason)


def as_board(value: Board | Reading) -> Board:
    """The board itself, or a reading's. Raises TypeError for anything else."""
    if not isinstance(value, Board | Reading):
        raise TypeError(
            f"expected a Board or a Reading, not {type(value).__name__}; "
            "read() makes one from a picture or a file, and parse_board() from text"
        )
    return value.board if isinstance(value, Reading) else value
