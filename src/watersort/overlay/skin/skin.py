"""Draws the screenshot's tubes with other contents."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from math import dist

import cv2
import numpy as np

from watersort.formats.names import Rgb
from watersort.overlay.paint import canvas
from watersort.overlay.paint.canvas import Pixels
from watersort.overlay.skin.air import Air
from watersort.overlay.skin.icons import Icons
from watersort.overlay.skin.samples import Floats, Samples, alike, near
from watersort.overlay.skin.shading import fill_hull, fit_shading
from watersort.puzzle.board import HIDDEN

FRINGE = 3
"""Pixels round the liquid that are redrawn with it, because its colour bleeds into them."""
MAX_SURFACE_LIGHT = 0.35
"""With more, the top of a liquid would not be seen as the same colour."""
VISIBLE = 40
"""A pixel that is this far off in some channel looks wrong."""
MAX_WRONG_SHARE = 0.15
"""Of a tube's liquid. Bubbles and confetti are not copied, and take up to this much."""
STROKE_WEIGHT = 1 / 3
"""Nor are captions, whose thin strokes count for less than a blot."""
MAX_MISSING_WALL = 0.5
MAX_STAIN = 0.03
"""Of a cell's area."""


class Skin:
    def __init__(
        self, samples: Samples, pictured: list[int], colours: Mapping[str, Rgb], *, balls: bool
    ) -> None:
        """`pictured` gives each sample's index among the screenshot's tubes."""
        self._samples, self._pictured, self._colours = samples, pictured, colours
        self._shading = fit_shading(samples, balls=balls)
        self._icons = Icons(samples, self._shading, balls=balls)
        self._air = Air(samples)
        inside = self._shading.inside
        fringe = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * FRINGE + 1,) * 2)
        redrawn = np.asarray(cv2.dilate(inside, fringe), np.uint8)
        liquid = redrawn.copy()
        if balls:  # they cast shadows
            fill_hull(redrawn, redrawn)
            redrawn = np.asarray(cv2.dilate(redrawn, fringe), np.uint8)
        rise = 2 * FRINGE + round(samples.sag.max())  # the surface is soft, and may be behind the lip
        redrawn[:-rise] = np.maximum(redrawn[:-rise], redrawn[rise:])
        # With no empty tube to copy, the walls at the foot must stay the tube's own.
        redrawn[self._air.lowest :] = cv2.dilate(inside, np.ones((3, 3), np.uint8))[self._air.lowest :]
        self._redrawn: Pixels = redrawn
        """1 at the pixels of a patch that are replaced."""
        self._liquid: Pixels = np.asarray(np.minimum(liquid, redrawn), np.uint8)
        self._full: dict[str, Pixels] = {}
        self._emptied: dict[int, Pixels] = {}

    def can_paint(self, pictured: int) -> bool:
        """Not a covered tube, nor an empty vessel that lacks the walls of the others."""
        if pictured not in self._pictured:
            return False
        index = self._pictured.index(pictured)
        if self._samples.tubes[index].layers:
            return True
        rows = np.s_[self._samples.rows(len(self._samples.tubes[index].cells) - 1).start :]
        air, patch = self._air.in_tube(index)[rows], self._samples.patches[index, rows]
        ground = np.median(air[:, [0, -1]], axis=(0, 1))
        walls = ~near(air, ground, VISIBLE)
        missing = walls & near(patch, ground, VISIBLE // 2)
        return bool(np.count_nonzero(missing) <= MAX_MISSING_WALL * np.count_nonzero(walls))

    def paint(self, pixels: Pixels, left: int, top: int, pictured: int, layers: Sequence[str]) -> None:
        """Give a tube these layers, on the part of the screenshot that starts at `left` and `top`."""
        index = self._pictured.index(pictured)
        x, y = self._samples.origins[index]
        canvas.copy(pixels, self._draw(index, layers), x - left, y - top, self._redrawn)

    def _draw(self, index: int, layers: Sequence[str]) -> Pixels:
        """The patch of one of the screenshot's tubes, holding these layers."""
        samples = self._samples
        own, patch = samples.tubes[index].layers, samples.patches[index]
        if tuple(layers) == own:
            return np.asarray(patch)
        drawn = self._rebuilt(index, layers)
        kept = next(i for i, (a, b) in enumerate(zip((*own, 0), (*layers, 1), strict=False)) if a != b)
        hidden = max((i + 1 for i in range(kept) if own[i] == HIDDEN), default=0)
        if hidden:  # they have not moved, and the shading is not theirs
            _blend(drawn, patch, samples.below(hidden, lift=-FRINGE))
        return drawn

    def is_clean(self) -> bool:
        """Whether the screenshot's tubes lose all their liquid when emptied, and come back when filled."""
        if self._shading.inside[:, [0, -1]].any():
            return False  # some liquid is beyond the patches
        filled = [index for index, tube in enumerate(self._samples.tubes) if tube.layers]
        return all(self._comes_back(index) and not self._is_stained(index) for index in filled)

    def _comes_back(self, index: int) -> bool:
        layers = self._samples.tubes[index].layers
        real, drawn = map(_smoothed, (self._samples.patches[index], self._rebuilt(index, layers)))
        solid = self._liquid[self._samples.rows(len(layers) - 1).start :]
        wrong = ~alike(real, drawn, VISIBLE)[:, self._samples.columns]
        square = np.ones((max(3, int(self._samples.unit / 4)),) * 2, np.uint8)
        blots = np.count_nonzero(cv2.morphologyEx(wrong.astype(np.uint8), cv2.MORPH_OPEN, square))
        area = blots + STROKE_WEIGHT * (np.count_nonzero(wrong) - blots)
        return bool(area <= MAX_WRONG_SHARE * np.count_nonzero(solid))

    def _is_stained(self, index: int) -> bool:
        """Whether the emptied tube still shows its top unit's colour above, or its bottom unit's below."""
        samples, air = self._samples, self._air.in_tube(index)
        top, stained = len(samples.tubes[index].layers) - 1, 0
        for level, rows in ((top, np.s_[: samples.rows(top).stop]), (0, np.s_[samples.rows(0).start :])):
            colour, emptied = samples.colours[index, level], self._empty(index)[rows, samples.columns]
            if np.abs(colour - self._air.colour).max() > VISIBLE:
                coloured = near(emptied, colour, VISIBLE)
                stained += int(
                    np.count_nonzero(coloured & ~alike(emptied, air[rows, samples.columns], VISIBLE))
                )
        return stained > MAX_STAIN * samples.unit * int(samples.columns.stop - samples.columns.start)

    def _rebuilt(self, index: int, layers: Sequence[str]) -> Pixels:
        samples = self._samples
        drawn, top = self._empty(index).copy(), len(layers)
        if not top:
            return drawn
        if top < samples.levels and self._surface_light is not None:
            self._surface(drawn, layers[-1], top, self._surface_light)
        for level in range(top, 0, -1):
            if level == top or layers[level - 1] != layers[level]:
                self._fill(drawn, self._full_of(layers[level - 1]), level)
        return drawn

    def _fill(self, drawn: Pixels, liquid: Pixels, level: int) -> None:
        """Paint all below this boundary. Only the rows that it crosses need blending."""
        band = self._samples.band(level)
        _blend(drawn[band], liquid[band], self._samples.filled_below[level][band] * self._liquid[band])
        canvas.copy(drawn, liquid[band.stop :], 0, band.stop, self._liquid[band.stop :])

    def _empty(self, index: int) -> Pixels:
        if index not in self._emptied:
            samples, fill = self._samples, len(self._samples.tubes[index].layers)
            self._emptied[index] = patch = samples.patches[index].copy()
            if fill:
                rows = np.s_[max(0, round(samples.edges[fill] - samples.unit / 3 - 2 * samples.sag.max())) :]
                cv2.copyTo(self._air.in_tube(index)[rows], self._redrawn[rows], patch[rows])
        return self._emptied[index]

    def _surface(self, drawn: Pixels, name: str, fill: int, light: float) -> None:
        samples, rgb = self._samples, self._rgb(name)
        rows = samples.band(fill, lift=2 * float(samples.sag.max()))
        share = samples.below(fill, lift=2 * samples.sag)[rows] * self._shading.inside[rows]
        _blend(drawn[rows], self._shading.full_of(rgb + light * _headroom(rgb, light), rows), share)

    @cached_property
    def _surface_light(self) -> float | None:
        """How far the top of a liquid is from its side towards white or, if negative, towards black.

        It shows, as an ellipse, only in a game that is seen from above. None in any other.
        """
        samples, lights, votes = self._samples, [], 0
        if samples.sag.max() <= FRINGE:
            return None
        for index, tube in enumerate(samples.tubes):
            fill = len(tube.layers)
            far_half = samples.below(fill, lift=2 * samples.sag) > samples.below(fill, lift=samples.sag)
            if far_half.any():
                top, side = (
                    np.median(samples.patches[index][far_half], axis=0),
                    samples.colours[index, fill - 1],
                )
                votes += 1 if dist(top, side) < dist(top, self._air.colour) else -1
                change = float((top - side).sum())
                lights.append(change / (_headroom(side, change).sum() + 1))
        return float(np.clip(np.median(lights), -MAX_SURFACE_LIGHT, MAX_SURFACE_LIGHT)) if votes > 0 else None

    def _rgb(self, name: str) -> Floats:
        seen = [self._samples.colours[cell] for cell in self._samples.cells_of(name)]
        return np.asarray(np.median(seen, axis=0) if seen else self._colours[name], np.float32)

    def _full_of(self, name: str) -> Pixels:
        if name not in self._full:
            self._full[name] = tube = canvas.posterized(self._shading.full_of(self._rgb(name)))
            if self._samples.cells_of(name):
                self._icons.paste(tube, name)
            else:
                self._icons.erase(tube, self._colours[name])
        return self._full[name]


def _headroom(rgb: Floats, change: float) -> Floats:
    """How far each channel can go in the direction of this change."""
    return 255 - rgb if change > 0 else rgb


def _smoothed(pixels: Pixels) -> Pixels:
    return np.asarray(cv2.blur(pixels, (3, 3)), np.uint8)


def _blend(pixels: Pixels, paint: Pixels, share: Floats) -> None:
    cv2.blendLinear(paint, pixels, share, 1 - share, pixels)
