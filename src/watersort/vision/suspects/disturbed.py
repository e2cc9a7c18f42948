"""Tubes that were found but cannot be trusted: being poured into, cut, partly covered or faded."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from watersort.puzzle.board import Tube
from watersort.vision.arrays import Flags, length
from watersort.vision.canvas import WIDTH, Canvas
from watersort.vision.grid import Grid
from watersort.vision.places import Fit, Place
from watersort.vision.suspects.fading import faded_tubes
from watersort.vision.suspects.signs import Sign, Suspect
from watersort.vision.suspects.surroundings import Surroundings
from watersort.vision.tubes import SHOWS, SOLID

STREAM = 24.0  # the Lab distance from both its sides at which a stream shows
HEADLESS = 0.65  # the share of its head that a tube without a cork may lack, against the usual one
LEVEL = WIDTH / 5  # px within which tubes stand level, or in step


def disturbed_tubes(
    around: Surroundings, fits: list[Fit], tubes: Sequence[Tube], grid: Grid
) -> Iterator[Suspect]:
    """`tubes` is what was read at each fit."""
    places = [fit.place for fit in fits]
    streams = _streams(around.canvas, places)
    faded = faded_tubes(around.canvas, places, tubes, grid)
    uncorked = [fit for fit, tube in zip(fits, tubes, strict=True) if tube.run < tube.capacity] or fits
    for fit, tube, has_stream, is_faded in zip(fits, tubes, streams, faded, strict=True):
        row = next(row for row in around.rows if fit.place in row)
        out_of_step = fit.whole < SOLID and _out_of_step(fit.place, row)
        if has_stream:
            yield Suspect(Sign.POURING, fit.place)
        elif around.overhang(fit.place) > WIDTH / 4:
            yield Suspect(Sign.CUT, fit.place)
        elif (
            out_of_step
            or _is_stump(around, fit, tube, row, grid.unit)
            or _has_unsure_top(around, fit, tube, uncorked, grid.unit)
        ):
            yield Suspect(Sign.COVERED, fit.place)
        elif is_faded:
            yield Suspect(Sign.FADED, fit.place)
    # Games put a slot at the end of a row. One between tubes is more likely a tube under a cover.
    for row in around.rows:
        real = [index for index, place in enumerate(row) if place in places] or [0]
        yield from (Suspect(Sign.COVERED, place) for place in row[real[0] : real[-1]] if place not in places)


def _streams(canvas: Canvas, places: list[Place]) -> Flags:
    """Which tubes have a thin stream running down through their mouths."""
    xs = np.array([place.axis + np.arange(-WIDTH // 2, WIDTH // 2 + 1) for place in places])
    depths = WIDTH * np.array([-0.45, -0.35, -0.25, -0.15, 0.25, 0.35])
    lab = canvas.lab(xs[:, None], np.array([place.top + depths for place in places])[..., None])
    reach = WIDTH // 6
    centre, left, right = lab[:, :, reach:-reach], lab[:, :, : -2 * reach], lab[:, :, 2 * reach :]
    ridge = np.minimum(length(centre - left), length(centre - right)) - length(left - right) / 2
    steady = length(centre - centre[:, :1]).max(axis=1) < STREAM
    result: Flags = ((ridge.min(axis=1) > STREAM) & steady).any(axis=1)
    return result


def _out_of_step(place: Place, row: list[Place]) -> bool:
    spaces = np.diff([each.left for each in row])
    own = spaces[max(0, row.index(place) - 1) : row.index(place) + 1]
    return len(spaces) > 1 and bool(np.abs(own - np.median(spaces)).max() > LEVEL)


def _has_unsure_top(around: Surroundings, fit: Fit, tube: Tube, uncorked: list[Fit], unit: float) -> bool:
    """Whether its head is missing, or its height rests on little: no count checks heights that differ."""
    if tube.run == tube.capacity > 1:
        return False
    place = fit.place
    others = [other.height for other in around.taken if other != place]
    odd = place.height not in others
    if (odd or tube.layers) and fit.head < np.median([each.head for each in uncorked]) - HEADLESS:
        return True
    if place.height > max(others) + 2.5 * unit:
        return True
    above = replace(place, top=place.top - WIDTH // 3, height=WIDTH // 4)
    goes_on = not around.touches(above, slack=0) and around.covered(above, 2).all()
    if len({*others, place.height}) > 2:
        return bool(goes_on or fit.stretches[:2].min() < SHOWS)
    return bool(goes_on and odd)


def _is_stump(around: Surroundings, fit: Fit, tube: Tube, row: list[Place], unit: float) -> bool:
    """Whether a tube of another height may be a usual one, with the rest of it out of sight."""
    place, missing = fit.place, around.outline.height - fit.place.height
    if not missing:
        return False
    if around.overhang(place) > -2 or abs(missing / unit - round(missing / unit)) > 0.3:
        return True
    if tube.run == tube.capacity and len({each.height for each in around.taken}) > 2:
        return False  # what lies above it is a cork
    if missing > 0 and around.fit(around.shifted(place, 0)).head > max(SHOWS, fit.head):
        return True
    rest = [replace(place, top=place.top - missing, height=missing)]
    if not any(abs(other.bottom - place.bottom) < LEVEL for other in row if other.height != place.height):
        few = np.mean([each.height != around.outline.height for each in around.taken]) < 1 / 3
        if fit.foot < SOLID or (few and tube.layers):
            return True
        rest.append(replace(rest[0], top=place.bottom))
    clear = [part for part in rest if missing > 0 and not around.touches(part) and not around.is_cut(part)]
    return any(around.covered(part, 6).mean() > 0.4 for part in clear)
