"""Where the player is, by their word or by watching: on the plan, after other pours, or after an undo."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import zip_longest

from watersort.level.colours import in_level_names
from watersort.level.screenshots import sighted
from watersort.level.sightings import Explanation
from watersort.level.state import ANY_SOURCE, Source, State, Step, is_alike, layers_of, with_tube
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


def watched(state: State, explanation: Explanation, times: Sequence[float]) -> State:
    """The state after pours that were watched from its present position.

    Each unit's history is known, so all that shows is learnt.
    """
    last = explanation.positions[-1]
    opened = {index + 1: last.tubes[index].layers for index in sorted(explanation.covers_gone)}
    colours = {**last.colours, **state.dealt.colours}
    dealt = replace(state.dealt, rules=last.rules, whole_pours=last.whole_pours, colours=colours)
    for number in opened:
        dealt = _with_true_lock(dealt, number, last)
    state = replace(state, dealt=dealt, pictured=frozenset(colours), changes=())

    shown = {cell: colour for cell, colour in contents(last).items() if cell.tube in opened}
    shown.update(explanation.uncovered)
    earlier = contents(state.deal([Source.SEEN]))
    if any(HIDDEN != colour != earlier.get(cell, HIDDEN) != HIDDEN for cell, colour in shown.items()):
        # A cell changed colour: a new deal after a restart, or else a misreading. Trust the later look.
        state = replace(state.forgetting_all(), redeals=state.restarts > 0)
    for number, layers in opened.items():
        if state.is_covered(number):
            state = state.opening(number, layers, Source.SEEN)
    state = state.learning(shown, Source.SEEN)

    timed = zip_longest(explanation.pours, times[: len(explanation.pours)])
    steps = (
        Step(pour, True, time, layers_of(board))
        for (pour, time), board in zip(timed, explanation.positions[1:], strict=True)
    )
    return state.stepping(steps).showing(last).with_counted_facts()


def went_back(state: State, board: Board) -> State:
    """The state after undoing to an advised position. Unlike a screenshot, that confirms no hidden cell."""
    return _earlier(state, board) or replace(sighted(state, _as_shown(state, board)), restarts=state.restarts)


def merged(state: State, other: State) -> State:
    """With what another record of the level knows, and at its position if no pour has been made here."""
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
    return known.with_counted_facts()


def _with_true_lock(dealt: Board, number: int, now: Board) -> Board:
    """Correct the lock of a cover that has opened, if by its sign as read it would still be closed."""
    if now.is_open(number):
        return dealt
    complete = sum(tube.is_complete for n, tube in enumerate(now.tubes, 1) if n != number)
    tube = replace(dealt.tubes[number - 1], opens_with=None, opens_beside=(), opens_after=complete)
    return with_tube(dealt, number, tube if complete else tube.with_layers(now.tubes[number - 1].layers))


def _earlier(state: State, board: Board) -> State | None:
    for index in reversed(range(len(state.positions))):
        if is_alike(state.positions[index], board):
            return state.back(index)
    return None


def _as_shown(state: State, board: Board) -> Board:
    return recoloured(board, dict.fromkeys(hidden_cells(state.shown[-1]), HIDDEN))
