"""How this level's liquids, air and covers look, learnt from its own frames.

A cell is classified by its nearest examples, and by how its last label looks at rest. It keeps every label
that is nearly as near as the best, so that the rules, and not a threshold, decide between two like colours.
An uncovered layer is a new colour if it is plainly unlike every example; in a closer case the reader decides.
"""

from collections.abc import Iterable, Set
from functools import reduce

import numpy as np

from watersort.follow.grid import UNCHANGED, Colours, Sample
from watersort.formats.names import from_hex, name_colours, to_hex
from watersort.level.colours import match_colours, renamed, unused_name
from watersort.level.deductions import completing_colours
from watersort.level.sightings import AIR, CURTAIN, NOT_COLOURS, Sight, as_seen, labels_of, with_option
from watersort.puzzle.board import HIDDEN, Board, Tube
from watersort.vision.arrays import Flags, length

# Distances in RGB.
SAME_LIQUID = 28
"""Lighting seldom changes one liquid by more than this between two places."""
NEAR = 48
"""The limit of that change. A cell that is further from every example shows something else."""
UNSEEN_AIR = 34
"""The distance assumed for air in a cell that was last seen filled, since scenery may be behind it."""

MIN_WALL_SHARE = 0.4
"""With less than this share of an empty tube's wall contrast, a tube has left its place."""
SHADES = np.geomspace(0.4, 2.5, 40, dtype=np.float32)[:, None]
"""How much darker or lighter one liquid may be at another depth, as under a bottle's shoulder."""
FADES = np.linspace(0.2, 1, 9, dtype=np.float32)[:, None]
"""The shares of its colour that a complete tube may keep, in a game that dims it."""
CONTRASTS = np.geomspace(1, 0.08, 40, dtype=np.float32)  # the share of contrast left under an overlay
MIN_VEILED_SHARE = 0.4  # of the filled cells: the pop-up may hide the rest


class Appearance:
    """Examples of each label, and how each tube looked when it was last at rest."""

    def __init__(self, sample: Sample, board: Board, earlier: "Appearance | None" = None) -> None:
        self.grid = sample.grid
        self._rest = sample.colours.copy()
        self._labels = [label for tube in board.tubes for label in labels_of(tube)]
        self._examples: dict[str, dict[int, Colours]] = {}
        self._new: dict[str, Colours] = {}
        """The colours in the latest sights that the level does not have yet."""
        air = self._rest[np.array(self._labels) == AIR]
        self._air = np.median(air, axis=0) if len(air) else np.zeros(3, np.float32)
        for index, tube in enumerate(board.tubes):
            self.learn(sample, index, tube)
        if earlier and earlier.grid.spans == self.grid.spans:  # keep old examples, for a restart
            for label in earlier._examples.keys() & {CURTAIN, *board.colours}:
                self._examples[label] = earlier._examples[label] | self._examples.get(label, {})
        self.learn_colours(board)
        emptiest = sorted(range(len(board.tubes)), key=lambda index: -board.tubes[index].room)
        # Liquid adds to the contrast, so an earlier frame with emptier tubes gives a truer figure.
        strengths = [sample.wall_strength(index) for index in emptiest[:2]]
        self._wall_strength: float = min(strengths + ([earlier._wall_strength] if earlier else []))

    def learn(self, sample: Sample, index: int, tube: Tube) -> None:
        """Take this as the look of a tube at rest, and its cells as examples unless it may be dimmed."""
        span = self.grid.spans[index]
        self._labels[span], self._rest[span] = labels_of(tube), sample.colours[span]
        for cell in range(span.start, span.stop):
            if not (tube.is_complete and self._labels[cell] in self._examples):
                self._examples.setdefault(self._labels[cell], {})[cell] = sample.colours[cell]

    def learn_colours(self, board: Board) -> None:
        """Give an example to each colour that has none, since it is out of sight or only on a sign."""
        for name in board.colours.keys() - self._examples.keys():
            self._examples[name] = {-1: np.array(from_hex(board.colours[name]))}

    def has_learnt(self, index: int, tube: Tube) -> bool:
        """Whether the tube has been seen at rest with these contents."""
        return tuple(self._labels[self.grid.spans[index]]) == labels_of(tube)

    def colour_of(self, label: str) -> Colours:
        return np.asarray(np.median(list(self._examples[label].values()), axis=0), np.float32)

    def codes_of(self, names: Iterable[str]) -> dict[str, str]:
        """The hex code of each of these colours, which the latest sights showed."""
        rgbs = {name: self._new[name] if name in self._new else self.colour_of(name) for name in names}
        return {name: to_hex(rgb.round().astype(int).tolist()) for name, rgb in rgbs.items()}

    def sights(self, sample: Sample, board: Board, settled: Flags) -> list[Sight]:
        """What each cell may hold. A hidden cell takes a colour only if it is that colour beyond doubt.

        `settled` says which cells have kept their colour for longer than an animation does.
        """
        moved, self._new = self._moved(sample), {}
        distances = self._distances(sample.colours)
        options = [
            self._options(cell, rgb, gaps, moved) if moved[cell] else self._kept(cell, gaps)
            for cell, (rgb, gaps) in enumerate(zip(sample.colours, distances, strict=True))
        ]
        sights = [tuple(options[span]) for span in self.grid.spans]
        changed = {index: span for index, span in enumerate(self.grid.spans) if moved[span].any()}
        # A game dims or removes one complete tube at a time. If several change after resting, it is a pop-up.
        complete = (index for index in changed if board.tubes[index].is_complete)
        may_fade = sum(self.has_learnt(index, board.tubes[index]) for index in complete) <= 1
        for index, span in changed.items():
            tube, sight = board.tubes[index], sights[index]
            looks_empty = all(AIR in labels or not labels for labels in sight)
            if has_left := looks_empty and sample.wall_strength(index) < MIN_WALL_SHARE * self._wall_strength:
                sight = ((),) * len(sight)
            if may_fade and has_left and tube.is_complete:
                sight = with_option(sight, tube.layers[0])
            elif may_fade and moved[span.stop - 1]:  # completing or dimming a tube changes its top cell
                sight = self._with_fade(sample, board, index, sight)
            sights[index] = self._with_new_colour(sample, span, sight, settled)
        return sights

    def _with_new_colour(self, sample: Sample, span: slice, sight: Sight, settled: Flags) -> Sight:
        """A tube's sight, with a name for a top layer that was hidden and is unlike every known colour."""
        options = list(sight)
        for level in reversed(range(len(sight) - 1)):
            cell = span.start + level
            is_on_top = all({AIR, *self._new}.intersection(above) for above in options[level + 1 :])
            if is_on_top and not sight[level] and self._labels[cell] == HIDDEN and settled[cell]:
                rgb = sample.colours[cell]
                if min(self._distances(sample.colours)[cell].values()) > NEAR and not self._shades_like(rgb):
                    options[level] = (self._name_of_new(rgb),)
        return tuple(options)

    def _name_of_new(self, rgb: Colours) -> str:
        for name, other in self._new.items():
            if length(rgb - other) <= SAME_LIQUID:
                return name
        name = unused_name(name_colours([rgb.tolist()])[0], {*self._examples, *self._new})
        self._new[name] = rgb
        return name

    def _with_fade(self, sample: Sample, board: Board, index: int, sight: Sight) -> Sight:
        """A changed tube's sight, given that it may be complete and dimmed."""
        tube = board.tubes[index]
        if tube.is_complete:
            colour = tube.layers[0]
            return with_option(sight, colour) if self._is_faded(sample, index, colour) else sight
        # The pour that completes a tube shows whatever the tube hid.
        still_hides = any(was == HIDDEN and was in sight[at][:1] for at, was in enumerate(tube.layers))
        colours = () if still_hides else completing_colours(board, tube)
        faded = tuple(colour for colour in colours if self._is_faded(sample, index, colour))
        if as_seen(tube, sight):  # a faint colour may pass for air
            return reduce(with_option, faded, sight)
        return (faded,) * tube.capacity if faded else sight

    def guesses(self, sample: Sample, board: Board, limit: float) -> list[Sight]:
        """Like `sights`, for a still frame that the reader refuses.

        An uncovered cell is taken for the nearest colour within `limit`, or for a new one. A tube of one
        colour may have been completed under a cork, and one cell that is like nothing may hold anything.
        """
        moved, distances = self._moved(sample), self._distances(sample.colours)
        sights = self.sights(sample, board, settled=moved)

        def guess(cell: int) -> tuple[str, ...]:
            near = _nearest(distances[cell], limit) or [self._name_of_new(sample.colours[cell])]
            colour = next((label for label in near if label not in NOT_COLOURS), None)
            return tuple(label for label in near if label in (colour, *NOT_COLOURS))

        for index, (tube, span) in enumerate(zip(board.tubes, self.grid.spans, strict=True)):
            cells = list(zip(range(span.start, span.stop), sights[index], strict=True))
            if tube.covered and board.is_open(index + 1) and moved[span].any():
                sights[index] = tuple(guess(cell) for cell, _ in cells)
            elif HIDDEN in tube.layers:
                sights[index] = tuple(
                    (*options, *guess(cell)) if self._may_be_uncovered(cell, moved) else options
                    for cell, options in cells
                )
            elif moved[span].any() and tube.run and tube.run == len(tube.layers):
                sights[index] = with_option(sights[index], tube.layers[0])
        if sum(not options for sight in sights for options in sight) == 1:
            sights = [tuple(options or (AIR, *board.colours) for options in sight) for sight in sights]
        return sights

    def sights_under_veil(self, sample: Sample) -> list[Sight] | None:
        """What each cell plainly holds, if the board has lost contrast: games veil it under a pop-up."""
        filled = np.array(self._labels) != AIR
        if np.median(length(sample.colours - self._rest)[filled]) < UNCHANGED:
            return None
        # A RANSAC fit of the veil's contrast and tint, as the cells under the pop-up itself are outliers.
        tints = (sample.colours / CONTRASTS[:, None, None] - self._rest)[:, filled]
        proposed = tints[:, :: filled.sum() // 12 + 1]
        residuals = length(proposed[:, :, None] - tints[:, None])
        misfits = np.quantile(residuals, MIN_VEILED_SHARE, axis=2)
        best = np.unravel_index(misfits.argmin(), misfits.shape)
        inliers = self._rest[filled][residuals[best] < SAME_LIQUID]  # of one colour, they fit any flat advert
        is_varied = np.quantile(length(inliers - np.median(inliers, axis=0)), 0.75) > SAME_LIQUID
        if not (CONTRASTS[best[0]] < 0.9 and misfits[best] < SAME_LIQUID and is_varied):
            return None
        gaps = self._distances(sample.colours / CONTRASTS[best[0]] - proposed[best])
        return [tuple(tuple(_nearest(cell, SAME_LIQUID)) for cell in gaps[span]) for span in self.grid.spans]

    def in_our_names(self, sample: Sample, seen: Board, ours: Board) -> Board:
        """A fresh reading's board, with this level's name for each colour that looks like its examples."""
        theirs = [label for tube in seen.tubes for label in labels_of(tube)]
        distances = self._distances(sample.colours)
        in_place = list(zip(theirs, self._labels, strict=False))
        signs = {(a.opens_with, b.opens_with) for a, b in zip(seen.tubes, ours.tubes, strict=False)}
        costs = {}
        for their in seen.colours:
            gaps = [gaps for gaps, label in zip(distances, theirs, strict=True) if label == their]
            gaps = gaps or self._distances(np.array([from_hex(seen.colours[their])]))
            for our in ours.colours.keys() & self._examples.keys():
                # Colours that differ only by an icon are told apart by the cells that they share.
                votes = in_place.count((their, our)) + ((their, our) in signs)
                allowance = (NEAR - SAME_LIQUID) * votes / (votes + 1)
                costs[their, our] = float(np.median([cell[our] for cell in gaps])) - allowance
        names = match_colours(costs, SAME_LIQUID)
        for their in seen.colours:
            names.setdefault(their, unused_name(their, {*ours.colours, *names.values()}))
        return renamed(seen, names)

    def _is_faded(self, sample: Sample, index: int, colour: str) -> bool:
        """Whether a tube's cells all show this colour, mixed with the glass, the backdrop, black or white."""
        cells, rgb = sample.colours[self.grid.spans[index]], self.colour_of(colour)
        top, behind = cells[-1], (self._air, sample.backdrop(index), 0, 255)
        mixes = np.concatenate([FADES * rgb + (1 - FADES) * under for under in behind])
        is_even = (length(cells - top) > NEAR).sum() <= 1  # one cell may bear a tick
        tolerance = min(SAME_LIQUID, *(length(top - under) / 2 for under in behind[:2]))
        return bool(is_even and length(mixes - top).min() <= tolerance)

    def _moved(self, sample: Sample) -> Flags:
        return length(sample.colours - self._rest) > UNCHANGED

    def _distances(self, colours: Colours) -> list[dict[str, float]]:
        """For each colour, its distance to the nearest example of each label."""
        labels = [label for label in self._examples if label != CURTAIN]
        nearest = [
            length(colours[:, None] - np.array(list(self._examples[label].values()))).min(axis=1)
            for label in labels
        ]
        distances = [dict(zip(labels, row, strict=True)) for row in np.transpose(nearest).tolist()]
        for cell, example in self._examples.get(CURTAIN, {}).items():  # a cloth is known only in its place
            if cell < len(colours):
                distances[cell][CURTAIN] = float(length(colours[cell] - example))
        return distances

    def _kept(self, cell: int, distances: dict[str, float]) -> tuple[str, ...]:
        label = self._labels[cell]
        if label in NOT_COLOURS:
            return (label,)
        twins = (other for other, gap in distances.items() if gap <= UNCHANGED and other not in NOT_COLOURS)
        return (label, *(twin for twin in twins if twin != label))

    def _options(self, cell: int, rgb: Colours, distances: dict[str, float], moved: Flags) -> tuple[str, ...]:
        was = self._labels[cell]
        if was == CURTAIN:  # what is behind it is for the reader to say
            return (CURTAIN,) if distances[CURTAIN] <= NEAR else ()
        if was not in (AIR, HIDDEN):  # a cell that held liquid may have emptied, or be dimmed
            to_rest = length(rgb - self._rest[np.equal(self._labels, was)]).min()  # also of dimmed tubes
            to_air = min(distances.get(AIR, UNSEEN_AIR), UNSEEN_AIR)
            distances = distances | {AIR: to_air, was: min(distances[was], to_rest)}
        near = _nearest(distances, min(min(distances.values()) + UNCHANGED, NEAR))
        if was == HIDDEN:
            sure = UNCHANGED if self._may_be_uncovered(cell, moved) and HIDDEN not in near else -1
            near = [label for label in near if label in NOT_COLOURS or distances[label] <= sure]
        if was == HIDDEN or min(distances.values()) <= UNCHANGED:
            return tuple(near)
        # A colour may be in another light only at a depth where it has not been seen yet.
        same_depth = {at for at, depth in enumerate(self.grid.depths) if depth == self.grid.depths[cell]}
        return tuple(dict.fromkeys(near + self._shades_like(rgb, same_depth)))

    def _shades_like(self, rgb: Colours, cells: Set[int] = frozenset()) -> list[str]:
        """The colours that fit if they are shaded or lightened, except those with an example in `cells`."""
        names = [n for n, known in self._examples.items() if n not in NOT_COLOURS and cells.isdisjoint(known)]
        gaps = {n: length(SHADES[:, None] * [*self._examples[n].values()] - rgb).min() for n in names}
        return _nearest(gaps, UNCHANGED)

    def _may_be_uncovered(self, cell: int, moved: Flags) -> bool:
        """A hidden cell shows only after the one above it has changed."""
        return self._labels[cell] == HIDDEN and bool(moved[cell + 1 : cell + 2].all())


def _nearest(distances: dict[str, float], limit: float) -> list[str]:
    """The labels within this distance, the nearest first."""
    return sorted((label for label in distances if distances[label] <= limit), key=distances.__getitem__)
