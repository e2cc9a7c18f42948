"""The game's state, which taps and time change."""

from dataclasses import dataclass, replace
from itertools import count
from random import Random

from tools.generator import screenshot
from tools.standin.habits import POP_UPS, Habits
from watersort.puzzle.board import HIDDEN, Board, IllegalPourError, Tube
from watersort.solver import is_solvable

RESTART_AT = (30, 30)
BUTTON_RADIUS = 20
EFFECT_SECONDS = {"ripple": 0.3, "confetti": 1.5, "fading": 0.7, "sliding": 0.7}
# A clean capture of a level's start.
UNSPOILT = {"moment": "start", "selected": None, "confetti": False, "caption": False, "window": False}
UNSPOILT |= {"photo": False, "scale": 1, "jpeg": None}


def playable_level(seed, **traits):
    """The generator's game for the first seed, from this one on, whose level can be won."""
    games = (screenshot(seed + 1_000_003 * tries, **(UNSPOILT | traits)).game for tries in count())
    return next(game for game in games if not game.level.is_solved and is_solvable(game.level))


@dataclass(frozen=True)
class Pouring:
    source: int
    target: int
    before: Board
    start: float
    end: float


class PlayableGame:
    """Plays `levels` in turn. Tubes are given by index, and every method takes the time in seconds."""

    def __init__(self, levels, habits=None, seed=0):
        self.levels, self.habits, self.rng = list(levels), habits or Habits(), Random(seed)
        self.wins = self.restarts = self.taps = self.pours = 0
        self.stray_taps = []
        """Those on anything but a tube or the restart button, or on a cover that a screenshot had shown."""
        self.hasty_taps = 0
        """Those that came during a pour and were ignored."""
        self.cover = None
        """What hides the board: its kind, and when it comes and goes."""
        self.cover_was_shown = False
        self.effects = []
        """Passing animations: each one's kind, tube and start."""
        self.now = 0
        self._start(0)

    def shown(self):
        """The position as the player sees it."""
        tubes = (
            replace(tube, layers=(), covered=True)
            if index in self.curtains
            else tube.with_layers(
                HIDDEN if (index, at) in self.veil else x for at, x in enumerate(tube.layers)
            )
            for index, tube in enumerate(self.board.tubes)
        )
        return replace(self.board, tubes=tuple(tubes))

    def advance(self, now):
        self.now = now
        self.effects = [effect for effect in self.effects if now < effect[2] + EFFECT_SECONDS[effect[0]]]
        self.pourings = [pouring for pouring in self.pourings if pouring.end > now]
        if self.cover and now >= self.cover[2]:
            self.cover, self.cover_was_shown = None, False
            if self.board.is_solved:
                self._start(self.number + 1)

    def cover_at(self, now):
        self.advance(now)
        return self.cover[0] if self.cover and now >= self.cover[1] else None

    def pop_up(self, kind, start, seconds):
        self.cover = kind, start, start + seconds

    def tap(self, x, y, now):
        self.taps += 1
        covered, index = self.cover_at(now), self._tube_at(x, y)
        on_button = abs(complex(x, y) - complex(*RESTART_AT)) <= BUTTON_RADIUS
        if (covered and self.cover_was_shown) or (index is None and not on_button):
            self.stray_taps.append((x, y))
        if covered or self.board.is_solved or self.rng.random() < self.habits.dropped_taps:
            return
        if on_button:
            self.restart()
        elif index is not None:
            self.touch(index, now)
        if not self.cover and self.rng.random() < self.habits.pop_ups:
            seconds = self.rng.uniform(*self.habits.pop_up_seconds)
            self.pop_up(self.rng.choice(POP_UPS), now + self.rng.uniform(0, 2), seconds)

    def is_busy(self, index):
        """Whether a pour keeps this tube from taking a tap. One that is being filled may take more."""
        busy = {p.source for p in self.pourings} | {p.target for p in self.pourings if self.selected is None}
        return bool(self.pourings) and (index in busy or not self.habits.overlaps)

    def touch(self, index, now):
        self.advance(now)
        self.effects += [("ripple", index, now)] * self.habits.ripples
        if self.is_busy(index):
            self.hasty_taps += 1
        elif self.selected is None:
            self._select(index, now)
        else:
            source, self.selected = self.selected, None
            try:
                self._pour(source, index, now)
            except IllegalPourError:
                if self.habits.reselects and index != source:
                    self._select(index, now)

    def restart(self):
        self.restarts += 1
        self._start(self.number)

    def undo(self):
        """What was uncovered stays so."""
        earlier = self.history.pop()
        self.board = replace(earlier, tubes=earlier.tubes + self.board.tubes[len(earlier.tubes) :])

    def add_tube(self):
        self.board = replace(self.board, tubes=(*self.board.tubes, Tube(self.look.traits.capacity)))

    def middle_of(self, index):
        box = self._boxes()[index]
        return box.x + box.width // 2, box.y + box.height // 2

    def _start(self, number):
        self.number, self.look = number, self.levels[number]
        self.board, self.history, self.pourings, self.selected = self.look.level, [], [], None
        tubes = list(enumerate(self.look.start.tubes))
        self.veil = {(index, at) for index, tube in tubes for at, x in enumerate(tube.layers) if x == HIDDEN}
        self.curtains = {index for index, tube in tubes if tube.covered}
        self._uncover()
        if self.habits.entrance and self.now:
            self.effects = [(self.habits.entrance, None, self.now)]

    def _select(self, index, now):
        can_give = self.board.tubes[index].layers and index not in self.curtains
        self.selected, self.selected_at = index if can_give else None, now

    def _pour(self, source, target, now):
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
        self.effects += [("confetti", target, end)] * (self.habits.confetti and tubes[target].is_complete)
        if self.board.is_solved:
            self.wins += 1
            start = (now + end) / 2 if self.habits.early_win else end + 0.4
            last = self.number + 1 == len(self.levels)
            seconds = float("inf") if last else self.habits.win_seconds * bool(self.habits.win_screen)
            self.pop_up(self.habits.win_screen or "dialog", start, seconds)

    def _uncover(self):
        for index, tube in enumerate(self.board.tubes):
            showing = tube.run if self.habits.reveals == "joins" else 1
            self.veil -= {(index, at) for at in range(len(tube.layers) - showing, tube.capacity)}
        self.curtains = {index for index in self.curtains if not self.board.is_open(index + 1)}

    def _boxes(self):
        def box(index):
            glass, (x, y) = self.look.vessel(self.board, index).glass, corners[index]
            base = self.look.vessel(self.board, index).base
            return glass._replace(x=glass.x + x - base[0], y=glass.y + y - base[1])

        corners = self.look.layout(self.board)[1]
        return [box(index) for index in range(len(self.board.tubes))]

    def _tube_at(self, x, y):
        inside = (0 <= x - box.x < box.width and 0 <= y - box.y < box.height for box in self._boxes())
        return next((index for index, hit in enumerate(inside) if hit), None)
