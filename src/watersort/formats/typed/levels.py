"""Find the levels in a pack, among whatever else a program stored with them."""

import json
import re
from collections.abc import Iterator
from typing import Any

from watersort.formats.settings import plain_key, settings_in
from watersort.formats.typed.brackets import as_json
from watersort.formats.typed.lists import MAX_DEPTH, OTHER_LISTS, TUBES_KEY, has_rgb_cells, is_flat, listings
from watersort.puzzle.errors import InputError
from watersort.puzzle.schema import Json

# Brackets that go on for longer than this are meant as a pack.
MAX_BOARD_CODE = 30_000
# The first items of a list tell whether it holds levels.
SAMPLE_ITEMS = 20
# A pack's field is copied into every level, so a long one would multiply the pack's size.
MAX_SHARED_FIELD_LENGTH = 1_000

# Comment lines, and the fence around code that was copied from a chat.
_FRAMING = re.compile(r"^[ \t]*+(?://|```)[^\r\n]*", re.MULTILINE)
_LEVELS_KEY = re.compile("levels|puzzles|stages|boards")


def levels_in(text: str) -> list[Json | str]:
    """Each level, as JSON fields or as text. Raises JSONDecodeError for a pack that is not valid JSON."""
    text = _FRAMING.sub("", text)
    if (value := as_json(text)) is not None:
        return list(_levels(value, "", {}, 0))
    levels = _json_lines(text)
    if not levels and len(text) > MAX_BOARD_CODE and re.match(r"\s*[\[{]", text):
        json.loads(text)  # for the place of its fault
    return levels


def _json_lines(text: str) -> list[Json | str]:
    """One level a line, as `--json` prints them."""
    lines = list(filter(str.strip, re.split("[\r\n]", text)))
    return [*lines] if _are_levels(list(map(as_json, lines[:SAMPLE_ITEMS])), False) and len(lines) > 1 else []


def _levels(value: object, key: str, shared: Json, depth: int) -> Iterator[Json | str]:
    """The levels in a value that holds several, also in groups. Each gets the settings around it."""
    if (
        depth > MAX_DEPTH
        or OTHER_LISTS.fullmatch(key)
        or not isinstance(value, list | dict)
        or has_rgb_cells(value)
    ):
        return
    fields = {plain_key(name): item for name, item in value.items()} if isinstance(value, dict) else {}
    shared = shared | {name: item for name, item in fields.items() if _is_shared(name, item)}
    if any(TUBES_KEY.fullmatch(name) and isinstance(item, list | dict) for name, item in fields.items()):
        return  # this is one level
    is_named = _LEVELS_KEY.search(key) is not None
    keyed = [item for name, item in fields.items() if is_named or re.search(r"\d", name)]
    items = value if isinstance(value, list) else keyed
    if _are_levels(items[:SAMPLE_ITEMS], is_named):
        for item in items:
            level = item if isinstance(item, dict) else {"tubes": item}
            in_group = list(_levels(item, "", shared, depth + 1))
            yield from in_group or [item if isinstance(item, str) else shared | level]
    else:
        for name, item in fields.items():
            yield from _levels(item, name, shared, depth + 1)


def _are_levels(items: list[Any], is_named: bool) -> bool:
    """Whether the items are levels. Under a key such as "levels" one will do; else they outnumber tubes."""
    levels = sum(_is_level(item, is_named) for item in items)
    return levels > (0 if is_named else sum(map(is_flat, items)))


def _is_level(value: object, is_named: bool) -> bool:
    """Under a key such as "levels", one may also be a text board in a string, or strings such as RRBG."""
    if isinstance(value, str):
        return is_named and value.count("\n") > 1
    try:
        return any(
            not is_flat(found.tubes) or TUBES_KEY.search(found.key) or (is_named and len(found.tubes) > 2)
            for found in listings(value, "", {})
        )
    except InputError:
        return False


def _is_shared(name: str, value: object) -> bool:
    try:
        is_setting = name in ("colours", "reversed") or settings_in({name: value})
    except InputError:
        is_setting = True  # every level gets the error
    return bool(is_setting) and len(str(value)) <= MAX_SHARED_FIELD_LENGTH
