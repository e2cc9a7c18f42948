"""The answer for any board: a whole plan where every layer is known, else the way to the next one."""

from dataclasses import replace

from watersort.puzzle.board import Board
from watersort.puzzle.plan import Plan, Status
from watersort.solver.hidden.cells import (
    filled,
    hidden_cells,
    is_fresh,
    repeat_note,
    settled,
    unveil,
)
from watersort.solver.hidden.planning import HOPE, NO_REVEAL, last_hope, plan_any
from watersort.solver.planning import deadline_after, plan_known, with_extra_tubes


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
