"""Colour names that a person would use, from colours, and colours to draw, from names.

A name is a plain word ("green"), perhaps with a shade before it ("dark green") or, where two
liquids look alike, a number after it ("green 2").
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import count
from math import cbrt, dist, hypot

Rgb = tuple[int, int, int]
Lab = tuple[float, float, float]

# Each word with colours that people call by it. The first is the typical one, which is drawn.
WORDS = {
    "red": "d92b2b ff0000 b01c1c f04848 c8402c e0203f 961414",
    "orange": "f58a1f ff6a10 ffa51e e07830 f0a050",
    "yellow": "f7dc2f ffff00 f5c820 fff280 d8cc30",
    "lime": "9ddb2c 80ff00 c4ec48 88c020",
    "green": "2fa43c 00e000 58cc58 14602a 007800 20b868 5c9848 80d878",
    "olive": "7d8a1e 808000 5c6420 a0a030",
    "mint": "8fedbd 60e0a0 b8f8d0 30f0a8",
    "teal": "14908c 0c6464 20b0a0 488888",
    "cyan": "2fe0e6 00ffff 20c4d4 48e0c8 a0f4f4",
    "sky": "62b2f0 90ccf4 30b4f8 55a3e5 b4d8f8",
    "blue": "2a52dc 0000ff 1878e8 3830c4 4470b8 1450a0 5c78f0",
    "navy": "182468 000080 203858",
    "purple": "8432b8 800080 6428d8 a048f0 501880 8060c0 b060d0 784080",
    "lavender": "bca2ee d8b4f0 9c94e8",
    "magenta": "e02cc8 ff00ff c01888 e850f0",
    "pink": "f57fb0 ffb8cc f84898 e8607c f898e0 d88898 ec2c80",
    "maroon": "741a2c 800000 8c2048",
    "brown": "83501f 58341c a86430 886450 a07828",
    "peach": "ffb48e f89078",
    "beige": "dfc9a0 c8a878 f8ecc8",
    "white": "f6f6f6 ffffff e4e4e8",
    "grey": "8a8d92 606468 b8b8bc 708090 484848",
    "black": "202024 000000",
}
# More words that people type. They are drawn as meant, but never given.
TYPED_WORDS = {
    "aqua": "30e8e0", "cream": "fbf0cc", "crimson": "c8143c", "coral": "ff7f5c", "gold": "e8b820",
    "gray": "8a8d92", "indigo": "4428a0", "lilac": "c8a2dc", "rose": "f0648c", "salmon": "fa8c78",
    "silver": "c0c2c8", "tan": "cfa878", "turquoise": "38d4c0", "violet": "9850e8",
}  # fmt: skip
SPARE_ORDER = (
    "red blue yellow green orange purple pink sky brown grey lime teal "
    "magenta white navy mint maroon olive lavender beige cyan black peach"
)
# Each shade, as the colour that it mixes into a word's typical one, and how much of it.
SHADES = {
    "light": ((255, 255, 255), 0.45),
    "pale": ((255, 255, 255), 0.7),
    "dark": ((0, 0, 0), 0.42),
    "deep": ((0, 0, 0), 0.62),
    "dull": ((128, 128, 128), 0.5),
    "bright": ((255, 255, 255), 0.15),
}
# Distances are in Oklab, where black to white is 1 and about 0.02 can just be seen.
VISIBLE = 0.035
# A colour this much lighter or darker than its word's typical one has a shade even when it is alone.
STRIKING = 0.14
# How much worse a second word may fit, to be used when the best one is taken.
SECOND_BEST = 0.03
# Colours closer than this are not told apart at a glance in a drawn tube.
DISTINCT = 0.05

_NAME = re.compile(rf"(?:({'|'.join(SHADES)}) ?)?({'|'.join(WORDS | TYPED_WORDS)})( \d+)?")


def is_colour_name(name: str) -> bool:
    """Whether this is a name of the kind that `name_colours` gives."""
    return _NAME.fullmatch(name) is not None


def name_colours(colours: Sequence[Sequence[float]]) -> list[str]:
    """A different name for each (r, g, b), in the same order."""
    labs = [oklab((int(r), int(g), int(b))) for r, g, b in colours]
    fits = [sorted((min(dist(lab, x) for x in _examples(word)), word) for word in WORDS) for lab in labs]
    words = [fit[0][1] for fit in fits]
    # The most typical colour of each word is named first, and the others by how they differ from it.
    order = sorted(range(len(labs)), key=lambda i: (dist(labs[i], _examples(words[i])[0]), labs[i]))
    first: dict[str, Lab] = {}
    names: dict[int, str] = {}
    for i in order:
        word, lab = words[i], labs[i]
        if word not in first:
            first[word] = lab
            wishes = [*_shaded(word, lab, _examples(word)[0], STRIKING)[:1], word]
        else:
            spare = [w for far, w in fits[i] if w not in words and far < fits[i][0][0] + SECOND_BEST]
            differs = dist(lab, first[word]) > VISIBLE
            wishes = [*_shaded(word, lab, first[word], VISIBLE), *spare * differs]
            wishes += [*_tinged(word, lab, first[word]), word]
        wishes += [f"{word} {number}" for number in range(2, len(labs) + 1)]
        names[i] = next(name for name in wishes if name not in names.values())
    return [names[i] for i in range(len(labs))]


def _shaded(word: str, lab: Lab, other: Lab, step: float) -> list[str]:
    """Names that say that `lab` is lighter or darker than `other`, if it is so by more than `step`."""
    lighter = lab[0] - other[0]
    if abs(lighter) <= step:
        return []
    if word in ("white", "black"):
        return ["light grey" if word == "white" else "dark grey"] * ((lighter < 0) == (word == "white"))
    return [f"{shade} {word}" for shade in (("light", "pale") if lighter > 0 else ("dark", "deep"))]


def _tinged(word: str, lab: Lab, other: Lab) -> list[str]:
    """The name that says that `lab` is more or less colourful than `other`, if it is."""
    brighter = hypot(*lab[1:]) - hypot(*other[1:])
    if abs(brighter) <= VISIBLE or word in ("white", "grey", "black"):
        return []
    return [f"{'bright' if brighter > 0 else 'dull'} {word}"]


def colours_for(names: Iterable[str]) -> dict[str, str]:
    """A different "#rrggbb" for each name: the colour that it means, or else one unlike the others."""
    names = list(dict.fromkeys(names))
    chosen: dict[str, Rgb] = {}
    meanings = {name: rgb for name in sorted(names) if (rgb := _meaning(name))}
    for name, rgb in sorted(meanings.items(), key=lambda item: " " in item[0]):
        shades = [rgb, *(mix(rgb, *shade) for shade in SHADES.values())]
        if free := next((shade for shade in shades if _stands_out(shade, chosen.values())), None):
            chosen[name] = free
    spare = _spare_colours()
    meant = list(chosen.values())
    for name in sorted(set(names) - set(chosen)):
        chosen[name] = next(rgb for rgb in spare if _stands_out(rgb, meant) and rgb not in chosen.values())
    return {name: to_hex(chosen[name]) for name in names}


def _spare_colours() -> Iterator[Rgb]:
    """Colours for names that mean none, the easiest to tell apart first. There is no end to them."""
    for word in SPARE_ORDER.split():
        yield _typical(word)
    for shade in ("dark", "light"):
        for word in ("green", "grey", "pink", "blue", "orange", "teal"):
            yield mix(_typical(word), *SHADES[shade])
    for step in count(1):
        yield step * 97 % 251, step * 57 % 241, step * 151 % 239


def _meaning(name: str) -> Rgb | None:
    match = _NAME.fullmatch(name)
    if match is None:
        return None
    shade, word, _ = match.groups()
    return mix(_typical(word), *SHADES[shade]) if shade else _typical(word)


def _stands_out(rgb: Rgb, others: Iterable[Rgb]) -> bool:
    return all(dist(oklab(rgb), oklab(other)) > DISTINCT for other in others)


def mix(rgb: Rgb, other: Rgb, share: float) -> Rgb:
    r, g, b = (round(x + (y - x) * share) for x, y in zip(rgb, other, strict=True))
    return r, g, b


def from_hex(digits: str) -> Rgb:
    r, g, b = bytes.fromhex(digits.removeprefix("#"))
    return r, g, b


def to_hex(rgb: Rgb) -> str:
    return "#" + bytes(rgb).hex()


@cache
def _typical(word: str) -> Rgb:
    return from_hex((WORDS | TYPED_WORDS)[word][:6])


@cache
def _examples(word: str) -> list[Lab]:
    return [oklab(from_hex(digits)) for digits in WORDS[word].split()]


@lru_cache(maxsize=512)
def oklab(rgb: Rgb) -> Lab:
    """Oklab, a colour space whose distances follow what the eye sees, blues and purples included."""
    r, g, b = (v / 255 / 12.92 if v <= 10 else ((v / 255 + 0.055) / 1.055) ** 2.4 for v in rgb)
    long = cbrt(0.4122214708 * r + 0.5363325363 * g + 0.0514459929 * b)
    medium = cbrt(0.2119034982 * r + 0.6806995451 * g + 0.1073969566 * b)
    short = cbrt(0.0883024619 * r + 0.2817188376 * g + 0.6299787005 * b)
    return (
        0.2104542553 * long + 0.7936177850 * medium - 0.0040720468 * short,
        1.9779984951 * long - 2.4285922050 * medium + 0.4505937099 * short,
        0.0259040371 * long + 0.7827717662 * medium - 0.8086757660 * short,
    )
