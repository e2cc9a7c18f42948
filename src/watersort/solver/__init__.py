"""The fewest pours for a board, or the best way to see more of it. It knows no pixels and no player."""

from dataclasses import replace

from watersort.puzzle.board import Board
from watersort.puzzle.counts import check_board
from watersort.puzzle.plan import Plan
from watersort.puzzle.reading import Reading, as_board
from watersort.solver.planning import deadline_after, plan_known, with_extra_tubes

__all__ = ["is_solvable", "solve"]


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
    if not game.has_unknown:
        return replace(plan_known(game, deadline), extra_tubes=extra_tubes)
    from watersort.solver.hidden.planning import plan_unknown

    return replace(plan_unknown(game, deadline), extra_tubes=extra_tubes)


def is_solvable(board: Board, *, time_limit: float = 10) -> bool | None:
    """Whether a checked board can be finished: far quicker than `solve`, with no plan and no advice.

    None if time runs out, or if it depends on contents that are out of sight.
    """
    from watersort.solver.hidden.planning import outlook

    return outlook(board, deadline_after(time_limit))
