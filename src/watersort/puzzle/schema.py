"""The JSON shape of a board. Each function checks a value from anywhere, and raises InputError."""

import re
from collections.abc import Mapping
from typing import Any

from watersort.puzzle.errors import InputError
from watersort.puzzle.limits import MAX_CAPACITY, MAX_TUBES

Json = dict[str, Any]

MAX_COORDINATE = 1_000_000

_KEY_TYPES = {
    "opens_with": (str, "a colour's name"),
    "opens_after": (int, "a whole number"),
    "opens_beside": (list, "a list of tube numbers"),
    "covered": (bool, "true or false"),
    "only": (str, "a colour's name"),
    "fixed": (bool, "true or false"),
}

KEYS = tuple(_KEY_TYPES)
"""The rules that one tube can have; `Tube` says what each means."""
TUBE_FIELDS = ("capacity", "layers", "box", *KEYS)
BOARD_FIELDS = ("rules", "colours", "tubes", "whole_pours", "rows")


def board_fields(data: object) -> Json:
    """The arguments of a Board, with those of a Tube for each of its `tubes`. Only `tubes` is required."""
    if not isinstance(data, dict) or not isinstance(tubes := data.get("tubes"), list):
        raise InputError('a board is an object with a list "tubes"')
    if len(tubes) > MAX_TUBES:
        raise InputError(f"the board has too many tubes: {len(tubes)}; the limit is {MAX_TUBES}")
    rules = data.get("rules") or "water"
    if rules not in ("water", "balls", "drain"):
        raise InputError('"rules" must be "water", "balls" or "drain"')
    return {
        "tubes": [_numbered_tube_fields(number, tube) for number, tube in enumerate(tubes, 1)],
        "rules": rules,
        "colours": _colours(data.get("colours") or {}),
        "whole_pours": whole_pours_flag(data.get("whole_pours")),
        "rows": fitting_rows(data.get("rows"), len(tubes)),
    }


def whole_pours_flag(value: object) -> bool:
    if not isinstance(value, bool | None):
        raise InputError('"whole_pours" must be true or false, with no quotes')
    return bool(value)


def fitting_rows(rows: object, tubes: int) -> tuple[int, ...]:
    """How many tubes stand in each row. Rows only affect drawing, so those that do not fit are dropped."""
    if isinstance(rows, list) and all(type(row) is int and row > 0 for row in rows) and sum(rows) == tubes:
        return tuple(rows)
    return ()


def tube_keys(data: Mapping[str, object]) -> Json:
    """The keys that are set, as arguments of Tube. `check_board` says whether they suit the board."""
    keys = {key: data[key] for key in KEYS if data.get(key) is not None}
    for key, value in keys.items():
        wanted, in_words = _KEY_TYPES[key]
        items = value if isinstance(value, list) else []
        if type(value) is not wanted or value in ("", "?") or any(type(n) is not int for n in items):
            raise InputError(f'"{key}" must be {in_words}')
    return keys


def _numbered_tube_fields(number: int, data: object) -> Json:
    try:
        return _tube_fields(data)
    except InputError as error:
        raise InputError(f"tube {number}: {error}") from None


def _tube_fields(data: object) -> Json:
    if not isinstance(data, dict):
        raise InputError('it must be an object with "capacity" and "layers"')
    # An unknown key may be a rule, and a plan that ignored it could be illegal.
    for key in data:
        if key not in TUBE_FIELDS:
            raise InputError(f"unknown key {str(key)[:40]!a}; a tube has only {', '.join(TUBE_FIELDS)}")
    capacity, layers, box = data.get("capacity"), data.get("layers"), data.get("box")
    if type(capacity) is not int or not 1 <= capacity <= MAX_CAPACITY:
        raise InputError(f"the capacity must be a whole number from 1 to {MAX_CAPACITY}")
    if not isinstance(layers, list) or not all(isinstance(name, str) for name in layers):
        raise InputError("the layers must be a list of colour names")
    if len(layers) > capacity:
        raise InputError(f"it has {len(layers)} layers, but room for only {capacity}")
    if box is not None and not _is_box(box):
        raise InputError("the box must be [x, y, width, height] in whole pixels")
    return {"capacity": capacity, "layers": layers, "box": box, **tube_keys(data)}


def _is_box(box: object) -> bool:
    if not isinstance(box, list) or len(box) != 4:
        return False
    return all(type(value) is int and abs(value) < MAX_COORDINATE for value in box) and min(box[2:]) > 0


def _colours(given: object) -> dict[str, str]:
    if not isinstance(given, dict) or not all(
        isinstance(name, str) and isinstance(value, str) and re.fullmatch("#[0-9a-fA-F]{6}", value)
        for name, value in given.items()
    ):
        raise InputError('"colours" must give each name its "#rrggbb"')
    return dict(given)
