"""A suspect is a place, and the sign that something is wrong there."""

from dataclasses import dataclass
from enum import Enum, auto

from watersort.vision.places import Place


class Sign(Enum):
    """In the order in which they best explain a refusal."""

    POURING = auto()
    CUT = auto()
    COVERED = auto()
    GAP = auto()
    FADED = auto()


@dataclass(frozen=True)
class Suspect:
    sign: Sign
    place: Place
