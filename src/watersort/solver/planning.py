"""From a board to a checked plan or, at a dead end, to advice."""

from dataclasses import replace
from time import monotonic

from watersort.puzzle.board import Board, Rules, Tube
from watersort.puzzle.counts import MAX_TUBES, check_board
from watersort.puzzle.errors import InputError
from watersort.puzzle.plan import Plan, Status
from watersort.solver.ordering import by_colour
from watersort.solver.searches import Searches

DEAD_END = "no play from here finishes the board"

FURTHER_ADVICE_ROUNDS = 10
"""Advice beyond the first extra tube is worth a moment's search, and no more."""


def plan_known(board: Board, deadline: float, whole_pours: bool) -> Plan:
    """The answer for a checked board with no hidden cell. `deadline` is on the `monotonic` clock."""
    searches = Searches(board, whole_pours)
    limit = searches.run(deadline)
    if searches.unsolvable:
        return _dead_end(board, deadline, whole_pours)
    least = searches.least[0]
    if searches.best is None:
        message = f"{limit} came before a plan was found or ruled out; any plan takes at least {least}"
        return Plan(board, Status.UNDECIDED, f"{message} {pour_word(board, least)}", lower_bound=least)
    pours = tuple(by_colour(searches.best))
    if not board.after(pours).is_solved:
        raise AssertionError("the plan does not finish the board")
    length = f"{len(pours)} {pour_word(board, len(pours))}"
    if len(pours) > least:
        message = f"{length}; at least {least} are needed, and {limit} came before a shorter plan or a proof"
    else:
        message = f"{length}, the fewest possible" if pours else "already finished"
    return Plan(board, Status.SOLVED, message, pours, len(pours) == least, least)


def pour_word(board: Board, count: int) -> str:
    return ("move" if board.rules is Rules.BALLS else "pour") + "s" * (count != 1)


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


def _dead_end(board: Board, deadline: float, whole_pours: bool) -> Plan:
    def saves(larger: Board, rounds: int | None = FURTHER_ADVICE_ROUNDS) -> bool | None:
        searches = Searches(larger, whole_pours)
        return None if searches.run(deadline, any_plan=True, rounds=rounds) else not searches.unsolvable

    helps = saves(with_tubes(board, 1), None)
    if helps is None:
        advice = "whether one more empty tube would save it could not be settled within the limits"
    elif helps:
        advice = "one more empty tube would save it"
        if saves(with_tubes(board, 1, capacity=1)):
            advice += ", even one that holds a single unit"
    else:
        advice = "one more empty tube would not save it"
        if saves(with_tubes(board, 2)):
            advice += ", but two would"
    dead_end = DEAD_END + " with whole pours" * (whole_pours and board.rules is Rules.WATER)
    return Plan(board, Status.UNSOLVABLE, f"{dead_end}; {advice}", extra_tube_helps=helps)
