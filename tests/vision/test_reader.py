from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageEnhance

import watersort
from tests.vision.stages import plain_shot
from tools.benchmarks.reading import judge, same_board
from tools.generator import screenshot, spoiled
from watersort import Cell, Rules, UnreadableError
from watersort.vision import read_picture

FIXTURES = Path(__file__).parents[2] / "fixtures"
SAMPLE = 50_000  # seeds from here on are kept for the tests; the benchmark and tuning use others


def refusal(picture):
    with pytest.raises(UnreadableError) as caught:
        read_picture(picture)
    return caught.value


def empty_box(shot):
    return [tube.box for tube in shot.board.tubes if not tube.layers][-1]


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
        {"selected": "glowing", "vessel": "flask"},
        {"vessel": "goblet", "background": "photo", "window": True},
        {"vessel": "bar", "shading": "grainy", "jpeg": 60},
    ],
    ids=str,
)
def test_every_kind_of_board_is_read(traits):
    traits = {"repeats": traits.get("tubes", 0) > 18} | traits
    assert judge(plain_shot(3, **traits)) == ("exact", "")


def test_random_games_are_read_and_none_wrongly():
    verdicts = Counter(judge(screenshot(seed))[0] for seed in range(SAMPLE, SAMPLE + 100))
    assert verdicts["wrong"] == 0
    assert verdicts["exact"] >= 98


def test_spoiled_boards_are_never_misread():
    assert [seed for seed in range(SAMPLE, SAMPLE + 60) if judge(spoiled(seed))[0] == "wrong"] == []


@pytest.mark.parametrize(
    "seed",
    [
        pytest.param(7444, id="a padlock on stripes"),
        pytest.param(11247, id="a padlock on dots"),
        pytest.param(8572, id="a padlock in a goblet"),
        pytest.param(7847, id="balls of the glow's colour"),
        pytest.param(12926, id="liquid of the glow's colour"),
        pytest.param(12578, id="tapering liquid"),
        pytest.param(19515, id="a thin empty glass that is not dashed"),
        pytest.param(19043, id="a padlock in a tube of two"),
        pytest.param(7963, id="one colour, six units"),
    ],
)
def test_deceptive_boards_are_read(seed):
    assert judge(screenshot(seed)) == ("exact", "")


@pytest.mark.parametrize(
    ("make", "seed"),
    [
        pytest.param(screenshot, 11096, id="hidden cells of the background's colour"),
        pytest.param(screenshot, 12185, id="bars that merge with their neighbours"),
        pytest.param(screenshot, 13822, id="grey liquid on a grey sky"),
        pytest.param(screenshot, 14151, id="white liquid and tinted air"),
        pytest.param(screenshot, 14205, id="a board that is sorted in part"),
        pytest.param(screenshot, 15134, id="a padlock across two cells"),
        pytest.param(screenshot, 15596, id="one icon sampled in two ways"),
        pytest.param(screenshot, 16032, id="one colour, eight units"),
        pytest.param(screenshot, 16785, id="an open box between two others"),
        pytest.param(screenshot, 17362, id="surfaces that nearly fit a coarser grid"),
        pytest.param(screenshot, 19681, id="hidden balls of the air's colour"),
        pytest.param(screenshot, 19555, id="a short flask's neck that is no dashes"),
        pytest.param(spoiled, 1049, id="a short tube under a card"),
        pytest.param(spoiled, 1683, id="a faded tube among hidden cells"),
        pytest.param(spoiled, 1603, id="a tube cut by a window's frame"),
        pytest.param(spoiled, 1746, id="nothing but corked tubes in sight"),
    ],
)
def test_deceptive_boards_are_not_misread(make, seed):
    assert judge(make(seed))[0] != "wrong"


def test_the_same_picture_gives_the_same_reading():
    picture = screenshot(SAMPLE).picture
    assert read_picture(picture) == read_picture(picture)


def test_given_rules_override_the_picture():
    assert read_picture(plain_shot().picture, Rules.BALLS).board.rules is Rules.BALLS


def test_a_wrong_count_names_the_colours_and_the_cell_to_check():
    shot = plain_shot()
    index = next(index for index, tube in enumerate(shot.board.tubes) if tube.layers)
    other = next(name for name in shot.board.colours if name != shot.board.tubes[index].layers[2])
    red, green, blue = Image.new("RGB", (1, 1), shot.board.colours[other]).getpixel((0, 0))
    x, y, width, height = shot.cells[index][2]
    shot.picture.paste((red, green, abs(blue - 9)), (x, y, x + width, y + height))
    error = refusal(shot.picture)
    assert str(error).startswith("5 ")
    assert " and 3 " in str(error)
    assert str(error).endswith(f"check tube {index + 1}, second from the top")
    assert error.guess.doubts[0] == Cell(index + 1, 2)
    assert len(error.guess.board.tubes) == 8


@pytest.mark.parametrize("part", [(0, 0.5), (0.3, 0.7), (0.5, 1.1)], ids=["head", "middle", "foot"])
@pytest.mark.parametrize("vessel", ["tube", "bottle", "bar"])
def test_a_covered_empty_tube_is_never_dropped(part, vessel):
    shot = plain_shot(vessel=vessel)
    x, y, width, height = empty_box(shot)
    top, bottom = (y - 4 + round(share * height) for share in part)
    shot.picture.paste("#e8452c", (x - 8, top, x + width + 8, bottom))
    error = refusal(shot.picture)
    assert "covers a tube" in str(error)
    assert any(abs(box.x - x) < width / 2 for box in error.guess.suspects)


def test_a_cut_empty_tube_is_never_dropped():
    shot = plain_shot(tubes=5)
    x, _, width, _ = empty_box(shot)
    assert "cut off" in str(refusal(shot.picture.crop((0, 0, x + width // 2, shot.picture.height))))


def test_a_faded_empty_tube_may_be_locked():
    shot = plain_shot()
    x, y, width, height = empty_box(shot)
    corners = (x - 3, y - 3, x + width + 3, y + height + 3)
    glass = shot.picture.crop(corners)
    shot.picture.paste(
        Image.blend(glass, Image.new("RGB", glass.size, glass.getpixel((0, 0))), 0.65), corners
    )
    assert "may be locked" in str(refusal(shot.picture))


def test_a_pour_in_progress_is_refused():
    shot = plain_shot()
    x, y, width, height = empty_box(shot)
    ImageDraw.Draw(shot.picture).line((x + width / 2, y - width, x + width / 2, y + height - 9), "red", 6)
    assert "when the tubes are still" in str(refusal(shot.picture))


def test_a_board_dimmed_under_a_dialog_is_refused():
    assert "dimmed" in str(refusal(ImageEnhance.Brightness(plain_shot().picture).enhance(0.2)))


def test_a_menu_has_no_board():
    menu = Image.new("RGB", (540, 1170), "#20243a")
    pen = ImageDraw.Draw(menu)
    for number in range(12):
        x, y = 70 + number % 3 * 150, 250 + number // 3 * 170
        pen.rounded_rectangle((x, y, x + 100, y + 120), 16, ["#e6b422", "#3c9a5f", "#555b70"][number // 4])
        pen.text((x + 50, y + 60), str(number + 1), "white", anchor="mm", font_size=50)
    error = refusal(menu)
    assert "no tubes found" in str(error)
    assert error.guess.board.tubes == ()


@pytest.mark.parametrize("size", [(1, 1), (2, 900), (900, 2), (40, 40), (700, 700)])
@pytest.mark.parametrize("grain", [1, 9, 30])
def test_noise_of_any_size_is_refused(size, grain):
    blocks = np.random.default_rng(grain).integers(
        0, 255, (size[1] // grain // 3 + 1, size[0] // grain + 1, 3)
    )
    assert str(refusal(Image.fromarray(blocks.astype(np.uint8)).resize(size, Image.Resampling.NEAREST)))
