"""The answer for any board."""

from dataclasses import replace
from time import monotonic

from watersort.board import Board, Cell, Tube
from watersort.plan import Plan, Status
from watersort.solver import check_board, plan_known
from watersort.solver.space import Space, path_to


def solve(board: Board, *, time_limit: float = 10, whole_pours: bool = False, extra_tubes: int = 0) -> Plan:
    """The fewest pours that finish `board`, or those that uncover a hidden layer."""
    check_board(board)
    extra = Tube(max(tube.capacity for tube in board.tubes))
    board = replace(board, tubes=board.tubes + (extra,) * extra_tubes)
    if not board.has_hidden:
        return replace(plan_known(board, monotonic() + time_limit, whole_pours), extra_tubes=extra_tubes)
    space = Space(board, whole_pours=whole_pours)
    parents, queue = {space.start: 0}, [space.start]
    for position in queue:
        if position & space.uncovered:
            pours = tuple(space.pours_along(path_to(position, parents)))
            tube = pours[-1].source
            cell = Cell(tube, len(board.after(pours).tubes[tube - 1].layers) - 1)
            message = f"these pours uncover a layer in tube {tube}"
            return Plan(board, Status.PARTIAL, message, pours, extra_tubes=extra_tubes, reveals=cell)
        for after in space.successors(position):
            if after not in parents:
                parents[after] = position
                queue.append(after)
    return Plan(board, Status.UNSOLVABLE, "no play from here uncovers a layer", extra_tubes=extra_tubes)
