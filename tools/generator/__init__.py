"""Seeded screenshots of games that do not exist, each with its true board.

traits -> palette, levels -> backgrounds, clutter -> layout, vessels, liquids, glassware -> spoiling
"""

from tools.generator.shots import Shot, screenshot, spoiled
from tools.generator.traits import Traits

__all__ = ["Shot", "Traits", "screenshot", "spoiled"]
