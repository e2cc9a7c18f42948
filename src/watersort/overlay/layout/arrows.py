"""Arrows as geometry: from a port across one mouth to a port across another, with a badge at the tail."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise
from math import copysign

import numpy as np

from watersort.overlay.layout.geometry import Cubic, Points, line, smooth, trace
from watersort.overlay.layout.routes import RISE, Route, Traffic, find_route
from watersort.overlay.layout.stage import WIDTH, Stage
from watersort.overlay.layout.steps import Step
from watersort.puzzle.board import Pour

STROKE = 7
HEAD_LENGTH, HEAD_WIDTH = 23, 26
BADGE = 22
"""The radius of a badge with up to two digits."""
TIMES = 21
"""The radius of the tag that says how often a move is made."""
APART = (33, 42, 48)
"""Between neighbours at a mouth: two heads, a head and a badge, two badges."""
BEND = 46
ALONE = 1.3
"""How much larger an arrow is drawn where it is the only one."""
SPACING = 7
"""Between the points at which a curve is compared with the others."""

Mouths = dict[int, list[int]]
"""For each tube's number, the indices of the pours that meet its mouth, from the left."""


@dataclass(frozen=True)
class Arrow:
    step: Step
    path: tuple[Cubic, ...]
    """From the source's mouth to the back of the head, which points down into the target's mouth."""
    badge: complex
    weight: float = 1
    tag: complex | None = None
    """Where it says how many times, for a repeated move."""

    @property
    def number(self) -> int:
        return self.step.number

    @property
    def pour(self) -> Pour:
        return self.step.pour

    @property
    def head(self) -> tuple[complex, complex, complex]:
        back, wing = self.path[-1][3], HEAD_WIDTH / 2 * self.weight
        return back - wing, back + HEAD_LENGTH * 1j * self.weight, back + wing

    @property
    def head_middle(self) -> complex:
        return sum(self.head) / 3

    @property
    def radius(self) -> float:
        return badge_radius(self.number) * self.weight

    @property
    def badge_shift(self) -> float:
        """How far the badge has had to move from the tail."""
        return abs(self.badge - self.path[0][0])

    @cached_property
    def curve(self) -> Points:
        return trace(self.path, SPACING)


def badge_radius(number: int) -> int:
    return BADGE + 7 * max(0, len(str(number)) - 2)


def lone_arrow(stage: Stage, step: Step) -> Arrow:
    """A large arrow, for a picture that shows one step."""
    (route,), _ = find_routes(stage, [step.pour], nested(stage, [step.pour]), ALONE * RISE)
    arrow = along(stage, route, step, ALONE)
    middle = complex(arrow.curve[len(arrow.curve) // 2]) if step.times > 1 else None
    return from_bottom(stage, (with_badges(stage, [arrow]) or [replace(arrow, tag=middle)])[0])


def from_bottom(stage: Stage, arrow: Arrow) -> Arrow:
    """Under drain rules the badge sits on the bottom cell, and the line rises from it like a straw."""
    if not stage.drains:
        return arrow
    slot, mouth = stage.slots[arrow.pour.source - 1], arrow.path[0][0]
    cell = (slot.seen or slot.cells)[0]
    foot = complex(mouth.real, max(min(cell.centre.imag, slot.label.top - arrow.radius), mouth.imag + 1))
    return replace(arrow, path=(line(foot, mouth), *arrow.path), badge=foot)


def nested(stage: Stage, pours: Sequence[Pour]) -> Mouths:
    """An order in which arrows along a row do not cross at a mouth that they share."""
    users = defaultdict(list)
    for i, pour in enumerate(pours):
        for tube, other in ((pour.source, pour.target), (pour.target, pour.source)):
            here, there = stage.slots[tube - 1], stage.slots[other - 1]
            across = there.glass.x - here.glass.x
            # Arrows along the row take the side that they go to, the shortest outermost. The rest go between.
            along = copysign(1 / (1 + abs(across) + i / 10), across) if here.row == there.row else 0
            users[tube].append((along, across, i))
    return {tube: [i for *_, i in sorted(uses)] for tube, uses in users.items()}


def find_routes(
    stage: Stage, pours: Sequence[Pour], mouths: Mouths, rise: float
) -> tuple[list[Route], Traffic]:
    """A route for each pour. They may not be clear of each other."""
    ports = _ports(stage, pours, mouths)
    routes: dict[int, Route] = {}

    def route_all() -> Traffic:
        # Short arrows go first, so that they take the low lanes and the long ones arch over them.
        for i, pour in sorted(enumerate(pours), key=lambda item: _reach(stage, item[1])):
            source, target = stage.slots[pour.source - 1], stage.slots[pour.target - 1]
            others = Traffic.of(route for j, route in routes.items() if j != i)
            routes[i] = find_route(
                stage, source, ports[i, pour.source], target, ports[i, pour.target], others, rise
            )
        return Traffic.of(routes.values())

    traffic = route_all()
    if traffic.crossings() > 1:  # an early route may find a better way, now that it knows the later ones
        traffic = route_all()
    return [routes[i] for i in range(len(pours))], traffic


def along(stage: Stage, route: Route, step: Step, weight: float = 1) -> Arrow:
    source, *turns, target = route[1]
    # Under a low lane the ends reach further into the mouths, to keep room for the turn.
    tail = complex(source.real, max(source.imag - 8, turns[0].imag + 30 * weight))
    head = complex(target.real, max(target.imag + 9 - HEAD_LENGTH * weight, turns[-1].imag + 20))
    bends = [_bend(stage, *run) for run in zip(turns[::2], turns[1::2], strict=True)]
    return Arrow(step, smooth([tail, *turns, head], bends), tail, weight)


def with_badges(stage: Stage, arrows: Sequence[Arrow]) -> list[Arrow] | None:
    """Each badge and tag as near to its arrow's tail as it can be while it covers nothing else.

    None if one has no such place.
    """
    heads = np.array([arrow.head_middle for arrow in arrows])
    labels = np.array([slot.label.centre for slot in stage.slots])
    size = stage.slots[0].label
    discs: list[tuple[complex, float]] = []

    def place(arrow: Arrow, radius: float) -> complex | None:
        curve = arrow.curve
        free = (np.abs(curve.real - WIDTH / 2) <= WIDTH / 2 - radius) & (curve.imag >= radius)
        free &= np.abs(curve[:, None] - heads).min(axis=1) > radius + 0.72 * HEAD_WIDTH * arrow.weight
        for centre, other_radius in discs:
            free &= np.abs(curve - centre) > radius + other_radius + 3
        lines = np.concatenate([[np.inf], *(other.curve for other in arrows if other is not arrow)])
        for spot in curve[free]:
            offsets = spot - labels
            outside = np.abs(offsets.real) - size.width / 2, np.abs(offsets.imag) - size.height / 2
            if min(np.hypot(*np.maximum(outside, 0)).min(), np.abs(lines - spot).min() - STROKE) > radius:
                discs.append((spot, radius))
                return complex(spot)
        return None

    badges = [place(arrow, arrow.radius) for arrow in arrows]
    placed = []
    for arrow, badge in zip(arrows, badges, strict=True):
        repeated = arrow.step.times > 1
        tag = place(arrow, TIMES) if repeated else None
        if badge is None or (repeated and tag is None):
            return None
        placed.append(replace(arrow, badge=badge, tag=tag))
    return placed


def _reach(stage: Stage, pour: Pour) -> tuple[int, float]:
    source, target = stage.slots[pour.source - 1], stage.slots[pour.target - 1]
    return abs(source.row - target.row), abs(source.glass.x - target.glass.x)


def _ports(stage: Stage, pours: Sequence[Pour], mouths: Mouths) -> dict[tuple[int, int], float]:
    """Where across its mouth each tube meets each pour."""
    ports = {}
    for tube, order in mouths.items():
        glass = stage.slots[tube - 1].glass
        badges = [pours[i].source == tube for i in order]
        offsets = [0, *accumulate(APART[one + other] for one, other in pairwise(badges))]
        squeeze = min(1, (glass.width - 2) / max(1, offsets[-1]))
        for i, offset in zip(order, offsets, strict=True):
            ports[i, tube] = glass.x + (offset - offsets[-1] / 2) * squeeze
    return ports


def _bend(stage: Stage, start: complex, end: complex) -> float:
    """The widest turns into and out of this run across that do not cut through a tube's corner."""
    left, right = sorted((start.real, end.real))
    glasses = [slot.glass for slot in stage.slots if slot.glass.spans(left, right)]
    edges = [edge for glass in glasses for edge in (glass.top, glass.bottom)]
    return min([BEND, *(12 + abs(start.imag - edge) for edge in edges)])
