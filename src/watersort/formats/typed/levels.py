"""Find the levels in a pack, among whatever else a program stored with them."""

import json
import re
from collections.abc import Iterator
from typing import Any

from watersort.formats.settings import plain_key, setting_lines, settings_in, take_settings, top_first_hint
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
_HEADING = re.compile(r"(?:\s*+(?://|```)[^\r\n]*+)*+")
_LEVELS_KEY = re.compile("levels|puzzles|stages|boards")


def levels_in(text: str) -> list[Json | str]:
    """Each level, as JSON fields or as text. Raises JSONDecodeError for a pack that is not valid JSON."""
    heading = next(_HEADING.finditer(text))[0]
    shared, code = _fields_in(heading.splitlines()), _FRAMING.sub("", text)
    if (value := as_json(code)) is not None:
        levels = list(_levels(value, "", shared, 0))
    else:
        levels = [_with_settings(as_json(line) if shared else line, shared) for line in _json_lines(code)]
        if not levels and len(code) > MAX_BOARD_CODE and re.match(r"\s*[\[{]", code):
            json.loads(code)  # for the place of its fault
    if levels and any(_fields_in([comment]) for comment in _FRAMING.findall(text, len(heading))):
        raise InputError("a comment inside the pack states rules or an order; make it a field of its level")
    return levels


def _fields_in(comments: list[str]) -> Json:
    """What lines such as `// rules: balls` state, as a pack's fields."""
    settings, remarks = take_settings(comments)
    if "order" in settings:
        settings["order"] += "-first"
    if hint := next(filter(top_first_hint, remarks), None):
        settings["comment"] = hint[:MAX_SHARED_FIELD_LENGTH]
    return {plain_key(name): value for name, value in settings.items()}


def _json_lines(text: str) -> list[str]:
    """One level a line, as `--json` prints them."""
    lines = list(filter(str.strip, re.split("[\r\n]", text)))
    return lines if _are_levels(list(map(as_json, lines[:SAMPLE_ITEMS])), False) and len(lines) > 1 else []


def _with_settings(level: object, shared: Json) -> Json | str:
    """The level with those of the pack's fields that it does not state itself."""
    if not isinstance(level, str):
        return shared | (level if isinstance(level, dict) else {"tubes": level})
    if not shared:
        return level
    try:
        own, _ = take_settings(level.splitlines())
    except InputError:
        return level  # it gets that error by itself, and the other levels are not lost
    lacking = {name: value for name, value in settings_in(shared).items() if name not in own}
    return "\n".join([level, *setting_lines(lacking), f"# of the pack: {json.dumps(shared)}"])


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
            in_group = list(_levels(item, "", shared, depth + 1))
            yield from in_group or [_with_settings(item, shared)]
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
    """Whether this field of a pack bears on every level: a setting, or a remark on the order."""
    is_remark = isinstance(value, str | int) and top_first_hint(json.dumps({name: value}))
    try:
        is_setting = is_remark or name == "colours" or settings_in({name: value})
    except InputError:
        is_setting = True  # every level gets the error
    return bool(is_setting) and len(str(value)) <= MAX_SHARED_FIELD_LENGTH
