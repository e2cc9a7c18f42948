"""Judge whether a piece of glass is part of a tube, and not a button, a frame or the background's grain."""

from dataclasses import replace

import numpy as np

from watersort.vision.arrays import stretches
from watersort.vision.canvas import WIDTH
from watersort.vision.places import Fit, Place, runs_on
from watersort.vision.suspects.surroundings import Surroundings
from watersort.vision.tubes import SOLID

CLEARLY = 0.55  # the share of its edges from which a piece of glass is taken for one
LONG = (0.9 * WIDTH, 1.6 * WIDTH)  # px of wall that no button has: in a row of tubes, and elsewhere


def is_part_of_tube(around: Surroundings, fit: Fit, in_row: bool) -> bool:
    """Whether half of a glass shows, or a long end of one, or any end with the rest covered."""
    if not (_is_half(around, fit, in_row) or _is_end(around, fit, in_row)):
        return False
    above, below = runs_on(around.canvas.field, fit.place)
    return not (above and below) if in_row else not (above or below)


def has_wall(around: Surroundings, place: Place) -> bool:
    fit = around.fit(place)
    return fit.stretches.mean(axis=0).max() > CLEARLY / 2 and not any(runs_on(around.canvas.field, fit.place))


def _is_half(around: Surroundings, fit: Fit, in_row: bool) -> bool:
    part = fit.stretches[-4:] if around.is_cut(fit.place) else fit.stretches  # a cut tube may be a short one
    if (part > CLEARLY).mean(axis=0).max() <= 0.75:
        return False
    if fit.foot <= CLEARLY / 4:  # a window's frame may cut off all but a wall
        return _is_next(around, fit.place) and not (
            around.touches(fit.place, slack=-2) or _is_grain(around, fit)
        )
    borrowed = around.touches(fit.place, slack=-2) and not _is_next(around, fit.place)  # its neighbour's wall
    return (in_row or around.is_cut(fit.place)) and not borrowed


def _is_end(around: Surroundings, fit: Fit, in_row: bool) -> bool:
    shown = fit.stretches.min(axis=1) > CLEARLY
    head, foot = shown[0] and fit.head > CLEARLY, shown[-1] and fit.foot > CLEARLY
    if not (head or foot):  # an open glass has no head but its walls
        return bool(shown[:3].all()) and _is_next(around, fit.place) and not _is_grain(around, fit)
    longest = max(end - start for start, end in stretches(shown)) * fit.place.height / len(shown)
    if in_row and ((head and foot) or longest > LONG[0]):
        return True
    if max(head * fit.head, foot * fit.foot) > SOLID and _is_next(around, fit.place):
        return True
    if longest > LONG[1]:
        return not _is_grain(around, fit)
    unseen = around.beyond(fit.place, len(shown))
    if unseen.any():
        return bool((shown | unseen).all()) and (in_row or _could_start_row(around, fit.place))
    masked = (shown | around.covered(fit.place, len(shown))).mean() > 0.75
    return bool(masked) and (in_row or _could_start_row(around, fit.place))


def _is_next(around: Surroundings, place: Place) -> bool:
    """Whether a row would go on here, with a tube of this height or a shorter one."""
    ends = (end for row in around.rows for end in around.ends(row))
    return any(
        abs(place.left - end.left) <= 3 and -3 <= place.top - end.top < end.height - WIDTH for end in ends
    )


def _is_grain(around: Surroundings, fit: Fit) -> bool:
    """Whether the glass would fit about as well a little to either side, as it does on wood."""
    beside = (replace(fit.place, left=fit.place.left + across) for across in (-WIDTH // 4, WIDTH // 4))
    return min(around.fit(place, sway=(0, 0)).whole for place in beside) > CLEARLY * fit.whole


def _could_start_row(around: Surroundings, place: Place) -> bool:
    lefts = [each.left for each in around.taken]
    if not min(lefts) - 3 <= place.left <= max(lefts) + 3:
        return False
    feet = [int(np.median([each.bottom for each in row])) for row in around.rows]
    lines = [2 * feet[0] - feet[1], 2 * feet[-1] - feet[-2]] if len(feet) > 1 else [place.bottom]
    return min(abs(place.bottom - line) for line in lines) < WIDTH / 4
