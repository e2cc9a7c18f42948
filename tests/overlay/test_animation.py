import io
from dataclasses import replace

import pytest
from PIL import Image, ImageColor, ImageSequence

from tests.overlay.boards import solved, without_skin
from tests.overlay.pixels import check_tubes, count, part, rgb_of
from watersort import animate, parse_board, solve
from watersort.formats.names import to_hex
from watersort.overlay import render
from watersort.overlay.export import film
from watersort.overlay.layout.arrows import lone_arrow
from watersort.overlay.layout.geometry import Rect
from watersort.overlay.layout.stage import set_stage
from watersort.overlay.layout.steps import Step
from watersort.overlay.paint import bands, words
from watersort.overlay.paint.theme import choose_theme

PALETTE_ERROR = 12


def test_the_gif_has_a_frame_for_each_pour_and_ends_on_the_finished_board():
    plan, reading = solved(1)
    # The soft edges of numbers and glass are grey, and would be taken for a grey liquid.
    hues = {name: f"hsv({50 * index},90%,95%)" for index, name in enumerate(plan.board.colours)}
    colours = {name: to_hex(ImageColor.getrgb(hue)) for name, hue in hues.items()}
    plan = replace(plan, board=replace(plan.board, colours=colours))
    gif = Image.open(io.BytesIO(*render(plan, without_skin(reading), format="gif", comment="a comment")))
    assert (gif.n_frames, gif.info["loop"], gif.info["comment"]) == (len(plan.pours) + 1, 0, b"a comment")
    stage = set_stage(plan.board, reading)
    top = len(bands.notice(choose_theme(reading), words.opening(plan, len(plan.pours))))
    for done, frame in enumerate(ImageSequence.Iterator(gif)):
        pixels = frame.convert("RGB").crop((0, top, *frame.size))
        if done:
            check_tubes(pixels, stage, plan.board.after(plan.pours[:done]), PALETTE_ERROR)
        for pour in plan.pours[done : done + 1]:
            head = part(pixels, Rect.around(lone_arrow(stage, Step(done + 1, pour)).head_middle, 6, 6))
            assert count(head, rgb_of(plan.board, pour.colour), PALETTE_ERROR) == 36


def test_a_hint_is_animated_no_further_than_it_goes(written):
    plan, reading = solved(0)
    frames = animate(plan, reading, hint=3)
    assert len(frames) == 4
    assert len({frame.size for frame in frames}) == 1
    assert f"{len(plan.pours) - 3} pours to go" in written.text


def test_a_plan_too_long_to_animate_stops_and_says_so(monkeypatch, written):
    plan, reading = solved(0)
    monkeypatch.setattr(film, "MAX_FILM_HEIGHT", 2 * set_stage(plan.board, reading).height)
    assert len(animate(plan, reading)) == 3
    assert f"{len(plan.pours) - 2} pours to go" in written.text


@pytest.mark.parametrize("text", ["red blue\nblue red", "red red\n0 0"])
def test_a_plan_with_no_pours_is_one_frame(text):
    assert Image.open(io.BytesIO(*render(solve(parse_board(text)), format="gif"))).n_frames == 1
