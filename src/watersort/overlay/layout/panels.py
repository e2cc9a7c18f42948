"""How many of the next pours one panel can show clearly."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, product
from math import inf
from typing import NamedTuple

import numpy as np

from watersort.overlay.layout.arrows import (
    HEAD_WIDTH,
    Arrow,
    Mouths,
    along,
    find_routes,
    from_bottom,
    lone_arrow,
    nested,
    with_badges,
)
from watersort.overlay.layout.routes import CLEARANCE, RISE
from watersort.overlay.layout.stage import Stage
from watersort.overlay.layout.steps import Step, after_steps, plausible_steps
from watersort.puzzle.board import Board, Pour

MOST_ARROWS = 5
SHORT_PLAN = 6
"""A plan of up to this many pours gets a single panel, if that is clear."""
MOST_CLUTTER = 7
"""Arrows and their crossings, counted together."""
FEW_CROSSINGS = 1
LONGEST_SHIFT = 36
"""A badge may rise this far to clear a head beside it. Any further, and it is not seen as the tail."""
LONGEST_TOUCH = 7
"""Two curves that are close for this many steps do not cross, but run together."""


class Panel(NamedTuple):
    board: Board
    """The position before its first arrow."""
    arrows: list[Arrow]


def panels(first: Stage, later: Stage, board: Board, steps: Sequence[Step]) -> Iterator[Panel]:
    """The plan in panels, each with as many of the next steps as can be shown clearly."""
    done, most = 0, SHORT_PLAN if len(steps) <= SHORT_PLAN else MOST_ARROWS
    while done < len(steps):
        arrows = fill_panel(later if done else first, plausible_steps(board, steps[done : done + most]))
        yield Panel(board, arrows)
        board, done = after_steps(board, [arrow.step for arrow in arrows]), done + len(arrows)


def fill_panel(stage: Stage, steps: Sequence[Step]) -> list[Arrow]:
    """Arrows for as many of the first steps as are clear of each other, and for at least one."""
    # A screenshot's rows may be so close that arrows only fit if the short ones keep low.
    rises = (RISE, 0) if stage.crop else (RISE,)
    pours = [step.pour for step in steps]
    for count, rise in product(range(len(steps), 1, -1), rises):
        if _mouths_have_room(pours[:count]) and (arrows := _tidiest(stage, steps[:count], rise)):
            return [from_bottom(stage, arrow) for arrow in arrows]
    return [lone_arrow(stage, steps[0])]


def _mouths_have_room(pours: Sequence[Pour]) -> bool:
    """A mouth has room for two badges, or for three arrows with at most one badge."""
    tails, heads = Counter(pour.source for pour in pours), Counter(pour.target for pour in pours)
    return all(uses <= (2 if tails[tube] > 1 else 3) for tube, uses in (tails + heads).items())


def _tidiest(stage: Stage, steps: Sequence[Step], rise: float) -> list[Arrow] | None:
    """The cheapest clear arrows found by turning round the order at each shared mouth, one after another.

    The first with few crossings are good enough.
    """
    best, least, pours = None, inf, [step.pour for step in steps]
    mouths = nested(stage, pours)
    for tube in (None, *(tube for tube, order in mouths.items() if len(order) > 1)):
        tried: Mouths = mouths | {tube: mouths[tube][::-1]} if tube else mouths
        routes, traffic = find_routes(stage, pours, tried, rise)
        crossings = traffic.crossings()
        if traffic.cost >= least or len(steps) + crossings > MOST_CLUTTER:
            continue
        arrows = [along(stage, route, step) for route, step in zip(routes, steps, strict=True)]
        badged = with_badges(stage, arrows) if _lines_are_clear(arrows) else None
        if badged and all(arrow.badge_shift <= LONGEST_SHIFT for arrow in badged):
            best, least, mouths = badged, traffic.cost, tried
            if crossings <= FEW_CROSSINGS:
                break
    return best


def _lines_are_clear(arrows: Sequence[Arrow]) -> bool:
    """No line runs along another or touches its ends, and no head touches another."""
    for one, other in combinations(arrows, 2):
        near = np.abs(one.curve[:, None] - other.curve) < CLEARANCE - 2
        if near[0].any() or near[:, 0].any() or b"\1" * LONGEST_TOUCH in near.any(axis=1).tobytes():
            return False
        if abs(one.head_middle - other.head_middle) < HEAD_WIDTH + 3:
            return False
        if any(
            np.abs(a.curve - b.head_middle).min() < HEAD_WIDTH - 2 for a, b in ((one, other), (other, one))
        ):
            return False
    return True
