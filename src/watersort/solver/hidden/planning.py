"""Plans for a board that may have hidden cells or covered tubes."""

from collections.abc import Sequence
from dataclasses import replace

from watersort.puzzle.board import HIDDEN, Board, Pour
from watersort.puzzle.counts import counts_add_up
from watersort.puzzle.notes import Code, Limit, Note
from watersort.puzzle.plan import Plan, Status
from watersort.puzzle.wording import noted
from watersort.solver.hidden.cells import (
    at_outlet,
    filled,
    hidden_cells,
    is_fresh,
    like_the_unit_above,
    settled,
    unveil,
)
from watersort.solver.hidden.uncovering import any_uncovering, best_uncovering
from watersort.solver.planning import ADVICE_ROUNDS, has_plan, plan_known, with_tubes


def plan_unknown(board: Board, deadline: float) -> Plan:
    """The answer for a board that is partly out of sight, when no more is known of its level."""
    if not board.has_covered and (cells := settled(board)):
        return _plan_settled(board, filled(board, cells), deadline)
    plan = plan_any(board, deadline)
    if plan.status is not Status.UNSOLVABLE:
        return plan
    if last_hope(board, deadline):
        return noted(Plan(board, Status.UNDECIDED, ""), Code.NO_REVEAL, Code.WRITE_IN_GUESS)
    if any(tube.fixed for tube in board.tubes) and any_uncovering(board, deadline, overfill_fixed=True):
        # "Unsolvable" would promise that nothing at all can be uncovered.
        return noted(Plan(board, Status.UNDECIDED, ""), Code.SECOND_FIXED_TUBE, Code.GO_BACK)
    if is_fresh(board):
        return plan
    return noted(plan, Code.RESTART, *(note for note in plan.notes if note.code is not Code.GO_BACK))


def _plan_settled(board: Board, known: Board, deadline: float) -> Plan:
    """The plan for a board whose hidden cells can only be as in `known`."""
    cells = hidden_cells(board)
    tube, level = min(cells)
    fact = Note(Code.SETTLED_BY_COUNTS, colour=known.tubes[tube - 1].layers[level])
    plan = plan_known(known, deadline)
    # "Unsolvable" promises that no layer can be uncovered either.
    if plan.status is Status.UNSOLVABLE and (onward := plan_any(board, deadline)).status is Status.PARTIAL:
        onward = replace(onward, extra_tube_helps=plan.extra_tube_helps, extra_capacity=plan.extra_capacity)
        return noted(onward, Code.CAN_STILL_UNCOVER, fact, *plan.notes)
    _, repeats = unveil(known, cells, plan.pours)
    return noted(replace(plan, repeats=tuple(repeats)), *plan.notes, fact, *[Code.REPEAT] * bool(repeats))


def plan_any(board: Board, deadline: float) -> Plan:
    """A whole plan where all is known, else the way to see more. The counts are not used to settle cells."""
    if not board.has_unknown:
        return plan_known(board, deadline)
    pours = best_uncovering(board, deadline)
    if isinstance(pours, Limit):
        return noted(Plan(board, Status.UNDECIDED, ""), Note(Code.NO_REVEAL_YET, pours))
    if pours:
        return _partial_plan(board, pours)
    # An extra tube that allows an uncovering may still not save the level, so never claim that it helps.
    onward = any_uncovering(with_tubes(board, 1), deadline, ADVICE_ROUNDS)
    if not onward:
        plan = Plan(board, Status.UNSOLVABLE, "", extra_tube_helps=False)
        return noted(plan, Code.NO_REVEAL, Code.GO_BACK, Code.TUBE_FAILS)
    advice = [] if isinstance(onward, Limit) else [Code.TUBE_LETS_PLAY_ON]
    return noted(Plan(board, Status.UNSOLVABLE, ""), Code.NO_REVEAL, Code.GO_BACK, *advice)


def _partial_plan(board: Board, pours: Sequence[Pour]) -> Plan:
    """The plan of pours whose last one uncovers a hidden cell, opens covered tubes, or both."""
    after, source = board.after(pours), pours[-1].source
    plan = Plan(board, Status.PARTIAL, "", tuple(pours), reveals=at_outlet(after, source), opens=after.opened)
    return noted(plan, Note(Code.OPENS) if plan.opens else Note(Code.UNCOVERS, tube=source))


def outlook(board: Board, deadline: float) -> bool | None:
    """Whether a board can be finished. None if a limit comes first, or if it depends on what is unseen."""
    board = filled(board, settled(board))
    if not board.has_unknown:
        return has_plan(board, deadline)
    if board.opened or any(tube.layers[-1:] == (HIDDEN,) for tube in board.tubes):
        return None  # the last pour has uncovered something, which is not known yet
    return False if any_uncovering(board, deadline) == [] and not last_hope(board, deadline) else None


def has_way_on(board: Board, deadline: float) -> bool:
    """Whether a board is proven solvable or, where that depends on what is unseen, is not proven lost."""
    found = outlook(board, deadline)
    return board.has_unknown if found is None else found


def last_hope(board: Board, deadline: float) -> Plan | None:
    """A plan that needs no uncovering: it assumes empty covered tubes, and hidden units like those above."""
    if not board.has_unknown:
        return None
    tubes = filled(board, like_the_unit_above(board)).tubes
    hoped = replace(board, tubes=tuple(tube.with_layers(tube.layers) for tube in tubes))
    if not counts_add_up(hoped) or has_plan(hoped, deadline) is False:
        return None
    return plan_known(hoped, deadline)
