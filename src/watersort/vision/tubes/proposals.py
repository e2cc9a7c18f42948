"""Propose where the tubes stand, in the picture's pixels. The network then judges each proposal."""

from collections.abc import Iterator
from dataclasses import astuple, dataclass
from itertools import product

import numpy as np
from PIL.Image import Image

from watersort.puzzle.rows import in_rows
from watersort.vision.arrays import Floats
from watersort.vision.tubes.canvas import make_canvas
from watersort.vision.tubes.families import Family, find_families, find_shapes
from watersort.vision.tubes.matching import find_tubes
from watersort.vision.tubes.outline import NARROW, WIDE, Reach, learn_outline
from watersort.vision.tubes.places import Match
from watersort.vision.tubes.view import OVERVIEW_PIXELS, ScaledPart, overview

MAX_FAMILIES = 3
SAME = 0.05  # in tube widths: the network sees no difference between proposals that are this near
MIN_PIECE_SHARE = 0.3  # of the glass's edges, for a partial match to be worth a look


@dataclass(frozen=True)
class Proposal:
    """Positions are rows of x and y: the middle of a tube's foot."""

    feet: Floats
    width: float
    height: float
    """Of the tallest tube."""
    profile: Floats
    """The usual glass's width, as a share of `width`, at even steps from its foot to its mouth."""
    hints: Floats
    """Where a part of the glass shows, or another shape of about its size, the likeliest first."""

    def repeats(self, other: "Proposal") -> bool:
        if len(self.feet) != len(other.feet):
            return False
        differences = np.r_[
            np.ravel(self.feet - other.feet), self.width - other.width, self.height - other.height
        ]
        return bool(np.abs(differences).max() < SAME * self.width)


def propose(picture: Image) -> Iterator[Proposal]:
    """The likeliest first. A second, finer search is for a board that is a small part of a large picture."""
    made: list[Proposal] = []
    for pixels in (OVERVIEW_PIXELS, 5 * OVERVIEW_PIXELS):
        view = overview(picture, pixels)
        shapes = find_shapes(view.rgb)
        families = find_families(view.rgb, shapes, MAX_FAMILIES)
        for family, reach in [*product(families, [WIDE]), *product(families[:2], [NARROW])]:
            proposal = _proposal(picture, view, shapes, family, reach)
            if proposal and not any(map(proposal.repeats, made)):
                made.append(proposal)
                yield proposal
        if view.scale >= 1:
            return


def likeliest_proposal(picture: Image) -> Proposal | None:
    """Only the first attempt of `propose`, which finds most boards and is quick where there is none."""
    view = overview(picture, OVERVIEW_PIXELS)
    shapes = find_shapes(view.rgb)
    families = find_families(view.rgb, shapes, 1)
    return _proposal(picture, view, shapes, families[0], WIDE) if families else None


def _proposal(
    picture: Image, view: ScaledPart, shapes: Floats, family: Family, reach: Reach
) -> Proposal | None:
    canvas = make_canvas(picture, view, family.boxes)
    if canvas is None:
        return None
    outline = learn_outline(canvas.field, canvas.view.locate(family.boxes, view), reach)
    if outline is None:
        return None
    search = find_tubes(canvas.field, outline)
    bounds = [astuple(match.place) for match in search.tubes]
    tubes = [search.tubes[index] for row in in_rows(bounds) for index in row]
    if len(tubes) < 2:
        return None

    def feet(matches: list[Match]) -> Floats:
        places = [match.place for match in matches]
        return canvas.view.points(np.array([(place.axis + 0.5, place.bottom) for place in places]))

    pieces = [match for match in search.pieces if match.whole > MIN_PIECE_SHARE]
    pieces.sort(key=lambda match: -match.whole)
    similar = shapes[(np.abs(np.log(shapes[:, 2:] / family.size)) < 0.3).all(axis=1)]
    return Proposal(
        feet(tubes),
        outline.body / canvas.view.scale,
        max(match.place.height for match in tubes) / canvas.view.scale,
        outline.silhouette.sum(axis=1)[::-1] / outline.body,
        np.concatenate([feet(pieces), view.points(similar[:, :2] + similar[:, 2:] * (0.5, 1))]),
    )
