"""Plays levels on a phone. Each tap is chosen from a fresh screenshot of a board at rest."""

from collections.abc import Callable
from contextlib import suppress
from itertools import count

import numpy as np

from watersort.follow.coach import Action, Coach, Tip
from watersort.follow.follower import Follower, State, View
from watersort.follow.grid import Sample
from watersort.follow.level import Level
from watersort.follow.motion import CALM, STEADY, has_band
from watersort.follow.phone import Phone
from watersort.follow.taps import Turn, tap_point
from watersort.follow.tracker import Look
from watersort.puzzle.board import HIDDEN, Board, Pour, Rules
from watersort.puzzle.errors import WatersortError
from watersort.solver.hidden.cells import is_fresh

# In seconds.
LOOK_INTERVAL = 0.05
FRESH = 0.2
"""After a search that takes longer, the screen is looked at again before a tap."""
REACTION = 0.6
"""A game shows a selection within this. Each tap that is repeated is given longer."""
LONGEST_POUR = 3.0
"""Until a game's pours have been timed. Some games show nothing of a pour before its end."""
RESTART_REACTION = 2.0
RESTLESS = 2.0
"""Pixels that still move this long after a pour are scenery, and not the end of its animation."""
ADVERT = 30.0
"""Another board in the middle of a level is taken for an advert for this long."""
WIN_SCREEN = 10.0
"""If the last pour was not seen to begin, what hides the board may be a pop-up, and is waited on for this."""
NOTICE = 2.0

SMALL_POP_UP = 0.3
"""The share of the screen that it changes at most. A win screen seldom changes so little."""
MAX_TAPS_FOR_A_POUR = 24
MAX_RESTART_TAPS = 6
MAX_FRUITLESS_RESTARTS = 3


class PlayError(WatersortError):
    """The level could not be played on."""


class DeadEndError(PlayError):
    """No plan wins the level, or it was not restarted."""


class MisfitError(PlayError):
    """The game cannot be as it was read."""


class LevelWon(Exception):
    """Ends a wait, from wherever it is."""


class Autoplay:
    """`wait` is how many seconds it waits for a board, or for the player. `report` is given lines to show."""

    def __init__(
        self,
        phone: Phone,
        follower: Follower,
        coach: Coach,
        report: Callable[[str], None],
        *,
        restart_at: tuple[int, int] | None = None,
        wait: float = 60,
    ) -> None:
        self.phone, self.follower, self.coach, self.report = phone, follower, coach, report
        self.restart_at, self.wait = restart_at, wait
        self._won: Level | None = None
        self._turn: Turn | None = None
        self._said = ""
        self._still_since = self._last_calm = phone.now()
        # What this game has turned out to be like.
        self._restless = False
        self._shows_selection: bool | None = None
        self._pour_times: list[float] = []
        self._look_seconds = 0.0
        self._uncovered: tuple[Sample, float] | None = None
        """The board when nothing last lay across it."""
        self._screen = self._tapped_on = np.zeros((1, 1, 3), np.uint8)
        """Reduced copies of the latest screenshot, and of the one before the latest tap."""

    def play_level(self) -> Level:
        """Play the level on the screen, or the next to appear, until it is won. Raises WatersortError."""
        try:
            return self._play_as_read()
        except MisfitError:
            self._say("the game does not fit what was read, so the board is read afresh")
            self.follower.forget()
            return self._play_as_read()

    def _play_as_read(self) -> Level:
        self._turn = self._uncovered = None
        level, look = self._at_rest(None)
        self._say(f"playing {len(level.position.tubes)} tubes of {level.position.rules}")
        turn, lessons = self._new_turn(level, look), []
        with suppress(LevelWon):
            while True:
                asked, tip = self.phone.now(), self.coach.advise(level)
                if tip.action is Action.WON:
                    break
                if tip.misread:
                    raise MisfitError(tip.message)
                if tip.action is Action.STUCK:
                    raise DeadEndError(
                        f"the level cannot be read: {level.doubt}" if level.doubt else tip.message
                    )
                if tip.action in (Action.UNDO, Action.RESTART):
                    lessons.append(level.known(level.first).tubes)
                    if lessons.count(lessons[-1]) > MAX_FRUITLESS_RESTARTS:
                        raise DeadEndError("each attempt ends in a dead end, with nothing more learnt")
                    level, look = self._restart(level, tip)
                elif tip.action is Action.WAIT or self.phone.now() - asked > FRESH:
                    level, look = self._at_rest(level)
                else:
                    level, look = self._tap_towards(tip.pours[0], level, look, turn)
                if level.position != turn.position:
                    self._end_turn(level, turn)
                    turn = self._new_turn(level, look)
        self._end_turn(level, turn)
        self._won = level
        return level

    def _new_turn(self, level: Level, look: Look) -> Turn:
        self._turn = Turn(level.position, look, self._shows_selection)
        return self._turn

    def _tap_towards(self, pour: Pour, level: Level, look: Look, turn: Turn) -> tuple[Level, Look]:
        """Make the one tap that brings this pour nearer, and wait for what it does."""
        if len(turn.tapped) >= MAX_TAPS_FOR_A_POUR:
            advice = "try --whole-pours" if pour.split else "close what is open over it, or check --rules"
            raise MisfitError(f"the game does not pour tube {pour.source} into tube {pour.target}: {advice}")
        selected = turn.selected(look)
        tube = turn.next_tap(pour.source - 1, pour.target - 1, look)
        may_pour = tube == pour.target - 1 and tube != selected
        self.phone.tap(*tap_point(level.reading.board, look.sample.grid.boxes, tube))
        self._tapped_on = self._screen
        last = pour if tube == pour.target - 1 and _may_finish(level.known(level.position), pour) else None
        tapped, patience = self.phone.now(), REACTION * (1 + turn.tapped.count(tube) / 2)
        if may_pour:
            patience += min(1.5 * max(self._pour_times, default=LONGEST_POUR), LONGEST_POUR)
        for looks in count(1):
            level, look = self._at_rest(level, last)
            if level.position != turn.position:
                self._pour_times.append(self.phone.now() - tapped)
                break
            # While a pour is drawn, either of its tubes may seem to be selected. So may one with a ripple
            # where it was touched, which passes.
            lasts = turn.shows_selection or self.phone.now() - tapped >= REACTION + self._look_seconds
            if not may_pour and lasts and turn.selected(look) != selected:
                break
            if looks > 1 and self.phone.now() - max(tapped, self._still_since) >= patience:
                break
        return level, look

    def _end_turn(self, level: Level, turn: Turn) -> None:
        """Report the pour that the taps made, and learn from it what the game is like."""
        self._shows_selection = turn.shows_selection
        positions = [level.after(steps).tubes for steps in range(len(level.steps))]
        if not turn.tapped or turn.position.tubes not in positions:
            return
        made = [step.pour for step in level.steps[positions.index(turn.position.tubes) :] if step.pour]
        for number, pour in enumerate(made, len(level.steps) - len(made) + 1):
            self._say(f"{number:>4}. {pour.source:>2} → {pour.target:<2}  {pour.colour}")
        if len(made) > len({(pour.source, pour.target) for pour in made}) and not self.follower.rules:
            level.become(level.variant(Rules.WATER))  # it moves a whole run of balls at once

    def _restart(self, level: Level, tip: Tip) -> tuple[Level, Look]:
        """Have the level restarted. The player may also undo, or add a tube."""
        if self.restart_at:
            self._say("a dead end: restarting, with all that has been learnt")
        else:
            self._say(f"{tip.message}. Please do that in the game, and play goes on with all it has learnt")
        position = level.position
        for _ in range(MAX_RESTART_TAPS if self.restart_at else 1):
            if self.restart_at:
                self.phone.tap(*self.restart_at)
            deadline = self.phone.now() + (RESTART_REACTION if self.restart_at else self.wait)
            while True:
                level, look = self._at_rest(level, any_level=True)
                if level.position != position:
                    return level, look
                if self.phone.now() > deadline:
                    break
        advice = "check --restart-at" if self.restart_at else "restart it, or give --restart-at X,Y"
        raise DeadEndError(f"a dead end, and the level was not restarted: {advice}")

    def _at_rest(
        self, level: Level | None, last: Pour | None = None, *, any_level: bool = False
    ) -> tuple[Level, Look]:
        """Wait for a screenshot in which it is safe to tap. Raises LevelWon if that happens first.

        `last` is a pour that was just tapped and may win: a game can leave the level before it is drawn.
        """
        since, begun = self.phone.now(), False
        while True:
            view, waited = self._look(), self.phone.now() - since
            ours = view.level is level
            if level and (last or level.position.is_solved):
                begun |= level.position.is_solved or bool(last and ours and _shows_pour(view, last))
                if self._has_ended(level, view, waited, begun=begun):
                    raise LevelWon
            if level and level.is_won:
                raise LevelWon
            wanted = ours or (view.level is not self._won and (any_level or not level or waited > ADVERT))
            if view.level and view.look and wanted and self._is_safe(view.look):
                if ours or not view.level.doubt:
                    return view.level, view.look
                if self.phone.now() - view.level.started > NOTICE:  # it is no passing picture
                    self._say("the reading is unsure, so its pours are tried and checked one by one")
                    return view.level, view.look
            if waited > self.wait:
                why = f" ({self.follower.refusal})" if self.follower.refusal else ""
                raise PlayError(
                    f"no board to play in {self.wait:g} seconds{why}. Open a level, and try again"
                )
            if waited > NOTICE and (view.state is not State.MOVING or not ours):
                self._say("waiting for the board to come back" if level else "waiting for a level")

    def _has_ended(self, level: Level, view: View, waited: float, *, begun: bool) -> bool:
        """Whether the level has given way to a win screen or to the next one, and not to a pop-up."""
        if view.level is level and view.state is State.STILL:
            return False
        if view.level and view.level is not level and not view.level.doubt and is_fresh(view.level.first):
            return True
        if begun and (view.state is State.LOST or view.level is not level):
            return waited > NOTICE
        before, now = self._tapped_on, self._screen
        is_small = before.shape == now.shape and (before != now).mean() < SMALL_POP_UP
        return waited > min(ADVERT if is_small and not begun else WIN_SCREEN, self.wait)

    def _look(self) -> View:
        self.phone.sleep(LOOK_INTERVAL)
        asked, screen, now = self.phone.now(), self.phone.screen(), self.phone.now()
        self._look_seconds, self._screen = now - asked, screen[::8, ::8].copy()
        height, width = screen.shape[:2]
        view = self.follower.see(screen, now)
        if view.state is not State.STILL:
            self._still_since = now
        elif self.restart_at and not (self.restart_at[0] < width and self.restart_at[1] < height):
            raise PlayError(f"--restart-at is off the screen, which is {width} x {height}")
        return view

    def _is_safe(self, look: Look) -> bool:
        """A small pop-up may lie on a tube that looks odd and was not tapped, or between the rows."""
        if not look.holds:
            return False
        now = self.phone.now()
        if look.odd not in (None, *(self._turn.tapped if self._turn else ())) and not look.odd_is_read:
            return False
        if (
            self._uncovered
            and now - self._uncovered[1] < ADVERT
            and has_band(self._uncovered[0], look.sample)
        ):
            return False
        self._uncovered = look.sample, now
        if look.stillness.calm_for >= CALM:
            self._restless, self._last_calm = False, now
            return True
        self._restless |= now - max(self._still_since, self._last_calm) > RESTLESS
        return self._restless and now - self._still_since >= STEADY

    def _say(self, line: str) -> None:
        if line != self._said:
            self.report(line)
        self._said = line


def _shows_pour(view: View, pour: Pour) -> bool:
    stirring = view.look.unexplained if view.look else frozenset()
    return view.state is State.MOVING and pour.target - 1 in stirring and len(stirring) <= 3


def _may_finish(board: Board, pour: Pour) -> bool:
    """Whether the level could be won by this pour, for all that is known of what it hides."""
    tubes = list(board.tubes)
    giver, taker = tubes[pour.source - 1], tubes[pour.target - 1]
    # A full tube that could finish the level in an empty one would have finished it where it stands.
    if len(giver.layers) != taker.room or not (giver.room or taker.layers):
        return False
    tubes[pour.source - 1] = giver.with_layers(())
    tubes[pour.target - 1] = taker.with_layers(taker.layers + giver.layers)
    return all(not tube.layers or (not tube.room and len({*tube.layers} - {HIDDEN}) == 1) for tube in tubes)
