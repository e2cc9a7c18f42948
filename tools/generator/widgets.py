"""What stands near a board and is no tube: buttons, badges, words, panels and a device's edge."""

from random import Random

from PIL import ImageDraw

from tools.generator.clutter import write_hollow
from tools.generator.drawing import padlock, rounded, star, sticker, write
from tools.generator.palette import BLACK, WHITE, any_colour, bright, ink_on, mix

WORDS = ("Level 12", "LEVEL", "Undo", "Moves: 7", "SORT", "+1", "AD", "Restart", "11:08", "0", "UI", "1,250")


def strew(rng, picture, width, height):
    """Paint a few of them, beside tubes of this width and height. Returns the middle of each."""
    pen, middles = ImageDraw.Draw(picture), []
    small = rng.choices((_button, _button, _words, _stickers), k=4)
    for paint in [rng.choice((_edge, _edge, _panel, _bar, _list, _list, _tray, _tray, _tray)), *small]:
        middles.append((rng.uniform(0.1, 0.9) * picture.width, rng.uniform(0.1, 0.9) * picture.height))
        paint(rng, pen, middles[-1], width, height)
    if rng.random() < 0.6:  # a caption's hollow letters are as wide as a tube
        middles.append((rng.uniform(0.2, 0.8) * picture.width, rng.uniform(0.2, 0.8) * picture.height))
        text = rng.choice((f"{rng.randint(1, 30)}0", str(rng.randint(1, 999)), "Lev"))
        write_hollow(rng, picture, middles[-1], text, rng.uniform(1.5, 2.8) * width, width)
    return middles


def _edge(rng, pen, middle, width, height):
    """A window's frame or a phone's bezel: upright bands that run on above and below."""
    x, lean = middle[0], rng.choice((0, rng.uniform(-0.5, 0.5))) * width
    for _ in range(rng.randint(1, 4)):
        thick = width * rng.choice((rng.uniform(0.03, 0.2), rng.uniform(0.2, 1.2)))
        colour = any_colour(rng, (0, rng.choice((0.1, 0.5))))
        pen.line((x - lean, middle[1] - 4 * height, x + lean, middle[1] + 4 * height), colour, round(thick))
        x += thick / 2 + rng.choice((0, rng.uniform(0, 1.1))) * width


def _panel(rng, pen, middle, width, height):
    """The corner or the side of a card."""
    across, down = rng.uniform(2, 9) * width, rng.uniform(0.2, 2.5) * height
    left, top = middle[0] - rng.choice((0, 1)) * across, middle[1] - rng.random() * down
    fill, thick = rng.choice((None, any_colour(rng))), round(rng.uniform(0.03, 0.2) * width) + 1
    corners = (left, top, left + across, top + down)
    rounded(pen, corners, rng.uniform(0, 0.6) * width, fill, any_colour(rng), thick)


def _list(rng, pen, middle, width, height):
    """A side panel of wide buttons, one above the other."""
    across, step = rng.uniform(2, 5) * width, rng.uniform(0.45, 1.1) * width
    left = middle[0] - rng.choice((0, 1)) * across
    bounds = (
        left - 0.3 * width,
        middle[1] - 1.5 * height,
        left + across + 0.3 * width,
        middle[1] + 1.5 * height,
    )
    if rng.random() < 0.6:
        rounded(pen, bounds, width / 4, any_colour(rng, (0, 0.4)))
    fills, radius = (any_colour(rng), any_colour(rng)), rng.uniform(0, 0.4) * step
    for row in range(-rng.randint(1, 5), rng.randint(1, 5)):
        top, fill = middle[1] + row * step, rng.choice(fills)
        rounded(pen, (left, top, left + across, top + 0.75 * step), radius, fill, mix(fill, WHITE, 0.4))
        write(pen, (left + across / 2, top + 0.38 * step), rng.choice(WORDS), 0.45 * step, ink_on(fill))


def _tray(
    rng: Random, pen: ImageDraw.ImageDraw, middle: tuple[float, float], width: int, height: int
) -> None:
    """A row of like buttons on a rounded bar."""
    (x, y), count, step = middle, rng.randint(2, 4), rng.uniform(1.1, 1.9) * width
    reach, half = count * step / 2 + 0.2 * width, step * rng.uniform(0.5, 0.65)
    if rng.random() < 0.7:
        rounded(pen, (x - reach, y - half, x + reach, y + half), half * rng.random(), any_colour(rng))
    fill, edge, radius = any_colour(rng, (0.4, 1), (0.4, 1)), bright(rng), rng.uniform(0.1, 0.4) * step
    for number in range(count):
        spot, side = x + (number - (count - 1) / 2) * step, 0.42 * step
        rounded(pen, (spot - side, y - side, spot + side, y + side), radius, fill, edge, 1 + width // 16)
        _button(rng, pen, (spot, y), 0.45 * step, height)


def _stickers(rng, pen, middle, width, height):
    for _ in range(rng.randint(1, 4)):
        spot = (middle[0] + rng.uniform(-1, 1) * width, middle[1] + rng.uniform(-0.6, 0.6) * height)
        sticker(rng, pen, spot, width * rng.uniform(0.25, 0.8), any_colour(rng))


def _bar(rng, pen, middle, width, height):
    """Level bands, as of a status bar, a shelf or an advert."""
    y = middle[1]
    for _ in range(rng.randint(1, 3)):
        thick = rng.uniform(0.05, 1.2) * width
        pen.rectangle((middle[0] - 9 * width, y, middle[0] + 9 * width, y + thick), any_colour(rng))
        y += thick


def _words(rng, pen, middle, width, _):
    ink, size = rng.choice((WHITE, WHITE, BLACK, bright(rng))), rng.triangular(0.3, 2.2, 0.6) * width
    write(pen, middle, rng.choice(WORDS), size, ink, rng.uniform(0, 0.04))


def _button(rng, pen, middle, width, height):
    """Never much taller than wide, which tells it from a slot. Its icon may be a small tube."""
    (x, y), between = middle, rng.uniform
    down = min(between(0.3, 0.9) * width, 0.3 * height)
    across, fill = down * rng.choice((1, 1, between(0.9, 2.5))), rng.choice((bright(rng), any_colour(rng)))
    ink = rng.choice((ink_on(fill), WHITE, bright(rng)))
    corners, thick = (x - across, y - down, x + across, y + down), max(1, round(between(0.08, 0.25) * down))
    shape = rng.choice(("solid", "solid", "framed", "hollow", None))
    if shape:
        edge = None if shape == "solid" else rng.choice((ink, mix(fill, BLACK, 0.4)))
        rounded(pen, corners, down * between(0, 0.98), None if shape == "hollow" else fill, edge, thick)
    reach, sign = (
        down * between(0.45, 0.75),
        rng.choice(("plus", "tube", "arc", "menu", "star", "lock", "word")),
    )
    if sign == "tube":
        glass = (x - 0.9 * reach, y - reach, x - 0.2 * reach, y + reach)
        rounded(pen, glass, 0.3 * reach, rng.choice((None, bright(rng))), ink, thick)
        x, reach = x + 0.5 * reach, 0.45 * reach
    if sign in ("plus", "tube"):
        pen.line((x - reach, y, x + reach, y), ink, thick + 1)
        pen.line((x, y - reach, x, y + reach), ink, thick + 1)
    elif sign == "arc":
        pen.arc(
            (x - reach, y - reach, x + reach, y + reach), start := between(0, 360), start + 290, ink, thick
        )
    elif sign == "menu":
        for row in (-0.7, 0, 0.7):
            pen.line((x - reach, y + row * reach, x + reach, y + row * reach), ink, thick)
    elif sign == "star":
        pen.polygon(star((x, y), reach, rng.randrange(8)), ink)
    elif sign == "lock":
        padlock(pen, (x, y), 0.7 * reach, ink, ink)
    else:
        write(pen, (x, y), rng.choice(WORDS)[:4], 1.3 * reach, ink)
    if rng.random() < 0.35:  # a count on its corner
        corner = (corners[2] - 0.1 * down, rng.choice(corners[1::2]))
        pen.circle(corner, 0.4 * down, bright(rng))
        write(pen, corner, str(rng.randrange(10)), 0.6 * down, WHITE)
