"""Settle which vessels there are. The finder misses some, so the network also probes around those found.

A missed empty tube leaves the counts whole, and this is the only guard against it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np
from PIL.Image import Image

from watersort.vision.arrays import Bytes, Flags, Floats
from watersort.vision.cells import layout
from watersort.vision.cells.crops import CropOutput, PlaceKind
from watersort.vision.cells.layout import SAME_PLACE, Spot, apart, gaps, neighbours, rows_of
from watersort.vision.cells.network import Candidate, Variant, feet_of, look_at
from watersort.vision.cells.objects import with_object_odds
from watersort.vision.cells.prior import with_layout_prior
from watersort.vision.tubes.canvas import WIDTH
from watersort.vision.tubes.proposals import Proposal

SAME_PROBE = np.array([0.3, 0.2])  # a crop shows a vessel that is this near its middle
OFF_CENTRE = np.array([0.1, 0.03])  # a crop that is farther off its vessel is cut again
OFF_SIZE = 0.14  # all crops are cut again if they are too wide, too tall or too short by this share
MIN_RISE = 1 / 3  # in tube widths: more than the error in where a glass ends
TALLER = 1.3  # how much the crops grow if a glass reaches the top of one
READABLE = (PlaceKind.TUBE, PlaceKind.CURTAIN, PlaceKind.CASE)
MAX_HINTS = 8
MAX_ROUNDS = 8
MAX_CROPS = 150  # in one round; the largest boards need half as many


@dataclass(frozen=True)
class Survey:
    """`picture` is reduced `factor` times, and all lengths here are in its pixels."""

    picture: Image
    factor: int
    width: float
    height: float
    profile: Floats
    """These three are as in `Proposal`."""
    rows: list[list[Candidate]]
    """The vessels and slots, in reading order."""
    probes: list[Candidate]
    """The places that show neither."""
    gaps: list[Spot]

    @cached_property
    def rgb(self) -> Bytes:
        return np.asarray(self.picture)

    @cached_property
    def vessels(self) -> list[Candidate]:
        """Those that have a number in the game, which a slot has not."""
        return [each for row in self.rows for each in row if each.kind is not PlaceKind.SLOT]

    @cached_property
    def tubes(self) -> list[Candidate]:
        """Those whose contents show."""
        return [
            one
            for one in self.vessels
            if one.kind is PlaceKind.TUBE or (one.found and one.kind is PlaceKind.MOVING)
        ]

    def behind_stones(self, levels: int) -> Flags:
        """By tube and level."""
        return np.outer([tube.has_stones for tube in self.tubes], np.arange(levels) == 0)


def survey(picture: Image, proposal: Proposal, variant: Variant) -> Survey | None:
    """None if the network finds that the proposal is not of tubes at all, or the vessels never settle.

    Each round looks at the known vessels and at the places around them, then centres the crops on what it
    found. It ends when no vessel has moved, the crops have the vessels' size, and every place around has been
    probed. That takes a further round if a false match was in the way of a probe.
    """
    factor = max(1, int(proposal.width / WIDTH))
    picture, size = picture.reduce(factor), np.array([proposal.width, proposal.height]) / factor
    # A foot above its row may be a raised tube or a false match. A mirrored look assumes a false match.
    feet = layout.levelled(proposal.feet / factor, size, lowering=variant.mirrored)
    found = np.ones(len(feet), bool)
    size[1] = min(size[1], layout.headroom(feet, size))
    hints = _new(proposal.hints / factor, feet, [], size, picture)[:MAX_HINTS]
    probes: list[Candidate] = []
    for turn in range(MAX_ROUNDS):
        around = _new(np.array([*neighbours(feet, size), *hints]), feet, probes, size, picture)
        places = np.concatenate([feet, around])[:MAX_CROPS]
        seen = look_at(picture, places, np.pad(found, (0, len(around)))[:MAX_CROPS], size, variant)
        seen = with_layout_prior(seen, size, picture)
        vessels = _distinct([each for each in seen if each.kind is not PlaceKind.NOTHING], size)
        probes += [each for each in seen if each.kind is PlaceKind.NOTHING]
        if not any(each.found and each.kind is not PlaceKind.MOVING for each in vessels):
            return None
        found, offsets = np.array([each.found for each in vessels]), _offsets_by_glass(vessels, size)
        fresh = np.array([seen.index(each) >= len(feet) for each in vessels])
        is_off = (np.abs(offsets) > OFF_CENTRE).any(axis=1)
        # A foot that the finder matched moves only in the first rounds, so that the rounds converge.
        moves = fresh | (is_off & (turn < 2 or ~found))
        feet = feet_of(vessels) + moves[:, None] * offsets * size
        if turn == 0:  # the next round puts back a tube that does hang by its mouth
            lowered = layout.unhung(feet, np.array([each.glass[0] for each in vessels]), size)
            feet, moves = lowered, moves | (lowered != feet).any(axis=1)
        measured = _measured_size(vessels, feet, size)
        has_moved = any(each.kind in READABLE for each in compress(vessels, moves))
        unprobed = _new(np.array([*neighbours(feet, size)]), feet, probes + seen, size, picture)
        if (np.abs(measured / size - 1) > OFF_SIZE).any() and turn < MAX_ROUNDS - 2:
            size, probes = measured, []
        elif not (has_moved or len(unprobed)):
            break
    else:
        return None  # there may be more vessels beside those that the last round found
    vessels, feet = with_object_odds(picture, vessels, size), feet_of(vessels)
    heights = np.array([np.ptp(each.glass) if each.kind is PlaceKind.TUBE else size[1] for each in vessels])
    lines = layout.row_lines(feet, heights, size)
    return Survey(
        picture,
        factor,
        float(size[0]),
        float(size[1]),
        proposal.profile,
        [[vessels[index] for index in row] for row in rows_of(lines, size)],
        [probes[index] for index in np.flatnonzero(apart(feet_of(probes), feet, SAME_PLACE * size))],
        list(gaps(lines, size)),
    )


def _measured_size(vessels: list[Candidate], feet: Floats, size: Floats) -> Floats:
    """The usual width, and the tallest height. A glass that reaches the top of its crop may go on above."""
    tubes = [each for each in vessels if each.kind is PlaceKind.TUBE]
    heights = [TALLER * size[1] if tube.glass[0] < tube.ys[1] else np.ptp(tube.glass) for tube in tubes]
    tallest = min(max(heights, default=size[1]), layout.headroom(feet, size))
    widths = [each.fact(CropOutput.GLASS_WIDTH) for each in vessels if each.kind in READABLE]
    return np.array([size[0] * min(1, np.median(widths or [1])), max(size[0], tallest)])


def _new(spots: Floats, feet: Floats, probes: Sequence[Candidate], size: Floats, picture: Image) -> Floats:
    """The spots that are partly in the picture, and that no vessel or earlier probe accounts for."""
    inside = (spots > size * (-0.35, 0.15)) & (spots < picture.size + size * (0.35, 0.85))
    spots = spots[inside.all(axis=1)].clip((0, 0), (picture.width, np.inf))
    spots = spots[apart(spots, feet, SAME_PLACE * size)]
    near = (np.abs(spots[:, None] - spots) < SAME_PROBE * size).all(axis=2)
    is_repeat = np.tril(near, -1).any(axis=1)
    return np.asarray(spots[~is_repeat & apart(spots, feet_of(probes), SAME_PROBE * size)])


def _distinct(vessels: list[Candidate], size: Floats) -> list[Candidate]:
    """Without those that show the same vessel as an earlier one."""
    feet = feet_of(vessels) + _offsets(vessels) * size
    return [each for n, each in enumerate(vessels) if apart(feet[n : n + 1], feet[:n], SAME_PLACE * size)[0]]


def _offsets_by_glass(vessels: list[Candidate], size: Floats) -> Floats:
    """Like `_offsets`, but a tube whose glass ends well above its crop's foot is moved up to there.

    The network's own offset falls short for a short tube that hangs above its row's line.
    """
    offsets, is_tube = _offsets(vessels), np.array([each.kind is PlaceKind.TUBE for each in vessels])
    if is_tube.any():
        rises = np.array([each.foot - each.glass[1] for each in vessels])
        rises -= np.median(rises[is_tube])  # the outline may take in a stand under every tube
        hangs = is_tube & (rises > MIN_RISE * size[0])
        offsets[hangs, 1] = -rises[hangs] / size[1]
    return offsets


def _offsets(candidates: Sequence[Candidate]) -> Floats:
    """How far each vessel is from where its crop expects it, in widths and heights."""
    return np.array(
        [(each.fact(CropOutput.RIGHT), each.fact(CropOutput.DOWN) / 4) for each in candidates]
    ).reshape(-1, 2)
