"""Keys, and the position to undo to."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from tests.overlay.boards import pouring, solved
from tests.overlay.pixels import count, on_stage, opened, part
from watersort import HIDDEN, Board, Tube, animate, annotate, explain, parse_board, solve
from watersort.formats.forms import Preface
from watersort.overlay import draw_position, render
from watersort.overlay.paint.painter import Painter
from watersort.overlay.paint.signs import CLAY, PLASTER
from watersort.overlay.paint.theme import BAD, WARNING
from watersort.overlay.paint.views import states_of

KEYS = [{}, {"opens_with": "red"}, {"opens_with": "blue"}, {"opens_after": 1}, {"opens_after": 2}]
KEYS += [{"only": "red"}, {"only": "blue"}, {"fixed": True}, {"covered": True, "opens_after": 1}]
KEYS += [{"opens_beside": (2,)}, {"opens_beside": (2, 4)}, {"covered": True, "opens_beside": (2,)}]


def with_keys(**keys):
    tubes = Tube(2, ("blue", "red")), Tube(2, ("red",)), Tube(2, **keys), Tube(2, ("blue",))
    return Board(tubes, colours={"red": "#dd2222", "blue": "#2244dd"})


def test_every_key_has_a_sign_of_its_own():
    pictures = [draw_position(with_keys(**keys)) for keys in KEYS]
    assert all(one != other for one, other in combinations(pictures, 2))


@pytest.mark.parametrize("keys", [{"opens_with": "red"}, {"opens_beside": (2,)}], ids=str)
def test_a_padlock_goes_when_its_tube_opens(keys):
    locked, free = with_keys(**keys), with_keys()
    assert draw_position(locked.after([locked.pour(1, 2)])) == draw_position(free.after([free.pour(1, 2)]))


def test_clay_and_plaster_are_marked_on_the_screenshot_and_in_every_form():
    plan, reading = solved(0)
    *others, clay, last = reading.board.tubes
    plaster = replace(last, covered=True, opens_beside=(len(others) + 1,))
    board = replace(reading.board, tubes=(*others, replace(clay, fixed=True), plaster))
    plan, reading = pouring(board, (1, len(others) + 1)), replace(reading, board=board)
    images = [*animate(plan, reading), explain(reading), annotate(plan, reading, hint=0)]
    for image in [*images, *opened(render(plan, reading, layout="card"))]:
        assert count(image.convert("RGB"), CLAY) > 400 and count(image.convert("RGB"), PLASTER) > 400


def test_the_sheet_says_what_the_signs_mean(written):
    annotate(solve(with_keys(only="red", fixed=True)))
    assert "Tube 3: takes only red, cannot be poured from." in written.text


def test_a_plan_that_opens_a_cover_rings_it_and_says_how_to_go_on(written):
    plan = solve(with_keys(covered=True, opens_with="red"))
    assert count(np.asarray(annotate(plan))[-180:], WARNING) > 500
    assert "See what appears in tube 3" in written.text and "new screenshot" in written.text


def ringed(plan, reading, preface):
    stage = Painter(plan.board, reading).later.stage
    pixels = on_stage(opened(render(plan, reading, preface=preface))[0].convert("RGB"), stage)
    edges = [slot.glass._replace(right=slot.glass.left - 6).grown(6) for slot in stage.slots]
    return {number for number, edge in enumerate(edges, 1) if count(part(pixels, edge), WARNING) > 200}


def test_the_position_to_undo_to_rings_what_differs_from_the_players_and_not_from_the_screenshot():
    plan, first_screenshot = solved(0)
    back, pour = plan.board.after(plan.pours[:4]), plan.pours[4]
    now = back.after([pour])
    now = replace(now, tubes=[t.with_layers([HIDDEN, *t.layers[1:]]) if t.layers else t for t in now.tubes])
    assert ringed(pouring(back), first_screenshot, Preface("Undo", now=now)) == {pour.source, pour.target}
    assert not ringed(pouring(back), first_screenshot, Preface("Undo"))


def test_the_pour_that_lost_the_level_is_crossed_out():
    plan = pouring(with_keys())
    marked, bare = (
        opened(render(plan, preface=Preface("Undo", "", x)))[0] for x in (plan.board.pour(1, 3), None)
    )
    assert count(marked.convert("RGB"), BAD) > count(bare.convert("RGB"), BAD) + 700


@pytest.mark.parametrize("form", [{}, {"layout": "card"}, {"format": "gif"}], ids=str)
def test_a_plan_after_an_undo_says_so_and_is_numbered_on(form, written):
    plan = solve(parse_board("red blue\nblue red\n0 0"))
    list(render(plan, done=7, preface=Preface("Undo 2 pours", "then go on"), title="Mine", **form))
    assert "Mine" in written.text and "Undo 2 pours Then go on." in written.text
    assert f" 8 {plan.pours[0].source} {plan.pours[0].target}" in written.text


def test_a_short_tube_is_not_ticked_while_its_colour_has_to_move_on():
    board = parse_board("# tubes: lines\nred red 0\nblue blue blue\nred\ngreen green")
    assert [state.finished for state in states_of(board)] == [False, True, False, True]
