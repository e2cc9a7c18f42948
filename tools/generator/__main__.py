"""Writes `fixtures/`: a few small screenshots, each with its true board as text."""

from pathlib import Path

from tools.generator import PLAIN, screenshot
from watersort.formats.textboard import format_board

FOLDER = Path(__file__).parents[2] / "fixtures"
FIXTURES = {
    "level": (21, {"tubes": 7, "vessel": "lipped", "shading": "glossy", "background": "wallpaper"}),
    "bottles": (5, {"tubes": 11, "vessel": "bottle", "shading": "flat", "background": "flat", "dark": False}),
    "balls": (8, {"tubes": 6, "balls": True, "vessel": "tube", "background": "flat"}),
    "hidden": (13, {"tubes": 7, "hidden": True, "vessel": "tube", "shading": "flat", "background": "flat"}),
}


def fixture(name):
    seed, traits = FIXTURES[name]
    return screenshot(seed, **(PLAIN | traits))


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for name in FIXTURES:
        shot = fixture(name)
        shot.picture.save(FOLDER / f"{name}.png", optimize=True)
        (FOLDER / f"{name}.txt").write_text(format_board(shot.board), "utf-8")
