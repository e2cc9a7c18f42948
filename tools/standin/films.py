"""Recordings of a scripted player."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TypeAlias

import av
import numpy as np

from tools.standin.game import PlayableGame
from tools.standin.screen import picture
from watersort.formats.video import Shown

Item: TypeAlias = tuple[int, int] | float | Callable[[PlayableGame, float], object]


def film(game: PlayableGame, script: Iterable[Item], rate: int = 12, pause: float = 0.35) -> Iterator[Shown]:
    """The frames of a game in which each item of `script` is done in turn.

    An item is a pour as two tube numbers, seconds to wait, or a function of the game and the time.
    Each tap comes `pause` after the last, or after the game is ready for it.
    """
    frame = 0

    def until(done: Callable[[float], bool]) -> Iterator[Shown]:
        nonlocal frame
        while not done(frame / rate):
            yield Shown(np.asarray(picture(game, frame / rate)), frame / rate, 0)
            frame += 1

    def wait(seconds: float) -> Iterator[Shown]:
        return until(lambda now, end=frame / rate + seconds: now >= end)

    def reach(index: int | None) -> Iterator[Shown]:
        """The pause before a tap. Halfway through it, the pointer comes to this tube, or to a button."""
        end = frame / rate + pause
        yield from wait(pause / 2)
        game.pointed_at = index
        yield from until(lambda now: now >= end)

    def is_free(index: int) -> bool:
        return not game.cover_at(frame / rate) and not game.is_busy(index)

    yield from wait(2 * pause)
    for item in script:
        if isinstance(item, tuple):
            for index in (number - 1 for number in item):
                yield from until(lambda _, index=index: is_free(index))
                yield from reach(index)
                game.touch(index, frame / rate)
        elif callable(item):
            yield from until(lambda _: not game.pourings)
            yield from reach(None)
            item(game, frame / rate)
        else:
            yield from wait(item)
    yield from until(lambda _: not game.pourings)
    yield from wait(1.2)


def save(frames: Iterable[Shown], path: Path, rate: int = 12) -> Path:
    """In H.264, as a phone would."""
    with av.open(path, "w") as file:
        stream = file.add_stream("h264", rate=rate, options={"preset": "veryfast"})
        for number, shown in enumerate(frames):
            if not number:
                stream.codec_context.height, stream.codec_context.width = shown.rgb.shape[:2]
            file.mux(stream.encode(av.VideoFrame.from_ndarray(shown.rgb)))
        file.mux(stream.encode())
    return path
