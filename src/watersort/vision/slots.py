"""Tell a tube from a slot that only offers one for an ad."""

from dataclasses import replace

import cv2
import numpy as np

from watersort.vision.arrays import Flags, length, median, stretches
from watersort.vision.canvas import WIDTH, Canvas
from watersort.vision.outline import Outline
from watersort.vision.places import Fit, Place, measure
from watersort.vision.tubes import SHOWS, SOLID, is_whole

INK = 22.0  # the Lab distance from the empty glass at which a sign shows
SIGN = (0.25 * WIDTH, 1.6 * WIDTH)  # px: a padlock or a plus is compact
FLECK = 0.4 * WIDTH  # px: a smaller mark in a whole glass may be confetti
DASHES = 4  # gaps in a wall, at the same heights on both sides, from which it is dashed


def is_slot(canvas: Canvas, outline: Outline, fit: Fit) -> bool:
    """Whether the place only offers a tube. The lower part of a slot can pass for a short tube."""
    if fit.place.height < outline.height:
        place = replace(fit.place, top=max(0, fit.place.bottom - outline.height), height=outline.height)
        usual = measure(canvas.field, outline, place)
        headless = fit.head < SHOWS and outline.closures[0].any()
        if (headless or usual.stretches[:2].mean() > SHOWS / 2) and _is_offer(canvas, outline, usual):
            return True
    return _is_offer(canvas, outline, fit)


def _is_offer(canvas: Canvas, outline: Outline, fit: Fit) -> bool:
    """Whether the glass is dashed, or empty but for a sign."""
    place, whole = fit.place, is_whole(fit)
    walls = fit.stretches.mean(axis=1)
    patchy = not whole and np.ptp(walls) > SOLID  # a tube under an ad is clear in part and missing in part
    if whole and _is_filled(canvas, place):
        return False
    ys = np.arange(place.top + 4, place.bottom - 4)
    xs = place.axis + np.arange(-round(0.4 * outline.body), round(0.4 * outline.body) + 1)
    lab = canvas.lab(xs[None], ys[:, None])
    beside = canvas.lab(np.array([[place.left - 1, place.right]]), ys[:, None]).mean(axis=1, keepdims=True)
    tint = median((lab - beside)[::3].reshape(-1, 3))
    if length(tint) > INK:
        return False
    ground = median(lab)
    ends = outline.silhouette[outline.rows(place.height)][4:-4].sum(axis=1) < 0.9 * outline.body
    ink = (length(lab - ground) > INK) & ~ends[:, None]
    if not patchy and ink.mean() < 0.25 and fit.whole < SOLID and _is_dashed(canvas, outline, fit):
        return True
    ink[:, :1] = ink[:, -1:] = False
    across = ink.mean(axis=1) > 0.7
    if not whole:
        # The rim and the sides of a holder that the sign stands in.
        ink[np.convolve(across, np.ones(3), "same") > 0] = ink[:, :3] = ink[:, -3:] = False
    elif across.sum() < WIDTH / 5:
        ink[across] = False  # a lip
    sign = _sign(ink)
    if sign is None or across.sum() > WIDTH / 2:
        return False
    if not whole:
        return not patchy or bool(walls[(sign.start + sign.stop) * len(walls) // (2 * len(ys))] > SHOWS)
    # A whole glass may instead hold one ball, or dark liquid over question marks.
    other = (length(lab - beside - tint) > INK / 2) & (length(lab - ground) > INK / 2) & ~ends[:, None]
    other[max(0, sign.start - 2) : sign.stop + 2] = False
    filled = other[:, len(xs) // 4 : -len(xs) // 4].mean(axis=1) > 0.75
    afloat = min(sign.start, len(ys) - sign.stop) > min(WIDTH / 2, len(ys) / 4)
    return bool(
        afloat
        and sign.stop - sign.start > FLECK
        and all(end - start < WIDTH / 4 for start, end in stretches(filled))
    )


def _is_filled(canvas: Canvas, place: Place) -> bool:
    """A quick test that spares most tubes the rest: a strong colour covers the floor."""
    ys = place.bottom - WIDTH * np.array([[0.3], [0.4], [0.5]])
    lab = canvas.lab(np.array([[place.left - 1, place.axis - 4, place.axis + 4, place.right]]), ys)
    return bool(length(lab[:, 1:3, None] - lab[:, None, ::3]).min() > 2 * INK)


def _sign(ink: Flags) -> slice | None:
    """The rows of the one compact, centred mark that makes up most of the ink."""
    if ink.sum() < SIGN[0]:
        return None
    joined = cv2.morphologyEx(ink.view(np.uint8), cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
    _, _, stats, centres = cv2.connectedComponentsWithStats(joined)
    mark = 1 + stats[1:, cv2.CC_STAT_AREA].argmax()
    _, y, width, height, area = stats[mark]
    spans = joined[y : y + height].sum(axis=1).max() >= ink.shape[1] - 3
    compact = SIGN[0] <= min(width, height) and height <= SIGN[1] and not spans
    centred = abs(centres[mark, 0] - (ink.shape[1] - 1) / 2) < 0.08 * WIDTH
    return slice(y, y + height) if compact and centred and area > 0.6 * joined.sum() else None


def _is_dashed(canvas: Canvas, outline: Outline, fit: Fit) -> bool:
    head, foot = outline.ends
    shares = (fit.found / (fit.expected + 0.1))[head // 2 : -foot]
    if len(shares) < WIDTH:
        return False
    usual = shares.mean(axis=0)
    # The share also dips where the outline has learnt a liquid's edge, so the wall itself must break.
    place = fit.place
    upright = canvas.field[place.top + head // 2 : place.bottom - foot, place.left : place.right, 0]
    walls = np.maximum.reduceat(upright, [0, place.width // 2], axis=1)
    broken = (shares < 0.7 * usual) & (walls < 0.85 * walls.max(axis=0))
    if not all(third.any() for third in np.array_split(broken, 3)):
        return False
    gaps = [len(stretches(side)) for side in broken.T]
    together = np.mean((shares[:, 0] < usual[0]) == (shares[:, 1] < usual[1]))
    return bool(min(gaps) >= DASHES and usual.min() > 0.2 and together > 0.75)
