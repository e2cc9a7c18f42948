"""A game's skin, learnt from one screenshot, so that any position can be drawn as the game would draw it.

samples   cut out the tubes, align them, and find where their units meet
shading   fit how the game shades a liquid of any colour, and where in a tube it can be
icons     copy what colour does not explain: icons, patterns, balls
air       what a tube looks like where it is empty
skin      put a tube together from those, and check the result against the screenshot
learning  decide whether a screenshot gives a skin for a level
"""

from watersort.overlay.skin.learning import learn_skin
from watersort.overlay.skin.skin import Skin

__all__ = ["Skin", "learn_skin"]
