"""The forms to share, opened as their readers would open them."""

import io
from itertools import count as numbers

import av
import numpy as np
import pytest
from PIL import Image, PdfParser

from tests.overlay.boards import pouring, solved
from watersort import Board, InputError, Rules, Tube, parse_board, solve
from watersort.overlay import render
from watersort.overlay.export import sheet, video
from watersort.overlay.paint.lettering import lettering

SMALL_BOARD = "red blue red\nblue red blue\n0 0 0"


def opened(files):
    return [Image.open(io.BytesIO(data)) for data in files]


def shuttle(pours):
    """A plan of any length."""
    board = Board((Tube(4, ("red",)), *[Tube(4)] * 13))
    return pouring(board, *((index % 14 + 1, (index + 1) % 14 + 1) for index in range(pours)))


def check_listed(plan, written):
    for number, pour in zip(numbers(1), plan.pours):
        assert f" {number} {pour.source} {pour.target} {pour.colour}" in written.text
    assert all(piece.whole for piece in written)


@pytest.mark.parametrize("pours", [0, 1, 8, 40, 200])
def test_a_card_holds_the_whole_plan_and_is_at_most_twice_as_long_as_wide(pours, written):
    plan = shuttle(pours)
    (card,) = opened(render(plan, layout="card"))
    assert max(card.size) <= 2 * min(card.size)
    check_listed(plan, written)


def test_a_card_of_forty_pours_keeps_large_digits_in_a_chat(written):
    (card,) = opened(render(shuttle(40), layout="card"))
    for size, weight in {(piece.size, piece.weight) for piece in written}:
        height = (lettering("8", size, weight).max(axis=1) > 127).sum()
        assert height * 1600 / max(card.size) >= 14


def test_pages_have_a_phones_shape_and_all_the_pours(written):
    plan, reading = solved(0)
    pages = opened(render(plan, reading, layout="pages", format="jpg"))
    assert len(pages) > 2 and {(page.format, page.size) for page in pages} == {("JPEG", (720, 1560))}
    assert f"Page {len(pages)} of {len(pages)}" in written.text
    check_listed(plan, written)


def test_a_long_strip_goes_on_in_further_files(written):
    plan = shuttle(24)
    strips = opened(render(plan))
    assert len(strips) > 1 and max(strip.height for strip in strips) <= sheet.MAX_STRIP_HEIGHT
    assert written.text.count("Go on in the next picture") == len(strips) - 1
    assert "Panel 4 of 24" in written.text
    check_listed(plan, written)


def test_a_pdf_holds_the_pages_or_the_card():
    plan = shuttle(5)
    pages, card = (
        PdfParser.PdfParser(buf=next(render(plan, format="pdf", layout=x))) for x in ("strip", "card")
    )
    assert len(pages.pages) == len(list(render(plan, layout="pages"))) > len(card.pages) == 1


@pytest.mark.parametrize(("codec", "speed"), [("h264", 1), ("h264", 4), ("vp9", 0.5)])
def test_a_video_shows_each_pour_for_its_time(codec, speed, monkeypatch):
    monkeypatch.setattr(video, "has_h264", lambda: codec == "h264")
    plan = solve(parse_board(SMALL_BOARD))
    (data,) = render(plan, format="mp4", speed=speed, comment="a comment")
    assert b"a comment" in data[:1024] and data.index(b"moov") < data.index(b"mdat")
    with av.open(io.BytesIO(data)) as file:
        assert file.streams.video[0].codec_context.name == codec
        assert file.duration / av.time_base == pytest.approx((len(plan.pours) + 3) * 1.5 / speed, rel=0.02)
        frames = np.array([frame.to_ndarray(format="gray") for frame in file.decode()], np.int16)
    changes = (np.abs(np.diff(frames, axis=0)) > 60).mean(axis=(1, 2)) > 0.002
    assert changes.sum() == len(plan.pours)


def test_a_gif_takes_a_speed():
    (gif,) = opened(render(solve(parse_board(SMALL_BOARD)), format="gif", speed=2))
    assert gif.info["duration"] == 750


@pytest.mark.parametrize(
    ("options", "words"),
    [({"format": "docx"}, "png, jpg"), ({"layout": "x"}, "card"), ({"speed": 0}, "0.25")],
)
def test_a_form_that_is_not_offered_says_what_is(options, words):
    with pytest.raises(InputError, match=words):
        render(shuttle(1), **options)


@pytest.mark.parametrize("layout", ["strip", "card", "pages"])
def test_without_spoiling_no_form_gives_the_length(layout, written):
    list(render(shuttle(23), layout=layout, spoil=False))
    assert "Now try the rest yourself" in written.text
    assert "23" not in written.text and "22" not in written.text


def test_repeated_moves_of_a_ball_are_one_arrow(written):
    board = parse_board("blue red red red\nred 0 0 0\nblue blue blue 0", Rules.BALLS)
    list(render(pouring(board, (1, 2), (1, 2), (1, 2), (1, 3))))
    assert " 1 1 2 \N{MULTIPLICATION SIGN}3 red" in written.text and " 4 1 3 blue" in written.text
    assert written.text.count("\N{MULTIPLICATION SIGN}3") == 2, "in the caption, and on the arrow"
