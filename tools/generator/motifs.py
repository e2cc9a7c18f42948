"""What a game prints on a unit: an icon, a pattern or a question mark."""

from random import Random

from PIL import ImageDraw

from tools.generator.drawing import STARS, star, write
from tools.generator.palette import RGB

PATTERNS = ["rising", "dots", "upright", "checks", "falling", "rings", "level"]
LETTERS = "ABCDEFGHJKLMNORSTUVWXYZ"


def icon(pen, size, number, kind, scale, ink):
    """Icons with different numbers differ. `scale` is their size, as a share of the cell's shorter side."""
    middle, radius = (size[0] / 2, size[1] / 2), scale * min(size) / 2
    if kind == "shapes":
        corners = star(middle, radius, number)
        if number < len(STARS):
            pen.polygon(corners, ink)
        else:
            pen.line(corners + corners[:2], ink, max(2, round(radius / 5)), "curve")
    else:
        text = LETTERS[number % len(LETTERS)] if kind == "letters" else str(number + 1)
        write(pen, middle, text, 2.2 * radius, ink)


def label(rng: Random, pen: ImageDraw.ImageDraw, size: tuple[int, int], name: str, ink: RGB | str) -> None:
    """The start of the colour's name, bare or on a small plate like a widget's."""
    x, y, side = size[0] / 2, size[1] / 2, min(size)
    if rng.random() < 0.4:
        across, down = side * rng.uniform(0.15, 0.26), side * rng.uniform(0.1, 0.16)
        pen.rectangle((x - across, y - down, x + across, y + down), "#eeeeee", "#777777")
        ink = "#222222"
    write(pen, (x, y), name[: rng.randint(2, 5)], side * rng.uniform(0.18, 0.3), ink, 0)


def pattern(pen, size, number, rows, ink):
    kind, step = PATTERNS[number % len(PATTERNS)], size[1] / rows
    thick = max(1, round(step / 5))
    slants = {"rising": (step, 0), "falling": (0, step), "upright": (step / 2, step / 2)}
    for row in range(rows):
        for column in range(int(size[0] / step) + 1):
            x, y = column * step, row * step
            spot = (x + 0.27 * step, y + 0.27 * step, x + 0.73 * step, y + 0.73 * step)
            if kind == "dots":
                pen.ellipse(spot, ink)
            elif kind == "rings":
                pen.ellipse(spot, None, ink, max(1, thick // 2))
            elif kind == "checks":
                pen.rectangle(spot, ink if (row + column) % 2 else None, width=0)
            elif kind == "level":
                pen.line((x, y + step / 2, x + step, y + step / 2), ink, thick)
            else:
                pen.line((x + slants[kind][0], y, x + slants[kind][1], y + step), ink, thick)


def question_mark(rng, pen, size, ink):
    x, y = size[0] / 2, size[1] * rng.uniform(0.45, 0.55)
    tall = min(size[1] * rng.uniform(0.4, 0.8), size[0] * rng.uniform(0.4, 0.75))
    if rng.random() < 0.1:
        pen.circle((x, y), 0.65 * tall, None, ink, max(1, round(tall / 12)))
    if rng.random() < 0.5:
        write(pen, (x, y), "?", 1.3 * tall, ink, rng.uniform(0, 0.06))
        return
    thick, reach, top = (
        max(2, round(tall * rng.uniform(0.1, 0.22))),
        tall * rng.uniform(0.24, 0.36),
        y - tall / 2,
    )
    pen.arc((x - reach, top, x + reach, top + 0.55 * tall), rng.uniform(160, 210), 90, ink, thick)
    pen.line((x, top + 0.55 * tall - thick, x, top + 0.7 * tall), ink, thick)
    pen.circle((x, top + tall - thick / 2), 0.6 * thick, ink)
