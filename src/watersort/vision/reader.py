"""Propose where the tubes are, then verify: the first proposal that finds a board decides."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise, product

import numpy as np
from PIL.Image import Image

from watersort.puzzle.board import Board, Rules
from watersort.puzzle.errors import UnreadableError
from watersort.puzzle.reading import Reading
from watersort.vision import verdict
from watersort.vision.arrays import Floats
from watersort.vision.canvas import make_canvas
from watersort.vision.cells import UNEVEN
from watersort.vision.contents import Contents, Fault
from watersort.vision.families import NARROWEST, Family, find_families, find_shapes
from watersort.vision.hypotheses import read_contents
from watersort.vision.outline import ROOMY, SNUG, Outline, Reach, learn_outline
from watersort.vision.places import Fit
from watersort.vision.rows import in_rows
from watersort.vision.slots import is_slot
from watersort.vision.suspects import Surroundings, disturbed_tubes, missed_tubes
from watersort.vision.tubes import SOLID, find_tubes
from watersort.vision.view import OVERVIEW_PIXELS, View, overview

MOST_FAMILIES = 3
RAISED = 7  # px from which a tube above its neighbour is lifted, and not a sign of a poor outline
JUMBLED = 0.25  # the share of cells that are not of one colour from which shapes are not tubes at all
DRY = 2.8  # the most tube widths that a neck and a stem take of its height
FLARE = 1.6  # how many times wider than its body the upper half of a glass may be
SQUAT = 1.8  # height over width below which plain shapes are more likely buttons or letters than tubes


@dataclass(frozen=True)
class Attempt:
    reading: Reading
    refusal: str | None
    fault: Fault | None
    solid: bool
    """Every tube shows nearly all of its glass."""


def read_picture(picture: Image, rules: Rules | None = None) -> Reading:
    """The board in an upright RGB picture. Raises UnreadableError unless it can be trusted."""
    first = None
    for attempt in _attempts(picture, rules):
        if not attempt.refusal and (first is None or _overrules(attempt, first)):
            return attempt.reading
        first = first or attempt
    if first and first.refusal:
        raise UnreadableError(first.refusal, first.reading)
    raise UnreadableError(verdict.NO_BOARD, Reading(Board((), rules or Rules.WATER), picture))


def _attempts(picture: Image, rules: Rules | None) -> Iterator[Attempt]:
    """The likeliest first. A second, finer look is for a board that is a small part of a large picture."""
    for pixels in (OVERVIEW_PIXELS, 5 * OVERVIEW_PIXELS):
        view = overview(picture, pixels)
        shapes = find_shapes(view.rgb)
        families = find_families(view.rgb, shapes, MOST_FAMILIES)
        plainly_seen = False
        for family, reach in [*product(families, [ROOMY]), *product(families[:2], [SNUG])]:
            if attempt := _attempt(picture, view, shapes, family, reach, rules):
                plainly_seen |= bool(family.size[0] > 1.5 * NARROWEST) and not attempt.fault
                yield attempt
        if plainly_seen or view.scale >= 1:
            return


def _attempt(
    picture: Image, view: View, shapes: Floats, family: Family, reach: Reach, rules: Rules | None
) -> Attempt | None:
    """What this family leads to; None if that is nothing like a board."""
    canvas = make_canvas(picture, view, family.boxes)
    outline = learn_outline(canvas.field, canvas.view.locate(family.boxes, view), reach)
    if outline is None:
        return None
    search = find_tubes(canvas.field, outline)
    rows = in_rows(search.tubes, outline.height)
    tubes = [fit for row in rows for fit in row if not is_slot(canvas, outline, fit)]
    places = [fit.place for fit in tubes]
    contents = read_contents(canvas, outline, places) if len(places) > 1 else None
    if contents is None:
        return None
    reading = verdict.to_reading(picture, canvas, places, outline.body, contents, rules)
    if not _is_like_board(outline, rows, contents, reading.board):
        return None

    strays = [fit for fit in search.tubes if fit.place.height == outline.height and fit.place not in places]
    around = Surroundings(canvas, outline, [[fit.place for fit in row] for row in rows])
    suspects = [
        *disturbed_tubes(around, tubes, reading.board.tubes, contents.grid),
        *missed_tubes(around, search.pieces + strays, canvas.view.locate(shapes, view), contents.liquids),
    ]
    suspects.sort(key=lambda suspect: suspect.sign.value)
    refusal = contents.fault and verdict.describe_fault(contents.fault, reading)
    if suspects:
        reading = replace(reading, suspects=tuple(verdict.box_of(canvas, each.place) for each in suspects))
        refusal = verdict.describe_suspect(suspects[0], places)
    return Attempt(reading, refusal, contents.fault, min(fit.whole for fit in tubes) > SOLID)


def _is_like_board(outline: Outline, rows: list[list[Fit]], contents: Contents, board: Board) -> bool:
    """Buttons and letters can pass for tubes. The less the counts prove, the more the shapes must."""
    if contents.fault and np.mean(contents.cells.unevenness(contents.labels) > UNEVEN) > JUMBLED:
        return False
    if outline.height - np.median(contents.capacities) * contents.grid.unit > DRY * outline.body:
        return False
    if np.median(outline.silhouette[: outline.height // 2].sum(axis=1)) > FLARE * outline.body:
        return False  # the outline has taken in parts of its neighbours
    if _is_in_play(board) and not contents.fault:
        return True
    askew = any(2 < abs(a.place.bottom - b.place.bottom) < RAISED for row in rows for a, b in pairwise(row))
    squat = outline.height < SQUAT * outline.body
    return not squat and (_is_in_play(board) or not askew)


def _is_in_play(board: Board) -> bool:
    """Whether the counts are unlikely to agree by chance, as they do for plain bars of one colour each."""
    return len(board.colours) > 1 and any(0 < tube.run < tube.capacity for tube in board.tubes)


def _overrules(later: Attempt, refused: Attempt) -> bool:
    """A refusal stands unless it took streaks, gaps or the liquid's edge for the glass of this board.

    So a later, sloppier look at the same tubes passes only if it finds one more, plainly or by the counts.
    """
    reading = later.reading
    boxes = np.array([tube.box for tube in reading.board.tubes])
    seen = np.array([tube.box for tube in refused.reading.board.tubes])
    offsets = np.abs(seen[:, None, :2] + seen[:, None, 2:] / 2 - boxes[:, :2] - boxes[:, 2:] / 2)
    touching = (offsets < (seen[:, None, 2:] + boxes[:, 2:]) / 2 + 1).all(axis=2).any(axis=1)
    same = ((offsets < 0.1 * boxes[:, 2:]).all(axis=2) & (seen[:, None, 2] > 0.85 * boxes[:, 2])).any(axis=1)
    completes = len(boxes) > len(seen) and (refused.fault is not None or later.solid)
    if same.mean() > 0.5 and not completes:
        return bool(
            touching.all() and refused.fault in (Fault.COUNTS, Fault.UNEVEN) and not refused.reading.suspects
        )
    if completes and refused.fault and not touching.any():  # the refusal was of something else in the picture
        return len(reading.board.colours) > 2 and _is_in_play(reading.board)
    proven = len(reading.board.colours) > 2 or _is_in_play(reading.board)
    return bool(touching.mean() > 0.75 and proven and len(boxes) > 0.4 * len(seen))
