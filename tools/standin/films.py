"""Recordings of a scripted player."""

import cv2
import numpy as np

from tools.standin.screen import picture
from watersort.follow.recording import Shown

CODECS = {".mp4": "mp4v", ".mov": "mp4v", ".webm": "VP80"}


def film(game, script, rate=12, pause=0.35):
    """The frames of a game in which each item of `script` is done in turn.

    An item is a pour as two tube numbers, seconds to wait, or a function of the game and the time.
    Each tap comes `pause` after the last, or after the game is ready for it.
    """
    frame = 0

    def until(done):
        nonlocal frame
        while not done(frame / rate):
            yield Shown(np.asarray(picture(game, frame / rate)), frame / rate, 0)
            frame += 1

    def wait(seconds):
        return until(lambda now, end=frame / rate + seconds: now >= end)

    def is_free(tubes):
        busy = {index for pouring in game.pourings for index in (pouring.source, pouring.target)}
        return not game.cover_at(frame / rate) and not (busy & tubes if game.habits.overlaps else busy)

    yield from wait(2 * pause)
    for item in script:
        if isinstance(item, tuple):
            source, target = item[0] - 1, item[1] - 1
            for index, needs in ((source, {source}), (target, set())):
                yield from until(lambda _, needs=needs: is_free(needs))
                yield from wait(pause)
                game.touch(index, frame / rate)
        elif callable(item):
            yield from until(lambda _: not game.pourings)
            yield from wait(pause)
            item(game, frame / rate)
        else:
            yield from wait(item)
    yield from until(lambda _: not game.pourings)
    yield from wait(1.2)


def save(frames, path, rate=12):
    """As a video of the kind that the name gives."""
    writer = None
    for shown in frames:
        height, width = shown.rgb.shape[:2]
        codec = cv2.VideoWriter.fourcc(*CODECS[path.suffix])
        writer = writer or cv2.VideoWriter(str(path), cv2.CAP_FFMPEG, codec, rate, (width, height))
        writer.write(cv2.cvtColor(shown.rgb, cv2.COLOR_RGB2BGR))
    writer.release()
    return path
