"""A good plan without a proof: breadth-first, keeping only the most promising positions at each step."""

from collections.abc import Iterator
from heapq import nsmallest

from watersort.solver.space import Space, path_to


class Beam:
    """Iterate over `steps` to search. When they end, `path` is a plan, or None if none was found."""

    def __init__(self, space: Space, width: int) -> None:
        self.space = space
        self.width = width
        self.path: list[int] | None = None
        self.narrowed = False
        """Whether any position was left out, so that a wider beam might do better."""

    def steps(self) -> Iterator[int]:
        """After each position, how many are held in memory."""
        space = self.space
        parents, front = {space.start: 0}, [space.start]
        while front:
            onward = {}
            for position in front:
                for after in space.successors(position):
                    if not after & space.kinds.unfinished:
                        self.path = [*path_to(position, parents), after]
                        return
                    if after not in parents:
                        onward[after] = position
                yield len(parents) + len(onward)
            # These positions are all equally many pours deep, so the lowest bound means the least waste.
            front = nsmallest(self.width, onward, key=space.priority)
            parents.update((after, onward[after]) for after in front)
            self.narrowed |= len(front) < len(onward)
