"""Small generated pictures, with more of the rare traits than real games have."""

from random import Random
from typing import NamedTuple

from PIL import Image, ImageFilter

from tools.generator import menu, screenshot
from tools.generator.game import shifted
from tools.generator.spoiling import SPOILS
from tools.generator.traits import choose_traits
from tools.generator.vessels import Shape
from tools.generator.widgets import strew
from watersort.puzzle.board import Board

RARE = {"slot": 0.7, "short_tube": 0.85, "hidden": 0.4, "stepped": 0.4, "odd_vessel": 0.4} | dict.fromkeys(
    ("curtains", "stones", "cases", "ticks", "tall", "balls"), 0.25
)
"""What each trait adds to a scene's chance of being kept."""


class Scene(NamedTuple):
    """What training needs of a Shot, without the memory that its game takes. A menu has only `decoys`."""

    picture: Image.Image
    decoys: list
    things: tuple = ()
    board: Board | None = None
    cells: tuple = ()
    shape: Shape | None = None
    girth: float = 0
    """The usual width of a tube's body, as a share of its box."""
    surround: Image.Image | None = None
    """The same background with no tube on it, but with buttons and the like at `widgets`."""
    widgets: tuple = ()


def make_scene(seed, **overrides):
    rng = Random(seed)
    forced = {"screen": (rng.randint(220, 330), rng.randint(340, 440)), "window": False}
    if rng.random() < 0.03:
        picture, boxes = menu(seed, **forced)
        if boxes:
            return Scene(picture, boxes)
    photo = rng.random() < 0.12
    forced |= {
        "tubes": rng.choice((3, 4, 5, 6, 7, 7, 8, 8, 9, 9, 10, 11)),
        "buttons": rng.random() < 0.4,
        "scale": rng.choice((1, 1, 1, 1, 1, 0.8, 0.65)),
        # What straightening leaves of a photo's angle.
        "photo": photo,
        "tilt": rng.uniform(-0.8, 0.8) * photo,
        "perspective": rng.uniform(0, 0.04) * photo,
        "spoil": rng.choice([*SPOILS, "covered", "faded", "faded"]) if rng.random() < 0.2 else None,
    }
    if rng.random() < 0.3:
        forced |= _late_level(rng)
    elif rng.random() < 0.12:
        forced["vessel"] = "bottle"
    if rng.random() < 0.14:
        forced |= {"corks": True, "ticks": rng.random() < 0.7, "repeats": False}
    if rng.random() < 0.13:
        forced |= rng.choice(({"background": "wallpaper"}, {"bold": True}, {"scraps": True}))
    elif rng.random() < 0.02:
        forced |= {"vessel": "box", "dashed": True}
    forced |= overrides
    while True:
        seed = f"training {rng.getrandbits(64)}"
        traits = choose_traits(seed, forced)
        if rng.random() < 0.15 + sum(share for name, share in RARE.items() if getattr(traits, name)):
            try:
                shot = screenshot(seed, **forced)
                break
            except ValueError:  # no position has these traits
                continue
    if rng.random() < 0.15 and not traits.spoil:
        shot = _cropped(rng, shot)
    vessel = shot.game.vessel(shot.board, 0)
    girth = vessel.girth / vessel.glass.width
    surround = shot.game.backdrop.resize([round(side * traits.scale) for side in shot.game.backdrop.size])
    middles = strew(rng, surround, *shot.things[0].box[2:])
    surround = surround.filter(ImageFilter.GaussianBlur(rng.uniform(0.3, 0.9)))
    return Scene(
        shot.picture, [], shot.things, shot.board, shot.cells, shot.game.shape, girth, surround, middles
    )


def _late_level(rng: Random) -> dict[str, object]:
    """Store games pile up their obstacles, and most of them draw glossy bottles on a dark ground."""
    traits = dict.fromkeys(("stepped", "twins", "short_tube", "balls", "repeats"), False) | {
        "tubes": rng.randint(9, 12),
        "hidden": rng.random() < 0.7,
        "moment": "start",
        "curtains": rng.choice((0, 0, 0, 1, 2, 3, 4)),
        "stones": rng.choice((0, 1, 2, 3)),
        "cases": rng.choice((0, 0, 0, 1, 2, 2, 3, 4)),
    }
    traits["screen"] = (rng.randint(280, 360), rng.randint(380, 460))
    if rng.random() < 0.2:
        traits |= {"moment": "spread", "stones": 0}
    if rng.random() < 0.6:
        traits["background"] = rng.choice(("flat", "gradient", "scenery"))
        traits |= {"tight": rng.random() < 0.7, "glass": rng.choice(("clear", "tinted"))}
        traits |= {"vessel": "bottle", "depth": True, "dark": True, "shading": "glossy", "capacity": 4}
    return traits


def _cropped(rng, shot):
    boxes = [thing.box for thing in shot.things]
    margin = round(boxes[0].width * rng.uniform(0.1, 0.8))
    left, top = (max(0, min(box[axis] for box in boxes) - margin) for axis in (0, 1))
    right, bottom = (
        min(shot.picture.size[axis], max(box[axis] + box[axis + 2] for box in boxes) + margin)
        for axis in (0, 1)
    )
    return shot.moved(shot.picture.crop((left, top, right, bottom)), lambda box: shifted(box, -left, -top))
