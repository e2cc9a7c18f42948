"""Draws the game's tube with any contents, anywhere.

Games light every liquid alike, so each column of a tube is its colour mixed with some share of white or
of black. What colour does not explain (an icon, a pattern, a ball, a question mark) is copied from a cell.
"""

from collections.abc import Mapping, Sequence

import cv2
import numpy as np

from watersort.formats.names import Rgb
from watersort.overlay.layout.places import least_pitch
from watersort.overlay.layout.stage import Slot
from watersort.overlay.paint import canvas
from watersort.overlay.paint.canvas import Pixels, Sprite
from watersort.overlay.paint.theme import Liquid
from watersort.overlay.skin.samples import Floats, TubePatches, take_samples
from watersort.overlay.skin.vessel import empty_vessel, fill_hull, find_inside
from watersort.puzzle.board import HIDDEN, Board, Rules, Tube

MAX_SIZE_RATIO = 1.5
"""Tubes whose widths or units differ more are not copies of one drawing."""
MIN_CELL = 12
"""A cell that is fewer pixels high or wide has too little to copy."""
VISIBLE = 40
"""A pixel that is this far off in some channel looks wrong."""
MIN_WALL_CONTRAST = 25
"""Fainter glass cannot be seen in a small panel, where an empty tube would vanish."""
MIN_ICON = 0.05
"""The share of a cell's middle that an icon takes at least."""
SEAM = 0.14
"""This share of a cell at its top and at its bottom may show a wave, a seam or the next unit."""
MAX_WRONG_SHARE = 0.27
"""How much of a tube's liquid may look wrong: bubbles, curved surfaces and captions are not copied."""


def learn_skin(
    pixels: Pixels,
    seen: Sequence[tuple[Slot, Tube]],
    board: Board,
    liquids: Mapping[str, Liquid],
    ground: Rgb,
) -> "Skin | None":
    """The skin of the tubes that `pixels` show in these slots. None unless it can draw `board` cleanly."""
    # A fixed tube's clay would pass for glass or liquid, so use one only if no other shows an empty cell.
    usable = [(slot, tube) for slot, tube in seen if not (tube.covered or tube.fixed)]
    if not any(tube.room for _, tube in usable):
        usable += [(slot, tube) for slot, tube in seen if tube.fixed and not (tube.layers or tube.covered)]
    shown = {name for _, tube in usable for name in tube.layers}
    if not shown - {HIDDEN} or (board.has_hidden and HIDDEN not in shown):
        return None
    for lengths in zip(*((slot.glass.width, slot.cells[-1].height) for slot, _ in usable), strict=True):
        if min(lengths) < MIN_CELL or max(lengths) > MAX_SIZE_RATIO * min(lengths):
            return None
    tallest = board.largest
    if not any(tube.capacity == tallest and tube.room and tube.capacity > tube.fixed for _, tube in usable):
        return None
    balls = board.rules is Rules.BALLS
    samples = take_samples(pixels, usable, least_pitch([slot.glass for slot, _ in seen]))
    inside = find_inside(samples, balls=balls)
    if not all(inside[rows].any() for rows in samples.rows):
        return None
    skin = Skin(samples, inside, liquids, ground, balls=balls)
    return skin if skin.wall_contrast >= MIN_WALL_CONTRAST and skin.wrong_share() <= MAX_WRONG_SHARE else None


class Skin:
    def __init__(
        self, samples: TubePatches, inside: Pixels, liquids: Mapping[str, Liquid], ground: Rgb, *, balls: bool
    ) -> None:
        self._samples, self._inside, self._liquids, self._balls = samples, inside, liquids, balls
        hollow = inside.copy()
        if balls:
            fill_hull(hollow, inside)
        self._empty = empty_vessel(samples, hollow, ground)
        body = self._empty[samples.rows[-1].start : samples.rows[0].stop].astype(int)
        self.wall_contrast = float(np.median(np.abs(body - ground).max(axis=(1, 2))))
        own = (self._empty != ground).any(axis=2) | (hollow > 0)
        between = np.logical_or.accumulate(own, 1) & np.logical_or.accumulate(own[:, ::-1], 1)[:, ::-1]
        self._silhouette = between * np.uint8(255)
        wet = cv2.dilate(inside, np.ones((3, 3), np.uint8)) if balls else inside
        self._wet = np.asarray(cv2.GaussianBlur(wet * np.uint8(255), (3, 3), 0.6), np.uint8)

        # Only cells that the glass does not narrow are copied, unless a colour has no other.
        areas = np.array([inside[rows].sum() for rows in samples.rows])
        self._is_wide = areas >= 0.9 * areas.max()
        self._cells = [
            (i, level) for i, tube in enumerate(samples.tubes) for level in range(len(tube.layers))
        ]
        coloured = self._widest([cell for cell in self._cells if self._name(cell) != HIDDEN])
        middles = np.stack(
            [self._pixels(cell)[samples.unit // 4 : -samples.unit // 4 : 3] for cell in coloured]
        )
        profiles = np.median(middles, axis=1)
        self._light = _light(profiles, np.array([samples.colours[cell] for cell in coloured]))
        centre = np.s_[..., round(samples.anchor.x * 0.6) : round(samples.anchor.x * 1.4), :]
        uneven = np.abs(middles - profiles[:, None])[centre].max(axis=3) > VISIBLE
        self._has_icons = balls or np.median(uneven.mean(axis=(1, 2))) > MIN_ICON
        self._full: dict[str, Pixels] = {}

    def tube(self, slot: Slot, layers: Sequence[str]) -> Sprite:
        """A tube with these layers, scaled so that its cells are the slot's."""
        samples, capacity = self._samples, len(slot.cells)
        # A shorter tube is the tallest one with a stretch cut out of its top unit.
        spare = len(samples.rows) - capacity
        pixels, mask = self._filled([*layers, *list(layers[capacity - 1 :]) * spare]), self._silhouette
        start, stop = (samples.rows[level].start + samples.unit // 2 for level in (-1, capacity - 1))
        if spare:
            pixels, mask = (np.delete(part, np.s_[start:stop], 0) for part in (pixels, mask))

        anchor, floor = samples.anchor, slot.cells[0].bottom
        across, down = (
            slot.glass.width / anchor.width,
            (floor - slot.cells[-1].top) / capacity / anchor.height,
        )
        size = max(1, round(pixels.shape[1] * across)), max(1, round(len(pixels) * down))
        left, top = slot.glass.x - anchor.x * across, floor - (anchor.bottom - stop + start) * down
        return Sprite(round(left), round(top), canvas.resized(pixels, size), canvas.resized(mask, size))

    def wrong_share(self) -> float:
        """How much of a typical tube's liquid looks wrong, when it is drawn with its own layers."""
        shares = []
        for tube, patch in zip(self._samples.tubes, self._samples.patches, strict=True):
            if tube.layers:
                rows = np.s_[self._samples.rows[len(tube.layers) - 1].start :]
                errors = cv2.absdiff(patch[rows], self._filled(tube.layers)[rows])
                right = cv2.inRange(cv2.blur(errors, (3, 3)), np.zeros(3), np.full(3, VISIBLE, float))
                shares.append(1 - cv2.mean(right, self._inside[rows])[0] / 255)
        return float(np.median(shares))

    def _filled(self, layers: Sequence[str]) -> Pixels:
        drawn, bottom = self._empty.copy(), len(self._empty)
        for name, rows in zip(layers, self._samples.rows, strict=False):
            drawn[rows.start : bottom], bottom = self._full_of(name)[rows.start : bottom], rows.start
        return drawn

    def _full_of(self, name: str) -> Pixels:
        """The tube with this unit at every level."""
        if name not in self._full:
            tile = self._tile(name)
            units = np.repeat(tile[-1:], len(self._empty), axis=0)
            for rows in self._samples.rows:
                units[rows] = tile
            self._full[name] = self._empty.copy()
            canvas.stamp(self._full[name], self._wet, 0, 0, units)
        return self._full[name]

    def _tile(self, name: str) -> Pixels:
        samples, cells = self._samples, [cell for cell in self._cells if self._name(cell) == name]
        if cells and (self._has_icons or name == HIDDEN):
            tiles = [self._pixels(cell) for cell in self._widest(cells)[:8]]
            typical = min(tiles, key=lambda tile: sum(cv2.norm(tile, other, cv2.NORM_L1) for other in tiles))
            seam = 0 if self._balls else round(SEAM * samples.unit)
            return np.pad(typical[seam : samples.unit - seam], ((seam, seam), (0, 0), (0, 0)), "edge")
        rgb = np.median([samples.colours[cell] for cell in cells] or [self._liquids[name].rgb], axis=0)
        lit = rgb + self._light[:, None] * np.where(self._light[:, None] > 0, 255 - rgb, rgb)
        return np.repeat(lit.round().astype(np.uint8)[None], samples.unit, axis=0)

    def _widest(self, cells: list[tuple[int, int]]) -> list[tuple[int, int]]:
        return [(index, level) for index, level in cells if self._is_wide[level]] or cells

    def _name(self, cell: tuple[int, int]) -> str:
        return self._samples.tubes[cell[0]].layers[cell[1]]

    def _pixels(self, cell: tuple[int, int]) -> Pixels:
        return np.asarray(self._samples.patches[cell[0], self._samples.rows[cell[1]]])


def _light(profiles: Floats, colours: Floats) -> Floats:
    """For each column, how far the cells' pixels are from their colours towards white (1) or black (-1)."""
    change, total = (profiles - colours[:, None]).sum(axis=2), colours.sum(axis=1, keepdims=True)
    shares = change / (np.where(change > 0, 3 * 255 - total, total) + 1)
    return np.asarray(np.median(shares, axis=0).clip(-1, 1), np.float32)
