"""The game's state, which taps and time change."""

from collections.abc import Iterable
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace
from itertools import count
from math import dist, inf
from random import Random
from typing import Any, NamedTuple

from tools.generator import screenshot
from tools.generator.game import Game
from tools.standin.habits import POP_UPS, Habits
from watersort.puzzle.board import HIDDEN, Board, Box, IllegalPourError, Rules, Tube
from watersort.solver import is_solvable

RESTART_AT = (30, 30)
BUTTON_RADIUS = 20
EFFECT_SECONDS = {"ripple": 0.3, "confetti": 1.5, "fading": 0.7, "sliding": 0.7}
# A clean capture of a level's start.
UNSPOILT = {"moment": "start", "selected": None, "confetti": False, "caption": False, "window": False}
UNSPOILT |= {"photo": False, "scale": 1, "jpeg": None}


def playable_level(seed: int, **traits: Any) -> Game:
    """The generator's game for the first seed, from this one on, whose level can be won."""
    games = (screenshot(seed + 1_000_003 * tries, **(UNSPOILT | traits)).game for tries in count())
    return next(game for game in games if not game.level.is_solved and is_solvable(game.level))


def next_level(look: Game, seed: int = 0) -> Game:
    """Another level of the same game: the same tubes and units, with some tubes part-filled."""
    rng, capacities = Random(f"{seed} next level"), [tube.capacity for tube in look.level.tubes]
    units = [unit for tube in look.level.tubes for unit in tube.layers]
    while True:
        places = [index for index, capacity in enumerate(capacities) for _ in range(capacity)]
        dealt = list(zip(rng.sample(places, len(units)), rng.sample(units, len(units)), strict=True))
        tubes = tuple(
            Tube(capacity, tuple(unit for place, unit in dealt if place == index))
            for index, capacity in enumerate(capacities)
        )
        board = replace(look.level, tubes=tubes)
        if not any(tube.is_complete for tube in tubes) and is_solvable(board):
            following = copy(look)
            following.start = following.level = board
            return following


@dataclass(frozen=True)
class Pouring:
    source: int
    target: int
    before: Board
    start: float
    end: float


class Cover(NamedTuple):
    kind: str
    start: float
    end: float


class Effect(NamedTuple):
    kind: str
    tube: int | None
    start: float


class PlayableGame:
    """Plays `levels` in turn. Tubes are given by index, and every method takes the time in seconds."""

    def __init__(self, levels: Iterable[Game], habits: Habits | None = None, seed: int = 0) -> None:
        self.levels, self.habits, self.rng = list(levels), habits or Habits(), Random(seed)
        self.wins = self.restarts = self.pours = 0
        self.taps: list[tuple[int, int | None]] = []
        """For each tap, the level's index and the tube's."""
        self.stray_taps: list[tuple[float, float]] = []
        """Those on anything but a tube or the restart button, or on a cover that a screenshot had shown."""
        self.cover: Cover | None = None
        self.cover_was_shown = False
        self.effects: list[Effect] = []
        self.now = 0.0
        self.pointed_at: int | None = None
        self._last_taps_taken: set[int] = set()
        self._start(0)

    def shown(self) -> Board:
        """The position as the player sees it."""
        tubes = (
            replace(tube, layers=(), covered=True)
            if index in self.curtains
            else replace(tube, opens_with=None, opens_beside=()).with_layers(
                HIDDEN if (index, at) in self.veil else x for at, x in enumerate(tube.layers)
            )
            for index, tube in enumerate(self.board.tubes)
        )
        return replace(self.board, tubes=tuple(tubes))

    def advance(self, now: float) -> None:
        self.now = now
        self.effects = [effect for effect in self.effects if now < effect.start + EFFECT_SECONDS[effect.kind]]
        self.pourings = [pouring for pouring in self.pourings if pouring.end > now]
        if self.cover and now >= self.cover.end:
            self.cover, self.cover_was_shown = None, False
            if self.board.is_solved:
                self._start(self.number + 1)

    def cover_at(self, now: float) -> str | None:
        self.advance(now)
        return self.cover.kind if self.cover and now >= self.cover.start else None

    def pop_up(self, kind: str, start: float, seconds: float) -> None:
        self.cover = Cover(kind, start, start + seconds)

    def tap(self, x: float, y: float, now: float) -> None:
        covered, index = self.cover_at(now), self._tube_at(x, y)
        self.taps.append((self.number, index))
        on_button = dist((x, y), RESTART_AT) <= BUTTON_RADIUS
        if (covered and self.cover_was_shown) or (index is None and not on_button):
            self.stray_taps.append((x, y))
        if covered or self.board.is_solved or self.rng.random() < self.habits.dropped_taps:
            return
        kind = self.habits.takes_last_tap
        if kind and self.number not in self._last_taps_taken and self._would_win(index):
            self._last_taps_taken.add(self.number)
            self.pop_up(kind, now, self.rng.uniform(*self.habits.pop_up_seconds))
        elif on_button:
            self.restart()
        elif index is not None:
            self.touch(index, now)
        if not self.cover and self.rng.random() < self.habits.pop_ups:
            seconds = self.rng.uniform(*self.habits.pop_up_seconds)
            self.pop_up(self.rng.choice(POP_UPS), now + self.rng.uniform(0, 2), seconds)

    def is_busy(self, index: int) -> bool:
        """Whether a pour keeps this tube from taking a tap. One that is being filled may take more.

        A curtain opens only when the pours under way have ended.
        """
        busy = {p.source for p in self.pourings} | {p.target for p in self.pourings if self.selected is None}
        busy |= {n for p in self.pourings for n, tube in enumerate(p.before.tubes) if tube.covered}
        return bool(self.pourings) and (index in busy or not self.habits.overlaps)

    def touch(self, index: int, now: float) -> None:
        self.advance(now)
        self.pointed_at = index
        if self.habits.ripples:
            self.effects.append(Effect("ripple", index, now))
        if self.is_busy(index):
            return
        if self.selected is None:
            self._select(index, now)
            return
        source, self.selected = self.selected, None
        try:
            self._pour(source, index, now)
        except IllegalPourError:
            if self.habits.reselects and index != source:
                self._select(index, now)

    def restart(self) -> None:
        self.restarts += 1
        self._start(self.number)

    def undo(self) -> None:
        """What was uncovered stays so."""
        earlier = self.history.pop()
        self.board = replace(earlier, tubes=earlier.tubes + self.board.tubes[len(earlier.tubes) :])

    def add_tube(self) -> None:
        self.board = replace(self.board, tubes=(*self.board.tubes, Tube(self.look.traits.capacity)))

    def middle_of(self, index: int) -> tuple[int, int]:
        box = self._box(index)
        return box.x + box.width // 2, box.y + box.height // 2

    def _start(self, number: int) -> None:
        self.number, self.look = number, self.levels[number]
        self.board: Board = self.look.level
        if self.habits.other_rules:
            rules = Rules.WATER if self.board.rules is Rules.BALLS else Rules.BALLS
            self.board = replace(self.board, rules=rules)
        self.history: list[Board] = []
        self.pourings: list[Pouring] = []
        self.selected: int | None = None
        tubes = list(enumerate(self.look.start.tubes))
        self.veil = {(index, at) for index, tube in tubes for at, x in enumerate(tube.layers) if x == HIDDEN}
        self.curtains = {index for index, tube in tubes if tube.covered}
        self._uncover()
        if self.habits.entrance and self.now:
            self.effects = [Effect(self.habits.entrance, None, self.now)]

    def _select(self, index: int, now: float) -> None:
        can_give = self.board.tubes[index].layers and index not in self.curtains
        self.selected, self.selected_at = index if can_give else None, now

    def _would_win(self, target: int | None) -> bool:
        if self.selected is not None and target is not None:
            with suppress(IllegalPourError):
                return self.board.after([self.board.pour(self.selected + 1, target + 1)]).is_solved
        return False

    def _pour(self, source: int, target: int, now: float) -> None:
        before = self.shown()
        rules = before if self.habits.reveals == "singly" else self.board
        pour = rules.pour(source + 1, target + 1)
        tubes = list(self.board.tubes)
        moved = rules.after([pour]).tubes
        left = tubes[source].layers[: -pour.units] if rules is before else moved[source].layers
        tubes[source] = tubes[source].with_layers(left)
        tubes[target] = tubes[target].with_layers(tubes[target].layers + (pour.colour,) * pour.units)
        self.history.append(self.board)
        self.board, self.pours = replace(self.board, tubes=tuple(tubes)), self.pours + 1
        self._uncover()
        end = now + (self.habits.pouring != "instant") * self.habits.pour_seconds * (2 + pour.units) / 3
        self.pourings.append(Pouring(source, target, before, now, end))
        if self.habits.confetti and tubes[target].is_complete:
            self.effects.append(Effect("confetti", target, end))
        dialog = {"during": (now + end) / 2, "as it ends": end, "after": end + 0.4}[self.habits.dialog_time]
        if self.board.is_solved:
            self.wins += 1
            is_last = self.number + 1 == len(self.levels)
            seconds = inf if is_last else self.habits.win_seconds * bool(self.habits.win_screen)
            self.pop_up(self.habits.win_screen or "dialog", dialog, seconds)
        elif self.habits.dead_end_dialog and is_solvable(self.board) is False:
            self.pop_up("dialog", dialog, inf)

    def _uncover(self) -> None:
        for index, tube in enumerate(self.board.tubes):
            showing = tube.run if self.habits.reveals == "joins" else 1
            self.veil -= {(index, at) for at in range(len(tube.layers) - showing, tube.capacity)}
        self.curtains = {index for index in self.curtains if not self.board.is_open(index + 1)}

    def _box(self, index: int) -> Box:
        vessel, (x, y) = self.look.vessel(self.board, index), self.look.layout(self.board)[1][index]
        glass: Box = vessel.glass
        return glass._replace(x=glass.x + x - vessel.base[0], y=glass.y + y - vessel.base[1])

    def _tube_at(self, x: float, y: float) -> int | None:
        boxes = map(self._box, range(len(self.board.tubes)))
        inside = (0 <= x - box.x < box.width and 0 <= y - box.y < box.height for box in boxes)
        return next((index for index, hit in enumerate(inside) if hit), None)
