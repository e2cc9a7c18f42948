"""A plan as one tall picture, or as the frames of an animation."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from watersort.overlay.layout.arrows import Arrow, lone_arrow
from watersort.overlay.layout.panels import panels
from watersort.overlay.layout.stage import WIDTH, Stage, redraw, set_stage
from watersort.overlay.paint import bands, words
from watersort.overlay.paint.canvas import Pixels
from watersort.overlay.paint.painter import Painter
from watersort.puzzle.board import Cell, Pour
from watersort.puzzle.errors import InputError
from watersort.puzzle.plan import Plan, Status
from watersort.puzzle.reading import Reading

MAX_SHEET_HEIGHT = 60_000
"""Browsers and phones open no picture taller than 65,535 px. It holds about 250 pours."""
MAX_FILM_HEIGHT = 250_000
"""Of all the frames together, to bound their memory. It holds about 230 pours."""


def annotate(plan: Plan, reading: Reading | None = None, *, hint: int | None = None) -> Image.Image:
    """The plan as a sheet of panels, 720 px wide, to be read from the top.

    The first panel is the reading's screenshot, and each later one shows the board as it will then look.
    With no screenshot the tubes are drawn. A plan with no pours gives its verdict over the board.
    `plan.board` may be a correction of `reading.board`. `hint` shows only that many pours, starting
    on the whole screenshot.
    """
    board, pours = plan.board, _first_pours(plan, hint)
    painter = Painter(board, reading)
    theme = painter.theme
    first = set_stage(board, reading, plan.extra_tubes, whole=hint is not None)
    later = redraw(first, board)
    first = first if painter.picture else later
    strips: list[Pixels] = []
    shown = 0
    for arrows in panels(first, later, pours):
        stage, last = later if shown else first, arrows[-1].number
        pixels = painter.panel(stage, board, arrows, _revealed(plan, last), on_screenshot=not shown)
        spare = 0 if stage.crop else _spare_sky(stage, arrows)
        strips += [bands.gutter(theme), bands.caption(painter, arrows), pixels[spare:]]
        board, shown = board.after(arrow.pour for arrow in arrows), last
        if sum(map(len, strips)) + later.height > MAX_SHEET_HEIGHT:
            break
    if shown:
        strips += [bands.gutter(theme), bands.notice(theme, words.closing(plan, shown))]
    else:
        pixels = painter.panel(first, board, ringed=_revealed(plan, 0), on_screenshot=True)
        strips.append(pixels[0 if first.crop else _spare_sky(first, []) :])
        if first.crop and plan.status is Status.UNSOLVABLE:  # a misread would look like a dead end
            drawn = painter.panel(later, board)[_spare_sky(later, []) :]
            strips += [bands.gutter(theme), bands.notice(theme, words.to_check(plan)), drawn]
    return stack([bands.notice(theme, words.opening(plan, shown)), *strips])


def animate(plan: Plan, reading: Reading | None = None, *, hint: int | None = None) -> list[Image.Image]:
    """Frames of one size: one for each pour (or the first `hint`), then the board as they leave it.

    The first frame is on the screenshot. With no pours it is the only one, and gives the verdict.
    Frames are palette images, as a GIF's are, which takes a quarter of the memory.
    """
    board, pours = plan.board, _first_pours(plan, hint)
    if not pours:
        return [_frame(annotate(plan, reading, hint=hint))]
    painter = Painter(board, reading)
    stage = set_stage(board, reading, plan.extra_tubes)
    stage = stage if painter.picture else redraw(stage, board)
    pours = pours[: MAX_FILM_HEIGHT // stage.height]
    title = bands.notice(painter.theme, words.opening(plan, len(pours)))
    ending = bands.notice(painter.theme, words.closing(plan, len(pours)))
    frames = []
    for number, pour in enumerate(pours, 1):
        arrows = [lone_arrow(stage, pour, number)]
        pixels = painter.panel(stage, board, arrows, _revealed(plan, number), on_screenshot=number == 1)
        frames.append(_frame(stack([title, pixels, _padded(bands.caption(painter, arrows), len(ending))])))
        board = board.after([pour])
    pixels = painter.panel(stage, board, ringed=_revealed(plan, len(pours)))
    return [*frames, _frame(stack([title, pixels, ending]))]


def _frame(image: Image.Image) -> Image.Image:
    return image.quantize(method=Image.Quantize.FASTOCTREE)


def _first_pours(plan: Plan, hint: int | None) -> Sequence[Pour]:
    if hint is not None and hint < 0:
        raise InputError(f"a hint has 0 or more pours, not {hint}")
    return plan.pours[:hint]


def _revealed(plan: Plan, pours: int) -> list[Cell]:
    """The cell that shows once so many of the pours are made, if one does."""
    return [plan.reveals] if plan.reveals and pours == len(plan.pours) else []


def stack(strips: Sequence[Pixels]) -> Image.Image:
    """One picture of the strips, from the top down."""
    image = Image.new("RGB", (WIDTH, sum(map(len, strips))), None)
    top = 0
    for strip in strips:
        image.paste(Image.fromarray(strip), (0, top))
        top += len(strip)
    return image


def _spare_sky(stage: Stage, arrows: Sequence[Arrow]) -> int:
    """How many rows at the top of a panel can go, because nothing reaches them."""
    tops = [slot.glass.top - 10 for slot in stage.rows[0]]
    tops += [point.imag for arrow in arrows for cubic in arrow.path for point in cubic]
    tops += [arrow.badge.imag - arrow.radius + 8 for arrow in arrows]
    return max(0, int(min(tops)) - 22)


def _padded(strip: Pixels, height: int) -> Pixels:
    spare = height - len(strip)
    return np.pad(strip, ((spare // 2, spare - spare // 2), (0, 0), (0, 0)), "edge")
