"""Check the pixels where the network half suspects an object on a tube.

A game draws every tube from one sprite, and every unit of a colour from another. So each edge on a tube
should also be on another tube, or in another cell with the same contents. An object's edges are on neither.
"""

from itertools import compress

import cv2
import numpy as np

from watersort.vision.arrays import Flags, Floats, Ints
from watersort.vision.cells.crops import ROWS, SIZE, RowOutput, cut, window
from watersort.vision.cells.network import Candidate
from watersort.vision.cells.survey import Survey
from watersort.vision.hypotheses import Hypothesis

SUSPECT = -4.0  # the network's log-odds of an object, from which a row of a crop is checked
HALF_STRENGTH = 30  # the step in levels at which an edge counts for half
MIN_EXCESS = 0.15  # of an edge's strength over the one that is expected
# In a crop's pixels.
ON_THE_TUBE = slice(6, 26)
MISALIGNMENT = np.ones((5, 3))
MIN_AREA = 12
CLUTTER_FACTOR = 8  # an object has this many times the stray edges that captions or scenery give other tubes


def with_stray_edges(survey: Survey, board: Hypothesis) -> list[Candidate]:
    """The tubes that bear an object. Complete tubes are left out, since they may be corked or ticked."""
    odds = np.array([tube.rows[RowOutput.FOREIGN] for tube in survey.tubes])
    is_suspect = (odds > SUSPECT) & ~board.complete[:, None]
    if len(odds) < 3 or not is_suspect.any():
        return []
    strays = _stray_edges(survey, board)[:, :, ON_THE_TUBE].reshape(len(odds), ROWS, -1).sum(axis=2)
    areas, totals = (strays * is_suspect).sum(axis=1), strays.sum(axis=1)
    # Clutter is the second highest total among the others, as the object may also be on one of them.
    # With only two others it is the highest.
    rank = -2 if len(totals) > 3 else -1
    clutter = np.array([np.sort(np.delete(totals, index))[rank] for index in range(len(totals))])
    return [*compress(survey.tubes, areas > MIN_AREA + CLUTTER_FACTOR * clutter)]


def _stray_edges(survey: Survey, board: Hypothesis) -> Flags:
    """By tube, row and column of its crop. Horizontal edges are left out: most are between two liquids."""
    windows = [window(tube.axis, tube.foot, survey.width, survey.height) for tube in survey.tubes]
    steps = 2 * np.abs(np.gradient(cut(survey.picture, windows).astype(np.float32), axis=2)).max(axis=3)
    edges = steps / (steps + HALF_STRENGTH)
    nearby = np.array([cv2.dilate(each, MISALIGNMENT) for each in edges], np.float32)
    expected = _most_on_others(nearby, np.arange(len(edges)))

    top, bottom = windows[0].top, windows[0].bottom
    lines = (survey.tubes[0].foot - board.filling.grid.lines - top) * SIZE[1] / (bottom - top)
    cell_rows = (lines[1:, None] + np.arange(lines[0] - lines[1])).round().astype(int).clip(0, SIZE[1] - 1)
    is_cell = np.arange(len(cell_rows)) < board.filling.capacities[:, None]
    for contents in np.unique(board.cells[is_cell]):
        tubes, levels = np.nonzero(is_cell & (board.cells == contents))
        cells = tubes[:, None], cell_rows[levels]
        expected[cells] = np.maximum(expected[cells], _most_on_others(nearby[cells], tubes))
    return np.asarray(edges - expected > MIN_EXCESS)


def _most_on_others(patches: Floats, tubes: Ints) -> Floats:
    """For each patch, the strongest edges in those of other tubes. With none, any edge is to be expected."""
    return np.array([patches[tubes != own].max(axis=0, initial=(tubes == own).all()) for own in tubes])
