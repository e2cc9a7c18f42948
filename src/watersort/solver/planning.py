"""From a board to a checked plan, within the limits of time and memory."""

from time import monotonic

from watersort.board import Board, Tube
from watersort.plan import Plan, Status
from watersort.solver.shortest import ShortestSearch
from watersort.solver.space import Space


def plan_known(board: Board, deadline: float, whole_pours: bool) -> Plan:
    space = Space(board, whole_pours=whole_pours)
    search = ShortestSearch(space)
    for _ in search.turns():
        if monotonic() > deadline:
            return Plan(board, Status.UNDECIDED, "no plan was found in time", lower_bound=search.lower_bound)
    if search.path is None:
        return Plan(board, Status.UNSOLVABLE, "no play from here finishes the board")
    pours = tuple(space.pours_along(search.path))
    if not board.after(pours).is_solved:
        raise AssertionError("the plan does not finish the board")
    return Plan(board, Status.SOLVED, f"{len(pours)} pours, the fewest possible", pours, True, len(pours))


class OutOfBudgetError(Exception):
    """The time or the memory for a search is spent."""


def extra_tube(board: Board) -> Tube:
    return Tube(max(tube.capacity for tube in board.tubes))
