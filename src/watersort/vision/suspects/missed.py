"""Signs of a tube that was not found: a piece of glass, a vacancy in a row, a look-alike, stray liquid."""

from collections.abc import Iterator
from itertools import pairwise

import cv2
import numpy as np

from watersort.vision.arrays import Floats, length
from watersort.vision.canvas import MARGIN, WIDTH
from watersort.vision.places import Fit, Place
from watersort.vision.slots import is_slot
from watersort.vision.suspects.pieces import CLEARLY, has_wall, is_part_of_tube
from watersort.vision.suspects.signs import Sign, Suspect
from watersort.vision.suspects.surroundings import FOREIGN, Surroundings
from watersort.vision.tubes import NEAR

TRACE = 0.08  # the share of its edges below which nothing of a glass is there
PLAINLY = 0.3  # the share from which a piece of a tube outweighs a slot seen in the same place
ROOM = 1.7  # the space between two tubes, in pitches, that a third would fit in
SAME = 5.0  # the Lab distance within which a patch is of a liquid's very colour
STEP = WIDTH // 7  # px between the samples that look for stray liquid


def missed_tubes(around: Surroundings, pieces: list[Fit], shapes: Floats, liquids: Floats) -> list[Suspect]:
    """`shapes` are all the upright shapes of the picture, as rows of x, y, width, height."""
    parts, slots = _parts_and_slots(around, pieces)
    found = [Suspect(Sign.COVERED, place) for place in [*parts, *_look_alikes(around, shapes)]]
    for row in around.rows:
        found += _vacancies(around, row)
        found += [Suspect(Sign.COVERED, place) for place in _stray_liquid(around, row, liquids)]
    distinct: list[Suspect] = []
    for suspect in found:
        place = suspect.place
        if not around.touches(place) and not any(map(place.overlaps, slots + [s.place for s in distinct])):
            distinct.append(Suspect(Sign.CUT, place) if around.is_cut(place) else suspect)
    return distinct


def _parts_and_slots(around: Surroundings, pieces: list[Fit]) -> tuple[list[Place], list[Place]]:
    in_rows = [fit for row in around.rows for fit in _free_spots(around, row) if fit.whole > TRACE]
    nearby = [fit for fit in pieces if around.touches(fit.place, slack=-NEAR)]
    parts: list[Fit] = []
    slots: list[Place] = []
    for fit, in_row in [(fit, True) for fit in in_rows] + [(fit, False) for fit in nearby]:
        if around.touches(fit.place):
            continue
        is_part = is_part_of_tube(around, fit, in_row)
        if (is_part or in_row) and is_slot(around.canvas, around.outline, fit):
            slots.append(fit.place)
        elif is_part:
            parts.append(fit)
    plain = [fit.place for fit in parts if fit.whole > PLAINLY]
    return [fit.place for fit in parts], [slot for slot in slots if not any(map(slot.overlaps, plain))]


def _free_spots(around: Surroundings, row: list[Place]) -> Iterator[Fit]:
    """The best match in each free span of a row's line, and the two places where it would go on."""
    width, height = around.outline.width, around.outline.height
    edges = [row[0].left - NEAR - width, *(x for place in row for x in (place.left, place.right))]
    edges.append(row[-1].right + NEAR + width)
    top = int(np.median([place.bottom for place in row])) - height
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        start, end = max(0, start - 1), min(around.canvas.field.shape[1], end + 1)
        sway = (end - start - width) // 2
        if sway >= 0:
            yield around.fit(Place(start + sway, top, width, height), (sway, 1))
    yield from map(around.fit, around.ends(row))


def _vacancies(around: Surroundings, row: list[Place]) -> Iterator[Suspect]:
    """A gap in a row, or something lying where it would go on if it is lopsided or runs off the picture."""
    pitch = around.pitch(row)
    for left, right in pairwise(row):
        space = right.left - left.left
        between = around.shifted(left, space // 2)
        if space > ROOM * pitch:
            yield Suspect(Sign.GAP, around.shifted(left, pitch))
        elif space > ROOM * around.closest and (
            around.covered(between).mean() > 0.3 or around.fit(between).whole > CLEARLY
        ):
            yield Suspect(Sign.COVERED, between)
    lefts = [place.left for place in around.taken]
    lean = (min(lefts) + max(lefts) - row[0].left - row[-1].left) / 2
    for place, side in zip(around.ends(row), (-1, 1), strict=True):
        at_edge = 0 < around.overhang(place) < 0.75 * place.width and has_wall(around, place)
        if (side * lean > pitch / 3 or at_edge) and around.covered(place).mean() > 0.4:
            yield Suspect(Sign.COVERED, place)


def _look_alikes(around: Surroundings, shapes: Floats) -> Iterator[Place]:
    """Things about a tube's size that stand with the tubes: curtains, or a glass of another shape."""
    scale = shapes[:, 2:] / (around.outline.body, around.outline.height)
    shapes = shapes[((scale > 0.7) & (scale < (1.7, 1.35))).all(axis=1)]
    taken = np.array([(place.left, place.top, place.right, place.bottom) for place in around.taken])
    starts, ends = shapes[:, None, :2], shapes[:, None, :2] + shapes[:, None, 2:]
    apart = np.maximum(taken[:, :2] - ends, starts - taken[:, 2:]).max(axis=2).min(axis=1)
    for shape in np.rint(shapes[(apart >= 2) & (apart < NEAR)]).astype(int).tolist():
        if around.covered(Place(*shape)).mean() > 0.7:
            yield Place(*shape)


def _stray_liquid(around: Surroundings, row: list[Place], liquids: Floats) -> Iterator[Place]:
    """Patches of the board's own colours that lie in a row, but in none of the tubes."""
    liquids = liquids[(length(liquids[:, None] - around.background) < 2 * FOREIGN).mean(axis=1) < 0.25]
    span = np.clip((row[0].left - 2 * WIDTH, row[-1].right + 2 * WIDTH), MARGIN, None)
    xs = np.arange(span[0], min(span[1], around.canvas.field.shape[1] - MARGIN), STEP)
    ys = np.arange(min(place.top for place in row), max(place.bottom for place in row), STEP)
    if not (len(liquids) and len(xs)):
        return
    outside = np.ones((len(ys), len(xs)), bool)
    for place in around.taken:
        rows = slice(*np.searchsorted(ys, (place.top, place.bottom)))
        outside[rows, slice(*np.searchsorted(xs, (place.left - 1, place.right + 1)))] = False
    lab = around.canvas.lab(xs[None], ys[:, None])[outside]
    wet = np.zeros(outside.shape, np.uint8)
    wet[outside] = length(lab[:, None] - liquids).min(axis=1) < SAME
    patches = cv2.erode(wet, np.ones((3, 4), np.uint8), borderValue=[0])
    for x, y, width, height, _ in cv2.connectedComponentsWithStats(patches)[2][1:].tolist():
        if height < len(ys) - 3:  # a colour that runs past the whole row is a frame's
            yield Place(int(xs[x]), int(ys[y]), width * STEP, height * STEP)
