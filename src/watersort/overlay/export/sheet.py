"""A plan as a column of panels: whole, cut into strips that viewers open, or cut into pages."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from PIL import Image

from watersort.overlay.export.encoding import stack
from watersort.overlay.export.story import Story
from watersort.overlay.layout.arrows import Arrow
from watersort.overlay.layout.panels import Panel, panels
from watersort.overlay.layout.stage import WIDTH
from watersort.overlay.paint import bands, canvas, signs, words
from watersort.overlay.paint.canvas import Pixels
from watersort.overlay.paint.theme import WARNING
from watersort.overlay.paint.views import GameView, View
from watersort.puzzle.plan import Plan, Status
from watersort.puzzle.reading import Reading

MAX_STRIP_HEIGHT = 16_383
"""The most that a phone's graphics chip, and WebP, can hold."""
MAX_SHEET_HEIGHT = 60_000
"""Of `annotate`'s one picture. No browser opens one that is taller than 65,535 px."""
PAGE_HEIGHT = 1560
FOOTER = 48


class Section(NamedTuple):
    """Strips that stay together. They are painted only when they are needed, so that few are in memory."""

    height: int
    paint: Callable[[], list[Pixels]]

    @classmethod
    def of(cls, *strips: Pixels) -> "Section":
        return cls(sum(map(len, strips)), lambda: list(strips))

    def then(self, other: "Section") -> "Section":
        return Section(self.height + other.height, lambda: self.paint() + other.paint())


def annotate(plan: Plan, reading: Reading | None = None, *, hint: int | None = None) -> Image.Image:
    """The plan as a sheet of panels, 720 px wide, to be read from the top.

    The first panel is the reading's screenshot, and each later one shows the board as it will then look.
    With no screenshot the tubes are drawn. A plan with no pours gives its verdict over the board.
    `plan.board` may be a correction of `reading.board`. `hint` shows only that many pours, starting
    on the whole screenshot. A sheet too long for one picture stops early: `render` goes on in more.
    """
    return stack(painted(sections(Story(plan, reading, hint), MAX_SHEET_HEIGHT)))


def strips(story: Story) -> Iterator[Iterator[Pixels]]:
    """The strips of each picture."""
    theme = story.painter.theme
    goes_on = bands.notice(theme, words.Notice("Go on in the next picture", [], WARNING))
    *groups, last = _grouped(sections(story), MAX_STRIP_HEIGHT, bands.GUTTER + len(goes_on))
    for group in groups:
        yield painted([*group, Section.of(bands.gutter(theme), goes_on)])
    yield painted(last)


def pages(story: Story) -> Iterator[list[Pixels]]:
    """The strips of each page. A panel that is taller than a page is scaled down."""
    theme, room = story.painter.theme, PAGE_HEIGHT - FOOTER
    groups = _grouped(sections(story), room)
    for number, group in enumerate(groups, 1):
        content = np.concatenate(list(painted(group)))
        if len(content) > room:
            content = canvas.scaled(content, room / len(content))
        page = canvas.blank(WIDTH, PAGE_HEIGHT, theme.gutter)
        canvas.paste(page, content, (WIDTH - content.shape[1]) // 2, (room - len(content)) // 2)
        if len(groups) > 1:
            at = complex(WIDTH / 2, PAGE_HEIGHT - FOOTER / 2)
            canvas.write(page, f"Page {number} of {len(groups)}", at, theme.tone(0.8))
        yield [page]


def sections(story: Story, most_height: int | None = None) -> list[Section]:
    """One for each panel. The heading goes with the first, and the ending with the last."""
    theme = story.painter.theme
    heading = Section.of(bands.notice(theme, story.opening()))
    before = []
    if story.preface:
        panel = story.preface_panel(story.painter.later)
        before = [Section.of(bands.notice(theme, story.preface_words()), panel)]
        heading = Section.of(bands.gutter(theme)).then(heading)
    if not story.pours:
        return before or [heading.then(_verdict(story))]

    first = _first_view(story)
    laid = list(panels(first.stage, story.painter.later.stage, story.plan.board, story.steps))
    body = [
        _panel(story, story.painter.later if index else first, panel, _title(story, index + 1, len(laid)))
        for index, panel in enumerate(laid)
    ]
    body[0] = heading.then(body[0])
    if most_height:
        del body[max(1, sum(end <= most_height for end in accumulate(part.height for part in body))) :]
    shown = laid[len(body) - 1].arrows[-1].step.last - story.done
    body[-1] = body[-1].then(Section.of(bands.gutter(theme), bands.notice(theme, story.closing(shown))))
    return before + body


def _first_view(story: Story) -> View:
    if story.is_elsewhere:
        return story.painter.later
    return story.painter.close if story.hint is None and story.spoil else story.painter.whole


def _title(story: Story, number: int, count: int) -> str:
    return "" if count == 1 else f"Panel {number}" + f" of {count}" * story.spoil


def _panel(story: Story, view: View, panel: Panel, title: str) -> Section:
    painter, steps = story.painter, [arrow.step for arrow in panel.arrows]
    caption, spare = partial(bands.caption, painter, title, steps), _spare_sky(view, panel.arrows)

    def paint() -> list[Pixels]:
        pixels = painter.panel(view, panel.board, panel.arrows, story.rings(view, steps[-1].last))
        return [bands.gutter(painter.theme), caption(), pixels[spare:]]

    return Section(bands.GUTTER + bands.caption_height(title, steps) + view.stage.height - spare, paint)


def _verdict(story: Story) -> Section:
    """The board of a plan that shows no pours."""
    painter, plan, view = story.painter, story.plan, _first_view(story)
    parts = [painter.panel(view, plan.board, rings=story.rings(view, story.done))[_spare_sky(view, []) :]]
    if isinstance(view, GameView) and plan.status is Status.UNSOLVABLE:  # a misread would look like one
        drawn = painter.panel(painter.plain, plan.board)[_spare_sky(painter.plain, []) :]
        parts += [bands.gutter(painter.theme), bands.notice(painter.theme, words.to_check(plan)), drawn]
    return Section.of(*parts)


def _spare_sky(view: View, arrows: Sequence[Arrow]) -> int:
    """How many rows at the top of a panel can go, because nothing reaches them."""
    if view.stage.is_whole:
        return 0
    tops = [slot.glass.top - signs.REACH + 18 for slot in view.stage.rows[0]]
    tops += [point.imag for arrow in arrows for cubic in arrow.path for point in cubic]
    tops += [arrow.badge.imag - arrow.radius + 8 for arrow in arrows]
    return max(0, int(min(tops)) - 22)


def _grouped(parts: Sequence[Section], height: int, footer: int = 0) -> list[list[Section]]:
    """As many to a group as fit the height. Each group but the last leaves room for a footer."""
    groups: list[list[Section]] = []
    for part in parts:
        room = height if part is parts[-1] else height - footer
        if not groups or sum(other.height for other in groups[-1]) + part.height > room:
            groups.append([])
        groups[-1].append(part)
    return groups


def painted(parts: Iterable[Section]) -> Iterator[Pixels]:
    return (strip for part in parts for strip in part.paint())
