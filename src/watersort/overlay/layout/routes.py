"""Routes from mouth to mouth: across in a lane above a row, and down a corridor between its tubes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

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

    def cost_across(self, y: float, start: float, end: float) -> float:
        return _cost(_run(y, start, end), self.across, self.down)

    def cost_down(self, x: float, start: float, end: float) -> float:
        return _cost(_run(x, start, end), self.down, self.across)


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
    for row in range(source.row, target.row + 1):
        last = row == target.row
        exits = [(0.0, end)] if last else _corridors(stage.rows[row], start, end)
        longer = []
        for cost, corners in routes:
            x, y = corners[-1].real, corners[-1].imag
            for squeeze, to in exits:
                if row == source.row:
                    squeeze += TIGHT_TURN * max(0, TURN - abs(to - x)) ** 2
                for lane_cost, lane in _lanes(stage, row, min(x, to), max(x, to), rise):
                    step = (
                        squeeze + lane_cost + traffic.cost_down(x, y, lane) + traffic.cost_across(lane, x, to)
                    )
                    # What surely follows is counted early, so that the routes kept are the promising ones.
                    ahead = traffic.cost_down(
                        to, lane, target.glass.top if last else stage.rows[row][0].label.top
                    )
                    outlook = cost + step + ahead + 0.9 * abs(end - to)
                    longer.append((outlook, cost + step, [*corners, complex(x, lane), complex(to, lane)]))
        longer.sort(key=lambda route: route[0])
        routes = [(cost, corners) for _, cost, corners in longer[:ROUTES_KEPT]]
    return longer[0][0], [*routes[0][1], complex(end, target.glass.top)]


def _lanes(stage: Stage, row: int, left: float, right: float, rise: float) -> list[tuple[float, float]]:
    """The cost and height of each lane above this stretch of a row. Between close rows there is only one."""
    left, right = left - CLEARANCE, right + CLEARANCE
    slots = stage.rows[row]
    tops = [slot.glass.top for slot in slots if slot.glass.spans(left, right)]
    floor = min(tops or [slot.glass.top for slot in slots])
    above = stage.rows[row - 1] if row else []
    feet = [
        max(s.label.bottom, s.glass.bottom) + 9 for s in above if s.glass.spans(left - LANE, right + LANE)
    ]
    highest = min(max([floor - RISE - (LANES - 1) * LANE, floor - SKY, *feet]), floor - 6)
    lanes = [highest + index * LANE for index in range(LANES)]
    return [
        (LOW_LANE * max(0, lane - floor + rise), lane)
        for lane in lanes
        if lane == highest or lane < floor - 16
    ]


def _corridors(slots: Sequence[Slot], start: float, end: float) -> list[tuple[float, float]]:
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

    def nearest(x: float) -> list[tuple[float, float]]:
        return sorted(ways, key=lambda way: (way[0] + abs(way[1] - x), way[1]))[:CORRIDORS_TRIED]

    return sorted({*nearest(start), *nearest(end)})


def _run(at: float, one: float, other: float) -> Run:
    return (at, one, other) if one < other else (at, other, one)


def _cost(run: Run, parallel: list[Run], square: list[Run]) -> float:
    at, low, high = run
    cost = high - low
    for other, start, end in parallel:
        if abs(other - at) < CLEARANCE and start < high + CLEARANCE and low < end + CLEARANCE:
            cost += CLASH
    for other, start, end in square:
        if low < other < high and start < at < end:
            cost += CROSSING
    return cost
