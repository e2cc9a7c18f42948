"""Find every tube that has the learnt outline: empty ones too, and those of other heights."""

from dataclasses import dataclass

import cv2
import numpy as np

from watersort.vision.arrays import Floats
from watersort.vision.tubes.canvas import MARGIN, WIDTH
from watersort.vision.tubes.outline import Outline
from watersort.vision.tubes.places import Match, Place, best_match, measure

VISIBLE = 0.45  # the share of its edges from which a part of the glass counts as seen
SOLID = 0.75  # the share from which a glass is beyond doubt
HEIGHTS = (WIDTH, 12 * WIDTH)  # px, from a box of one unit to a slim tube of eight
NEAR = 3 * WIDTH  # px: the widest space between two tubes or two rows
BEYOND = (10 * WIDTH, 7 * WIDTH)  # px across and down from the usual tubes within which others may stand
CLEAR = 0.6  # the share from which a wall or a foot is plainly there
BUTTON = 1.7 * WIDTH  # px: a shape as wide as a tube and no taller than this may be a button
MAX_PEAKS = 120  # four times the tubes of the largest board


@dataclass(frozen=True)
class Matches:
    tubes: list[Match]
    pieces: list[Match]
    """Places where the foot or much of the glass shows."""


def find_tubes(field: Floats, outline: Outline) -> Matches:
    """Match the whole glass everywhere, then its foot near the tubes that were found."""
    coarse = _halved(field)
    tubes: list[Match] = []
    doubtful: list[Match] = []
    pieces: dict[Place, Match] = {}
    for start in (0, outline.height - outline.ends[1]):
        part = outline.field[start:]
        for left, top in _peaks(coarse, _halved(part), [tube.place for tube in tubes]):
            peak = Place(left, top, outline.width, len(part))
            if any(peak.overlaps(tube.place, 6) for tube in tubes):
                continue
            left, top = best_match(field, part, left, top, (2, 3))
            place = Place(left, top - start, outline.width, outline.height)
            if place.top < 0 or place.bottom > len(field):
                continue
            usual = pieces.get(place) or measure(field, outline, place)
            match = _at_own_height(field, outline, usual)
            pieces[place] = usual
            if is_whole(match) and _ends_there(field, outline, match.place):
                (tubes if match.foot > CLEAR and _is_free(match, tubes) else doubtful).append(match)
    for match in doubtful:  # a weak foot may be a boundary between liquids, so it waits for a better one
        if _is_free(match, tubes):
            tubes.append(match)
    return Matches(in_company(tubes, outline.height), list(pieces.values()))


def in_company(tubes: list[Match], usual: int) -> list[Match]:
    """The matches that stand level with a clear, full-size one. The others are buttons or scenery."""
    clear = [match.place for match in tubes if match.whole > CLEAR]
    plain = [place for place in clear if place.height >= min(usual, BUTTON)]

    def stands_with(place: Place, other: Place) -> bool:
        level = min(abs(place.bottom - other.bottom), abs(place.top - other.top)) < WIDTH / 6
        return level and abs(place.left - other.left) < NEAR + WIDTH

    return [match for match in tubes if any(stands_with(match.place, other) for other in plain)]


def is_whole(match: Match) -> bool:
    """Whether both walls show from end to end, and the foot. A cork may hide the head."""
    below_mouth = match.stretches[1:]
    walls = below_mouth.mean(axis=1).min() > 0.7 * VISIBLE and below_mouth.mean(axis=0).min() > VISIBLE
    # If most tubes are corked, so is the outline, and an open tube shows nothing of its top.
    mouth = match.stretches[0].mean() > 0.4 * VISIBLE or min(below_mouth.min(), match.foot) > SOLID
    return bool(walls and mouth and match.foot > 0.7 * VISIBLE)


def _is_free(match: Match, tubes: list[Match]) -> bool:
    return not any(tube.place.overlaps(match.place) for tube in tubes)


def _ends_there(field: Floats, outline: Outline, place: Place) -> bool:
    """False if the walls go on below the foot, which is then only a boundary between liquids."""
    below = field[place.bottom - 1 : place.bottom + WIDTH // 4, place.left : place.right].mean(axis=0)
    found, expected = (
        np.vecdot(outline.wall.reshape(2, -1), row.reshape(2, -1)) for row in (below, outline.wall)
    )
    return not (found > CLEAR * expected).all()


def _halved(field: Floats) -> Floats:
    """Its first component at half the size, which is enough to propose places."""
    height, width = (side // 2 for side in field.shape[:2])
    half = cv2.resize(field[: 2 * height, : 2 * width, 0], (width, height), interpolation=cv2.INTER_AREA)
    return np.asarray(half, np.float32)


def _peaks(coarse: Floats, part: Floats, near: list[Place]) -> list[tuple[int, int]]:
    """Full-size corners at which this part of the glass may show, best first."""
    left, top = 0, 0
    if near:
        corners = np.array([(place.left, place.top, place.right, place.bottom) for place in near])
        left, top = np.maximum(0, corners[:, :2].min(axis=0) - BEYOND) // 2
        right, bottom = (corners[:, 2:].max(axis=0) + BEYOND) // 2
        coarse = coarse[top:bottom, left:right]
    # Upright and level edges must both show, or any line of text and any gap between tubes would match.
    upright, level = (
        cv2.matchTemplate(coarse, edges, cv2.TM_CCORR) / max(1.0, float((edges * edges).sum()))
        for edges in (np.maximum(part, 0), np.minimum(part, 0))
    )
    share = np.minimum(upright, level + VISIBLE / 2) + np.minimum(upright, level) / 10
    highest = cv2.dilate(share, np.ones((min(WIDTH // 2, len(part) // 2) | 1, WIDTH // 4), np.uint8))
    ys, xs = np.divmod(np.flatnonzero((share >= highest) & (share > VISIBLE)), share.shape[1])
    best = np.argsort(-share[ys, xs], kind="stable")[:MAX_PEAKS]
    return list(zip((2 * (left + xs[best])).tolist(), (2 * (top + ys[best])).tolist(), strict=True))


def _at_own_height(field: Floats, outline: Outline, usual: Match) -> Match:
    """The tube that stands on this foot, as tall as its walls go. The usual height wins a near tie."""
    place, (head, foot) = usual.place, outline.ends
    if usual.foot < VISIBLE or usual.stretches[-2:].mean(axis=0).min() < 0.7 * VISIBLE:
        return usual
    wall, weight = outline.wall, float((outline.wall**2).sum())
    above = field[max(0, place.top - WIDTH // 4) : place.top, place.left : place.right]
    if usual.stretches.min() > CLEAR and (above * wall).sum() < VISIBLE * weight * len(above) / 2:
        return usual
    column = field[
        max(MARGIN // 2, place.bottom - HEIGHTS[1]) : place.bottom - foot, place.left : place.right
    ]
    if len(column) <= head:
        return usual
    # Each edge that shows adds to the score and each that is missing takes from it.
    sides = np.add.reduceat(np.einsum("yxc,xc->yx", column, wall), [0, place.width // 2], axis=1)
    gains = np.cumsum(2 * sides.min(axis=1)[::-1] - VISIBLE * weight)
    broken = np.flatnonzero(np.maximum.accumulate(gains) - gains > VISIBLE * weight * WIDTH / 4)
    top = outline.field[:head]
    heads = cv2.matchTemplate(column, top, cv2.TM_CCORR)[::-1, 0] - VISIBLE * float((top * top).sum())
    scores = (heads + np.concatenate([[0], gains])[: len(heads)])[: broken[0] + 1 if len(broken) else None]
    height = foot + head + int(scores.argmax())
    if abs(height - outline.height) < 0.4 * WIDTH or height < HEIGHTS[0]:
        return usual
    own = measure(field, outline, Place(place.left, place.bottom - height, place.width, height))
    # Above a tube that is whole and closed, only walls as clear as its own can make it a taller one.
    return usual if min(usual.whole, usual.head) > SOLID and own.stretches.min() < CLEAR else own
