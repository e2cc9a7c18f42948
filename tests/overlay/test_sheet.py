"""Sheets, judged by their pixels and by the words written on them."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import ImageDraw

from tests.overlay.boards import laid, pouring, shuttle, solved, without_boxes, without_skin
from tests.overlay.pixels import (
    check_tubes,
    colour_in,
    count,
    cut_up,
    number_at,
    on_stage,
    opened,
    part,
    rgb_of,
)
from watersort import (
    HIDDEN,
    Board,
    Cell,
    Guide,
    InputError,
    Plan,
    Reading,
    Rules,
    Status,
    Tube,
    annotate,
    parse_board,
    solve,
)
from watersort.overlay import render
from watersort.overlay.export import sheet
from watersort.overlay.layout.geometry import Rect
from watersort.overlay.layout.stage import WIDTH
from watersort.overlay.paint.lettering import legible, lettering
from watersort.overlay.paint.painter import Painter
from watersort.overlay.paint.theme import BAD, WARNING

FLAT = {"shading": "flat", "corks": False}
SKIN_ERROR = 20
DEAD_END = "red blue\nblue red"
HIDDEN_BOARD = "? ? red\n? ? blue\n0 0 0"
MAGENTA = (255, 0, 254)


def read_back(plan, reading, tolerance):
    *parts, _ = cut_up(plan, reading)
    for pixels, (view, panel) in zip(parts, laid(plan, reading), strict=True):
        pixels, pours = on_stage(pixels, view.stage), [step.pour for step in panel.steps]
        if not view.pictured:
            marks = {tube for pour in pours for tube in (pour.source, pour.target)}
            check_tubes(pixels, view.stage, panel.board, tolerance, marks)
        for arrow in panel.arrows:
            assert [number_at(pixels, badge) for badge in arrow.badges] == list(arrow.step.numbers)
            head = part(pixels, Rect.around(sum(arrow.head) / 3, 8, 8))
            assert count(head, rgb_of(plan.board, arrow.step.pour.colour)) == 64


@pytest.mark.parametrize("traits", [{}, {"tubes": 14}, {"balls": True}, {"screen": (1280, 720)}], ids=str)
def test_every_number_head_and_cell_can_be_read_from_the_finished_file(traits):
    read_back(*solved(1, **FLAT | traits), SKIN_ERROR)


def test_so_can_those_of_plain_tubes():
    plan, reading = solved(1, stepped=True)
    read_back(plan, without_skin(reading), 8)
    read_back(replace(plan, board=without_boxes(plan.board)), None, 8)


def test_the_first_panel_is_the_screenshot_and_later_ones_have_none_of_its_background():
    plan, reading = solved(1, **FLAT)
    picture, (x, y, width, _) = reading.picture.copy(), reading.board.tubes[0].box
    ImageDraw.Draw(picture).rectangle((x + 1.1 * width, y, x + 1.25 * width, y + 3 * width), MAGENTA)
    first, *later = cut_up(plan, replace(reading, picture=picture))
    assert count(first, MAGENTA, 40) > 200 and not any(count(pixels, MAGENTA, 40) for pixels in later)


def test_a_finished_tube_keeps_its_colour_and_the_last_panel_is_the_sorted_board():
    plan = solve(parse_board("yellow orange\norange yellow\nbrown brown\n0 0"))
    first, end = cut_up(plan)
    view = Painter(plan.board, None).later
    assert colour_in(on_stage(first, view.stage), plan.board, view.stage.slots[2].cells[0]) == "brown"
    for name in plan.board.colours:
        rows, columns = np.nonzero((np.abs(end - np.int16(rgb_of(plan.board, name))) <= 8).all(axis=2))
        assert np.ptp(np.quantile(columns, (0.05, 0.95))) < 50 < np.ptp(rows), "it is in one tube"


def test_captions_list_every_pour_by_number_and_tubes(written):
    plan, reading = solved(0)
    annotate(plan, reading)
    assert all(written.lists(n, pour) for n, pour in enumerate(plan.pours, 1))
    assert written.text.count("the fewest possible") == 1 and "That finishes the level" in written.text
    assert all(piece.whole for piece in written)
    for size, weight in {(piece.size, piece.weight) for piece in written}:
        assert (lettering("8", size, weight).max(axis=1) > 127).sum() * 400 / WIDTH >= 10


def test_a_tiny_and_a_huge_screenshot_give_the_same_sheet_but_for_sharpness():
    tiny, huge = (annotate(*solved(2, scale=scale), hint=6) for scale in (0.4, 2))
    assert tiny.width == huge.width == WIDTH
    assert tiny.height == pytest.approx(huge.height, rel=0.1)


@pytest.mark.parametrize("pours", [13, 60])
def test_a_long_plan_is_one_file_that_a_chat_app_takes_as_a_photo(pours):
    (data,) = render(shuttle(pours))
    (image,) = opened([data])
    assert 9000 < sum(image.size) <= 10_000 and len(data) < 2_000_000


def test_a_longer_one_goes_on_in_further_files_or_says_where_it_stops(monkeypatch, written):
    monkeypatch.setattr(sheet, "ONE_FILE", 10)
    images = opened(render(shuttle(22)))
    assert len(images) > 1 and all(image.width == WIDTH and sum(image.size) <= 10_000 for image in images)
    feet = [np.asarray(image.convert("RGB"))[-60:] for image in images]
    assert [count(foot, WARNING) > 100 for foot in feet] == [True] * (len(images) - 1) + [False]
    assert "Go on in the next picture" in written.text
    assert written.lists(22, shuttle(22).pours[-1])
    monkeypatch.setattr(sheet, "MAX_UNSPLIT_HEIGHT", 2500)
    assert annotate(shuttle(22)).height < 3000 and "19 pours to go" in written.text


@pytest.mark.parametrize("pours", [30, 61])
def test_a_sheet_that_may_not_be_split_stays_within_the_size_of_a_webp(monkeypatch, written, pours):
    monkeypatch.setattr(sheet, "ONE_FILE", 10)
    (image,) = opened(render(shuttle(pours), format="webp", split=False))
    assert 15_000 < image.height <= 16_383 and image.width >= sheet.MIN_SCALE * WIDTH - 20
    assert ("pours to go" in written.text) == (pours == 61)


def test_a_hint_shows_its_pours_and_no_others(written):
    plan, reading = solved(0)
    annotate(plan, reading, hint=2)
    assert [written.lists(n, pour) for n, pour in enumerate(plan.pours[:3], 1)] == [True, True, False]
    assert f"{len(plan.pours) - 2} pours to go" in written.text


def test_a_hint_may_be_of_no_pours_or_of_more_than_there_are_but_not_negative():
    plan = solve(parse_board(DEAD_END + "\n0 0"))
    assert annotate(plan, hint=0).height < annotate(plan, hint=1).height
    assert annotate(plan, hint=99) == annotate(plan)
    with pytest.raises(InputError, match="not -1"):
        annotate(plan, hint=-1)


def test_a_dead_end_says_so_over_the_screenshot_and_the_board_as_read(written):
    _, reading = solved(0)
    plan = Plan(reading.board, Status.UNSOLVABLE, "one more empty tube would save it")
    (pixels,) = cut_up(plan, reading)
    assert "This board cannot be solved One more empty tube would save it." in written.text
    assert count(pixels[:100], BAD)
    stage = Painter(plan.board, reading).plain.stage
    check_tubes(on_stage(pixels, stage), stage, plan.board)


@pytest.mark.parametrize(
    ("plan", "heading"),
    [
        (solve(parse_board(DEAD_END)), "This board cannot be solved"),
        (solve(parse_board("red red\n0 0")), "Already finished"),
        (Plan(parse_board(DEAD_END), Status.UNDECIDED, "time ran out"), "No plan yet Time ran out."),
    ],
)
def test_a_plan_with_no_pours_gives_its_verdict_over_the_board(plan, heading, written):
    stage = Painter(plan.board, None).plain.stage
    check_tubes(on_stage(annotate(plan), stage), stage, plan.board)
    assert heading in written.text and "fewest" not in written.text


def test_only_a_proven_plan_claims_the_fewest_moves(written):
    plan = solve(parse_board(DEAD_END + "\n0 0", Rules.BALLS))
    annotate(replace(plan, shortest=False, message="", notes=()))
    assert "3 moves" in written.text and "fewest" not in written.text


def test_a_split_pour_is_dotted_and_explained(written):
    plan = pouring(parse_board("red blue blue\nred red blue\n0 0 0\nred blue 0"), (1, 4))
    ((view, panel),) = laid(plan)
    _, start, end, _ = panel.arrows[0].route.corners
    lane = on_stage(cut_up(plan)[0], view.stage)[int(start.imag), int(start.real) + 30 : int(end.real) - 30]
    assert 0.3 < count(lane, rgb_of(plan.board, "blue")) / len(lane) < 0.8
    assert "At a dotted arrow only part of the colour fits" in written.text


def test_added_tubes_are_framed_in_every_panel(written):
    _, reading = solved(0)
    plan = solve(reading.board, extra_tubes=2)
    for pixels, (view, _) in zip(cut_up(plan, reading), laid(plan, reading), strict=False):
        added = [part(on_stage(pixels, view.stage), slot.glass.grown(5)) for slot in view.stage.slots[9:]]
        assert all(count(tube, WARNING) > 2 * len(tube) for tube in added)
    assert "First add tubes 10 and 11" in written.text


def test_a_partial_plan_says_so_first_and_rings_the_cell_that_will_appear(written):
    plan = pouring(parse_board(HIDDEN_BOARD), (2, 3), status=Status.PARTIAL, reveals=Cell(2, 1))
    annotate(plan)
    assert written[0].text == "Only part of the plan"
    assert all(name in " ".join(piece.text for piece in written[:4]) for name in ("--ask", "watersort serve"))
    assert "See what appears in tube 2" in written.text and "finishes" not in written.text
    stage = Painter(plan.board, None).later.stage
    pixels = on_stage(cut_up(plan)[-1], stage)
    ring = count(part(pixels, stage.slots[1].cells[1].grown(7)), WARNING)
    assert ring == count(pixels[round(stage.bounds[0].top) :], WARNING) > 500


@pytest.mark.parametrize(
    ("guide", "said", "unsaid"),
    [
        (lambda: Guide.start(parse_board(HIDDEN_BOARD)), "answer the question", "--ask"),
        (lambda: Guide.start(parse_board("? ? red\n? ? blue")).add_tube(), "with tube 3 added", "First add"),
        (lambda: Guide.start(parse_board("? a b\n? b 0\na")), "That may finish the level", "finishes"),
    ],
)
def test_a_guides_sheet_speaks_to_a_player_who_is_being_led(guide, said, unsaid, written):
    annotate(guide().advise().plan)
    assert said in written.text and unsaid not in written.text


def test_a_learnt_level_has_its_true_colours_painted_into_its_first_screenshot():
    _, reading = solved(3, hidden=True, curtains=2, **FLAT)
    name = next(iter(reading.board.colours))
    known = (
        tube.with_layers([name] * 2 if tube.covered else [name if x == HIDDEN else x for x in tube.layers])
        for tube in reading.board.tubes
    )
    board = replace(reading.board, tubes=tuple(known))
    view = Painter(board, reading).first
    assert view.pictured and reading.board.has_hidden and reading.board.has_covered
    check_tubes(view.position(board), view.stage, board, SKIN_ERROR)


@pytest.mark.parametrize("keep_boxes", [True, False])
def test_a_tube_with_corrected_colours_is_repainted_on_the_screenshot(keep_boxes):
    _, reading = solved(1, **FLAT)
    tubes = list(reading.board.tubes)
    tubes[2] = tubes[2].with_layers(tubes[3].layers)
    board = replace(reading.board, tubes=tuple(t if keep_boxes else replace(t, box=None) for t in tubes))
    view = Painter(board, reading).first
    pixels = view.position(board)
    check_tubes(pixels, view.stage, board, SKIN_ERROR)
    changed = np.nonzero((pixels != view.backdrop).any(axis=(0, 2)))[0]
    assert view.pictured and np.ptp(changed) < 1.5 * view.stage.slots[2].glass.width


def test_nothing_of_a_tube_in_flight_stays_in_a_corrected_picture():
    plan, reading = solved(1, **FLAT)
    picture, (x, y, width, height) = reading.picture.copy(), reading.board.tubes[0].box
    ImageDraw.Draw(picture).line((x, y + height / 2, x + 3 * width, y - width / 3), MAGENTA, width // 2)
    guess = Reading(replace(reading.board, tubes=reading.board.tubes[1:]), picture, reading.cells[1:])
    plan = replace(plan, board=without_boxes(plan.board))
    assert not count(annotate(plan, guess, hint=3), MAGENTA, 40)


def test_a_lifted_tube_is_put_down_in_a_corrected_picture():
    _, reading = solved(1, **FLAT)
    lifted, other, *rest = reading.board.tubes
    lifted = replace(lifted, box=lifted.box._replace(y=lifted.box.y - lifted.box.width))
    reading = replace(reading, board=replace(reading.board, tubes=(lifted, other, *rest)), cells=())
    corrected = Painter(
        replace(reading.board, tubes=(lifted, other.with_layers(lifted.layers), *rest)), reading
    )
    assert Painter(reading.board, reading).first.pictured
    for view in (corrected.first, corrected.first_in_place):
        assert not view.pictured and len({round(slot.glass.bottom) for slot in view.stage.rows[0]}) == 1


def test_a_board_typed_for_a_picture_with_no_tubes_gets_plain_ones():
    plan = solve(parse_board(DEAD_END + "\n0 0"))
    assert annotate(plan, Reading(Board(()), solved(0)[1].picture)) == annotate(plan)


def test_colours_that_look_alike_are_told_apart_by_a_mark(written):
    colours = {"sky": "#55a3e5", "azure": "#58a6e8", "red": "#c52a23"}
    board = Board((Tube(2, ("azure", "sky")), Tube(2, ("sky", "azure")), Tube(2, ("red",) * 2), Tube(2)))
    annotate(solve(replace(board, colours=colours)))
    assert "•" in {piece.text for piece in written}


TEXTS = [
    "уровень 7",
    "مرحلة 7",
    "第七关",
    "レベル 레벨",
    "स्तर ด่าน",
    "Cấp độ λ",
    "x" * 5000,
    "a\0b\n\udcff",
    "🧪 e\u0301",
]


@pytest.mark.parametrize("text", TEXTS, ids=lambda text: ascii(text[:8]))
def test_a_title_in_any_script_stays_in_the_picture_and_has_no_missing_glyphs(text, written):
    plan = replace(solve(parse_board("red red\n0 0")), message=f"all that is hidden is {text}")
    next(render(plan, title=text))
    assert written[0].text and written[0].text in legible(text) and all(piece.whole for piece in written)
    missing = lettering("?")
    assert not any(np.array_equal(lettering(character), missing) for character in written.text)


def test_a_title_keeps_its_own_script_where_the_typeface_has_it():
    assert [legible(text) for text in ("уровень 7", "שלב", "Ce\u0301 🧪\ufe0f 2")] == [
        "уровень 7",
        "שלב",
        "Cé 2",
    ]


def test_drawing_is_repeatable_and_leaves_the_screenshot_alone():
    plan, reading = solved(0)
    before = reading.picture.copy()
    assert annotate(plan, reading, hint=8) == annotate(plan, reading, hint=8)
    assert reading.picture == before
