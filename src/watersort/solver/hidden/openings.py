"""Choosing what to uncover on a board with obstacles, where the digging view of `reveals` does not hold.

opening   pours whose last one opens a covered tube or uncovers a hidden cell
trial     a short depth-first search onward from an opening, on one filling

A trial scores by how near it gets to finishing, and more for finishing.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from heapq import nsmallest
from time import monotonic

from watersort.puzzle.board import HIDDEN, Board, Pour, Tube
from watersort.solver.hidden.fillings import fillings, with_covers_off
from watersort.solver.hidden.ranking import Trial, ranked
from watersort.solver.space import BOUND, Space, path_to

# Work is counted in positions.
BEAM_WIDTH = 48
"""How broadly the known contents are explored for openings."""
MAX_OPENINGS = 16
TRIAL_POSITIONS = 6_000
"""The work spent on comparing openings."""
FILLING_POSITIONS = 30
"""The work charged for making one filling."""
BACKTRACKS = 30
"""The positions that a trial may try beyond those of a plan with no waste."""
FINISHING = 4
"""What finishing the level is worth, on top of bringing its bound to 0."""

Opening = tuple[list[Pour], Board]
"""The pours, and the position after them with the covers off."""


def ranked_openings(board: Board, deadline: float) -> list[list[Pour]]:
    """The pours of each opening that was found, best first."""
    bare = with_covers_off(board)
    openings = [(pours, bare.after(pours)) for pours in _find_openings(board, deadline)]
    best = ranked(openings, _trials(bare), work=TRIAL_POSITIONS, setup=FILLING_POSITIONS, deadline=deadline)
    return [pours for pours, _ in best]


def _find_openings(board: Board, deadline: float) -> list[list[Pour]]:
    """Openings by beam search: the best for each cell or cover, then each one's second best, and so on."""
    space = Space(board)
    parents, front, pours = {space.start: 0}, [space.start], 0
    found: dict[int, list[tuple[tuple[int, int, int], int]]] = {}
    while front and not (found and monotonic() >= deadline):
        onward, pours = [], pours + 1
        for position in front:
            for after in space.successors(position):
                if after not in parents:
                    parents[after] = position
                    if uncovered := after & space.kinds.uncovered:
                        bound, empty = space.priority(after)
                        found.setdefault(uncovered, []).append(((empty, pours + bound, pours), after))
                    else:
                        onward.append(after)
        front = nsmallest(BEAM_WIDTH, onward, key=space.priority) if pours < 2 * (space.start & BOUND) else []
    places = [(place, *way) for ways in found.values() for place, way in enumerate(sorted(ways))]
    return [space.pours_along(path_to(end, parents)) for *_, end in nsmallest(MAX_OPENINGS, places)]


def _trials(bare: Board) -> Iterator[Trial[Opening]]:
    for filling in fillings(bare):
        units = iter(filling)
        guesses = [
            [guess for layer, guess in zip(tube.layers, units, strict=False) if layer == HIDDEN]
            for tube in bare.tubes
        ]
        yield partial(_trial, Space(replace(bare, tubes=_guessed(bare, guesses))), guesses)


def _guessed(board: Board, guesses: list[list[str]]) -> tuple[Tube, ...]:
    """A position's tubes with these colours in their hidden cells. Hidden units never leave their tubes."""
    return tuple(
        tube.with_layers(next(units) if layer == HIDDEN else layer for layer in tube.layers)
        for tube, units in zip(board.tubes, map(iter, guesses), strict=True)
    )


def _trial(space: Space, guesses: list[list[str]], opening: Opening) -> tuple[int, int]:
    start = space.position_of(_guessed(opening[1], guesses))
    seen, stack, least, work = {start}, [start], start & BOUND, 0
    while stack and work < (start & BOUND) + BACKTRACKS:
        position, work = stack.pop(), work + 1
        if not position & space.kinds.unfinished:
            return FINISHING, work
        least = min(least, position & BOUND)
        onward = [after for after in space.successors(position) if after not in seen]
        seen.update(onward)
        stack += sorted(onward, key=space.priority, reverse=True)
    return -least, work
