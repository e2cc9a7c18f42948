from dataclasses import replace

import numpy as np
import pytest
from sklearn.cluster import KMeans

from tests.vision.stages import plain_shot
from tools.benchmarks.reading import judge
from watersort.vision.colours.clusters import group
from watersort.vision.colours.likelihood import Room
from watersort.vision.colours.patches import RADIUS, SIDE
from watersort.vision.colours.samples import describe

CUT_OFF = 1.5
"""The margin, in nats, under which two groupings are too close to call."""
RED, GREEN, BLUE = (50, 60, 40), (60, -50, 45), (35, 20, -60)


def patches(colours):
    return np.tile(np.array(colours, np.float32)[:, None, None], (1, SIDE, SIDE, 1))


def sampled(cells):
    levels = np.arange(len(cells)) % 4
    return describe(cells, levels, 4 - levels, np.zeros(len(cells)), shaded=False)


def legal_groupings(cells, tubes, hidden=0):
    return group(sampled(cells), Room((4,) * tubes, hidden, 0), 12)[1:]


def trusted(cells, tubes, hidden=0):
    """The best legal grouping's labels, if no other comes near it."""
    best, *rivals = legal_groupings(cells, tubes, hidden)
    assert all(rival.cost - best.cost > CUT_OFF for rival in rivals)
    return best.labels.tolist()


def test_the_board_depends_on_k_means(monkeypatch):
    shot = plain_shot()
    assert judge(shot) == ("exact", "")
    fit = KMeans.fit

    def skipped(model, points):
        fit(model, points).labels_[:] = 0
        return model

    monkeypatch.setattr(KMeans, "fit", skipped)
    assert judge(shot)[0] != "exact"


def test_the_counts_part_two_near_colours():
    assert trusted(patches([RED] * 4 + [(56, 60, 40)] * 4 + [BLUE] * 4), 4) == [0] * 4 + [1] * 4 + [2] * 4


def test_one_colour_may_fill_two_tubes():
    assert trusted(patches([RED] * 8 + [BLUE] * 4), 4) == [0] * 8 + [1] * 4


def test_a_darker_bottom_level_makes_no_further_colour():
    assert trusted(patches([(47, 60, 40), RED, RED, RED] * 3 + [BLUE] * 4), 6) == [0] * 12 + [1] * 4


def test_the_shade_on_the_top_level_is_undone():
    cells = patches([RED, GREEN, BLUE, RED, GREEN, BLUE, RED, GREEN, BLUE, RED, GREEN, BLUE])
    cells[3::4] *= 0.55
    assert trusted(cells, 4) == [0, 1, 2] * 4


def test_the_counts_give_a_cell_under_glare_to_the_colour_that_lacks_one():
    cells = patches([RED] * 4 + [(61, 60, 40)] + [(74, 60, 40)] * 3 + [BLUE] * 4)
    assert trusted(cells, 4) == [0] * 4 + [1] * 4 + [2] * 4


def test_unlike_colours_are_not_merged_to_make_the_counts_agree():
    assert legal_groupings(patches([RED] * 5 + [GREEN] * 3 + [BLUE] * 4), 4) == []


def test_near_colours_that_no_count_can_bear_out_are_left_undecided():
    best, rival, *_ = legal_groupings(patches([RED, BLUE, GREEN, BLUE, (56, 60, 40)]), 5, hidden=11)
    assert rival.cost - best.cost < CUT_OFF


def test_two_tight_shades_under_glare_are_one_colour_where_no_count_parts_them():
    cells = patches([RED, RED, (54, 60, 40), (54, 60, 40)] + [BLUE] * 3 + [GREEN] * 3)
    glared = [replace(each, glared=True) for each in sampled(cells)]
    best = group(glared, Room((4,) * 7, 10, 0), 12)[1]
    assert best.labels.tolist() == [0] * 4 + [1] * 3 + [2] * 3


def test_icons_part_two_liquids_of_one_colour_wherever_they_sit():
    cells = patches([RED] * 8 + [BLUE] * 4)
    for index, cell in enumerate(cells):
        x = 6 + index % 2
        cell[np.s_[4:12, x : x + 3] if index < 4 else np.s_[x : x + 3, 4:12]] = (95, 0, 0)
    assert trusted(cells, 4) == [0] * 4 + [1] * 4 + [2] * 4


@pytest.mark.parametrize("step", [(0, 1), (0, 2), (2, 2)])
def test_an_icon_that_sits_elsewhere_in_another_row_does_not_split_its_colour(step):
    cells = patches([RED] * 8 + [BLUE] * 4 + [GREEN] * 4)
    for index, cell in enumerate(cells):
        y, x = np.add((4, 4), step if 4 <= index < 8 else 0)
        cell[y : y + 7, x : x + 2] = cell[y : y + 2, x : x + 6] = (95, 0, 0)
    assert trusted(cells, 5) == [0] * 8 + [1] * 4 + [2] * 4


def test_a_large_icon_is_not_taken_for_the_liquid():
    cells = patches([RED] * 4 + [BLUE] * 4)
    cells[:4, RADIUS < 0.78], cells[4:, RADIUS < 0.78] = (5, 0, 0), (95, 0, 0)
    assert sampled(cells)[0].lab == pytest.approx(np.array([RED] * 4 + [BLUE] * 4), abs=1)


@pytest.mark.parametrize("marked", [0, 3])
def test_a_caption_on_a_few_plain_cells_is_no_icon(marked):
    cells = patches([RED] * 8 + [BLUE] * 4)
    cells[:marked, 7:9] = (100, 0, 0)
    assert sampled(cells)[0].points.shape == (12, 3)


def test_a_cell_that_is_mostly_under_a_captions_strokes_keeps_its_colour():
    cells = patches([RED] * 8 + [BLUE] * 4)
    cells[0, :, 1::3], cells[0, :, 2::3] = (100, 0, 0), (80, 25, 15)
    assert sampled(cells)[0].lab[0] == pytest.approx(RED, abs=1)


def test_a_shine_that_every_tube_has_is_no_icon():
    cells = patches([RED, GREEN, BLUE, RED] * 3)
    cells[:, 3:7, 3:7, 0] += 0.6 * (110 - cells[:, 3:7, 3:7, 0])
    assert sampled(cells)[0].points.shape == (12, 3)
