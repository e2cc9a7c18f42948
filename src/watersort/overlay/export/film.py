"""A plan as frames of one size, one for each pour and then the end, and those as a GIF or an MP4."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image

from watersort.overlay.export.encoding import encode, to_image
from watersort.overlay.export.sheet import joined, sections
from watersort.overlay.export.story import Story
from watersort.overlay.paint import bands
from watersort.overlay.paint.canvas import Pixels
from watersort.puzzle.errors import InputError
from watersort.puzzle.plan import Plan
from watersort.puzzle.reading import Reading

POUR_SECONDS = 1.5
"""How long a pour is shown at speed 1."""
HOLD = 3
"""A frame with more to read, the last or a preface, is shown as long as this many pours."""
MAX_FILM_HEIGHT = 250_000
"""The total height of the frames in `animate` or a GIF, to bound their memory. It fits 200 pours or more."""
H264_REPEATS = 6
"""Frames to a pour: phones' players and editors stumble at under a frame a second. A repeat costs little."""
H264_OPTIONS = {
    "preset": "superfast",
    "tune": "stillimage",
    "profile": "main",
    "crf": "23",
    # FFmpeg converts RGB by BT.601. Unless the file says so, players assume BT.709 and shift the hues.
    "colorspace": "smpte170m",
    "color_primaries": "bt709",
    "color_trc": "iec61966-2-1",
    "color_range": "tv",
}


def animate(plan: Plan, reading: Reading | None = None, *, hint: int | None = None) -> list[Image.Image]:
    """Frames of one size: one for each pour (or the first `hint`), then the board as they leave it.

    The first frame is on the screenshot. With no pours it is the only one, and gives the verdict.
    Frames are palette images, as a GIF's are, which takes a quarter of the memory. A very long plan stops
    early: an MP4 from `render` has all of it.
    """
    story = Story(plan, reading, hint)
    if len(story.pours) > _max_pours(story):
        story = replace(story, hint=_max_pours(story))
    return list(_in_palette(story))


def gif_file(story: Story, speed: float) -> bytes:
    """All frames share one palette, so each stores only what has changed."""
    if len(story.pours) > (most := _max_pours(story)):
        raise InputError(f"a GIF of this board holds at most {most} pours; an MP4 holds any number")
    frames = _in_palette(story)
    durations = [1000 * POUR_SECONDS * length / speed for length in _lengths(story)]
    return encode(next(frames), "GIF", save_all=True, append_images=frames, duration=durations, loop=0)


def mp4_file(story: Story, speed: float) -> bytes:
    """H.264, with its index first so that it plays while it loads. For that FFmpeg needs a real file."""
    import av

    rate = Fraction(speed / POUR_SECONDS).limit_denominator(100) * H264_REPEATS
    with TemporaryDirectory() as folder:
        path = Path(folder, "plan.mp4")
        with av.open(path, "w", container_options={"movflags": "+faststart"}) as file:
            stream, shown = file.add_stream("libx264", rate, H264_OPTIONS), 0
            for pixels, length in zip(_frames(story), _lengths(story), strict=True):
                even = pixels[: len(pixels) // 2 * 2]
                frame = av.VideoFrame.from_ndarray(even, "rgb24").reformat(format="yuv420p")
                if not shown:
                    codec = stream.codec_context
                    codec.width, codec.height, codec.pix_fmt = frame.width, frame.height, "yuv420p"
                for _ in range(length * H264_REPEATS):
                    frame.pts, shown = shown, shown + 1
                    file.mux(stream.encode(frame))
            file.mux(stream.encode())
        return path.read_bytes()


def _frames(story: Story) -> Iterator[Pixels]:
    """Any preface, a frame for each pour, and the end. They are painted one at a time, to save memory."""
    if not story.pours:
        yield joined(*sections(story))
        return
    theme, view, later = story.painter.theme, story.painter.first_in_place, story.painter.later_in_place
    heading, closing = bands.notice(theme, story.opening()), bands.notice(theme, story.closing())
    preface = bands.notice(theme, story.preface_words()) if story.preface else closing

    def framed(panel: Pixels, foot: Pixels) -> Pixels:
        spare = max(len(preface), len(closing)) - len(foot)
        foot = np.pad(foot, ((spare // 2, spare - spare // 2), (0, 0), (0, 0)), "edge")
        return np.concatenate([heading, panel, foot])

    if story.preface:
        yield framed(later.panel(story.plan.board, more=story.preface_marks(later)), preface)
    for board, arrow in zip(story.positions, story.lone_arrows(later.stage), strict=False):
        yield framed(view.panel(board, [arrow]), bands.caption(theme, view.liquids, [arrow.step]))
        view = later
    yield framed(later.panel(story.positions[-1], more=story.end_marks(later)), closing)


def _lengths(story: Story) -> list[int]:
    """For how many pours' time each frame is shown."""
    has_preface = bool(story.pours and story.preface)
    return [HOLD] * has_preface + [1] * len(story.pours) + [HOLD]


def _in_palette(story: Story) -> Iterator[Image.Image]:
    palette = story.palette(story.painter.first_in_place, story.painter.later_in_place)
    return (to_image(frame, palette) for frame in _frames(story))


def _max_pours(story: Story) -> int:
    """How many pours' frames may be in memory at once."""
    return MAX_FILM_HEIGHT // story.painter.later_in_place.stage.height
