"""Orthogonal routes that keep off the tubes: along lanes above the rows, and tracks between the tubes.

A route is found a row at a time by dynamic programming, which keeps the cheapest way to each track.
Routes of one colour into one tube may join, like tributaries. Any others stay apart, and only cross.
"""

from collections.abc import Iterable, Sequence
from math import inf
from operator import attrgetter
from typing import NamedTuple

from watersort.overlay.layout.geometry import Rect
from watersort.overlay.layout.stage import GROUND, WIDTH, Stage

LOWEST_LANE = 40
"""The lowest lane's height above the mouths: room for an arrowhead, and for the turn into it."""
SPACING = 16
"""Between lanes, and between tracks."""
LANES = 3
CLEARANCE = 14
"""Two lines closer than this look like one."""
MARGIN = 7
"""From the middle of a line to anything that it must not touch."""

# What a route costs, in pixels of length.
BEND = 25
CROSSING = 200
CLASH = 100_000
"""For running along another line, or over a badge or a head."""
SHARED = -0.5
"""For each pixel that a route has in common with one that it may join."""


class Route(NamedTuple):
    cost: float
    corners: tuple[complex, ...]
    penalty: float = 0
    """The part of the cost that is for crossings and clashes."""


Run = tuple[float, float, float]
"""A straight part of a route: where it is on one axis, and its two ends on the other, the lesser first."""


class Traffic:
    """The other routes and the obstacles in a panel, which add to a route's cost. All are kept by axis."""

    def __init__(self, others: Iterable[Route], joinable: Iterable[Route], obstacles: Iterable[Rect]) -> None:
        self._others, self._joinable = _runs(others), _runs(joinable)
        boxes = [obstacle.grown(MARGIN) for obstacle in obstacles]
        self._obstacles = (
            [(b.top, b.bottom, b.left, b.right) for b in boxes],
            [(b.left, b.right, b.top, b.bottom) for b in boxes],
        )

    def extended(self, route: Route, to: complex) -> Route:
        """The route with one more run, across or down."""
        if route.corners[-1] == to:
            return route
        axis, (at, low, high) = _run(route.corners[-1], to)
        penalty, cost = 0, BEND + high - low
        for other, start, end in self._others[axis]:
            if -CLEARANCE < other - at < CLEARANCE and start < high + MARGIN and low < end + MARGIN:
                penalty += CLASH
        for other, start, end in self._others[1 - axis]:
            if low < other < high and start < at < end:
                penalty += CROSSING
        for first, last, start, end in self._obstacles[axis]:
            if first < at < last and start < high and low < end:
                penalty += CLASH
        shared = 0.0
        for other, start, end in self._joinable[axis]:
            if other == at:
                shared = max(shared, min(high, end) - max(low, start))
            elif -CLEARANCE < other - at < CLEARANCE and start < high and low < end:
                penalty += CROSSING
        return Route(
            route.cost + cost + penalty + SHARED * shared, (*route.corners, to), route.penalty + penalty
        )


def find_route(
    stage: Stage, start: complex, source: int, end: complex, target: int, traffic: Traffic, *, may_rise: bool
) -> Route:
    """The cheapest route from `start`, in tube `source`, to `end`, above the mouth of tube `target`.

    It leaves through the side of the tube or, with `may_rise`, through its mouth.
    """
    slot, last = stage.slots[source - 1], stage.slots[target - 1].row
    beside = _tracks(stage, slot.row, [end.real] if last == slot.row + 1 else [])
    exits = [x for x in beside if x < slot.glass.left][-2:] + [x for x in beside if x > slot.glass.right][:2]
    reach = slot.glass.width / 2 + 3.5 * SPACING
    exits = [x for x in exits if abs(x - start.real) < reach]
    if (may_rise and last <= slot.row) or not exits:
        exits.append(start.real)
    routes = [traffic.extended(Route(0, (start,)), complex(x, start.imag)) for x in exits]

    # Each row to pass through, paired with the row whose lanes (above it) lead the route there.
    if last > slot.row:
        passes = [(row, row) for row in range(slot.row + 1, last)]
    else:
        passes = [(row, row + 1) for row in range(slot.row - 1, last - 1, -1)]
    for row, lane_row in passes:
        arrivals = _in_lanes(routes, _lanes(stage, lane_row), traffic)
        tracks = _tracks(stage, row, (start.real, end.real))
        routes = [_cheapest(arrivals, complex(x, stage.bounds[row].y), traffic) for x in tracks]
    best = _cheapest(_in_lanes(routes, _lanes(stage, last), traffic), end, traffic)
    return best._replace(corners=_turns(best.corners))


def _in_lanes(routes: Sequence[Route], lanes: Sequence[float], traffic: Traffic) -> list[Route]:
    """Each route, taken on up or down to each lane."""
    return [traffic.extended(route, complex(route.corners[-1].real, y)) for route in routes for y in lanes]


def _cheapest(routes: Sequence[Route], to: complex, traffic: Traffic) -> Route:
    """The best of these routes, taken along its lane and then up or down to a point."""
    best = Route(inf, ())
    for route in sorted(routes, key=attrgetter("cost")):
        turn = complex(to.real, route.corners[-1].imag)
        # A lower bound: all of the rest is shared with a route that it may join.
        least = route.cost + (1 + SHARED) * (abs(turn - route.corners[-1]) + abs(to - turn))
        if least < best.cost:
            best = min(best, traffic.extended(traffic.extended(route, turn), to), key=attrgetter("cost"))
    return best


def _turns(corners: Sequence[complex]) -> tuple[complex, ...]:
    """Without the points at which a route goes straight on."""
    triples = zip(corners, corners[1:], corners[2:], strict=False)
    turns = [corner for before, corner, after in triples if not before.real == corner.real == after.real]
    return corners[0], *turns, corners[-1]


def _lanes(stage: Stage, row: int) -> list[float]:
    """The heights of the lanes above a row. Between close rows there is only one."""
    lowest = stage.bounds[row].top - LOWEST_LANE
    highest = stage.bounds[row - 1].bottom + GROUND if row else 0
    return [lowest, *(y for lane in range(1, LANES) if (y := lowest - lane * SPACING) >= highest)]


def _tracks(stage: Stage, row: int, wanted: Sequence[float]) -> list[float]:
    """Where a line can pass through a row, from the left. A wide gap has a track at each `wanted` place."""
    edges = [0, *(x for slot in stage.rows[row] for x in (slot.glass.left, slot.glass.right)), WIDTH]
    tracks = set()
    for left, right in zip(edges[::2], edges[1::2], strict=True):
        middle, room = (left + right) / 2, right - left
        if room < 2 * SPACING:
            tracks.add(middle)
        elif room < 4 * SPACING:
            tracks |= {middle - SPACING / 2, middle + SPACING / 2}
        else:
            tracks |= {left + 1.2 * SPACING, middle, right - 1.2 * SPACING}
            tracks |= {x for x in wanted if left + SPACING < x < right - SPACING}
    return sorted(tracks)


def _runs(routes: Iterable[Route]) -> tuple[list[Run], list[Run]]:
    runs: tuple[list[Run], list[Run]] = [], []
    for route in routes:
        for axis, run in map(_run, route.corners, route.corners[1:]):
            runs[axis].append(run)
    return runs


def _run(a: complex, b: complex) -> tuple[int, Run]:
    """The run between two points, after its axis: 0 across, 1 down."""
    axis, at, one, other = (0, a.imag, a.real, b.real) if a.imag == b.imag else (1, a.real, a.imag, b.imag)
    return axis, (at, one, other) if one < other else (at, other, one)
