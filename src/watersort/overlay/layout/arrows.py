"""Arrows as geometry: from a badge on the liquid that moves, to a head in the mouth that takes it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, pairwise
from math import ceil
from typing import NamedTuple

from watersort.overlay.layout.geometry import Points, Rect, with_round_corners
from watersort.overlay.layout.routes import CROSSING, Route, Traffic, find_route
from watersort.overlay.layout.stage import Stage
from watersort.overlay.layout.steps import DrawnStep, LocatedStep, locate
from watersort.puzzle.board import Board, Pour, Rules

STROKE = 7
HEAD_LENGTH, HEAD_WIDTH = 26, 26
HEAD_DEPTH = 12
"""How far a head reaches into its mouth, if it stays clear of a badge on the top cell."""
HEAD_PITCH = 31
"""Between two heads in one mouth."""
BADGE_HEIGHT, DIGIT_WIDTH = 36, 15
BEND_RADIUS = 26
ALONE = 1.25
"""How much larger an arrow is drawn where it is the only one."""
MAX_ARROWS, MAX_CROSSINGS = 6, 4
"""In one panel."""

Stream = tuple[int, str, bool]
"""A target, a colour, and whether the pour is split. The arrows of one stream join, and share a head."""


@dataclass(frozen=True)
class Arrow:
    step: DrawnStep
    badges: tuple[Rect, ...]
    """One for each of the step's pours."""
    route: Route
    """From the first badge to the back of the head."""
    weight: float = 1

    @property
    def stream(self) -> Stream:
        return _stream(self.step.pour)

    @cached_property
    def line(self) -> Points:
        return with_round_corners(self.route.corners, BEND_RADIUS)

    @property
    def head(self) -> tuple[complex, complex, complex]:
        box = _head_box(self.route.corners[-1], self.weight)
        return complex(box.left, box.top), complex(box.x, box.bottom), complex(box.right, box.top)


class Panel(NamedTuple):
    board: Board
    """The position before its first arrow."""
    arrows: list[Arrow]

    @property
    def steps(self) -> list[DrawnStep]:
        return [arrow.step for arrow in self.arrows]

    @property
    def pours(self) -> list[Pour]:
        return [step.pour for step in self.steps for _ in step.numbers]


def badge_width(text: str) -> int:
    return max(BADGE_HEIGHT, DIGIT_WIDTH * len(text) + 14)


def lone_arrow(stage: Stage, board: Board, number: int, pour: Pour) -> Arrow:
    """A large arrow, for a picture that shows one pour from this position."""
    levels = range(max(1, len(board.tubes[pour.source - 1].layers)))
    moved = levels[: pour.units] if board.rules is Rules.DRAIN else levels[-pour.units :]
    step = LocatedStep(DrawnStep(number, pour), [list(moved)], is_on_top=levels[-1] in moved)
    return _routed(stage, [step], ALONE)[0]


def panels(first: Stage, later: Stage, board: Board, steps: Sequence[DrawnStep]) -> Iterator[Panel]:
    """The plan in panels, each with as many of the next steps as are clear of each other."""
    stage = first
    while steps:
        # The last two panels share their steps evenly, so that no pour is left alone at the end.
        most = ceil(len(steps) / 2) if MAX_ARROWS < len(steps) <= MAX_ARROWS + 2 else MAX_ARROWS
        board.after([steps[0].pour])  # an illegal pour would have no place in any panel
        panel = Panel(board, _clear_arrows(stage, list(locate(board, steps[:most]))))
        yield panel
        stage, board, steps = later, board.after(panel.pours), steps[len(panel.arrows) :]


def _clear_arrows(stage: Stage, located: Sequence[LocatedStep]) -> list[Arrow]:
    for count in range(len(located), 1, -1):
        if _ends_are_apart(stage, located[:count]):
            arrows = _routed(stage, located[:count])
            if sum(arrow.route.penalty for arrow in arrows) <= MAX_CROSSINGS * CROSSING:
                return arrows
    return _routed(stage, located[:1])


def _routed(stage: Stage, located: Sequence[LocatedStep], weight: float = 1) -> list[Arrow]:
    """Shortest first, each arrow takes the best route that is left. They may not be clear of each other."""
    pours = [place.step.pour for place in located]
    badges, ends = [_badges(stage, place, weight) for place in located], _ends(stage, pours, weight)
    arrows: dict[int, Arrow] = {}
    lengths = [abs(own[0].centre - ends[_stream(pour)]) for own, pour in zip(badges, pours, strict=True)]
    for index in sorted(range(len(pours)), key=lengths.__getitem__):
        pour, stream = pours[index], _stream(pours[index])
        obstacles = [badge for other, own in enumerate(badges) if other != index for badge in own]
        obstacles += [_head_box(end, weight) for other, end in ends.items() if other != stream]
        # Where two lines of one colour crossed, the eye could leave by the wrong one.
        alike = (a for a in arrows.values() if a.stream != stream and a.step.pour.colour == pour.colour)
        obstacles += [Rect.between(*side) for arrow in alike for side in pairwise(arrow.route.corners)]
        traffic = Traffic(
            (arrow.route for arrow in arrows.values() if arrow.stream != stream),
            (arrow.route for arrow in arrows.values() if arrow.stream == stream),
            obstacles,
        )
        # Never leave through a mouth that another arrow enters, or the two directions would be confused.
        may_rise = located[index].is_on_top and all(other.target != pour.source for other in pours)
        start = badges[index][0].centre
        found = find_route(stage, start, pour.source, ends[stream], pour.target, traffic, may_rise=may_rise)
        arrows[index] = Arrow(located[index].step, badges[index], found, weight)
    return [arrows[index] for index in range(len(pours))]


def _badges(stage: Stage, place: LocatedStep, weight: float = 1) -> tuple[Rect, ...]:
    slot, badges = stage.slots[place.step.pour.source - 1], []
    for number, levels in zip(place.step.numbers, place.levels, strict=True):
        liquid = Rect.bounding(slot.cells[level] for level in levels)
        centre = complex(round(slot.glass.x), round(liquid.y))
        badges.append(Rect.around(centre, badge_width(str(number)) * weight, BADGE_HEIGHT * weight))
    return tuple(badges)


def _ends(stage: Stage, pours: Sequence[Pour], weight: float = 1) -> dict[Stream, complex]:
    """The back of each stream's head. Those in one mouth are in the order of their sources, from the left."""
    mouths: dict[int, list[Stream]] = defaultdict(list)
    for pour in sorted(pours, key=lambda pour: stage.slots[pour.source - 1].glass.x):
        if _stream(pour) not in mouths[pour.target]:
            mouths[pour.target].append(_stream(pour))
    ends = {}
    for tube, streams in mouths.items():
        glass, top_cell = stage.slots[tube - 1].glass, stage.slots[tube - 1].cells[-1]
        tip = max(glass.top - HEAD_DEPTH / 2, min(glass.top + HEAD_DEPTH, top_cell.y - BADGE_HEIGHT / 2 - 4))
        for index, stream in enumerate(streams):
            x = round(glass.x + (index - (len(streams) - 1) / 2) * HEAD_PITCH)
            ends[stream] = complex(x, round(tip - HEAD_LENGTH * weight))
    return ends


def _ends_are_apart(stage: Stage, located: Sequence[LocatedStep]) -> bool:
    """Whether each head points into its own mouth, and no badge or head covers another."""
    ends = _ends(stage, [place.step.pour for place in located])
    if not all(stage.slots[tube - 1].glass.spans(end.real, end.real) for (tube, _, _), end in ends.items()):
        return False
    boxes = [badge.grown(-1) for place in located for badge in _badges(stage, place)]
    boxes += [_head_box(end).grown(1) for end in ends.values()]
    return not any(one.overlaps(other) for one, other in combinations(boxes, 2))


def _stream(pour: Pour) -> Stream:
    return pour.target, pour.colour, pour.split


def _head_box(back: complex, weight: float = 1) -> Rect:
    return Rect.around(back + 0.5j * HEAD_LENGTH * weight, HEAD_WIDTH * weight, HEAD_LENGTH * weight)
