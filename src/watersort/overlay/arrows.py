"""Arrows as geometry, and how many of them one panel can show clearly."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, product
from math import copysign

import numpy as np

from watersort.board import Pour
from watersort.overlay.geometry import Cubic, Points, smooth, trace
from watersort.overlay.routes import CLEARANCE, RISE, Traffic, find_route
from watersort.overlay.stage import WIDTH, Stage

MOST_ARROWS = 4
MOST_CROSSINGS = 3
STROKE = 7
HEAD_LENGTH, HEAD_WIDTH = 23, 26
BADGE = 22
"""The radius of a badge with up to two digits."""
BEND = 46
ALONE = 1.3
"""How much larger an arrow is drawn where it is the only one."""
STEP = 7
"""Between the points at which a curve is compared with the others."""
LONGEST_TOUCH = 8
"""Two curves that are close for more steps than this do not cross, but run together."""


@dataclass(frozen=True)
class Arrow:
    number: int
    pour: Pour
    path: tuple[Cubic, ...]
    """From the source's mouth to the back of the head, which points down into the target's mouth."""
    badge: complex
    weight: float = 1

    @property
    def head(self) -> tuple[complex, complex, complex]:
        back, wing = self.path[-1][3], HEAD_WIDTH / 2 * self.weight
        return back - wing, back + HEAD_LENGTH * 1j * self.weight, back + wing

    @property
    def radius(self) -> float:
        return badge_radius(self.number) * self.weight


def badge_radius(number: int) -> int:
    return BADGE + 7 * max(0, len(str(number)) - 2)


def lone_arrow(stage: Stage, pour: Pour, number: int) -> Arrow:
    """A large arrow, for a picture that shows one pour."""
    return _lay_out(stage, [pour], number, ALONE * RISE, ALONE)[0][0]


def panels(first: Stage, later: Stage, pours: Sequence[Pour]) -> Iterator[list[Arrow]]:
    """The arrows of each panel: as many of the next pours as can be shown clearly, and at least one."""
    done = 0
    while done < len(pours):
        arrows = _fill_panel(later if done else first, pours[done : done + MOST_ARROWS], done + 1)
        done += len(arrows)
        yield arrows


def _fill_panel(stage: Stage, pours: Sequence[Pour], number: int) -> list[Arrow]:
    # A screenshot's rows may be so close that arrows only fit if the short ones keep low.
    rises = (RISE, 0) if stage.crop else (RISE,)
    for count, rise in product(range(len(pours), 1, -1), rises):
        if _mouths_are_clear(pours[:count]):
            arrows, clear = _lay_out(stage, pours[:count], number, rise)
            if clear:
                return arrows
    return [lone_arrow(stage, pours[0], number)]


def _lay_out(
    stage: Stage, pours: Sequence[Pour], number: int, rise: float, weight: float = 1
) -> tuple[list[Arrow], bool]:
    """Arrows for these pours, and whether they are clear of each other."""
    ports = _ports(stage, pours)
    traffic, paths = Traffic(), {}
    # Short arrows go first, so that they take the low lanes and the long ones arch over them.
    for i, pour in sorted(enumerate(pours), key=lambda item: _reach(stage, item[1])):
        source, target = stage.slots[pour.source - 1], stage.slots[pour.target - 1]
        start, end = ports[i, pour.source], ports[i, pour.target]
        corners = find_route(stage, source, start, target, end, traffic, rise)
        traffic.add(corners)
        # Under a low lane the ends reach further into the mouths, to keep room for the turn.
        corners[0] = complex(start, max(source.glass.top - 8, corners[1].imag + 30 * weight))
        corners[-1] = complex(end, max(target.glass.top + 9 - HEAD_LENGTH * weight, corners[-2].imag + 20))
        paths[i] = smooth(
            corners, [_bend(stage, a, b) for a, b in zip(corners[1::2], corners[2::2], strict=False)]
        )
    arrows = [Arrow(number + i, pour, paths[i], paths[i][0][0], weight) for i, pour in enumerate(pours)]
    if traffic.crossings() > MOST_CROSSINGS:
        return arrows, False
    curves = [trace(arrow.path, STEP) for arrow in arrows]
    return _with_badges(stage, arrows, curves) if _lines_are_clear(arrows, curves) else (arrows, False)


def _bend(stage: Stage, start: complex, end: complex) -> float:
    """The widest turns into and out of this run across that do not cut through a tube's corner."""
    left, right = sorted((start.real, end.real))
    glasses = [slot.glass for slot in stage.slots if slot.glass.spans(left, right)]
    return min(
        [BEND, *(12 + abs(start.imag - edge) for glass in glasses for edge in (glass.top, glass.bottom))]
    )


def _mouths_are_clear(pours: Sequence[Pour]) -> bool:
    """A mouth has room for two arrows, or for three unless two badges would crowd a head."""
    tails, heads = Counter(pour.source for pour in pours), Counter(pour.target for pour in pours)
    return all(
        uses <= (2 if tails[tube] > 1 and heads[tube] else 3) for tube, uses in (tails + heads).items()
    )


def _reach(stage: Stage, pour: Pour) -> tuple[int, float]:
    source, target = stage.slots[pour.source - 1], stage.slots[pour.target - 1]
    return abs(source.row - target.row), abs(source.glass.x - target.glass.x)


def _ports(stage: Stage, pours: Sequence[Pour]) -> dict[tuple[int, int], float]:
    """Where across its mouth each tube meets each pour, in an order that nests the arrows."""
    users = defaultdict(list)
    for i, pour in enumerate(pours):
        for tube, other in ((pour.source, pour.target), (pour.target, pour.source)):
            here, there = stage.slots[tube - 1], stage.slots[other - 1]
            across = there.glass.x - here.glass.x
            # Arrows along the row take the side that they go to, the shortest outermost. The rest go between.
            along = copysign(1 / (1 + abs(across) + i / 10), across) if here.row == there.row else 0
            users[tube].append((along, across, i))
    ports = {}
    for tube, uses in users.items():
        glass = stage.slots[tube - 1].glass
        apart = min(2 * BADGE + 4, (glass.width - 6) / max(1, len(uses) - 1))
        for place, (*_, i) in enumerate(sorted(uses)):
            ports[i, tube] = glass.x + (place - (len(uses) - 1) / 2) * apart
    return ports


def _lines_are_clear(arrows: Sequence[Arrow], curves: Sequence[Points]) -> bool:
    """No line runs along another or touches its ends, and no head touches another."""
    for (one, curve), (other, other_curve) in combinations(zip(arrows, curves, strict=True), 2):
        near = np.abs(curve[:, None] - other_curve) < CLEARANCE - 2
        if near[0].any() or near[:, 0].any() or b"\1" * LONGEST_TOUCH in near.any(axis=1).tobytes():
            return False
        heads = _head_middle(one), _head_middle(other)
        if abs(heads[0] - heads[1]) < HEAD_WIDTH + 3:
            return False
        if min(np.abs(other_curve - heads[0]).min(), np.abs(curve - heads[1]).min()) < HEAD_WIDTH - 2:
            return False
    return True


def _with_badges(stage: Stage, arrows: Sequence[Arrow], curves: Sequence[Points]) -> tuple[list[Arrow], bool]:
    """Each badge as near to its arrow's tail as it can be while it covers nothing else."""
    heads = np.array([_head_middle(arrow) for arrow in arrows])
    labels = np.array([slot.label.centre for slot in stage.slots])
    size = stage.slots[0].label
    placed: list[Arrow] = []
    for arrow, curve in zip(arrows, curves, strict=True):
        radius, spots = arrow.radius, curve[:, None]
        free = (np.abs(curve.real - WIDTH / 2) <= WIDTH / 2 - radius) & (curve.imag >= radius)
        free &= np.abs(spots - heads).min(axis=1) > radius + 0.72 * HEAD_WIDTH * arrow.weight
        offsets = spots - labels
        outside = np.abs(offsets.real) - size.width / 2, np.abs(offsets.imag) - size.height / 2
        free &= np.hypot(*np.maximum(outside, 0)).min(axis=1) > radius
        for other in placed:
            free &= np.abs(curve - other.badge) > radius + other.radius + 3
        lines = np.concatenate([other for other in curves if other is not curve] or [np.array([np.inf])])
        spot = next((spot for spot in curve[free] if np.abs(lines - spot).min() > radius + STROKE), None)
        if spot is None:
            return list(arrows), False
        placed.append(replace(arrow, badge=complex(spot)))
    return placed, True


def _head_middle(arrow: Arrow) -> complex:
    return sum(arrow.head) / 3
