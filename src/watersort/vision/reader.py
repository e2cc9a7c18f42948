"""Look at a picture in several ways, until the board is sure or the looks run out."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from PIL.Image import Image

from watersort.puzzle.board import Board, Rules
from watersort.puzzle.errors import Reason
from watersort.puzzle.reading import Reading, UnreadableError
from watersort.vision import wording
from watersort.vision.cells.network import OTHER_VARIANTS, USUAL
from watersort.vision.cells.survey import survey
from watersort.vision.doubts import PLAIN
from watersort.vision.looks import Look, take_look
from watersort.vision.straighten import find_warp, may_be_tilted, unwarped, warped
from watersort.vision.tubes.proposals import likeliest_proposal, propose
from watersort.vision.verdict import Model, Verdict, fitted_model, weigh

MAX_LOOKS = 6


def read_picture(picture: Image, rules: Rules | None = None, *, quick: bool = False) -> Reading:
    """The board in an RGB picture. Raises UnreadableError unless it can be trusted.

    A `quick` read gives up after a first look that fails. It accepts a board on the usual terms.
    """
    model = fitted_model()
    looks = gather_looks(picture, rules, model, quick=quick)
    nothing = Reading(Board((), rules or Rules.WATER), picture)
    verdict = weigh(looks, model) if looks else Verdict(nothing, 0, Reason.NO_BOARD, wording.NO_BOARD)
    if verdict.chance < model.cut_off:
        raise UnreadableError(verdict.message, verdict.reading, verdict.reason)
    reading = verdict.reading
    straightened = reading.straightened and replace(reading.straightened, doubts=(), suspects=())
    return replace(reading, doubts=(), suspects=(), straightened=straightened)


def refuse_if_sideways(picture: Image) -> None:
    """Raise UnreadableError if a quarter turn shows a board, as in a photo taken with the phone held flat."""
    model = fitted_model()
    for degrees in (90, 270):
        turned = picture.rotate(degrees, expand=True)
        found = (proposal := likeliest_proposal(turned)) and survey(turned, proposal, USUAL)
        look = found and take_look(turned, found, None)
        if look and weigh([look], model).chance >= model.cut_off:
            raise UnreadableError(wording.SIDEWAYS, Reading(Board(()), picture))


def gather_looks(picture: Image, rules: Rules | None, model: Model, *, quick: bool = False) -> list[Look]:
    """The first look, and then in turn at the picture as it is and at the straightened one."""
    direct, straightened = _direct_looks(picture, rules), _straightened_looks(picture, rules)
    looks = list(islice(direct, 1))
    if quick and not (looks and weigh(looks, model).chance >= model.cut_off):
        return looks
    is_tilted = not looks or may_be_tilted(picture, looks[0].reading.board)
    fewest = len(looks) + is_tilted
    further = _in_turn([straightened, direct] if is_tilted else [direct, straightened])
    while len(looks) < MAX_LOOKS:
        may_stop = len(looks) >= fewest
        if may_stop and (weigh(looks, model).chance >= model.settled or _is_plainly_spoilt(looks)):
            break
        if not (look := next(further, None)):
            break
        looks.append(look)
    return looks


def _is_plainly_spoilt(looks: list[Look]) -> bool:
    """Whether the first two looks are sure of every vessel, and of a fault in one."""
    return len(looks) == 2 and all(
        each.margin < -PLAIN and each.cause.place and all(each.sure) for each in looks
    )


def _in_turn(sources: list[Iterator[Look]]) -> Iterator[Look]:
    while sources:
        source = sources.pop(0)
        if look := next(source, None):
            yield look
            sources.append(source)


def _direct_looks(picture: Image, rules: Rules | None) -> Iterator[Look]:
    """One at each proposal. The first that may be the whole board is seen by every network variant."""
    variants = [USUAL, *OTHER_VARIANTS]
    for proposal in propose(picture):
        for variant in variants:
            found = survey(picture, proposal, variant)
            if not (look := found and take_look(picture, found, rules)):
                break
            yield look
            if variant is USUAL and not any(tube.room for tube in look.reading.board.tubes):
                break  # the proposal has likely missed a row
            variants = [USUAL]


def _straightened_looks(picture: Image, rules: Rules | None) -> Iterator[Look]:
    if (warp := find_warp(picture)) is not None:
        for look in _direct_looks(warped(picture, warp), rules):
            yield replace(look, reading=unwarped(look.reading, picture, warp))
