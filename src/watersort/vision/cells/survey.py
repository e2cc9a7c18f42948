"""Settle which vessels there are. The finder misses some, so the network also probes around those found.

A missed empty tube leaves the counts whole, and this is the only guard against it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from PIL.Image import Image

from watersort.vision.arrays import Bytes, Floats
from watersort.vision.cells.crops import Fact, Kind
from watersort.vision.cells.layout import (
    ROW_DEPTH,
    Spot,
    apart,
    below_level_row,
    beside_centred_row,
    gaps,
    headroom,
    levelled,
    neighbours,
    rows_of,
)
from watersort.vision.cells.network import Candidate, look_at
from watersort.vision.tubes.canvas import WIDTH
from watersort.vision.tubes.proposals import Proposal

SAME_PLACE = np.array([0.75, 0.5])  # in tube widths across and heights down: no two vessels are nearer
SAME_PROBE = np.array([0.3, 0.2])  # a crop shows a vessel that is this near its middle
OFF_CENTRE = np.array([0.1, 0.03])  # a crop that is farther off its vessel is cut again
OFF_SIZE = 0.14  # so are all, if they are too tall or too short for the tallest tube by this share
TALLER = 1.3  # how much the crops grow if a glass reaches the top of one
UNEXPECTED = 5.0  # the prior log-odds against a vessel where the layout has no place for one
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
        return [each for row in self.rows for each in row if each.kind is not Kind.SLOT]

    @cached_property
    def tubes(self) -> list[Candidate]:
        """Those whose contents show."""
        return [
            one for one in self.vessels if one.kind is Kind.TUBE or (one.found and one.kind is Kind.MOVING)
        ]


def survey(picture: Image, proposal: Proposal, mirrored: bool) -> Survey | None:
    """None if the network finds that the proposal is not of tubes at all."""
    factor = max(1, int(proposal.width / WIDTH))
    picture, size = picture.reduce(factor), np.array([proposal.width, proposal.height]) / factor
    feet, found = levelled(proposal.feet / factor, size), np.ones(len(proposal.feet), bool)
    size[1] = min(size[1], headroom(feet, size))
    hints = _new(proposal.hints / factor, feet, [], size, picture)[:MAX_HINTS]
    probes: list[Candidate] = []
    for turn in range(MAX_ROUNDS):
        around = _new(np.array([*neighbours(feet, size), *hints]), feet, probes, size, picture)
        places = np.concatenate([feet, around])[:MAX_CROPS]
        seen = look_at(picture, places, np.pad(found, (0, len(around)))[:MAX_CROPS], size, mirrored)
        seen = _with_layout_prior(seen, size, picture.size)
        vessels = _distinct([each for each in seen if each.kind is not Kind.NOTHING], size)
        probes += [each for each in seen if each.kind is Kind.NOTHING]
        if not any(each.found and each.kind is not Kind.MOVING for each in vessels):
            return None
        found, offsets = np.array([each.found for each in vessels]), _offsets(vessels)
        fresh = np.array([seen.index(each) >= len(feet) for each in vessels])
        moves = fresh | ((np.abs(offsets) > OFF_CENTRE).any(axis=1) & (turn < 2 or ~found))
        feet = _feet(vessels) + offsets * size * moves[:, None]
        heights = [_height(each, size[1]) for each in vessels if each.kind is Kind.TUBE]
        tallest = max(size[0], min(max(heights, default=size[1]), headroom(feet, size)))
        if abs(tallest / size[1] - 1) > OFF_SIZE and turn < MAX_ROUNDS - 2:
            size = np.array([size[0], tallest])
        elif not any(
            move and each.kind in (Kind.TUBE, Kind.CURTAIN) for move, each in zip(moves, vessels, strict=True)
        ):
            break
    feet = _feet(vessels)
    return Survey(
        picture,
        factor,
        float(size[0]),
        float(size[1]),
        proposal.profile,
        [[vessels[index] for index in row] for row in rows_of(feet, size)],
        [probes[index] for index in np.flatnonzero(apart(_feet(probes), feet, SAME_PLACE * size))],
        list(gaps(feet, size)),
    )


def _height(tube: Candidate, expected: float) -> float:
    """A glass that reaches the top of its crop may go on above it."""
    return float(TALLER * expected if tube.glass[0] < tube.ys[1] else np.ptp(tube.glass))


def _with_layout_prior(seen: list[Candidate], size: Floats, bounds: tuple[int, int]) -> list[Candidate]:
    """Buttons and captions stand around a board far more often than a lone, spoilt tube does. And away from
    the picture's edge, a tube is seldom cut off: if it is only partly there, it is covered."""
    known = _feet([each for each in seen if each.found or each.kind in (Kind.TUBE, Kind.CURTAIN)])
    feet, facts = _feet(seen), np.array([each.facts for each in seen])
    facts[apart(feet, known, size * (np.inf, ROW_DEPTH)), Kind.NOTHING] += UNEXPECTED
    facts[below_level_row(feet, known, size), Kind.NOTHING] += 2 * UNEXPECTED
    beside = beside_centred_row(feet, known, size, bounds[0])
    for kind in (Kind.COVERED, Kind.MOVING):
        facts[beside, kind] -= UNEXPECTED
    facts[beside, Kind.CUT_OFF] -= UNEXPECTED / 3  # a cut may leave a row centred by chance
    inside = np.all((feet > size * (0.6, 1.05)) & (feet < np.array(bounds) - size * (0.6, 0.05)), axis=1)
    partly = inside & np.array([each.found and each.kind is Kind.NOTHING for each in seen])
    facts[partly, Kind.COVERED] = facts[partly][:, [Kind.COVERED, Kind.CUT_OFF]].max(axis=1)
    facts[inside, Kind.CUT_OFF] -= UNEXPECTED
    return [replace(each, facts=weighed) for each, weighed in zip(seen, facts, strict=True)]


def _new(spots: Floats, feet: Floats, probes: Sequence[Candidate], size: Floats, picture: Image) -> Floats:
    """The spots that are partly in the picture, and that no vessel or earlier probe accounts for."""
    inside = (spots > size * (-0.35, 0.15)) & (spots < picture.size + size * (0.35, 0.85))
    spots = spots[inside.all(axis=1)].clip((0, 0), (picture.width, np.inf))
    spots = spots[apart(spots, feet, SAME_PLACE * size)]
    near = (np.abs(spots[:, None] - spots) < SAME_PROBE * size).all(axis=2)
    return np.asarray(spots[~np.tril(near, -1).any(axis=1) & apart(spots, _feet(probes), SAME_PROBE * size)])


def _distinct(vessels: list[Candidate], size: Floats) -> list[Candidate]:
    """Without those that show the same vessel as an earlier one."""
    feet = _feet(vessels) + _offsets(vessels) * size
    return [each for n, each in enumerate(vessels) if apart(feet[n : n + 1], feet[:n], SAME_PLACE * size)[0]]


def _offsets(candidates: Sequence[Candidate]) -> Floats:
    """How far each vessel is from where its crop expects it, in widths and heights."""
    return np.array([(each.fact(Fact.RIGHT), each.fact(Fact.DOWN) / 4) for each in candidates]).reshape(-1, 2)


def _feet(candidates: Sequence[Candidate]) -> Floats:
    return np.array([(each.axis, each.foot) for each in candidates]).reshape(-1, 2)
