"""Points, rectangles and smooth curves. A point is a complex number, x + yj, with y growing downwards."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from watersort.puzzle.board import Box

Points = NDArray[np.complex128]
Cubic = tuple[complex, complex, complex, complex]

KAPPA = 0.5523
"""How far towards a corner the control points of a cubic go, to make a quarter of an ellipse."""

_T = np.linspace(0, 1, 13)[1:]
_BERNSTEIN = np.array([(1 - _T) ** 3, 3 * (1 - _T) ** 2 * _T, 3 * (1 - _T) * _T**2, _T**3])


class Rect(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def of(cls, box: Box) -> "Rect":
        return cls(box.x, box.y, box.x + box.width, box.y + box.height)

    @classmethod
    def around(cls, centre: complex, width: float, height: float) -> "Rect":
        x, y = centre.real, centre.imag
        return cls(x - width / 2, y - height / 2, x + width / 2, y + height / 2)

    @classmethod
    def bounding(cls, rects: Iterable["Rect"]) -> "Rect":
        lefts, tops, rights, bottoms = zip(*rects, strict=True)
        return cls(min(lefts), min(tops), max(rights), max(bottoms))

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def x(self) -> float:
        """The middle, across."""
        return (self.left + self.right) / 2

    @property
    def centre(self) -> complex:
        return complex(self.x, (self.top + self.bottom) / 2)

    def grown(self, by: float) -> "Rect":
        return Rect(self.left - by, self.top - by, self.right + by, self.bottom + by)

    def moved(self, right: float, down: float) -> "Rect":
        return Rect(self.left + right, self.top + down, self.right + right, self.bottom + down)

    def scaled(self, by: float) -> "Rect":
        return Rect(self.left * by, self.top * by, self.right * by, self.bottom * by)

    def within(self, frame: "Rect", width: float) -> "Rect":
        """Where it is once `frame` is cut out and scaled to this width."""
        return self.moved(-frame.left, -frame.top).scaled(width / frame.width)

    def clipped(self, frame: "Rect") -> "Rect":
        return Rect(*map(max, self[:2], frame[:2]), *map(min, self[2:], frame[2:]))

    def rounded(self) -> tuple[int, int, int, int]:
        return round(self.left), round(self.top), round(self.right), round(self.bottom)

    def overlaps(self, other: "Rect") -> bool:
        return self.spans(other.left, other.right) and self.top < other.bottom and other.top < self.bottom

    def spans(self, left: float, right: float) -> bool:
        """Whether some of it lies between these two verticals."""
        return self.left < right and left < self.right


def smooth(corners: Sequence[complex], radii: Sequence[float]) -> tuple[Cubic, ...]:
    """A path that runs up or down, across, up or down again and so on, with its corners rounded.

    Each run across has its own radius. One that is too short for two corners becomes one S-bend.
    """
    cubics: list[Cubic] = []
    at = corners[0]
    for index, radius in zip(range(1, len(corners) - 2, 2), radii, strict=True):
        before, first, second, after = corners[index - 1 : index + 3]
        # A run between two corners is shared by them, and one at either end of the path is not.
        entry = _at_most((before - first) / (1 if index == 1 else 2), radius)
        leave = _at_most((after - second) / (1 if index == len(corners) - 3 else 2), radius)
        across, onward = abs(second - first), entry.imag * leave.imag < 0
        if not onward:  # a narrow turn is round, not pointed
            entry, leave = _at_most(entry, 0.6 * across), _at_most(leave, 0.6 * across)
        start, end = first + entry, second + leave
        cubics.append(line(at, start))
        if onward and across < 1.6 * radius:
            pull = (end - start).imag * 0.55j
            cubics.append((start, start + pull, end - pull, end))
        else:
            reach = _at_most((second - first) / 2, 1.3 * radius)
            cubics += [
                _corner(start, first, first + reach),
                line(first + reach, second - reach),
                _corner(second - reach, second, end),
            ]
        at = end
    cubics.append(line(at, corners[-1]))
    return tuple(cubic for cubic in cubics if abs(cubic[3] - cubic[0]) > 1e-6)


def trace(cubics: Sequence[Cubic], step: float | None = None) -> Points:
    """Points along a path: enough to draw it, or about `step` apart."""
    points = np.concatenate([[cubics[0][0]], (np.array(cubics) @ _BERNSTEIN).ravel()])
    if step is None:
        return points
    lengths = np.concatenate([[0], np.abs(np.diff(points)).cumsum()])
    spaced: Points = np.interp(np.linspace(0, lengths[-1], int(lengths[-1] / step) + 2), lengths, points)
    return spaced


def ribbon(line: Points) -> tuple[Points, Points]:
    """The outline of a smooth line of any width is the first of these plus that width times the second."""
    along = np.concatenate([line[1:], line[-1:]]) - np.concatenate([line[:1], line[:-1]])
    side = along / np.abs(along) * 0.5j
    return np.concatenate([line, line[::-1]]), np.concatenate([side, -side[::-1]])


def cup(rect: Rect, radius: float) -> tuple[Cubic, ...]:
    """The outline of a vessel with a rounded foot, from its left lip to its right one."""
    left, right = complex(rect.left, rect.bottom), complex(rect.right, rect.bottom)
    radius = min(radius, rect.width / 2, rect.height)
    return (
        line(complex(rect.left, rect.top), left - radius * 1j),
        _corner(left - radius * 1j, left, left + radius),
        line(left + radius, right - radius),
        _corner(right - radius, right, right - radius * 1j),
        line(right - radius * 1j, complex(rect.right, rect.top)),
    )


def _at_most(vector: complex, length: float) -> complex:
    return vector * length / abs(vector) if abs(vector) > length else vector


def line(start: complex, end: complex) -> Cubic:
    return start, start + (end - start) / 3, end - (end - start) / 3, end


def _corner(start: complex, corner: complex, end: complex) -> Cubic:
    return start, start + (corner - start) * KAPPA, end + (corner - end) * KAPPA, end
