"""Signs on a tube: its keys, and that it is finished. `words.key_sentences` says what they mean."""

from collections.abc import Mapping

import numpy as np

from watersort.overlay.layout.geometry import Rect
from watersort.overlay.layout.stage import FOOT
from watersort.overlay.paint import canvas
from watersort.overlay.paint.canvas import Pixels
from watersort.overlay.paint.lettering import LARGE, text_width
from watersort.overlay.paint.liquids import Liquid
from watersort.overlay.paint.theme import BLACK, GOOD, WHITE, ink_on
from watersort.puzzle.board import Tube

REACH = 36
"""No sign reaches further than this from its tube's glass."""
CLOTH, FOLD = (112, 104, 128), (84, 77, 99)
FOLD_WIDTH = 7
STEEL = (176, 182, 194)


def curtain(pixels: Pixels, glass: Rect) -> None:
    left, top, right, bottom = glass.rounded()
    cloth = canvas.blank(right - left, bottom - top, CLOTH)
    cloth[:, np.arange(right - left) // FOLD_WIDTH % 2 == 1] = FOLD
    canvas.stamp(pixels, canvas.rounded(right - left, bottom - top, 4, FOOT), left, top, cloth)
    canvas.write(pixels, "?", glass.centre, WHITE, LARGE)


def keys(pixels: Pixels, glass: Rect, tube: Tube, liquids: Mapping[str, Liquid], *, locked: bool) -> None:
    if tube.only:
        canvas.plate(pixels, glass.grown(7), 12, ink_on(liquids[tube.only].rgb), rim=9)
        canvas.plate(pixels, glass.grown(5), 10, liquids[tube.only].rgb, rim=5)
    if tube.fixed:
        _stand(pixels, glass)
    if locked:
        _padlock(pixels, complex(glass.x, glass.top + 6), tube, liquids)


def tick(pixels: Pixels, glass: Rect) -> None:
    at = glass.centre
    canvas.disc(pixels, at, 18, WHITE)
    canvas.disc(pixels, at, 16, GOOD)
    canvas.stroke(pixels, [at + np.array([-8 + 1j, -2 + 7j, 8 - 6j])], WHITE, 3)


def _stand(pixels: Pixels, glass: Rect) -> None:
    base = Rect(glass.left - 9, glass.bottom - 13, glass.right + 9, glass.bottom + 1)
    clamps = [Rect.around(complex(x, base.top - 8), 10, 30) for x in (glass.left - 1, glass.right + 1)]
    for rgb, more in ((BLACK, 2), (STEEL, 0)):
        for part in (base, *clamps):
            canvas.plate(pixels, part.grown(more), 4, rgb)


def _padlock(pixels: Pixels, at: complex, tube: Tube, liquids: Mapping[str, Liquid]) -> None:
    """It has the colour that opens it, and the number of complete tubes that does."""
    liquid = liquids[tube.opens_with] if tube.opens_with else Liquid(STEEL)
    text = f"{tube.opens_after or ''}{liquid.mark}"
    body, shackle = Rect.around(at, max(44, text_width(text) + 10), 36), Rect.around(at - 18j, 28, 36)
    canvas.plate(pixels, shackle.grown(2), 16, BLACK, rim=9)
    canvas.plate(pixels, shackle, 14, STEEL, rim=5)
    canvas.plate(pixels, body.grown(4), 10, BLACK)
    canvas.plate(pixels, body.grown(2), 8, WHITE)
    canvas.plate(pixels, body, 6, liquid.rgb)
    if text:
        canvas.write(pixels, text, at, ink_on(liquid.rgb))
    else:
        canvas.disc(pixels, at - 3j, 5, ink_on(liquid.rgb))
        canvas.plate(pixels, Rect.around(at + 4j, 4, 12), 2, ink_on(liquid.rgb))
