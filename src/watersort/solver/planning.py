"""From a board to a checked plan or, at a dead end, to advice."""

from dataclasses import replace
from time import monotonic

from watersort.puzzle.board import Board, Rules, Tube
from watersort.puzzle.counts import check_level
from watersort.puzzle.errors import InputError
from watersort.puzzle.limits import MAX_CAPACITY, MAX_TUBES
from watersort.puzzle.notes import Code, Note
from watersort.puzzle.plan import Plan, Status
from watersort.puzzle.wording import noted
from watersort.solver.ordering import easy_order
from watersort.solver.searches import Searches

ADVICE_ROUNDS = 10
"""The rounds of search spent on advice about extra tubes, which must not delay the answer."""


def plan_known(board: Board, deadline: float) -> Plan:
    """The answer for a checked board with no unknown contents. `deadline` is on the `monotonic` clock."""
    searches = Searches(board)
    limit = searches.run(deadline)
    if searches.unsolvable:
        return _dead_end(board, deadline)
    least = searches.least[0]
    if searches.best is None:
        return noted(Plan(board, Status.UNDECIDED, "", lower_bound=least), Note(Code.NO_PLAN_YET, limit))
    pours = tuple(easy_order(board, searches.best))
    if not board.after(pours).is_solved:
        raise AssertionError("the plan does not finish the board")
    plan = Plan(board, Status.SOLVED, "", pours, len(pours) == least, least)
    return noted(plan, Code.LENGTH, *[Note(Code.UNPROVEN, limit)] * (not plan.shortest))


def has_plan(board: Board, deadline: float, rounds: int | None = None) -> bool | None:
    """Whether a board with no unknown contents can be finished. None if a limit comes first."""
    searches = Searches(board)
    return None if searches.run(deadline, any_plan=True, rounds=rounds) else not searches.unsolvable


def deadline_after(time_limit: float) -> float:
    if not time_limit >= 0:
        raise InputError(f"the time limit must be 0 or more seconds, not {time_limit}")
    return monotonic() + time_limit


def with_extra_tubes(board: Board, extra_tubes: int, capacity: int | None = None) -> Board:
    """The board, checked, with the empty tubes that the player asks for."""
    check_level(board)
    most = MAX_TUBES - len(board.tubes)
    if not 0 <= extra_tubes <= most:
        raise InputError(f"this board can take 0 to {most} extra tubes, not {extra_tubes}")
    if capacity is not None and not 1 <= capacity <= MAX_CAPACITY:
        raise InputError(f"an extra tube holds 1 to {MAX_CAPACITY} units, not {capacity}")
    return with_tubes(board, extra_tubes, capacity) if extra_tubes else board


def with_tubes(board: Board, count: int, capacity: int | None = None) -> Board:
    """The board with empty tubes added, by default as large as its largest."""
    return with_last_row(board, board.tubes + (Tube(capacity or board.largest),) * count)


def with_last_row(board: Board, tubes: tuple[Tube, ...]) -> Board:
    """The board with these tubes, any change in their number being in its last row."""
    rows = (*board.rows[:-1], len(tubes) - sum(board.rows[:-1])) if board.rows else ()
    return replace(board, tubes=tubes, rows=rows if min(rows, default=0) > 0 else ())


def _dead_end(board: Board, deadline: float) -> Plan:
    # With obstacles the digging search cannot prove quickly that a tube is no help, so limit the rounds.
    helps = has_plan(with_tubes(board, 1), deadline, ADVICE_ROUNDS if board.has_obstacles else None)
    capacity = _smallest_saving_tube(board, deadline) if helps else None
    if helps is None:
        advice = Code.TUBE_UNSETTLED
    elif helps:
        advice = Code.TUBE_SAVES if capacity == board.largest else Code.SMALL_TUBE_SAVES
    elif has_plan(with_tubes(board, 2), deadline, ADVICE_ROUNDS):
        advice = Code.TWO_TUBES_SAVE
    else:
        advice = Code.TUBE_FAILS
    can_split = board.rules is not Rules.BALLS
    cause = Code.DEAD_END_WITH_WHOLE_POURS if board.whole_pours and can_split else Code.DEAD_END
    plan = Plan(board, Status.UNSOLVABLE, "", extra_tube_helps=helps, extra_capacity=capacity)
    return noted(plan, cause, Code.GO_BACK, advice)


def _smallest_saving_tube(board: Board, deadline: float) -> int:
    """The smallest extra tube that is soon found to save a board which the largest one saves."""
    for capacity in range(1, board.largest):
        if has_plan(with_tubes(board, 1, capacity), deadline, max(ADVICE_ROUNDS // capacity**2, 1)):
            return capacity
        if monotonic() >= deadline:
            break
    return board.largest
