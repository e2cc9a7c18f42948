"""Enumerate independent choices from the cheapest combination up."""

import heapq
from collections.abc import Iterator, Sequence

import numpy as np

from watersort.vision.arrays import Floats, Ints


def cheapest_first(options: Sequence[Floats]) -> Iterator[tuple[float, Ints]]:
    """Every way to take one option from each list of costs, as indexes, in order of the total cost."""
    orders = [costs.argsort(kind="stable").tolist() for costs in options]
    ranked = [sorted(costs.tolist()) for costs in options]
    heap: list[tuple[float, tuple[int, ...]]] = [(sum(costs[0] for costs in ranked), ())]
    while heap:
        cost, steps = heapq.heappop(heap)  # each step moves one list on to its next option
        ranks = [0] * len(options)
        for axis in steps:
            ranks[axis] += 1
        yield cost, np.array([order[rank] for order, rank in zip(orders, ranks, strict=True)], np.intp)
        for axis in range(max(steps, default=0), len(options)):  # in order, so that no choice comes twice
            costs, rank = ranked[axis], ranks[axis]
            if rank + 1 < len(costs):
                heapq.heappush(heap, (cost + costs[rank + 1] - costs[rank], (*steps, axis)))
