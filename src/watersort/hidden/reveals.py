"""Choosing which hidden cell to uncover."""

from watersort.board import Board, Pour
from watersort.solver.space import Space, path_to


class UndecidedError(Exception):
    pass


def best_reveal(board: Board, deadline: float, whole_pours: bool) -> list[Pour]:
    space = Space(board, whole_pours=whole_pours)
    parents, queue = {space.start: 0}, [space.start]
    for position in queue:
        if position & space.uncovered:
            return space.pours_along(path_to(position, parents))
        for after in space.successors(position):
            if after not in parents:
                parents[after] = position
                queue.append(after)
    return []
