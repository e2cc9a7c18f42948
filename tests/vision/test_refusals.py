from contextlib import suppress
from dataclasses import replace
from random import Random

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageEnhance

from tests.samples import FIXTURES
from tests.vision.stages import plain_shot, refusal
from tools.benchmarks.reading import judge, same_board
from tools.generator import PLAIN, menu, screenshot
from tools.generator.drawing import write
from tools.generator.obstacles import SLIGHT, TAUGHT, UNTAUGHT, obstruct
from tools.standin import PlayableGame
from tools.standin.screen import picture
from watersort import Cell, UnreadableError, read, solve
from watersort.formats.picture import load_picture
from watersort.puzzle.errors import Reason
from watersort.vision import wording
from watersort.vision.cells.network import USUAL
from watersort.vision.cells.survey import survey
from watersort.vision.reader import gather_looks, read_picture
from watersort.vision.screens import screen_fault
from watersort.vision.tubes.proposals import propose
from watersort.vision.verdict import fitted_model, is_sound


def empty_box(shot):
    return [tube.box for tube in shot.board.tubes if not tube.layers][-1]


@pytest.mark.parametrize("seed", range(6))
def test_a_pen_mark_on_a_hidden_cell_is_not_read_as_liquid(seed):
    assert refusal(plain_shot(seed, hidden=True, spoil="pen").picture).reason is Reason.COVERED


@pytest.mark.parametrize("kind", dict.fromkeys(TAUGHT + SLIGHT + UNTAUGHT), ids=lambda kind: kind.__name__)
def test_an_object_on_a_tube_is_refused_with_the_tubes_number(kind):
    shot = plain_shot()
    box = shot.board.tubes[1].box
    obstruct(Random(1), shot.picture, box, [kind])
    error = refusal(shot.picture)
    assert error.reason is Reason.COVERED
    assert "tube 2" in str(error)
    assert abs(error.guess.suspects[0].x - box.x) < box.width / 2


@pytest.mark.parametrize("index", [0, 3, 7])
def test_a_small_badge_at_a_tubes_mouth_is_refused(index):
    shot = plain_shot()
    x, y, width, _ = shot.board.tubes[index].box
    pen, middle = ImageDraw.Draw(shot.picture), (x + 0.8 * width, y + 0.2 * width)
    pen.circle(middle, 0.3 * width, "#222222", "#ff3333", 2)
    pen.text(middle, "5", "white", anchor="mm", font_size=0.4 * width)
    error = refusal(shot.picture)
    assert (error.reason, f"tube {index + 1}," in str(error)) == (Reason.COVERED, True)


@pytest.mark.parametrize("indexes", [[0], [7], [1, 2]], ids=str)
def test_a_pale_veil_over_whole_tubes_is_refused(indexes):
    shot = plain_shot()
    for x, y, width, height in (shot.board.tubes[index].box for index in indexes):
        ImageDraw.Draw(shot.picture, "RGBA").rectangle((x - 2, y, x + width + 2, y + height), "#dcf0ff6e")
    error = refusal(shot.picture)
    assert error.reason is Reason.COVERED
    assert any(f"tube {index + 1}," in str(error) for index in indexes)


def test_a_ball_that_is_lifted_out_of_its_tube_is_named_as_the_cause():
    played = PlayableGame([plain_shot(balls=True).game])
    played.touch(5, 0)
    error = refusal(picture(played, 1))
    assert (error.reason, "lifted" in str(error)) == (Reason.COUNTS, True)


def test_a_sign_is_not_given_a_colour_that_the_level_has_no_room_for():
    """The frame round an olive sign was read as an orange that no tube holds."""
    assert judge(screenshot(1000259))[0] != "wrong"


def test_the_gap_that_a_false_match_leaves_in_a_row_is_probed():
    """The finder has matched the upper half of the middle tube, as if it stood higher."""
    shot = plain_shot(tubes=3, spare=1)
    proposal = next(iter(propose(shot.picture)))
    feet = proposal.feet[proposal.feet[:, 0].argsort()]
    feet[1, 1] -= proposal.height / 2
    found = survey(shot.picture, replace(proposal, feet=feet, hints=feet[:0]), USUAL)
    assert len(found.vessels) == 3


def test_a_tube_that_passes_for_a_slot_between_two_others_is_not_dropped():
    shot = plain_shot(slot="advert")
    slot, tube = shot.things[-1].box, shot.things[-2].box
    margin = (slot.x - tube.x - slot.width) // 2
    places = [
        (box.x - margin, box.y - 9, box.x + box.width + margin, box.y + box.height + 9)
        for box in (slot, tube)
    ]
    for part, place in zip([shot.picture.crop(place) for place in places], reversed(places), strict=True):
        shot.picture.paste(part, place[:2])
    assert refusal(shot.picture).reason is Reason.COVERED


@pytest.mark.parametrize("degrees", [90, 270])
def test_a_picture_on_its_side_is_refused_with_that_cause(degrees):
    with pytest.raises(UnreadableError, match="on its side") as refused:
        read(plain_shot().picture.rotate(degrees, expand=True))
    assert (refused.value.reason, refused.value.guess.board.tubes) == (Reason.UNSURE, ())


def test_an_upside_down_picture_is_refused():
    assert "upside down" in str(refusal(plain_shot().picture.rotate(180)))


@pytest.mark.parametrize("name", ["classic-balls/03.jpg", "classic-balls/08.jpg", "teal-grid-balls/01.jpeg"])
def test_upside_down_balls_are_refused_though_the_network_alone_is_unsure(shared, name):
    assert "upside down" in str(refusal(load_picture(shared / "screenshots" / name).rotate(180)))


@pytest.mark.parametrize("pours", [0, 3])
def test_two_boards_side_by_side_are_refused(pours):
    shot = plain_shot()
    later = shot.game.draw(shot.board.after(solve(shot.board).pours[:pours])).picture
    pair = Image.fromarray(np.hstack([shot.picture, np.asarray(later)[:, :40], later]))
    assert "side by side" in str(refusal(pair))


@pytest.mark.parametrize("gains", [None, (1, 0.6, 0.25)], ids=["grey", "tinted"])
def test_colours_that_no_count_bears_out_are_not_trusted_through_a_filter(gains):
    picture = plain_shot(hidden=True).picture
    if gains:
        picture = Image.fromarray((np.asarray(picture) * gains).astype(np.uint8))
    assert "grey or deeply tinted" in str(refusal(picture if gains else picture.convert("L").convert("RGB")))


@pytest.mark.parametrize("share", [0.3, 0.6])
def test_a_row_of_empty_tubes_that_the_edge_cuts_is_never_dropped(share):
    shot = plain_shot(tubes=10, spare=5)
    _, y, _, height = empty_box(shot)
    assert all(not tube.layers for tube in shot.board.tubes if tube.box.y == y)
    error = refusal(shot.picture.crop((0, 0, shot.picture.width, y + round(share * height))))
    assert error.reason is Reason.CUT_OFF


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        ("covered", Reason.COVERED),
        ("obstructed", Reason.COVERED),
        ("shrouded", Reason.COVERED),
        ("panel", Reason.COVERED),
        ("faded", Reason.COVERED),
        ("cut", Reason.CUT_OFF),
        ("pouring", Reason.MOVING),
    ],
)
def test_a_spoiled_board_is_refused_with_the_reason(spoil, reason):
    assert refusal(plain_shot(spoil=spoil).picture).reason is reason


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
    assert error.reason is Reason.COUNTS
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


@pytest.mark.parametrize("seed", [1400393, 1400761, 1402325, 1402693])
def test_an_adverts_tube_with_a_faint_play_badge_is_never_planned_with(seed):
    shot = screenshot(seed)
    assert shot.traits.slot == "advert"
    assert judge(shot)[0] != "wrong"


@pytest.mark.parametrize("share_down", [0.25, 0.5, 0.85])
@pytest.mark.parametrize("seed", range(3))
def test_an_empty_tube_with_a_small_tag_is_never_planned_with(seed, share_down):
    shot = plain_shot(seed, dark=True)
    x, y, width, height = empty_box(shot)
    write(ImageDraw.Draw(shot.picture), (x + width / 2, y + share_down * height), "AD", width / 4, "white")
    assert "tube 8 may be locked" in str(refusal(shot.picture))


def test_empty_tubes_that_each_bear_their_number_are_read():
    shot = plain_shot(dark=True)
    for number, tube in enumerate(shot.board.tubes, 1):
        x, y, width, height = tube.box
        write(ImageDraw.Draw(shot.picture), (x + width / 2, y + height / 2), str(number), width / 4, "white")
    assert judge(shot) == ("exact", "")


@pytest.mark.parametrize("seed", [1400262, 1402950, 1403265])
def test_two_liquids_that_differ_only_by_their_icons_are_not_merged(seed):
    assert judge(screenshot(seed))[0] != "wrong"


def test_a_survey_that_is_still_finding_tubes_in_its_last_round_gives_no_board():
    assert judge(screenshot(1800802))[0] != "wrong"


def test_a_unit_that_only_surfaces_show_is_not_guessed():
    """Five units and one of a colour, in tubes whose lowest cell is taller, were read as four and one."""
    shot = plain_shot(tubes=2, spare=1, capacity=6, moment="playing")
    assert "how many units" in str(refusal(shot.picture))


def test_a_tube_full_of_a_dull_colour_is_not_taken_for_an_empty_one():
    """Grey in a tinted bottle on wood. The counts add up without it."""
    shot = plain_shot(0, tubes=9, shading="glossy", vessel="bottle", background="wood")
    pours = solve(shot.board).pours
    position = shot.board.after(pours[: len(pours) // 2 + 1])
    assert any(tube.layers == ("grey",) * 4 for tube in position.tubes)
    assert judge(shot)[0] == "exact"
    assert judge(shot.game.draw(position))[0] != "wrong"


def test_a_tube_that_is_unlike_all_other_air_is_not_trusted_to_be_empty():
    """Tube 6 is full of grey, which the network takes for tinted glass. The counts add up without it."""
    picture = load_picture(FIXTURES / "faults" / "grey-under-a-star.jpg")
    with pytest.raises(UnreadableError, match="tube 6"):
        read_picture(picture, quick=True)
    looks = gather_looks(picture, None, fitted_model())
    assert any(each.margin < 0 and "whether tube 6 is empty" in each.message for each in looks[0].doubts)
    as_empty = [look for look in looks if not look.reading.board.tubes[5].layers]
    assert as_empty and not any(is_sound(look, looks) for look in as_empty)


def test_a_quick_read_takes_the_usual_further_looks_before_it_accepts_a_board():
    unsettled = replace(fitted_model(), settled=1)
    picture = plain_shot().picture
    quick, usual = (gather_looks(picture, None, unsettled, quick=quick) for quick in (True, False))
    assert len(quick) == len(usual) > 1
    assert len(gather_looks(picture, None, replace(unsettled, cut_off=1), quick=True)) == 1


@pytest.mark.parametrize("seed", ["verdict 1 968", "verdict 1 1001", "verdict 1 3922"])
def test_a_liquid_that_looks_like_air_is_not_guessed_where_the_counts_cannot_check_it(seed):
    assert judge(screenshot(seed))[0] != "wrong"


@pytest.mark.parametrize("seed", [1900451, 1900938, 1901581, 1902405, 1902710, 1903088])
def test_a_grey_unit_is_not_taken_for_hidden_where_another_just_like_it_shows(seed):
    assert judge(screenshot(seed))[0] != "wrong"


@pytest.mark.parametrize("seed", [1902396, 1902959])
def test_cells_that_look_the_same_are_not_given_two_colours_where_the_counts_allow_it(seed):
    assert judge(screenshot(seed))[0] != "wrong"


@pytest.mark.parametrize("seed", ["verdict 1 1042", "verdict 1 2339", 1002823, 1002914, 1005395])
def test_a_short_tube_under_a_cover_does_not_get_the_usual_capacity(seed):
    assert "shorter than the others" in str(refusal(screenshot(seed).picture))


def test_a_pour_in_progress_is_refused():
    shot = plain_shot()
    x, y, width, height = empty_box(shot)
    ImageDraw.Draw(shot.picture).line((x + width / 2, y - width, x + width / 2, y + height - 9), "red", 6)
    assert "when the tubes are still" in str(refusal(shot.picture))


def test_a_board_dimmed_under_a_dialog_is_refused():
    assert "dimmed" in str(refusal(ImageEnhance.Brightness(plain_shot().picture).enhance(0.2)))


def test_a_small_dialog_with_text_is_noticed_where_it_touches_half_of_the_tubes_in_sight():
    shot = screenshot(0, **PLAIN | {"tubes": 6, "screen": (1200, 900), "dark": True, "background": "flat"})
    whole = survey(shot.picture, next(propose(shot.picture)), USUAL)
    (row,) = whole.rows
    dimmed = ImageEnhance.Brightness(whole.picture).enhance(0.5)
    left, right, foot = row[1].axis + 0.4 * whole.width, row[4].axis - 0.4 * whole.width, row[0].foot
    pen = ImageDraw.Draw(dimmed)
    pen.rectangle((left, foot - whole.height, right, foot), "white")
    for share in (0.3, 0.6):
        pen.text((left + 5, foot - share * whole.height), "Well sorted! " * 2, "black", font_size=14)
    in_sight = replace(whole, picture=dimmed, rows=[row[:2] + row[4:]])
    assert screen_fault(in_sight, shot.board) == (Reason.COVERED, wording.DIALOG)


def test_a_menu_has_no_board():
    tiles = Image.new("RGB", (540, 1170), "#20243a")
    pen = ImageDraw.Draw(tiles)
    for number in range(12):
        x, y = 70 + number % 3 * 150, 250 + number // 3 * 170
        pen.rounded_rectangle((x, y, x + 100, y + 120), 16, ["#e6b422", "#3c9a5f", "#555b70"][number // 4])
        pen.text((x + 50, y + 60), str(number + 1), "white", anchor="mm", font_size=50)
    error = refusal(tiles)
    assert "no tubes found" in str(error)
    assert error.reason is Reason.NO_BOARD
    assert error.guess.board.tubes == ()


@pytest.mark.parametrize("seed", range(4))
def test_a_generated_menu_has_no_board(seed):
    assert refusal(menu(seed)[0]).reason is Reason.NO_BOARD


@pytest.mark.parametrize("size", [(1, 1), (2, 900), (900, 2), (40, 40), (700, 700)])
@pytest.mark.parametrize("grain", [1, 9, 30])
def test_noise_of_any_size_is_refused(size, grain):
    blocks = np.random.default_rng(grain).integers(
        0, 255, (size[1] // grain // 3 + 1, size[0] // grain + 1, 3)
    )
    assert str(refusal(Image.fromarray(blocks.astype(np.uint8)).resize(size, Image.Resampling.NEAREST)))


@pytest.mark.parametrize(
    "name",
    ["screenshots/small-glossy/01.png", "new-games/magic-sort/01.webp", "new-games/magic-sort/21.webp"],
)
def test_near_colours_of_liquids_or_of_signs_are_not_merged(shared, name):
    """With their channels rotated, the first two have a blue near a violet, and the third, near signs."""
    picture = load_picture(shared / name)
    truth = read_picture(picture).board
    with suppress(UnreadableError):
        assert same_board(read_picture(Image.merge("RGB", [*map(picture.getchannel, "GBR")])).board, truth)
