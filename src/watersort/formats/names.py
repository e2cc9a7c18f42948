"""Colour names that a person would use, from colours, and colours to draw, from names.

A name is a plain word ("green"), perhaps with a shade before it ("dark green") or, where two
liquids look alike, a number after it ("green 2").
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import chain, count
from math import cbrt, dist, hypot
from string import ascii_lowercase

from watersort.formats.spelling import colour_meant
from watersort.formats.vocabulary import BASIC_WORDS, EXAMPLES, NAME, SHADES, TYPICAL, is_colour_name

Rgb = tuple[int, int, int]
Lab = tuple[float, float, float]

SPARE_ORDER = (
    "red blue yellow green orange purple pink sky brown grey lime teal "
    "magenta white navy mint maroon olive lavender beige cyan black peach"
)
# Distances are in Oklab, where black to white is 1 and about 0.02 can just be seen.
VISIBLE = 0.035
# How much worse a second name may fit, to be used when the best one is taken.
SECOND_BEST = 0.03
# Colours closer than this are not told apart at a glance in a drawn tube.
DISTINCT = 0.05

_HEX = re.compile("(?:#|0x)([0-9a-f]{6})", re.IGNORECASE)


def name_colours(colours: Sequence[Sequence[float]], *, taken: Iterable[str] = ()) -> list[str]:
    """A different name for each (r, g, b), in the same order, and none of those that are `taken`."""
    labs = [oklab((int(r), int(g), int(b))) for r, g, b in colours]
    fits = [sorted((min(dist(lab, x) for x in _examples(name)), name) for name in EXAMPLES) for lab in labs]
    nearest, used = [fit[0][1] for fit in fits], set(taken)
    best = [_plainest(name, {*nearest, *used}) for name in nearest]
    # The most typical colour of each name gets it, and the others are named by how they differ from that one.
    order = sorted(range(len(labs)), key=lambda i: (dist(labs[i], _examples(best[i])[0]), labs[i]))
    holders = {best[i]: i for i in reversed(order)}
    names = {i: name for name, i in holders.items() if name not in used}
    used.update(holders)
    for i in order:
        if i not in names:
            name, lab, holder = best[i], labs[i], labs[holders[best[i]]]
            family = [labs[j] for j in names if _basic(best[j]) == _basic(name)]
            second = [other for far, other in fits[i] if far < fits[i][0][0] + SECOND_BEST]
            wishes = chain(
                _by_difference(name, lab, holder),
                second if dist(lab, holder) > VISIBLE else (),
                (f"{name} {number}" for number in count(2)),
            )
            # Beside a "sky", a duller blue must not be the "light blue".
            is_lightest = all(lab[0] > other[0] for other in family)
            fitting = (
                wish
                for wish in wishes
                if is_lightest or wish not in (f"light {_basic(name)}", f"pale {_basic(name)}")
            )
            names[i] = next(wish for wish in fitting if wish not in used)
            used.add(names[i])
    return [names[i] for i in range(len(labs))]


def _basic(name: str) -> str:
    """The basic colour of which this name is a shade."""
    word = name.split()[-1]
    return BASIC_WORDS.get(word, word)


def _plainest(name: str, palette: set[str]) -> str:
    """A palette's only green or purple is called just that, however light it is."""
    is_alone = not any(_basic(other) == _basic(name) for other in palette - {name} if other in EXAMPLES)
    return _basic(name) if is_alone and name in ("light green", "light purple") else name


def _by_difference(name: str, lab: Lab, other: Lab) -> list[str]:
    """Names that say how `lab` visibly differs from `other`, which is called `name`."""
    basic = _basic(name)
    lighter, brighter = lab[0] - other[0], hypot(*lab[1:]) - hypot(*other[1:])
    # A darker sky is "blue", and a lighter dark green is "green", not "light green".
    side = 0 if name == basic else _examples(name)[0][0] - _examples(basic)[0][0]
    names = []
    if abs(lighter) > VISIBLE and side * lighter < 0:
        names.append(basic)
    elif abs(lighter) > VISIBLE:
        names += [f"light {basic}", f"pale {basic}"] if lighter > 0 else [f"dark {basic}"]
    if brighter > VISIBLE and basic != "grey":
        names.append(f"bright {basic}")
    return names


def colours_for(names: Iterable[str]) -> dict[str, str]:
    """A different "#rrggbb" for each name: the colour that it means, or else one unlike the others."""
    names = list(names)
    chosen = _colours_for(frozenset(names))
    return {name: chosen[name] for name in names}


@lru_cache(maxsize=32)
def _colours_for(names: frozenset[str]) -> dict[str, str]:
    chosen: dict[str, Rgb] = {}
    # If the names are just a, b, c and so on, they are labels and not initials: b is not blue.
    counting = set(ascii_lowercase[: len(names)]) if len(names) > 1 else set()
    meaningful = [] if {name.lower() for name in names} == counting else sorted(names)
    meanings = {name: rgb for name in meaningful if (rgb := _meaning(name))}
    for name in sorted(meanings, key=lambda name: (not is_colour_name(name), " " in name)):
        rgb = meanings[name]
        shades = [rgb, *(mix(rgb, *shade) for shade in SHADES.values())]
        if free := next((shade for shade in shades if _stands_out(shade, chosen.values())), None):
            chosen[name] = free
    spare = _spare_colours()
    meant = list(chosen.values())
    for name in sorted(names - set(chosen)):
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
    if code := _HEX.fullmatch(name):
        return from_hex(code[1])
    match = NAME.fullmatch(name) or NAME.fullmatch(colour_meant(name) or "")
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
    return from_hex(TYPICAL[word])


@cache
def _examples(name: str) -> list[Lab]:
    return [oklab(from_hex(digits)) for digits in EXAMPLES[name].split()]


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
