"""Group the cells by k-means, under the constraint that each colour's units fill whole tubes."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
from sklearn import config_context
from sklearn.cluster import KMeans

from watersort.vision.arrays import Floats, Ints, length
from watersort.vision.colours.likelihood import MIN_SPREAD, Clustering, Room
from watersort.vision.colours.samples import Samples
from watersort.vision.ranking import cheapest_first

SPARE_CENTRES = 2  # extra k-means clusters, so that an outlier does not take a true colour's cluster
HOPELESS = 25.0  # merging stops at a grouping that costs this much more than the best
MAX_TRIES = 60  # assignments to one set of centres


@dataclass(frozen=True)
class Grouping:
    samples: Samples
    labels: Ints
    """Numbered in order of first appearance."""
    cost: float
    """Against the best grouping that ignores the counts."""
    legal: bool


def group(lightings: list[Samples], room: Room, limit: float) -> list[Grouping]:
    """The best grouping whatever its counts, then the legal ones that cost under `limit`, the best first."""
    fits = [fit for samples in lightings for fit in _fits(samples, room)]
    free = min(fits, key=lambda fit: fit.cost)
    legal: dict[bytes, Clustering] = {}
    for fit in fits:
        for labels in _legal(fit, free.cost + limit):
            found = fit if (labels == fit.labels).all() else _regrouped(fit, labels)
            legal[labels.tobytes()] = min(found, legal.get(labels.tobytes(), found), key=lambda f: f.cost)
    ranked = sorted(legal.values(), key=lambda fit: (fit.cost, fit.labels.tolist()))
    base = min(fit.cost for fit in (free, *ranked))
    return [
        Grouping(free.samples, free.labels, 0, False),
        *(Grouping(fit.samples, fit.labels, fit.cost - base, True) for fit in ranked),
    ]


def _regrouped(fit: Clustering, labels: Ints) -> Clustering:
    """The clustering with these labels. A cell that changed colour may count as a shade of its new one."""
    parts = _renumbered(fit.labels * len(labels) + labels)
    finer = Clustering(fit.samples, parts, fit.room) if parts.max() == labels.max() + 1 else None
    return Clustering(fit.samples, labels, fit.room, finer)


def _fits(samples: Samples, room: Room) -> list[Clustering]:
    """What k-means finds, its merges, and the splits of the best of those."""
    points = samples.points
    labels = _k_means(points, room.most_colours(len(points)) + SPARE_CENTRES)
    fits = [best := Clustering(samples, labels, room)]
    while fits[-1].cost < best.cost + HOPELESS and fits[-1].labels.max():
        fits.append(Clustering(samples, _merged(points, fits[-1].labels), room, finer=fits[-1]))
        best = min(best, fits[-1], key=lambda each: each.cost)
    splits = _splits(points, best.labels, min(room.capacities))
    return fits + [Clustering(samples, split, room) for split in splits]


def _k_means(points: Floats, most: int) -> Ints:
    """Seeded by farthest-first traversal, which gives a colour of one cell a centre too."""
    chosen, nearest = [0], length(points - points[0])
    while len(chosen) < most and nearest.max() > MIN_SPREAD:
        chosen.append(int(nearest.argmax()))
        nearest = np.minimum(nearest, length(points - points[chosen[-1]]))
    with config_context(assume_finite=True, skip_parameter_validation=True):
        return _renumbered(KMeans(len(chosen), init=points[chosen], n_init=1).fit(points).labels_)


def _merged(points: Floats, labels: Ints) -> Ints:
    """With one colour fewer, by Ward's criterion."""
    counts = np.bincount(labels)
    centres = np.einsum("kn,nc->kc", np.eye(len(counts))[:, labels], points) / counts[:, None]
    growth = length(centres[:, None] - centres) ** 2 / (1 / counts[:, None] + 1 / counts)
    np.fill_diagonal(growth, np.inf)
    kept, merged = np.unravel_index(growth.argmin(), growth.shape)
    return _renumbered(np.where(labels == merged, kept, labels))


def _splits(points: Floats, labels: Ints, capacity: int) -> Iterator[Ints]:
    """Two near colours pass the counts as one that fills two tubes, so each such colour is tried as two."""
    for label in np.flatnonzero(np.bincount(labels) > max(3, capacity)):
        split = labels.copy()
        members = points[labels == label]
        offsets = members - members.mean(axis=0)
        side = offsets @ np.linalg.svd(offsets, full_matrices=False)[2][0] > 0
        split[np.flatnonzero(labels == label)[side]] = labels.max() + 1
        yield _renumbered(split)


def _legal(fit: Clustering, limit: float) -> Iterator[Ints]:
    """The two cheapest ways to give the fit's centres cells whose counts add up, within the cost limit."""
    if fit.cost > limit:
        return
    slack = limit - fit.cost + float(fit.costs.min(axis=1).sum())
    found = 0
    for cost, labels in islice(cheapest_first(list(fit.costs)), MAX_TRIES):
        if cost > slack or found == 2:
            return
        if fit.room.fits(np.bincount(labels).tolist()):
            found += 1
            yield _renumbered(labels)


def _renumbered(labels: Ints) -> Ints:
    numbers: dict[int, int] = {}
    return np.array([numbers.setdefault(label, len(numbers)) for label in labels.tolist()], np.intp)
