"""Plays levels on a phone. Each tap is chosen from a fresh screenshot of a board at rest.

A game may leave a level before it draws the last pour, and a pop-up may take the last tap. So a level is won
only if that pour was seen to begin and no "?" stays in sight, or if another has come in the same scenery.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import count

from watersort.follow.coach import Action, Tip, tip_for
from watersort.follow.follower import Follower, Glimpse
from watersort.follow.grid import Sample
from watersort.follow.history import History
from watersort.follow.lookout import ADVERT, Lookout, is_covered_at
from watersort.follow.phone import Phone
from watersort.follow.readings import TUBE_UNSEEN
from watersort.follow.taps import Turn, tap_point
from watersort.follow.tracker import FrameState
from watersort.level import Level
from watersort.level.deductions import may_finish, with_complete_tube
from watersort.puzzle.board import Pour, Rules, pattern_of
from watersort.puzzle.errors import WatersortError

# In seconds.
FRESH = 0.2
"""After a search that takes longer, the screen is looked at again before a tap."""
REACTION = 0.6
"""A game shows a selection within this. Each tap that is repeated is given longer."""
LONGEST_POUR = 3.0
"""Until a game's pours have been timed. Some games show nothing of a pour before its end."""
RESTART_REACTION = 2.0
NOTICE = 2.0
"""A picture that stays this long is not a moment of an animation."""

MAX_RESTART_TAPS = 4
MAX_VISITS = 4  # to one position with the same knowledge, by restarts or by pours that go in a circle
# Some games make the last, obvious pours by themselves.
NEARLY_WON = 3

SafeLook = tuple[History, FrameState]  # the level, and a screenshot of it that is safe to tap on


class PlayError(WatersortError):
    """The level could not be played on."""


class NotWonError(PlayError):
    """No plan wins the level, it was not restarted, or its win is not confirmed."""


class MisfitError(PlayError):
    """The game cannot be as it was read."""


class LevelWon(Exception):
    """Raised to leave any nested wait once the level is won."""


@dataclass
class Autoplay:
    phone: Phone
    report: Callable[[str], None]  # is given the lines to show
    rules: Rules | None = None
    whole_pours: bool = False
    time_limit: float = 10
    restart_at: tuple[int, int] | None = None
    wait: float = 60  # seconds, for a board or for the player

    def __post_init__(self) -> None:
        self.follower = Follower(self.rules, whole_pours=self.whole_pours, cautious=True)
        self._lookout = Lookout(self.phone, self.follower)
        self._won: History | None = None
        self._turn: Turn | None = None
        self._nearly_won = False
        self._last_pour_from: Level | None = None
        """The level as it was when a pour that may finish it was tapped."""
        self._said = ""
        # What this game has turned out to be like.
        self._shows_selection: bool | None = None
        self._pour_times: list[float] = []  # emptied when a tube will not pour: taps may not be arriving

    def play_level(self) -> None:
        """Play the level on the screen, or the next to appear, until it is won. Raises WatersortError."""
        history, look = self._next_level()
        height, width = look.sample.grid.shape[:2]
        if self.restart_at and not (self.restart_at[0] < width and self.restart_at[1] < height):
            raise PlayError(f"--restart-at is off the screen, which is {width} x {height}")
        try:
            self._play(history, look)
        except MisfitError:
            self._say("the game does not fit what was read, so the board is read afresh")
            misfit = self._turn and self._turn.tapped and pattern_of(self._turn.position)
            self.follower.forget()
            afresh, look = self._next_level(like=history)
            if pattern_of(afresh.position) == misfit:
                raise
            self._play(afresh, look)

    def _play(self, history: History, look: FrameState) -> None:
        self._say(f"playing {len(history.position.tubes)} tubes of {history.position.rules}")
        if self._lookout.trouble and not history.level.steps:
            self._say(f"a tube is left alone, since {self._lookout.trouble}")
        turn, visited, first = self._new_turn(history, look), [], look.sample
        with suppress(LevelWon):
            while True:
                asked, tip = self.phone.now(), tip_for(history.level, self.time_limit)
                history.become(history.level.holding(tip.plan or history.level.plan))
                # A win may rest on an assumption, so only `_at_rest` confirms one, from the screen.
                self._nearly_won = tip.action is Action.WON or (tip.finishes and len(tip.pours) <= NEARLY_WON)
                is_lost_already = tip.action is Action.RESTART and not history.level.steps
                has_no_plan = is_lost_already or (tip.action is Action.STUCK and not tip.misread)
                if has_no_plan and self.follower.reader.left_out:
                    raise NotWonError("no plan was found without the tube that was left alone")
                if tip.action is Action.STUCK:
                    raise (MisfitError if tip.misread or history.layer_doubt else NotWonError)(tip.message)
                if tip.action in (Action.UNDO, Action.RESTART):
                    history, look = self._restart(history, look, tip, first)
                elif tip.action is Action.WAIT and self.phone.now() - turn.began > self.wait:
                    raise MisfitError("what the last pour uncovered has not come into sight")
                elif tip.action is not Action.POUR or self.phone.now() - asked > FRESH:
                    history, look = self._at_rest(history)
                else:
                    history, look = self._tap_towards(tip.pours[0], history, look, turn)
                if history.position.tubes != turn.position.tubes:
                    if look.odd is not None:  # a pour or a restart leaves no tube selected
                        self.follower.learn_unselected(look, look.odd)
                        history, look = self._at_rest(history)
                    self._end_turn(history, turn)
                    visited.append(pattern_of(history.level.board))
                    if visited.count(visited[-1]) > MAX_VISITS:
                        raise NotWonError("play keeps coming back to one position, with nothing more learnt")
                    turn = self._new_turn(history, look)
        self._end_turn(history, turn)
        self._won, self.follower.reader.left_out = history, ()

    def _new_turn(self, history: History, look: FrameState) -> Turn:
        self._turn = Turn(history.position, look, self._shows_selection, self.phone.now())
        self._last_pour_from = None
        return self._turn

    def _tap_towards(self, pour: Pour, history: History, look: FrameState, turn: Turn) -> SafeLook:
        """Make the one tap that brings this pour nearer, and wait for what it does."""
        selected, tube = turn.selected(look), turn.next_tap(pour.source - 1, pour.target - 1, look)
        if tube is None and self._pour_times and (level := with_complete_tube(history.level, pour.source)):
            history.become(level)
            turn.tapped, turn.seemed, self._pour_times = [], [], []
            return history, look
        if tube is None:
            if selected == pour.source - 1:  # put it down, or the board could not be read afresh
                self._tap(selected, history, look)
            advice = "try --whole-pours" if pour.split else "check that the game takes taps, and --rules"
            raise MisfitError(f"the game does not pour tube {pour.source} into tube {pour.target}: {advice}")
        may_pour = tube == pour.target - 1 and tube != selected
        if tube == pour.target - 1 and may_finish(history.level.board, pour):
            self._last_pour_from = history.level
        self._tap(tube, history, look)
        tapped, patience = self.phone.now(), REACTION * (1 + turn.tapped.count(tube) / 2)
        if may_pour:
            patience += min(1.5 * max(self._pour_times, default=LONGEST_POUR), LONGEST_POUR)
        for looks in count(1):
            history, look = self._at_rest(history)
            if history.position.tubes != turn.position.tubes:
                self._pour_times.append(self.phone.now() - tapped)
                break
            # While a pour is drawn, either of its tubes may seem to be selected. So may one with a ripple
            # where it was touched, which passes.
            lasts = turn.shows_selection or self.phone.now() - tapped >= REACTION + self._lookout.look_seconds
            if not may_pour and lasts and turn.selected(look) != selected:
                break
            has_rested = self.phone.now() - max(tapped, self._lookout.still_since) >= patience
            if looks > 1 and (has_rested or self.phone.now() - tapped > self.wait):  # it may bob for ever
                break
        return history, look

    def _tap(self, tube: int, history: History, look: FrameState) -> None:
        if tube != look.odd or self._lookout.trouble not in TUBE_UNSEEN:  # a pop-up may pass for a selection
            self.phone.tap(*tap_point(look.sample.grid.boxes[tube], history.layout.cells[tube][0]))

    def _end_turn(self, history: History, turn: Turn) -> None:
        """Report the pour that the taps made, and learn from it what the game is like."""
        level = history.confirmed
        positions = [board.tubes for board in level.shown[:-1]]
        if not turn.tapped or turn.position.tubes not in positions:
            return
        self._shows_selection = turn.seemed[-1] is not None
        before = len(positions) - 1 - positions[::-1].index(turn.position.tubes)
        made = [step.pour for step in level.steps[before:] if step.pour]
        for number, pour in enumerate(made, before + 1):
            self._say(f"{number:>4}. {pour.source:>2} → {pour.target:<2}  {pour.colour}")

    def _restart(self, history: History, look: FrameState, tip: Tip, first: Sample) -> SafeLook:
        """Have the level restarted, or wait for an undo or an added tube. `first` shows the button clear."""
        position, button = history.position, self.restart_at
        asking = f"{tip.message}. Please do that in the game, and play goes on with all it has learnt"
        self._say("a dead end: restarting, with all that has been learnt" if button else asking)
        for _ in range(tries := MAX_RESTART_TAPS if button else 1):
            deadline = self.phone.now() + self.wait / tries
            if button and not is_covered_at(first, look.sample, button):
                self.phone.tap(*button)
                deadline = self.phone.now() + RESTART_REACTION
            while self.phone.now() <= deadline:
                history, look = self._at_rest(history)
                if history.position != position:
                    return history, look
        advice = "check --restart-at, or uncover it" if button else "restart it, or give --restart-at X,Y"
        raise NotWonError(f"a dead end, and the level was not restarted: {advice}")

    def _next_level(self, like: History | None = None) -> SafeLook:
        """Wait for a level to play. After a win, a board in other scenery is first taken for an advert."""
        self._turn = self._last_pour_from = None
        earlier = like or self._won
        for glimpse in self._glimpses("waiting for a level"):
            history, look = glimpse.history, glimpse.look
            if history and look and history is not self._won and not history.is_won:
                is_game = not earlier or history.is_same_game(earlier)
                has_stayed = not like and self.phone.now() - history.started > max(ADVERT, self.wait / 2)
                if (is_game or has_stayed) and self._lookout.is_safe(history, look, []):
                    return history, look
        raise self._no_board()

    def _at_rest(self, history: History) -> SafeLook:
        """Wait for a screenshot in which it is safe to tap. Raises LevelWon if that happens first."""
        tapped, before = self._turn.tapped if self._turn else [], self._last_pour_from
        unfinished = None if before else history
        for glimpse in self._glimpses("waiting for the board to come back", history):
            seen, look = glimpse.history, glimpse.look
            # A small pop-up on the target may look like a pour, but then stays as the only change.
            is_unproven = history.is_presumed and seen is history and look and look.is_partly_in_sight
            before = None if is_unproven and look and look.stillness.steady_for > LONGEST_POUR else before
            is_confirmed = not history.position.has_hidden if history.in_sight else before is not None
            if history.is_won and is_confirmed and not is_unproven:
                raise LevelWon
            taps = tapped if seen is history else []
            last = history.level.steps[-1].pour if history.level.steps and len({*taps}) == 1 else None
            changed = {*look.unexplained, look.odd} - {None, *taps} if look and self._lookout.trouble else ()
            # Selecting a tube pours nothing. But the one tapped before it may have lost its hover look.
            if last and look and look.stillness.at_rest and changed == {last.target - 1}:
                self.follower.learn_unselected(look, last.target - 1)
            if seen and look and not seen.is_won and self._lookout.is_safe(seen, look, taps, unfinished):
                if seen is history and before and before.steps and not history.level.steps:
                    raise NotWonError("not confirmed: the level began again before its last pour was seen")
                if seen.started <= history.started:  # this level, or the one that it was mistaken for
                    return seen, look
                if seen.is_same_game(history) and self.phone.now() - seen.started > NOTICE:
                    if before:
                        raise LevelWon
                    if not self._nearly_won:  # it was restarted with another deal, or read anew
                        return seen, look
        if before or self._nearly_won:
            raise NotWonError("not confirmed: the game was not seen to finish the level. Check the phone")
        raise self._no_board()

    def _glimpses(self, notice: str, history: History | None = None) -> Iterator[Glimpse]:
        """Screenshots, for as long as it waits."""
        since = self.phone.now()
        while self.phone.now() - since <= self.wait:
            yield (glimpse := self._lookout.look())
            is_in_sight = glimpse.history and glimpse.history.in_sight and history in (None, glimpse.history)
            stuck_since = max(since, self._lookout.still_since) + NOTICE if is_in_sight else since
            if self.phone.now() > stuck_since + NOTICE:
                self._say(notice)

    def _no_board(self) -> PlayError:
        why = f" ({self._lookout.trouble})" if self._lookout.trouble else ""
        return PlayError(f"no board to play in {self.wait:g} seconds{why}. Open a level, and try again")

    def _say(self, line: str) -> None:
        if line != self._said:
            self.report(line)
        self._said = line
