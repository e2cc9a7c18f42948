"""A view shows any position on one stage: a backdrop, and a sprite for each tube that it lacks."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import cv2
import numpy as np

from watersort.overlay.layout.arrows import Arrow
from watersort.overlay.layout.geometry import Rect
from watersort.overlay.layout.places import least_pitch
from watersort.overlay.layout.stage import SKY, WIDTH, Slot, Stage
from watersort.overlay.paint import canvas, marks, signs
from watersort.overlay.paint.canvas import Pixels, Sprite
from watersort.overlay.paint.marks import Shape
from watersort.overlay.paint.theme import Liquid, Theme
from watersort.puzzle.board import Board, Tube
from watersort.puzzle.counts import is_finished

BARE_SKY = SKY - signs.REACH - 8
"""The rows at the top of a panel that only arrows reach."""


class TubeState(NamedTuple):
    """All that decides how a tube is drawn."""

    number: int
    tube: Tube
    locked: bool
    finished: bool


def states_of(board: Board) -> list[TubeState]:
    is_won = board.is_solved
    return [
        TubeState(n, tube, not board.is_open(n), tube.is_complete if is_won else is_finished(board, tube))
        for n, tube in enumerate(board.tubes, 1)
    ]


@dataclass
class View:
    stage: Stage
    theme: Theme
    liquids: Mapping[str, Liquid]
    backdrop: Pixels
    draw_tube: Callable[[Slot, Sequence[str]], Sprite]
    """In the game's skin, or plain."""
    pictured: Mapping[int, Tube] = field(default_factory=dict)
    """The tubes that the backdrop shows, by number."""
    _latest: dict[int, tuple[TubeState, Sprite | None]] = field(default_factory=dict, init=False)

    def position(self, board: Board) -> Pixels:
        pixels = self.backdrop.copy()
        for sprite in filter(None, map(self.sprite, states_of(board))):
            canvas.copy(pixels, sprite)
        return pixels

    def panel(self, board: Board, arrows: Sequence[Arrow] = (), more: Iterable[Shape] = ()) -> Pixels:
        """The position with its tubes' numbers, these arrows, and any more shapes on top."""
        pixels = self.position(board)
        marks.draw(pixels, [*marks.tube_numbers(self.stage, self.theme), *self.arrows(arrows), *more])
        return pixels

    def arrows(self, arrows: Sequence[Arrow]) -> list[Shape]:
        return list(marks.arrow_shapes(arrows, self.theme, self.liquids))

    def sprite(self, state: TubeState) -> Sprite | None:
        """None if the backdrop already shows this state. Each tube's last sprite is cached for reuse."""
        if state.number not in self._latest or self._latest[state.number][0] != state:
            self._latest[state.number] = state, self._drawn(state)
        return self._latest[state.number][1]

    def _drawn(self, state: TubeState) -> Sprite | None:
        slot, tube = self.stage.slots[state.number - 1], state.tube
        there = self.pictured.get(state.number)
        is_shown = there is not None and (there.layers, there.covered) == (tube.layers, tube.covered)
        drawn = None if is_shown or tube.covered else self.draw_tube(slot, tube.layers)
        if not (tube.keys or state.finished or slot.added):
            return drawn

        area = slot.glass.grown(signs.REACH).clipped(Rect(0, 0, WIDTH, self.stage.height))
        left, top, right, bottom = area.rounded()
        behind = self.backdrop[top:bottom, left:right]
        pixels, glass = behind.copy(), slot.glass.moved(-left, -top)
        if drawn and there and there.covered:  # the game's cover is wider than its tube
            spare = min(
                glass.width / 4, (least_pitch([slot.glass for slot in self.stage.slots]) - glass.width) / 2
            )
            canvas.plate(pixels, glass.grown(spare + 1), 0, self.theme.surround)
        if drawn:
            canvas.copy(pixels, drawn._replace(left=drawn.left - left, top=drawn.top - top))
        elif not is_shown:
            signs.cover(pixels, glass, tube)
        if slot.added:
            signs.added(pixels, glass, tube)
        signs.keys(pixels, glass, tube, self.liquids)
        if state.locked:
            signs.padlock(pixels, glass, state.number, tube, self.liquids)
        elif state.finished:
            signs.tick(pixels, complex(round(glass.x), round(glass.top) - 4))
        changed = cv2.bitwise_not(cv2.inRange(pixels, behind, behind))
        return Sprite(left, top, pixels, np.asarray(changed, np.uint8)) if changed.any() else None
