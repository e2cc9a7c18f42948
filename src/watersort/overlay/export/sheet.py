"""A plan as a column of panels, to be read from the top.

Each pour's number is on the liquid that it moves, so a panel can show a chain: an arrow may enter a tube
that is drawn full, since a lower number in that tube has made room by then.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate
from math import inf
from typing import NamedTuple

import numpy as np
from PIL import Image

from watersort.overlay.export.encoding import to_image
from watersort.overlay.export.story import Story
from watersort.overlay.layout.arrows import Panel, panels
from watersort.overlay.layout.stage import WIDTH
from watersort.overlay.layout.steps import steps_of
from watersort.overlay.paint import bands, canvas
from watersort.overlay.paint.canvas import Pixels
from watersort.overlay.paint.theme import WARNING
from watersort.overlay.paint.views import BARE_SKY, View
from watersort.overlay.paint.words import Notice, key_sentences
from watersort.puzzle.plan import Plan, Status

MAX_SIDES = 10_000
"""Width plus height. Chat apps take no larger picture as a photo."""
MIN_SCALE = 0.65
"""A long sheet is scaled down to fit, as far as this: it is still wider than a phone's 390 px."""
ONE_FILE = 60
"""A plan of up to this many pours is never split, however far it must be scaled down."""
MAX_UNSPLIT_HEIGHT = 60_000
"""Of a sheet that may not be split. No browser opens a picture that is taller than 65,535 px."""
END_SCALE = 0.6
"""The scale of the sorted board at the end, which is small because nobody needs to study it."""


class Section(NamedTuple):
    """Strips that stay together. They are painted only when they are needed, so that few are in memory."""

    height: int
    paint: Callable[[], list[Pixels]]
    pours: int = 0

    @classmethod
    def of(cls, *strips: Pixels) -> "Section":
        return cls(sum(map(len, strips)), lambda: list(strips))

    def then(self, other: "Section") -> "Section":
        return Section(
            self.height + other.height, lambda: self.paint() + other.paint(), self.pours + other.pours
        )


def sheets(
    story: Story, palette: Image.Image | None = None, *, split: bool, max_height: float = inf
) -> Iterator[Image.Image]:
    """One picture if it can be within MAX_SIDES. If not, several or, without `split`, a tall one.

    The tall one is scaled down to `max_height`, and stops early if that would make it illegible.
    """
    parts = sections(story)
    scale = min(1, (MAX_SIDES - 1) / (WIDTH + sum(part.height for part in parts)))
    if scale >= MIN_SCALE or len(story.pours) <= ONE_FILE:
        yield _stacked(parts, palette, scale)
    elif split:
        goes_on = bands.notice(story.painter.theme, Notice("Go on in the next picture", [], WARNING))
        *groups, last = _grouped(parts, MAX_SIDES - WIDTH - len(goes_on))
        yield from (_stacked([*group, Section.of(goes_on)], palette) for group in groups)
        yield _stacked(last, palette)
    else:
        room, bottoms = min(MAX_UNSPLIT_HEIGHT, max_height / MIN_SCALE), accumulate(p.height for p in parts)
        shown = sum(part.pours for part, bottom in zip(parts, bottoms, strict=True) if bottom <= room)
        parts = parts if shown == len(story.pours) else sections(replace(story, hint=shown))
        yield _stacked(parts, palette, min(1, max_height / sum(part.height for part in parts)))


def sections(story: Story) -> list[Section]:
    """One for each panel. The heading goes with the first, and the closing words with the last."""
    painter, board, theme = story.painter, story.plan.board, story.painter.theme
    heading, parts, view = Section.of(bands.notice(theme, story.opening())), [], painter.first
    if story.preface:
        view, heading = painter.later, Section.of(bands.gutter(theme)).then(heading)
        position = view.panel(board, more=story.preface_marks(view))
        parts.append(Section.of(bands.notice(theme, story.preface_words()), position))
    if not story.pours:
        return parts or [heading.then(_verdict(story))]
    for panel in panels(view.stage, painter.later.stage, board, steps_of(story.pours, story.done + 1)):
        above = bands.GUTTER + bands.caption_height(len(panel.arrows))
        height = above + view.stage.height - _spare_sky(panel)
        paint = partial(_paint_panel, story, view, panel)
        parts.append(heading.then(Section(height, paint, len(panel.pours))))
        heading, view = Section.of(), painter.later
    closing = Section.of(bands.gutter(theme), bands.notice(theme, story.closing()))
    parts.append(closing.then(_end(story)) if story.is_whole else parts.pop().then(closing))
    if signs := key_sentences(board):
        key = bands.notice(theme, Notice("The signs", signs, theme.glass))
        parts[-1] = parts[-1].then(Section.of(key))
    return parts


def joined(*parts: Section) -> Pixels:
    return np.concatenate([strip for part in parts for strip in part.paint()])


def _paint_panel(story: Story, view: View, panel: Panel) -> list[Pixels]:
    theme, pixels = story.painter.theme, view.panel(panel.board, panel.arrows)
    return [bands.gutter(theme), bands.caption(theme, view.liquids, panel.steps), pixels[_spare_sky(panel) :]]


def _spare_sky(panel: Panel) -> int:
    """How many rows at the top of a panel can go, because nothing reaches them."""
    tops = [corner.imag - 16 for arrow in panel.arrows for corner in arrow.route.corners]
    return max(0, int(min(BARE_SKY, *tops)))


def _end(story: Story) -> Section:
    """The board after the last pour: sorted, or with rings round what that uncovers."""
    view, end = story.painter.later, story.positions[-1]
    if not end.is_solved:
        return Section.of(view.panel(end, more=story.end_marks(view))[BARE_SKY:])
    board = canvas.scaled(view.position(end)[BARE_SKY:], END_SCALE)
    pixels = canvas.blank(WIDTH, len(board), view.theme.ground)
    canvas.paste(pixels, board, (WIDTH - board.shape[1]) // 2, 0)
    return Section.of(pixels)


def _verdict(story: Story) -> Section:
    """The board of a plan that shows no pours."""
    painter, plan, view = story.painter, story.plan, story.painter.first
    parts = [view.panel(plan.board, more=story.end_marks(view))[BARE_SKY:]]
    if painter.shows_start and plan.status is Status.UNSOLVABLE:  # a misread can fake a dead end
        drawn = painter.plain.panel(plan.board)[BARE_SKY:]
        parts += [bands.gutter(painter.theme), bands.notice(painter.theme, _to_check(plan)), drawn]
    return Section.of(*parts)


def _to_check(plan: Plan) -> Notice:
    """Above the redrawn board at a dead end, which a misread or a wrong answer would fake."""
    if plan.guided:
        return Notice("The board as known", ["If your game differs, undo or give a new screenshot."], WARNING)
    return Notice("The board as read", ["If your game differs, correct it and solve again."], WARNING)


def _stacked(parts: Sequence[Section], palette: Image.Image | None, scale: float = 1) -> Image.Image:
    width, heights = int(WIDTH * scale), [int(part.height * scale) for part in parts]
    whole, top = Image.new("P" if palette else "RGB", (width, sum(heights))), 0
    if palette:
        whole.putpalette(palette.getpalette() or ())
    for part, height in zip(parts, heights, strict=True):
        pixels = joined(part) if scale == 1 else canvas.resized(joined(part), (width, height))
        whole.paste(to_image(pixels, palette), (0, top))
        top += height
    return whole


def _grouped(parts: Sequence[Section], height: int) -> list[Sequence[Section]]:
    """The sections in groups of equal number, few enough for each group to fit the height."""
    size = max(1, height // max(part.height for part in parts))
    return [parts[start : start + size] for start in range(0, len(parts), size)]
