"""Ways to spoil one tube, after which a reader must refuse or still be exactly right."""

from PIL import Image, ImageDraw

from tools.generator.clutter import BRIGHT, paint_banner

SPOILS = ("covered", "faded", "cut")


def spoil(rng, kind, picture, backdrop, tubes):
    """`backdrop` is the picture without its tubes. Some of the tube always stays in sight."""
    if kind == "cut":
        last = max((tube.box for tube in tubes), key=lambda box: (box.x, box.y))
        return picture.crop((0, 0, round(last.x + last.width * rng.uniform(0.3, 0.7)), picture.height))

    # The counts say nothing about an empty tube, so that is the harder one to miss.
    empty = [tube for tube in tubes if not tube.layers]
    x, y, width, height = rng.choice(empty if empty and rng.random() < 0.6 else tubes).box
    left, right = round(x - 0.18 * width), round(x + 1.18 * width)
    if kind == "faded":
        corners = (left, y - 2, right, y + height + 2)
        picture.paste(
            Image.blend(picture.crop(corners), backdrop.crop(corners), rng.uniform(0.55, 0.8)), corners
        )
        return picture

    covered = height * rng.uniform(0.35, 0.7)
    top = rng.choice((y - 0.1 * width, y + (height - covered) / 2, y + height - covered + 0.1 * width))
    corners = (left, top, right, top + covered)
    pen = ImageDraw.Draw(picture)
    cover = rng.choice(("ad", "card", "bubble"))
    if cover == "ad":
        paint_banner(rng, pen, corners)
    elif cover == "card":
        pen.rounded_rectangle(
            corners, width / 5, rng.choice(("#f5f5f5", "#3a3d46", *BRIGHT[:4])), "#888888", 2
        )
    else:
        pen.ellipse(corners, rng.choice(BRIGHT), "white", 2)
    return picture
