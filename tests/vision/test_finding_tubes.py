import numpy as np
import pytest
from PIL import Image

from tests.vision.stages import Stages, plain_shot
from watersort.vision.tubes.canvas import WIDTH, edge_field
from watersort.vision.tubes.families import find_families, find_shapes
from watersort.vision.tubes.matching import in_company
from watersort.vision.tubes.places import Match, Place
from watersort.vision.tubes.view import OVERVIEW_PIXELS, overview

VESSELS = ["tube", "lipped", "bottle", "flask", "goblet", "box", "bar"]


def test_the_overview_of_a_large_picture_is_small():
    noise = np.random.default_rng(0).integers(0, 255, (54, 96, 3), np.uint8)
    view = overview(Image.fromarray(noise).resize((3840, 2160)), OVERVIEW_PIXELS)
    assert view.rgb[..., 0].size < 1.5 * OVERVIEW_PIXELS
    assert view.box(0, 0, *view.rgb.shape[1::-1]) == (0, 0, 3840, 2160)


def test_the_overview_spends_its_pixels_on_a_small_window():
    desktop = Image.new("RGB", (3000, 2000), "silver")
    desktop.paste("navy", (2000, 900, 2400, 1600))
    view = overview(desktop, OVERVIEW_PIXELS)
    assert view.scale == 1
    assert 1800 < view.left < 2000


def test_light_on_dark_gives_the_same_edges_as_dark_on_light():
    rgb = np.zeros((40, 40, 3), np.uint8)
    rgb[20:, 20:] = 200
    field = edge_field(rgb)
    assert np.allclose(field, edge_field(255 - rgb))
    assert field[30, 20, 0] > 0.8
    assert field[20, 30, 0] < -0.8


@pytest.mark.parametrize("vessel", VESSELS)
def test_the_best_family_is_of_tubes(vessel):
    shot = plain_shot(vessel=vessel)
    view = overview(shot.picture, OVERVIEW_PIXELS)
    family = find_families(view.rgb, find_shapes(view.rgb), 1)[0]
    centres = np.array([(tube.box.x + tube.box.width / 2) for tube in shot.board.tubes])
    width = shot.board.tubes[0].box.width
    assert len(family.boxes) >= 4
    for x, y, across, down in family.boxes:
        box = view.box(x, y, x + across, y + down)
        assert np.abs(centres - box.x - box.width / 2).min() < width / 5


@pytest.mark.parametrize("vessel", VESSELS)
def test_the_outline_is_the_glass_without_the_liquids(vessel):
    stages = Stages(plain_shot(vessel=vessel))
    outline, box = stages.outline, stages.shot.board.tubes[0].box
    assert outline.height == pytest.approx(box.height * WIDTH / box.width, abs=5)
    assert not outline.field[outline.height // 3 : outline.height // 2, 11:-11].any()


@pytest.mark.parametrize(
    "traits",
    [{}, {"stepped": True}, {"short_tube": 2}, {"selected": "raised"}, {"stagger": "zigzag"}, {"tubes": 24}],
    ids=str,
)
def test_every_tube_is_found_at_its_own_height_in_reading_order(traits):
    stages = Stages(plain_shot(**traits))
    found = [stages.canvas.view.box(p.left, p.top, p.right, p.bottom) for p in stages.places]
    true = [tube.box for tube in stages.shot.board.tubes]
    assert len(found) == len(true)
    assert np.abs(np.subtract(found, true)).max() < true[0].width / 4


def test_a_button_as_wide_as_a_tube_is_in_no_row():
    def fit(left, top, height):
        return Match(Place(left, top, WIDTH, height), np.ones((height, 2)), np.ones((height, 2)), 1, 1)

    first, second, short, button = fit(0, 0, 100), fit(40, 0, 100), fit(80, 60, 40), fit(40, 200, 30)
    kept = in_company([button, first, second, short], 100)
    assert [each.place for each in kept] == [first.place, second.place, short.place]
