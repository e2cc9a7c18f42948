"""Pours that were watched, frame by frame. Each unit's history is known, so all that shows is learnt."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest

from watersort.level.sightings import Explanation
from watersort.level.state import Source, State, Step, layers_of, with_tube
from watersort.puzzle.board import HIDDEN, Board
from watersort.solver.hidden.cells import contents


def watched(state: State, explanation: Explanation, times: Sequence[float]) -> State:
    """The state after an explanation that starts at its present position."""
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
        # Within one attempt this can only be a misreading, and the later look is as good as the earlier.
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
    return state.stepping(steps).showing(last).counting()


def _with_true_lock(dealt: Board, number: int, now: Board) -> Board:
    """Correct the lock of a cover that has opened, if by its sign as read it would still be closed."""
    if now.is_open(number):
        return dealt
    complete = sum(tube.is_complete for n, tube in enumerate(now.tubes, 1) if n != number)
    tube = replace(dealt.tubes[number - 1], opens_with=None, opens_beside=(), opens_after=complete)
    return with_tube(dealt, number, tube if complete else tube.with_layers(now.tubes[number - 1].layers))
