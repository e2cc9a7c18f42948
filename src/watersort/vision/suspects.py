"""Look for signs of a tube that was not found. The counts cannot: they say nothing about empty tubes."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise

import numpy as np

from watersort.vision.arrays import Flags, Floats, length, stretches
from watersort.vision.canvas import MARGIN, WIDTH, Canvas
from watersort.vision.outline import Outline
from watersort.vision.places import Fit, Place, measure, settle
from watersort.vision.slots import is_slot

CLEARLY = 0.55  # the share of its edges from which a piece of glass is taken for one
FOREIGN = 12.0  # the Lab distance from all of the background at which something lies on it
NEAR = 3 * WIDTH  # px: the widest space between two tubes or two rows
FADED = 0.5  # the share of the others' contrast below which a glass is faded


class Sign(Enum):
    POURING = auto()
    CUT = auto()
    COVERED = auto()
    GAP = auto()
    FADED = auto()


@dataclass(frozen=True)
class Suspect:
    sign: Sign
    place: Place


class Surroundings:
    """The board's rows, with any slots still in them, and the background that they stand on."""

    def __init__(self, canvas: Canvas, outline: Outline, rows: list[list[Place]]) -> None:
        self.canvas, self.outline, self.rows = canvas, outline, rows
        self.taken = [place for row in rows for place in row]
        xs = np.array([(place.left - 1, place.right) for place in self.taken])
        ys = np.array([np.linspace(place.top, place.bottom, 5) for place in self.taken])
        self.background = canvas.lab(xs[:, None], ys[..., None]).reshape(-1, 3)

    def suspects(self, pieces: list[Fit], shapes: Floats) -> list[Suspect]:
        """`shapes` are all the upright shapes of the picture, as rows of x, y, width, height."""
        ends = [fit for row in self.rows for fit in self._beside(row)]
        nearby = [fit for fit in pieces if self._is_near(fit.place)]
        found = []
        for fit, in_row in [(fit, True) for fit in ends] + [(fit, False) for fit in nearby]:
            if not self._is_free(fit.place) or fit.whole < 0.08:
                continue
            if is_slot(self.canvas, self.outline, fit, whole=False):
                self.taken.append(fit.place)
            elif self._partly_shown(fit, in_row):
                found.append(Suspect(Sign.COVERED, fit.place))
        found += [*self._vacancies(), *self._look_alikes(shapes)]
        distinct: list[Suspect] = []
        for suspect in found:
            if self._is_free(suspect.place) and not any(suspect.place.overlaps(s.place) for s in distinct):
                cut = self._outside(suspect.place)
                distinct.append(Suspect(Sign.CUT, suspect.place) if cut else suspect)
        return distinct

    def _is_free(self, place: Place) -> bool:
        return not any(place.overlaps(other) for other in self.taken)

    def _is_near(self, place: Place) -> bool:
        return any(place.overlaps(other, slack=-NEAR) for other in self.taken)

    def _outside(self, place: Place) -> bool:
        height, width = self.canvas.field.shape[:2]
        return min(place.left, place.top, width - place.right, height - place.bottom) < MARGIN - 2

    def _beside(self, row: list[Place]) -> Iterator[Fit]:
        """The best match in each free span of a row's line."""
        field, outline = self.canvas.field, self.outline
        edges = [row[0].left - NEAR - outline.width, *(x for p in row for x in (p.left, p.right))]
        edges.append(row[-1].right + NEAR + outline.width)
        top = int(np.median([place.bottom for place in row])) - outline.height
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            start, end = max(0, start - 1), min(field.shape[1], end + 1)
            sway = (end - start - outline.width) // 2
            if sway >= 0:
                left, at = settle(field, outline.field, start + sway, top, (sway, 1))
                yield measure(field, outline, Place(left, at, outline.width, outline.height))

    def _covered(self, place: Place, count: int) -> Flags:
        """For each of `count` stretches of rows, whether something lies there or the picture has ended."""
        ys = place.top + (np.arange(count) + 0.5) * place.height / count
        xs = place.axis + self.outline.body * np.linspace(-0.5, 0.5, 5)
        lab = self.canvas.lab(xs[None], ys[:, None])
        foreign = length(lab[:, :, None] - self.background).min(axis=2) > FOREIGN
        beyond = (ys < MARGIN) | (ys > len(self.canvas.field) - MARGIN)
        result: Flags = (foreign.mean(axis=1) > 0.5) | beyond
        return result

    def _partly_shown(self, fit: Fit, in_row: bool) -> bool:
        """Whether half of a glass shows, or an end of one with the rest covered. A button is neither."""
        sides = fit.stretches > CLEARLY
        shown = sides.all(axis=1)
        longest = max((end - start for start, end in stretches(shown)), default=0) / len(shown)
        one_side = sides.mean(axis=0).max() > 0.75 and fit.foot > CLEARLY / 4
        head, foot = shown[0] and fit.head > CLEARLY, shown[-1] and fit.foot > CLEARLY
        if (in_row or self._outside(fit.place)) and one_side:
            return True
        if (head and foot and in_row) or ((head or foot) and longest * fit.place.height > 1.6 * WIDTH):
            return True
        explained = (shown | self._covered(fit.place, len(shown))).mean() > 0.75
        return bool((head or foot) and explained and (in_row or self._in_line(fit.place)))

    def _in_line(self, place: Place) -> bool:
        """Whether a further row could stand here."""
        left, right = min(p.left for p in self.taken), max(p.right for p in self.taken)
        if not left - 3 <= place.left <= right - place.width + 3:
            return False
        feet = [int(np.median([each.bottom for each in row])) for row in self.rows]
        lines = [2 * feet[0] - feet[1], 2 * feet[-1] - feet[-2]] if len(feet) > 1 else [place.bottom]
        return min(abs(place.bottom - line) for line in lines) < WIDTH / 4

    def _vacancies(self) -> Iterator[Suspect]:
        """A gap in a row, or something lying where a lopsided row would go on."""
        middle = (min(p.left for p in self.taken) + max(p.left for p in self.taken)) / 2
        for row in self.rows:
            pitch = min((b.left - a.left for a, b in pairwise(row)), default=0)
            for before, after in pairwise(row):
                if after.left - before.left > 1.7 * pitch:
                    yield Suspect(Sign.GAP, self._shifted(before, pitch))
            lean = middle - (row[0].left + row[-1].left) / 2
            if pitch and abs(lean) > pitch / 3:
                place = self._shifted(row[-1], pitch) if lean > 0 else self._shifted(row[0], -pitch)
                if self._covered(place, 8).mean() > 0.7:
                    yield Suspect(Sign.COVERED, place)

    def _shifted(self, place: Place, across: int) -> Place:
        return Place(
            place.left + across, place.bottom - self.outline.height, place.width, self.outline.height
        )

    def _look_alikes(self, shapes: Floats) -> Iterator[Suspect]:
        """Things about a tube's size that stand with the tubes: curtains, or a glass of another shape."""
        scale = shapes[:, 2:] / (self.outline.body, self.outline.height)
        for x, y, width, height in shapes[((scale > 0.7) & (scale < (1.7, 1.35))).all(axis=1)]:
            place = Place(round(x), round(y), round(width), round(height))
            clear = not any(place.overlaps(other, slack=-2) for other in self.taken)
            if clear and self._is_near(place) and self._covered(place, 8).mean() > 0.7:
                yield Suspect(Sign.COVERED, place)


def pouring_into(canvas: Canvas, places: list[Place]) -> list[Suspect]:
    """Tubes with a thin stream running down through their mouths."""
    xs = np.array([place.axis + np.arange(-WIDTH // 2, WIDTH // 2 + 1) for place in places])
    ys = np.array(
        [place.top + WIDTH * np.array([-0.45, -0.35, -0.25, -0.15, 0.25, 0.35]) for place in places]
    )
    lab = canvas.lab(xs[:, None], ys[..., None])
    reach = WIDTH // 6
    centre, left, right = lab[:, :, reach:-reach], lab[:, :, : -2 * reach], lab[:, :, 2 * reach :]
    ridge = np.minimum(length(centre - left), length(centre - right)) - length(left - right) / 2
    steady = length(centre - centre[:, :1]).max(axis=1) < 2 * FOREIGN
    streams = (ridge.min(axis=1) > 2 * FOREIGN) & steady
    return [Suspect(Sign.POURING, place) for place, at in zip(places, streams, strict=True) if at.any()]


def faded(canvas: Canvas, outline: Outline, places: list[Place], empty: Flags) -> list[Suspect]:
    """Empty tubes whose glass is much fainter than the others', which is how games show a locked one."""
    xs = np.array([np.arange(place.left - 1, place.right + 1) for place in places])
    ys = np.array([place.top + np.arange(-1, WIDTH // 5) for place in places])
    mouths = canvas.lab(xs[:, None], ys[..., None]).reshape(len(places), -1, 3)
    contrast = np.sort(length(mouths - mouths[:, :1]), axis=1)[:, -WIDTH // 3]
    faint = (
        empty
        & (contrast < FADED * np.median(contrast))
        & (contrast < FADED * contrast[empty].max(initial=0) if empty.sum() > 1 else True)
    )
    return [Suspect(Sign.FADED, place) for place, is_faint in zip(places, faint, strict=True) if is_faint]
