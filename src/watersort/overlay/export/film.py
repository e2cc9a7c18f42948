"""A plan as frames of one size: one for each pour, then the board as they leave it."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from PIL import Image

from watersort.overlay.export.sheet import painted, sections
from watersort.overlay.export.story import Story
from watersort.overlay.layout.arrows import lone_arrow
from watersort.overlay.layout.steps import Step
from watersort.overlay.paint import bands
from watersort.overlay.paint.canvas import Pixels
from watersort.puzzle.board import Board
from watersort.puzzle.plan import Plan
from watersort.puzzle.reading import Reading

POUR_SECONDS = 1.5
"""How long a pour is shown at speed 1."""
HOLD = 3
"""A frame with more to read, the last or a preface, is shown as long as this many pours."""
MAX_FILM_HEIGHT = 250_000
"""Of all of `animate`'s frames together, to bound their memory. It holds about 230 pours."""


def animate(plan: Plan, reading: Reading | None = None, *, hint: int | None = None) -> list[Image.Image]:
    """Frames of one size: one for each pour (or the first `hint`), then the board as they leave it.

    The first frame is on the screenshot. With no pours it is the only one, and gives the verdict.
    Frames are palette images, as a GIF's are, which takes a quarter of the memory. A very long plan stops
    early: `render` animates all of it.
    """
    story = Story(plan, reading, hint)
    most = MAX_FILM_HEIGHT // story.painter.close.stage.height
    film = Film(Story(plan, reading, most) if len(story.pours) > most else story)
    return [Image.fromarray(frame).quantize(method=Image.Quantize.FASTOCTREE) for frame, _ in film]


class Film:
    """Its frames are painted one at a time, each with how many pours' time it is shown."""

    def __init__(self, story: Story) -> None:
        self._story, self._painter = story, story.painter

    def __iter__(self) -> Iterator[tuple[Pixels, int]]:
        story, painter, board = self._story, self._painter, self._story.plan.board
        if story.pours and story.preface:
            words = bands.notice(painter.theme, story.preface_words())
            yield self._framed(story.preface_panel(painter.later_in_place), words), HOLD
        for index, pour in enumerate(story.pours):
            yield self._pouring(board, index), 1
            board = board.after([pour])
        yield self._last, HOLD

    def sample(self) -> Pixels:
        """Pixels in all the colours that the frames have: those of the first, a late one and the last."""
        story = self._story
        indices = {0, len(story.pours) * 3 // 4} if story.pours else set()
        frames = [self._pouring(story.plan.board.after(story.pours[:index]), index) for index in indices]
        return np.concatenate([frame[::3, ::3] for frame in (*frames, self._last)])

    def _pouring(self, board: Board, index: int) -> Pixels:
        story, painter = self._story, self._painter
        view = painter.later_in_place if index or story.is_elsewhere else painter.close
        step = Step(story.done + index + 1, story.pours[index])
        panel = painter.panel(view, board, [lone_arrow(view.stage, step)], story.rings(view, step.number))
        return self._framed(panel, bands.caption(painter, story.pour_title(step.number), [step]))

    @cached_property
    def _last(self) -> Pixels:
        story, painter = self._story, self._painter
        if not story.pours:
            return np.concatenate([*painted(sections(story))])
        view, board = painter.later_in_place, story.plan.board.after(story.pours)
        panel = painter.panel(view, board, rings=story.rings(view, story.done + len(story.pours)))
        return self._framed(panel, bands.notice(painter.theme, story.closing()))

    @cached_property
    def _heading(self) -> Pixels:
        return bands.notice(self._painter.theme, self._story.opening())

    @cached_property
    def _foot_height(self) -> int:
        story = self._story
        notices = [story.closing(), *([story.preface_words()] if story.preface else [])]
        caption = bands.caption_height("Pour", story.steps[-1:]) + 14
        return max(caption, *(len(bands.notice(self._painter.theme, words)) for words in notices))

    def _framed(self, panel: Pixels, foot: Pixels) -> Pixels:
        spare = self._foot_height - len(foot)
        foot = np.pad(foot, ((spare // 2, spare - spare // 2), (0, 0), (0, 0)), "edge")
        return np.concatenate([self._heading, panel, foot])
