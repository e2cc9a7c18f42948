"""Choosing which hidden cell to uncover.

reveal    a way to uncover a hidden cell: lifts among the known layers, then one that lays the cell bare
filling   a guess at every hidden cell that agrees with the counts
trial     a short search onward from a reveal, on one filling

A trial scores by how much of the level it gets to see. So a reveal that keeps the attempt alive comes first
and, when none does, the one that teaches most for the next attempt. All reveals are tried on the same
fillings, and the weaker half is dropped after each round, which spends most of the work on the close calls.
"""

from collections.abc import Iterator
from copy import copy
from heapq import heappop, heappush
from itertools import islice
from time import monotonic

from watersort.puzzle.board import Board
from watersort.solver.digging import UNKNOWN, Dig, Site
from watersort.solver.hidden.fillings import fillings

# Work is counted in digs, not timed, so that a board gets the same answer on every machine.
KNOWN_DIGS = 2_000
"""How far the known layers are explored for reveals."""
TRIAL_DIGS = 12_000
"""The work spent on comparing reveals."""
FILLING_DIGS = 8
"""What making a filling counts for."""
MAX_REVEALS = 128
MAX_TRIAL = 200
"""The digs of one trial: enough to finish a level of 24 colours."""
DEAD_ENDS = 10
"""A trial gives up after this many. With more, it finds ways that a player who cannot see them would not."""
FINISHING = 4
"""What finishing the level is worth, in hidden cells, on top of seeing them all."""


def ranked_reveals(board: Board, deadline: float) -> Iterator[list[int]]:
    """The tubes to lift for each reveal that was found, best first."""
    site = Site(board)
    reveals = _find_reveals(site, deadline)[:MAX_REVEALS]
    return map(site.tubes_lifted, _Trials(board, site).rank(reveals, deadline))


def _find_reveals(site: Site, deadline: float) -> list[Dig]:
    """The digs that lay bare a hidden cell, the most promising first."""
    seen, queue = {site.start.floors}, [(0, 0, 0, site.start)]
    reveals: list[tuple[int, Dig]] = []
    needless: set[tuple[tuple[int, ...], int]] = set()
    for _ in range(KNOWN_DIGS):
        if not queue or (reveals and monotonic() >= deadline):
            break
        _, rise, _, dig = heappop(queue)
        onward = {floor: site.lift(dig, floor) for floor in site.lifts(dig)}
        baring = [onward.pop(floor) for floor in list(onward) if site.colours[floor - 1] == UNKNOWN]
        for reveal in baring:
            reveals.append((rise, reveal))
            # A lift that can wait until the cell is seen had better wait.
            needless.update(
                (onward[floor].floors, reveal.lifted) for floor in site.lifts(reveal) if floor in onward
            )
        for after in onward.values():
            if after.floors not in seen:
                seen.add(after.floors)
                heappush(queue, (-after.free, rise - 1, len(seen), after))
    reveals.sort(key=lambda entry: (-site.promise(entry[1]), -entry[0]))
    return [dig for _, dig in reveals if dig.before and (dig.before.floors, dig.lifted) not in needless]


class _Trials:
    def __init__(self, board: Board, site: Site) -> None:
        self.site = copy(site)
        self.fillings = fillings(board, site.colours)
        self.work = 0
        self.hidden_under = [
            site.colours[cell - level : cell].count(UNKNOWN) for cell, level in enumerate(site.levels)
        ]

    def rank(self, reveals: list[Dig], deadline: float) -> list[Dig]:
        """The reveals, best first, as far as there is time to tell."""
        scores, order = [0] * len(reveals), list(range(len(reveals)))
        rounds, left = (len(reveals) - 1).bit_length(), len(reveals)
        while left > 1:
            enough = self.work + TRIAL_DIGS // rounds
            while self.work < enough:
                self.site.colours = next(self.fillings)
                self.work += FILLING_DIGS
                results = [self.trial(reveals[index]) for index in order[:left] if monotonic() < deadline]
                if len(results) < left:
                    break
                for index, result in zip(order, results, strict=False):
                    scores[index] += result
            order[:left] = sorted(order[:left], key=lambda index: -scores[index])
            left = (left + 1) // 2
        return [reveals[index] for index in order]

    def trial(self, reveal: Dig) -> int:
        """Minus the hidden cells that are left where the search gets furthest."""
        assert reveal.before
        last, ends = reveal.before, []
        for dig in islice(self.site.descend(self.site.lift(last, reveal.lifted)), MAX_TRIAL):
            self.work += 1
            if not dig.floors:
                return FINISHING
            if dig.before is not last:
                ends.append(last)
                if len(ends) > DEAD_ENDS:
                    break
            last = dig
        return -min(sum([self.hidden_under[floor] for floor in end.floors]) for end in (*ends, last))
