"""Words and numbers, in the typeface that OpenCV carries: Latin, Cyrillic, Arabic and Hebrew.

Users' text in another script is set in one of the system's typefaces, or else transliterated.
"""

import unicodedata
from bisect import bisect_right
from contextlib import suppress
from functools import cache, lru_cache

import cv2
import numpy as np
from anyascii import anyascii
from numpy.typing import NDArray
from PIL import ImageFont

SMALL, LARGE = 26, 36
"""Nothing is set smaller than SMALL, whose digits are over 10 px tall on a phone 400 px wide."""
REGULAR, BOLD = 400, 600
BUILT_IN = "sans"
SYSTEM_FACES = (
    *("DejaVuSans.ttf", "NotoSansCJK-Regular.ttc", "wqy-microhei.ttc"),  # Linux
    "Arial Unicode.ttf",  # macOS
    *("segoeui.ttf", "msyh.ttc", "malgun.ttf", "LeelawUI.ttf", "Nirmala.ttf", "Nirmala.ttc"),  # Windows
)
MAX_CHARACTERS = 1000
"""Of one text. More would not fit any picture."""


@lru_cache(maxsize=512)
def lettering(text: str, size: int = SMALL, weight: int = BOLD) -> NDArray[np.uint8]:
    """The text as a mask, with the middle of its digits half way up. Do not write to it."""
    name = _face_for(text)
    # The built-in zero is slashed, and looks like an 8 when small. An O squeezed to its width does not.
    mask = _typeset(text.replace("0", "O") if name == BUILT_IN else text, name, size, weight)
    width = text_width(text, size, weight)
    return np.asarray(cv2.resize(mask, (width, len(mask)), interpolation=cv2.INTER_AREA), np.uint8)


def text_width(text: str, size: int = SMALL, weight: int = BOLD) -> int:
    return _width(text, cv2.FontFace(_face_for(text)), size, weight)


def legible(text: str) -> str:
    """The text on one line, and in characters that one typeface has. Emoji are left out."""
    text = " ".join(unicodedata.normalize("NFC", text[:MAX_CHARACTERS]).split())
    text = "".join(c for c in text if c.isprintable() and (_is_script(c) or _has(BUILT_IN, c)))
    face = _face_for(text)
    return " ".join("".join(c if _has(face, c) else anyascii(c) for c in text).split())


def wrap(text: str, width: float, most_lines: int, size: int = SMALL, weight: int = REGULAR) -> list[str]:
    """The text in lines no wider than `width`, broken at spaces where it has them. An ellipsis cuts it."""
    rest = legible(text)
    lines: list[str] = []
    while rest and len(lines) < most_lines:
        ending = "…" if len(lines) == most_lines - 1 else ""
        end = len(rest)
        if text_width(rest, size, weight) > width:
            end = _fitting(rest, width - text_width(ending, size, weight), size, weight)
            end = rest.rfind(" ", 0, end + 1) if " " in rest[: end + 1] else end
        lines.append(rest[:end] + ending * (end < len(rest)))
        rest = rest[end:].lstrip()
    return lines


def _fitting(text: str, width: float, size: int, weight: int) -> int:
    """How many of its first characters fit, and at least one."""
    ends = range(2, min(len(text), int(8 * width / size)) + 1)
    return 1 + bisect_right(ends, width, key=lambda end: text_width(text[:end], size, weight))


def _is_script(character: str) -> bool:
    """Whether it is writing, and not a pictograph or a selector of a pictograph's look."""
    is_selector = "VARIATION SELECTOR" in unicodedata.name(character, "")
    return unicodedata.category(character) not in ("So", "Sk", "Me") and not is_selector


def _face_for(text: str) -> str:
    """The typeface that has the most of these characters."""
    if all(_has(BUILT_IN, character) for character in text):
        return BUILT_IN
    return max([BUILT_IN, *_system_faces()], key=lambda face: sum(_has(face, c) for c in text))


@cache
def _system_faces() -> list[str]:
    """Their paths. Pillow knows the system's folders of fonts."""
    paths = []
    for name in SYSTEM_FACES:
        with suppress(OSError):
            paths.append(str(ImageFont.truetype(name).path))
    return paths


@lru_cache(maxsize=4096)
def _has(face: str, character: str) -> bool:
    """OpenCV draws a question mark for a character that it lacks."""
    return character.isascii() or not np.array_equal(
        _typeset(character, face, SMALL, BOLD), _typeset("\U0010ffff", face, SMALL, BOLD)
    )


def _typeset(text: str, name: str, size: int, weight: int) -> NDArray[np.uint8]:
    face = cv2.FontFace(name)  # it keeps its last size and weight, so threads cannot share one
    middle = round(0.75 * size)
    mask = np.zeros((2 * middle, _width(text, face, size, weight)), np.uint8)
    origin = (1, middle + round(0.36 * size))
    cv2.putText(mask, text, origin, (255,), face, size, weight, cv2.PUT_TEXT_ALIGN_LEFT)
    return mask


def _width(text: str, face: cv2.FontFace, size: int, weight: int) -> int:
    return int(cv2.getTextSize((0, 0), text, (0, 0), face, size, weight)[2]) + 2
