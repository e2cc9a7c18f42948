"""Turn a hypothesis into a reading: named colours, and boxes in the picture's pixels."""

import numpy as np
from PIL.Image import Image

from watersort.formats.names import name_colours, to_hex
from watersort.puzzle.board import HIDDEN, Board, Box, Rules, Tube
from watersort.puzzle.reading import Reading
from watersort.vision.arrays import Floats
from watersort.vision.cells.crops import CropOutput, PlaceKind
from watersort.vision.cells.network import Candidate
from watersort.vision.cells.survey import Survey
from watersort.vision.colours.covers import Signs
from watersort.vision.colours.likelihood import centres_of
from watersort.vision.colours.patches import to_rgb
from watersort.vision.hypotheses import AIR, UNSEEN, Hypothesis


def to_reading(picture: Image, survey: Survey, best: Hypothesis, signs: Signs, rules: Rules) -> Reading:
    """A vessel whose contents do not show is given the usual tube's size, and no layers."""
    liquids = np.concatenate(
        [centres_of(best.samples, best.samples.lab, best.grouping.labels), signs.new_colours]
    )
    rgbs = np.rint(to_rgb(liquids)).astype(int)
    names = name_colours(rgbs.tolist())
    capacities = best.filling.capacities.tolist()
    contents = dict(zip(survey.tubes, zip(capacities, best.cells.tolist(), strict=True), strict=True))
    usual = best.filling.usual_capacity
    usual_tube = survey.tubes[capacities.index(usual)]
    width = survey.width * float(np.median([each.fact(CropOutput.CELL_WIDTH) for each in survey.tubes]))
    tubes, cells = [], []
    for vessel in survey.vessels:
        capacity, labels = contents.get(vessel, (usual, []))
        layers = tuple(HIDDEN if label == UNSEEN else names[label] for label in labels if label != AIR)
        box = glass_box(survey, vessel, vessel if vessel in contents else usual_tube)
        tubes.append(
            Tube(
                capacity,
                layers,
                box,
                opens_with=names[signs.labels[vessel]] if vessel.kind is PlaceKind.CURTAIN else None,
                opens_beside=_neighbours(survey, vessel) if vessel.kind is PlaceKind.CASE else (),
                covered=vessel.is_sealed,
                fixed=vessel.has_stones,
            )
        )
        lines = vessel.foot - best.filling.grid.lines
        cells.append(tuple(_box(survey, vessel.axis, width, lines[n + 1], lines[n]) for n in range(capacity)))
    colours = {name: to_hex(rgb) for name, rgb in zip(names, rgbs.tolist(), strict=True)}
    rows = tuple(filter(None, (sum(each in survey.vessels for each in row) for row in survey.rows)))
    return Reading(Board(tuple(tubes), rules, colours, rows=rows), picture, tuple(cells))


def _neighbours(survey: Survey, vessel: Candidate) -> tuple[int, ...]:
    """The numbers of the tubes on either side of it in its row."""
    row, index = next(row for row in survey.rows if vessel in row), survey.vessels.index(vessel)
    return tuple(n + 1 for n, other in enumerate(survey.vessels) if abs(n - index) == 1 and other in row)


def glass_box(survey: Survey, vessel: Candidate, like: Candidate) -> Box:
    """The box of a glass that stands where `vessel` does, and is of the size of `like`."""
    top, bottom = np.array(like.glass) + vessel.foot - like.foot
    return _box(survey, vessel.axis, survey.width * like.fact(CropOutput.GLASS_WIDTH), top, bottom)


def _box(survey: Survey, axis: float, width: float, top: float, bottom: float) -> Box:
    edges: Floats = np.array([axis - width / 2, top, axis + width / 2, bottom]) * survey.factor
    left, top, right, bottom = (round(edge) for edge in edges.tolist())
    return Box(left, top, max(1, right - left), max(1, bottom - top))
