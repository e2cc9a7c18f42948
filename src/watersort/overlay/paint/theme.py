"""The colours of everything that is drawn, taken from the game's own background and liquids."""

from dataclasses import dataclass
from math import dist
from statistics import median_low

from watersort.formats.names import Rgb, colours_for, from_hex, mix, oklab, to_hex
from watersort.puzzle.board import HIDDEN, Board
from watersort.puzzle.keys import key_colours
from watersort.puzzle.reading import Reading

WHITE, BLACK = (255, 255, 255), (16, 17, 20)
PLAIN = (30, 34, 46)
"""The background of a board that has no picture."""
GOOD, WARNING, BAD = (46, 184, 110), (255, 184, 28), (232, 62, 62)
HIDDEN_GROUND = (92, 96, 106)
# A ground's luma is at most DARK or at least LIGHT, since liquids do not stand out on anything between.
DARK, LIGHT = 44, 232
DARKEST = (24, 24, 26)
"""On a blacker ground the gutters between panels would not show."""
MARKS = "•x=o#*~"
ALIKE = 0.06
"""Colours closer than this in Oklab are easily mistaken for each other."""


@dataclass(frozen=True)
class Liquid:
    rgb: Rgb
    mark: str = ""
    """A sign for its cells, where colour alone would not tell it apart."""


@dataclass(frozen=True)
class Theme:
    surround: Rgb
    """The screenshot's background, to continue it past its edges."""
    ground: Rgb
    """Behind redrawn tubes."""
    ink: Rgb

    def tone(self, share: float) -> Rgb:
        """From the ground (0) to the ink (1)."""
        return mix(self.ground, self.ink, share)

    @property
    def band(self) -> Rgb:
        """Behind words."""
        return self.tone(0.09)

    @property
    def empty(self) -> Rgb:
        return self.tone(0.05)

    @property
    def glass(self) -> Rgb:
        return self.tone(0.68)

    @property
    def palette(self) -> list[Rgb]:
        """The colours of words and marks, with the shades of their soft edges."""
        greys = (mix(BLACK, WHITE, step / 7) for step in range(8))
        tones = (self.tone(step / 10) for step in range(11))
        return [self.surround, self.band, self.empty, self.gutter, GOOD, WARNING, BAD, *tones, *greys]

    @property
    def gutter(self) -> Rgb:
        return mix(self.ground, (0, 0, 0), 0.7 if self.ink == WHITE else 0.3)


def choose_theme(reading: Reading | None, background: str | None = None) -> Theme:
    """`background` ("#rrggbb") stands in for the reading's picture."""
    surround = from_hex(background) if background else background_of(reading)
    level = luma(surround)
    if level < 150:
        ground = mix(surround, (0, 0, 0), 1 - DARK / max(level, DARK))
        return Theme(surround, max(ground, DARKEST, key=luma), WHITE)
    return Theme(surround, mix(surround, WHITE, 1 - (255 - LIGHT) / max(255 - level, 255 - LIGHT)), BLACK)


def choose_liquids(board: Board, theme: Theme) -> dict[str, Liquid]:
    """Each of the board's colours, and HIDDEN. One that looks like an empty cell is marked too."""
    names = sorted(
        {name for tube in board.tubes for name in tube.layers}.union(key_colours(board)) - {HIDDEN}
    )
    codes = {} if set(names) <= set(board.colours) else colours_for(names)
    drawn = [Liquid(theme.empty)]
    for name in names:
        rgb = from_hex(board.colours.get(name) or codes[name])
        taken = {other.mark for other in drawn if dist(oklab(rgb), oklab(other.rgb)) < ALIKE}
        drawn.append(Liquid(rgb, next((mark for mark in ("", *MARKS) if mark not in taken), "")))
    return dict(zip(names, drawn[1:], strict=True)) | {HIDDEN: Liquid(HIDDEN_GROUND, HIDDEN)}


def theme_on(ground: Rgb) -> Theme:
    """For tubes that keep their game's own background."""
    return Theme(ground, ground, ink_on(ground))


def background_of(reading: Reading | None) -> Rgb:
    """The median colour just above and below the tubes."""
    boxes = [tube.box for tube in reading.board.tubes if tube.box] if reading else []
    if not (reading and reading.picture and boxes):
        return PLAIN
    width, height = reading.picture.size
    spots = [
        (across, down) for x, y, w, h in boxes for across in (x, x + w) for down in (y - w / 4, y + h + w / 8)
    ]
    pixels = [
        reading.picture.getpixel((min(max(int(x), 0), width - 1), min(max(int(y), 0), height - 1)))
        for x, y in spots
    ]
    red, green, blue = map(median_low, zip(*pixels, strict=True))
    return red, green, blue


def luma(rgb: Rgb) -> float:
    return 0.299 * rgb[0] + 0.587 * rgb[1] + 0.114 * rgb[2]


def ink_on(rgb: Rgb) -> Rgb:
    return BLACK if luma(rgb) > 135 else WHITE


def ink_on_hex(colour: str) -> str:
    """The "#rrggbb" in which to write on this one."""
    return to_hex(ink_on(from_hex(colour)))
