"""Reads the board in a screenshot of any game.

Where the tubes are:  view -> families -> canvas -> outline -> tubes -> rows, slots
What they hold:       profiles -> grid -> cells -> hypotheses (air, glyphs, colours, checks) -> contents
Whether to trust it:  suspects -> verdict
"""

from watersort.vision.reader import read_picture

__all__ = ["read_picture"]
