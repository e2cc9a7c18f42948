"""A reading as the page holds it. The server keeps no upload, so the picture travels with it."""

import base64
from dataclasses import replace
from math import ceil, prod, sqrt

from watersort import Box, InputError, Reading, Status
from watersort.formats.files import picture_format
from watersort.formats.names import to_hex
from watersort.formats.packs import split_pack
from watersort.formats.picture import load_picture
from watersort.formats.savedlevel import SavedLevel, parse_level
from watersort.formats.serial import board_from_json
from watersort.formats.textboard import decode_text
from watersort.level import Level
from watersort.level.stored import level_to_text
from watersort.overlay import background_of, encode
from watersort.pipeline.earlier import earlier_level
from watersort.pipeline.stamp import is_marked
from watersort.pipeline.steps import Settings, look
from watersort.puzzle.schema import Json
from watersort.web.bodies import DATA_URL, SentReading
from watersort.web.plans import board_with_rows

# A phone's screenshot is sent at its own size; a larger picture is reduced until it is no larger.
MAX_SENT_PIXELS = 4_000_000
JPEG_QUALITY = 90


def read_picture(upload: bytes) -> Json:
    """A refused picture is answered with the reader's best guess, and a tilted one is straightened."""
    if is_marked(upload):
        return _answer(_sheet_to_json(earlier_level(upload, Settings())))
    seen = look(upload, Settings())
    assert seen.reading
    refusal = {"status": seen.status, "message": seen.message, "reason": seen.reason}
    return _answer(_to_json(seen.reading.upright)) | (refusal if seen.reason else {})


def read_text(upload: bytes, top_first: bool, number: int) -> Json:
    """A typed board or, of a pack of levels, the one with this number."""
    if picture_format(upload):
        return read_picture(upload)
    if pack := split_pack(upload):
        if len(pack) > 1 and not 1 <= number <= len(pack):
            message = f"this is a pack of {len(pack):,} levels: choose one, from 1 to {len(pack):,}"
            return {"status": Status.ERROR, "message": message, "levels": len(pack)}
        upload = pack[number - 1 if len(pack) > 1 else 0]
    return _answer(_saved_to_json(parse_level(decode_text(upload), top_first=top_first)))


def reading_from(sent: SentReading) -> Reading:
    board = board_from_json(sent.board)
    if sent.picture is None:
        return Reading(board)
    try:
        data = base64.b64decode(sent.picture.removeprefix(DATA_URL), validate=True)
    except ValueError:
        raise InputError("the reading's picture is damaged; choose the screenshot again") from None
    picture = load_picture(data)
    cells = tuple(tuple(Box(*box) for box in boxes) for boxes in sent.cells)
    boxes = [tube.box for tube in board.tubes] + [box for boxes in cells for box in boxes]
    if not all(max(map(abs, box)) <= 2 * max(picture.size) for box in boxes if box):
        raise InputError("the reading does not match its picture; choose the screenshot again")
    return Reading(board, picture, cells)


def _answer(reading: Json) -> Json:
    return {"status": Status.READ, "message": None, "reason": None, "reading": reading}


def _sheet_to_json(level: Level) -> Json:
    """One of watersort's own sheets opens its level, as the level's text board would."""
    plan = level.plan.to_json() if level.plan and level.plan.status is Status.SOLVED else None
    return _saved_to_json(parse_level(level_to_text(level))) | {"sheet": {"plan": plan}}


def _saved_to_json(saved: SavedLevel) -> Json:
    notes = {name: value for name, value in vars(saved).items() if name != "board"}
    return _to_json(Reading(saved.board)) | {"saved": notes | {"veiled": sorted(saved.veiled)}}


def _to_json(reading: Reading) -> Json:
    """The picture is a JPEG, which any browser shows, and every box is in its pixels."""
    reading, picture = _reduced(reading), None
    if reading.picture:
        data = encode(reading.picture, "JPEG", quality=JPEG_QUALITY, subsampling="4:4:4")
        picture = DATA_URL + base64.b64encode(data).decode()
    return {
        "board": board_with_rows(reading.board),
        "picture": picture,
        "size": reading.picture and reading.picture.size,
        "background": to_hex(background_of(reading)) if picture and reading.board.tubes else None,
        "cells": [[list(map(int, box)) for box in boxes] for boxes in reading.cells],
        "doubts": [list(map(int, cell)) for cell in reading.doubts],
        "suspects": [list(map(int, box)) for box in reading.suspects],
    }


def _reduced(reading: Reading) -> Reading:
    factor = ceil(sqrt(prod(reading.picture.size) / MAX_SENT_PIXELS)) if reading.picture else 1
    if reading.picture is None or factor == 1:
        return reading

    def reduce(box: Box) -> Box:
        return Box(*((length + factor - 1) // factor for length in box))

    tubes = tuple(replace(tube, box=tube.box and reduce(tube.box)) for tube in reading.board.tubes)
    return replace(
        reading,
        board=replace(reading.board, tubes=tubes),
        picture=reading.picture.reduce(factor),
        cells=tuple(tuple(map(reduce, boxes)) for boxes in reading.cells),
        suspects=tuple(map(reduce, reading.suspects)),
    )
