"""A reading as the page holds it. The server keeps no upload, so the picture travels with it."""

import base64
import io
from dataclasses import replace

import watersort
from watersort import Box, Plan, Reading, Status, UnreadableError
from watersort.formats.files import HEAD_BYTES, picture_format
from watersort.formats.serial import Json, board_to_json
from watersort.pipeline.reading import read_text
from watersort.web.bodies import DATA_URL

# A phone's screenshot is sent at its own size; a larger picture is reduced until it is no larger.
MAX_SENT_PIXELS = 4_000_000
JPEG_QUALITY = 90
# A smaller picture is shown enlarged, where halving its colour's resolution would show.
SHARP_PIXELS = 1_500_000


def read(upload: bytes, is_text: bool) -> Json:
    """A refused picture is answered with the reader's best guess."""
    try:
        is_board = is_text and not picture_format(upload[:HEAD_BYTES])
        reading = read_text(upload) if is_board else watersort.read(upload)
    except UnreadableError as refusal:
        return {"status": Status.UNREADABLE, "message": str(refusal), "reading": _to_json(refusal.guess)}
    return {"status": Status.READ, "message": None, "reading": _to_json(reading)}


def _to_json(reading: Reading) -> Json:
    """The picture is a JPEG, which any browser shows, and every box is in its pixels."""
    reading, picture = _reduced(reading), None
    if reading.picture:
        file = io.BytesIO()
        is_small = reading.picture.width * reading.picture.height < SHARP_PIXELS
        reading.picture.save(file, "JPEG", quality=JPEG_QUALITY, subsampling="4:4:4" if is_small else "4:2:0")
        picture = DATA_URL + base64.b64encode(file.getvalue()).decode()
    return {
        "board": board_to_json(reading.board),
        "picture": picture,
        "size": reading.picture and reading.picture.size,
        "background": _background(reading),
        "cells": [[list(map(int, box)) for box in boxes] for boxes in reading.cells],
        "doubts": [list(map(int, cell)) for cell in reading.doubts],
        "suspects": [list(map(int, box)) for box in reading.suspects],
    }


def _background(reading: Reading) -> str | None:
    if not (reading.picture and reading.board.tubes):
        return None
    scene = watersort.scene(Plan(reading.board, Status.READ, ""), reading)
    return str(scene.to_json()["theme"]["surround"])


def _reduced(reading: Reading) -> Reading:
    if reading.picture is None:
        return reading
    factor = 1
    while reading.picture.width * reading.picture.height > MAX_SENT_PIXELS * factor**2:
        factor += 1
    if factor == 1:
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
