"""Recordings as phones and browsers save them, and files that are none."""

import os
from fractions import Fraction

import av
import numpy as np
import pytest
from PIL import Image

from tests.samples import SHOT, halved
from watersort import InputError
from watersort.formats.video import MAX_BYTES, frames_of

RED, BLUE = (200, 30, 30), (30, 30, 200)


def pictures(count):
    """Upright, the top is red and the bottom blue. The middle is grey, ten levels lighter in each."""
    for number in range(count):
        rgb = np.random.default_rng(number).integers(0, 255, (96, 64, 3), np.uint8)
        rgb[:16], rgb[32:64], rgb[-16:] = RED, 10 * number % 250, BLUE
        yield rgb


def write(path, times, codec="h264", turns=0, sound=0, **options):
    with av.open(path, "w", options=options) as file:
        file.metadata["title"] = "café"
        stream = file.add_stream(codec, 30, {"x265-params": "log-level=none"} if codec == "hevc" else {})
        stream.codec_context.width, stream.codec_context.height = (96, 64) if turns % 2 else (64, 96)
        stream.codec_context.time_base = Fraction(1, 1000)
        if turns:
            if not hasattr(stream, "set_display_rotation"):
                pytest.skip("this release of av cannot write a rotated video")
            stream.set_display_rotation(-90 * turns)
        audio = file.add_stream("libopus" if codec.startswith("vp") else "aac", 8000) if sound else None
        for rgb, time in zip(pictures(len(times)), times, strict=True):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(np.rot90(rgb, turns)))
            frame.pts, frame.time_base = round(1000 * time), Fraction(1, 1000)
            file.mux(stream.encode(frame))
        file.mux(stream.encode())
        if audio:
            silence = av.AudioFrame.from_ndarray(np.zeros((1, 8000 * sound), np.int16), layout="mono")
            silence.sample_rate, silence.pts = 8000, 0
            file.mux([*audio.encode(silence), *audio.encode()])
    return path


def first_shown(path):
    """When each picture, by number, is first given. Each must be upright."""
    times = {}
    for rgb, time, _ in frames_of(path):
        assert np.allclose([rgb[4, 32], rgb[-4, 32]], [RED, BLUE], atol=25)
        times.setdefault(round(rgb[44:52].mean() / 10), round(time, 2))
    return times


@pytest.mark.parametrize(
    ("name", "codec", "turns"),
    [
        ("android.mp4", "h264", 0),
        ("landscape.mp4", "h264", 1),
        ("iphone.MOV", "hevc", 3),
        ("upside-down.mov", "h264", 2),
        ("browser.webm", "vp8", 0),
        ("запись 7.webm", "vp9", 0),
    ],
)
def test_frames_are_upright_and_keep_their_uneven_times(tmp_path, name, codec, turns):
    times = [0, 0.1, 0.2, 3, 3.1, 3.5, 9]
    assert first_shown(write(tmp_path / name, times, codec, turns)) == dict(enumerate(times))


def test_a_picture_that_stays_is_given_however_soon_it_came(tmp_path):
    assert first_shown(write(tmp_path / "a.mp4", [0, 0.02, 0.04, 0.06, 5]))[3] == 0.06


def test_a_gif_is_known_by_its_content(tmp_path):
    first, *rest = map(Image.fromarray, pictures(3))
    first.save(tmp_path / "clip.mp4", "GIF", save_all=True, append_images=rest, duration=[500, 0, 200])
    assert first_shown(tmp_path / "clip.mp4") == {0: 0, 1: 0.5, 2: 0.6}


@pytest.mark.parametrize(
    ("name", "codec", "times", "sound"),
    [
        ("ends-still.mp4", "h264", [0, 0.5, 1], 8),
        ("ends-still.webm", "vp8", [0, 0.5, 1], 8),
        ("long-still.mp4", "h264", [0, 0.5, 121, 121.5], 122),
    ],
)
def test_a_still_screen_with_sound_is_no_damage(tmp_path, name, codec, times, sound):
    shown = first_shown(write(tmp_path / name, times, codec, sound=sound))
    assert shown == pytest.approx(dict(enumerate(times)), abs=0.15)


def test_a_recording_trimmed_without_encoding_starts_where_it_was_trimmed(tmp_path):
    whole = write(tmp_path / "whole.mp4", np.arange(24) / 4)
    with av.open(whole) as source, av.open(tmp_path / "trimmed.mp4", "w") as trimmed:
        stream = trimmed.add_stream_from_template(source.streams.video[0])
        for packet in filter(lambda packet: packet.size, source.demux()):
            shift = round(4 / packet.time_base)  # what lies before zero goes into an edit list
            packet.pts, packet.dts, packet.stream = packet.pts - shift, packet.dts - shift, stream
            packet.duration = round(0.25 / packet.time_base)  # or an old muxer cuts off the last frame
            trimmed.mux(packet)
    assert first_shown(tmp_path / "trimmed.mp4") == {16 + number: number / 4 for number in range(8)}


def test_a_name_need_not_be_utf8(tmp_path):
    path = write(tmp_path / "a.mp4", [0, 1]).rename(tmp_path / os.fsdecode(b"caf\xe9.mp4"))
    assert first_shown(path) == {0: 0, 1: 1}


def test_a_title_need_not_be_utf8(tmp_path):
    path = write(tmp_path / "a.mp4", [0, 1])
    before, _, after = path.read_bytes().partition("café".encode())
    assert after
    path.write_bytes(before + "cafés".encode("latin-1") + after)
    assert first_shown(path) == {0: 0, 1: 1}


@pytest.mark.parametrize(("name", "codec", "offset"), [("a.mp4", "h264", 40), ("a.webm", "vp8", -4)])
def test_no_frame_comes_from_past_flipped_bytes(tmp_path, name, codec, offset):
    """They are in a picture of the MP4, and in the frame's header in the WebM."""
    path = write(tmp_path / name, np.arange(20) / 2, codec)
    with av.open(path) as video:
        start = next(packet.pos for packet in video.demux() if packet.pts * packet.time_base == 5) + offset
    data = bytearray(path.read_bytes())
    data[start : start + 12] = (byte ^ 0xFF for byte in data[start : start + 12])
    path.write_bytes(data)
    times = []
    with pytest.raises(InputError, match=r"damaged at 0:0[2-5]"):
        times.extend(shown.time for shown in frames_of(path))
    assert 1 < max(times) < 5


def cut(name, codec="h264", **options):
    return lambda folder: halved(write(folder / name, np.arange(40) / 10, codec, **options).read_bytes())


def cut_gif(folder):
    first, *rest = map(Image.fromarray, pictures(5))
    first.save(folder / "a.gif", save_all=True, append_images=rest)
    return halved((folder / "a.gif").read_bytes())


BAD = {
    "empty": (lambda _: b"", "the file is empty"),
    "text": (lambda _: b"#EXTM3U\nnot a video", "not a recording"),
    "screenshot": (lambda _: SHOT.read_bytes(), "a picture, not a recording"),
    "no index": (cut("a.mp4"), "truncated or damaged"),
    "index first": (cut("a.mp4", movflags="faststart"), "truncated or damaged at 0:0[12]"),
    "half a webm": (cut("a.webm", "vp8"), "truncated or damaged at 0:0[12]"),
    "half a gif": (cut_gif, "truncated or damaged"),
    "too long": (lambda folder: write(folder / "a.mp4", [0, 1, 7300]).read_bytes(), "the limit is 2 hours"),
}


@pytest.mark.parametrize(("content", "message"), BAD.values(), ids=BAD)
def test_a_bad_file_gets_its_cause_and_nothing_else(tmp_path, capfd, content, message):
    (tmp_path / "bad").write_bytes(content(tmp_path))
    capfd.readouterr()
    with pytest.raises(InputError, match=message):
        list(frames_of(tmp_path / "bad"))
    assert capfd.readouterr() == ("", "")


def test_the_limits_of_size_come_before_any_frame(tmp_path):
    Image.new("P", (5000, 2500)).save(tmp_path / "wide.gif")
    with write(tmp_path / "large.mp4", [0]).open("ab") as file:
        file.truncate(MAX_BYTES + 1)
    for name, message in (
        ("wide.gif", "the limit is 4K"),
        ("large.mp4", "4 GB"),
        ("none", "cannot be opened"),
    ):
        with pytest.raises(InputError, match=message):
            next(frames_of(tmp_path / name))
