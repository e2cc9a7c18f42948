"""What a unit's colour does not explain is copied from a cell of that colour: an icon, a pattern, a ball."""

import cv2
import numpy as np

from watersort.overlay.paint import canvas
from watersort.overlay.paint.canvas import Pixels
from watersort.overlay.skin.samples import Samples
from watersort.overlay.skin.shading import SEAM, Shading
from watersort.puzzle.board import HIDDEN

UNEXPLAINED = 26
"""A pixel this far from the shading, in most cells of one colour, belongs to that colour's icon."""
MIN_ICON = 0.02
"""The share of a cell that an icon takes at least."""
RIM = 3
"""Pixels this near a wall or another unit say nothing: they are rarely aligned exactly."""
BALL_RIM = 2
"""How far a ball's outline may reach beyond its colour."""


class Icons:
    """A tile is one unit high and as wide as a patch."""

    def __init__(self, samples: Samples, shading: Shading, *, balls: bool) -> None:
        self._samples, self._balls = samples, balls
        self._height = min(round(samples.unit), samples.shape[0])
        self._tops = [samples.tile_top(level, self._height) for level in range(samples.levels)]
        self._room = np.zeros(samples.shape, np.uint8)
        """Where an icon can be."""
        if balls:
            self._room[:] = cv2.dilate(shading.inside, _disc(BALL_RIM))
        else:
            self._room[:] = cv2.erode(shading.inside, _disc(RIM))
        self._zone = self._whole_tile(0) if balls else self._find_zone(shading)

    def paste(self, tube: Pixels, name: str) -> None:
        """Put this colour's icon in every cell of the tube."""
        zone = self._whole_tile(RIM) if name == HIDDEN and not self._balls else self._zone
        if zone.any():
            index, level = self._typical_cell(name)
            tile = self._tile(self._samples.patches[index], level)
            self._repeat(tube, tile, zone & self._tile(self._room, level))

    def erase(self, tube: Pixels, rgb: tuple[int, int, int]) -> None:
        """For a colour that the screenshot lacks: paint over what the shading kept of the others' icons."""
        if self._zone.any() and not self._balls:
            self._repeat(tube, canvas.blank(tube.shape[1], self._height, rgb), self._zone)

    def _repeat(self, tube: Pixels, tile: Pixels, zone: Pixels) -> None:
        for level, top in enumerate(self._tops):
            mask = 255 * (zone if self._balls else zone & self._tile(self._room, level))
            canvas.stamp(tube, np.asarray(cv2.blur(mask, (3, 3)), np.uint8), 0, top, tile)

    def _tile(self, patch: np.ndarray, level: int) -> np.ndarray:
        return patch[self._tops[level] : self._tops[level] + self._height]

    def _whole_tile(self, rim: int) -> Pixels:
        zone = np.zeros((self._height, self._samples.shape[1]), np.uint8)
        rim += round(np.abs(self._samples.sag).max() / 2)
        zone[rim : self._height - rim] = 1
        return zone

    def _find_zone(self, shading: Shading) -> Pixels:
        """The part of a tile that holds every colour's icon."""
        names = {name for tube in self._samples.tubes for name in tube.layers} - {HIDDEN}
        # One cell of each level: the liquid's surface or a caption may upset all those of one level.
        groups = [{level: index for index, level in self._samples.cells_of(name)} for name in names]
        zone, errors = np.zeros_like(self._whole_tile(0)), shading.errors > UNEXPLAINED
        errors &= self._room > 0
        middle = self._whole_tile(round(SEAM * self._samples.unit))  # waves and seams are no icons
        for cells in [cells for cells in groups if len(cells) > 1] or groups:
            votes = sum(self._tile(errors[index], level).view(np.uint8) for level, index in cells.items())
            icon = (votes > len(cells) / 2) & middle
            if icon.sum() > MIN_ICON * icon.size:
                zone |= icon
        if zone.any():
            cv2.fillConvexPoly(zone, cv2.convexHull(cv2.findNonZero(zone)), (1,))
            if np.array_equal(zone.any(axis=1), middle.any(axis=1)):  # a pattern goes on to the boundaries
                zone[:] = zone.any(axis=0)
        return np.asarray(cv2.dilate(zone, _disc(RIM)), np.uint8) & self._whole_tile(1)

    def _typical_cell(self, name: str) -> tuple[int, int]:
        """The cell most like the others of its colour, among those that the glass does not narrow."""
        cells = self._samples.cells_of(name)
        areas = [int(self._tile(self._room, level).sum()) for _, level in cells]
        cells = [cell for cell, area in zip(cells, areas, strict=True) if area >= 0.95 * max(areas)][:8]
        tiles = [self._tile(self._samples.patches[index], level) for index, level in cells]
        distances = [sum(cv2.norm(tile, other, cv2.NORM_L1) for other in tiles) for tile in tiles]
        return cells[int(np.argmin(distances))]


def _disc(radius: int) -> Pixels:
    return np.asarray(cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius + 1,) * 2), np.uint8)
