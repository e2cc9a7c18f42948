"""The kinds of tube that a search meets, and the bits that count them in a position.

vessel    a tube apart from its contents: its capacity and its keys
kind      a vessel with its layers. Tubes of one kind are interchangeable, and no others are. A tube that has
          opened never closes, so it becomes the kind that never had a lock
outlet    the end of a tube that pours: the top or, under drain rules, the bottom
tally     a colour's count of footings
footing   the run furthest from the outlet, which need never move, provided that the counts and the keys let
          its colour end in that tube
piece     what one pour can move at most: a run, or under ball rules a ball
gauge     a colour's count of the tubes that it could use: 1 to start with, 2 for each tube that takes it, and
          1 for each other tube that gives it
busy      having a gauge of 4 or more. A pour needs a taker and another tube, so only a busy colour has any

From its lowest bits up, a position holds the bound, the gauges, the tallies, and a counter for each kind.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from watersort.puzzle.board import HIDDEN, Board, Rules, Tube
from watersort.puzzle.counts import Homes, count_units, homes_by_amount
from watersort.puzzle.keys import key_colours
from watersort.puzzle.limits import MAX_CAPACITY, MAX_TUBES

BOUND_BITS = (MAX_TUBES * MAX_CAPACITY).bit_length()

Layers = tuple[int, ...]
"""Colours are numbered from 0. Each hidden cell has a negative number of its own, so it matches nothing."""

Wasteful = tuple[int, int, bool]
"""A wasteful pour: its delta, its waste, and whether it is split."""

# Plain tuples, because named ones would add a fifth to the search's time.
Options = tuple[tuple[int, ...], tuple[Wasteful, ...], bool]
"""The deltas of the useful pours in one position; the wasteful pours; and whether the one useful pour is
*forced*: it may be made at once, trying no other of any colour."""


class Vessel(NamedTuple):
    capacity: int
    only: int | None
    fixed: bool
    covered: bool
    opens_with: int | None
    opens_after: int
    """How many more tubes must be completed."""
    awaits: int
    """While it waits for a neighbour to be completed, the one bit that stands for this lock."""
    unlocks: int
    """The bits of the locks that its own completion opens."""

    def after_completing(self, colour: int, completed: "Vessel") -> "Vessel":
        """This vessel once another is complete in this colour."""
        return self._replace(
            opens_with=None if self.opens_with == colour else self.opens_with,
            opens_after=max(self.opens_after - 1, 0),
            awaits=self.awaits & ~completed.unlocks,
        )


@dataclass(slots=True, eq=False)
class Kind:
    vessel: Vessel
    layers: Layers
    siblings: dict[Layers, "Kind"]
    """The kinds met so far that have the same vessel."""
    room: int
    run: int
    """The units in the run at the outlet."""
    is_complete: bool
    field: int
    """The bits of a position that count the tubes of this kind."""
    footing: int
    """What such a tube adds to its footing's colour's tally."""
    weight: int
    """What such a tube adds to a position."""
    gives: "Colour | None" = None
    takes: "Colour | None" = None
    """None also for an empty tube that takes any colour: see `Kinds.empties`."""

    def tubes_in(self, position: int) -> int:
        """How many tubes of this kind a position has."""
        return (position & self.field) // (self.field & -self.field)


@dataclass(slots=True, eq=False)
class Colour:
    number: int
    gauge: int
    """What adds 1 to this colour's gauge in a position."""
    later_gauges: int
    """The mask of the gauges of the colours after it."""
    shift: int
    """Where a position keeps this colour's tally of footings."""
    units: int
    """How many of its units are in sight."""
    homes: Homes
    forces: bool
    """Whether a useful pour that completes a tube of it is forced: see `space`."""
    mask: int
    """The bits of a position that this colour's pours depend on."""
    kinds: list[Kind] = field(default_factory=list)
    """Every kind met so far that gives or takes this colour."""
    in_fixed: list[Kind] = field(default_factory=list)
    """Every fixed kind met so far that has this colour on top, and so must end full of it."""
    options: dict[int, Options] = field(default_factory=dict)
    """By `position & mask`, as far as they have been worked out."""


class Kinds:
    """The kinds met so far on one board. Each gets the next free bits of a position when it is first met."""

    def __init__(self, board: Board) -> None:
        counts = count_units(board)
        counts.pop(HIDDEN, 0)
        capacities = {tube.capacity for tube in board.tubes}
        self.names = list(dict.fromkeys([*counts, *key_colours(board)]))
        self.balls, self.drains = board.rules is Rules.BALLS, board.rules is Rules.DRAIN
        self.has_obstacles = board.has_obstacles
        self.known: dict[Vessel, dict[Layers, Kind]] = defaultdict(dict)
        self.empties: list[Kind] = []
        """The empty kinds that take any colour."""
        self.locked: list[Kind] = []
        """The kinds that have yet to open."""
        # Masks: each has the bits of a position that count the tubes in the state that it names.
        self.empty = self.closed = self.unfinished = 0
        self.uncovered = 0
        """The mask of the tubes with a hidden unit at the outlet, and covered ones that have opened."""

        # A tally has one counter where a footing is one piece, and one for each size under ball rules.
        self.count_bits = len(board.tubes).bit_length()
        tally_bits = self.count_bits * (max(capacities) if self.balls else 1)
        self.tally_mask = (1 << tally_bits) - 1
        gauge_bits = self.count_bits + 1
        first_tally = BOUND_BITS + len(counts) * gauge_bits
        self.bits = first_tally + len(counts) * tally_bits
        # While contents are unknown the counts are incomplete, and the bound only orders the search.
        homes = homes_by_amount(board, counts.values())
        is_plain = not (self.has_obstacles or board.has_unknown)
        self.colours: list[Colour] = []
        self.by_gauge_length: dict[int, Colour] = {}
        """A busy colour, by the `bit_length` of its gauge in a position. The first colour's is highest."""
        for number, units in enumerate(counts.values()):
            gauge_shift, shift = first_tally - (number + 1) * gauge_bits, first_tally + number * tally_bits
            gauge, mask = 1 << gauge_shift, self.tally_mask << shift
            forces = is_plain and capacities == {units}
            colour = Colour(number, gauge, gauge - 1, shift, units, homes[units], forces, mask)
            self.colours.append(colour)
            for length in range(3, gauge_bits + 1):
                self.by_gauge_length[gauge_shift + length] = colour
        self.gauges = sum(colour.gauge for colour in self.colours)
        """What adds 1 to every gauge."""
        self.busy = self.gauges * ((1 << gauge_bits) - 4)
        """The mask of the gauges' bits that are worth 4 or more."""

        # Mixed tubes are of one kind only if they began with the same two bottom units, which never change
        # while the tube stays mixed. So the counter of a mixed kind needs few bits.
        feet = Counter([tube.layers[:2] for tube in board.tubes if tube.layers])
        alike = len(board.tubes) if self.drains else max(feet.values(), default=1)
        self._mixed_bits = alike.bit_length()
        self._numbers = {name: number for number, name in enumerate(self.names)}
        self._unknown = count(-1, -1)
        self._vessels = _vessels(board, self._numbers)

    def of_tubes(self, tubes: tuple[Tube, ...]) -> list[Kind]:
        """The kinds of a position's tubes."""
        numbers = self._numbers
        pairs = list(zip(tubes, self._vessels, strict=True))
        complete = [(numbers[tube.layers[0]], vessel) for tube, vessel in pairs if tube.is_complete]
        kinds = []
        for tube, vessel in pairs:
            for colour, completed in complete:
                vessel = vessel.after_completing(colour, completed)
            layers = [next(self._unknown) if name == HIDDEN else numbers[name] for name in tube.layers]
            kinds.append(self.get(vessel, tuple(layers)))
        return kinds

    def get(self, vessel: Vessel, layers: Layers) -> Kind:
        siblings = self.known[vessel]
        return siblings.get(layers) or self._add(vessel, layers, siblings)

    def after_pour(self, source: Kind, target: Kind) -> tuple[Kind, Kind, bool]:
        """The kinds that a source and a target become, and whether their pour is split."""
        units = 1 if self.balls else source.run
        if split := units > target.room:
            units = target.room
        layers = source.layers
        if self.drains:
            rest, more = layers[units:], target.layers + layers[:units]
        else:
            rest, more = layers[:-units], target.layers + layers[-units:]
        left = source.siblings.get(rest) or self._add(source.vessel, rest, source.siblings)
        filled = target.siblings.get(more) or self._add(target.vessel, more, target.siblings)
        return left, filled, split

    def _add(self, vessel: Vessel, layers: Layers, siblings: dict[Layers, Kind]) -> Kind:
        towards_outlet = layers[::-1] if self.drains else layers
        runs = run = foot = 0
        outlet = None
        for number in towards_outlet:
            if number != outlet:
                runs, run, outlet = runs + 1, 0, number
            run += 1
            if runs == 1:
                foot = run
        bits = self._mixed_bits if runs > 1 else self._unmixed_bits(layers)
        weight, footing = 1 << self.bits, 0
        counter = (weight << bits) - weight
        self.bits += bits
        capacity, pieces = vessel.capacity, len(layers) if self.balls else runs
        if layers and towards_outlet[0] >= 0:  # the first run may be a footing
            colour = self.colours[towards_outlet[0]]
            is_allowed = vessel.only in (None, colour.number) or foot == capacity
            if is_allowed and capacity in colour.homes.capacities:
                pieces -= foot if self.balls else 1
                footing = 1 << self.count_bits * (foot - 1) if self.balls else 1
                weight += footing << colour.shift
        room = capacity - len(layers)
        kind = Kind(vessel, layers, siblings, room, run, run == capacity, counter, footing, weight + pieces)
        siblings[layers] = kind
        self._register(kind, outlet)
        return kind

    def _unmixed_bits(self, layers: Layers) -> int:
        """The width of an unmixed kind's counter. A colour has the units for only a few such tubes."""
        if layers and layers[0] >= 0:
            return (self.colours[layers[0]].units // len(layers)).bit_length()
        return self.count_bits

    def _register(self, kind: Kind, outlet: int | None) -> None:
        """Note what a new kind can give and take, in it and in the masks that depend on it."""
        _, only, fixed, covered, opens_with, opens_after, awaits, _ = kind.vessel
        layers = kind.layers
        if covered or (layers and not kind.is_complete):
            self.unfinished |= kind.field
        if fixed and layers and layers[-1] >= 0:
            self.colours[layers[-1]].in_fixed.append(kind)
            self.colours[layers[-1]].mask |= kind.field
        if opens_with is not None or opens_after or awaits:
            self.closed |= kind.field
            self._for_every_colour(kind, self.locked)
        elif covered or (outlet is not None and outlet < 0):
            self.uncovered |= kind.field
        elif not layers and only is None:
            self.empty |= kind.field
            kind.weight += 2 * self.gauges
            self._for_every_colour(kind, self.empties)
        else:
            top = layers[-1] if layers else only
            if kind.room and top is not None and 0 <= top < len(self.colours) and only in (None, top):
                kind.takes = self.colours[top]
                self._for_colour(kind, kind.takes, on_gauge=2)
            if outlet is not None and not fixed and not (kind.is_complete and self.has_obstacles):
                kind.gives = self.colours[outlet]
                if kind.gives is not kind.takes:
                    self._for_colour(kind, kind.gives, on_gauge=1)

    def _for_colour(self, kind: Kind, colour: Colour, on_gauge: int) -> None:
        kind.weight += on_gauge * colour.gauge
        colour.kinds.append(kind)
        colour.mask |= kind.field

    def _for_every_colour(self, kind: Kind, group: list[Kind]) -> None:
        group.append(kind)
        for colour in self.colours:
            colour.mask |= kind.field


def _vessels(board: Board, colour_numbers: dict[str, int]) -> list[Vessel]:
    """Each tube's vessel before any tube is complete."""
    locks = {1 << index: tube.opens_beside for index, tube in enumerate(board.tubes) if tube.opens_beside}
    return [
        Vessel(
            tube.capacity,
            colour_numbers.get(tube.only or ""),
            tube.fixed,
            tube.covered,
            colour_numbers.get(tube.opens_with or ""),
            tube.opens_after,
            awaits=1 << index if tube.opens_beside else 0,
            unlocks=sum(bit for bit, neighbours in locks.items() if index + 1 in neighbours) if locks else 0,
        )
        for index, tube in enumerate(board.tubes)
    ]
