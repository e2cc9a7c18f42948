"""Reads the board in a screenshot of any game.

view -> families -> canvas -> outline -> tubes -> rows, slots -> grid -> cells -> air, glyphs, colours
     -> contents, suspects -> verdict
"""

from watersort.vision.reader import read_picture

__all__ = ["read_picture"]
