"""The exact search: the least waste, and then the fewest split pours.

Positions are taken in *layers* of equal cost, cheapest first. A layer is explored depth-first over useful
pours, which cost nothing. Only when it holds no solved position are its wasteful pours tried, from the
positions nearest to solved first. So the first solved position found ends a best plan.
"""

from collections import defaultdict
from collections.abc import Iterator

from watersort.solver.space import BOUND, Cost, Space, path_to

POSITIONS_A_TURN = 64
"""How much a search does before its caller may look at the clock."""


class ShortestSearch:
    """Iterate over `turns` to search. When they end, `path` is a best plan, or None if there is no plan."""

    def __init__(self, space: Space) -> None:
        self.space = space
        self.parents: dict[int, int] = {}
        self.lower_bound = space.start & BOUND
        self.path: list[int] | None = None

    def turns(self) -> Iterator[None]:
        space, parents, colours = self.space, self.parents, self.space.colours
        # For each cost yet to be explored: the deltas that lead into its layer, and from where.
        entries: dict[Cost, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        entries[0, 0] = [0], [space.start]
        work = 0
        while entries:
            waste, splits = cost = min(entries)
            self.lower_bound = (space.start & BOUND) + waste
            layer = []
            for origin, delta in zip(*entries.pop(cost), strict=True):
                work += 1
                if not work % POSITIONS_A_TURN:
                    yield
                if origin + delta in parents:
                    continue
                parents[origin + delta] = origin
                stack = [origin + delta]
                while stack:
                    position = stack.pop()
                    if not position & space.unfinished:
                        self.path = path_to(position, parents)
                        return
                    work += 1
                    if not work % POSITIONS_A_TURN:
                        yield
                    deltas = []
                    for colour in colours:
                        useful, _, forced = colour[position & colour.mask]
                        if useful:
                            if forced:
                                deltas = useful
                                break
                            deltas += useful
                    else:
                        layer.append(position)
                    for delta in deltas:
                        after = position + delta
                        if after not in parents:
                            parents[after] = position
                            stack.append(after)
            layer.sort(key=BOUND.__and__)
            for position in layer:
                work += 1
                if not work % POSITIONS_A_TURN:
                    yield
                for colour in colours:
                    for (more_waste, split), delta in colour[position & colour.mask][1]:
                        origins, deltas = entries[waste + more_waste, splits + split]
                        origins.append(position)
                        deltas.append(delta)
