"""A game's screenshot as a player would send it, with the truth about it."""

from dataclasses import replace
from io import BytesIO
from random import Random

from PIL import Image

from tools.generator import camera, clutter
from tools.generator.backgrounds import paint_background
from tools.generator.game import Game, shifted
from tools.generator.spoiling import SPOILS, spoil
from tools.generator.traits import choose_traits
from watersort.puzzle.board import Box


def screenshot(seed, **overrides):
    """A random game's screenshot. Any field of `Traits` can be forced by name."""
    traits = choose_traits(seed, overrides)
    game = Game(seed, traits)
    filled = [index for index, tube in enumerate(game.start.tubes) if tube.layers]
    option = "raised" if traits.selected == "raised" else "glowing"
    selected = {option: game.stream("selected").choice(filled)} if traits.selected else {}
    shot = game.draw(game.start, **selected)
    if traits.spoil:
        shot = spoil(game.stream("spoil"), shot)
    boxes = [tube.box for tube in shot.board.tubes]
    if traits.confetti:
        clutter.throw_confetti(game.stream("confetti"), shot.picture, boxes[0].width)
    if traits.caption:
        clutter.write_caption(game.stream("caption"), shot.picture, boxes)
    if traits.window:
        picture, corner = clutter.in_window(game.stream("window"), shot.picture)
        shot = shot.moved(picture, lambda box: shifted(box, *corner))
    if traits.tilt or traits.perspective:
        shot = camera.hold_askew(game.stream("camera"), shot)
    if traits.photo:
        shot = replace(shot, picture=camera.expose(game.stream("light"), shot.picture))
    return _as_sent(shot)


def spoiled(seed, **overrides):
    """`screenshot(seed)`, spoiled in one of the ways of SPOILS. The board is still the unspoiled one."""
    return screenshot(seed, **({"spoil": Random(f"{seed} spoil").choice(list(SPOILS))} | overrides))


def menu(seed, **overrides):
    """A picture of a game's screen that has no board on it, and the boxes of its tiles and letters."""
    rng, traits = Random(f"{seed} menu"), choose_traits(seed, overrides)
    picture = paint_background(rng, traits)
    boxes = clutter.paint_menu(rng, picture, clutter.furnish(rng, traits, picture))
    return picture, [Box(*map(round, box)) for box in boxes]


def _as_sent(shot):
    """Resized and compressed, as a chat app would."""
    scale, quality = shot.traits.scale, shot.traits.jpeg
    if scale != 1:
        size = [round(side * scale) for side in shot.picture.size]
        picture = shot.picture.resize(size, Image.Resampling.BILINEAR)
        shot = shot.moved(picture, lambda box: Box(*(round(length * scale) for length in box)))
    if quality:
        file = BytesIO()
        shot.picture.save(file, "JPEG", quality=quality)
        shot = replace(shot, picture=Image.open(file).convert("RGB"))
    return shot
