"""Pictures as the bytes of a file."""

import io
import struct
from collections.abc import Mapping, Sequence

import numpy as np
from isal import isal_zlib
from PIL import Image

FRAME_MS, LAST_FRAME_MS = 1500, 4000
STRIP = 64
"""Rows packed at a time: few enough to stay in the processor's cache."""


def encode_png(image: Image.Image, text: Mapping[str, str] | None = None) -> bytes:
    """An RGB picture as a PNG. `text` (Latin-1) gives its text chunks, which come before the pixels.

    Pillow tries every filter on every row, which takes longer than drawing the sheet. A sheet is mostly flat
    colour and packs as well with none.
    """
    if image.mode != "RGB":
        raise ValueError(f"the picture must be RGB, not {image.mode}")
    width, height = image.size
    packer, packed = isal_zlib.compressobj(1), []
    rows = np.zeros((STRIP, 1 + 3 * width), np.uint8)  # a row starts with its filter: 0, none
    for top in range(0, height, STRIP):
        count = min(STRIP, height - top)
        strip = image.crop((0, top, width, top + count)).tobytes()
        rows[:count, 1:] = np.frombuffer(strip, np.uint8).reshape(count, -1)
        packed.append(packer.compress(rows[:count].data))
    chunks = [
        b"IHDR" + struct.pack(">II5B", width, height, 8, 2, 0, 0, 0),  # 8 bits a channel, RGB
        *(f"tEXt{key}\0{value}".encode("latin-1") for key, value in (text or {}).items()),
        b"".join([b"IDAT", *packed, packer.flush()]),
        b"IEND",
    ]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", isal_zlib.crc32(chunk))
        for chunk in chunks
    )


def encode_gif(frames: Sequence[Image.Image], comment: str = "") -> bytes:
    """The frames of `animate` as a looping GIF. `comment` lies within its first 1,024 bytes, if short."""
    first, *rest = frames
    durations = [FRAME_MS] * len(rest) + [LAST_FRAME_MS]
    return encode(
        first,
        "GIF",
        save_all=True,
        append_images=rest,
        duration=durations,
        loop=0,
        comment=comment,
        optimize=False,
    )


def encode(image: Image.Image, kind: str, **options: object) -> bytes:
    """What Pillow saves in this format, with these options."""
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()
