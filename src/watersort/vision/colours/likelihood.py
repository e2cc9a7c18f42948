"""What a grouping of cells into colours costs: its negative log-probability, in nats.

It pays for how far each cell is from its colour, measured in the picture's own spread, and for each colour.
No fixed distance would do: two liquids of one game can be nearer than one liquid's shades in another.
"""

from dataclasses import dataclass
from math import comb, lgamma, log

import numpy as np

from watersort.puzzle.counts import can_fill
from watersort.vision.arrays import Floats, Ints, length
from watersort.vision.colours.samples import Samples

FREEDOM = 4  # of the Student's t distribution of a colour's cells, whose long tail allows for glare
MIN_SPREAD = 0.7  # in Lab; drawn colours are often exact, and their shades need not be
PRIOR_CELLS = 4.0  # the weight, in cells, of the belief that the spread is small
COLOUR_COST = 10.0  # for each colour: the log of the Lab gamut's volume, less the t density's normaliser
MOTIF_COST = 2.0  # what its icon adds to that
DISTINCT = (30.0, 13.0, 13.0)  # in Lab: two liquids that are nearer are more often one, in another light
DISTINCT_MOTIF = 1.4
ALIKE_COST = 5.0  # for two liquids that look just the same
PART_COST = 6.0  # more, if they do not fill whole tubes: they are then more often parts of one
PART = (20.0, 8.0, 8.0)  # in Lab: how near they must be for that
PART_MOTIF = 12.0
RARE_REPEAT_COST = 7.0  # in a game with icons, if few colours fill two tubes, they are more often two
REPEAT_COST = 1.8  # for colours that fill several tubes, and again if they do not all fill equally many
SHADES = (6.0, 3.0, 3.0)  # in Lab: how far apart the shades of one liquid are, where light or glass varies
SHADES_MOTIF = 3.5
EXTRA_SHADE_COST = 5.0  # for each extra shade: the log of the volume that SHADES spans, plus a prior
UNEVEN_COST = 8.0  # the prior against a picture that has such shades at all; half, if it shows glare
SURPLUS_COST = 5.0  # for each colour that the tubes have no room for: it is more often another's shade


@dataclass(frozen=True)
class Room:
    """What the counts must agree with."""

    capacities: tuple[int, ...]
    hidden: int
    covered: int

    @property
    def checks_every_cell(self) -> bool:
        """Whether one misread cell would spoil the counts."""
        return not (self.hidden or self.covered) and len({*self.capacities}) == 1

    def fits(self, counts: list[int]) -> bool:
        return can_fill(counts, self.capacities, self.hidden, self.covered)

    def most_colours(self, shown: int) -> int:
        units = shown + self.hidden + self.covered
        return max(1, int((np.cumsum(sorted(self.capacities)) <= units).sum()))


class Clustering:
    def __init__(self, samples: Samples, labels: Ints, room: Room, finer: "Clustering | None" = None) -> None:
        """`finer` is the same grouping with one colour split in two, which may be shades of it."""
        self.samples, self.labels, self.room = samples, labels, room
        points, counts, cells = samples.points, np.bincount(labels), np.arange(len(labels))
        centres = centres_of(samples, points, labels)
        squares = length(points[:, None] - centres) ** 2
        variance = _variance(squares[cells, labels], samples.noise, len(counts))
        variances = variance + samples.noise**2
        self.costs: Floats = (FREEDOM + 3) / 2 * np.log1p(squares / (FREEDOM * variances[:, None]))
        """Of each cell in each colour."""
        precisions = np.bincount(labels, 1 / variances)
        self.centres, self.counts = centres, counts
        spread = np.log(variances).sum() + np.log(precisions).sum() + PRIOR_CELLS * log(variance)
        # The cells' cost if each colour has one shade, and if some have several.
        self._even: float = self.costs[cells, labels].sum() + 1.5 * spread
        self._uneven: float = np.inf
        if finer:
            prior = UNEVEN_COST / (1 + samples.glared)
            self._uneven = min(finer._even + prior, finer._uneven) + _shade_cost(finer, labels)
        self.cost = float(samples.cost + min(self._even, self._uneven) + _palette_cost(centres, counts, room))


def _variance(squares: Floats, noise: Floats, colours: int) -> float:
    """Of the t distribution, by a few steps of EM on the cells' squared distances from their colours."""
    spare = len(squares) - colours  # cells that are alone in their colour say nothing about the spread
    variance = squares.mean() + MIN_SPREAD**2
    for _ in range(4):
        scatter = (squares * (FREEDOM + 3) / (FREEDOM + (squares + noise**2) / variance)).sum()
        variance = MIN_SPREAD**2 + (scatter + 3) / (3 * (spare + PRIOR_CELLS))
    return float(variance)


def _palette_cost(centres: Floats, counts: Ints, room: Room) -> float:
    """The prior against a level with these colours, in these amounts."""
    icons, repeats = centres.shape[1] > 3, (counts > max(room.capacities)).sum()
    whole = np.isin(counts, room.capacities) | (counts % max(room.capacities) == 0)
    whole |= bool(room.hidden or room.covered) and not icons  # the rest may be out of sight
    return float(
        len(centres) * (COLOUR_COST + MOTIF_COST * icons)
        + ALIKE_COST * _likeness(centres, DISTINCT, DISTINCT_MOTIF).sum()
        + PART_COST * _likeness(centres, PART, PART_MOTIF)[~(whole[:, None] & whole)].sum()
        + _deal_cost(counts.tolist(), room)
        + RARE_REPEAT_COST * (icons and 0 < repeats <= max(1, len(counts) / 3))
    )


def centres_of(samples: Samples, values: Floats, labels: Ints) -> Floats:
    """Each colour's mean of the cells' values, with less weight on cells that are noisy or far from it."""
    members = labels == np.arange(labels.max() + 1)[:, None]
    weights = trust = 1 / (1 + samples.noise)
    for _ in range(3):
        shares = members * weights
        # Not `@`: on small matrices BLAS can raise a floating-point flag from the padding that it reads.
        centres: Floats = np.einsum("kn,nc->kc", shares, values) / shares.sum(axis=1, keepdims=True)
        weights = trust / (2 + length(values - centres[labels]))
    return centres


def _shade_cost(finer: Clustering, labels: Ints) -> float:
    """The cost that two of `finer`'s colours, which `labels` joins, are shades of one liquid."""
    joined = np.zeros(len(finer.counts), np.intp)
    joined[finer.labels] = labels
    pair = np.flatnonzero(joined == np.bincount(joined).argmax())
    scale = _scale(finer.centres, SHADES, SHADES_MOTIF)
    distance = float(length(np.subtract(*finer.centres[pair]) / scale))
    one, other = finer.counts[pair].tolist()
    return EXTRA_SHADE_COST + distance**2 / 2 + log((one + other - 1) * comb(one + other, one) / 2)


def _likeness(centres: Floats, colour: tuple[float, ...], motif: float) -> Floats:
    """For each pair of colours, once: 1 if they look just the same, and 0 from these distances on."""
    scaled = centres / _scale(centres, colour, motif)
    return np.triu(1 - length(scaled[:, None] - scaled) ** 2, 1).clip(0)


def _scale(centres: Floats, colour: tuple[float, ...], motif: float) -> Floats:
    """A length for each of the centres' axes: three of Lab, and then those of the icon."""
    return np.asarray(np.r_[colour, [motif] * (centres.shape[1] - 3)])


def _deal_cost(counts: list[int], room: Room) -> float:
    """The cost of dealing these counts from a shuffled level, less the part that all groupings share."""
    size, colours = max(room.capacities), room.most_colours(sum(counts))
    cost = SURPLUS_COST * max(0, len(counts) - colours)
    homes = [-(-count // size) for count in counts]
    cost += REPEAT_COST * (log(1 + sum(homes) - len(homes)) + (len(set(homes)) > 1))
    for seen, (count, tubes) in enumerate(zip(counts, homes, strict=True)):
        cost += lgamma(tubes * size - count + 1) - lgamma(tubes * size + 1) - log(max(1, colours - seen))
    return cost
