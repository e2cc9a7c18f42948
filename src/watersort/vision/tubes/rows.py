"""Put the tubes in rows, which gives their reading order."""

from watersort.vision.tubes.canvas import WIDTH
from watersort.vision.tubes.places import Fit, Place

LIFT = 0.3  # how far a selected or zigzag tube stands above its row, in tube heights
ALONE = 0.6  # the share of its edges that a tube must show to count without others beside it
BUTTON = 1.7 * WIDTH  # px: a shape as wide as a tube and no taller than this may be a button


def in_rows(tubes: list[Fit], usual: int) -> list[list[Fit]]:
    """Rows from the top, each from the left. `usual` is the height of most tubes.

    A short or faint one must stand with others, or it is a button or the grain of the background.
    """
    rows: list[list[Fit]] = []
    for tube in sorted(tubes, key=lambda tube: tube.place.bottom):
        if rows and any(_side_by_side(tube.place, other.place, usual) for other in rows[-1]):
            rows[-1].append(tube)
        else:
            rows.append([tube])
    sure = [tube.place for tube in tubes if tube.whole > ALONE and tube.place.height >= min(usual, BUTTON)]
    rows = [[tube for tube in row if any(_stands_with(tube.place, other) for other in sure)] for row in rows]
    return [sorted(row, key=lambda tube: tube.place.left) for row in rows if row]


def _side_by_side(lower: Place, upper: Place, usual: int) -> bool:
    return lower.bottom - upper.bottom < LIFT * usual or lower.top < upper.top + WIDTH / 4


def _stands_with(place: Place, other: Place) -> bool:
    level = min(abs(place.bottom - other.bottom), abs(place.top - other.top)) < WIDTH / 6
    return level and abs(place.left - other.left) < 4 * WIDTH
