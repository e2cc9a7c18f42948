"""All that a game shows besides its tubes."""

from random import Random

import cv2
import numpy as np
from PIL import Image, ImageChops, ImageDraw

from tools.generator.drawing import padlock, rounded, write
from tools.generator.palette import LIQUIDS, any_colour, bright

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
        write(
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


def set_stage(rng, picture, width, bases, ink):
    """What some games draw under their tubes: a shelf, numbers or buttons."""
    pen, kind = ImageDraw.Draw(picture), rng.choice(("shelf", "numbers", "buttons", *[None] * 17))
    colour, drop = any_colour(rng), rng.uniform(0.03, 0.15) * width
    for number, (x, y) in enumerate(bases if kind else (), 1):
        if kind == "shelf":
            pen.rectangle((x - 1.3 * width, y, x + 1.3 * width, y + 2 * drop), colour)
            continue
        if kind == "buttons":
            pen.rectangle((x - 0.3 * width, y + drop, x + 0.3 * width, y + 0.45 * width), colour)
        write(pen, (x, y + 0.26 * width), str(number), 0.34 * width, ink)


def write_caption(rng, picture, boxes):
    """A level's number across the board, as on a video's cover. It often crosses the feet of a row."""
    _, y, width, height = rng.choice(boxes)
    size = width * rng.triangular(1, 2.7, 2.1)
    text = f"{rng.choice(('Level', 'LEVEL', 'Stage'))} {rng.randint(1, 999)}"
    under_feet = y + height + size * rng.uniform(-0.05, 0.28)
    down = rng.choice((y + height * rng.random(), under_feet, under_feet))
    write_hollow(rng, picture, (picture.width * rng.uniform(0.35, 0.65), down), text, size, width)


def write_hollow(
    rng: Random, picture: Image.Image, middle: tuple[float, float], text: str, size: float, width: float
) -> None:
    """Letters that are thin, hollow or engraved, so that tubes of this width can be made out behind them."""
    letters = Image.new("L", picture.size)
    write(ImageDraw.Draw(letters), middle, text, size, 255, 0)
    if rng.random() < 0.5:  # a serif face has thick stems and thin bars
        stem = np.ones((1, 1 + round(size * rng.uniform(0.01, 0.04))))
        bar = np.ones((1 + round(size * rng.uniform(0.02, 0.06)), 1))
        letters = Image.fromarray(cv2.dilate(cv2.erode(np.asarray(letters), bar), stem))
    if size > 1.2 * width:
        rim = max(1, round(width * rng.uniform(0.02, 0.06)))
        grown = Image.fromarray(cv2.dilate(np.asarray(letters), np.ones((rim + 1 + rng.randint(0, 1),) * 2)))
        shifted = ImageChops.offset(letters, rng.choice((0, rim)), 0)
        letters = ImageChops.subtract(grown, ImageChops.darker(letters, shifted))
    picture.paste(rng.choice(("white", "white", "white", "ivory", "black", "yellow")), letters)


def paint_dialog(rng, picture):
    pen, (width, height) = ImageDraw.Draw(picture), picture.size
    side, top = min(picture.size) / 10, height * rng.uniform(0.2, 0.45)
    if rng.random() < 0.6:
        corners = (width / 2 - 3.5 * side, top, width / 2 + 3.5 * side, top + side * rng.uniform(2, 7))
        rounded(pen, corners, side / 2, any_colour(rng), "white", 2)
    write(pen, (width / 2, top + side), rng.choice(("WELL DONE", "Paused", "No moves")), side, "white")
    for row in range(1, rng.randint(2, 3)):
        y = top + 2 * row * side
        _button(
            rng, pen, (width / 2 - 2 * side, y, width / 2 + 2 * side, y + 1.3 * side), side / 3, bright(rng)
        )


def paint_menu(rng, picture, area):
    """A grid of levels or of goods, a title in coloured letters, or both. Returns their boxes."""
    pen, (left, top, right, bottom), boxes = ImageDraw.Draw(picture), area, []
    if rng.random() < 0.6:
        size = (right - left) * rng.uniform(0.1, 0.2)
        for word in rng.sample(("WATER", "COLOR", "SORT", "PUZZLE", "BOTTLE", "Liquid", "FILL IT"), 2):
            top += size
            for index, letter in enumerate(word):
                x = (left + right) / 2 + (index - len(word) / 2 + 0.5) * 0.75 * size
                write(pen, (x, top), letter, size, bright(rng), rng.uniform(0.02, 0.06))
                boxes.append((x - 0.25 * size, top - 0.4 * size, 0.5 * size, 0.8 * size))
        top += size
    columns, aspect = rng.randint(2, 7), rng.choice((1, 1, rng.uniform(0.3, 2.6)))
    pitch, colour = (right - left) / columns, rng.choice((None, any_colour(rng)))
    width = pitch * rng.uniform(0.5, 0.88)
    radius, hollow = width * min(1, aspect) * rng.choice((0, 0.15, 0.45)), rng.random() < 0.3
    for row in range(int((bottom - top) / (pitch * aspect))):
        for column in range(columns):
            x, y = left + (column + 0.5) * pitch, top + (row + 0.5) * pitch * aspect
            corners = (x - width / 2, y - aspect * width / 2, x + width / 2, y + aspect * width / 2)
            boxes.append((*corners[:2], width, aspect * width))
            fill = colour or bright(rng)
            rounded(pen, corners, radius, None if hollow else fill, fill, 2)
            if rng.random() < 0.1 * row:
                padlock(pen, (x, y), width / 7, "#cccccc", "#cccccc")
            else:
                write(pen, (x, y), str(row * columns + column + 1), 0.45 * width * min(1, aspect), "white")
    return boxes


def paint_banner(rng, pen, corners):
    left, top, right, bottom = corners
    side = min(bottom - top, (right - left) / 6)
    y = (top + bottom) / 2
    pen.rectangle(corners, rng.choice(("#ffffff", "#f1f3f6", "#fff3d6")))
    rounded(
        pen, (left + 0.3 * side, y - 0.35 * side, left + side, y + 0.35 * side), side / 7, rng.choice(BRIGHT)
    )
    write(pen, (left + 2.4 * side, y), "Play for free", 0.3 * side, "#30343c")
    rounded(
        pen, (right - 1.9 * side, y - 0.27 * side, right - 0.3 * side, y + 0.27 * side), side / 7, "#2a6df4"
    )
    write(pen, (right - 1.1 * side, y), "INSTALL", 0.26 * side, "white")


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
    write(pen, (left + picture.width / 2, top + bar / 2), "Sort Puzzle", 16, "#404048")
    desktop.paste(picture, (left, top + bar))
    return desktop, (left, top + bar)


def _button(rng, pen, corners, radius, colour):
    left, top, right, bottom = corners
    x, y, reach = (left + right) / 2, (top + bottom) / 2, (bottom - top) / 4
    thick = max(2, round(reach / 3))
    rounded(pen, corners, radius, colour)
    sign = rng.choice(("menu", "again", "play", "count"))
    if sign == "menu":
        for row in (-0.75, 0, 0.75):
            pen.line((x - reach, y + row * reach, x + reach, y + row * reach), "white", thick)
    elif sign == "again":
        pen.arc((x - reach, y - reach, x + reach, y + reach), 20, 310, "white", thick)
    elif sign == "play":
        pen.regular_polygon((x, y, reach * 1.1), 3, 270, "white")
    else:
        write(pen, (x, y), f"+{rng.randint(1, 9)}", 2.2 * reach, "white")
