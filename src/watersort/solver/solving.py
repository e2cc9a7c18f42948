"""The answer for any board: a whole plan where all is known, else the way to see more of it."""

from dataclasses import replace

from watersort.puzzle.board import Board
from watersort.puzzle.counts import check_board
from watersort.puzzle.notes import Code, Note
from watersort.puzzle.plan import Plan, Status
from watersort.puzzle.reading import Reading, as_board
from watersort.puzzle.wording import noted
from watersort.solver.hidden.cells import filled, hidden_cells, is_fresh, settled, unveil
from watersort.solver.hidden.planning import last_hope, outlook, plan_any
from watersort.solver.hidden.uncovering import any_uncovering
from watersort.solver.planning import deadline_after, plan_known, with_extra_tubes


def solve(
    board: Board | Reading,
    *,
    time_limit: float = 10,
    whole_pours: bool = False,
    extra_tubes: int = 0,
    extra_capacity: int | None = None,
) -> Plan:
    """The fewest pours that finish `board` or, while some of it is out of sight, the best way to see more.

    `time_limit` is in seconds. With `whole_pours`, no pour leaves part of its run behind. `extra_tubes` adds
    that many empty tubes, of `extra_capacity` or as large as the board's largest. The pours are for
    `plan.board`, which has those tubes last, and has its hidden cells filled in when the counts settle them.
    Raises InputError for a board that no level can have, or that is past the limits of size.
    """
    board, deadline = as_board(board), deadline_after(time_limit)
    check_board(board)
    game = replace(board, whole_pours=True) if whole_pours else board
    if extra_tubes or extra_capacity is not None:
        game = with_extra_tubes(game, extra_tubes, extra_capacity)
    if game.has_hidden and not game.has_covered and (cells := settled(game)):
        plan = _plan_settled(game, filled(game, cells), deadline)
    else:
        plan = plan_any(game, deadline)
        if plan.status is Status.UNSOLVABLE and game.has_unknown:
            if last_hope(game, deadline):
                plan = noted(Plan(game, Status.UNDECIDED, ""), Code.NO_REVEAL, Code.WRITE_IN_GUESS)
            elif any(t.fixed for t in game.tubes) and any_uncovering(game, deadline, overfill_fixed=True):
                # "Unsolvable" would promise that nothing at all can be uncovered.
                plan = noted(Plan(game, Status.UNDECIDED, ""), Code.SECOND_FIXED_TUBE, Code.GO_BACK)
            elif not is_fresh(game):
                plan = noted(plan, Code.RESTART, *(note for note in plan.notes if note.code != Code.GO_BACK))
    return replace(plan, extra_tubes=extra_tubes)


def is_solvable(board: Board, *, time_limit: float = 10) -> bool | None:
    """Whether a checked board can be finished: far quicker than `solve`, with no plan and no advice.

    None if time runs out, or if it depends on contents that are out of sight.
    """
    return outlook(board, deadline_after(time_limit))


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
