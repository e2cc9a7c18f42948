"""Pictures as the bytes of a file."""

import io
import struct
import zlib
from collections.abc import Sequence

import cv2
import numpy as np
from PIL import Image

FRAME_MS, LAST_FRAME_MS = 1500, 4000
PNG_HEADER_BYTES = 33


def encode_png(image: Image.Image, comment: str = "") -> bytes:
    """An RGB picture as a PNG. `comment` (Latin-1) is its "Comment" text, and comes before the pixels.

    A sheet is mostly flat colour, which packs well unfiltered. Pillow cannot be told so, and takes three
    times as long.
    """
    bgr = np.frombuffer(image.tobytes("raw", "BGR"), np.uint8).reshape(image.height, image.width, 3)
    options = [cv2.IMWRITE_PNG_COMPRESSION, 1, cv2.IMWRITE_PNG_FILTER, cv2.IMWRITE_PNG_FILTER_NONE]
    png = cv2.imencode(".png", bgr, options)[1].tobytes()
    if not comment:
        return png
    body = b"tEXtComment\0" + comment.encode("latin-1")
    chunk = struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))
    return png[:PNG_HEADER_BYTES] + chunk + png[PNG_HEADER_BYTES:]


def encode_gif(frames: Sequence[Image.Image], comment: str = "") -> bytes:
    """The frames of `animate` as a looping GIF. `comment` lies within its first 1,024 bytes, if short."""
    first, *rest = (frame.quantize(method=Image.Quantize.FASTOCTREE) for frame in frames)
    file = io.BytesIO()
    durations = [FRAME_MS] * len(rest) + [LAST_FRAME_MS]
    first.save(
        file,
        "GIF",
        save_all=True,
        append_images=rest,
        duration=durations,
        loop=0,
        comment=comment,
        optimize=False,
    )
    return file.getvalue()
