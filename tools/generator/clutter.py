"""All that a game shows besides its tubes."""

from PIL import Image, ImageDraw, ImageFont

from tools.generator.palette import LIQUIDS

BRIGHT = list(LIQUIDS.values())[:15]


def furnish(rng, traits, picture):
    """Draw the title, buttons and banner; return the (left, top, right, bottom) left for the board."""
    pen = ImageDraw.Draw(picture)
    width, height = picture.size
    side = min(picture.size) * (0.085 if height > width else 0.06)
    top, bottom = 0.3 * side, height - 0.4 * side
    if traits.banner:
        bottom -= 1.5 * side
        paint_banner(rng, pen, (0, height - 1.5 * side, width, height))
    if traits.buttons:
        colour, radius = rng.choice(BRIGHT), side * rng.choice((0.15, 0.3, 0.5))
        top += side * rng.uniform(0.2, 0.9)
        for x in (0.5 * side, width - 1.5 * side, width - 2.8 * side)[: rng.randint(2, 3)]:
            _button(rng, pen, (x, top, x + side, top + side), radius, colour)
        ink = "#f4f4f4" if traits.dark else "#2a2a30"
        _write(
            pen,
            (width / 2, top + side / 2),
            f"{rng.choice(('Level', 'LEVEL'))} {rng.randint(1, 999)}",
            0.58 * side,
            ink,
        )
        top += 1.3 * side
        if rng.random() < 0.55:
            count = rng.randint(2, 4)
            for index in range(count):
                x = width / 2 + (index - count / 2 + 0.13) * 2.5 * side
                _button(
                    rng, pen, (x, bottom - 1.3 * side, x + 1.85 * side, bottom - 0.3 * side), radius, colour
                )
            bottom -= 1.5 * side
    margin = width * rng.uniform(0.01, 0.07)
    return margin, top, width - margin, bottom - 0.3 * side


def paint_banner(rng, pen, corners):
    left, top, right, bottom = corners
    side = min(bottom - top, (right - left) / 6)
    y = (top + bottom) / 2
    pen.rectangle(corners, rng.choice(("#ffffff", "#f1f3f6", "#fff3d6")))
    pen.rounded_rectangle(
        (left + 0.3 * side, y - 0.35 * side, left + side, y + 0.35 * side), side / 7, rng.choice(BRIGHT)
    )
    _write(pen, (left + 2.4 * side, y), "Play for free", 0.3 * side, "#30343c")
    pen.rounded_rectangle(
        (right - 1.9 * side, y - 0.27 * side, right - 0.3 * side, y + 0.27 * side), side / 7, "#2a6df4"
    )
    _write(pen, (right - 1.1 * side, y), "INSTALL", 0.26 * side, "white")


def throw_confetti(rng, picture, size):
    """Scraps too small to hide a unit."""
    pen = ImageDraw.Draw(picture)
    for _ in range(rng.randint(30, 110)):
        circle = (
            rng.uniform(0, picture.width),
            rng.uniform(0, picture.height),
            size * rng.uniform(0.06, 0.12),
        )
        pen.regular_polygon(circle, rng.choice((3, 4, 4)), rng.randrange(90), rng.choice(BRIGHT))


def in_window(rng, picture):
    """The game as a window on a desktop, and where the game's corner now is."""
    left, top, bar = rng.randint(2, 110), rng.randint(2, 70), 34
    size = (picture.width + left + rng.randint(2, 110), picture.height + top + bar + rng.randint(2, 70))
    desktop = Image.new("RGB", size, rng.choice(("#ffffff", "#000000", "#35618f", "#6d6f78")))
    pen = ImageDraw.Draw(desktop)
    pen.rectangle((left - 1, top, left + picture.width, top + bar + picture.height), "#dfdfe3", "#8a8a90")
    for index, colour in enumerate(("#fc5f57", "#fdbc2e", "#29c840")):
        pen.circle((left + 20 + 22 * index, top + bar / 2), 7, colour)
    _write(pen, (left + picture.width / 2, top + bar / 2), "Sort Puzzle", 16, "#404048")
    desktop.paste(picture, (left, top + bar))
    return desktop, (left, top + bar)


def _button(rng, pen, corners, radius, colour):
    left, top, right, bottom = corners
    x, y, reach = (left + right) / 2, (top + bottom) / 2, (bottom - top) / 4
    thick = max(2, round(reach / 3))
    pen.rounded_rectangle(corners, radius, colour)
    sign = rng.choice(("menu", "again", "play", "count"))
    if sign == "menu":
        for row in (-0.75, 0, 0.75):
            pen.line((x - reach, y + row * reach, x + reach, y + row * reach), "white", thick)
    elif sign == "again":
        pen.arc((x - reach, y - reach, x + reach, y + reach), 20, 310, "white", thick)
    elif sign == "play":
        pen.regular_polygon((x, y, reach * 1.1), 3, 270, "white")
    else:
        _write(pen, (x, y), f"+{rng.randint(1, 9)}", 2.2 * reach, "white")


def _write(pen, middle, text, size, ink):
    pen.text(middle, text, ink, ImageFont.load_default(max(6, size)), "mm", stroke_width=int(size / 32))
