"""Choosing which hidden cell to uncover, on a board with no obstacle.

reveal    a way to uncover a hidden cell: lifts among the known layers, then one that lays the cell bare
filling   a guess at every hidden cell that agrees with the counts
trial     a short search onward from a reveal, on one filling

A trial scores by how much of the level it gets to see. So a reveal that keeps the attempt alive comes first
and, when none does, the one that teaches most for the next attempt.
"""

from collections.abc import Iterator
from copy import copy
from functools import partial
from heapq import heappop, heappush
from itertools import islice
from time import monotonic

from watersort.puzzle.board import HIDDEN, Board
from watersort.puzzle.counts import count_units
from watersort.solver.digging import UNKNOWN, Dig, DigSpace
from watersort.solver.hidden.fillings import fillings, hidden_units
from watersort.solver.hidden.ranking import Trial, ranked

# Work is counted in digs.
KNOWN_DIGS = 2_000
"""How far the known layers are explored for reveals."""
TRIAL_DIGS = 12_000
"""The work spent on comparing reveals."""
FILLING_DIGS = 8
"""The work charged for making one filling."""
MAX_REVEALS = 128
MAX_TRIAL = 200
"""The digs of one trial: enough to finish a level of 24 colours."""
MAX_DEAD_ENDS = 10
"""A trial gives up after this many dead ends. More backtracking would exploit what no player can see."""
FINISHING = 4
"""What finishing the level is worth, in hidden cells, on top of seeing them all."""


def ranked_reveals(board: Board, deadline: float) -> Iterator[list[int]]:
    """The tubes to lift for each reveal that was found, best first."""
    digs = DigSpace(board)
    reveals = _find_reveals(digs, deadline)[:MAX_REVEALS]
    best = ranked(reveals, _trials(board, digs), work=TRIAL_DIGS, setup=FILLING_DIGS, deadline=deadline)
    return map(digs.tubes_lifted, best)


def _find_reveals(digs: DigSpace, deadline: float) -> list[Dig]:
    """The digs that lay bare a hidden cell, the most promising first."""
    seen, queue = {digs.start.floors}, [(0, 0, 0, digs.start)]
    reveals: list[tuple[int, Dig]] = []
    needless: set[tuple[tuple[int, ...], int]] = set()
    for _ in range(KNOWN_DIGS):
        if not queue or (reveals and monotonic() >= deadline):
            break
        _, rise, _, dig = heappop(queue)
        onward = {floor: digs.lift(dig, floor) for floor in digs.lifts(dig)}
        baring = [onward.pop(floor) for floor in list(onward) if digs.colours[floor - 1] == UNKNOWN]
        for reveal in baring:
            reveals.append((rise, reveal))
            # Drop a reveal whose previous lift could as well be made after the cell is seen.
            needless.update(
                (onward[floor].floors, reveal.lifted) for floor in digs.lifts(reveal) if floor in onward
            )
        for after in onward.values():
            if after.floors not in seen:
                seen.add(after.floors)
                heappush(queue, (-after.free, rise - 1, len(seen), after))
    reveals.sort(key=lambda entry: (-digs.promise(entry[1]), -entry[0]))
    return [dig for _, dig in reveals if dig.before and (dig.before.floors, dig.lifted) not in needless]


def _trials(board: Board, digs: DigSpace) -> Iterator[Trial[Dig]]:
    hidden_under = [
        digs.colours[cell - level : cell].count(UNKNOWN) for cell, level in enumerate(digs.levels)
    ]
    # The guesses may have more colours than `DigSpace` allows, one a tube, so cap their numbers.
    names = dict.fromkeys([*count_units(board), *hidden_units(board)])
    del names[HIDDEN]
    numbers = {name: min(number, len(board.tubes) - 1) for number, name in enumerate(names)}
    for filling in fillings(board):
        guessed = copy(digs)
        guessed.colours = [numbers[name] for name in filling]
        yield partial(_trial, guessed, hidden_under)


def _trial(digs: DigSpace, hidden_under: list[int], reveal: Dig) -> tuple[int, int]:
    """The score (minus the fewest cells left hidden, or FINISHING), and the number of digs searched."""
    assert reveal.before
    last, ends, work = reveal.before, [], 0
    for dig in islice(digs.descend(digs.lift(last, reveal.lifted)), MAX_TRIAL):
        work += 1
        if not dig.floors:
            return FINISHING, work
        if dig.before is not last:
            ends.append(last)
            if len(ends) > MAX_DEAD_ENDS:
                break
        last = dig
    return -min(sum([hidden_under[floor] for floor in end.floors]) for end in (*ends, last)), work
