"""Frames in; the level, and the pours made in it, out.

The reader reads the board once. After that a frame costs a sample of each cell's colour, and a small search
only if they changed. The reader is asked again only about a still picture that the rules do not explain. That
finds an added tube, what was behind a curtain, and the next level. If no pours that there was time for lead
to its board, track is lost, and the level goes on from that board.

If the reader is unsure of a cell but not of the tubes, its guess is followed on trial, and each position is
read until the reader is sure of one.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import chain
from math import inf

from watersort.follow import readings
from watersort.follow.frame import Frame, Pixels, changed_pixels
from watersort.follow.grid import CellSampler, is_at
from watersort.follow.history import POURS_AS_PROOF, READING_EFFORT, History
from watersort.follow.motion import GLANCE
from watersort.follow.rules import RuleFinder
from watersort.follow.tracker import FrameState, Tracker
from watersort.level import Level, deductions
from watersort.level.continuations import Continuation, match_from_any
from watersort.level.edits import reordered
from watersort.level.locating import can_lead_to
from watersort.puzzle.board import Board, Rules
from watersort.puzzle.errors import InputError, Reason
from watersort.puzzle.reading import Reading

# Seconds after which a picture that never comes to rest is read anyway, while no board is in sight.
SEARCH_INTERVAL = 0.5
# Of the thumbnail's pixels: a pointer or a clock may move in a picture that counts as still.
MAX_MOVING_SHARE = 0.003


class Visibility(StrEnum):
    SEARCHING = "searching"
    """No board has been read yet."""
    STILL = "still"
    """Every tube shows the level's position, but for one that may be selected."""
    MOVING = "moving"
    LOST = "lost"
    """Something covers the board, or it has gone. Each new picture is read until a board is back."""


@dataclass(frozen=True)
class Glimpse:
    """What one frame showed."""

    state: Visibility
    history: History | None = None
    look: FrameState | None = None


class Follower:
    """`rules` are kept to if given. Otherwise they are the reader's, until the game is seen to have others.

    A `cautious` follower starts no level on a guess: it leaves out doubted tubes, or waits.
    """

    def __init__(self, rules: Rules | None = None, *, whole_pours: bool = False, cautious: bool = False):
        self.whole_pours = whole_pours
        self.reader, self.rule_finder = readings.FrameReader(cautious), RuleFinder(rules)
        self.remembered: Level | None = None
        """A level from an earlier sitting. It goes on if the first board is one of its positions."""
        self._tracker: Tracker | None = None
        self._interrupted: Tracker | None = None
        self._scene: tuple[Pixels, float] | None = None
        self._last_checked: Board | None = None

    @property
    def previous(self) -> History | None:
        """The unfinished level before this one. It goes on if its position comes back, as after an advert."""
        return self._interrupted.history if self._interrupted else None

    def forget(self) -> None:
        """The next frame is read as a new level."""
        self._tracker = self._interrupted = self.reader.last_picture = None

    def learn_unselected(self, look: FrameState, index: int) -> None:
        """The caller knows that this tube is unchanged and not selected, so it has its look at rest."""
        if self._tracker:
            self._tracker.take_as_rest(look.sample, index)

    def see(self, rgb: Pixels, time: float) -> Glimpse:
        """Take the next frame. `time` is in seconds, and never goes back."""
        frame = Frame(rgb, time)
        if not self._scene or changed_pixels(self._scene[0], frame.thumbnail).mean() > MAX_MOVING_SHARE:
            self._scene = frame.thumbnail, time
        look = self._tracker.look(frame) if self._tracker else None
        look = self._back_from_advert(frame, look) or look
        is_hidden = not look or look.dimmed or (look.stillness.at_rest and not look.is_partly_in_sight)
        if self._tracker and is_hidden:
            self._tracker.lose_sight()
        still_for = time - self._scene[1]
        if self._wants_reading(frame, look, still_for) and self.reader.may_read(frame, still_for):
            look = self._read(frame, look)
            if self._tracker and look and look.odd is not None and not self.reader.refusal:
                look = self._tracker.keep_layout(frame, look, was_read=True)  # nothing covers that tube
        if not self._tracker:
            return Glimpse(Visibility.SEARCHING)
        history = self._tracker.history
        if look and look.holds:
            if not history.in_sight and history.last_seen < time:
                self.reader.last_picture = None  # the same pop-up may come again
            if history.level.steps and self.previous and not self.previous.level.steps:
                self._interrupted = None  # that board was a menu's or an advert's
            history.saw(frame, at_rest=look.stillness.at_rest)
            self.reader.fruitless_reads, self.reader.unread_since = 0, inf
            return Glimpse(Visibility.STILL, history, look)
        is_lost = not history.in_sight and (not look or look.unexplained)
        return Glimpse(Visibility.LOST if is_lost else Visibility.MOVING, history, look)

    def _back_from_advert(self, frame: Frame, look: FrameState | None) -> FrameState | None:
        """Return to the interrupted level, without reading, if its own tracker explains the frame."""
        history = self._tracker and self._tracker.history
        if not (self._interrupted and history) or history.level.steps:
            return None
        if look and look.holds and not history.doubt:
            return None
        earlier = self._interrupted.look(frame)
        if not earlier or earlier.unexplained:
            return None
        self._tracker, self._interrupted = self._interrupted, None
        return earlier

    def _wants_reading(self, frame: Frame, look: FrameState | None, scene_still_for: float) -> bool:
        history = self._tracker.history if self._tracker else None
        glimpsed = history and not history.was_at_rest
        if look and ((look.dimmed and not glimpsed) or look.pouring or not look.unexplained):
            return look.layout_in_doubt or self._wants_second_opinion(look, history)
        waited = frame.time - max(self.reader.last_time, history.last_seen if history else -inf)
        if look and history and look.is_partly_in_sight and not (glimpsed or history.is_won):
            # What a curtain hid must be read before the player pours from it.
            opened = {number - 1 for number in history.position.opened}
            is_open = opened and (look.unexplained <= opened or look.stillness.steady_for >= GLANCE)
            return bool(is_open) or look.stillness.at_rest or waited >= readings.LONGEST_WAIT
        return scene_still_for >= GLANCE or waited >= SEARCH_INTERVAL

    def _wants_second_opinion(self, look: FrameState, history: History | None) -> bool:
        """A level that rests on a guess is read again in each position, until the reader is sure of one."""
        at_rest = look.holds and look.odd is None and look.stillness.at_rest
        return bool(at_rest and history and history.doubt and history.position != self._last_checked)

    def _read(self, frame: Frame, look: FrameState | None) -> FrameState | None:
        """Read the frame. If no pours lead to that board, try the tracker's guess before starting a level."""
        tracker, in_sight = self._tracker, bool(look and look.is_partly_in_sight)
        reading = self.reader.read(frame, self.rule_finder.given, tubes_in_sight=in_sight)
        self._last_checked = tracker.history.position if tracker else None
        if look and not look.stillness.at_rest and (in_sight or (reading and not self.reader.doubt)):
            self.reader.last_picture = None  # once it has stayed, this picture may be guessed at or learnt
        if tracker and look and not look.unexplained:
            found = reading and self._revised(tracker, look, reading, frame)
            if not found:
                return tracker.keep_layout(frame, look, was_read=bool(reading))
        elif not (found := reading and self._resumed(reading, frame)):
            if tracker and not (guessed := tracker.guess(frame, look)):
                tracker.lose_sight()
                guessed = tracker.guess(frame, look)  # the pour under way may have opened a curtain
            if tracker and guessed:
                return guessed
            is_guess = self.reader.doubt and (in_sight or self.reader.cautious)
            if not reading or is_guess or (look and _is_remnant(reading, look)):
                return look
            if tracker and look and in_sight and _has_other_units(reading, look, tracker.history):
                return look
            found = self._afresh(reading, frame)
        self._tracker = found
        return found.look(frame)

    def _revised(self, tracker: Tracker, look: FrameState, reading: Reading, frame: Frame) -> Tracker | None:
        """A new tracker, if the reading shows that the tubes have moved, or a liquid was taken for air."""
        history, ours = tracker.history, _in_names_of(tracker, reading, frame)
        odd, tubes = look.odd, history.position.tubes
        is_unlearnt = odd is not None and not tracker.appearance.has_learnt(odd, tubes[odd])
        is_news = is_unlearnt or CellSampler(reading, frame).is_better_than(tracker.grid)
        if deductions.shows(ours.board, history.position) and not is_news:
            history.doubt = self.reader.doubt and history.doubt
            return None
        if (found := self._resumed(reading, frame)) or self.reader.doubt:
            return found
        if history.doubt:
            return self._afresh(reading, frame)
        may_jump = look.odd is not None and not history.position.has_unknown
        return self._jumped(history, ours, frame) if may_jump else None

    def _resumed(self, reading: Reading, frame: Frame) -> Tracker | None:
        """A tracker for this level or the interrupted one, if either fits. One with pours is tried first."""
        trackers = [tracker for tracker in (self._tracker, self._interrupted) if tracker]
        for tracker in sorted(trackers, key=lambda tracker: not tracker.history.level.steps):
            if found := self._continued(tracker, reading, frame):
                if tracker is self._interrupted:
                    trackers[0].lose_sight()
                    self._interrupted = None
                return found
        return None

    def _continued(self, tracker: Tracker, reading: Reading, frame: Frame) -> Tracker | None:
        """A tracker on this reading, if pours, an undo, a restart or an added tube lead to it."""
        history, doubt = tracker.history, self.reader.doubt
        if history.is_won or (doubt and len(reading.board.tubes) != len(history.position.tubes)):
            return None  # a doubted reading cannot change the number of tubes
        ours, corrects = _in_names_of(tracker, reading, frame), history.doubt and not doubt
        corrects_tubes = corrects and not deductions.has_same_tubes(ours.board, history.position)
        as_followed = () if corrects_tubes else _with_same_tubes(history, ours)
        for level, ordered in chain(as_followed, _corrected(history, ours) if corrects else ()):
            seen, order = ordered.board, tracker.motion.order(len(ordered.board.tubes))
            sights = deductions.sights_of_reading(seen, level.shown[-1])
            may_follow = can_lead_to(level.shown[0], seen) and not deductions.looks_dealt(seen, level)
            match = match_from_any(level, sights, order, READING_EFFORT if may_follow else 1, far=True)
            split = not match.is_simple and self.rule_finder.under_other_rules(level, sights, order)
            if split and history.in_sight and not tracker.was_at_rest:
                return tracker  # the middle of a pour: the tracker will see it end, or the tube rest
            match = split or match
            if match.explains_reading(doubted=bool(doubt)) and history.had_time_for(match, frame.time):
                added = seen.tubes[len(history.position.tubes) :] if history.in_sight and not corrects else ()
                if any(tube.layers for tube in added) and self.reader.asks_again(reading):
                    return tracker  # a ball in flight may pass for a new tube
                history.reading = ours if corrects_tubes else history.reading
                match = self.rule_finder.weighed(history, match, sights, tracker.motion, frame.time)
                return self._advanced(tracker, match, ordered, frame)
        return None

    def _advanced(self, tracker: Tracker, match: Continuation, reading: Reading, frame: Frame) -> Tracker:
        """Take the match that explains a reading. The tracker stays if its tubes are where they were."""
        history, doubt = tracker.history, self.reader.doubt
        before, was_in_sight = history.position, history.in_sight
        history.take(match, frame.time, reading.board.colours)
        history.confirm()
        history.doubt = doubt and history.doubt
        if match.explanation.uncovered or not doubt:
            history.layer_doubt = doubt
        stays = was_in_sight and tracker.adopt(before, CellSampler(reading, frame), frame)
        return tracker if stays else self._tracking(history, reading, frame)

    def _afresh(self, reading: Reading, frame: Frame) -> Tracker:
        """A tracker for a position of this level that no pours explain, or for another level."""
        tracker, known, came = self._tracker, None, self.reader.unread_since
        if tracker:
            history, ours = tracker.history, _in_names_of(tracker, reading, frame)
            is_sure = not (self.reader.doubt or history.doubt)
            if is_sure and (jumped := self._jumped(history, ours, frame)):
                return jumped
            lacks_start = not (history.level.has_start or deductions.is_ending(history.level.board))
            if is_sure and lacks_start and ours.board.has_unknown:  # this may be the level's true start
                known = deductions.located(history.level, ours.board)
                reading = ours if known else reading
            if is_sure and not known and deductions.is_near_position(ours.board, history.level):
                history.doubt = readings.REFUSALS[Reason.UNSURE]  # two readings of one board disagree
            if history.doubt and (history.level.steps or history.is_late):
                came = -inf  # pours may have been made in this level already, so it starts late
            if history.level.steps or not self._interrupted:  # an advert may show several boards
                is_unproven = history.doubt and not history.level.steps  # it may be a menu's buttons
                self._interrupted = None if history.is_won or is_unproven else tracker
        elif self.remembered:
            known = deductions.located(self.remembered, reading.board)
        level = known or Level.start(reading)
        self.reader.left_out = [*self.reader.left_out, *reading.suspects] if self.reader.cautious else ()
        with suppress(InputError):  # drain rules cannot have hidden layers
            level = level.with_rules(self.rule_finder.rules(reading.board.rules), self.whole_pours)
        history = History(level, reading, frame, self.reader.doubt, came)
        return self._tracking(history, reading, frame)

    def _jumped(self, history: History, ours: Reading, frame: Frame) -> Tracker | None:
        """A tracker that has lost track of the pours, if this reading is of the same level all the same."""
        is_next = deductions.may_be_next_level(ours.board, history.level)
        if is_next or not (level := deductions.located(history.level, ours.board)):
            return None
        history.presume(level)
        history.split = None
        return self._tracking(history, ours, frame)

    def _tracking(self, history: History, reading: Reading, frame: Frame) -> Tracker:
        earlier = self._tracker.appearance if self._tracker and self._tracker.history is history else None
        history.layout = Reading(reading.board, cells=reading.cells)
        return Tracker(history, CellSampler(reading, frame), frame, self.rule_finder, earlier)


def _is_remnant(reading: Reading, look: FrameState) -> bool:
    """Whether this is no new level, but what a pop-up or a win has left in sight of the old one."""
    tubes, old = reading.board.tubes, look.sample.grid.boxes
    if not any(tube.covered or tube.run < len(tube.layers) for tube in tubes):
        return True
    unchanged = [box for index, box in enumerate(old) if index not in look.unexplained]
    filled = [tube.box for tube in tubes if tube.box and tube.layers]
    in_place = sum(any(is_at(box, place) for place in unchanged) for box in filled)
    return len(tubes) < len(old) and 2 * in_place >= len(filled)


def _has_other_units(reading: Reading, look: FrameState, history: History) -> bool:
    """Whether the reading gives most unchanged tubes another unit count than the one that pours confirmed.

    A nearly sorted board has few colour boundaries, so the reader may mistake the height of a unit.
    """
    theirs, ours = reading.board.tubes, history.position.tubes
    if len(theirs) != len(ours) or len(history.level.steps) < POURS_AS_PROOF:
        return False
    unchanged = [index for index, tube in enumerate(ours) if tube.layers and index not in look.unexplained]
    differing = sum(len(theirs[index].layers) != len(ours[index].layers) for index in unchanged)
    return 2 * differing > len(unchanged)


def _in_names_of(tracker: Tracker, reading: Reading, frame: Frame) -> Reading:
    sample, ours = CellSampler(reading, frame).sample(frame), tracker.history.position
    return replace(reading, board=tracker.appearance.in_our_names(sample, reading.board, ours))


def _corrected(history: History, reading: Reading) -> Iterator[tuple[Level, Reading]]:
    """A doubted level with the tubes and the unmoved units of a sure reading, if its pours stay legal."""
    ours = [tube.box for tube in history.layout.board.tubes if tube.box]
    theirs = [tube.box for tube in reading.board.tubes if tube.box]
    origins = [next((n for n, place in enumerate(ours, 1) if is_at(box, place)), None) for box in theirs]
    if level := deductions.corrected_by(history.confirmed, reading.board, origins):
        yield level, reading


def _with_same_tubes(history: History, reading: Reading) -> Iterator[tuple[Level, Reading]]:
    """The ways to give the level a reading's tubes. An added tube is numbered last, and may grow."""
    level = history.confirmed
    count, dealt = len(reading.board.tubes), len(level.dealt.tubes) - level.added
    for moved in reversed(range(count)) if count > dealt else [count - 1]:
        ordered = reordered(reading, [*range(moved), *range(moved + 1, count), moved])
        with suppress(InputError):  # past the limit on tubes
            if grown := level.grown_to(ordered.board):
                yield grown, ordered
