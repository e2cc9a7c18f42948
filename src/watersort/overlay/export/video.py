"""A film as a GIF or an MP4. Frames are encoded as they come, so that a long plan takes no more memory."""

import struct
from collections.abc import Iterable, Iterator
from fractions import Fraction
from importlib.util import find_spec
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np
from PIL import GifImagePlugin, Image

from watersort.overlay.export.film import POUR_SECONDS, Film
from watersort.overlay.paint.canvas import Pixels
from watersort.puzzle.errors import InputError

UNCHANGED = 255
"""The palette's transparent entry, through which the frame before shows."""
H264_REPEATS = 6
"""Frames to a pour: phones' players and editors stumble at under a frame a second. A repeat costs little."""


def film_to_gif(film: Film, speed: float, comment: str) -> bytes:
    """All frames share one palette, so each stores only what has changed."""
    palette = Image.fromarray(film.sample()).quantize(UNCHANGED, Image.Quantize.MAXCOVERAGE, kmeans=2)
    parts: list[bytes] = []
    before = None
    for pixels, length in film:
        frame = Image.fromarray(pixels).quantize(palette=palette, dither=Image.Dither.NONE)
        indices = np.asarray(frame)
        if before is None:
            frame.putpalette(bytes(frame.getpalette() or ()).ljust(3 * 256, b"\0"))
            parts += GifImagePlugin.getheader(frame, info={"loop": 0, "comment": comment, "optimize": False})[
                0
            ]
        else:
            frame = Image.fromarray(np.where(indices == before, np.uint8(UNCHANGED), indices))
        duration = 1000 * POUR_SECONDS * length / speed
        parts += GifImagePlugin.getdata(frame, duration=duration, transparency=UNCHANGED, disposal=1)
        before = indices
    return b"".join([*parts, b";"])


def has_h264() -> bool:
    """Whether the `video` extra is installed. Without it an MP4 holds VP9, which some phones do not play."""
    return find_spec("av") is not None


def film_to_mp4(film: Film, speed: float, comment: str) -> bytes:
    rate = Fraction(speed / POUR_SECONDS).limit_denominator(100)
    # Video has even sides.
    frames = (pixels[: len(pixels) // 2 * 2] for pixels, length in film for _ in range(length))
    with TemporaryDirectory() as folder:
        path = Path(folder, "plan.mp4")
        (_write_h264 if has_h264() else _write_vp9)(path, frames, rate)
        return _for_streaming(path.read_bytes(), comment)


def _write_h264(path: Path, frames: Iterator[Pixels], rate: Fraction) -> None:
    import av

    first = next(frames)
    with av.open(path, "w") as file:
        options = {"preset": "superfast", "tune": "stillimage", "profile": "main", "crf": "23"}
        # FFmpeg converts RGB by BT.601. Unless the file says so, players assume BT.709 and shift the hues.
        options |= {"colorspace": "smpte170m", "color_primaries": "bt709", "color_trc": "iec61966-2-1"}
        options |= {"color_range": "tv"}
        stream = file.add_stream("libx264", rate * H264_REPEATS, options)
        stream.height, stream.width, stream.pix_fmt = len(first), first.shape[1], "yuv420p"
        for index, pixels in enumerate(chain([first], frames)):
            frame = av.VideoFrame.from_ndarray(pixels, "rgb24").reformat(format="yuv420p")
            for repeat in range(H264_REPEATS):
                frame.pts = index * H264_REPEATS + repeat
                file.mux(stream.encode(frame))
        file.mux(stream.encode())


def _write_vp9(path: Path, frames: Iterator[Pixels], rate: Fraction) -> None:
    first = next(frames)
    codec, size = cv2.VideoWriter.fourcc(*"vp09"), (first.shape[1], len(first))
    writer = cv2.VideoWriter(str(path), cv2.CAP_FFMPEG, codec, float(rate), size)
    if not writer.isOpened():
        raise InputError("this OpenCV cannot write video; install PyAV, which can: pip install av")
    for pixels in chain([first], frames):
        writer.write(cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR))
    writer.release()


def _for_streaming(mp4: bytes, comment: str) -> bytes:
    """The comment and the index (`moov`) moved ahead of the frames, so that playing can start at once."""
    boxes = dict(_boxes(mp4))
    index, note = bytearray(boxes[b"moov"]), comment.encode()
    head = boxes[b"ftyp"] + struct.pack(">I4s", 8 + len(note), b"free") + note
    # The table of chunk offsets counts from the start of the file.
    table = index.rindex(b"stco") + 8
    offsets = np.frombuffer(index, ">u4", int.from_bytes(index[table : table + 4]), table + 4)
    offsets += len(head) + len(index) - mp4.index(boxes[b"mdat"])
    return head + index + boxes[b"mdat"]


def _boxes(mp4: bytes) -> Iterable[tuple[bytes, bytes]]:
    start = 0
    while start < len(mp4):
        size, kind = struct.unpack_from(">I4s", mp4, start)
        yield kind, mp4[start : start + size]
        start += size
