"""Look for signs of a tube that was not found. The counts cannot: they say nothing about empty tubes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import pairwise

import cv2
import numpy as np

from watersort.board import Tube
from watersort.vision.arrays import Flags, Floats, length, stretches
from watersort.vision.canvas import MARGIN, WIDTH, Canvas
from watersort.vision.grid import Grid
from watersort.vision.outline import Outline
from watersort.vision.places import Fit, Place, measure, runs_on, settle
from watersort.vision.slots import is_slot
from watersort.vision.tubes import NEAR, SOLID

CLEARLY = 0.55  # the share of its edges from which a piece of glass is taken for one
SAME = 5.0  # the Lab distance within which a patch is of a liquid's very colour
TRACE = 0.08  # the share below which nothing of a glass is there
FOREIGN = 12.0  # the Lab distance from all of the background at which something lies on it
COMMON = 6  # of ten samples beside each tube, how many make a colour the background's and not a cover's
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
        self.pitch = min([NEAR, *(b.left - a.left for row in rows for a, b in pairwise(row))])
        xs = np.array([(place.left - 1, place.right) for place in self.taken])
        ys = np.array([np.linspace(place.top, place.bottom, 5) for place in self.taken])
        self.background = canvas.lab(xs[:, None], ys[..., None]).reshape(-1, 3)

    def suspects(self, pieces: list[Fit], shapes: Floats) -> list[Suspect]:
        """`shapes` are all the upright shapes of the picture, as rows of x, y, width, height."""
        ends = [fit for row in self.rows for fit in [*self._beside(row), *map(self._fit, self._next_in(row))]]
        ends = [fit for fit in ends if fit.whole > TRACE and self._is_free(fit.place)]
        nearby = [fit for fit in pieces if self._is_free(fit.place) and self._is_near(fit.place)]
        slots = [fit.place for fit in ends if is_slot(self.canvas, self.outline, fit)]
        found = []
        for fit, in_row in [(fit, True) for fit in ends] + [(fit, False) for fit in nearby]:
            if self._partly_shown(fit, in_row) and not (all if in_row else any)(
                runs_on(self.canvas.field, fit.place)
            ):
                if is_slot(self.canvas, self.outline, fit):
                    slots.append(fit.place)
                else:
                    found.append(Suspect(Sign.COVERED, fit.place))
        sure = [each.place for each in found if self._fit(each.place).whole > 0.3]
        self.taken += [slot for slot in slots if not any(map(slot.overlaps, sure))]
        found += [*self._vacancies(), *self._look_alikes(shapes)]
        distinct: list[Suspect] = []
        for suspect in found:
            if self._is_free(suspect.place) and not any(suspect.place.overlaps(s.place) for s in distinct):
                cut = self._outside(suspect.place)
                distinct.append(Suspect(Sign.CUT, suspect.place) if cut else suspect)
        return distinct

    def misfits(self, tubes: list[Fit], unit: float) -> list[Suspect]:
        """Tubes that were found but are cut, out of step, or of a height that a cover may explain."""
        found = []
        for fit in tubes:
            if self._overhang(fit.place) > WIDTH / 4:
                found.append(Suspect(Sign.CUT, fit.place))
            elif self._is_stump(fit.place, unit) or (fit.whole < SOLID and self._out_of_step(fit.place)):
                found.append(Suspect(Sign.COVERED, fit.place))
        return found

    def spilt(self, liquids: Floats) -> list[Suspect]:
        """Patches of the board's own colours that lie in a row, but in none of its tubes."""
        liquids = liquids[(length(liquids[:, None] - self.background) < 2 * FOREIGN).mean(axis=1) < 0.25]
        step, found = WIDTH // 7, []
        for row in self.rows if len(liquids) else ():
            xs = np.arange(
                max(MARGIN, row[0].left - 2 * WIDTH),
                min(self.canvas.field.shape[1] - MARGIN, row[-1].right + 2 * WIDTH),
                step,
            )
            ys = np.arange(min(place.top for place in row), max(place.bottom for place in row), step)
            outside = np.ones((len(ys), len(xs)), bool)
            for place in self.taken:
                rows, columns = (
                    np.searchsorted(ys, (place.top, place.bottom)),
                    np.searchsorted(xs, (place.left - 1, place.right + 1)),
                )
                outside[slice(*rows), slice(*columns)] = False
            wet = np.zeros(outside.shape, np.uint8)
            wet[outside] = (
                length(self.canvas.lab(xs[None], ys[:, None])[outside][:, None] - liquids).min(axis=1) < SAME
            )
            wet = cv2.erode(wet, np.ones((3, 4), np.uint8), borderValue=[0])
            for x, y, width, height, _ in cv2.connectedComponentsWithStats(wet)[2][1:].tolist():
                if height < len(ys) - 3:  # a colour that runs past the whole row is a frame's
                    found.append(
                        Suspect(
                            Sign.COVERED,
                            Place(
                                int(xs[x]) - step, int(ys[y]) - step, (width + 2) * step, (height + 2) * step
                            ),
                        )
                    )
        return found

    def enclosed_slots(self, tubes: list[Place]) -> list[Suspect]:
        """Games put a slot at the end of a row. One between tubes is more likely a tube under a cover."""
        found = []
        for row in self.rows:
            real = [index for index, place in enumerate(row) if place in tubes] or [0]
            found += [Suspect(Sign.COVERED, place) for place in row[real[0] : real[-1]] if place not in tubes]
        return found

    def _row_of(self, place: Place) -> list[Place]:
        return next(row for row in self.rows if place in row)

    def _out_of_step(self, place: Place) -> bool:
        row = self._row_of(place)
        spaces = np.diff([each.left for each in row])
        own = spaces[max(0, row.index(place) - 1) : row.index(place) + 1]
        return len(spaces) > 1 and bool(np.abs(own - np.median(spaces)).max() > WIDTH / 5)

    def _is_stump(self, place: Place, unit: float) -> bool:
        missing = self.outline.height - place.height
        if not missing:
            return False
        if self._overhang(place) > -2 or abs(missing / unit - round(missing / unit)) > 0.3:
            return True
        rest = [replace(place, top=place.top - missing, height=missing)]
        if not any(
            abs(other.bottom - place.bottom) < WIDTH / 5 for other in self._row_of(place) if other != place
        ):
            rest.append(replace(rest[0], top=place.bottom))
        return missing > 0 and any(
            self._covered(part, 6).mean() > 0.4
            for part in rest
            if self._is_free(part) and not self._outside(part)
        )

    def _is_free(self, place: Place) -> bool:
        return not any(place.overlaps(other) for other in self.taken)

    def _is_near(self, place: Place) -> bool:
        return any(place.overlaps(other, slack=-NEAR) for other in self.taken)

    def _overhang(self, place: Place) -> int:
        """How far the place reaches past the picture's edge."""
        height, width = self.canvas.field.shape[:2]
        return MARGIN - min(place.left, place.top, width - place.right, height - place.bottom)

    def _outside(self, place: Place) -> bool:
        return self._overhang(place) > 2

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
        sides = place.axis + self.outline.body * np.array([-0.5, 0.5])
        xs = np.linspace(*sides.clip(MARGIN, self.canvas.field.shape[1] - MARGIN), 5)
        lab = self.canvas.lab(xs[None], ys[:, None])
        foreign = (length(lab[:, :, None] - self.background) < FOREIGN).sum(axis=2) < COMMON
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
            return in_row or not self._is_grain(fit)
        if not (head or foot) or not (in_row or self._in_line(fit.place)):
            return False
        return bool((shown | self._covered(fit.place, len(shown))).mean() > 0.75)

    def _is_grain(self, fit: Fit) -> bool:
        """Whether the glass would fit about as well a little to either side, as it does on wood."""
        lefts = (fit.place.left + np.array([-1, 1]) * WIDTH // 4).clip(
            0, self.canvas.field.shape[1] - fit.place.width
        )
        beside = [
            measure(self.canvas.field, self.outline, replace(fit.place, left=int(left))) for left in lefts
        ]
        return min(each.whole for each in beside) > 0.55 * fit.whole

    def _in_line(self, place: Place) -> bool:
        """Whether a further row could stand here."""
        left, right = min(p.left for p in self.taken), max(p.right for p in self.taken)
        if not left - 3 <= place.left <= right - place.width + 3:
            return False
        feet = [int(np.median([each.bottom for each in row])) for row in self.rows]
        lines = [2 * feet[0] - feet[1], 2 * feet[-1] - feet[-2]] if len(feet) > 1 else [place.bottom]
        return min(abs(place.bottom - line) for line in lines) < WIDTH / 4

    def _vacancies(self) -> Iterator[Suspect]:
        """A gap in a row, or something lying where a row would go on if it is lopsided or runs off the picture."""
        middle = (min(p.left for p in self.taken) + max(p.left for p in self.taken)) / 2
        for row in self.rows:
            pitch = self._pitch(row)
            for before, after in pairwise(row):
                space = after.left - before.left
                between = self._shifted(before, space // 2)
                if space > 1.7 * pitch:
                    yield Suspect(Sign.GAP, self._shifted(before, pitch))
                elif space > 1.7 * self.pitch and self._covered(between, 8).mean() > 0.3:
                    yield Suspect(Sign.COVERED, between)
            lean = middle - (row[0].left + row[-1].left) / 2
            for place, side in zip(self._next_in(row), (-1, 1), strict=True):
                at_edge = 0 < self._overhang(place) < 0.75 * place.width and self._has_wall(place)
                if (side * lean > pitch / 3 or at_edge) and self._covered(place, 8).mean() > 0.4:
                    yield Suspect(Sign.COVERED, place)

    def _has_wall(self, place: Place) -> bool:
        fit = self._fit(place)
        return fit.stretches.mean(axis=0).max() > CLEARLY / 2 and not any(
            runs_on(self.canvas.field, fit.place)
        )

    def _pitch(self, row: list[Place]) -> int:
        return min((after.left - before.left for before, after in pairwise(row)), default=self.pitch)

    def _next_in(self, row: list[Place]) -> tuple[Place, Place]:
        return self._shifted(row[0], -self._pitch(row)), self._shifted(row[-1], self._pitch(row))

    def _shifted(self, place: Place, across: int) -> Place:
        height = self.outline.height
        return Place(place.left + across, place.bottom - height, place.width, height)

    def _fit(self, place: Place) -> Fit:
        left, top = settle(self.canvas.field, self.outline.field, place.left, place.top, (2, 2))
        return measure(self.canvas.field, self.outline, replace(place, left=left, top=top))

    def _look_alikes(self, shapes: Floats) -> Iterator[Suspect]:
        """Things about a tube's size that stand with the tubes: curtains, or a glass of another shape."""
        scale = shapes[:, 2:] / (self.outline.body, self.outline.height)
        shapes = shapes[((scale > 0.7) & (scale < (1.7, 1.35))).all(axis=1)]
        taken = np.array([(place.left, place.top, place.width, place.height) for place in self.taken])
        gaps = np.maximum(
            taken[:, :2] - (shapes[:, :2] + shapes[:, 2:])[:, None],
            shapes[:, None, :2] - taken[:, :2] - taken[:, 2:],
        )
        apart = gaps.max(axis=2).min(axis=1)
        for shape in np.rint(shapes[(apart >= 2) & (apart < NEAR)]).astype(int).tolist():
            if self._covered(Place(*shape), 8).mean() > 0.7:
                yield Suspect(Sign.COVERED, Place(*shape))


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


def faded(canvas: Canvas, places: list[Place], tubes: Sequence[Tube], grid: Grid) -> list[Suspect]:
    """Empty tubes whose glass is much fainter than the others', which is how games show a locked one."""
    levels = np.array([len(tube.layers) for tube in tubes])
    room = np.array([place.height for place in places]) - grid.line(levels) - 3
    corked = np.array([len(tube.layers) == tube.capacity and len(set(tube.layers)) == 1 for tube in tubes])
    bare = np.flatnonzero(((room > 2) & ~corked) | (levels == 0))  # a cork or liquid hides the glass
    if not len(bare):
        return []
    rows = np.arange(-1, min(WIDTH // 2, room[bare].min()))
    xs = np.array([np.arange(places[index].left - 1, places[index].right + 1) for index in bare])
    mouths = canvas.lab(xs[:, None], np.array([places[index].top + rows for index in bare])[..., None])
    contrast = np.sort(length(mouths - mouths[:, :1, :1]).reshape(len(bare), -1), axis=1)[:, -WIDTH // 3]
    faint = (levels[bare] == 0) & (contrast < FADED * np.sort(contrast)[len(bare) // 2])
    return [Suspect(Sign.FADED, places[index]) for index in bare[faint]]
