"""Positions packed into integers, and the pours between them.

kind      a capacity with its layers; tubes of one kind are interchangeable
position  one integer made of bit fields, most of which count the tubes of one kind. It is exact, ignores
          the order of the tubes, and a pour changes it by adding a number, the pour's *delta*
footing   the bottom run of a tube
bound     a number of pours that no plan from a position can beat; it is the position's lowest field
waste     what a pour adds to (pours made + bound): 0 for a useful pour, else 1 or 2

The bound counts *pieces*: runs under water rules, balls under ball rules. Every piece above a footing has
to move. So has every footing of a colour beyond the number of tubes that the colour can end in (at best the
smallest ones). A pour moves one piece, so it lowers the bound by one at most. That holds for any
capacities and any number of tubes a colour, and makes a plan's length the first bound plus its waste.

The pours of a colour depend only on the tubes that show it, its footings and the empty tubes. Masking
those fields out of a position gives a key under which the pours are worked out once and then looked up.
"""

from collections.abc import Iterator, Sequence
from itertools import count, groupby, pairwise
from typing import NamedTuple

from watersort.board import HIDDEN, Board, Pour, Rules
from watersort.solver.counts import MAX_CAPACITY, MAX_TUBES, count_units, whole_amounts

BOUND_BITS = (MAX_TUBES * MAX_CAPACITY).bit_length()
BOUND = (1 << BOUND_BITS) - 1
"""`position & BOUND` is the position's bound."""

Layers = tuple[int, ...]
"""Colours are numbered from 0. Each hidden cell has a negative number of its own, so it matches nothing."""

Cost = tuple[int, int]
"""Waste, then split pours: the order in which plans are preferred."""


class Kind:
    """A capacity with its layers, and what the search needs to know of them."""

    __slots__ = ("capacity", "field", "footing", "layers", "moves", "room", "run", "weight")

    def __init__(self, capacity: int, layers: Layers, run: int, field: int, footing: int, weight: int):
        self.capacity = capacity
        self.layers = layers
        self.room = capacity - len(layers)
        self.run = run
        self.field = field
        """The bits of a position that count the tubes of this kind."""
        self.footing = footing
        """What such a tube adds to its bottom colour's tally of footings."""
        self.weight = weight
        """What such a tube adds to a position."""
        self.moves: dict[Kind, Move] = {}


class Move(NamedTuple):
    """A pour from one kind into another. Its `delta` leaves out any change in the surplus of footings."""

    delta: int
    pieces: int
    """The change in the number of pieces above footings."""
    footings: int
    """The change in the poured colour's tally of footings."""
    units: int
    split: bool
    source_after: Kind
    target_after: Kind


class Options(NamedTuple):
    """The deltas of one colour's pours in one position."""

    useful: list[int]
    wasteful: list[tuple[Cost, int]]
    forced: bool
    """The one useful pour here may be made at once: no other pour of any colour need be tried."""


NO_OPTIONS = Options([], [], False)


class Colour(dict[int, Options]):
    """One colour's options, by `position & mask`, worked out when first asked for."""

    __slots__ = ("completes", "homes", "kinds", "mask", "shift", "space")

    def __init__(self, space: "Space", shift: int, homes: int, completes: bool) -> None:
        self.space = space
        self.shift = shift
        """Where a position keeps this colour's tally of footings."""
        self.homes = homes
        """The most tubes that the colour can end in."""
        self.completes = completes
        """Whether a pour that completes a tube is forced."""
        self.kinds: list[Kind] = []
        """Every kind met so far that shows this colour."""
        self.mask = space.tally_mask << shift

    def __missing__(self, key: int) -> Options:
        self[key] = options = self.space.work_out(self, key)
        return options


class Space:
    """All the positions that one board can reach."""

    def __init__(self, board: Board, *, whole_pours: bool = False) -> None:
        counts, amounts = count_units(board), whole_amounts(board)
        hidden = counts.pop(HIDDEN, 0)
        capacities = {tube.capacity for tube in board.tubes}
        self.names = list(counts)
        self.balls = board.rules is Rules.BALLS
        self.whole_pours = whole_pours
        self.cached = 0
        """How many keys and deltas the colours hold, to reckon memory by."""
        self.unfinished = 0
        """A position is solved when it has none of these bits."""
        self.uncovered = 0
        """A position has a hidden cell on top of a tube when it has any of these bits."""

        # A tally has one counter for water, where a footing is one piece, and one a size for balls.
        self._count_bits = len(board.tubes).bit_length()
        tally_bits = self._count_bits * (max(capacities) if self.balls else 1)
        self.tally_mask = (1 << tally_bits) - 1
        self.colours = [
            # Completing is safe when the colour has only that tube to end in, and any tube would do as
            # well. Its last two parts are then on top, where they can only block, and one of them holds a
            # tube for good: any plan still works, no longer than before, with their pours left out.
            Colour(
                self,
                shift=BOUND_BITS + number * tally_bits,
                homes=amounts.get(units, 1),
                completes=capacities == {units} and not hidden,
            )
            for number, units in enumerate(counts.values())
        ]
        self._next_bit = BOUND_BITS + len(counts) * tally_bits
        self._kinds: dict[tuple[int, Layers], Kind] = {}

        numbers, unknown = {name: number for number, name in enumerate(counts)}, count(-1, -1)
        contents = [
            tuple([next(unknown) if name == HIDDEN else numbers[name] for name in tube.layers])
            for tube in board.tubes
        ]
        # A tube of several colours keeps the first two cells that it began with, so few can be alike.
        feet = [layers[:2] for layers in contents]
        self._mixed_bits = max(map(feet.count, feet)).bit_length()
        self._empties = [self.kind(capacity, ()) for capacity in sorted(capacities)]
        self.empty = sum(empty.field for empty in self._empties)
        """The bits of a position that count its empty tubes."""
        for colour in self.colours:
            colour.mask |= self.empty
        self.tubes = [
            self.kind(tube.capacity, layers) for tube, layers in zip(board.tubes, contents, strict=True)
        ]
        start = sum(kind.weight for kind in self.tubes)
        self.start = start + sum(
            self._surplus(start >> colour.shift & self.tally_mask, colour.homes) for colour in self.colours
        )

    def kind(self, capacity: int, layers: Layers) -> Kind:
        return self._kinds.get((capacity, layers)) or self._add_kind(capacity, layers)

    def _add_kind(self, capacity: int, layers: Layers) -> Kind:
        runs = [len(list(run)) for _, run in groupby(layers)]
        bits = self._mixed_bits if len(runs) > 1 else self._count_bits
        weight, footing = 1 << self._next_bit, 0
        field = (weight << bits) - weight
        self._next_bit += bits
        if layers:
            weight += len(layers) - runs[0] if self.balls else len(runs) - 1
            if layers[0] >= 0:
                footing = 1 << self._count_bits * (runs[0] - 1) if self.balls else 1
                weight += footing << self.colours[layers[0]].shift
        kind = Kind(capacity, layers, runs[-1] if runs else 0, field, footing, weight)
        self._kinds[capacity, layers] = kind
        if layers:
            if kind.run < capacity:
                self.unfinished |= field
            if layers[-1] < 0:
                self.uncovered |= field
            else:
                self.colours[layers[-1]].kinds.append(kind)
                self.colours[layers[-1]].mask |= field
        return kind

    def _surplus(self, tally: int, homes: int) -> int:
        """The pieces in a colour's footings, bar the `homes` largest, which may stay."""
        if not self.balls:
            return tally - homes if tally > homes else 0
        sizes: list[int] = []
        for size in count(1):
            if not tally:
                break
            tally, footings = divmod(tally, 1 << self._count_bits)
            sizes += [size] * footings
        return sum(sizes[:-homes])

    def move(self, source: Kind, target: Kind) -> Move:
        """The pour between two kinds that allow one."""
        offered = 1 if self.balls else source.run
        units = min(offered, target.room)
        left = self.kind(source.capacity, source.layers[:-units])
        filled = self.kind(target.capacity, target.layers + source.layers[-units:])
        delta = left.weight + filled.weight - source.weight - target.weight
        pieces = (delta + 1 & BOUND) - 1
        footings = left.footing + filled.footing - source.footing - target.footing
        self.cached += 1
        move = source.moves[target] = Move(delta, pieces, footings, units, units < offered, left, filled)
        return move

    def work_out(self, colour: Colour, key: int) -> Options:
        sources = [kind for kind in colour.kinds if key & kind.field]
        # Equal empty tubes are one kind, so only one of them is tried.
        targets = [kind for kind in sources if kind.room] + [
            kind for kind in self._empties if key & kind.field
        ]
        if not targets:
            return NO_OPTIONS
        tally = key >> colour.shift & self.tally_mask
        useful: list[int] = []
        wasteful: list[tuple[Cost, int]] = []
        for source in sources:
            for target in targets:
                if source is target and key & source.field == source.field & -source.field:
                    continue  # there is only one tube of this kind
                delta, change, footings, _, split, _, filled = source.moves.get(target) or self.move(
                    source, target
                )
                if not delta or (split and self.whole_pours):
                    continue  # with no delta, two tubes merely swap their contents
                if footings:
                    surplus = self._surplus(tally + footings, colour.homes) - self._surplus(
                        tally, colour.homes
                    )
                    delta += surplus
                    change += surplus
                if change >= 0:
                    wasteful.append(((change + 1, split), delta))
                elif filled.run == filled.capacity and colour.completes:
                    return Options([delta], [], True)
                else:
                    useful.append(delta)
        self.cached += 1 + len(useful) + len(wasteful)
        return Options(useful, wasteful, False)

    def successors(self, position: int) -> Iterator[int]:
        """The positions one pour on, or just the one that a forced pour gives."""
        deltas: list[int] = []
        for colour in self.colours:
            useful, wasteful, forced = colour[position & colour.mask]
            if forced:
                deltas = useful
                break
            deltas += useful
            for _, delta in wasteful:
                deltas.append(delta)
        return map(position.__add__, deltas)

    @property
    def position_bytes(self) -> int:
        """What a position takes, with its entry in a dict that is being enlarged."""
        return 150 + self._next_bit // 7

    def forget(self) -> None:
        """Free the looked-up options and moves; they are worked out again when needed."""
        for colour in self.colours:
            colour.clear()
        for kind in self._kinds.values():
            kind.moves.clear()
        self.cached = 0

    def pours_along(self, path: Sequence[int]) -> list[Pour]:
        """The pours, between the board's own tubes, that lead along positions beginning at the start."""
        tubes = list(self.tubes)
        return [self._pour_between(tubes, before, after) for before, after in pairwise(path)]

    def _pour_between(self, tubes: list[Kind], before: int, after: int) -> Pour:
        changed = before ^ after
        involved = [(len(kind.layers), index) for index, kind in enumerate(tubes) if changed & kind.field]
        involved.sort()  # where two tubes can be joined either way, pour the lesser
        for _, source in involved:
            for _, target in involved:
                giver, taker = tubes[source], tubes[target]
                if source == target or not taker.room or not giver.layers or giver.layers[-1] < 0:
                    continue
                if taker.layers and taker.layers[-1] != giver.layers[-1]:
                    continue
                move = giver.moves.get(taker) or self.move(giver, taker)
                if (before + move.delta ^ after) <= BOUND:
                    name = self.names[giver.layers[-1]]
                    tubes[source], tubes[target] = move.source_after, move.target_after
                    return Pour(source + 1, target + 1, name, move.units, move.split)
        raise AssertionError("the positions are not one pour apart")


def path_to(position: int, parents: dict[int, int]) -> list[int]:
    """The positions from the start, whose parent is 0, to this one."""
    path = []
    while position:
        path.append(position)
        position = parents[position]
    return path[::-1]
