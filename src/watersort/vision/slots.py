"""Tell a tube from a slot that only offers one for an ad."""

import cv2
import numpy as np

from watersort.vision.arrays import length, stretches
from watersort.vision.canvas import WIDTH, Canvas
from watersort.vision.outline import Outline
from watersort.vision.places import Fit

INK = 22.0  # the Lab distance from the empty glass at which a sign shows
SIGN = (0.3 * WIDTH, 1.6 * WIDTH)  # px: a padlock or a plus is larger than confetti, and compact
DASHES = 4  # gaps in a wall, at the same heights on both sides, from which it is dashed


def is_slot(canvas: Canvas, outline: Outline, fit: Fit, whole: bool) -> bool:
    """Whether the place is dashed, or empty but for a sign. A `whole` glass may hold a ball on its floor."""
    place = fit.place
    ys = np.arange(place.top + 4, place.bottom - 4)
    xs = place.axis + np.arange(-round(0.4 * outline.body), round(0.4 * outline.body) + 1)
    lab = canvas.lab(xs[None], ys[:, None])
    ground = np.median(lab, axis=0)
    ends = outline.silhouette[outline.rows(place.height)][4:-4].sum(axis=1) < 0.9 * outline.body
    ink = (length(lab - ground) > INK) & ~ends[:, None]
    if not whole and ink.mean() < 0.25 and _is_dashed(outline, fit):
        return True
    ink[:, :1] = ink[:, -1:] = False
    if not whole:
        ink[ink.mean(axis=1) > 0.85] = False  # the rim of a holder that the sign stands in
    joined = cv2.morphologyEx(ink.view(np.uint8), cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
    count, _, stats, _ = cv2.connectedComponentsWithStats(joined)
    if count < 2:
        return False
    x, y, width, height, area = stats[1 + stats[1:, cv2.CC_STAT_AREA].argmax()]
    compact = SIGN[0] <= min(width, height) and height <= SIGN[1] and width < len(xs) - 3
    centred = abs(x + (width - len(xs)) / 2) < 0.08 * WIDTH
    afloat = not whole or min(y, len(ys) - y - height) > WIDTH / 2
    beside = canvas.lab(np.array([[place.left - 1, place.right]]), ys[::4, None])
    empty = length(np.median(ground, axis=0) - np.median(beside, axis=(0, 1))) < INK
    return bool(compact and centred and afloat and empty and area > 0.6 * joined.sum())


def _is_dashed(outline: Outline, fit: Fit) -> bool:
    head, foot = outline.ends
    shares = (fit.found / (fit.expected + 0.1))[head // 2 : -foot]
    if len(shares) < WIDTH:
        return False
    usual = shares.mean(axis=0)
    gaps = [len(stretches(side < 0.7 * mean)) for side, mean in zip(shares.T, usual, strict=True)]
    together = np.mean((shares[:, 0] < usual[0]) == (shares[:, 1] < usual[1]))
    return bool(min(gaps) >= DASHES and usual.min() > 0.2 and together > 0.75)
