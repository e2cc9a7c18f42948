"""Score whole boards on one scale, and find the best legal one and its nearest rival.

A board's cost, in nats, is its filling's cost under the network, plus its grouping's cost in colour.
"""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from math import gcd, log

import numpy as np

from watersort.puzzle.counts import can_fill
from watersort.vision.arrays import Flags, Ints
from watersort.vision.cells.fillings import Filling, list_fillings
from watersort.vision.cells.grid import CellGrid, fit_grids
from watersort.vision.cells.survey import Survey
from watersort.vision.colours.blanks import checked_costs
from watersort.vision.colours.clusters import Grouping, group
from watersort.vision.colours.likelihood import Room
from watersort.vision.colours.samples import Samples, sample_cells

NO_LEGAL_BOARD = 12.0  # the cost of the hypothesis that the picture shows no legal position at all
PLAIN_MARGIN = 5.0  # rivals that are farther behind than this are not looked for
TINY_TUBES = 3.5  # the cost of a level whose tubes hold only two units, which hardly any game has
ONE_HIDDEN_COLOUR = 4.0  # the cost if one colour would fill all hidden cells: likelier an icon read as "?"
MAX_FILLINGS = 400
MAX_CLUSTERINGS = 12
AIR, UNSEEN = -1, -2


@dataclass(frozen=True)
class Hypothesis:
    filling: Filling
    grouping: Grouping
    room: Room

    @property
    def samples(self) -> Samples:
        return self.grouping.samples

    @property
    def cells(self) -> Ints:
        """By tube and level: a colour's number, AIR or UNSEEN."""
        cells = np.where(self.filling.hidden, UNSEEN, AIR)
        cells[self.filling.shown] = self.grouping.labels
        return cells

    @property
    def complete(self) -> Flags:
        """Whether each tube is full of one colour."""
        bottoms = self.cells[:, :1]
        return np.asarray(((self.cells == bottoms) & (bottoms >= 0)).sum(axis=1) == self.filling.capacities)

    @property
    def boundaries(self) -> int:
        """In how many places two colours meet, or a colour and a hidden cell."""
        return int(((np.diff(self.cells, axis=1) != 0) & self.filling.filled[:, 1:]).sum())

    @property
    def common_run(self) -> int:
        """The greatest common divisor of the runs' lengths and the capacities."""
        levels = np.nonzero(np.diff(self.cells, axis=1, append=AIR))[1]
        return gcd(*(levels + 1).tolist(), *self.filling.capacities.tolist())

    @property
    def cost(self) -> float:
        return self.filling.cost + self.grouping.cost + self._prior()

    def differences(self, other: "Hypothesis") -> list[tuple[int, int]]:
        """The tube and level of each cell that the other reads differently, whatever the colours' numbers."""
        levels = min(self.cells.shape[1], other.cells.shape[1])
        mine, theirs = self.cells[:, :levels], other.cells[:, :levels]
        votes = np.zeros((mine.max() + 3, theirs.max() + 3), int)  # AIR and UNSEEN index from the end
        np.add.at(votes, (mine, theirs), 1)
        matched = (votes.argmax(axis=1)[mine] == theirs) & (votes.argmax(axis=0)[theirs] == mine)
        same = np.where((mine < 0) | (theirs < 0), mine == theirs, matched)
        same[self.filling.capacities != other.filling.capacities, -1] = False
        return [(tube, level) for tube, level in np.argwhere(~same).tolist()]

    def _prior(self) -> float:
        """The cost of what real levels seldom have, and misread ones often."""
        capacities = self.filling.capacities
        # A grid twice as fine fits any board, but then every run happens to be of even length.
        cost = log(self.common_run) * self.boundaries**2 / 2
        counts, size = np.bincount(self.grouping.labels), capacities.max()
        lacking = (-counts % size).max() or size  # the most units that one colour has out of sight
        one_colour = self.room.hidden == 1 or (self.room.hidden == lacking and len(counts) > 2)
        return cost + TINY_TUBES * int(capacities.max() <= 2) + ONE_HIDDEN_COLOUR * bool(one_colour)


@dataclass(frozen=True)
class Ranking:
    guess: Hypothesis
    """The best legal board, or the likeliest one if none is legal."""
    rival: Hypothesis | None
    margin: float
    """How much more the next explanation costs: another legal board, or that there is none."""


def rank(survey: Survey) -> Ranking | None:
    """None if the tubes show no liquid. With a spoilt tube the picture is refused, so one guess is enough."""

    def on_grid(grid: CellGrid) -> Iterator[CellGrid | Filling]:
        yield grid  # its cost bounds its fillings', so they are worked out only when it is reached
        yield from list_fillings(survey.tubes, grid, checked_costs(survey, grid))

    grids = [grid for grid in fit_grids(survey.tubes) if grid.cost < NO_LEGAL_BOARD]
    fillings = heapq.merge(*map(on_grid, grids), key=lambda each: each.cost)
    sealed = sum(each.is_sealed for each in survey.vessels)
    likeliest, legal = None, list[Hypothesis]()
    horizon, clusterings = NO_LEGAL_BOARD, 0  # no board that costs more than the horizon matters
    most_clusterings = 1 if any(each.is_spoilt for each in survey.vessels) else MAX_CLUSTERINGS
    for number, filling in enumerate(fillings):
        if likeliest and filling.cost > horizon:
            break
        if isinstance(filling, CellGrid):
            continue
        if number >= MAX_FILLINGS or clusterings == most_clusterings:
            horizon = filling.cost  # any of the rest may be legal
            break
        room = _room(filling, sealed)
        has_space = filling.filled.sum() < filling.capacities.sum()
        playable = has_space and can_fill((), room.capacities, int(filling.filled.sum()), room.covered)
        if not filling.shown.any() or (likeliest and not playable):
            continue
        clusterings += 1
        lightings = sample_cells(survey, filling)
        free, *groupings = group(lightings, room, horizon - filling.cost)
        likeliest = likeliest or Hypothesis(filling, free, room)
        legal += [Hypothesis(filling, each, room) for each in groupings if playable]
        legal.sort(key=lambda each: each.cost)
        horizon = min(horizon, legal[0].cost + PLAIN_MARGIN) if legal else horizon
    if not legal or legal[0].cost > horizon:
        regrouped = (each for each in legal if likeliest and each.filling is likeliest.filling)
        return Ranking(likeliest, next(regrouped, None), -PLAIN_MARGIN) if likeliest else None
    rival = next((each for each in legal[1:] if legal[0].differences(each)), None)
    return Ranking(legal[0], rival, min(horizon, rival.cost if rival else horizon) - legal[0].cost)


def _room(filling: Filling, sealed: int) -> Room:
    """The `sealed` vessels, whose contents do not show, count as tubes of the usual size."""
    usual = filling.usual_capacity
    capacities = (*filling.capacities.tolist(), *[usual] * sealed)
    if set(capacities) == {1, usual} and usual > 1:
        # Among equal tubes these are spares. Leave them out, or noise would count as a complete colour.
        capacities = (usual,) * capacities.count(usual)
    return Room(capacities, int(filling.hidden.sum()), usual * sealed)
