import numpy as np
import pytest

from tests.vision.stages import Stages, plain_shot
from watersort.vision.air import possible_air
from watersort.vision.cells import are_balls
from watersort.vision.colours import can_fill, evenly_lit, group_colours, perceived, settled
from watersort.vision.glyphs import find_hidden, motifs

RED, GREEN, BLUE = (50, 60, 40), (60, -50, 45), (35, 20, -60)


@pytest.mark.parametrize(
    "traits",
    [
        *({"capacity": capacity} for capacity in (2, 3, 4, 6, 8)),
        {"balls": True, "capacity": 5, "moment": "finished"},
        {"hidden": True},
        {"shading": "icons"},
        {"vessel": "goblet"},
        {"tubes": 2, "spare": 1},
    ],
    ids=str,
)
def test_the_grid_has_the_true_unit_and_floor(traits):
    stages = Stages(plain_shot(2, **traits))
    scale, box, cell = stages.canvas.view.scale, stages.shot.board.tubes[0].box, stages.shot.cells[0][0]
    assert stages.grid.unit == pytest.approx(cell.height * scale, rel=0.06)
    assert stages.grid.floor == pytest.approx((box.y + box.height - cell.y - cell.height) * scale, abs=4)


@pytest.mark.parametrize("background", ["flat", "gradient", "wood", "photo", "wallpaper"])
@pytest.mark.parametrize("vessel", ["tube", "bar"])
def test_the_likeliest_air_is_the_true_air(background, vessel):
    stages = Stages(plain_shot(moment="playing", background=background, vessel=vessel))
    air = next(possible_air(stages.cells, np.full((8, 3), np.nan)))
    assert (air.cells == (stages.truth == "0")).all()


@pytest.mark.parametrize(
    "traits", [{"hidden": True}, {"hidden": True, "balls": True}, {"shading": "icons"}], ids=str
)
def test_question_marks_are_hidden_cells_and_icons_are_not(traits):
    stages = Stages(plain_shot(**traits))
    filled = stages.truth != "0"
    assert (find_hidden(stages.cells.only(filled)) == (stages.truth[filled] == "?")).all()


@pytest.mark.parametrize("balls", [True, False])
@pytest.mark.parametrize("shading", ["flat", "glossy", "icons"])
def test_balls_are_told_from_liquid(balls, shading):
    stages = Stages(plain_shot(balls=balls, shading=shading))
    air = stages.truth == "0"
    assert are_balls(stages.cells.only(~air), stages.cells.only(air)) is balls


@pytest.mark.parametrize(("shading", "has_motifs"), [("flat", False), ("icons", True), ("patterns", True)])
def test_only_decorated_liquids_have_motifs(shading, has_motifs):
    stages = Stages(plain_shot(shading=shading))
    assert bool(motifs(stages.cells.only(stages.truth != "0")).size) is has_motifs


@pytest.mark.parametrize(
    ("counts", "capacities", "hidden", "possible"),
    [
        ([4, 4], [4, 4, 4], 0, True),
        ([8, 4], [4, 4, 4, 4], 0, True),
        ([5, 3], [4, 4, 4], 0, False),
        ([4, 4], [4, 4], 0, False),
        ([7, 5], [3, 4, 5, 4], 0, True),
        ([5, 5], [3, 4, 5, 6], 0, False),
        ([1, 3], [4, 4, 4], 4, True),
        ([1, 1, 1], [4, 4, 4], 5, False),
    ],
)
def test_counts_must_fill_whole_tubes_and_leave_room(counts, capacities, hidden, possible):
    assert can_fill(counts, capacities, hidden) is possible


def grouped(colours, capacities, hidden=0):
    points = perceived(np.array(colours, np.float32))
    level = np.arange(len(colours)) % 4
    return group_colours(points, np.arange(len(colours)) // 4 + level, level, capacities, hidden)


def test_the_counts_part_two_near_colours():
    groups = settled(grouped([RED] * 4 + [(54, 60, 40)] * 4 + [BLUE] * 4, [4] * 4))
    assert [len(set(groups.labels[start : start + 4])) for start in (0, 4, 8)] == [1, 1, 1]
    assert len(set(groups.labels)) == 3


def test_one_colour_may_fill_two_tubes():
    assert sorted(grouped([RED] * 8 + [BLUE] * 4, [4] * 4).counts) == [4, 8]


def test_a_darker_bottom_level_makes_no_further_colour():
    assert grouped([(46, 60, 40), RED, RED, RED] * 4 + [BLUE] * 4, [4] * 6).counts.max() == 16


def test_unlike_colours_are_not_merged_to_make_the_counts_agree():
    assert grouped([RED] * 5 + [GREEN] * 3 + [BLUE] * 4, [4] * 4) is None


def test_near_colours_that_no_count_can_bear_out_are_left_undecided():
    assert grouped([RED, BLUE, GREEN, BLUE, (56, 60, 40)], [4] * 5, hidden=11) is None


def test_the_shade_on_one_level_is_undone():
    lab = np.array([RED, GREEN, BLUE, GREEN, BLUE, RED, BLUE, RED, GREEN], np.float32)
    level = np.arange(9) % 3
    shaded = lab * np.where(level == 2, 0.5, 1)[:, None]
    assert np.abs(evenly_lit(shaded, level) - lab).max() < 2
