"""Plans for a board that may have hidden cells."""

from collections.abc import Sequence

from watersort.puzzle.board import Board, Pour
from watersort.puzzle.counts import count_units, whole_amounts
from watersort.puzzle.plan import Plan, Status
from watersort.solver.hidden.cells import (
    as_covered,
    filled,
    under_top_run,
)
from watersort.solver.hidden.uncovering import any_uncovering, best_uncovering
from watersort.solver.planning import plan_known, pour_word, with_tubes
from watersort.solver.searches import Limit

NO_REVEAL = "no play from here uncovers a hidden layer"
HOPE = "each hidden unit has the colour that lies on it"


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
