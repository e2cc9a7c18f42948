"""The pictures that a notebook shows for a board, a reading and a plan."""

from watersort.overlay.export.encoding import encode_png, stack
from watersort.overlay.export.findings import explain
from watersort.overlay.export.sheet import annotate
from watersort.overlay.paint.painter import Painter
from watersort.puzzle.board import Board
from watersort.puzzle.plan import Plan
from watersort.puzzle.reading import Reading


def preview(value: Board | Reading | Plan) -> bytes:
    """A PNG: a plan's sheet, what was found in a picture, or a board's tubes."""
    if isinstance(value, Plan):
        return encode_png(annotate(value))
    reading = value if isinstance(value, Reading) else Reading(value)
    board = reading.board
    if reading.picture or not board.tubes:
        return encode_png(explain(reading))
    painter = Painter(board, None)
    return encode_png(stack([painter.panel(painter.plain, board)]))
