"""Redraws the pictures of fixtures/level.png in docs/images, with 256 colours to keep them small."""

from io import BytesIO
from pathlib import Path

from PIL import Image

import watersort
from watersort.overlay.export.sheet import sections
from watersort.overlay.export.story import Story

ROOT = Path(__file__).parents[1]

if __name__ == "__main__":
    reading = watersort.read(ROOT / "fixtures/level.png")
    plan = watersort.solve(reading)
    sheet = watersort.annotate(plan, reading)
    pictures = {
        "solved": sheet,
        "first": sheet.crop((0, 0, sheet.width, sections(Story(plan, reading))[0].height)),
        "card": Image.open(BytesIO(next(watersort.render(plan, reading, layout="card")))),
    }
    for name, picture in pictures.items():
        picture.quantize(method=Image.Quantize.FASTOCTREE).save(
            ROOT / f"docs/images/level.{name}.png", optimize=True
        )
