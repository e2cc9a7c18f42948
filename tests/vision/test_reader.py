from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw

import watersort
from tests.follow.games import after, game, level
from tests.solver.hidden.game import Game
from tests.vision.stages import plain_shot
from tools.benchmarks.play import game_for
from tools.benchmarks.reading import judge, same_board
from tools.generator import PLAIN, screenshot
from tools.generator.drawing import write
from tools.standin.screen import picture as screen_of
from watersort import Rules
from watersort.formats.picture import load_picture
from watersort.vision import read_picture
from watersort.vision.cells.layout import row_lines, rows_of

FIXTURES = Path(__file__).parents[2] / "fixtures"


@pytest.mark.parametrize("picture", sorted(FIXTURES.glob("*.png")), ids=lambda path: path.name)
def test_each_fixture_reads_as_its_board(picture):
    assert same_board(watersort.read(picture).board, watersort.read(picture.with_suffix(".txt")).board)


@pytest.mark.parametrize(
    "traits",
    [
        {"tubes": 2, "spare": 1},
        {"tubes": 30},
        {"tubes": 30, "repeats": True},
        {"capacity": 2},
        {"capacity": 8},
        {"stepped": True},
        {"stepped": True, "repeats": True, "balls": True},
        {"short_tube": 2, "moment": "playing"},
        {"moment": "crowded"},
        {"moment": "finished", "corks": True, "confetti": True},
        {"hidden": True, "moment": "playing"},
        {"hidden": True, "balls": True, "shading": "glossy"},
        {"twins": True, "shading": "icons"},
        {"twins": True, "shading": "patterns"},
        {"slot": "padlocked"},
        {"slot": "dashed"},
        {"curtains": 3, "tubes": 11, "hidden": True},
        {"slot": "advert"},
        {"moment": "spread", "tubes": 12, "spare": 3, "hidden": True, "hidden_levels": True},
        {"tall": True},
        {"labels": True, "balls": True},
        {"scraps": True},
        {"moment": "playing", "corks": True, "ticks": True},
        {"selected": "glowing", "vessel": "flask"},
        {"vessel": "goblet", "background": "photo", "window": True},
        {"vessel": "bar", "shading": "grainy", "jpeg": 60},
    ],
    ids=str,
)
def test_every_kind_of_board_is_read(traits):
    traits = {"repeats": traits.get("tubes", 0) > 18} | traits
    assert judge(plain_shot(3, **traits)) == ("exact", "")


DECEPTIVE = {
    "a padlock on a pattern": {"slot": "padlocked", "background": "wallpaper"},
    "a padlock in a goblet": {"slot": "padlocked", "vessel": "goblet"},
    "a padlock in a tube of two": {"slot": "padlocked", "capacity": 2},
    "a glow around balls": {"selected": "glowing", "balls": True},
    "tapering liquid": {"vessel": "pointed"},
    "a faint empty glass that is no slot": {"glass": "faint"},
    "two colours of six units": {"tubes": 3, "spare": 1, "capacity": 6, "moment": "playing"},
    "a caption across bottles, once read as capacity 3": {"caption": True, "vessel": "bottle", "depth": True},
    "balls in opaque slots, once read as capacity 3": {"balls": True, "glass": "opaque", "dark": False},
    "glare on a hidden cell, once read as a colour": {"hidden": True, "photo": True},
    "an empty vessel of another shape, once missed": {"odd_vessel": True},
    "tinted air beside pale liquid": {"glass": "tinted", "dark": False, "tubes": 16, "moment": "playing"},
    "hidden balls on a dark ground": {"hidden": True, "balls": True, "dark": True},
    "bare bars that are nearly touching": {"vessel": "bar", "tubes": 21, "repeats": True},
}


@pytest.mark.parametrize("traits", DECEPTIVE.values(), ids=DECEPTIVE)
def test_deceptive_boards_are_read(traits):
    assert judge(plain_shot(**traits)) == ("exact", "")


@pytest.mark.parametrize(
    ("seed", "traits"),
    [
        pytest.param(
            12, {"depth": True, "vessel": "jar", "dark": True}, id="a surface taken for a neck's cell"
        ),
        pytest.param(
            9, {"shading": "icons", "balls": True, "glass": "tinted", "tubes": 12}, id='an icon like "?"'
        ),
    ],
)
def test_an_error_that_repeats_in_every_tube_counts_once(seed, traits):
    assert judge(plain_shot(seed, **traits)) == ("exact", "")


def glared(picture):
    veil = np.linspace(-20, 70, picture.width).clip(0)[:, None]
    return Image.fromarray((np.asarray(picture) * 0.75 + veil).clip(0, 255).astype(np.uint8))


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_glare_on_one_side_makes_no_new_colour_among_hidden_cells(seed):
    shot = plain_shot(seed, tubes=12, hidden=True)
    assert same_board(read_picture(glared(shot.picture)).board, shot.board)


def test_captions_that_join_two_rows_do_not_give_the_rows_different_capacities():
    picture = load_picture(FIXTURES / "faults" / "captions-join-the-rows.png")
    assert {tube.capacity for tube in read_picture(picture).board.tubes} == {4}
    with suppress(watersort.UnreadableError):
        assert {tube.capacity for tube in read_picture(glared(picture)).board.tubes} == {4}


@pytest.mark.parametrize(
    "seed",
    [900779, 901067, 901191],
    ids=[
        "shade on nearly every cell that shows",
        "grey liquid among grey hidden cells",
        "a grey ball",
    ],
)
def test_hidden_levels_that_the_counts_cannot_check_are_read(seed):
    assert judge(screenshot(seed)) == ("exact", "")


def test_deep_shade_on_the_top_level_makes_no_new_colour_among_hidden_cells():
    shot = screenshot(13, **PLAIN | {"tubes": 7, "hidden": True})
    levels = np.asarray(shot.picture.convert("L"))
    top, bottom = (levels[y + height // 2, x + width // 2] for x, y, width, height in shot.cells[-1][::-3])
    assert top < 0.8 * bottom, "the generator no longer shades this game"
    assert judge(shot) == ("exact", "")


@pytest.mark.parametrize("traits", [{}, {"stepped": True}, {"selected": "raised"}, {"balls": True}], ids=str)
def test_tubes_and_cells_have_their_true_boxes(traits):
    shot = plain_shot(**traits)
    reading, width = read_picture(shot.picture), shot.board.tubes[0].box.width
    boxes = ([tube.box for tube in board.tubes] for board in (reading.board, shot.board))
    assert np.abs(np.subtract(*boxes)).max() < width / 5
    assert np.abs(np.concatenate(reading.cells) - np.concatenate(shot.cells)).max() < width / 6


@pytest.mark.parametrize(("tilt", "perspective"), [(2, 0), (-6, 0), (15, 0), (0, 0.15), (-9, 0.1)])
def test_a_photo_is_straightened_and_its_boxes_stay_in_its_own_pixels(tilt, perspective):
    shot = plain_shot(photo=True, tilt=tilt, perspective=perspective)
    reading = read_picture(shot.picture)
    assert same_board(reading.board, shot.board)
    assert reading.picture is shot.picture
    first, second = (reading.upright.board.tubes[index].box for index in (0, 3))
    assert abs(first.y - second.y) < 0.015 * (second.x - first.x) + 2
    assert reading.upright.picture is not shot.picture


def test_a_curtain_opens_with_the_colour_of_its_sign():
    shot = plain_shot(curtains=2)
    board = read_picture(shot.picture).board
    assert sum(tube.covered for tube in board.tubes) == 2
    assert same_board(board, shot.board)


@pytest.mark.parametrize("vessel", ["tube", "bottle"])
def test_stones_fix_a_tube_and_a_case_opens_beside_its_neighbours_in_the_row(vessel):
    shot = plain_shot(vessel=vessel, tubes=12, spare=3, stones=3, cases=2)
    board = read_picture(shot.picture).board
    assert sum(tube.fixed for tube in board.tubes) == 3
    assert sum(tube.covered and bool(tube.opens_beside) for tube in board.tubes) == 2
    assert same_board(board, shot.board)


def test_the_same_picture_gives_the_same_reading():
    picture = plain_shot(hidden=True, shading="grainy").picture
    assert read_picture(picture) == read_picture(picture)


def test_given_rules_override_the_picture():
    assert read_picture(plain_shot().picture, Rules.BALLS).board.rules is Rules.BALLS


def test_a_shade_that_empty_glass_shows_does_not_split_a_colour_of_a_hidden_level():
    shot = screenshot(13, **PLAIN | {"tubes": 7, "hidden": True})
    game = Game(shot.level)
    game.pour(4, 6)
    assert same_board(read_picture(shot.game.draw(game.view()).picture).board, game.view())


@pytest.mark.parametrize("capacity", [5, 7])
def test_a_badge_on_a_finished_tube_is_not_a_layer(capacity):
    shot = plain_shot(capacity=capacity, tubes=11, corks=True)
    finished = [cells for tube, cells in zip(shot.board.tubes, shot.cells, strict=True) if tube.is_complete]
    assert finished
    for x, y, width, height in (cells[capacity // 2] for cells in finished):
        middle, radius = (x + width / 2, y + height / 2), 0.42 * min(width, height)
        ImageDraw.Draw(shot.picture).circle(middle, radius, "#3ec75a")
        write(ImageDraw.Draw(shot.picture), middle, "v", 1.5 * radius, (0, 0, 0))
    assert judge(shot) == ("exact", "")


@pytest.mark.parametrize(
    "seed",
    [
        pytest.param(70027, id="stones in a liquid's colour are not its air"),
        pytest.param(70054, id="a layer in a narrow neck is no badge"),
    ],
)
def test_the_start_of_a_played_level_is_read(seed):
    look = game_for(seed).look
    assert judge(look.draw(look.start)) == ("exact", "")


def test_short_tubes_that_hang_by_their_mouths_stay_in_their_rows():
    heights = np.array([200.0, 40, 200, 40, 200, 40])
    mouths = np.array([0, 0, 0, 230, 230, 230])
    feet = np.c_[[0, 60, 120, 30, 90, 150], mouths + heights]
    size = np.array([40, 200])
    assert rows_of(row_lines(feet, heights, size), size) == [[0, 1, 2], [3, 4, 5]]


@pytest.mark.parametrize("seed", range(4))
def test_tubes_of_two_are_not_read_on_a_grid_twice_as_fine(seed):
    shot = plain_shot(seed, capacity=2, tubes=10, vessel="bar")
    assert same_board(read_picture(shot.picture, Rules.WATER).board, shot.board)


@pytest.mark.parametrize("order", [(1, 0, 2), (2, 0, 1)])
def test_white_icons_tell_two_pale_liquids_apart(shared, order):
    picture = load_picture(shared / "screenshots/fdroid-icons-dark/04.png")
    pale = Image.merge("RGB", [picture.getchannel(channel) for channel in order])
    assert len(read_picture(pale).board.colours) == 6


def test_an_empty_tube_is_trusted_though_all_other_air_is_just_above_a_bright_surface(shared):
    board = read_picture(load_picture(shared / "store-levels/magic-sort/159.webp")).board
    assert board.tubes[-1].room == 4


def test_no_tube_of_a_hidden_level_is_lost_where_the_finder_matches_every_other_one():
    played = after(game(level(3, hidden=True, tubes=9), pouring="instant"), [(1, 9)])
    assert len(read_picture(screen_of(played, 5)).board.tubes) == 9


def test_every_other_tube_is_not_read_as_a_smaller_level_whose_counts_add_up():
    assert judge(screenshot(1000765)) == ("exact", "")


@pytest.mark.parametrize("seed", [900065, 900085, 900159, 900170])
def test_a_tube_that_the_others_explain_is_not_taken_for_covered(seed):
    assert judge(screenshot(seed)) == ("exact", "")
