"""A screen recording as a stream of frames, one at a time."""

from collections.abc import Callable, Iterator
from contextlib import nullcontext
from os import SEEK_END
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageSequence

from watersort.formats.files import HEAD_BYTES, picture_format, system_reason
from watersort.formats.picture import DECODING_ERRORS
from watersort.puzzle.errors import InputError

if TYPE_CHECKING:
    from av import VideoFrame
    from av.container import InputContainer

MAX_BYTES = 4_000_000_000
MAX_SECONDS = 2 * 3600
MAX_FRAME_PIXELS = 4096 * 2304
# A tap and its pour take several times this long, so further frames of a video would show nothing new.
FRAME_INTERVAL = 0.08
# A frame that is shown for more seconds than this is a still picture, and is yielded again when it ends.
HELD = 0.15
# Seconds by which a whole file's packets may fall short of the length that it declares.
LENGTH_TOLERANCE = 1.0
# Browsers show a GIF's frame for a tenth of a second if it asks for a hundredth or less.
GIF_DEFAULT_MS, GIF_SHORTEST_MS = 100, 11

MATROSKA = b"\x1a\x45\xdf\xa3"
QUICKTIME_BOXES = (b"ftyp", b"moov", b"mdat", b"wide", b"free")
# FFmpeg does not check for damage what it probes on opening a file, so it is to probe as little as it can.
NO_READ_AHEAD = {"probesize": "32"}
UNREADABLE = "the recording is truncated or damaged, or holds no video. Save or copy it again"


class Shown(NamedTuple):
    rgb: NDArray[np.uint8]
    time: float
    progress: float
    """How much of the recording lies before it, from 0 to 1."""


def frames_of(
    recording: Path | BinaryIO, on_progress: Callable[[float], None] = lambda share: None
) -> Iterator[Shown]:
    """The upright frames of an MP4, MOV, WebM or GIF, known by its content.

    Raises InputError. For a damaged file, that comes after the last intact frame.
    """
    last = None
    for shown in _decoded(recording):
        _check_length(shown.time)
        if last and shown.time - last.time > HELD:
            yield last._replace(time=shown.time - 0.001)
        yield (last := shown)
        on_progress(shown.progress)
    if last is None:
        raise InputError(UNREADABLE)
    yield last._replace(time=last.time + HELD)
    on_progress(1)


def clock(seconds: float) -> str:
    return f"{int(seconds) // 60}:{int(seconds) % 60:02}"


def _decoded(recording: Path | BinaryIO) -> Iterator[Shown]:
    try:
        if isinstance(recording, Path) and recording.exists() and not recording.is_file():
            raise InputError("this is not a file; give one recording")
        with recording.open("rb") if isinstance(recording, Path) else nullcontext(recording) as file:
            size = file.seek(0, SEEK_END)
            if size > MAX_BYTES:
                raise InputError(f"the recording is too large: the limit is {MAX_BYTES // 10**9} GB. Trim it")
            file.seek(0)
            head = file.read(HEAD_BYTES)
            if picture_format(head) == "GIF":
                yield from _gif_frames(file, size)
            elif picture_format(head):
                raise InputError("this is a picture, not a recording: solve it instead")
            elif head.startswith(MATROSKA) or head[4:8] in QUICKTIME_BOXES:
                yield from _video_frames(file, "matroska" if head.startswith(MATROSKA) else "mov")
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
        raise _damaged(time) from error


def _video_frames(file: BinaryIO, kind: str) -> Iterator[Shown]:
    """One frame for each FRAME_INTERVAL: the last, since at a variable frame rate it may stay for long."""
    from av.video.reformatter import VideoReformatter

    with _opened(file, kind) as video:
        length, is_whole = _intact_length(video)
    converter = VideoReformatter()

    def converted(frame: "VideoFrame", time: float) -> Shown:
        _check_size(frame.width, frame.height)
        rgb = np.rot90(converter.reformat(frame, format="rgb24").to_ndarray(), round(frame.rotation / 90))
        return Shown(np.ascontiguousarray(rgb, np.uint8), time, min(time / max(length, HELD), 1))

    with _opened(file, kind) as video:
        pending, last_yielded = None, -np.inf
        for frame, time in _timed_frames(video):
            if not is_whole and time > length:
                break
            if pending and time - last_yielded > FRAME_INTERVAL:
                last_yielded = pending[1]
                yield converted(*pending)
            pending = frame, time
        if pending:
            yield converted(*pending)
    if not is_whole:
        raise _damaged(length)


def _timed_frames(video: "InputContainer") -> Iterator[tuple["VideoFrame", float]]:
    """Each frame and its time, until one cannot be decoded. FFmpeg would otherwise paint over the damage."""
    from av import FFmpegError

    stream, time = video.streams.video[0], 0.0
    stream.codec_context.options = {"err_detect": "crccheck+bitstream+buffer+explode"}
    stream.codec_context.thread_count = 1  # with more, some errors go unreported
    try:
        for frame in video.decode(stream):
            time = max(time, (frame.time or 0) - _start(video))
            if frame.is_corrupt:
                raise _damaged(time)
            yield frame, time
    except FFmpegError as error:
        raise _damaged(time) from error


def _intact_length(video: "InputContainer") -> tuple[float, bool]:
    """The seconds before the file's packets end or break off, and whether that is all of it.

    Nothing is decoded, so a file that is past a limit is refused at once. The audio counts too, since a
    recorder writes no frames while the screen is still.
    """
    import av

    if not (video.streams.video and (codec := video.streams.video[0].codec_context)):
        raise InputError(UNREADABLE)
    _check_size(codec.width, codec.height)
    # A browser's WebM declares no length.
    declared, reached = (video.duration or 0) / av.time_base, 0.0
    # The Matroska reader skips what is damaged, and tells of that only in FFmpeg's log.
    log_level = av.logging.get_level()
    av.logging.set_level(av.logging.ERROR)
    av.logging.set_skip_repeated(False)
    try:
        with av.logging.Capture() as errors:
            for packet in video.demux():
                if packet.is_corrupt or any("matroska" in source for _, source, _ in errors):
                    return reached, False
                if packet.pts is not None and packet.time_base:
                    end = float((packet.pts + (packet.duration or 0)) * packet.time_base)
                    reached = max(reached, end - _start(video))
                    _check_length(reached)
    except av.FFmpegError:
        return reached, False
    finally:
        av.logging.set_level(log_level)
    return reached, reached + max(_start(video), 0) >= declared - LENGTH_TOLERANCE


def _opened(file: BinaryIO, kind: str) -> "InputContainer":
    """FFmpeg is given an open file of a named kind, so that it takes no name for an address or a playlist."""
    import av

    # A title that is not UTF-8 is an error by default up to PyAV 18. Later releases have no such argument.
    is_strict = int(av.__version__.split(".")[0]) <= 18
    lenient: dict[str, Any] = {"metadata_errors": "ignore"} if is_strict else {}
    file.seek(0)
    try:
        video: InputContainer = av.open(file, "r", format=kind, options=NO_READ_AHEAD, **lenient)
    except av.FFmpegError as error:
        raise InputError(UNREADABLE) from error
    return video


def _start(video: "InputContainer") -> float:
    return (video.start_time or 0) / 1_000_000


def _damaged(time: float) -> InputError:
    return InputError(
        f"the recording is truncated or damaged at {clock(time)}, so there is no verdict on the level "
        "that was being played, nor on any later one. Save or copy it again"
    )


def _check_size(width: int, height: int) -> None:
    if width * height > MAX_FRAME_PIXELS:
        raise InputError(f"the recording's frames are too large: {width} x {height}; the limit is 4K")


def _check_length(seconds: float) -> None:
    if seconds > MAX_SECONDS:
        raise InputError(f"the recording is too long: the limit is {MAX_SECONDS // 3600} hours. Trim it")
