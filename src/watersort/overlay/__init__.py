"""Plans as pictures: layout -> paint -> export."""

from watersort.overlay.export.encoding import encode, encode_gif, encode_png
from watersort.overlay.export.findings import explain
from watersort.overlay.export.scenes import Scene, scene
from watersort.overlay.export.sheet import animate, annotate

__all__ = ["Scene", "animate", "annotate", "encode", "encode_gif", "encode_png", "explain", "scene"]
