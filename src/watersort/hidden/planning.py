"""The answer for any board: a whole plan where every layer is known, else the way to the next one."""

from collections.abc import Sequence
from dataclasses import replace
from time import monotonic

from watersort.board import Board, Pour
from watersort.errors import InputError
from watersort.hidden.cells import (
    as_covered,
    filled,
    hidden_cells,
    is_fresh,
    repeat_note,
    settled,
    under_top_run,
    unveil,
)
from watersort.hidden.uncovering import any_uncovering, best_uncovering
from watersort.plan import Plan, Status
from watersort.solver import check_board, plan_known
from watersort.solver.counts import MAX_TUBES, count_units, whole_amounts
from watersort.solver.planning import pour_word, with_tubes
from watersort.solver.searches import Limit

NO_REVEAL = "no play from here uncovers a hidden layer"
HOPE = "each hidden unit has the colour that lies on it"


def solve(board: Board, *, time_limit: float = 10, whole_pours: bool = False, extra_tubes: int = 0) -> Plan:
    """The fewest pours that finish `board` or, while it has hidden layers, the best way to uncover one.

    `time_limit` is in seconds. With `whole_pours`, no pour leaves part of its run behind. `extra_tubes` adds
    that many empty tubes, as large as the board's largest. The pours are for `plan.board`, which has those
    tubes last, and has its hidden cells filled in when the counts settle them.
    Raises InputError for a board that no level can have, or that is past the limits of size.
    """
    deadline = deadline_after(time_limit)
    board = with_extra_tubes(board, extra_tubes)
    if board.has_hidden and (cells := settled(board)):
        plan = _plan_settled(board, filled(board, cells), deadline, whole_pours)
    else:
        plan = plan_any(board, deadline, whole_pours)
        if plan.status is Status.UNSOLVABLE and last_hope(board, deadline, whole_pours):
            message = (
                f"{NO_REVEAL}, and the board can be finished only if {HOPE}: write that in to get a plan"
            )
            plan = Plan(board, Status.UNDECIDED, message)
        elif plan.status is Status.UNSOLVABLE and board.has_hidden and not is_fresh(board):
            plan = replace(plan, message=f"this attempt is lost, so restart the level: {plan.message}")
    return replace(plan, extra_tubes=extra_tubes) if extra_tubes else plan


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


def plan_any(board: Board, deadline: float, whole_pours: bool) -> Plan:
    if not board.has_hidden:
        return plan_known(board, deadline, whole_pours)
    pours = best_uncovering(board, deadline, whole_pours)
    if isinstance(pours, Limit):
        message = f"{pours} came before a way to a hidden layer was found or ruled out"
        return Plan(board, Status.UNDECIDED, message)
    if pours:
        return partial_plan(board, pours)
    # That a tube lets play go on does not show that it saves the level.
    onward = any_uncovering(with_tubes(board, 1), deadline, whole_pours)
    if not onward:
        message = f"{NO_REVEAL}, even with one more empty tube"
        return Plan(board, Status.UNSOLVABLE, message, extra_tube_helps=False)
    advice = "" if isinstance(onward, Limit) else "; one more empty tube would let play go on"
    return Plan(board, Status.UNSOLVABLE, NO_REVEAL + advice)


def last_hope(board: Board, deadline: float, whole_pours: bool) -> Plan | None:
    """Where no play uncovers a cell, a plan for the one case in which none need be uncovered."""
    if not board.has_hidden:
        return None
    hoped = filled(board, as_covered(board))
    if not whole_amounts(hoped).keys() >= set(count_units(hoped).values()):
        return None
    plan = plan_known(hoped, deadline, whole_pours)
    return None if plan.status is Status.UNSOLVABLE else plan


def partial_plan(board: Board, pours: Sequence[Pour]) -> Plan:
    tube = pours[-1].source
    uncover = f"{len(pours)} {pour_word(board, len(pours))} uncover{'s' * (len(pours) == 1)}"
    message = f"{uncover} a hidden layer in tube {tube}; then solve again with what appeared"
    return Plan(board, Status.PARTIAL, message, tuple(pours), reveals=under_top_run(board.after(pours), tube))


def _plan_settled(board: Board, known: Board, deadline: float, whole_pours: bool) -> Plan:
    """The plan for a board whose hidden cells can only be as in `known`."""
    cells = hidden_cells(board)
    tube, level = min(cells)
    fact = f"by the counts, all that is hidden is {known.tubes[tube - 1].layers[level]}"
    plan = plan_known(known, deadline, whole_pours)
    # "Unsolvable" promises that no layer can be uncovered either.
    if plan.status is Status.UNSOLVABLE:
        onward = plan_any(board, deadline, whole_pours)
        if onward.status is Status.PARTIAL:
            message = f"a layer can still be uncovered, but {fact}, and then {plan.message}"
            return replace(onward, message=message, extra_tube_helps=plan.extra_tube_helps)
    _, repeats = unveil(known, cells, plan.pours)
    return replace(plan, message=f"{plan.message} ({fact}){repeat_note(repeats)}", repeats=tuple(repeats))
