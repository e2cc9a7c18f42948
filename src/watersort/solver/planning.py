"""From a board to a checked plan or, at a dead end, to advice."""

from dataclasses import replace
from time import monotonic

from watersort.puzzle.board import Board, Rules, Tube
from watersort.puzzle.counts import MAX_TUBES, check_board
from watersort.puzzle.errors import InputError
from watersort.puzzle.plan import Code, Note, Plan, Status
from watersort.puzzle.wording import noted
from watersort.solver.ordering import by_colour
from watersort.solver.searches import Searches

FURTHER_ADVICE_ROUNDS = 10
"""Advice beyond the first extra tube is worth a moment's search, and no more."""


def plan_known(board: Board, deadline: float) -> Plan:
    """The answer for a checked board with no hidden cell. `deadline` is on the `monotonic` clock."""
    searches = Searches(board)
    limit = searches.run(deadline)
    if searches.unsolvable:
        return _dead_end(board, deadline)
    least = searches.least[0]
    if searches.best is None:
        return noted(Plan(board, Status.UNDECIDED, "", lower_bound=least), Note(Code.NO_PLAN_YET, limit))
    pours = tuple(by_colour(searches.best))
    if not board.after(pours).is_solved:
        raise AssertionError("the plan does not finish the board")
    plan = Plan(board, Status.SOLVED, "", pours, len(pours) == least, least)
    return noted(plan, Code.LENGTH, *[Note(Code.UNPROVEN, limit)] * (not plan.shortest))


def deadline_after(time_limit: float) -> float:
    if not time_limit >= 0:
        raise InputError(f"the time limit must be 0 or more seconds, not {time_limit}")
    return monotonic() + time_limit


def with_extra_tubes(board: Board, extra_tubes: int) -> Board:
    """The board, checked, with empty tubes added."""
    check_board(board)
    most = MAX_TUBES - len(board.tubes)
    if not 0 <= extra_tubes <= most:
        raise InputError(f"this board can take 0 to {most} extra tubes, not {extra_tubes}")
    return with_tubes(board, extra_tubes) if extra_tubes else board


def with_tubes(board: Board, count: int, capacity: int | None = None) -> Board:
    """The board with empty tubes added, by default as large as its largest."""
    tube = Tube(capacity or max(tube.capacity for tube in board.tubes))
    return replace(board, tubes=board.tubes + (tube,) * count)


def _dead_end(board: Board, deadline: float) -> Plan:
    def saves(larger: Board, rounds: int | None = FURTHER_ADVICE_ROUNDS) -> bool | None:
        searches = Searches(larger)
        return None if searches.run(deadline, any_plan=True, rounds=rounds) else not searches.unsolvable

    helps = saves(with_tubes(board, 1), None)
    if helps is None:
        advice = Code.TUBE_UNSETTLED
    elif helps:
        advice = Code.SMALL_TUBE_SAVES if saves(with_tubes(board, 1, capacity=1)) else Code.TUBE_SAVES
    else:
        advice = Code.TWO_TUBES_SAVE if saves(with_tubes(board, 2)) else Code.TUBE_FAILS
    cause = (
        Code.DEAD_END_WITH_WHOLE_POURS if board.whole_pours and board.rules is Rules.WATER else Code.DEAD_END
    )
    return noted(Plan(board, Status.UNSOLVABLE, "", extra_tube_helps=helps), cause, advice)
