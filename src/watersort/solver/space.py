"""Positions packed into integers, and the pours between them, under any rules. See `kinds` for more terms.

position  one integer made of bit fields, most of which count the tubes of one kind. It is exact, ignores
          the order of the tubes, and a pour changes it by adding a number, the pour's *delta*
bound     a number of pours that no plan from a position can beat; it is the position's lowest field
waste     what a pour adds to (pours made + bound): 0 for a useful pour, else 1 or 2

Every piece outside a footing has to move. So has every footing of a colour beyond the number of tubes that
the colour can end in (at best the smallest ones). The bound counts both. A pour moves one piece, so it lowers
the bound by one at most: the bound is admissible and consistent, and a plan's length is the first bound plus
its waste. That holds for any capacities and any number of tubes a colour. Keys only forbid pours.

A pour that completes a tube is *forced* when the colour has only one tube to end in, and any tube would do as
well: all are of one size, with no obstacles. The colour's last two parts are then on top, where they can only
block, and one of them holds a tube for good. So any plan still works, no longer than before, with their pours
left out.

The pours of a colour depend only on the tubes that give or take it, its footings, and the empty and closed
tubes. Masking those fields out of a position gives a key under which the pours are worked out once and then
looked up. Only the busy colours are looked up at all.
"""

from collections.abc import Sequence
from itertools import count, pairwise, permutations

from watersort.puzzle.board import Board, Pour, Tube
from watersort.solver.kinds import BOUND_BITS, Colour, Kind, Kinds, Options

BOUND = (1 << BOUND_BITS) - 1
"""`position & BOUND` is the position's bound."""

NO_OPTIONS: Options = ((), (), False)


class Space:
    """All the positions that one board can reach, except those with a fixed tube that cannot be filled.

    Nothing leaves a fixed tube, so a colour that starts more of them than it can fill loses the level. Units
    that are out of sight are not counted on for that. `overfill_fixed` allows such pours all the same.
    """

    def __init__(self, board: Board, *, overfill_fixed: bool = False) -> None:
        self._overfill_fixed = overfill_fixed
        self.kinds = Kinds(board)
        self.whole_pours = board.whole_pours
        self.cached = 0
        """How many keys and deltas are cached, as an estimate of their memory."""
        self._tubes = self.kinds.of_tubes(board.tubes)
        self.start = self._packed(self._tubes)

    def position_of(self, tubes: tuple[Tube, ...]) -> int:
        """The position with these tubes, which the board's own can become."""
        return self._packed(self.kinds.of_tubes(tubes))

    def _packed(self, tubes: list[Kind]) -> int:
        position = self.kinds.gauges + sum(kind.weight for kind in tubes)
        for colour in self.kinds.colours:
            position += self._surplus(position >> colour.shift & self.kinds.tally_mask, colour)
        return position

    def _surplus(self, tally: int, colour: Colour) -> int:
        """How many pieces must leave a colour's footings: all but the largest, which keep their tubes."""
        homes = colour.homes.most
        if not self.kinds.balls:
            return tally - homes if tally > homes else 0
        sizes: list[int] = []
        for size in count(1):
            if not tally:
                break
            tally, footings = divmod(tally, 1 << self.kinds.count_bits)
            sizes += [size] * footings
        return sum(sizes[:-homes])

    def _unlocking_delta(self, completed: Kind, position: int) -> int:
        """What completing a tube adds to a position by its effect on the closed tubes."""
        return sum(
            (self._unlocked(kind, completed).weight - kind.weight) * kind.tubes_in(position)
            for kind in self.kinds.locked[:]
            if position & kind.field
        )

    def _unlocked(self, kind: Kind, completed: Kind) -> Kind:
        vessel = kind.vessel.after_completing(completed.layers[0], completed.vessel)
        return self.kinds.get(vessel, kind.layers)

    def options(self, position: int) -> Options:
        """The options of all colours together. This is the innermost loop of every search."""
        useful, wasteful, _ = NO_OPTIONS
        busy, colours = position & self.kinds.busy, self.kinds.by_gauge_length
        while busy:
            colour = colours[busy.bit_length()]
            busy &= colour.later_gauges
            key = position & colour.mask
            if not (options := colour.options.get(key)):
                options = colour.options[key] = self._options_of(colour, key)
                self.cached += 2 + len(options[0]) + len(options[1])
            own_useful, own_wasteful, forced = options
            if forced:
                return options
            useful += own_useful
            wasteful += own_wasteful
        return useful, wasteful, False

    def _options_of(self, colour: Colour, key: int) -> Options:
        """One colour's options in every position that has this key."""
        kinds, sources, targets = self.kinds, [], []
        for kind in colour.kinds:
            if key & kind.field:
                if kind.gives is colour:
                    sources.append(kind)
                if kind.takes is colour:
                    targets.append(kind)
        if key & kinds.empty:  # equal empty tubes are one kind, so only one of them is tried
            for kind in kinds.empties:
                if key & kind.field:
                    targets.append(kind)
        if colour.in_fixed and not self._overfill_fixed and self._has_enough_fixed(colour, key):
            targets = [kind for kind in targets if kind.layers or not kind.vessel.fixed]
        useful, wasteful = [], []
        for source in sources:
            for target in targets:
                if source is target and key & source.field == source.field & -source.field:
                    continue  # there is only one tube of this kind
                left, filled, split = kinds.after_pour(source, target)
                delta = left.weight + filled.weight - source.weight - target.weight
                if not delta or (split and self.whole_pours):
                    continue  # with no delta, two tubes merely swap their contents
                if footings := left.footing + filled.footing - source.footing - target.footing:
                    tally = key >> colour.shift & kinds.tally_mask
                    delta += self._surplus(tally + footings, colour) - self._surplus(tally, colour)
                waste = delta + 1 & BOUND
                if filled.is_complete and colour.forces and not waste:
                    return (delta,), (), True
                if filled.is_complete and key & kinds.closed:
                    delta += self._unlocking_delta(filled, key)
                if waste:
                    wasteful.append((delta, waste, split))
                else:
                    useful.append(delta)
        return tuple(useful), tuple(wasteful), False

    def _has_enough_fixed(self, colour: Colour, key: int) -> bool:
        """Whether the fixed tubes that a colour has started can hold all of its units that are in sight."""
        return sum(kind.tubes_in(key) * kind.vessel.capacity for kind in colour.in_fixed) >= colour.units

    def successors(self, position: int) -> list[int]:
        """The positions one pour on, or just the one that a forced pour gives."""
        useful, wasteful, _ = self.options(position)
        return [position + delta for delta in useful] + [position + delta for delta, _, _ in wasteful]

    def priority(self, position: int) -> tuple[int, int]:
        """A sort key: the least bound first, and then the most empty tubes, which avoid dead ends."""
        return position & BOUND, -(position & self.kinds.empty)

    @property
    def position_bytes(self) -> int:
        """What a position takes, with its entry in a dict that is being enlarged."""
        return 150 + self.kinds.bits // 7

    def forget(self) -> None:
        """Free the looked-up options; they are worked out again when needed."""
        for colour in self.kinds.colours:
            colour.options.clear()
        self.cached = 0

    def pours_along(self, path: Sequence[int]) -> list[Pour]:
        """The pours, between the board's own tubes, that lead along positions beginning at the start."""
        tubes = list(self._tubes)
        return [self._pour_between(tubes, before, after) for before, after in pairwise(path)]

    def _pour_between(self, tubes: list[Kind], before: int, after: int) -> Pour:
        """The pour that leads from one position to the next. It is carried out on `tubes`."""
        kinds = self.kinds
        # With obstacles, one tube may become the kind that another has just ceased to be.
        changed = -1 if kinds.has_obstacles else before ^ after
        involved = [(len(kind.layers), index) for index, kind in enumerate(tubes) if changed & kind.field]
        involved.sort()  # where two tubes can be joined either way, pour from the emptier one
        for (_, source), (_, target) in permutations(involved, 2):
            giver, taker = tubes[source], tubes[target]
            if not giver.gives or not (taker.takes is giver.gives or taker in kinds.empties):
                continue
            left, filled, split = kinds.after_pour(giver, taker)
            reached = before + left.weight + filled.weight - giver.weight - taker.weight
            if opens := filled.is_complete and before & kinds.closed:
                reached += self._unlocking_delta(filled, before)
            if reached ^ after <= BOUND:
                tubes[source], tubes[target] = left, filled
                if opens:
                    tubes[:] = [self._unlocked(kind, filled) for kind in tubes]
                name = kinds.names[giver.gives.number]
                return Pour(source + 1, target + 1, name, left.room - giver.room, split)
        raise AssertionError("the positions are not one pour apart")


def path_to(position: int, parents: dict[int, int]) -> list[int]:
    """The positions from the start, whose parent is 0, to this one."""
    path = []
    while position:
        path.append(position)
        position = parents[position]
    return path[::-1]
