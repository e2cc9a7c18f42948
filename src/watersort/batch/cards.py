"""What a gallery shows of one input, with the files for that.

They go into NAME.files beside the gallery NAME.html: a thumbnail, a refusal's numbered picture, and copies
of pictures that were written outside the gallery's folder. All are cropped to the board.
"""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from watersort import __version__
from watersort.batch.job import Card, Outcome
from watersort.batch.seal import Origin, digest
from watersort.batch.summary import has_no_board
from watersort.batch.writing import Writer
from watersort.formats.serial import named_colours
from watersort.pipeline.drawing import refusal_file, thumbnail_file
from watersort.pipeline.result import DEAD_ENDS
from watersort.pipeline.steps import Settings, look
from watersort.puzzle.board import Board, pattern_of


def card_for(outcome: Outcome, gallery: Path, settings: Settings) -> Card | None:
    """None for a picture with no level: nothing of it is published, not even its name."""
    job, result = outcome.job, outcome.result
    if has_no_board(result):
        return None
    published, folder = os.path.normpath(gallery.parent.absolute()), gallery.with_suffix(".files")
    # The thumbnail's name is unique to the input, so workers never want the same one.
    stem = Origin.of(job, folder).input
    drawn_with = __version__, settings, job.title, result.plan
    writer = Writer(replace(job, image=folder / f"{stem}.jpg", image_is_named=False), drawn_with)

    def exhibit(ending: str, content: Callable[[], bytes]) -> Path:
        wanted = folder / (stem + ending)
        return (outcome.skipped and writer.up_to_date(wanted)) or writer.write([(wanted, content())])[0]

    def inside(picture: Path) -> Path:
        is_inside = Path(os.path.normpath(picture.absolute())).is_relative_to(published)
        return picture if is_inside else exhibit(f"-{picture.name}", picture.read_bytes)

    def thumbnail() -> bytes:
        assert result.board
        reading = result.reading or look(job.opened(), settings).reading  # a stored result has none
        assert reading
        return thumbnail_file(result.board, reading)

    if not (result.plan and result.board):
        if not result.guess:
            return Card(result.message)
        return Card(result.message, None, (exhibit("-found.jpg", lambda: refusal_file(result)),))
    plan = result.plan if result.status not in DEAD_ENDS else None
    return Card(
        result.message,
        exhibit(".jpg", thumbnail),
        tuple(map(inside, outcome.images)),
        outcome.gif and inside(outcome.gif),
        len(result.board.tubes),
        len(plan.pours) if plan else None,
        plan.shortest if plan else None,
        _position_hash(result.board),
    )


def _position_hash(board: Board) -> str:
    """A hash of the position that ignores colour names, since two captures may name a shade differently.

    With hidden cells the names do count, or the few cells that show would make most such levels equal.
    """
    names = named_colours(board.tubes) if board.has_unknown else []
    return digest(board.whole_pours, pattern_of(board), names)
