"""One hypothesis of what the tubes hold, and what is wrong with it."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

import numpy as np

from watersort.vision.arrays import Flags, Floats, Ints, middle
from watersort.vision.cells import Cells
from watersort.vision.colours import Groups
from watersort.vision.grid import Grid


class Fault(Enum):
    COUNTS = auto()
    UNEVEN = auto()
    AIR = auto()
    CAPACITY = auto()
    BURIED = auto()
    DIMMED = auto()
    NO_ROOM = auto()


@dataclass(frozen=True)
class Contents:
    """One hypothesis. `groups` covers the cells that are neither air nor hidden."""

    grid: Grid
    cells: Cells
    air: Flags
    hidden: Flags
    groups: Groups | None
    fault: Fault | None = None
    doubts: tuple[int, ...] = ()

    @property
    def known(self) -> Flags:
        return ~self.air & ~self.hidden

    @cached_property
    def liquids(self) -> Floats:
        """The Lab colour of each group."""
        lab, labels = self.cells.lab[self.known], self.groups.labels if self.groups else np.zeros(0, np.intp)
        return np.array([middle(lab[labels == label]) for label in np.unique(labels)], np.float32)

    @property
    def capacities(self) -> Ints:
        return np.bincount(self.cells.tube)

    @property
    def full_tubes(self) -> int:
        return int((self.cells.top & ~self.air).sum())

    @property
    def surface(self) -> Flags:
        """The top unit of each tube."""
        result: Flags = ~self.air & (np.append(self.air[1:], True) | self.cells.top)
        return result

    @property
    def under_other(self) -> Flags:
        """Filled cells with another colour right above them."""
        result: Flags = ~self.air & ~self.surface & (np.diff(self.labels, append=-1) != 0)
        return result

    @cached_property
    def labels(self) -> Ints:
        """Each cell's group; -1 for air, and a further negative number of its own for each hidden cell."""
        labels = np.where(self.air, -1, -2 - np.arange(len(self.air)))
        if self.groups:
            labels[self.known] = self.groups.labels
        return labels
