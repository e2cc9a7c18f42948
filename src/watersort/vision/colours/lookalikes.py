"""Check a board against the pixels: cells that look the same must have been read as the same thing."""

import numpy as np
from scipy.spatial.distance import cdist

from watersort.vision.arrays import Ints
from watersort.vision.cells.fillings import Filling
from watersort.vision.cells.survey import Survey
from watersort.vision.colours.patches import RADIUS, sample_patches
from watersort.vision.colours.samples import cell_places

INSIDE = RADIUS < 0.9  # clear of a ball's edge and a round foot
# Distances are summed over the channels of Lab, and averaged over a cell.
NOISE = 2.0
MAX_ALIKE = 15.0  # a cell that is farther from all of its kind lies under something, such as a caption
NEARER = 0.75  # of the distance to its own kind: another kind that is this near contradicts a cell


def find_lookalikes(survey: Survey, filling: Filling, labels: Ints) -> list[tuple[int, int]]:
    """The tube and level of a cell whose nearest neighbour plainly has another label, and of that neighbour.

    `labels` are by tube and level, and tell apart air, hidden cells and each colour. Whole cells are
    compared, so that an icon or a "?" counts. The list is empty if every cell is among its own kind.
    """
    levels = filling.filled.shape[1]
    is_cell = (np.arange(levels) < filling.capacities[:, None]) & ~survey.behind_stones(levels)
    places, reaches = cell_places(survey, filling.grid)
    patches = sample_patches(survey.rgb, places[is_cell], reaches[is_cell])[:, INSIDE]
    pixels = patches.reshape(len(patches), -1)
    distances = cdist(pixels, pixels, "cityblock") / INSIDE.sum()
    np.fill_diagonal(distances, np.inf)
    is_same = labels[is_cell][:, None] == labels[is_cell]
    to_own_kind = distances.min(axis=1, where=is_same, initial=MAX_ALIKE)
    ratios = np.where(is_same, np.inf, (distances + NOISE) / (to_own_kind[:, None] + NOISE))
    if ratios.min() >= NEARER:
        return []
    pair = np.unravel_index(ratios.argmin(), ratios.shape)
    return [(tube, level) for tube, level in np.argwhere(is_cell)[[*pair]].tolist()]
