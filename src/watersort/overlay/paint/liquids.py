"""How each liquid is drawn: in its own colour, with a mark where colour alone would not tell it apart."""

from dataclasses import dataclass
from math import dist

from watersort.formats.names import Rgb, colours_for, from_hex, oklab
from watersort.overlay.paint.theme import HIDDEN_GROUND, Theme
from watersort.puzzle.board import HIDDEN, Board
from watersort.puzzle.keys import key_colours

MARKS = "•x=o#*~"
ALIKE = 0.06
"""Colours closer than this in Oklab are easily mistaken for each other."""


@dataclass(frozen=True)
class Liquid:
    rgb: Rgb
    mark: str = ""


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
