"""Words and numbers, in the typeface that OpenCV carries."""

from functools import lru_cache

import cv2
import numpy as np
from numpy.typing import NDArray

SMALL, LARGE = 26, 36
"""Nothing is set smaller than SMALL, whose digits are over 10 px tall on a phone 400 px wide."""
REGULAR, BOLD = 400, 600


@lru_cache(maxsize=1024)
def lettering(text: str, size: int = SMALL, weight: int = BOLD) -> NDArray[np.uint8]:
    """The text as a mask, with the middle of its digits half way up. Do not write to it."""
    face = cv2.FontFace("sans")  # it keeps its last size and weight, so threads cannot share one
    # The typeface's zero is slashed, and looks like an 8 when small. An O squeezed to its width does not.
    plain = text.replace("0", "O")
    drawn, wanted = (cv2.getTextSize((0, 0), t, (0, 0), face, size, weight)[2] + 2 for t in (plain, text))
    middle = round(0.75 * size)
    mask = np.zeros((2 * middle, drawn), np.uint8)
    cv2.putText(mask, plain, (1, middle + round(0.36 * size)), (255,), face, size, weight)
    return np.asarray(cv2.resize(mask, (wanted, 2 * middle), interpolation=cv2.INTER_AREA), np.uint8)


def text_width(text: str, size: int = SMALL, weight: int = BOLD) -> int:
    return int(lettering(text, size, weight).shape[1])


def can_letter(text: str) -> bool:
    """Whether the typeface has all of these characters. It shows a question mark for any other."""
    return text.isprintable() and not any(
        np.array_equal(lettering(character), lettering("?")) for character in text if not character.isascii()
    )


def shorten(text: str, width: float, size: int = SMALL, weight: int = REGULAR) -> str:
    kept = text[: int(4 * width / size)]
    while kept and text_width(kept if kept == text else kept + "…", size, weight) > width:
        kept = kept[:-1]
    return text if kept == text else kept.rstrip() + "…"


def wrap(text: str, width: float, size: int = SMALL, weight: int = REGULAR) -> list[str]:
    """The text in lines no wider than `width`. A word that cannot be lettered becomes an ellipsis."""
    lines: list[str] = []
    for word in text.split():
        word = shorten(word, width, size, weight) if can_letter(word) else "…"
        if lines and text_width(f"{lines[-1]} {word}", size, weight) <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines
