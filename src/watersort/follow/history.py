"""A watched level over time: its confirmed pours, those that await a second frame, and its restarts."""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import replace
from typing import NamedTuple

from watersort.follow.frame import Frame, has_same_scenery
from watersort.level import Level
from watersort.level.continuations import Continuation, match_from_any
from watersort.level.sightings import Explanation, Sight, as_seen, explain
from watersort.puzzle.board import Board, Pour
from watersort.puzzle.reading import Reading

# Positions searched for the pours that explain a passing frame, a still one, and a fresh reading.
GLANCE_EFFORT = 12
STILL_EFFORT = 80
READING_EFFORT = 400
MAX_POURS_AT_ONCE = 2
MAX_POURS_A_SECOND = 2
QUICKEST_TAPS = 0.3  # seconds: no player makes a move sooner after the last
LONGEST_STILL_POUR = 3.0  # seconds for which the middle of a pour may look unchanged
LONGEST_ENTRANCE = 1.5  # seconds in which a level slides or fades in, and cannot be played
# A board is a real level, with the right units, once the rules have explained this many pours on it.
POURS_AS_PROOF = 3


class Split(NamedTuple):
    """A run of which only a part has moved so far."""

    pour: Pour
    kept: int  # the number of steps before the run's first unit moved
    time: float


class History:
    """Callers know one level on the screen from the next by this object's identity.

    An animation can look like another pour. So a step is *pending* in `level` until a second frame agrees,
    and then *provisional* in `confirmed` until it has lasted: a shorter explanation may yet replace it.
    """

    def __init__(self, level: Level, reading: Reading, frame: Frame, doubt: str | None, came: float) -> None:
        """`came` is when a board that could not be read came into sight, if one did before this frame."""
        self.level = self.confirmed = level
        self.reading = self.layout = reading
        """The first reading, and the latest."""
        self.doubt = doubt
        """Why the reader was unsure of the first position, until it is sure of one that follows from it."""
        self.layer_doubt: str | None = None
        """Why an uncovered layer may be misread, until the reader is sure of a later picture."""
        self.started, self.is_late = frame.time, frame.time - came > LONGEST_ENTRANCE
        self.in_sight, self.last_seen = True, frame.time
        self.was_at_rest = False
        """False until the board has been seen at rest. It may have been read while it slid or faded in."""
        self._scenery, self._halvings = (frame.thumbnail, frame.thumbnail), frame.thumbnail_halvings
        self.under_way: Sequence[Pour] = ()
        """If a pour was seen to begin, those that it can be. All have one source."""
        self.split: Split | None = None
        self.selected: list[int] = []
        """The tubes that have been selected in this position, the latest first."""
        self.restarted: list[Level] = []  # the level at the end of each attempt before this one
        self.undone = 0
        self.inferred: set[float] = set()  # the times of pours that were only seen by their joint result
        self.held_at: dict[int, float] = {}
        """When each tube, by index, last rested with its confirmed contents. A pour from it began then."""
        self.pending: Continuation | None = None
        self.changed_at = frame.time  # when the latest match was taken
        self.was_clear = False  # that match has explained every tube of a frame
        self._fallback: Level | None = None  # the level before its provisional steps
        self.is_presumed = False  # one of those steps has not been seen yet

    @property
    def position(self) -> Board:
        """As the game shows it, with "?" and curtains."""
        return self.level.shown[-1]

    @property
    def is_won(self) -> bool:
        return self.confirmed.board.is_solved

    @property
    def pending_tubes(self) -> set[int]:
        return self._changed_since(self.confirmed)

    def saw(self, frame: Frame, *, at_rest: bool) -> None:
        """This frame shows the confirmed position."""
        self.in_sight, self.last_seen = True, frame.time
        if at_rest:
            keeps_first = self.was_at_rest and self._scenery[0].shape == frame.thumbnail.shape
            self._scenery = self._scenery[0] if keeps_first else frame.thumbnail, frame.thumbnail
            self.was_at_rest, self._halvings = True, frame.thumbnail_halvings

    def saw_all_but(self, unexplained: Set[int]) -> None:
        """Confirm a presumed pour once its tubes show it, but never a jump, which may be to mid-pour."""
        is_shown = unexplained.isdisjoint(self._changed_since(self._fallback or self.level))
        self.is_presumed &= not (is_shown and all(step.watched for step in self.level.steps[-1:]))
        self.was_clear |= not unexplained

    def settle(self, time: float) -> None:
        """Provisional steps stand once they have been seen, and have lasted."""
        has_lasted = (self.in_sight or self.split) and time - self.changed_at >= QUICKEST_TAPS
        if has_lasted and not (self.is_presumed or self.pending):
            self._fallback = None

    def retract_unseen(self, sights: list[Sight], time: float) -> None:
        """Take back a presumed pour that has had its time, and has not arrived in its target."""
        is_unseen = self.is_presumed and self._fallback and self.level.steps and not self.pending
        pour = self.level.steps[-1].pour if is_unseen and time - self.last_seen > LONGEST_STILL_POUR else None
        if pour and as_seen(self.level.shown[-2].tubes[pour.target - 1], sights[pour.target - 1]):
            self.become(self.level.back(len(self.level.steps) - 1))
            self.selected = [pour.source]  # so a review says that a pour may have been under way

    def is_same_game(self, other: "History") -> bool:
        boxes = [tube.box for each in (self, other) for tube in each.layout.board.tubes if tube.box]
        return has_same_scenery(self._scenery, other._scenery, boxes, self._halvings)

    def fits_selection(self, pour: Pour) -> bool:
        """False for a pour into the selected tube, which can look fuller as it is raised or leaves."""
        return pour.target not in self.selected[:1] or pour.source in self.selected

    def onward(self, explanation: Explanation) -> Continuation:
        return Continuation(self.level, len(self.level.steps), explanation)

    def match(self, sights: list[Sight], order: list[int], effort: int, *, far: bool) -> Continuation:
        """The best explanation of what is seen: more pours, a correction, an undo or a restart."""
        present = self.onward(explain([self.position], sights, effort, order))
        has_changed = present.explanation.unexplained or present.explanation.pours
        before = self.confirmed if self.split else self._fallback or self.confirmed
        if before is not self.level and not self.is_won:
            # Keep the present rules if they explained a whole frame, or single moves would merge into a run.
            rules = (self.level if self.was_clear else before).shown[-1].rules
            seen = explain([replace(before.shown[-1], rules=rules)], sights, effort, order)
            unsettled = [step.pour for step in self.level.steps[len(before.steps) :]]
            loses_ties = self.is_presumed and any(pour not in seen.pours for pour in unsettled)
            is_plain = seen.unexplained.isdisjoint(self._changed_since(before))
            is_cheaper = seen.cost() < present.explanation.cost(len(unsettled) + loses_ties)
            if is_plain and is_cheaper and (has_changed or seen.pours):
                return Continuation(before, len(before.steps), seen)
        if self.is_won or not has_changed:
            return present
        other = match_from_any(self.confirmed, sights, order, effort, far=far)
        is_undo = other.undone and not other.explanation.unexplained
        return other if is_undo and other.explanation.cost() < present.explanation.cost() else present

    def had_time_for(self, match: Continuation, time: float) -> bool:
        """Whether a player could have made these pours unseen. Enough pours would explain any picture."""
        # While the board is in sight, a return to an earlier position would show before any later pours.
        seconds = 0 if match.undone and self.in_sight else time - self.last_seen
        return match.explanation.runs_moved <= MAX_POURS_AT_ONCE + MAX_POURS_A_SECOND * seconds

    def take(self, match: Continuation, time: float, codes: Mapping[str, str]) -> None:
        """Apply a match, pending confirmation. `codes` has the hex code of any colour that it uncovers."""
        if match.base is self.level:
            self.confirm()
        base, kept, explanation, _ = match
        last = replace(explanation.positions[-1], colours=codes)
        explanation = replace(explanation, positions=(*explanation.positions[:-1], last))
        replaced = self.level.steps[kept:] if match.retells or base is self._fallback else ()
        began = {step.pour.source - 1: step.time for step in reversed(replaced) if step.pour and step.time}
        times, unchanged = [], self.held_at | began  # a re-explained pour keeps its first time
        for pour in explanation.pours:  # a tube's second pour began between its first and now
            times.append(unchanged.get(pour.source - 1, self.changed_at))
            unchanged |= dict.fromkeys((pour.source - 1, pour.target - 1), (times[-1] + time) / 2)
        if explanation.runs_moved - len(replaced) > MAX_POURS_AT_ONCE:
            self.inferred.update(times)
        if self._is_restart(match):
            base = base.restart(same=True)
        self.level, self.pending, self.was_clear = base.watched(explanation, kept, times), match, False
        self.changed_at = time

    def confirm(self) -> None:
        if match := self.pending:
            if self._is_restart(match):
                self.restarted.append(match.base)
            elif not match.retells:
                self.undone += match.undone
            self.held_at |= dict.fromkeys(self.pending_tubes, self.changed_at)
            is_onward = match.base in (self.confirmed, self._fallback) and not match.undone
            self.become(self.level, provisional=is_onward)

    def become(self, level: Level, *, provisional: bool = False) -> None:
        """Replace the level with a confirmed one. Its new steps stand at once, unless `provisional`."""
        if level.shown[-1].tubes != self.confirmed.shown[-1].tubes:
            before, self.under_way, self.selected = self._fallback or self.confirmed, (), []
            self._fallback = before if provisional and len(level.steps) > len(before.steps) else None
        self.level, self.confirmed, self.pending = level, level, None

    def presume(self, level: Level) -> None:
        """Go on by a step that was not seen. It stays provisional until its tubes show it."""
        self.become(level, provisional=True)
        self.is_presumed = True

    def count_last_pour(self) -> None:
        """The board is being hidden: presume one pour at most, which explained a frame or had begun."""
        if self.was_clear:
            self.confirm()
        self.become(self.confirmed)
        if self.under_way and not (self.is_won or self.is_presumed):
            legal = [pour for pour in self.position.legal_pours() if pour in self.under_way]
            self.add_unseen(self._winning(legal) or legal)

    def count_winning_pour(self) -> None:
        """The next level has come, so presume a last pour that the game did not draw."""
        winning = self._winning(self.position.legal_pours())
        sources = [pour.source for pour in self.under_way] or self.selected[:1]
        self.add_unseen([pour for pour in winning if pour.source in sources] or winning)

    def add_unseen(self, pours: Sequence[Pour]) -> None:
        """One of these pours began as the board was hidden. If there is only one, count it provisionally.

        It is retracted if the board returns without it. Nothing is inferred on a board that may be misread.
        """
        if len(pours) == 1 and not self.doubt:
            unseen = Explanation(0, tuple(pours), (self.position, self.position.after(pours)), frozenset())
            began = self.held_at.pop(pours[0].source - 1, self.last_seen)
            self.presume(self.level.watched(unseen, times=[began]))

    def _winning(self, pours: Iterable[Pour]) -> list[Pour]:
        return [pour for pour in pours if self.position.after([pour]).is_solved]

    def _changed_since(self, earlier: Level) -> set[int]:
        """The indices of the tubes that now hold more or fewer units."""
        pairs = zip(earlier.shown[-1].tubes, self.position.tubes, strict=False)
        return {index for index, (old, new) in enumerate(pairs) if old.room != new.room}

    def _is_restart(self, match: Continuation) -> bool:
        """Whether it returns to the start. Taking back a single pour in plain sight is an undo instead."""
        return match.kept == 0 and not match.retells and match.undone > (1 if self.in_sight else 0)
