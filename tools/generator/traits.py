"""What kind of screenshot a seed gives. Most are ordinary levels; each rare trait is in 15% at most."""

from dataclasses import dataclass, fields
from random import Random

VESSELS = {"tube": 22, "lipped": 19, "bottle": 19, "box": 8, "jar": 6, "bar": 5} | dict.fromkeys(
    ("flask", "goblet", "cup", "oval", "capsule", "vase", "pointed"), 3
)
BALL_VESSELS = {"tube": 8, "lipped": 8, "box": 4, "capsule": 2, "bottle": 1, "bar": 1}
BACKGROUNDS = {"flat": 28, "gradient": 24, "wood": 8, "photo": 12, "wallpaper": 14, "scenery": 14}
SHADINGS = {"flat": 32, "glossy": 26, "cylindrical": 18, "grainy": 8, "icons": 10, "patterns": 6}
GLASSES = {"clear": 45, "tinted": 35, "opaque": 10, "faint": 10}
MOMENTS = {"start": 52, "playing": 30, "crowded": 8, "spread": 6, "finished": 4}
CAPACITIES = {2: 2, 3: 8, 4: 66, 5: 11, 6: 7, 7: 2, 8: 4}
TUBE_COUNTS = {(2, 6): 14, (7, 14): 74, (15, 21): 8, (22, 30): 4}
SCREENS = {(720, 1560): 36, (720, 1280): 22, (1080, 2340): 8, (540, 1170): 12, (900, 1200): 10}
LANDSCAPE_SCREENS = {(1280, 720): 2, (1200, 900): 1}
MAX_COLOURS = 16
"""More liquids than this cannot be told apart at a glance, so larger boards repeat colours."""
PLAIN = {
    "capacity": 4,
    "spare": 2,
    "moment": "start",
    "screen": (540, 1170),
    "scale": 1,
    **dict.fromkeys(("balls", "hidden", "repeats", "stepped", "short_tube", "twins"), False),
    **dict.fromkeys(("banner", "confetti", "window", "caption", "photo", "odd_vessel", "depth"), False),
    **dict.fromkeys(("curtains", "stones", "cases"), 0),
    **dict.fromkeys(("hidden_levels", "tight", "tall", "dashed", "labels", "ticks", "scraps"), False),
    "bold": False,
    "glass": "clear",
    **dict.fromkeys(("stagger", "selected", "slot", "jpeg")),
}
"""The traits of an ordinary level, with nothing rare."""


@dataclass(frozen=True)
class Traits:
    """Each field can be forced by name: `screenshot(7, vessel="goblet", hidden=True)`."""

    tubes: int
    capacity: int
    spare: int
    """Tubes that are empty at the start."""
    balls: bool
    moment: str
    """One of MOMENTS. A "spread" start has some liquid in every tube."""
    hidden: bool
    repeats: bool
    """A colour fills several tubes."""
    stepped: bool
    short_tube: int
    """The capacity of a short extra tube, which is one of `tubes`; 0 for none."""
    twins: bool
    """Two liquids are of nearly one colour, and differ by icon or pattern."""
    curtains: int
    """How many tubes are behind a curtain."""
    stones: int
    """How many tubes have stones round the foot, and so are fixed."""
    cases: int
    """How many tubes are cased in plaster, which a complete neighbour opens."""
    hidden_levels: bool
    """The same levels are hidden in most tubes, so that a hidden cell may lie between two that show."""
    tight: bool
    """The tubes nearly touch, and so what covers them does."""
    tall: bool
    """The glass is much taller than what it can hold."""
    dashed: bool
    """The glass is two dashed walls with no floor, as in a terminal."""
    labels: bool
    """Each unit bears a word or a small widget."""
    ticks: bool
    """A complete tube is dimmed and ticked."""
    scraps: bool
    """Confetti lies behind the tubes, and shows through them."""
    bold: bool
    """Large shapes of strong colours lie behind the tubes, and show through them."""
    vessel: str
    odd_vessel: bool
    """The last tube is of another shape."""
    glass: str
    depth: bool
    """The tubes are seen a little from above, so that layers curve and the surface shows."""
    shading: str
    background: str
    dark: bool
    screen: tuple[int, int]
    stagger: str | None
    selected: str | None
    """How one tube stands out: "raised", "glowing" or, only if forced, "lit" in its halo and its walls."""
    corks: bool
    """Complete tubes are marked, and some are dealt complete."""
    slot: str | None
    """A place that offers a tube for an ad."""
    buttons: bool
    banner: bool
    confetti: bool
    caption: bool
    """Large, thin letters across the board, as on a video's cover."""
    window: bool
    photo: bool
    """Taken with a camera: uneven light, glare, blur and noise."""
    tilt: float
    """In degrees, anticlockwise."""
    perspective: float
    """How much larger one side of the picture is than the other, as a share."""
    scale: float
    jpeg: int | None
    spoil: str | None

    def __str__(self):
        values = ((field.name, getattr(self, field.name)) for field in fields(self))
        return " ".join(name if value is True else f"{name}={value}" for name, value in values if value)


def choose_traits(seed, overrides):
    """Later traits depend on earlier ones, forced or not, so that the whole is a plausible game."""
    chosen = {}

    def choose(name, draw):
        # Each trait has its own stream, so that forcing one leaves the others as they were.
        chosen[name] = overrides.get(name, draw(Random(f"{seed} {name}")))
        return chosen[name]

    def among(name, weights):
        return choose(name, lambda rng: _weighted(rng, weights))

    def chance(name, share, possible=True):
        return choose(name, lambda rng: possible and rng.random() < share)

    def rarely(name, share, options, otherwise=None):
        return choose(
            name, lambda rng: rng.choice(options) if options and rng.random() < share else otherwise
        )

    tubes = choose("tubes", lambda rng: rng.randint(*_weighted(rng, TUBE_COUNTS)))
    balls = chance("balls", 0.15, overrides.get("vessel", "tube") in BALL_VESSELS)
    needs_mixing = overrides.get("hidden") or overrides.get("stepped")
    impossible = {"finished": needs_mixing, "spread": tubes == 2}  # two equal halves do not show the unit
    moment = among("moment", {name: 0 if impossible.get(name) else share for name, share in MOMENTS.items()})
    finished = moment == "finished"
    # Nothing shows the unit of a finished board of liquid, and a player would take it for four.
    capacity = among("capacity", {4: 1} if finished and not balls else CAPACITIES)
    can_fix = tubes >= 7 and moment == "start" and not balls
    stones = rarely("stones", 0.14, (1, 1, 2, 2, 3) if can_fix else (), 0)
    spares = {1: 1} if tubes < 5 else {1: 1, 2: 9}
    if stones or (moment == "spread" and tubes >= 8):
        spares = {max(stones, 2): 2, max(stones + 1, tubes // 4): 1}
    spare = among("spare", spares)
    hidden = chance("hidden", 0.15, tubes >= 4 and not finished)
    stepped = chance("stepped", 0.07, tubes >= 5 and 4 <= capacity <= 6 and not (finished or stones))
    short = rarely("short_tube", 0.08, range(1, capacity) if tubes >= 6 and not stepped else (), 0)
    filled = tubes - spare - bool(short)
    repeats = choose("repeats", lambda rng: filled > MAX_COLOURS or (filled >= 4 and rng.random() < 0.05))
    twins = chance("twins", 0.07, filled >= 4 and not (hidden or repeats or balls))
    can_cover = filled >= 4 and not (finished or stepped or twins)
    curtains = rarely("curtains", 0.08, range(1, filled // 2 + 1) if can_cover else (), 0)
    can_case = can_cover and tubes >= 7 and filled - curtains >= 5 and not balls
    cases = rarely("cases", 0.25 if stones else 0.02, (1, 2, 2) if can_case else (), 0)
    chance("hidden_levels", 0.3, hidden)
    chance("tight", 0.4, bool(curtains or stones or cases))
    plain_start = moment == "start" and not (hidden or curtains or cases or stones or stepped or short)
    chance("tall", 0.04, plain_start)
    chance("labels", 0.15 if balls else 0.02, not twins)
    chance("scraps", 0.03)
    chance("bold", 0.03)
    vessel = among("vessel", BALL_VESSELS if balls else VESSELS)
    chance("dashed", 0.1, vessel == "box")
    chance("odd_vessel", 0.05, tubes >= 5 and not (balls or short or stepped or stones or cases))
    among("glass", GLASSES)
    chance("depth", 0.3)
    ball_shadings = {"flat": 6, "glossy": 10, "icons": 3, "patterns": 1, "grainy": 1}
    among("shading", {"icons": 2, "patterns": 1} if twins else ball_shadings if balls else SHADINGS)
    among("background", BACKGROUNDS)
    chance("dark", 0.6)
    landscape = Random(f"{seed} landscape").random() < 0.1
    among("screen", LANDSCAPE_SCREENS if landscape else SCREENS)
    rarely("stagger", 0.1, ("rows", "zigzag"))
    rarely("selected", 0.12, () if finished else ("raised", "glowing"))
    corks = chance("corks", 0.3, moment != "start")
    chance("ticks", 0.25, corks and not repeats)
    rarely("slot", 0.1, ("padlocked", "dashed", "advert"))
    chance("buttons", 0.85)
    chance("banner", 0.2)
    chance("confetti", 0.5 if finished else 0.04)
    chance("caption", 0.07)
    chance("window", 0.5 if landscape else 0.03)
    photo = chance("photo", 0.07)
    choose("tilt", lambda rng: round(rng.triangular(-15, 15), 1) if photo else 0)
    choose("perspective", lambda rng: round(rng.triangular(0, 0.2, 0), 2) if photo else 0)
    rarely("scale", 0.2, (0.6, 0.7, 0.8, 0.9, 1.25), 1)
    rarely("jpeg", 0.35, (60, 70, 75, 80, 85, 90, 95))
    choose("spoil", lambda rng: None)
    return Traits(**(overrides | chosen))


def _weighted(rng, weights):
    return rng.choices(list(weights), list(weights.values()))[0]
