"""The puzzle's words, and its plain rules.

tube      a vessel with its own capacity, numbered from 1 in reading order
cell      one place in a tube; a unit is the liquid (or ball) that fills it
layers    a tube's units, bottom first; a hidden one is "?"
run       units of one colour that touch
pour      a move: as much of the source's top run as fits, or one ball; under drain rules, its bottom run
complete  full of one colour
key       a rule for one tube: see `Tube`
obstacle  drain rules or a key. With any obstacle, a complete tube cannot be poured from

Nothing here is shared with the search, so that replaying a plan is an independent check of it.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from itertools import product
from numbers import Integral
from operator import attrgetter
from typing import NamedTuple

from watersort.puzzle.notebook import Previewed
from watersort.puzzle.schema import KEYS, Json, board_fields

HIDDEN = "?"
_key_values = attrgetter(*KEYS)

LayersByTube = Sequence[tuple[str, ...]]
"""The layers of each tube: all that a pour changes."""
Flow = tuple[str, int, bool]
"""The colour, units and split of a Pour, which is too slow to make for every step of a replay."""


class Rules(StrEnum):
    WATER = "water"
    BALLS = "balls"
    DRAIN = "drain"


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

    def to_json(self) -> Json:
        return {"tube": int(self.tube), "level": int(self.level)}


@dataclass(frozen=True)
class Tube:
    capacity: int
    layers: tuple[str, ...] = ()
    box: Box | None = None
    _: KW_ONLY
    opens_with: str | None = None
    """Nothing is poured in or out until some tube is complete in this colour."""
    opens_after: int = 0
    """Nothing is poured in or out until this many tubes are complete."""
    opens_beside: tuple[int, ...] = ()
    """Nothing is poured in or out until one of the tubes with these numbers is complete."""
    covered: bool = False
    """Its contents are out of sight until it opens, so `layers` is empty."""
    only: str | None = None
    """It accepts no other colour."""
    fixed: bool = False
    """It can be poured into, never out of."""

    def __post_init__(self) -> None:
        if not isinstance(self.capacity, (int, Integral)):  # the test for Integral alone is slow
            raise TypeError('a Tube takes its capacity and then its layers, as in Tube(4, ["red", "blue"])')
        layers = tuple(self.layers)
        for name in layers:
            if not isinstance(name, str):
                raise TypeError('layers are a list of colour names, each a string, such as ["red", "7"]')
        box = self.box and Box(*self.box)
        vars(self).update(layers=layers, box=box, opens_beside=tuple(self.opens_beside))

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

    @property
    def is_complete(self) -> bool:
        return _is_complete(self.layers, self.capacity)

    @property
    def has_lock(self) -> bool:
        """Whether it is closed until other tubes are complete. It may have opened since."""
        return bool(self.opens_with is not None or self.opens_after or self.opens_beside)

    @property
    def keys(self) -> Json:
        """The keys that are set, with their JSON values."""
        if not any(values := _key_values(self)):
            return {}
        keys = {key: value for key, value in zip(KEYS, values, strict=True) if value}
        return keys | {"opens_beside": list(self.opens_beside)} if self.opens_beside else keys

    def with_layers(self, layers: Iterable[str]) -> "Tube":
        """This tube with these contents, which are then no longer covered."""
        # Every position is made through here, and `replace` takes several times as long.
        tube = object.__new__(Tube)
        vars(tube).update(vars(self), layers=tuple(layers), covered=False)
        return tube

    def to_json(self) -> Json:
        box = self.box and list(map(int, self.box))
        return {"capacity": self.capacity, "layers": list(self.layers), "box": box, **self.keys}


@dataclass(frozen=True)
class Pour:
    """One move, between tubes numbered from 1. `split`: part of the run stays behind for lack of room."""

    source: int
    target: int
    colour: str
    units: int
    split: bool = False

    def to_json(self) -> Json:
        places = {"from": self.source, "to": self.target}
        return places | {"colour": self.colour, "units": self.units, "split": self.split}


class IllegalPourError(ValueError):
    """The rules do not allow this pour."""


@dataclass(frozen=True)
class Board(Previewed):
    """A position, with all the rules of its game. `colours` gives each colour name its "#rrggbb"."""

    tubes: tuple[Tube, ...]
    rules: Rules = Rules.WATER
    colours: Mapping[str, str] = field(default_factory=dict, hash=False)
    whole_pours: bool = False
    """Whether split pours are forbidden."""
    rows: tuple[int, ...] = field(default=(), compare=False)
    """How many tubes stand in each row of the game, where their boxes do not tell. Only for drawing."""

    def __post_init__(self) -> None:
        vars(self).update(tubes=tuple(self.tubes), rules=Rules(self.rules))
        for tube in self.tubes:
            if not isinstance(tube, Tube):
                raise TypeError(
                    f'a Board takes a list of Tube, such as Tube(4, ["red"]), not of {type(tube).__name__}; '
                    "parse_board(json.dumps(tubes)) makes one from plain lists"
                )

    @property
    def is_solved(self) -> bool:
        return all(tube.is_complete or not (tube.layers or tube.covered) for tube in self.tubes)

    @property
    def largest(self) -> int:
        """The greatest capacity of any tube."""
        return max(tube.capacity for tube in self.tubes)

    @cached_property
    def has_hidden(self) -> bool:
        return any(HIDDEN in tube.layers for tube in self.tubes)

    @cached_property
    def has_covered(self) -> bool:
        return any(tube.covered for tube in self.tubes)

    @property
    def has_unknown(self) -> bool:
        """Whether any contents are out of sight, as hidden layers or in covered tubes."""
        return self.has_hidden or self.has_covered

    @cached_property
    def has_obstacles(self) -> bool:
        return self.rules is Rules.DRAIN or any(any(_key_values(tube)) for tube in self.tubes)

    @property
    def opened(self) -> tuple[int, ...]:
        """The numbers of the covered tubes that have opened, so that the game now shows their contents."""
        return tuple(n for n, tube in enumerate(self.tubes, 1) if tube.covered and self.is_open(n))

    def is_open(self, number: int) -> bool:
        """Whether all that a tube waits for, if anything, has happened."""
        tube = self.tubes[number - 1]
        return not tube.has_lock or self._has_opened(tube, self._contents())

    def pour(self, source: int, target: int) -> Pour:
        """What tipping one tube into another would move."""
        return Pour(source, target, *self._legal_flow(self._contents(), source, target))

    def legal_pours(self) -> list[Pour]:
        """Every pour that the rules allow, by source and then by target."""
        contents, numbers = self._contents(), range(1, len(self.tubes) + 1)
        targets = [number for number in numbers if self.tubes[number - 1].room]
        pours = []
        for source, target in product(numbers, targets):
            if not isinstance(flow := self._flow(contents, source, target), str):
                pours.append(Pour(source, target, *flow))
        return pours

    def after(self, pours: Iterable[Pour | tuple[int, int]]) -> "Board":
        """The position after these pours: pairs of tube numbers, or exactly the Pour that the rules give."""
        contents, drains = self._contents(), self.rules is Rules.DRAIN
        for given in pours:
            source, target = _source_and_target(given)
            colour, units, split = self._legal_flow(contents, source, target)
            if isinstance(given, Pour) and (given.colour, given.units, given.split) != (colour, units, split):
                raise IllegalPourError(f"the rules do not give {given}")
            layers = contents[source - 1]
            contents[source - 1] = layers[units:] if drains else layers[:-units]
            contents[target - 1] += (colour,) * units
        tubes = [
            tube if layers == tube.layers else tube.with_layers(layers)
            for tube, layers in zip(self.tubes, contents, strict=True)
        ]
        return replace(self, tubes=tuple(tubes))

    def to_json(self) -> Json:
        """A JSON value from which `from_json` makes an equal board. What most boards lack is left out."""
        tubes = [tube.to_json() for tube in self.tubes]
        extras = {"whole_pours": self.whole_pours, "rows": list(self.rows)}
        data = {"rules": self.rules.value, "colours": dict(self.colours), "tubes": tubes}
        return data | {key: value for key, value in extras.items() if value}

    @classmethod
    def from_json(cls, data: object) -> "Board":
        """The board in a JSON value from anywhere. Raises InputError saying what is wrong."""
        fields = board_fields(data)
        return cls(tuple(Tube(**tube) for tube in fields.pop("tubes")), **fields)

    def _contents(self) -> list[tuple[str, ...]]:
        return [tube.layers for tube in self.tubes]

    def _legal_flow(self, contents: LayersByTube, source: int, target: int) -> Flow:
        flow = self._flow(contents, source, target)
        if isinstance(flow, str):
            raise IllegalPourError(f"tube {source} cannot be poured into tube {target}: {flow}")
        return flow

    def _flow(self, contents: LayersByTube, source: int, target: int) -> Flow | str:
        """The rules: what flows from one tube into another, or the reason why nothing does."""
        if source == target or not (1 <= source <= len(contents) and 1 <= target <= len(contents)):
            return "a pour needs two of the board's tubes"
        giver, taker = self.tubes[source - 1], self.tubes[target - 1]
        in_giver, in_taker = contents[source - 1], contents[target - 1]
        leaving = in_giver if self.rules is Rules.DRAIN else in_giver[::-1]
        if not leaving or (colour := leaving[0]) == HIDDEN:
            return "nothing is known to leave"
        room = taker.capacity - len(in_taker)
        if not room or (in_taker and in_taker[-1] != colour):
            return "the target is full or shows another colour"
        if self.has_obstacles:
            if taker.covered or not (self._has_opened(giver, contents) and self._has_opened(taker, contents)):
                return "a closed tube can be neither filled nor emptied"
            if taker.only not in (None, colour):
                return f"the target accepts only {taker.only}"
            if giver.fixed or _is_complete(in_giver, giver.capacity):
                return "nothing leaves a fixed or complete tube"
        offered = 1
        while offered < len(leaving) and leaving[offered] == colour and self.rules is not Rules.BALLS:
            offered += 1
        split = offered > room
        if split and self.whole_pours:
            return "the target has no room for the whole run"
        return colour, room if split else offered, split

    def _has_opened(self, tube: Tube, contents: LayersByTube) -> bool:
        if not tube.has_lock:
            return True
        complete = {
            number: layers[0]
            for number, layers in enumerate(contents, 1)
            if _is_complete(layers, self.tubes[number - 1].capacity)
        }
        if tube.opens_beside and complete.keys().isdisjoint(tube.opens_beside):
            return False
        return tube.opens_with in (None, *complete.values()) and len(complete) >= tube.opens_after


def pattern_of(board: Board) -> tuple[tuple[object, ...], ...]:
    """Each tube's cells and then its keys, with numbers for the colours, which each picture names anew."""
    numbers: dict[str | None, int] = {None: 0, HIDDEN: 1}
    pattern = []
    for tube in board.tubes:
        names = (*tube.layers, *[None] * tube.room, tube.opens_with, tube.only)
        keys = tube.opens_after, tube.opens_beside, tube.covered, tube.fixed, board.rules
        pattern.append((*(numbers.setdefault(name, len(numbers)) for name in names), *keys))
    return tuple(pattern)


def _source_and_target(pour: object) -> tuple[int, int]:
    match pour:
        case Pour():
            return pour.source, pour.target
        case [Integral() as source, Integral() as target]:
            return int(source), int(target)
    raise TypeError("after() takes a list of pours, each a Pour or a pair of tube numbers such as (1, 6)")


def _is_complete(layers: tuple[str, ...], capacity: int) -> bool:
    return len(layers) == capacity and layers == layers[:1] * capacity and HIDDEN not in layers
