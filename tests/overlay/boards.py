"""Boards in many layouts, without the cost of painting a screenshot, and pours to draw on them."""

from dataclasses import replace
from functools import cache
from random import Random

from tools.generator import PLAIN, levels, screenshot, vessels
from tools.generator.layout import arrange
from tools.generator.traits import choose_traits
from watersort import Box, Plan, Pour, Status, solve
from watersort.formats.names import colours_for
from watersort.overlay.layout.panels import panels
from watersort.overlay.layout.steps import steps_of
from watersort.overlay.paint.painter import Painter


def laid_out(seed, **overrides):
    """A level whose tubes have the boxes that some game would give them."""
    rng, traits = Random(seed), choose_traits(seed, {"hidden": False, "moment": "start"} | overrides)
    names = [f"colour {index}" for index in range(levels.count_colours(rng, traits))]
    board, shape = levels.deal(rng, traits, names), vessels.choose_shape(rng, traits)
    capacities = [tube.capacity for tube in board.tubes]
    width, bases = arrange(rng, traits, capacities, (0, 0, *traits.screen), shape.height)
    heights = [round(shape.height(capacity) * width) for capacity in capacities]
    tubes = (
        replace(tube, box=Box(x - width // 2, y - height, width, height))
        for tube, (x, y), height in zip(board.tubes, bases, heights, strict=True)
    )
    return replace(board, tubes=tuple(tubes), colours=colours_for(names))


def without_boxes(board):
    return replace(board, tubes=tuple(replace(tube, box=None) for tube in board.tubes))


def tangle(seed, tubes, count):
    """Pours, legal or not, that keep coming back to the same tubes, as those of a real plan do."""
    rng, pours = Random(seed), []
    while len(pours) < count:
        recent = [tube for pour in pours[-2:] for tube in (pour.source, pour.target)]
        source, target = (
            rng.choice(recent) if recent and rng.random() < 0.35 else rng.randint(1, tubes) for _ in range(2)
        )
        if source != target:
            pours.append(Pour(source, target, "red", 1))
    return pours


@cache
def shot(seed, **traits):
    """An ordinary level's screenshot."""
    return screenshot(seed, **(PLAIN | {"tubes": 9} | traits))


@cache
def solved(seed, **traits):
    """Its plan and its reading."""
    reading = shot(seed, **traits).reading
    return solve(reading.board), reading


def without_skin(reading):
    """With no cells, the game's look cannot be learnt."""
    return replace(reading, cells=())


def pouring(board, *moves, status=Status.SOLVED, **fields):
    pours = []
    for move in moves:
        pours.append(board.after(pours).pour(*move))
    return Plan(board, status, "", tuple(pours), **fields)


def laid(plan, reading=None):
    """Each panel's stage and arrows."""
    painter = Painter(plan.board, reading, plan.extra_tubes)
    first, later = painter.close.stage, painter.later.stage
    groups = panels(first, later, plan.board, steps_of(plan.pours))
    return [(later if index else first, panel.arrows) for index, panel in enumerate(groups)]
