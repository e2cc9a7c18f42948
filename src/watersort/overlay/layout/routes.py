"""Routes from mouth to mouth: across in a lane above a row, and down a corridor between its tubes."""

from bisect import insort
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from operator import itemgetter

from watersort.overlay.layout.stage import SKY, WIDTH, Slot, Stage

RISE = 44
"""From a mouth up to the first lane, which clears a badge on that mouth."""
LANE = 23
LANES = 3
TURN = 40
"""The width of the tightest turn that looks easy."""
CLEARANCE = 15
"""Two runs closer than this look like one."""

# What a route costs, in pixels of length.
CROSSING = 260
CLASH = 100_000
LOW_LANE = 6
"""For each pixel that a lane is below RISE."""
SQUEEZE = 25
"""For each pixel by which a corridor is narrower than an arrow."""
TIGHT_TURN = 0.7
"""For the square of how much narrower than TURN a turn is."""

CORRIDORS_TRIED = 3
"""Near each end of a route."""
ROUTES_KEPT = 4

Route = tuple[float, list[complex]]
"""Its cost and its corners."""
Way = tuple[float, float]
"""The cost and the place of a lane or a corridor."""
Option = tuple[float, float, list[complex], float, float]
"""A route's outlook and cost with no traffic, its corners so far, and its next lane and corridor."""
Run = tuple[float, float, float]
"""A straight run: where it is on one axis, and its two ends on the other, the lesser first."""


@dataclass
class Traffic:
    """The runs of some routes in one panel."""

    across: list[Run] = field(default_factory=list)
    down: list[Run] = field(default_factory=list)
    cost: float = 0

    @classmethod
    def of(cls, routes: Iterable[Route]) -> "Traffic":
        traffic = cls()
        for cost, corners in routes:
            traffic.cost += cost
            for index, (a, b) in enumerate(pairwise(corners)):
                if index % 2:
                    traffic.across.append(_run(a.imag, a.real, b.real))
                else:
                    traffic.down.append(_run(a.real, a.imag, b.imag))
        return traffic

    def crossings(self) -> int:
        return sum(
            left < x < right and top < y < bottom
            for y, left, right in self.across
            for x, top, bottom in self.down
        )

    def toll_across(self, y: float, start: float, end: float) -> float:
        return _toll(_run(y, start, end), self.across, self.down)

    def toll_down(self, x: float, start: float, end: float) -> float:
        return _toll(_run(x, start, end), self.down, self.across)


def find_route(
    stage: Stage, source: Slot, start: float, target: Slot, end: float, traffic: Traffic, rise: float
) -> Route:
    """The cheapest route from `start` on the source's mouth to `end` on the target's.

    It is found a row at a time from the upper tube, keeping the few best ways to each row.
    """
    if source.row > target.row:
        cost, corners = find_route(stage, target, end, source, start, traffic, rise)
        return cost, corners[::-1]
    routes = [(0.0, [complex(start, source.glass.top)])]
    for row in range(source.row, target.row):
        exits, floor = _corridors(stage.rows[row], start, end), stage.rows[row][0].label.top
        routes = _cheapest(_options(stage, row, routes, exits, floor, end, rise), floor, traffic, ROUTES_KEPT)
    options = _options(stage, target.row, routes, [(0.0, end)], target.glass.top, end, rise)
    ((cost, corners),) = _cheapest(options, target.glass.top, traffic, 1)
    last = corners[-1].imag
    cost += abs(target.glass.top - last) + traffic.toll_down(end, last, target.glass.top)
    return cost, [*corners, complex(end, target.glass.top)]


def _options(
    stage: Stage, row: int, routes: list[Route], exits: list[Way], floor: float, end: float, rise: float
) -> list[Option]:
    """Each way to lengthen each route across this row. It will then go down to `floor`."""
    options = []
    for cost, corners in routes:
        x, y = corners[-1].real, corners[-1].imag
        for squeeze, to in exits:
            across = abs(to - x)
            if across < TURN and len(corners) == 1:
                squeeze += TIGHT_TURN * (TURN - across) ** 2
            for lane_cost, lane in _lanes(stage, row, *((x, to) if x < to else (to, x)), rise):
                so_far = cost + squeeze + lane_cost + abs(lane - y) + across
                # What surely follows is counted early, so that the routes kept are the promising ones.
                options.append((so_far + abs(floor - lane) + 0.9 * abs(end - to), so_far, corners, lane, to))
    return options


def _cheapest(options: list[Option], floor: float, traffic: Traffic, count: int) -> list[Route]:
    """Branch and bound: traffic only adds to an option's outlook, so most need not be checked against it."""
    best: list[tuple[float, Route]] = []
    for outlook, cost, corners, lane, to in sorted(options, key=itemgetter(0)):
        if len(best) == count and outlook >= best[-1][0]:
            break
        x, y = corners[-1].real, corners[-1].imag
        toll = traffic.toll_down(x, y, lane) + traffic.toll_across(lane, x, to)
        route = cost + toll, [*corners, complex(x, lane), complex(to, lane)]
        insort(best, (outlook + toll + traffic.toll_down(to, lane, floor), route), key=itemgetter(0))
        del best[count:]
    return [route for _, route in best]


def _lanes(stage: Stage, row: int, left: float, right: float, rise: float) -> list[Way]:
    """The cost and height of each lane above this stretch of a row. Between close rows there is only one."""
    left, right = left - CLEARANCE, right + CLEARANCE
    outlines = stage.outlines[row]
    tops = [top for start, top, end, _ in outlines if start < right and left < end]
    floor = min(tops or [outline.top for outline in outlines])
    highest = floor - min(RISE + (LANES - 1) * LANE, SKY)
    for start, _, end, foot in stage.outlines[row - 1] if row else ():
        if foot + 9 > highest and start < right + LANE and left - LANE < end:
            highest = min(foot + 9, floor - 6)
    return _lanes_between(highest, floor, rise)


@lru_cache(maxsize=256)
def _lanes_between(highest: float, floor: float, rise: float) -> list[Way]:
    lanes = [highest + index * LANE for index in range(LANES)]
    return [
        (LOW_LANE * max(0, lane - floor + rise), lane)
        for lane in lanes
        if lane == highest or lane < floor - 16
    ]


def _corridors(slots: Sequence[Slot], start: float, end: float) -> list[Way]:
    """The cost and place of the handiest ways down through a row."""
    edges = [0, *(x for slot in slots for x in (slot.glass.left, slot.glass.right)), WIDTH]
    ways = set()
    for left, right in zip(edges[::2], edges[1::2], strict=True):
        if right - left < 4 * CLEARANCE:
            middle = min(max((left + right) / 2, CLEARANCE / 2), WIDTH - CLEARANCE / 2)
            ways.add((SQUEEZE * max(0.0, CLEARANCE - right + left), middle))
        else:
            ways |= {
                (0.0, min(max(x, left + 1.4 * CLEARANCE), right - 1.4 * CLEARANCE)) for x in (start, end)
            }

    def nearest(x: float) -> list[Way]:
        return sorted(ways, key=lambda way: (way[0] + abs(way[1] - x), way[1]))[:CORRIDORS_TRIED]

    return sorted({*nearest(start), *nearest(end)})


def _run(at: float, one: float, other: float) -> Run:
    return (at, one, other) if one < other else (at, other, one)


def _toll(run: Run, parallel: list[Run], square: list[Run]) -> float:
    """What the other runs add to this one's cost."""
    at, low, high = run
    cost = 0
    for other, start, end in parallel:
        if -CLEARANCE < other - at < CLEARANCE and start < high + CLEARANCE and low < end + CLEARANCE:
            cost += CLASH
    for other, start, end in square:
        if low < other < high and start < at < end:
            cost += CROSSING
    return cost
