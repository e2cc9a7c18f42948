"""Boards and plans as JSON values: the one codec under JSON lines, sheets, guides and the page."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import Any

from watersort.formats.names import colours_for
from watersort.formats.typed.words import EMPTY, cell_name, cell_word, check_name
from watersort.puzzle.board import HIDDEN, KEYS, Board, Box, Cell, IllegalPourError, Pour, Rules, Tube
from watersort.puzzle.counts import check_level
from watersort.puzzle.errors import InputError
from watersort.puzzle.plan import Plan, Status

Json = dict[str, Any]

# Far above what can be solved. They only keep a made-up board from taking long to refuse.
MAX_TUBES = 200
MAX_CAPACITY = 100
MAX_COORDINATE = 1_000_000
MAX_MOVES = 5_000
MAX_MESSAGE_LENGTH = 2_000

BOARD_KEYS = ("rules", "colours", "tubes", "whole_pours", "rows")
_KEY_TYPES = {"opens_with": str, "opens_after": int, "covered": bool, "only": str, "fixed": bool}
_TYPE_WORDS = {str: "a colour's name", int: "a whole number", bool: "true or false"}


def board_to_json(board: Board) -> Json:
    """What an ordinary board lacks, such as a tube's keys, is left out."""
    extras = {"whole_pours": board.whole_pours, "rows": list(board.rows)}
    return {
        "rules": board.rules.value,
        "colours": dict(board.colours),
        "tubes": [
            {
                "capacity": tube.capacity,
                "layers": list(tube.layers),
                "box": tube.box and list(map(int, tube.box)),
                **tube.keys,
            }
            for tube in board.tubes
        ],
    } | {key: value for key, value in extras.items() if value}


def cell_to_json(cell: Cell) -> Json:
    return {"tube": int(cell.tube), "level": int(cell.level)}


def pour_to_json(pour: Pour) -> Json:
    return {
        "from": pour.source,
        "to": pour.target,
        "colour": pour.colour,
        "units": pour.units,
        "split": pour.split,
    }


def plan_to_json(plan: Plan) -> Json:
    fields = {name: value for name, value in vars(plan).items() if name != "pours"}
    return fields | {
        "board": board_to_json(plan.board),
        "moves": list(map(pour_to_json, plan.pours)),
        "reveals": plan.reveals and cell_to_json(plan.reveals),
        "repeats": list(plan.repeats),
        "opens": list(plan.opens),
        "notes": list(map(asdict, plan.notes)),
    }


def plan_from_json(data: object, *, exact: bool = False) -> Plan:
    """The plan in a JSON value from anywhere, once the rules have replayed it. Raises InputError."""
    from pydantic import TypeAdapter, ValidationError  # slow to import

    if not isinstance(data, dict) or not isinstance(moves := data.get("moves") or [], list):
        raise InputError('a plan is an object with a "board" and a list "moves"')
    board = board_from_json(data.get("board"), exact=exact)
    check_level(board)
    if len(moves) > MAX_MOVES or len(f"{data.get('message')}{data.get('assumes')}") > MAX_MESSAGE_LENGTH:
        raise InputError("the plan is too long")
    pours = [isinstance(m, dict) and m | {"source": m.get("from"), "target": m.get("to")} for m in moves]
    given = {key: value for key, value in data.items() if value is not None}
    try:
        plan = TypeAdapter(Plan).validate_python(given | {"board": board, "pours": pours})
        end = board.after(plan.pours)
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(f"the plan's {'.'.join(map(str, fault['loc']))}: {fault['msg']}") from None
    except IllegalPourError as error:
        raise InputError(f"the plan does not fit its board: {error}") from None
    cells = [(number, level) for number, tube in enumerate(end.tubes, 1) for level in range(tube.capacity)]
    unfinished = plan.status is Status.SOLVED and not end.is_solved
    if unfinished or not 0 <= plan.extra_tubes < len(end.tubes) or plan.reveals not in (None, *cells):
        raise InputError("the plan does not fit its board")
    return plan


def board_from_json(data: object, *, exact: bool = False) -> Board:
    """The board in a JSON value from anywhere. Raises InputError saying what is wrong with its shape.

    `rules`, `colours` and each `box` may be missing, and unknown keys are ignored.
    With `exact`, the colours stay as given: none is added, and their names need not suit a text board.
    """
    if not isinstance(data, dict) or not isinstance(data.get("tubes"), list):
        raise InputError('a board is an object with a list "tubes"')
    if len(data["tubes"]) > MAX_TUBES:
        raise InputError(f"the board has too many tubes: {len(data['tubes'])}")
    rules = data.get("rules") or Rules.WATER
    if rules not in list(Rules):
        raise InputError('"rules" must be "water", "balls" or "drain"')
    tubes = tuple(_tube(number, tube) for number, tube in enumerate(data["tubes"], 1))
    colours = _colours(data.get("colours") or {}, named_colours(tubes), exact)
    rows = fitting_rows(data.get("rows"), len(tubes))
    return Board(tubes, Rules(rules), colours, data.get("whole_pours") is True, rows)


def named_colours(tubes: Iterable[Tube]) -> list[str]:
    """The colours in the tubes and in their keys, in order of first appearance."""
    names = (name for tube in tubes for name in (*tube.layers, tube.opens_with, tube.only))
    return list(dict.fromkeys(name for name in names if name is not None and name != HIDDEN))


def fitting_rows(rows: object, tubes: int) -> tuple[int, ...]:
    """How many tubes stand in each row. Rows only affect drawing, so those that do not fit are dropped."""
    if isinstance(rows, list) and all(type(row) is int and row > 0 for row in rows) and sum(rows) == tubes:
        return tuple(rows)
    return ()


def tube_keys(data: Mapping[str, object]) -> Json:
    """The keys that are set, as arguments of Tube. `check_board` says whether they suit the board."""
    keys = {key: data[key] for key in KEYS if data.get(key) is not None}
    for key, value in keys.items():
        if type(value) is not _KEY_TYPES[key] or value in ("", HIDDEN):
            raise InputError(f'"{key}" must be {_TYPE_WORDS[_KEY_TYPES[key]]}, not {str(value)[:40]!r}')
    return keys


def _tube(number: int, data: object) -> Tube:
    if not isinstance(data, dict):
        raise InputError(f'tube {number} must be an object with "capacity" and "layers"')
    capacity, layers, box = data.get("capacity"), data.get("layers"), data.get("box")
    if type(capacity) is not int or not 1 <= capacity <= MAX_CAPACITY:
        raise InputError(f"tube {number}: the capacity must be a whole number from 1 to {MAX_CAPACITY}")
    if not isinstance(layers, list) or not all(isinstance(name, str) for name in layers):
        raise InputError(f"tube {number}: the layers must be a list of colour names")
    if len(layers) > capacity:
        raise InputError(f"tube {number} has {len(layers)} layers, but room for only {capacity}")
    try:
        keys = tube_keys(data)
    except InputError as error:
        raise InputError(f"tube {number}: {error}") from None
    if box is None:
        return Tube(capacity, tuple(layers), **keys)
    sound = (
        isinstance(box, list)
        and len(box) == 4
        and all(type(v) is int and abs(v) < MAX_COORDINATE for v in box)
    )
    if not sound or min(box[2:]) < 1:
        raise InputError(f"tube {number}: the box must be [x, y, width, height] in whole pixels")
    return Tube(capacity, tuple(layers), Box(*box), **keys)


def _colours(given: object, used: list[str], exact: bool) -> dict[str, str]:
    if not isinstance(given, dict) or not all(
        isinstance(name, str) and isinstance(value, str) and re.fullmatch("#[0-9a-fA-F]{6}", value)
        for name, value in given.items()
    ):
        raise InputError('"colours" must give each name its "#rrggbb"')
    if exact:
        return dict(given)
    names = list(dict.fromkeys([*given, *used]))
    if len(names) > MAX_TUBES:
        raise InputError(f"the board has too many colours: {len(names)}")
    # Every board can be saved as text, so its names must stay different there.
    in_text: dict[str, str] = {}
    for name in names:
        check_name(name)
        word = cell_name(cell_word(name))
        if word in ("", EMPTY, HIDDEN):
            raise InputError(f"{name!r} cannot be a colour's name")
        if in_text.setdefault(word, name) != name:
            raise InputError(f"{in_text[word]!r} and {name!r} are too alike to name two colours")
    return colours_for(names) | {name: value.lower() for name, value in given.items()}
