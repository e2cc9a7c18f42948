"""What to show of a plan, and in which words. Every form is drawn from a `Story`."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from PIL import Image

from watersort.formats.forms import Preface
from watersort.overlay.export.encoding import choose_palette
from watersort.overlay.layout.arrows import lone_arrow
from watersort.overlay.layout.steps import DrawnStep, steps_of
from watersort.overlay.paint import marks, signs, words
from watersort.overlay.paint.marks import Shape
from watersort.overlay.paint.painter import Painter, differ
from watersort.overlay.paint.theme import BAD, WARNING
from watersort.overlay.paint.views import View
from watersort.puzzle.board import Board, Pour
from watersort.puzzle.errors import InputError
from watersort.puzzle.plan import Plan
from watersort.puzzle.reading import Reading
from watersort.puzzle.wording import noted

MAX_TITLE = 300
"""Characters. A longer title is cut."""


@dataclass(frozen=True)
class Story:
    plan: Plan
    reading: Reading | None = None
    """It gives the look, and may show any position of the level."""
    hint: int | None = None
    """Only this many pours are shown."""
    spoil: bool = True
    """Without it nothing tells how many pours there are, and one is shown by default."""
    done: int = 0
    """So many pours were made before the plan, which is numbered on from them."""
    preface: Preface | None = None
    title: str = ""

    def __post_init__(self) -> None:
        if self.hint is not None and self.hint < 0:
            raise InputError(f"a hint has 0 or more pours, not {self.hint}")
        # A file's name that is not UTF-8 has lone surrogates, which no format can hold.
        vars(self).update(title=(self.title or "")[:MAX_TITLE].encode(errors="ignore").decode())

    @cached_property
    def painter(self) -> Painter:
        return Painter(self.plan.board, self.reading, self.plan.extra_tubes)

    @property
    def pours(self) -> tuple[Pour, ...]:
        """Those that are shown."""
        return self.plan.pours[: 1 if self.hint is None and not self.spoil else self.hint]

    @property
    def steps(self) -> list[DrawnStep]:
        return steps_of(self.pours, self.done + 1)

    @property
    def is_whole(self) -> bool:
        """Whether all of the plan's pours are shown."""
        return len(self.pours) == len(self.plan.pours)

    @cached_property
    def end(self) -> Board:
        """The position after the pours that are shown."""
        return self.plan.board.after(self.pours)

    @property
    def name(self) -> str:
        """For a document's own title."""
        return self.title or (self.preface_words() if self.preface else self.opening()).heading

    def opening(self) -> words.Notice:
        plan = self.plan
        if self.done and plan.repeats:
            plan = noted(replace(plan, repeats=tuple(n + self.done for n in plan.repeats)), *plan.notes)
        opening = words.opening(plan, len(self.pours), spoil=self.spoil)
        return opening if self.preface else opening._replace(title=self.title)

    def closing(self) -> words.Notice:
        return words.closing(self.plan, len(self.pours), spoil=self.spoil)

    def end_marks(self, view: View) -> list[Shape]:
        """Rings round what the plan's last pour brings into sight."""
        plan, slots = self.plan, view.stage.slots
        rects = [slots[plan.reveals.tube - 1].cells[plan.reveals.level]] if plan.reveals else []
        rects += [slots[tube - 1].glass for tube in plan.opens]
        return [shape for rect in rects for shape in marks.ring(rect, WARNING)] if self.is_whole else []

    def preface_words(self) -> words.Notice:
        assert self.preface
        sentences = [words.sentence(self.preface.text)] * bool(self.preface.text)
        sentences += ["The ringed tubes differ from yours."] * bool(self._changed_tubes())
        return words.Notice(
            self.preface.heading, sentences, BAD if self.preface.mistake else WARNING, self.title
        )

    def preface_marks(self, view: View) -> list[Shape]:
        """The losing pour, crossed out, or else rings round the tubes that undoing will change."""
        assert self.preface
        if self.preface.mistake:
            arrow = lone_arrow(view.stage, self.plan.board, self.done + 1, self.preface.mistake)
            return [*view.arrows([arrow]), *marks.cross(arrow)]
        glasses = (view.stage.slots[index].glass for index in self._changed_tubes())
        return [shape for glass in glasses for shape in marks.ring(glass, WARNING)]

    def palette(self, first: View, later: View) -> Image.Image:
        """For all of the story's pictures in these views, so that each can be converted as it is painted."""
        theme, start = self.painter.theme, self.plan.board
        exact = [
            *signs.COLOURS,
            *theme.palette,
            *later.theme.palette,
            *(liquid.rgb for liquid in later.liquids.values()),
        ]
        shown = first.position(start), later.position(start)
        return choose_palette(exact, np.concatenate([pixels[::5, ::3] for pixels in shown]))

    def _changed_tubes(self) -> list[int]:
        """The indices of those that undoing will change."""
        if not (self.preface and self.preface.now) or self.preface.mistake:
            return []
        pairs = zip(self.plan.board.tubes, self.preface.now.tubes, strict=False)
        return [index for index, (then, now) in enumerate(pairs) if differ(then, now)]
