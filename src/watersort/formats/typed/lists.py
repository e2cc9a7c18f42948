"""Find the list of tubes in a JSON value, among whatever else a program stored with it."""

import re
from collections import ChainMap
from collections.abc import Iterator, MutableMapping
from dataclasses import dataclass
from typing import Any

from watersort.formats.settings import KEYS_BY_PLAIN_KEY, plain_key
from watersort.formats.typed.table import MAX_WORDS, Row
from watersort.formats.words import words_in
from watersort.puzzle.errors import InputError
from watersort.puzzle.limits import MAX_CAPACITY
from watersort.puzzle.schema import KEYS

Fields = MutableMapping[str, Any]
MAX_DEPTH = 30
TUBES_KEY = re.compile("tubes|bottles|flasks|vials|beakers|containers|glasses|jars|stacks|board|puzzle")

OTHER_LISTS = re.compile("moves|pours|steps|solution|history|palette|notes|doubts|backto|guess")
# A tube's fields that only name or place it. Any other may be a rule, which a plan must not ignore.
HARMLESS_FIELDS = re.compile("id|index|n|number|name|label|x|y|row|col|column|box|pos|position")
_CAPACITY_FIELDS = ("capacity", "maxcapacity", "size", "height", "volume")
_FIELD_NAMES = KEYS_BY_PLAIN_KEY | dict.fromkeys(_CAPACITY_FIELDS, "capacity")


@dataclass(frozen=True)
class Listing:
    key: str
    tubes: list[Any]
    fields: Fields  # of the objects that it lies in, by their plain keys

    def rows(self, capacity: int | list[Any] | None) -> list[Row]:
        sizes = capacity if isinstance(capacity, list) else [None] * len(self.tubes)
        if len(sizes) != len(self.tubes):
            raise InputError(f"there are {len(self.tubes)} tubes, but {len(sizes)} capacities")
        return list(map(_row, range(1, MAX_WORDS), self.tubes, sizes))


def find_tubes(value: object) -> Listing:
    """The one list of tubes. Failing lists of lists, a list of strings will do: ["RRBG", "GBRB", ""]."""
    found = list(listings(value, "", {}))
    found = [each for each in found if not is_flat(each.tubes)] or found
    if any(TUBES_KEY.search(each.key) for each in found):
        found = [each for each in found if re.search(f"{TUBES_KEY.pattern}|empt|extra|spare|row", each.key)]
    if not found and isinstance(value, dict) and value.get("guess"):
        raise InputError('this is only a guess at a picture; check it, and save the "guess" by itself')
    if not found:
        raise InputError('there is no list of tubes in it, such as [["red", "blue"], ["blue", "red"], []]')
    if len(found) > 1:
        advice = "keep one. A pack of levels must be valid JSON, and an INPUT of `solve` or `read`"
        raise InputError(f"it holds {len(found)} lists that could each be a level's tubes; {advice}")
    return found[0]


def listings(value: object, key: str, fields: Fields, depth: int = 0) -> Iterator[Listing]:
    """Every list in the value that could be the tubes."""
    if depth > MAX_DEPTH:
        raise InputError("the brackets are nested too deeply for a board")
    if isinstance(value, dict):
        own = {plain_key(name): item for name, item in value.items()}
        around = ChainMap(own, fields)
        own_lists = {name: item for name, item in own.items() if not OTHER_LISTS.fullmatch(name)}
        # {"tube1": [...], "tube2": [...]} or {"A": [...], "B": [...]}, with any other tube after those
        names = sorted((name for name in own if re.fullmatch(r".|\D*\d+", name)), key=lambda n: (len(n), n))
        if sum(_is_tube(own[name]) for name in names) > 1:
            names += [name for name in own_lists if name not in names and _is_tube(own[name])]
            yield Listing(key, [own_lists.pop(name) for name in names], around)
        for name, item in own_lists.items():
            yield from listings(item, name, around, depth + 1)
    elif isinstance(value, list) and value:
        if has_rgb_cells(value):
            yield Listing(key, [["#" + bytes(rgb).hex() for rgb in tube] for tube in value], fields)
        elif any(map(_is_tube, value)) or all(isinstance(item, str) for item in value):
            yield Listing(key, value, fields)
        else:
            for item in value:
                yield from listings(item, key, fields, depth + 1)


def _row(number: int, tube: object, capacity: object) -> Row:
    place, fields = f"tube {number}", {}
    if isinstance(tube, dict):
        fields = {_FIELD_NAMES.get(plain_key(key), str(key)): item for key, item in tube.items()}
        capacity = fields.pop("capacity", capacity)
        others = [key for key in fields if key not in KEYS and not HARMLESS_FIELDS.fullmatch(key.lower())]
        contents = next((key for key in others if isinstance(fields[key], list)), None)
        if unknown := [key for key in others if key != contents]:
            raise InputError(f"{place}: unknown key {unknown[0][:40]!a}; the keys are {', '.join(KEYS)}")
        tube = fields[contents] if contents else tube
    if isinstance(tube, list | dict) and not is_flat(tube):
        raise InputError(f'{place} must have one list of its colours, such as ["red", "blue"]')
    if capacity is not None and (type(capacity) is not int or not 0 < capacity <= MAX_CAPACITY):
        raise InputError(f"{place}: the capacity must be a whole number from 1 to {MAX_CAPACITY}")
    words = [str(cell).strip() for cell in tube] if isinstance(tube, list) else [str(tube)]
    words = words_in(words[0]) if len(words) == 1 else words  # "R R B G" or [1 1 2 3]
    keys = {key: fields[key] for key in KEYS if key in fields}
    return Row(place, " ".join(words), tuple(words), keys, isinstance(tube, list), True, capacity=capacity)


def has_rgb_cells(tubes: object) -> bool:
    """Three numbers are a tube or, if some are over 99, a cell's red, green and blue."""
    if not isinstance(tubes, list) or not all(isinstance(tube, list) for tube in tubes):
        return False
    cells = [cell for tube in tubes for cell in tube]
    are_triples = all(is_flat(cell) and list(map(type, cell)) == [int] * 3 for cell in cells)
    return are_triples and 99 < max(map(max, cells), default=0) < 256 and min(map(min, cells)) >= 0


def is_flat(value: object) -> bool:
    return isinstance(value, list) and not any(isinstance(item, list | dict) for item in value)


def _is_tube(value: object) -> bool:
    if not isinstance(value, dict):
        return is_flat(value)
    lists = {key: item for key, item in value.items() if isinstance(item, list | dict)}
    are_flat = bool(lists) and all(map(is_flat, lists.values()))
    return "layers" in value or (are_flat and not any(map(TUBES_KEY.fullmatch, lists)))
