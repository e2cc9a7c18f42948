"""Ways to spoil a screenshot, after which a reader must refuse or still be exactly right."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from math import cos, radians, sin
from random import Random

from PIL import Image, ImageDraw, ImageEnhance

from tools.generator import clutter, covers, obstacles
from tools.generator.drawing import padlock, rounded, write
from tools.generator.game import Shot, Thing
from tools.generator.markup import mark_a_cell
from tools.generator.palette import any_colour, bright
from watersort.puzzle.board import HIDDEN, Box

HIDES = 0.14
"""The share of a tube that something must hide for the tube to count as covered."""


def spoil(rng, shot):
    """The shot with its traits' spoil. Its `things` say what each tube now shows as."""
    return (SPOILS | OTHER_SPOILS)[shot.traits.spoil](rng, shot)


def _cut(rng, shot):
    """A careless crop runs through the outermost tubes on one side."""
    boxes, (width, height) = [tube.box for tube in shot.board.tubes], shot.picture.size
    side, share = rng.choice(("left", "right", "right", "top", "bottom")), rng.uniform(0.3, 0.7)
    left, top, right, bottom = 0, 0, width, height
    if side == "left":
        left = round(min(box.x + share * box.width for box in boxes))
    elif side == "right":
        right = round(max(box.x + share * box.width for box in boxes))
    elif side == "top":
        top = round(min(box.y + 0.8 * share * box.height for box in boxes))
    else:
        bottom = round(max(box.y + (1.5 * share - 0.28) * box.height for box in boxes))
    kept = Box(left, top, right - left, bottom - top)
    shot = _marked(shot, "cut-off", lambda box: _share_under(box, kept) < 0.93)
    picture = shot.picture.crop((left, top, right, bottom))
    return shot.moved(picture, lambda box: box._replace(x=box.x - left, y=box.y - top))


def _faded(rng, shot):
    x, y, width, height = chosen = _choose_tube(rng, shot).box
    corners = (round(x - 0.07 * width), y - 2, round(x + 1.07 * width), y + height + 2)
    plain, behind = shot.picture.crop(corners), shot.game.backdrop.crop(corners)
    shot.picture.paste(Image.blend(plain, behind, rng.uniform(0.55, 0.8)), corners)
    return _marked(shot, "covered", lambda box: box == chosen)


def _covered(rng, shot):
    x, y, width, height = _choose_tube(rng, shot).box
    reach = [rng.choice((0.12, 0.2, rng.uniform(0.1, 2))) * width for _ in range(2)]
    tall, beyond = height * rng.uniform(0.3, 0.7), rng.uniform(0.1, 0.6) * width
    top = rng.choice((y - beyond, y + (height - tall - beyond) / 2, y + height - tall))
    cover = Box(*map(round, (x - reach[0], top, width + sum(reach), tall + beyond)))
    pen, kind = ImageDraw.Draw(shot.picture), rng.choice(("advert", "card", "card", "bubble"))
    if kind == "advert":
        clutter.paint_banner(rng, pen, _corners(cover))
    elif kind == "card":
        fill = rng.choice(("#f5f5f5", "#f5f5f5", "#3a3d46", any_colour(rng)))
        rounded(pen, _corners(cover), width / 6, fill, rng.choice((None, "#888888")), 2)
    else:
        pen.ellipse(_corners(cover), bright(rng), "white", 2)
    return _marked(shot, "covered", lambda box: _share_under(box, cover) > HIDES)


def _obstructed(kinds: Sequence[obstacles.Kind], rng: Random, shot: Shot) -> Shot:
    """One object on one unfinished tube, or the same on a few."""
    things, seed = list(shot.things), rng.getrandbits(32)
    plain = [n for n, tube in enumerate(shot.board.tubes) if not (tube.covered or tube.is_complete)]
    for index in rng.sample(plain, min(rng.choice((1, 1, 1, 2, 3)), (len(plain) + 1) // 2)):
        box = things[index].box
        things[index] = Thing("covered", box, obstacles.obstruct(Random(seed), shot.picture, box, kinds))
    return replace(shot, things=tuple(things))


def _marked_up(rng: Random, shot: Shot) -> Shot:
    """A pen's mark on one unfinished tube, which has hidden cells if any has."""
    things, tubes = list(shot.things), shot.board.tubes
    plain = [n for n, tube in enumerate(tubes) if not (tube.covered or tube.is_complete)]
    index = rng.choice([n for n in plain if HIDDEN in tubes[n].layers] or plain)
    box = things[index].box
    mark = mark_a_cell(rng, shot.picture, tubes[index], box, shot.cells[index])
    things[index] = Thing("covered", box, mark)
    return replace(shot, things=tuple(things))


def _shrouded(rng: Random, shot: Shot) -> Shot:
    """A cloth with no sign, or with a number or a lock in place of one."""
    index, seed = rng.randrange(len(shot.board.tubes)), rng.getrandbits(32)
    vessel, box = shot.game.vessel(shot.board, index), shot.things[index].box
    cloth = Image.new("RGBA", vessel.size)
    covers.hang_curtain(seed, cloth, vessel, None)
    pen, middle = ImageDraw.Draw(cloth), (cloth.width / 2, cloth.height / 2)
    if rng.random() < 0.4:
        padlock(pen, middle, rng.uniform(0.2, 0.36) * box.width, bright(rng), (200, 200, 200))
    elif rng.random() < 0.6:
        write(pen, middle, str(rng.randint(1, 9)), rng.uniform(0.5, 0.8) * box.width, bright(rng))
    shot.picture.paste(cloth, (box.x - vessel.glass.x, box.y - vessel.glass.y), cloth)
    return _marked(shot, "covered", lambda other: other == box)


def _panel(rng: Random, shot: Shot) -> Shot:
    """The screen may be dimmed a little, and a panel hides the last tubes wholly."""
    picture = ImageEnhance.Brightness(shot.picture).enhance(rng.choice((1, rng.uniform(0.45, 0.8))))
    x, y, width, height = shot.board.tubes[-rng.randint(1, 2)].box
    before, above = rng.uniform(0.05, 0.3) * width, rng.uniform(0.03, 0.2) * height
    size = (rng.uniform(2, 6) * width, above + rng.uniform(1.05, 1.6) * height)
    cover = Box(*map(round, (x - before, y - above, *size)))
    fill = rng.choice((any_colour(rng, (0, 0.2), (0.9, 1)), any_colour(rng, (0, 1), (0.5, 1))))
    rounded(ImageDraw.Draw(picture), _corners(cover), rng.uniform(0, 0.5) * width, fill)
    return _marked(replace(shot, picture=picture), "covered", lambda box: _share_under(box, cover) > HIDES)


def _dialog(rng, shot):
    picture = ImageEnhance.Brightness(shot.picture).enhance(rng.uniform(0.15, 0.42))
    clutter.paint_dialog(rng, picture)
    return _marked(replace(shot, picture=picture), "covered", lambda box: True)


def _pouring(rng, shot):
    """One tube has left its place, and is tipped over another."""
    tubes = shot.board.tubes
    source = rng.choice([index for index, tube in enumerate(tubes) if tube.layers])
    target = rng.choice([index for index in range(len(tubes)) if index != source])
    sprite, _ = shot.game.sprite(shot.board, source)
    shot = shot.game.draw(shot.board, without=source)
    (x, y, width, height), tall = shot.things[target].box, tubes[source].box.height
    side = 1 if x > shot.picture.width / 2 else -1
    angle = radians(rng.uniform(25, 100))
    mouth = (x + width / 2, y - rng.uniform(0.3, 1) * width)
    streams = angle > 0.8
    if streams:
        rgb, thick = shot.game.liquids.colours[tubes[source].layers[-1]], rng.uniform(0.06, 0.2) * width
        depth = height * (1 - len(tubes[target].layers) / (tubes[target].capacity + 0.5))
        ImageDraw.Draw(shot.picture).line((*mouth, mouth[0], y + depth), rgb, max(1, round(thick)))

    def along(share):
        return mouth[0] - side * sin(angle) * share * tall, mouth[1] + cos(angle) * share * tall

    tipped = sprite.rotate(-side * angle * 57.3, Image.Resampling.BILINEAR, expand=True)
    corner = (round(along(0.5)[0] - tipped.width / 2), round(along(0.5)[1] - tipped.height / 2))
    shot.picture.paste(tipped, corner, tipped)
    spots = [along(share) for share in (0.15, 0.4, 0.65, 0.9)]

    def disturbed(box):
        under = any(box.x < x < box.x + box.width and box.y < y < box.y + box.height for x, y in spots)
        return under or (streams and box == shot.things[target].box)

    marked = list(_marked(shot, "moving", disturbed).things)
    marked[source] = marked[source]._replace(kind="nothing")
    flying = (Thing("moving", Box(round(x - width / 2), round(y - tall / 2), width, tall)) for x, y in spots)
    return replace(shot, things=(*marked, *flying))


def _choose_tube(rng, shot):
    # The counts say nothing about an empty tube, so that is the easier one to miss.
    empty = [tube for tube in shot.board.tubes if not tube.layers]
    unfinished = [tube for tube in shot.board.tubes if not tube.is_complete]  # games dim the finished ones
    return rng.choice(empty if empty and rng.random() < 0.6 else unfinished or shot.board.tubes)


def _marked(shot, kind, applies):
    """A curtain loses its sign, which would pass for the place of a foreign object."""
    things = (thing._replace(kind=kind, sign=None) if applies(thing.box) else thing for thing in shot.things)
    return replace(shot, things=tuple(things))


def _share_under(box, cover):
    (left, top, right, bottom), other = _corners(box), _corners(cover)
    across, down = min(right, other[2]) - max(left, other[0]), min(bottom, other[3]) - max(top, other[1])
    return max(0, across) * max(0, down) / (box.width * box.height)


def _corners(box):
    return box.x, box.y, box.x + box.width, box.y + box.height


SPOILS = {
    "covered": _covered,
    "faded": _faded,
    "cut": _cut,
    "obstructed": partial(_obstructed, obstacles.TAUGHT),
    "shrouded": _shrouded,
    "panel": _panel,
    "dialog": _dialog,
    "pouring": _pouring,
}
OTHER_SPOILS = {
    "slight": partial(_obstructed, obstacles.SLIGHT),
    "pen": _marked_up,
    "strange": partial(_obstructed, obstacles.UNTAUGHT),
}
"""These come only when asked for by name. No model is trained on "strange"."""
