"""What a place's position says of its kind. The network sees only the place's own crop."""

from dataclasses import replace

import numpy as np
from PIL.Image import Image

from watersort.vision.arrays import Floats
from watersort.vision.cells import layout
from watersort.vision.cells.crops import PlaceKind
from watersort.vision.cells.network import Candidate, feet_of
from watersort.vision.tubes.view import FLAT

OFF_LAYOUT_ODDS = 5.0  # the prior log-odds against a vessel where the layout has no place for one
FAR = 4.5  # in tube widths: no vessel stands farther than this from the next in its row


def with_layout_prior(seen: list[Candidate], size: Floats, picture: Image) -> list[Candidate]:
    """The places, with the prior added to the log-odds of their kinds."""
    facts = np.array([each.facts for each in seen])
    _weigh_by_rows(facts, seen, size, picture.width)
    _weigh_by_edges(facts, seen, size, picture)
    return [replace(each, facts=weighed) for each, weighed in zip(seen, facts, strict=True)]


def _weigh_by_rows(facts: Floats, seen: list[Candidate], size: Floats, width: int) -> None:
    """Buttons, captions and scenery stand around a board far more often than a lone, spoilt tube does."""
    feet = feet_of(seen)
    known = feet_of(each for each in seen if each.found or each.kind in (PlaceKind.TUBE, PlaceKind.CURTAIN))
    matched = feet_of(each for each in seen if each.found and each.kind is not PlaceKind.NOTHING)
    facts[layout.apart(feet, known, size * (FAR, layout.ROW_DEPTH)), PlaceKind.NOTHING] += OFF_LAYOUT_ODDS
    facts[layout.below_level_row(feet, known, size), PlaceKind.NOTHING] += 2 * OFF_LAYOUT_ODDS
    # Glasses do not overlap, so this is the scenery between two.
    overlaps_match = layout.overlapping(feet, matched, size)
    facts[overlaps_match, PlaceKind.TUBE] -= OFF_LAYOUT_ODDS
    crowded = overlaps_match | layout.overlapping(feet, known, size)
    beside = layout.beside_centred_row(feet, known, size, width)
    for kind in (PlaceKind.COVERED, PlaceKind.MOVING):
        facts[beside | crowded, kind] -= OFF_LAYOUT_ODDS
    # Half the penalty: a row can look centred with a cut-off tube or a case at each end.
    for kind in (PlaceKind.CUT_OFF, PlaceKind.CASE):
        facts[beside, kind] -= OFF_LAYOUT_ODDS / 2
    # The layout may turn a spoilt tube into nothing, but never into a sound one.
    facts[(beside | crowded) & [each.is_spoilt for each in seen], PlaceKind.TUBE] -= OFF_LAYOUT_ODDS


def _weigh_by_edges(facts: Floats, seen: list[Candidate], size: Floats, picture: Image) -> None:
    """Away from the picture's edge, a tube is seldom cut off: if it is only partly there, it is covered."""
    feet, least, most = feet_of(seen), size * (0.6, 1.05), np.array(picture.size) - size * (0.6, 0.05)
    inside = np.all((feet > least) & (feet < most), axis=1)
    partly = inside & np.array([each.found and each.kind is PlaceKind.NOTHING for each in seen])
    facts[partly, PlaceKind.COVERED] = facts[partly][:, [PlaceKind.COVERED, PlaceKind.CUT_OFF]].max(axis=1)
    facts[inside, PlaceKind.CUT_OFF] -= OFF_LAYOUT_ODDS
    blank = [not within and _is_blank(picture, each, size) for within, each in zip(inside, seen, strict=True)]
    facts[blank, PlaceKind.NOTHING] += 2 * OFF_LAYOUT_ODDS


def _is_blank(picture: Image, place: Candidate, size: Floats) -> bool:
    """Whether the place is uniform from top to bottom, as a black border beside the game is.

    A vessel would show its mouth there. Its foot counts only where the mouth is above the picture.
    """
    down_to = -layout.LOW if place.foot > size[1] else 0.1
    corners = np.array([(place.axis, place.foot)]) + size * [(-0.5, -1.1), (0.5, down_to)]
    left, top, right, bottom = corners.clip(0, picture.size).ravel().round().tolist()
    pixels = np.asarray(picture.crop((left, top, right, bottom)))
    return not pixels.size or bool(np.ptp(pixels, axis=0).max() <= 2 * FLAT)
