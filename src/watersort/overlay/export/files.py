"""A plan in any form, and any position on its own."""

from collections.abc import Iterator
from math import inf
from typing import Any

from PIL import Image

from watersort.formats.forms import MAX_SPEED, MIN_SPEED, Format, Layout
from watersort.overlay.export import pages
from watersort.overlay.export.encoding import MAX_HEIGHTS, pdf_file, picture_file, to_image
from watersort.overlay.export.film import gif_file, mp4_file
from watersort.overlay.export.findings import explain
from watersort.overlay.export.sheet import sheets
from watersort.overlay.export.stepper import html_file
from watersort.overlay.export.story import Story
from watersort.overlay.paint.canvas import Pixels
from watersort.overlay.paint.painter import Painter
from watersort.overlay.paint.views import BARE_SKY
from watersort.puzzle.board import Board
from watersort.puzzle.errors import InputError
from watersort.puzzle.plan import Plan
from watersort.puzzle.reading import Reading


def render(
    plan: Plan,
    reading: Reading | None = None,
    *,
    format: Format | str = Format.PNG,
    layout: Layout | str = Layout.STRIP,
    speed: float = 1,
    split: bool = True,
    **telling: Any,
) -> Iterator[bytes]:
    """The content of each of the plan's files. Only pages, and a very long strip, take several.

    A PDF holds the pages, or the card. The animated formats have a `speed` and no layout. Without `split` a
    strip is one picture, however tall. `telling` has the other fields of `Story`.
    """
    try:
        format, layout = Format(format), Layout(layout)
    except ValueError as error:
        raise InputError(
            f"{error}: the formats are {', '.join(Format)}, and the layouts {', '.join(Layout)}"
        ) from None
    if not MIN_SPEED <= speed <= MAX_SPEED:
        raise InputError(f"the speed must be from {MIN_SPEED:g} to {MAX_SPEED:g}, not {speed:g}")
    story = Story(plan, reading, **telling)
    match format:
        case Format.PDF:
            each = 1 if layout is Layout.CARD else pages.PAGES_ON_PAPER
            return iter([pdf_file(pages.papers(_cut_up(story, layout), each), story.name)])
        case Format.HTML:
            return iter([html_file(story, speed)])
        case Format.GIF:
            return iter([gif_file(story, speed)])
        case Format.MP4:
            return iter([mp4_file(story, speed)])
    palette = story.palette(story.painter.first, story.painter.later) if format is Format.PNG else None
    if layout is Layout.STRIP:
        images = sheets(story, palette, split=split, max_height=MAX_HEIGHTS.get(format, inf))
        return (picture_file(image, format) for image in images)
    return (picture_file(to_image(pixels, palette), format) for pixels in _cut_up(story, layout))


def annotate(plan: Plan, reading: Reading | None = None, *, hint: int | None = None) -> Image.Image:
    """The plan as a sheet of panels, to be read from the top.

    The first panel is the reading's screenshot, and each later one shows the board as it will then look.
    With no screenshot the tubes are drawn. A plan with no pours gives its verdict over the board.
    `plan.board` may be a correction of `reading.board`. `hint` shows only that many pours.
    A sheet too long for one picture stops early: `render` goes on in more.
    """
    return next(sheets(Story(plan, reading, hint), split=False))


def draw_position(board: Board, reading: Reading | None = None) -> Image.Image:
    """Any position of the reading's level, 720 px wide, in the game's own tubes where they can be copied."""
    return Image.fromarray(Painter(board, reading).first_in_place.position(board))


def thumbnail(reading: Reading, size: int = 320) -> Image.Image | None:
    """The board alone, no wider or taller than `size`. None if there are no tubes."""
    if not reading.board.tubes:
        return None
    pixels = Painter(reading.board, reading).screenshot.position(reading.board)
    image = Image.fromarray(pixels[BARE_SKY:])
    image.thumbnail((size, size), reducing_gap=1)
    return image


def preview(value: Board | Reading | Plan) -> bytes:
    """The PNG that a notebook shows: a plan's sheet, what was found in a picture, or a board's tubes."""
    if isinstance(value, Plan):
        return next(render(value, split=False))
    reading = value if isinstance(value, Reading) else Reading(value)
    if reading.picture or not reading.board.tubes:
        return picture_file(explain(reading))
    return picture_file(Image.fromarray(Painter(reading.board, None).plain.panel(reading.board)))


def _cut_up(story: Story, layout: Layout) -> Iterator[Pixels]:
    return iter([pages.card(story)]) if layout is Layout.CARD else pages.pages(story)
