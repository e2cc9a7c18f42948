"""Positions packed into integers, and the pours between them.

kind      a capacity with its layers; tubes of one kind are interchangeable
position  one integer made of bit fields, most of which count the tubes of one kind. It is exact, ignores
          the order of the tubes, and a pour changes it by adding a number, the pour's *delta*
footing   the bottom run of a tube, if the counts let its colour end in a tube of that capacity
bound     a number of pours that no plan from a position can beat; it is the position's lowest field
waste     what a pour adds to (pours made + bound): 0 for a useful pour, else 1 or 2

The bound counts *pieces*: runs under water rules, balls under ball rules. Every piece outside a footing has
to move. So has every footing of a colour beyond the number of tubes that the colour can end in (at best the
smallest ones). A pour moves one piece, so it lowers the bound by one at most. That holds for any
capacities and any number of tubes a colour, and makes a plan's length the first bound plus its waste.

The pours of a colour depend only on the tubes that show it, its footings and the empty tubes. Masking
those fields out of a position gives a key under which the pours are worked out once and then looked up.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, pairwise

from watersort.puzzle.board import HIDDEN, Board, Pour, Rules
from watersort.puzzle.counts import MAX_CAPACITY, MAX_TUBES, Homes, count_units, homes_by_amount

BOUND_BITS = (MAX_TUBES * MAX_CAPACITY).bit_length()
BOUND = (1 << BOUND_BITS) - 1
"""`position & BOUND` is the position's bound."""

Layers = tuple[int, ...]
"""Colours are numbered from 0. Each hidden cell has a negative number of its own, so it matches nothing."""

Cost = tuple[int, int]
"""Waste, then split pours: the order in which plans are preferred."""


# These two are made and unpacked so often that named tuples would add a fifth to the time.
Move = tuple[int, int, int, bool, "Kind", "Kind"]
"""A pour from one kind into another: its delta, leaving out any change in the surplus of footings; the
change in the pieces outside footings, and in the colour's tally of footings; whether it is split; and the
kinds that the source and the target become."""

Options = tuple[list[int], list[tuple[Cost, int]], bool]
"""The deltas of one colour's useful pours in one position; those of its wasteful pours, with their costs;
and whether the one useful pour is *forced*: it may be made at once, trying no other of any colour."""

NO_OPTIONS: Options = ([], [], False)


@dataclass(slots=True, eq=False)
class Kind:
    """A capacity with its layers, and what the search needs to know of them."""

    capacity: int
    layers: Layers
    room: int
    run: int
    field: int
    """The bits of a position that count the tubes of this kind."""
    footing: int
    """What such a tube adds to its bottom colour's tally of footings."""
    weight: int
    """What such a tube adds to a position."""
    moves: dict["Kind", Move]


@dataclass(slots=True)
class Colour:
    shift: int
    """Where a position keeps this colour's tally of footings."""
    homes: Homes
    completes: bool
    """Whether a pour that completes a tube is forced."""
    mask: int
    """The bits of a position that this colour's pours depend on."""
    kinds: list[Kind]
    """Every kind met so far that shows this colour."""
    options: dict[int, Options]
    """By `position & mask`, as far as they have been worked out."""


class Space:
    """All the positions that one board can reach."""

    def __init__(self, board: Board) -> None:
        counts = count_units(board)
        hidden = counts.pop(HIDDEN, 0)
        capacities = {tube.capacity for tube in board.tubes}
        self.names = list(counts)
        self.balls = board.rules is Rules.BALLS
        self.whole_pours = board.whole_pours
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
        # While cells are hidden the counts are incomplete, and the bound only orders the search.
        homes = homes_by_amount(board, counts.values())
        self.colours: list[Colour] = []
        for number, units in enumerate(counts.values()):
            # Completing is safe when the colour has only that tube to end in, and any tube would do as
            # well. Its last two parts are then on top, where they can only block, and one of them holds a
            # tube for good: any plan still works, no longer than before, with their pours left out.
            completes = capacities == {units} and not hidden
            shift = BOUND_BITS + number * tally_bits
            self.colours.append(Colour(shift, homes[units], completes, self.tally_mask << shift, [], {}))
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
            self._surplus(start >> colour.shift & self.tally_mask, colour.homes.most)
            for colour in self.colours
        )

    def kind(self, capacity: int, layers: Layers) -> Kind:
        return self._kinds.get((capacity, layers)) or self._add_kind(capacity, layers)

    def _add_kind(self, capacity: int, layers: Layers) -> Kind:
        runs = run = foot = 0
        below = None
        for colour in layers:
            if colour != below:
                runs, run, below = runs + 1, 0, colour
            run += 1
            if runs == 1:
                foot = run
        bits = self._mixed_bits if runs > 1 else self._count_bits
        weight, footing = 1 << self._next_bit, 0
        field = (weight << bits) - weight
        self._next_bit += bits
        if layers:
            weight += len(layers) if self.balls else runs
            if layers[0] >= 0 and capacity in self.colours[layers[0]].homes.capacities:
                weight -= foot if self.balls else 1
                footing = 1 << self._count_bits * (foot - 1) if self.balls else 1
                weight += footing << self.colours[layers[0]].shift
        kind = Kind(capacity, layers, capacity - len(layers), run, field, footing, weight, {})
        self._kinds[capacity, layers] = kind
        if layers:
            if run < capacity:
                self.unfinished |= field
            if layers[-1] < 0:
                self.uncovered |= field
            else:
                top = self.colours[layers[-1]]
                top.kinds.append(kind)
                top.mask |= field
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
        units = 1 if self.balls else source.run
        if split := units > target.room:
            units = target.room
        left = self.kind(source.capacity, source.layers[:-units])
        filled = self.kind(target.capacity, target.layers + source.layers[-units:])
        delta = left.weight + filled.weight - source.weight - target.weight
        pieces = (delta + 1 & BOUND) - 1
        footings = left.footing + filled.footing - source.footing - target.footing
        self.cached += 1
        move = source.moves[target] = delta, pieces, footings, split, left, filled
        return move

    def work_out(self, colour: Colour, position: int) -> Options:
        """A colour's options, where they cannot yet be looked up."""
        key = position & colour.mask
        options = colour.options[key] = self._options(colour, key)
        self.cached += 2 + len(options[0]) + len(options[1])
        return options

    def _options(self, colour: Colour, key: int) -> Options:
        sources, targets = [], []
        for kind in colour.kinds:
            if key & kind.field:
                sources.append(kind)
                if kind.room:
                    targets.append(kind)
        if key & self.empty:  # equal empty tubes are one kind, so only one of them is tried
            targets += [kind for kind in self._empties if key & kind.field]
        if not targets:
            return NO_OPTIONS
        useful: list[int] = []
        wasteful: list[tuple[Cost, int]] = []
        for source in sources:
            for target in targets:
                if source is target and key & source.field == source.field & -source.field:
                    continue  # there is only one tube of this kind
                delta, change, footings, split, _, filled = source.moves.get(target) or self.move(
                    source, target
                )
                if not delta or (split and self.whole_pours):
                    continue  # with no delta, two tubes merely swap their contents
                if footings:
                    tally, homes = key >> colour.shift & self.tally_mask, colour.homes.most
                    surplus = self._surplus(tally + footings, homes) - self._surplus(tally, homes)
                    delta += surplus
                    change += surplus
                if change >= 0:
                    wasteful.append(((change + 1, split), delta))
                elif filled.run == filled.capacity and colour.completes:
                    return [delta], [], True
                else:
                    useful.append(delta)
        return useful, wasteful, False

    def options(self, colour: Colour, position: int) -> Options:
        return colour.options.get(position & colour.mask) or self.work_out(colour, position)

    def successors(self, position: int) -> Iterator[int]:
        """The positions one pour on, or just the one that a forced pour gives."""
        deltas: list[int] = []
        for colour in self.colours:
            useful, wasteful, forced = self.options(colour, position)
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
            colour.options.clear()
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
                delta, _, _, split, left, filled = giver.moves.get(taker) or self.move(giver, taker)
                if (before + delta ^ after) <= BOUND:
                    tubes[source], tubes[target] = left, filled
                    return Pour(
                        source + 1, target + 1, self.names[giver.layers[-1]], left.room - giver.room, split
                    )
        raise AssertionError("the positions are not one pour apart")


def path_to(position: int, parents: dict[int, int]) -> list[int]:
    """The positions from the start, whose parent is 0, to this one."""
    path = []
    while position:
        path.append(position)
        position = parents[position]
    return path[::-1]
