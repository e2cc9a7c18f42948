"""Reads a finished picture back, as a player would."""

from itertools import groupby

import numpy as np

from watersort.overlay.paint.theme import GOOD, choose_theme


def rgb_of(board, colour):
    return tuple(bytes.fromhex(board.colours[colour][1:]))


def count(pixels, rgb, tolerance=0):
    return int((np.abs(np.asarray(pixels, np.int16) - rgb).max(axis=-1) <= tolerance).sum())


def part(pixels, rect):
    left, top, right, bottom = rect.rounded()
    return np.asarray(pixels)[max(top, 0) : bottom, max(left, 0) : right]


def sections(sheet, reading):
    """What lies between the gutters: the heading, each panel under its caption, and the ending."""
    pixels = np.asarray(sheet)
    is_gutter = (pixels[:, ::8] == choose_theme(reading).gutter).all(axis=(1, 2))
    runs = (list(rows) for gutter, rows in groupby(range(len(pixels)), is_gutter.__getitem__) if not gutter)
    return [pixels[rows[0] : rows[-1] + 1] for rows in runs]


def on_stage(section, stage):
    """A section in the stage's own coordinates. The two end together."""
    return np.pad(section, ((stage.height, 0), (0, 0), (0, 0)))[-stage.height :]


def colours_in(pixels, board, rect, tolerance=0):
    """The board's colours of which the rectangle shows more than a speck."""
    area = part(pixels, rect)
    return {name for name in board.colours if count(area, rgb_of(board, name), tolerance) > 3}


def check_tubes(pixels, stage, board, tolerance=0, *, dimmed=True):
    """Each cell shows its own unit's colour, and no other. A finished tube shows its tick."""
    for slot, tube in zip(stage.slots, board.tubes, strict=True):
        if dimmed and tube.is_complete and not board.is_solved:
            assert count(part(pixels, slot.glass), GOOD, tolerance) > 300
            assert not colours_in(pixels, board, slot.cells[0].grown(-2))
            continue
        for level, cell in enumerate(slot.cells):
            inner = cell.grown(-2)
            if level == tube.capacity - 1:  # badges and heads dip into a mouth
                inner = inner._replace(top=inner.top + 0.6 * inner.height)
            assert colours_in(pixels, board, inner, tolerance) == set(tube.layers[level : level + 1])
