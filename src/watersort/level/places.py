"""The player's word on where they are: on the plan, after pours of their own, or back after an undo."""

from collections.abc import Iterable
from dataclasses import replace

from watersort.level.colours import in_level_names
from watersort.level.screenshots import sighted
from watersort.level.state import ANY_SOURCE, Source, State, Step, is_alike, layers_of
from watersort.puzzle.board import HIDDEN, Board
from watersort.puzzle.counts import counts_add_up
from watersort.puzzle.errors import InputError, OtherLevelError
from watersort.puzzle.replay import Pair, pours_between
from watersort.solver.hidden.cells import contents, hidden_cells, recoloured


def at_step(state: State, step: int) -> State:
    """The state after exactly this many pours of the plan in hand. Off the plan, nothing changes."""
    plan, place = state.plan, state.step
    if not 0 <= step <= (len(plan.pours) if plan else 0):
        raise InputError("the step is past the end of the plan")
    if not plan or place is None:
        return state
    if step >= place:
        return state.pouring(plan.pours[place:step])
    board = plan.board.after(plan.pours[:step])
    return _earlier(state, board) or state.stepping([Step(seen=layers_of(_as_shown(state, board)))])


def poured(state: State, pairs: Iterable[Pair]) -> State:
    """The state after pours that the player reports. They were made, so split ones are not refused."""
    return state.pouring(list(pours_between(replace(state.position, whole_pours=False), pairs)))


def went_back(state: State, board: Board) -> State:
    """The state after undoing to an advised position. Unlike a screenshot, that confirms no hidden cell."""
    return _earlier(state, board) or replace(sighted(state, _as_shown(state, board)), restarts=state.restarts)


def merged(state: State, other: State) -> State:
    """With what another record of the same level knows. Its place is taken only if this one has none."""
    try:
        return _merged(state, other)
    except OtherLevelError as error:
        raise OtherLevelError(f"this does not fit the level being played: {error}") from None


def _merged(state: State, other: State) -> State:
    ours, theirs = (each.dealt.tubes[: len(each.dealt.tubes) - each.added] for each in (state, other))
    if [(tube.capacity, len(tube.layers)) for tube in ours] != [(t.capacity, len(t.layers)) for t in theirs]:
        raise OtherLevelError("it starts from other tubes")
    mine, yours = (contents(each.deal([Source.SEEN])) for each in (state, other))
    sure = [(yours[cell], mine[cell]) for cell in mine.keys() & yours.keys()]
    first = replace(other.deal(ANY_SOURCE), tubes=other.deal(ANY_SOURCE).tubes[: len(theirs)])
    known, named = in_level_names(state, first, sure, [])
    colours = contents(named)
    for number, layers, source in other.opened:
        if known.deal().tubes[number - 1].covered:
            own = zip(layers, named.tubes[number - 1].layers, strict=True)
            known = known.opening(number, [HIDDEN if was == HIDDEN else name for was, name in own], source)
    for cell in sorted(hidden_cells(known.deal()) & colours.keys()):
        fact = other.fact_at.get(cell)
        known = known.learning({cell: colours[cell]}, fact.source if fact else Source.ANSWERED)
    if not (counts_add_up(known.deal()) and counts_add_up(known.position)):
        raise OtherLevelError("it has other amounts of the colours")
    if len(state.trail) == 1 < len(other.trail):
        return sighted(known, other.shown[-1])
    return known.counting()


def _earlier(state: State, board: Board) -> State | None:
    for index in reversed(range(len(state.positions))):
        if is_alike(state.positions[index], board):
            return state.back(index)
    return None


def _as_shown(state: State, board: Board) -> Board:
    return recoloured(board, dict.fromkeys(hidden_cells(state.shown[-1]), HIDDEN))
