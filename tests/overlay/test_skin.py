"""Later positions in the game's own look, against what the game itself draws."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import ImageDraw

from tests.overlay.boards import shot, solved, without_skin
from tests.overlay.pixels import check_tubes, count
from tools.benchmarks.looks import later_pairs, reads_back, wrong_share
from watersort import Tube, read, solve
from watersort.overlay import draw_position
from watersort.overlay.paint.painter import Painter

PLAINLY = {"background": "flat", "shading": "flat", "vessel": "tube", "corks": False}
LOOKS = [
    {},
    {"shading": "glossy", "vessel": "bottle"},
    {"shading": "cylindrical", "glass": "tinted"},
    {"shading": "icons"},
    {"shading": "glossy", "balls": True},
    {"hidden": True},
    {"jpeg": 70},
]


def halfway(plan):
    return plan.board.after(plan.pours[: len(plan.pours) // 2 + 1])


@pytest.mark.parametrize("traits", LOOKS, ids=str)
def test_a_later_position_looks_as_the_game_draws_it(traits):
    plan, reading = solved(3, **PLAINLY | traits)
    real = shot(3, **PLAINLY | traits).game.draw(halfway(plan)).reading
    assert Painter(plan.board, reading).skin
    assert wrong_share(reading, real) < min(0.05, wrong_share(without_skin(reading), real) / 2)


@pytest.mark.slow
@pytest.mark.parametrize(("run", "start"), [("sequence-a", "01.png"), ("sequence-b", "03.png")])
def test_a_real_game_is_drawn_as_its_later_screenshot(shared, run, start):
    """The second has no empty tube, and hidden units of nearly the background's colour."""
    first, second = (read(shared / "new-games" / run / name) for name in (start, "06.png"))
    ((earlier, later),) = later_pairs([first, second])
    assert Painter(later.board, earlier).skin
    assert wrong_share(earlier, later) < 0.05


@pytest.mark.slow
@pytest.mark.parametrize("name", ["white-slot-balls/01", "magic-sort/01", "photo-classic-dark/01"])
def test_a_real_game_that_is_hard_to_copy_keeps_its_look_and_reads_back(shared, name):
    """Few colours at one level; a caption over curved layers; uneven light."""
    reading = read(next((shared / "new-games").glob(f"{name}.*")))
    assert Painter(reading.board, reading).skin
    assert reads_back(halfway(solve(reading.board)), reading)


def test_a_caption_across_the_tubes_is_in_no_later_position():
    plan, reading = solved(3, **PLAINLY)
    picture, (_, y, width, height) = reading.picture.copy(), reading.board.tubes[0].box
    ImageDraw.Draw(picture).text((0, y + 0.7 * height), "LEVEL 29", "#ff00fe", font_size=2 * width)
    reading = replace(reading, picture=picture)
    assert Painter(plan.board, reading).skin
    assert count(draw_position(plan.board, reading), (255, 0, 254), 30) > 1000
    assert not count(draw_position(halfway(plan), reading), (255, 0, 254), 40)


def test_a_look_that_the_tubes_do_not_share_is_not_used():
    plan, reading = solved(3, **PLAINLY)
    picture = reading.picture.copy()
    for turn, (x, y, width, height) in enumerate(cell for cells in reading.cells for cell in cells):
        left = x + turn % 3 * width // 3
        ImageDraw.Draw(picture).rectangle((left, y, left + width // 3, y + height), "white")
    assert Painter(plan.board, replace(reading, picture=picture)).skin is None


def test_a_short_tube_is_cut_from_the_games_own():
    plan, reading = solved(3, **PLAINLY)
    one, other, *_ = plan.board.colours
    board = replace(plan.board, tubes=(*plan.board.tubes, Tube(1, [one]), Tube(3, [one, other])))
    painter = Painter(board, reading, extra_tubes=2)
    assert painter.skin
    check_tubes(painter.later.position(board), painter.later.stage, board, 20)


def test_a_photo_is_drawn_on_its_straightened_board():
    plan, upright = solved(3, **PLAINLY)
    tubes = tuple(replace(tube, box=tube.box._replace(y=tube.box.y + 9)) for tube in upright.board.tubes)
    board = replace(upright.board, tubes=tubes)
    photo = replace(upright, board=board, picture=upright.picture.rotate(8), straightened=upright)
    drawn, wanted = (draw_position(r.board.after(plan.pours[:3]), r) for r in (photo, upright))
    assert np.array_equal(drawn, wanted)


def test_glass_that_is_too_faint_to_see_is_not_copied(shared):
    reading = read(shared / "new-games/zen-pattern-balls/01.png")
    assert Painter(reading.board, reading).skin is None
