"""The exact search: the least waste, and then the fewest split pours.

Positions are taken in *layers* of equal cost, cheapest first. A layer is explored depth-first over useful
pours, which cost nothing. Only when it holds no solved position are its wasteful pours tried, from the
positions nearest to solved first. So the first solved position found ends a best plan.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

from watersort.solver.space import BOUND, Space, path_to

POSITIONS_A_TURN = 4096
"""Enough to finish most real levels, in about a fiftieth of a second."""

Cost = tuple[int, int]
"""Waste, then split pours: the order in which plans are preferred."""


class ShortestSearch:
    """Iterate over `turns` to search. When they end, `path` is a best plan, or None if there is no plan."""

    def __init__(self, space: Space) -> None:
        self.space = space
        self.parents: dict[int, int] = {}
        self.least = (space.start & BOUND, 0)
        """No plan has fewer pours than this, nor as many with fewer split pours."""
        self.path: list[int] | None = None
        self.waiting = 0
        """How many pours are in `_entries`."""
        # The ways into each unexplored layer, by cost. `_entries` has pours, flattened as position, delta.
        # `_before` has the positions of the layer with one waste less, whose pours are listed lazily.
        self._entries: dict[Cost, list[int]] = defaultdict(list, {(0, 0): [0, space.start]})
        self._before: dict[Cost, list[int]] = {}

    def turns(self) -> Iterator[None]:
        parents, space, kinds = self.parents, self.space, self.space.kinds
        work = 0
        while self._entries or self._before:
            waste, splits = cost = min(chain(self._entries, self._before))
            self.least = (space.start & BOUND) + waste, splits
            layer = []
            for origin, delta in self._ways_into(cost):
                work += 1
                if not work % POSITIONS_A_TURN:
                    yield
                if origin + delta in parents:
                    continue
                parents[origin + delta] = origin
                stack = [origin + delta]
                while stack:
                    position = stack.pop()
                    work += 1
                    if not work % POSITIONS_A_TURN:
                        yield
                    deltas, wasteful, _ = space.options(position)
                    if not deltas and not position & kinds.unfinished:
                        self.path = path_to(position, parents)
                        return
                    if wasteful:
                        layer.append(position)
                    for delta in deltas:
                        after = position + delta
                        if after not in parents:
                            parents[after] = position
                            stack.append(after)
            if layer:
                self._before[waste + 1, splits] = layer

    def _ways_into(self, cost: Cost) -> Iterator[tuple[int, int]]:
        """The pours into a layer. Costlier ones that are met on the way are queued for their own layers."""
        waste, splits = cost
        for position in sorted(self._before.pop(cost, ()), key=BOUND.__and__):
            yield position, 0  # no pour, but it counts as work, so that a turn cannot run on for long
            for delta, wasted, split in self.space.options(position)[1]:
                if wasted == 1 and not split:
                    yield position, delta
                else:
                    self._entries[waste - 1 + wasted, splits + split] += position, delta
                    self.waiting += 1
        entries = self._entries.pop(cost, [])
        yield from zip(entries[::2], entries[1::2], strict=True)
        self.waiting -= len(entries) // 2
