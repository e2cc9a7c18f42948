"""Plans for a board that may have hidden cells."""

from watersort.puzzle.board import Board
from watersort.puzzle.counts import counts_add_up
from watersort.puzzle.plan import Code, Limit, Note, Plan, Status
from watersort.puzzle.wording import noted
from watersort.solver.hidden.cells import as_covered, filled, under_top_run
from watersort.solver.hidden.uncovering import any_uncovering, best_uncovering
from watersort.solver.planning import plan_known, with_tubes


def plan_any(board: Board, deadline: float) -> Plan:
    if not board.has_hidden:
        return plan_known(board, deadline)
    pours = best_uncovering(board, deadline)
    if isinstance(pours, Limit):
        return noted(Plan(board, Status.UNDECIDED, ""), Note(Code.NO_REVEAL_YET, pours))
    if pours:
        tube = pours[-1].source
        plan = Plan(board, Status.PARTIAL, "", tuple(pours), reveals=under_top_run(board.after(pours), tube))
        return noted(plan, Note(Code.UNCOVERS, tube=tube))
    # That a tube lets play go on does not show that it saves the level.
    onward = any_uncovering(with_tubes(board, 1), deadline)
    if not onward:
        plan = Plan(board, Status.UNSOLVABLE, "", extra_tube_helps=False)
        return noted(plan, Code.NO_REVEAL, Code.TUBE_FAILS)
    advice = [] if isinstance(onward, Limit) else [Code.TUBE_LETS_PLAY_ON]
    return noted(Plan(board, Status.UNSOLVABLE, ""), Code.NO_REVEAL, *advice)


def last_hope(board: Board, deadline: float) -> Plan | None:
    """Where no play uncovers a cell, a plan for the one case in which none need be uncovered."""
    if not board.has_hidden or not counts_add_up(hoped := filled(board, as_covered(board))):
        return None
    plan = plan_known(hoped, deadline)
    return None if plan.status is Status.UNSOLVABLE else plan
