"""The forms in which a plan can be drawn. They are apart from the drawing, which is slow to import."""

from enum import StrEnum, auto
from typing import NamedTuple

from watersort.puzzle.board import Board, Pour

MIN_SPEED, MAX_SPEED = 0.25, 4.0
"""Of an animation. At speed 1 a pour is shown for 1.5 seconds."""


class Format(StrEnum):
    """A file type, by its usual suffix. `Format(".JPEG")` is understood too."""

    PNG = auto()
    JPG = auto()
    WEBP = auto()
    PDF = auto()
    HTML = auto()
    GIF = auto()
    MP4 = auto()

    @classmethod
    def _missing_(cls, value: object) -> "Format | None":
        name = str(value).lower().removeprefix(".")
        return cls.__members__.get({"jpeg": "jpg", "htm": "html"}.get(name, name).upper())

    @property
    def media_type(self) -> str:
        others = {"jpg": "image/jpeg", "pdf": "application/pdf", "html": "text/html", "mp4": "video/mp4"}
        return others.get(self, f"image/{self}")


STILL_FORMATS = (Format.PNG, Format.JPG, Format.WEBP)


class Layout(StrEnum):
    STRIP = auto()
    """One tall picture, which goes on in further ones if it must."""
    CARD = auto()
    """One compact picture."""
    PAGES = auto()
    """Several pictures of a phone's shape."""


class Preface(NamedTuple):
    """Words over a plan's first position, for a player who is not there: the position to undo to, say."""

    heading: str
    text: str = ""
    mistake: Pour | None = None
    """A pour from that position, to show crossed out."""
    now: Board | None = None
    """The position that the player is in. Its tubes that differ are ringed, unless there is a `mistake`."""
