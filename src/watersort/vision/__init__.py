"""Reads the board in a screenshot or a photo of any game. docs/design.md describes the stages.

straighten -> tubes/ -> cells/ -> colours/ -> hypotheses -> boards -> screens, doubts -> looks -> verdict
"""

from watersort.vision.reader import read_picture, refuse_if_sideways

__all__ = ["read_picture", "refuse_if_sideways"]
