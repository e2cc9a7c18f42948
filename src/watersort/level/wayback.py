"""How far to undo at a dead end."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from itertools import permutations
from time import monotonic

from watersort.level.state import State, layers_of, with_tube
from watersort.puzzle.board import HIDDEN, Board, IllegalPourError, Pour, Rules
from watersort.puzzle.errors import InputError
from watersort.solver import is_solvable
from watersort.solver.hidden.cells import contents, untouched
from watersort.solver.hidden.planning import has_way_on

MAX_EARLIER_POSITIONS = 60
"""How many of the positions that may have come before a dead end are tried, for the fewest pours to undo."""


@dataclass(frozen=True)
class WayBack:
    undo: int
    """The pours to take back: exactly if `certain`, and otherwise at least."""
    board: Board
    """A position that has a way on. Unless `certain`, the player must confirm that the game looks like it."""
    certain: bool
    """Whether all the pours since then were watched or reported."""
    mistake: Pour | None
    """The pour from `board` that lost the level, if only one order of pours explains what was seen."""
    pours: int | None
    """The fewest pours that lead from `board` to the dead end. None if none were found."""


def way_back(state: State, deadline: float) -> WayBack | None:
    """The way back from a lost position. None if the attempt was lost from its first position."""

    @cache
    def leads_on(board: Board) -> bool:
        return has_way_on(board, deadline)

    positions = state.positions
    lost = _first_lost(positions, lambda board: not leads_on(board))
    if not lost:
        return None
    index = next(index for index in reversed(range(lost)) if not state.trail[index].doubtful)
    since = state.trail[index + 1 :]
    is_explained = all(step.pour for step in since)
    certain = is_explained and all(step.watched for step in since)
    undo = len(since)
    if not certain:
        likely = len(positions) - lost if is_explained else None
        undo = _fewest_undos(state, leads_on, likely, deadline)
    mistake = since[0].pour if index + 1 == lost and not since[0].doubtful else None
    return WayBack(
        undo, state.with_inferred(positions[index]), certain, mistake, len(since) if is_explained else None
    )


def first_lost(positions: Sequence[Board], time_limit: float) -> int | None:
    """The index of the first of a game's positions that is proven unsolvable, if the last one is."""

    def is_lost(board: Board) -> bool:
        with suppress(InputError):
            return is_solvable(board, time_limit=time_limit) is False
        return False

    return _first_lost(positions, is_lost) if is_lost(positions[-1]) else None


def _first_lost(positions: Sequence[Board], is_lost: Callable[[Board], bool]) -> int:
    """The index of the first lost position, by bisection: the last is lost, and no pour saves a lost one."""
    last = len(positions) - 1
    if not last or not is_lost(positions[-2]):  # the usual case: a slip that was just made
        return last
    return bisect_left(positions, True, hi=last - 1, key=is_lost)


def _fewest_undos(state: State, leads_on: Callable[[Board], bool], most: int | None, deadline: float) -> int:
    """A lower bound on the pours to undo, whichever were made, by breadth-first search backwards."""
    deal = contents(state.deal()) if state.has_start and state.dealt.rules is not Rules.DRAIN else None

    def can_occur(board: Board) -> bool:
        if deal is None:
            return True
        cells = untouched(board).items()
        return all(
            deal.get(cell) in (HIDDEN, colour) or state.is_covered(cell.tube) for cell, colour in cells
        )

    layer, visited, undos = [state.position], {layers_of(state.position)}, 1
    while layer and undos != most:
        earlier = []
        for board in (before for after in layer for before in _predecessors(after)):
            if layers_of(board) not in visited and can_occur(board):
                if len(visited) > MAX_EARLIER_POSITIONS or leads_on(board) or monotonic() >= deadline:
                    return undos
                visited.add(layers_of(board))
                earlier.append(board)
        layer, undos = earlier, undos + bool(earlier)
    return undos


def _predecessors(board: Board) -> Iterator[Board]:
    """The positions from which one pour gives this one."""
    for (source, giver), (target, taker) in permutations(enumerate(board.tubes, 1), 2):
        for units in range(1, 0 if giver.covered else min(taker.run, giver.room) + 1):
            run = taker.layers[-units:]
            layers = run + giver.layers if board.rules is Rules.DRAIN else giver.layers + run
            before = with_tube(board, source, giver.with_layers(layers))
            before = with_tube(before, target, taker.with_layers(taker.layers[:-units]))
            with suppress(IllegalPourError):
                if replace(before, whole_pours=False).pour(source, target).units == units:
                    yield before
