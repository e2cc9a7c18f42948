"""What to show of a plan, and in which words. Every form is drawn from a `Story`."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PIL import Image

from watersort.formats.forms import Preface
from watersort.overlay.export.encoding import choose_palette
from watersort.overlay.layout.arrows import Arrow, lone_arrow
from watersort.overlay.layout.stage import Stage
from watersort.overlay.paint import marks, signs
from watersort.overlay.paint.marks import Shape
from watersort.overlay.paint.painter import Painter, differ
from watersort.overlay.paint.theme import BAD, GOOD, WARNING
from watersort.overlay.paint.views import View
from watersort.overlay.paint.words import Notice, key_sentences, sentence, tubes_named
from watersort.puzzle.board import Board, Pour, Rules
from watersort.puzzle.english import counted
from watersort.puzzle.errors import InputError
from watersort.puzzle.plan import Plan, Status
from watersort.puzzle.reading import Reading
from watersort.puzzle.replay import positions_along
from watersort.puzzle.wording import details, headline, move_word, numbered_on

MAX_TITLE = 300
"""Characters. A longer title is cut."""
GET_THE_REST = "To be led to the end, add --ask, or use the page: watersort serve."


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
    def is_whole(self) -> bool:
        """Whether all of the plan's pours are shown."""
        return len(self.pours) == len(self.plan.pours)

    @cached_property
    def positions(self) -> list[Board]:
        """The first, and that after each pour that is shown."""
        return positions_along(self.plan.board, self.pours)

    def lone_arrows(self, stage: Stage) -> list[Arrow]:
        """For the forms that show one pour at a time."""
        moments = enumerate(zip(self.positions, self.pours, strict=False), self.done + 1)
        return [lone_arrow(stage, board, number, pour) for number, (board, pour) in moments]

    @property
    def name(self) -> str:
        """For a document's own title."""
        return self.title or (self.preface_words() if self.preface else self.opening()).heading

    def opening(self) -> Notice:
        """The verdict, above the first panel."""
        plan = numbered_on(self.plan, self.done)
        is_sure = plan.status is Status.SOLVED and not plan.assumes
        tone = BAD if plan.status is Status.UNSOLVABLE else GOOD if is_sure else WARNING
        sentences = [sentence(message)] if (message := details(plan, spoil=self.spoil)) else []
        heading = headline(plan, spoil=self.spoil).capitalize()
        if plan.status is Status.PARTIAL:
            heading = "Only part of the plan"
            sentences += [] if plan.guided else [GET_THE_REST]
        if plan.extra_tubes:
            count = len(plan.board.tubes)
            which = tubes_named(range(count - plan.extra_tubes + 1, count + 1))
            to_add = plan.pours and not plan.guided  # a guide's player may have had them for many pours
            sentences.append(
                f"First add {which}, framed in yellow." if to_add else f"This is with {which} added."
            )
        if any(pour.split for pour in self.pours):
            sentences.append("At a dotted arrow only part of the colour fits, and the rest stays.")
        if not self.pours:
            sentences += key_sentences(plan.board)
        elif plan.board.rules is Rules.DRAIN:
            sentences.append("Tubes drain from the bottom: each number is on the colour that leaves.")
        return Notice(heading, sentences, tone, "" if self.preface else self.title)

    def closing(self) -> Notice:
        """What to do after the last pour shown."""
        plan = self.plan
        if not self.is_whole:
            left = counted(len(plan.pours) - len(self.pours), move_word(plan.board))
            heading = f"{left} to go" if self.spoil else "Now try the rest yourself"
            return Notice(heading, ["For the next ones, solve a new screenshot."], WARNING)
        if plan.assumes:
            return Notice("That may finish the level", [f"It does if {plan.assumes}."], WARNING)
        if plan.status is Status.SOLVED:
            return Notice("That finishes the level", [], GOOD)
        tubes = sorted({*plan.opens, *([plan.reveals.tube] if plan.reveals else [])})
        heading = f"See what appears in {tubes_named(tubes)}" if tubes else "See what appears"
        then = "Then answer the question." if plan.guided else "Then take a new screenshot and solve it."
        advice = ["The ringed layer will show its colour."] * bool(plan.reveals)
        advice += ["The cover will come off."] * bool(plan.opens)
        return Notice(heading, [" ".join([*advice, then])], WARNING)

    def end_marks(self, view: View) -> list[Shape]:
        """Rings round what the plan's last pour brings into sight."""
        plan, slots = self.plan, view.stage.slots
        rects = [slots[plan.reveals.tube - 1].cells[plan.reveals.level]] if plan.reveals else []
        rects += [slots[tube - 1].glass for tube in plan.opens]
        return list(marks.rings(rects, WARNING)) if self.is_whole else []

    def preface_words(self) -> Notice:
        assert self.preface
        sentences = [sentence(self.preface.text)] * bool(self.preface.text)
        sentences += ["The ringed tubes differ from yours."] * bool(self._changed_tubes())
        return Notice(self.preface.heading, sentences, BAD if self.preface.mistake else WARNING, self.title)

    def preface_marks(self, view: View) -> list[Shape]:
        """The losing pour, crossed out, or else rings round the tubes that undoing will change."""
        assert self.preface
        if self.preface.mistake:
            arrow = lone_arrow(view.stage, self.plan.board, self.done + 1, self.preface.mistake)
            return [*view.arrows([arrow]), *marks.cross(arrow)]
        glasses = (view.stage.slots[index].glass for index in self._changed_tubes())
        return list(marks.rings(glasses, WARNING))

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
