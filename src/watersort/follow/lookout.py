"""Watches a phone's screen, and tells whether a screenshot is safe to tap on."""

import cv2
import numpy as np

from watersort.follow.follower import Follower, Glimpse, Visibility
from watersort.follow.frame import PIXEL_NOISE, changed_pixels, has_patch
from watersort.follow.grid import CellSampler, Sample, Window
from watersort.follow.history import History
from watersort.follow.motion import CALM, STEADY
from watersort.follow.phone import Phone
from watersort.follow.tracker import FrameState

# In seconds.
LOOK_INTERVAL = 0.05
RESTLESS = 2.0
"""Pixels that still move this long after a pour are scenery, and not the end of its animation."""
ADVERT = 30.0
"""What looks like an advert or a message, and stays longer than this, is part of the game."""

BANNER = (0.5, 3)  # in tube widths: the least height and width of a message among the tubes
STRAIGHT_EDGE = 2.5  # in tube widths: a message's top or bottom edge is this long, and a tube's glow is not
FAINT = 10  # in levels of RGB: a screenshot has none of a video's noise, so this much is a change

NO_SCREENSHOT = "the phone gives no screenshot, as in a secure window"
BLACK_SCREEN = "the screenshot is all black: unlock the phone, or fold or unfold it to use its other display"


class Lookout:
    def __init__(self, phone: Phone, follower: Follower) -> None:
        self.phone, self.follower = phone, follower
        self.trouble: str | None = None  # what was wrong with the latest screenshot
        self.look_seconds = 0.0
        self.still_since = self._last_calm = phone.now()
        self._restless = False
        self._grid: CellSampler | None = None
        self._clear: tuple[History, Sample, float] | None = None
        """The board when it was last at rest, with no tube selected and nothing across it."""

    def look(self) -> Glimpse:
        self.phone.sleep(LOOK_INTERVAL)
        asked, screen, now = self.phone.now(), self.phone.screen(), self.phone.now()
        self.look_seconds = now - asked
        if screen is None or screen[::8, ::8].max() < PIXEL_NOISE // 2:
            self.trouble = NO_SCREENSHOT if screen is None else BLACK_SCREEN
            glimpse = Glimpse(Visibility.LOST)
        else:
            glimpse = self.follower.see(screen, now)
            self.trouble = self.follower.reader.refusal
        grid = glimpse.look.sample.grid if glimpse.look else None
        if glimpse.state is not Visibility.STILL or grid is not self._grid:  # a new layout may be sliding in
            self.still_since, self._grid = now, grid
        return glimpse

    def is_safe(
        self, history: History, look: FrameState, tapped: list[int], unfinished: History | None = None
    ) -> bool:
        """False while a small pop-up may lie between the rows, or on an odd tube that was not `tapped`.

        A board that takes the place of an `unfinished` level may be that level, misread under a pop-up.
        """
        now = self.phone.now()
        if not look.holds or (look.odd not in (None, *tapped) and not look.odd_is_read):
            return False
        before, since = look.sample, now
        if self._clear and self._clear[0] in (history, unfinished):
            _, before, since = self._clear
        if now - since < ADVERT and _is_covered(before, look.sample, look.sample.grid.region):
            return False
        if look.stillness.calm_for >= CALM:
            self._restless, self._last_calm = False, now
        else:
            self._restless |= now - max(self.still_since, self._last_calm) > RESTLESS
            if not self._restless or now - self.still_since < STEADY:
                return False
        self._clear = history, before if look.odd is not None else look.sample, now
        return True


def is_covered_at(before: Sample, after: Sample, point: tuple[int, int]) -> bool:
    """Whether a banner, such as a notification, has come over this point of the screen."""
    x, y, reach = (length >> after.grid.halvings for length in (*point, 2 * after.grid.boxes[0].width))
    has_changed = changed_pixels(before.image, after.image, FAINT)[y : y + 1, x : x + 1].all()
    return bool(has_changed) and _is_covered(before, after, np.s_[max(y - reach, 0) : y + reach, :])


def _is_covered(before: Sample, after: Sample, region: Window) -> bool:
    """Whether a wide thing with an edge has come into the region, which a change of colour is not."""
    # A board that is misread under a message may be sampled at another scale.
    earlier = np.asarray(cv2.resize(before.image, after.image.shape[1::-1]), np.uint8)
    was, now = earlier[region], after.image[region]
    tube_width = after.grid.boxes[0].width >> after.grid.halvings
    height, width = (side * tube_width for side in BANNER)
    changed = changed_pixels(was, now, FAINT)
    # An edge counts if it is new, or if the change ends at it, as where a message touches the tubes' mouths.
    is_of_change = ~changed_pixels(was[2:], was[:-2], FAINT) | (changed[2:] != changed[:-2])
    new_edges = changed_pixels(now[2:], now[:-2], FAINT) & is_of_change
    # A tube's wall may have the message's colour, so close any gap that thin.
    gap = np.ones((1, tube_width // 5 + 1), np.uint8)
    area = cv2.morphologyEx(changed.view(np.uint8), cv2.MORPH_CLOSE, gap) > 0
    edges = cv2.morphologyEx(new_edges.view(np.uint8), cv2.MORPH_CLOSE, gap) > 0
    return has_patch(area, height, width) and has_patch(edges, 1, STRAIGHT_EDGE * tube_width)
