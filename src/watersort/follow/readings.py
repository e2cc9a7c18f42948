"""Asking the reader about a frame: how often, and what its refused guess is still good for."""

from collections.abc import Sequence
from dataclasses import replace
from math import inf

from PIL import Image

from watersort import vision
from watersort.follow.frame import Frame, Pixels, changed_pixels
from watersort.follow.grid import is_at
from watersort.follow.motion import GLANCE
from watersort.level import Level
from watersort.level.edits import reordered
from watersort.puzzle.board import Box, Rules, pattern_of
from watersort.puzzle.errors import InputError, Reason
from watersort.puzzle.reading import Reading, UnreadableError

# Reading is rationed by the frames' own clock, so that an advert does not slow a review down.
READ_BURST = 8
READS_PER_SECOND = 2
BACK_OFF = 0.25
"""Seconds added to the wait by each read in a row that brings no board back."""
LONGEST_WAIT = 2.0
MIN_NEW_PIXELS = 4
# A still picture that differs by this share from the last one read is read at once, with no back-off.
MIN_NEW_SHARE = 0.01
MAX_LEFT_OUT = 2  # tubes. If more are doubted, the rest of the reading cannot be trusted either

# The reader's own messages advise on taking a screenshot.
REFUSALS = {
    Reason.NO_BOARD: "no tubes were found",
    Reason.MOVING: "a tube seems to be missing or in motion",
    Reason.COVERED: "something covers a tube",
    Reason.CUT_OFF: "a tube is cut off by the edge",
    Reason.COUNTS: "the colours that were read do not add up to a level",
    Reason.UNSURE: "the board can be read in more than one way",
}
TUBE_UNSEEN = REFUSALS[Reason.COVERED], REFUSALS[Reason.MOVING]


class FrameReader:
    def __init__(self, cautious: bool) -> None:
        self.cautious = cautious
        self.fruitless_reads = 0
        self.refusal: str | None = None
        """Why the last picture was refused."""
        self.doubt: str | None = None
        """Like `refusal`, but None if every doubted tube has been left out of the reading."""
        self.unread_since = inf
        """When a picture with tubes of mixed colours was first refused, if no board has been seen since."""
        self.left_out: Sequence[Box] = ()
        """The places of the tubes that the level was started without. They stay out."""
        self.last_picture: Pixels | None = None
        self.last_time = -inf
        self._credit = float(READ_BURST)
        self._last_asked: object = None  # the pattern of the last board given to `asks_again`

    def may_read(self, frame: Frame, still_for: float) -> bool:
        """Rate limit: no picture is read twice running, and the wait grows while reads find no board."""
        waited = frame.time - self.last_time
        credit = min(self._credit + waited * READS_PER_SECOND, READ_BURST)
        if self.last_picture is not None:
            changed = changed_pixels(self.last_picture, frame.thumbnail)
            is_news = still_for >= GLANCE and changed.mean() >= MIN_NEW_SHARE
            is_due = is_news or waited >= min(BACK_OFF * self.fruitless_reads, LONGEST_WAIT)
            if credit < 1 or changed.sum() < MIN_NEW_PIXELS or not is_due:
                return False
        self.last_picture, self.last_time, self._credit = frame.thumbnail, frame.time, credit - 1
        return True

    def read(self, frame: Frame, rules: Rules | None, *, tubes_in_sight: bool) -> Reading | None:
        """The reading or, with `doubt` set, a guess that pours can put to the test.

        While the level's tubes are in sight, a fault beside them is scenery, and the rules check a guess.
        """
        self.fruitless_reads += 1
        self.refusal = None
        try:
            reading = vision.read_picture(Image.fromarray(frame.rgb), rules, quick=tubes_in_sight)
        except UnreadableError as error:
            reading, self.refusal = error.guess, REFUSALS[error.reason]
            if sum(len({*tube.layers}) > 1 for tube in reading.board.tubes) > 1:
                self.unread_since = min(self.unread_since, frame.time)
            is_mild = tubes_in_sight or error.reason in (Reason.UNSURE, Reason.COVERED)
            if not is_mild or len(reading.cells) != len(reading.board.tubes):
                return None
        self.doubt = self.refusal
        if not (usable := self._without_doubted_tubes(reading, tubes_in_sight) if self.cautious else reading):
            return None
        try:
            Level.start(usable)
        except InputError as error:
            self.refusal = self.refusal or str(error)
            return None
        return replace(usable, straightened=None)

    def asks_again(self, reading: Reading) -> bool:
        """Whether this board needs a second reading, as it is new. If so, the next frame may be read."""
        earlier, self._last_asked = self._last_asked, pattern_of(reading.board)
        if earlier != self._last_asked:
            self.last_picture = None
        return earlier != self._last_asked

    def _without_doubted_tubes(self, reading: Reading, tubes_in_sight: bool) -> Reading | None:
        """A doubted empty tube may be an advert's. None if the level cannot do without what is doubted."""
        tubes = reading.board.tubes
        doubted = _tubes_at(reading, self.left_out if tubes_in_sight else [*reading.suspects, *self.left_out])
        if all(tubes[index].layers for index in doubted):
            return reading
        if not tubes_in_sight:
            if self.asks_again(reading):  # the level may be fading in
                return None
            doubted, self.doubt = doubted | {cell.tube - 1 for cell in reading.doubts}, None
        is_needed = any(tubes[index].layers for index in doubted) or any(tube.opens_beside for tube in tubes)
        if is_needed or len(doubted) > MAX_LEFT_OUT:
            return None
        places = tuple(box for index in doubted if (box := tubes[index].box))
        return replace(reordered(reading, sorted({*range(len(tubes))} - doubted)), suspects=places)


def _tubes_at(reading: Reading, places: Sequence[Box]) -> set[int]:
    """The indices of the tubes at these places. Curtains are left out: only their signs are doubted."""
    boxes = {i: tube.box for i, tube in enumerate(reading.board.tubes) if tube.box and not tube.covered}
    return {index for index, box in boxes.items() if any(is_at(box, place) for place in places)}
