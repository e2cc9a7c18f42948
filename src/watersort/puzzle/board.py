"""The puzzle's words, and its plain rules.

tube      a vessel with its own capacity, numbered from 1 in reading order
cell      one place in a tube; a unit is the liquid (or ball) that fills it
layers    a tube's units, bottom first; a hidden one is "?"
run       units of one colour that touch
pour      a move: as much of the source's top run as fits, or one ball

Nothing here is shared with the search, so that replaying a plan is an independent check of it.
"""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import permutations
from typing import Any, NamedTuple

HIDDEN = "?"


class Rules(StrEnum):
    WATER = "water"
    BALLS = "balls"


class Box(NamedTuple):
    """A rectangle in the pixels of the picture as it is displayed."""

    x: int
    y: int
    width: int
    height: int


class Cell(NamedTuple):
    """A place on the board: the tube's number (from 1) and the index into its layers (0 is the bottom)."""

    tube: int
    level: int


@dataclass(frozen=True)
class Tube:
    capacity: int
    layers: tuple[str, ...] = ()
    box: Box | None = None

    def __post_init__(self) -> None:
        if type(self.layers) is not tuple or not (self.box is None or type(self.box) is Box):
            vars(self).update(layers=tuple(self.layers), box=self.box and Box(*self.box))

    @property
    def room(self) -> int:
        return self.capacity - len(self.layers)

    @property
    def run(self) -> int:
        """How many units are known to be in the top run."""
        size = 0
        while size < len(self.layers) and self.layers[-1 - size] == self.layers[-1] != HIDDEN:
            size += 1
        return size


@dataclass(frozen=True)
class Pour:
    """One move, between tubes numbered from 1. `split`: part of the run stays behind for lack of room."""

    source: int
    target: int
    colour: str
    units: int
    split: bool = False


class IllegalPourError(ValueError):
    """The rules do not allow this pour."""


@dataclass(frozen=True)
class Board:
    """A position, with all the rules of its game. `colours` gives each colour name its "#rrggbb"."""

    tubes: tuple[Tube, ...]
    rules: Rules = Rules.WATER
    colours: Mapping[str, str] = field(default_factory=dict, hash=False)
    whole_pours: bool = False
    """Whether split pours are forbidden."""

    def __post_init__(self) -> None:
        vars(self).update(tubes=tuple(self.tubes), rules=Rules(self.rules))

    @property
    def is_solved(self) -> bool:
        return all(not tube.layers or tube.run == tube.capacity for tube in self.tubes)

    @property
    def has_hidden(self) -> bool:
        return any(HIDDEN in tube.layers for tube in self.tubes)

    def pour(self, source: int, target: int) -> Pour:
        """What tipping one tube into another would move."""
        if source == target or not all(1 <= number <= len(self.tubes) for number in (source, target)):
            raise IllegalPourError(f"there is no pour from tube {source} to tube {target}")
        giver, taker = self.tubes[source - 1], self.tubes[target - 1]
        if not giver.run or not taker.room or taker.layers[-1:] not in ((), giver.layers[-1:]):
            raise IllegalPourError(f"tube {source} cannot be poured into tube {target}")
        offered = 1 if self.rules is Rules.BALLS else giver.run
        if self.whole_pours and offered > taker.room:
            raise IllegalPourError(f"tube {target} has no room for the whole run of tube {source}")
        return Pour(source, target, giver.layers[-1], min(offered, taker.room), offered > taker.room)

    def legal_pours(self) -> list[Pour]:
        """Every pour that the rules allow, by source and then by target."""
        pours = []
        for source, target in permutations(range(1, len(self.tubes) + 1), 2):
            with suppress(IllegalPourError):
                pours.append(self.pour(source, target))
        return pours

    def after(self, pours: Iterable[Pour]) -> "Board":
        """The position after these pours, each of which must be exactly what the rules give."""
        board = self
        for pour in pours:
            if board.pour(pour.source, pour.target) != pour:
                raise IllegalPourError(f"the rules do not give {pour}")
            tubes = list(board.tubes)
            giver, taker = tubes[pour.source - 1], tubes[pour.target - 1]
            tubes[pour.source - 1] = Tube(giver.capacity, giver.layers[: -pour.units], giver.box)
            tubes[pour.target - 1] = Tube(
                taker.capacity, taker.layers + (pour.colour,) * pour.units, taker.box
            )
            board = replace(self, tubes=tuple(tubes))
        return board

    def to_json(self) -> dict[str, Any]:
        """A JSON value from which `from_json` makes an equal board."""
        from watersort.formats.serial import board_to_json

        return board_to_json(self)

    @classmethod
    def from_json(cls, data: object) -> "Board":
        """The board in a JSON value from anywhere. Raises InputError saying what is wrong."""
        from watersort.formats.serial import board_from_json

        return board_from_json(data, exact=True)

    def _repr_png_(self) -> bytes:
        """How a notebook shows it."""
        from watersort.overlay.export.previews import preview

        return preview(self)
