"""Signs on a tube: its keys, that it was added, and that it is finished. `words.key_sentences` explains."""

from collections.abc import Mapping

import numpy as np

from watersort.overlay.layout.geometry import Rect
from watersort.overlay.paint import canvas
from watersort.overlay.paint.canvas import Pixels
from watersort.overlay.paint.glassware import FOOT
from watersort.overlay.paint.lettering import LARGE, text_width
from watersort.overlay.paint.theme import BLACK, GOOD, WARNING, WHITE, Liquid, ink_on
from watersort.puzzle.board import Tube

REACH = 36
"""No sign reaches further than this from its tube's glass."""
CLOTH, FOLD = (112, 104, 128), (84, 77, 99)
FOLD_WIDTH = 7
PLASTER, CRACK = (222, 214, 198), (128, 116, 100)
CRACKS = (
    np.array([0.24j, 0.3 + 0.3j, 0.42 + 0.26j, 0.62 + 0.36j]),
    np.array([1 + 0.66j, 0.72 + 0.72j, 0.6 + 0.68j, 0.34 + 0.8j, 0.4 + 0.9j]),
)
"""In widths and heights of the tube."""
CLAY, CLAY_LIGHT = (150, 104, 72), (190, 146, 108)
STONES = ((-0.46, 24), (0.46, 22), (-0.16, 15), (0.17, 16))
"""Each one's place, in tube widths from the middle, and its height. The low ones leave the liquid in view."""
TICK = np.array([-8 + 1j, -2 + 7j, 8 - 6j]) * 15 / 16
STEEL = (176, 182, 194)
POINTER = np.array([-2j, 6 - 2j, 6 - 9j, 17, 6 + 9j, 6 + 2j, 2j])
"""The outline of a padlock's arrow to the right."""
COLOURS = CLOTH, FOLD, PLASTER, CRACK, CLAY, CLAY_LIGHT, STEEL


def cover(pixels: Pixels, glass: Rect, tube: Tube) -> None:
    """Cracked plaster on a tube that its neighbours open, and a curtain on any other."""
    left, top, right, bottom = glass.rounded()
    width, height = max(right - left, 1), max(bottom - top, 1)
    sheet = canvas.blank(width, height, PLASTER if tube.opens_beside else CLOTH)
    if tube.opens_beside:
        canvas.stroke(sheet, [crack.real * width + crack.imag * height * 1j for crack in CRACKS], CRACK, 2)
    else:
        sheet[:, np.arange(width) // FOLD_WIDTH % 2 == 1] = FOLD
    canvas.stamp(pixels, canvas.rounded(width, height, 8, FOOT), left, top, sheet)
    canvas.write(pixels, "?", glass.centre, CRACK if tube.opens_beside else WHITE, LARGE)


def added(pixels: Pixels, glass: Rect, tube: Tube) -> None:
    canvas.plate(pixels, glass.grown(4), 12, WARNING, rim=4)
    if not tube.layers:
        canvas.write(pixels, "+", glass.centre, WARNING, 44)


def keys(pixels: Pixels, glass: Rect, tube: Tube, liquids: Mapping[str, Liquid]) -> None:
    """Signs for the keys that last the whole level: a rim for `only`, and stones for `fixed`."""
    if tube.only:
        canvas.plate(pixels, glass.grown(7), 12, ink_on(liquids[tube.only].rgb), rim=9)
        canvas.plate(pixels, glass.grown(5), 10, liquids[tube.only].rgb, rim=5)
    for across, height in STONES if tube.fixed else ():
        centre = complex(glass.x + across * glass.width, glass.bottom + 3 - height / 2)
        stone = Rect.around(centre, 0.38 * glass.width, height)
        canvas.plate(pixels, stone.grown(2), 10, BLACK)
        canvas.plate(pixels, stone, 8, CLAY)
        canvas.plate(
            pixels, Rect(stone.left + 4, stone.top + 3, stone.right - 6, stone.top + 7), 2, CLAY_LIGHT
        )


def tick(pixels: Pixels, at: complex) -> None:
    canvas.disc(pixels, at, 17, WHITE)
    canvas.disc(pixels, at, 15, GOOD)
    canvas.stroke(pixels, [at + TICK], WHITE, 3)


def padlock(pixels: Pixels, glass: Rect, number: int, tube: Tube, liquids: Mapping[str, Liquid]) -> None:
    """A padlock that shows the colour or the count that opens the tube, or points to the neighbours."""
    at = complex(round(glass.x), round(glass.top) + 6)
    liquid = liquids[tube.opens_with] if tube.opens_with else Liquid(PLASTER if tube.opens_beside else STEEL)
    text, ink = f"{tube.opens_after or ''}{liquid.mark}", ink_on(liquid.rgb)
    body, shackle = Rect.around(at, max(40, text_width(text) + 10), 30), Rect.around(at - 13j, 24, 28)
    canvas.plate(pixels, shackle.grown(2), 14, BLACK, rim=8)
    canvas.plate(pixels, shackle, 12, STEEL, rim=4)
    canvas.plate(pixels, body.grown(4), 10, BLACK)
    canvas.plate(pixels, body.grown(2), 8, WHITE)
    canvas.plate(pixels, body, 6, liquid.rgb)
    if text:
        canvas.write(pixels, text, at, ink)
    elif tube.opens_beside:
        for side in {1 if other > number else -1 for other in tube.opens_beside}:
            canvas.polygon(pixels, at + side * POINTER, ink)
    else:
        canvas.disc(pixels, at - 3j, 5, ink)
        canvas.plate(pixels, Rect.around(at + 4j, 4, 12), 2, ink)
