"""Which tube to tap next for a pour, given that any tap may be dropped.

Games show a selected tube in many ways: lifted, lit, enlarged, marked. So none is looked for. A tube that was
tapped is selected if it looks otherwise than it did before. That earlier picture may itself have shown a
selection, so it is taken anew whenever the taps prove that nothing is selected.
"""

from itertools import pairwise, takewhile
from statistics import median

from watersort.follow.frame import changed_pixels
from watersort.follow.grid import Sample
from watersort.follow.motion import CALM
from watersort.follow.tracker import FrameState
from watersort.puzzle.board import Board, Box

# The least share of a tube that a selection changes, on top of three times the change in untapped tubes.
MIN_SELECTED_AREA = 0.025
# Where nothing else moves, a small mark is enough.
MIN_MARK_AREA = 0.005
# A tap with no effect is repeated three times at most.
MAX_FUTILE_TAPS = 4
# The limit on all taps on one tube in a turn, since selecting and deselecting could go on for ever.
MAX_TAPS_ON_A_TUBE = 8
# In tube widths above the foot: more than games raise a selected tube.
TAP_HEIGHT = 1.2


class Turn:
    """The taps made in one position. Tubes are given by index.

    `shows_selection` is what earlier turns have shown of the game: None before the first pour.
    """

    def __init__(self, position: Board, look: FrameState, shows_selection: bool | None, began: float) -> None:
        self.position, self.shows_selection, self.began = position, shows_selection, began
        self.tapped: list[int] = []
        self._rest = look.sample
        self.seemed: list[int | None] = []
        """The tube that seemed selected before each tap. None for a tap that was made blindly."""
        self._odd_at_rest: int | None = None
        """A tube that looks odd, though it is not selected."""

    def selected(self, look: FrameState) -> int | None:
        """The tube that seems selected. Only a tap selects, so an untapped tube that changed was put down."""
        tube = self._standing_out(look)
        if not self.tapped or tube == self.tapped[-1]:
            return tube
        tapped_to_put_down = self.seemed[-1] == self.tapped[-1]
        changed_by_earlier_tap = tube in self.tapped and tube != self.seemed[-1]
        return None if tapped_to_put_down or changed_by_earlier_tap else tube

    def next_tap(self, source: int, target: int, look: FrameState) -> int | None:
        """The source, then the target. Any other tube that is selected is first put down.

        None if the tube to tap has been tapped often enough.
        """
        selected = self.selected(look)
        if selected in self.tapped:
            self.shows_selection = True
        # The latest taps, as far back as none has changed what seems selected.
        latest = zip(reversed(self.tapped), reversed(self.seemed), strict=True)
        futile = [tube for tube, _ in takewhile(lambda tap: tap[1] == selected, latest)]
        # Stop trusting what seems selected for the last allowed tap, and once the pour has failed twice.
        failures = [*pairwise(self.tapped)].count((source, target))
        is_stuck = len(futile) >= MAX_FUTILE_TAPS - 1 or failures >= 2
        if is_stuck and look.odd is None:
            selected = None
        if selected is None:
            self._rest, self._odd_at_rest = look.sample, look.odd
        if selected is None and (is_stuck or not self.shows_selection):
            # Tap blindly: source, target, target. If a tap was dropped, the third pours or deselects.
            tube = target if source in self.tapped[-2:] else source
        else:
            tube = source if selected is None else target if selected == source else selected
        # Where no selection shows, a tap that did its work looks like one that was dropped.
        is_futile = self.shows_selection is not False and futile.count(tube) == MAX_FUTILE_TAPS
        if is_futile or self.tapped.count(tube) == MAX_TAPS_ON_A_TUBE:
            return None
        self.tapped.append(tube)
        self.seemed.append(selected)
        return tube

    def _standing_out(self, look: FrameState) -> int | None:
        if look.odd not in (None, self._odd_at_rest):
            return look.odd
        # Only the player can have raised one that was not tapped, and so only before the first pour.
        if look.raised is not None and (self.shows_selection is None or look.raised in self.tapped):
            return look.raised
        changes = _changes(self._rest, look.sample) if self.tapped else []
        others = [change for tube, change in enumerate(changes) if tube not in self.tapped]
        least = MIN_MARK_AREA if look.stillness.calm_for >= CALM else MIN_SELECTED_AREA
        least += 3 * median(others or [0])
        return next((tube for tube in reversed(self.tapped) if changes[tube] > least), None)


def tap_point(glass: Box, lowest_cell: Box) -> tuple[int, int]:
    """A point that is on this tube, raised or not. Its floor is found more surely than its glass's ends."""
    floor = lowest_cell.y + lowest_cell.height
    return glass.x + glass.width // 2, floor - min((floor - glass.y) // 2, round(TAP_HEIGHT * glass.width))


def _changes(before: Sample, after: Sample) -> list[float]:
    """For each tube, the share of it that has changed, with what lies just above and below it."""
    tubes = range(len(after.grid.boxes))
    if before.image.shape != after.image.shape:
        return [0] * len(tubes)
    changed = changed_pixels(before.image, after.image)
    return [float(changed[after.grid.window(index, 0.7)].mean()) for index in tubes]
