"""Group the filled cells into colours.

No fixed distance separates liquids in every game, so the counts choose the number of groups: the most
that stand well apart and could each fill tubes. Ward's tree proposes them and k-means settles them.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import product

import numpy as np
from scipy.cluster.hierarchy import linkage
from sklearn import config_context
from sklearn.cluster import KMeans

from watersort.vision.arrays import Floats, Ints, length

# Distances here are between `perceived` colours.
APART = 2.2  # the least between two liquids, where the counts bear it out
PLAIN = 7.5  # the least where they cannot
STEADY = 5.0  # the most that a cell may then stray from its colour, or from a fellow in the same light
SHADED = 4.2  # the most that the light plainly explains
LOOSE = 14.0  # the most that it may stray in any case
VIVID = 50.0  # the chroma at which a difference in chroma looks half as large
SHADES = np.geomspace(0.3, 1.4, 40, dtype=np.float32)  # how much light a level may get, against the others
MARGIN = 1.6  # how many times nearer each cell must be to its own colour than to any other
MOTIF_MARGIN = 2.0  # the same where only a motif parts two colours


@dataclass(frozen=True)
class Groups:
    points: Floats
    labels: Ints

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.labels)

    @cached_property
    def centres(self) -> Floats:
        members = self.labels == np.arange(len(self.counts))[:, None]
        result: Floats = members @ self.points / self.counts[:, None]
        return result

    @cached_property
    def strays(self) -> Floats:
        """Each cell's distance from its own colour."""
        return length(self.points - self.centres[self.labels])

    @cached_property
    def doubts(self) -> Floats:
        """Each cell's distance from its own colour over that from the nearest other."""
        distances = length(self.points[:, None] - self.centres)
        distances[np.arange(len(self.labels)), self.labels] = np.inf
        result: Floats = self.strays / (distances.min(axis=1) + 1e-6)
        return result

    @cached_property
    def closest(self) -> float:
        """The distance between the two colours that are most alike."""
        distances = length(self.centres[:, None] - self.centres)
        return float(distances[~np.eye(len(distances), dtype=bool)].min(initial=np.inf))


def perceived(lab: Floats) -> Floats:
    """Lab with its chroma compressed, since Lab overstates the differences between vivid colours."""
    chroma = length(lab[:, 1:])[:, None] + 1e-3
    return np.hstack([lab[:, :1], lab[:, 1:] * np.log1p(chroma / VIVID) * VIVID / chroma])


def evenly_lit(lab: Floats, level: Ints) -> Floats:
    """Undo the shade that a shoulder or a foot casts on one level of every tube.

    Each level is brightened by what brings its colours nearest to those of the others.
    """
    lit = lab.copy()
    for each in sorted(set(level), key=lambda each: lab[level == each, 0].mean())[:-1]:
        trials = lab[level == each] / SHADES[:, None, None]
        misses = length(trials[:, :, None] - lit[level != each]).min(axis=2)
        lit[level == each] = trials[np.sqrt(misses).sum(axis=1).argmin()]
    return lit


def group_colours(
    points: Floats, tube: Ints, level: Ints, capacities: Sequence[int], hidden: int
) -> Groups | None:
    """The groups that the counts and the distances agree on. `points` may have further features."""
    most = min(len(points), (len(points) + hidden) // min(capacities))
    for groups in _cuts(points, most):
        if not can_fill(groups.counts.tolist(), capacities, hidden):
            continue
        by_place = _parts_by_place(groups, tube, level)
        if by_place and groups.closest <= SHADED and points.shape[1] == 3:
            continue  # only shade, as no motif is involved: a coarser grouping merges it
        if _distinct(groups, level, capacities, hidden):
            return None if by_place or _parts_by_blur(groups) else groups  # one liquid or two: nothing tells
    return None


def settled(groups: Groups) -> Groups:
    """The same groups after k-means, which moves any cell that is nearer to another colour."""
    k_means = KMeans(len(groups.counts), init=groups.centres, n_init=1)
    with config_context(assume_finite=True, skip_parameter_validation=True):
        return Groups(groups.points, k_means.fit(groups.points).labels_.astype(np.intp))


def nearest_groups(points: Floats) -> Groups:
    """The groups that the distances alone suggest, for a guess."""
    return next(groups for groups in _cuts(points, len(points)) if groups.closest > PLAIN)


def can_fill(counts: Sequence[int], capacities: Sequence[int], hidden: int = 0) -> bool:
    """Whether colours with these counts, and the hidden units, can end in full tubes, with room to play."""
    amounts = {0}
    for capacity in capacities:
        amounts |= {amount + capacity for amount in amounts}
    total = sum(counts) + hidden
    if total not in amounts or total >= sum(capacities):
        return False
    if hidden:
        return sum(min(amount for amount in amounts if amount >= count) - count for count in counts) <= hidden
    return set(counts) <= amounts and _can_share(
        tuple(sorted(counts)), tuple(sorted(Counter(capacities).items()))
    )


@lru_cache(maxsize=4096)
def _can_share(counts: tuple[int, ...], stock: tuple[tuple[int, int], ...]) -> bool:
    """Whether each count can have tubes of its own from a stock of (capacity, number)."""
    if not counts:
        return True
    for taken in product(*(range(min(number, counts[0] // capacity) + 1) for capacity, number in stock)):
        if sum(used * capacity for used, (capacity, _) in zip(taken, stock, strict=True)) == counts[0]:
            left = tuple(
                (capacity, number - used) for used, (capacity, number) in zip(taken, stock, strict=True)
            )
            if _can_share(counts[1:], left):
                return True
    return False


def _parts_by_place(groups: Groups, tube: Ints, level: Ints) -> bool:
    """Whether a group is just one tube, or the bottom or top level, of a near colour: light may do that."""
    for label, centre in enumerate(groups.centres):
        members = groups.labels == label
        near = groups.centres[length(groups.centres - centre) < PLAIN]
        unmarked = (length(near[:, 3:] - centre[3:]) < APART).sum() > 1  # light changes no icon
        shaded = len(near) > 1 and set(level[members]) in ({0}, {level.max()})
        if shaded or (unmarked and len(set(tube[members])) == 1):
            return True
    return False


def _parts_by_blur(groups: Groups) -> bool:
    """Whether two groups have one colour, and motifs that differ little more than their sampling does."""
    colours = groups.centres[:, :3]
    twinned = (length(colours[:, None] - colours) < APART / 2).sum(axis=1) > 1
    return bool((groups.doubts[twinned[groups.labels]] > 1 / MOTIF_MARGIN).any())


def _distinct(groups: Groups, level: Ints, capacities: Sequence[int], hidden: int) -> bool:
    if groups.closest < (PLAIN if hidden else APART) or MARGIN * groups.doubts.max() > 1:
        return False
    if groups.strays.max() > LOOSE:
        return False
    for label, count in enumerate(groups.counts):
        members = groups.labels == label
        if count == 1 and (length(groups.centres[:, :3] - groups.centres[label, :3]) < STEADY).sum() > 1:
            return False  # one cell with a motif of its own may only have confetti on it
        if hidden or count > max(capacities):  # only a count of one tube bears a colour out
            apart = length(groups.points[members, None, :3] - groups.points[members, :3])
            same_light = level[members, None] == level[members]
            if max(groups.strays[members].max(), apart[same_light].max()) > STEADY:
                return False
    return True


def _cuts(points: Floats, most: int) -> Iterator[Groups]:
    """Ward's groupings, from `most` groups down to one."""
    labels = np.arange(len(points))
    merges = linkage(points, "ward")[:, :2].astype(np.intp).tolist() if len(points) > 1 else []
    for step in range(len(points)):
        if len(points) - step <= most:
            yield Groups(points, np.unique(labels, return_inverse=True)[1])
        if step < len(merges):
            labels[(labels == merges[step][0]) | (labels == merges[step][1])] = len(points) + step
