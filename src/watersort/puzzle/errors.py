"""The errors that a caller is expected to handle. Their messages are written for the player."""

from enum import StrEnum

from watersort.puzzle.reading import Reading


class Reason(StrEnum):
    """Why a picture is refused."""

    NO_BOARD = "no-board"
    MOVING = "moving"
    COVERED = "covered"
    CUT_OFF = "cut-off"
    COUNTS = "counts"
    UNSURE = "unsure"


class WatersortError(Exception):
    """The base of every error that bad input can cause."""


class InputError(WatersortError):
    """A file is missing, damaged or too large, or a board is not a valid one."""


class OtherLevelError(InputError):
    """A board is not a position of the level that it was compared with."""


class UnreadableError(WatersortError):
    """A sound picture with no board in it that can be trusted.

    `guess` holds the picture and the best guess at its board, which has no tubes if none were found.
    """

    def __init__(self, message: str, guess: Reading, reason: Reason = Reason.UNSURE) -> None:
        super().__init__(message)
        self.guess, self.reason = guess, reason

    def __reduce__(self) -> tuple[type["UnreadableError"], tuple[str, Reading, Reason]]:
        return type(self), (str(self), self.guess, self.reason)
