"""Later positions in the game's own look, against what the game itself draws."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import ImageDraw

from tests.overlay.boards import shot, solved, without_skin
from tests.overlay.pixels import part
from tools.benchmarks.looks import later_pairs, reads_back, wrong_share
from watersort import read, solve
from watersort.overlay import draw_position, pieces
from watersort.overlay.layout.geometry import Rect
from watersort.overlay.paint.painter import Painter

PLAINLY = {"background": "flat", "shading": "flat", "vessel": "tube", "corks": False}
ICONS = {"shading": "icons"}
LOOKS = [
    {},
    {"shading": "glossy", "vessel": "bottle", "background": "wood"},
    {"shading": "cylindrical", "glass": "tinted", "background": "gradient"},
    ICONS,
    {"shading": "glossy", "balls": True},
    {"hidden": True},
    {"depth": True},
    {"curtains": 2},
    {"jpeg": 70},
]


def halfway(plan):
    return plan.board.after(plan.pours[: len(plan.pours) // 2 + 1])


@pytest.mark.parametrize(
    ("seed", "traits"), [(0 if traits is ICONS else 3, traits) for traits in LOOKS] + [(0, {})], ids=str
)
def test_a_later_position_looks_as_the_game_draws_it(seed, traits):
    """Seed 0 has gaps between its units. Seed 3 would bend its icons by waves that nothing foretells."""
    plan, reading = solved(seed, **PLAINLY | traits)
    real = shot(seed, **PLAINLY | traits).game.draw(halfway(plan)).reading
    assert Painter(plan.board, reading).has_skin
    assert wrong_share(reading, real) < 0.03
    assert wrong_share(without_skin(reading), real) > 0.06, "plain tubes must not pass"


def test_waves_and_seams_that_differ_from_tube_to_tube_leave_no_marks_in_a_run():
    plan, reading = solved(3, **PLAINLY | LOOKS[2])
    liquids = shot(3, **PLAINLY | LOOKS[2]).game.liquids
    assert liquids.wave and liquids.seam and not liquids.seams_in_runs
    view, end = Painter(plan.board, reading).close, plan.board.after(plan.pours)
    for slot, tube in zip(view.stage.slots, end.tubes, strict=True):
        if tube.layers:
            run = Rect.bounding(slot.seen[1:3]).grown(-8)
            assert np.ptp(part(view.position(end), run), axis=0).max() < 20


@pytest.mark.parametrize("traits", LOOKS[:5], ids=str)
def test_the_reader_reads_a_drawn_position_back(traits):
    plan, reading = solved(3, **PLAINLY | traits)
    assert reads_back(halfway(plan), reading)


@pytest.mark.parametrize(("run", "start"), [("sequence-a", "01.png"), ("sequence-b", "03.png")])
def test_a_real_game_is_drawn_as_its_later_screenshot(shared, run, start):
    """The second has no empty tube, and hidden units of nearly the background's colour."""
    first, second = (read(shared / "new-games" / run / name) for name in (start, "06.png"))
    ((earlier, later),) = later_pairs([first, second])
    assert Painter(later.board, earlier).has_skin
    assert wrong_share(earlier, later) < 0.01
    assert reads_back(later.board, earlier)


@pytest.mark.parametrize("name", ["white-slot-balls/01", "magic-sort/01", "photo-classic-dark/01"])
def test_a_real_game_that_is_hard_to_copy_keeps_its_look_and_reads_back(shared, name):
    """Few colours at one level; a caption over curved layers; uneven light."""
    reading = read(next((shared / "new-games").glob(f"{name}.*")))
    assert Painter(reading.board, reading).has_skin
    assert reads_back(halfway(solve(reading.board)), reading)


def test_a_look_that_would_leave_liquid_behind_is_not_used():
    plan, reading = solved(3, **PLAINLY)
    picture, tube = reading.picture.copy(), reading.board.tubes[0]
    splash = Rect.of(tube.box)._replace(bottom=reading.cells[0][-1].y)
    ImageDraw.Draw(picture).rectangle(splash, reading.board.colours[tube.layers[-1]])
    assert pieces(plan, reading)["look"] == "game"
    assert pieces(plan, replace(reading, picture=picture))["look"] == "plain"


def test_a_look_that_the_tubes_do_not_share_is_not_used():
    plan, reading = solved(3, **PLAINLY)
    picture = reading.picture.copy()
    for x, y, width, height in reading.cells[2]:
        ImageDraw.Draw(picture).rectangle((x, y, x + width // 3, y + height), "white")
    assert pieces(plan, replace(reading, picture=picture))["look"] == "plain"


def test_with_no_skin_a_position_is_in_plain_tubes():
    plan, reading = solved(3, **PLAINLY)
    plain = draw_position(halfway(plan), reading, plain=True)
    assert (
        draw_position(halfway(plan), without_skin(reading)) == plain != draw_position(halfway(plan), reading)
    )


def test_what_is_round_the_tubes_stays_the_screenshot():
    plan, reading = solved(3, **PLAINLY | LOOKS[1])
    view = Painter(plan.board, reading).close
    changed = (view.position(halfway(plan), dim=False) != view.backdrop).any(axis=2)
    assert changed.any()
    for slot in view.stage.slots:
        left, top, right, bottom = slot.glass.grown(6).rounded()
        changed[top:bottom, left:right] = False
    assert not changed.any()


def test_a_photo_is_drawn_on_its_straightened_board():
    plan, upright = solved(3, **PLAINLY)
    tubes = tuple(replace(tube, box=tube.box._replace(y=tube.box.y + 9)) for tube in upright.board.tubes)
    photo = replace(
        upright,
        board=replace(upright.board, tubes=tubes),
        picture=upright.picture.rotate(8),
        straightened=upright,
    )
    drawn, wanted = draw_position(photo.board.after(plan.pours[:3]), photo), plan.board.after(plan.pours[:3])
    assert np.array_equal(part(drawn, Rect(0, 0, *drawn.size)), draw_position(wanted, upright))
