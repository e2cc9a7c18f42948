"""A screen recording as a stream of frames, one at a time."""

import os
from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageSequence

from watersort.follow.frame import Pixels
from watersort.formats.files import HEAD_BYTES, picture_format, system_reason
from watersort.formats.picture import DECODING_ERRORS
from watersort.puzzle.errors import InputError

MAX_BYTES = 4_000_000_000
MAX_SECONDS = 2 * 3600
MAX_PIXELS = 4096 * 2304
# A tap and its pour take several times this long, so further frames of a video would show nothing new.
FRAME_INTERVAL = 0.08
# A frame that is shown for longer than this is a still picture, and is given again at its end.
HELD = 0.15
# Browsers show a GIF's frame for a tenth of a second if it asks for a hundredth or less.
GIF_DEFAULT_MS, GIF_SHORTEST_MS = 100, 11

MATROSKA = b"\x1a\x45\xdf\xa3"
QUICKTIME_BOXES = (b"ftyp", b"moov", b"mdat", b"wide", b"free")
DAMAGED = "the recording is truncated or damaged{}. Save or copy it again"


class Shown(NamedTuple):
    rgb: Pixels
    time: float
    progress: float
    """How much of the recording lies before it, from 0 to 1."""


def frames(path: Path) -> Iterator[Shown]:
    """The upright frames of an MP4, MOV, WebM or GIF, known by its content. Raises InputError."""
    last = None
    for shown in _decoded(path):
        if shown.time > MAX_SECONDS:
            raise _too_long()
        if last and shown.time - last.time > HELD:
            yield last._replace(time=shown.time - 0.001)
        yield (last := shown)
    if last is None:
        raise InputError(DAMAGED.format(", or in a codec other than H.264, HEVC, VP8 and VP9"))
    yield last._replace(time=last.time + HELD, progress=1)


def _decoded(path: Path) -> Iterator[Shown]:
    try:
        if not path.is_file():
            path.stat()
            raise InputError("this is not a file; give one recording")
        with path.open("rb") as file:
            head, size = file.read(HEAD_BYTES), path.stat().st_size
            file.seek(0)
            if size > MAX_BYTES:
                raise InputError(f"the recording is too large: the limit is {MAX_BYTES // 10**9} GB. Trim it")
            if picture_format(head) == "GIF":
                yield from _gif_frames(file, size)
            elif picture_format(head):
                raise InputError("this is a picture, not a recording: give it to `watersort solve`")
            elif head.startswith(MATROSKA) or head[4:8] in QUICKTIME_BOXES:
                yield from _video_frames(path)
            else:
                raise InputError(
                    "this is not a recording (MP4, MOV, WebM or GIF)" if head else "the file is empty"
                )
    except OSError as error:
        raise InputError(f"the recording cannot be opened: {system_reason(error)}") from None


def _gif_frames(file: BinaryIO, size: int) -> Iterator[Shown]:
    """By Pillow, which unlike FFmpeg says when a GIF is cut short."""
    time = 0.0
    try:
        for picture in ImageSequence.Iterator(Image.open(file, formats=["GIF"])):
            _check_size(*picture.size)
            yield Shown(np.asarray(picture.convert("RGB")), time, file.tell() / size)
            duration = picture.info.get("duration", 0)
            time += (duration if duration >= GIF_SHORTEST_MS else GIF_DEFAULT_MS) / 1000
    except (*DECODING_ERRORS, Image.DecompressionBombError) as error:
        raise InputError(DAMAGED.format(f" after {clock(time)}")) from error


def _video_frames(path: Path) -> Iterator[Shown]:
    """Only the last frame of each interval is converted: at a variable rate, it may be shown for long."""
    times = _timestamps(path)
    with _opened(path) as video:
        video.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        time, given = 0.0, -np.inf
        while video.grab():
            time = max(time, video.get(cv2.CAP_PROP_POS_MSEC) / 1000)
            following = times.searchsorted(time + 0.001)
            if following == len(times) or times[following] - given > FRAME_INTERVAL:
                given, rgb = time, cv2.cvtColor(video.retrieve()[1], cv2.COLOR_BGR2RGB)
                yield Shown(np.asarray(rgb, np.uint8), time, min(time / max(times[-1], HELD), 1))
    if given >= 0:
        _check_end(time, times[-1])


def _timestamps(path: Path) -> NDArray[np.float64]:
    """The time of each frame, without decoding any, so that a bad file is refused at once."""
    times = array("d")
    with _opened(path, cv2.CAP_PROP_FORMAT, -1) as video:
        _check_size(int(video.get(cv2.CAP_PROP_FRAME_WIDTH)), int(video.get(cv2.CAP_PROP_FRAME_HEIGHT)))
        while video.grab():
            times.append(video.get(cv2.CAP_PROP_POS_MSEC) / 1000)
            if times[-1] > MAX_SECONDS:
                raise _too_long()
        # A browser's WebM declares no length, and the count is then zero or negative.
        count, rate = video.get(cv2.CAP_PROP_FRAME_COUNT), video.get(cv2.CAP_PROP_FPS)
    if not times:
        raise InputError(DAMAGED.format(", or holds no video"))
    if len(times) < count and rate > 0:
        _check_end(max(times), count / rate)
    return np.sort(times)


@contextmanager
def _opened(path: Path, *settings: int) -> Iterator[cv2.VideoCapture]:
    # Both libraries would print their own account of a damaged file.
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    video = cv2.VideoCapture(str(path.resolve()), cv2.CAP_FFMPEG, settings)
    try:
        yield video
    finally:
        video.release()


def _check_end(reached: float, length: float) -> None:
    """The sound may run on a little after the last frame."""
    if reached < 0.95 * length - 0.5:
        raise InputError(DAMAGED.format(f": it stops at {clock(reached)} of {clock(length)}"))


def clock(seconds: float) -> str:
    return f"{int(seconds) // 60}:{int(seconds) % 60:02}"


def _check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise InputError(f"the recording's frames are too large: {width} x {height}; the limit is 4K")


def _too_long() -> InputError:
    return InputError(f"the recording is too long: the limit is {MAX_SECONDS // 3600} hours. Trim it")
