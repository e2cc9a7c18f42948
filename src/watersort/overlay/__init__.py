"""Plans as pictures.

geometry   places -> stage -> routes -> arrows -> panels    where things go; no pixels
painting   theme, liquids, lettering, canvas -> painter, words -> bands
products   sheet, scenes, findings, encoding
"""

from watersort.overlay.encoding import encode_gif, encode_png
from watersort.overlay.findings import explain
from watersort.overlay.scenes import Scene, scene
from watersort.overlay.sheet import animate, annotate

__all__ = ["Scene", "animate", "annotate", "encode_gif", "encode_png", "explain", "scene"]
