"""Keys, drain arrows, and the position to undo to."""

from itertools import combinations

import numpy as np
import pytest

from tests.overlay.boards import laid, pouring, shot, solved
from tests.overlay.pixels import count, part, rgb_of
from watersort import Board, Rules, Tube, annotate, parse_board, solve
from watersort.formats.forms import Preface
from watersort.overlay import draw_position, render
from watersort.overlay.export.story import Story
from watersort.overlay.paint.painter import Painter
from watersort.overlay.paint.theme import BAD, WARNING

KEYS = [{}, {"opens_with": "red"}, {"opens_with": "blue"}, {"opens_after": 1}, {"opens_after": 2}]
KEYS += [{"only": "red"}, {"only": "blue"}, {"fixed": True}, {"covered": True, "opens_after": 1}]


def with_keys(**keys):
    tubes = Tube(2, ("blue", "red")), Tube(2, ("red",)), Tube(2, ("blue",)), Tube(2, **keys)
    return Board(tubes, colours={"red": "#dd2222", "blue": "#2244dd"})


def test_every_key_has_a_sign_of_its_own():
    pictures = [draw_position(with_keys(**keys)) for keys in KEYS]
    assert all(one != other for one, other in combinations(pictures, 2))


def test_a_padlock_goes_when_its_tube_opens():
    locked, free = (with_keys(**keys) for keys in ({"opens_with": "red"}, {}))
    assert draw_position(locked.after([locked.pour(1, 2)])) == draw_position(free.after([free.pour(1, 2)]))


def test_the_heading_says_what_the_signs_mean(written):
    annotate(solve(with_keys(only="red", fixed=True)))
    assert "Tube 4: takes only red, cannot be poured from." in written.text


def test_a_plan_that_opens_a_cover_rings_it_and_says_how_to_go_on(written):
    plan = solve(with_keys(covered=True, opens_with="red"))
    assert count(np.asarray(annotate(plan))[200:-200], WARNING) > 500
    assert "See what appears in tube 4" in written.text and "new screenshot" in written.text


def test_a_drain_arrow_starts_on_the_bottom_run():
    plan = solve(parse_board("red blue red\nblue red blue\n0 0 0\n0 0 0", Rules.DRAIN))
    done = 0
    for stage, arrows in laid(plan):
        board, done = plan.board.after(plan.pours[:done]), done + len(arrows)
        for arrow in arrows:
            cell = stage.slots[arrow.pour.source - 1].cells[0]
            assert cell.top < arrow.badge.imag < cell.bottom and cell.left < arrow.badge.real < cell.right
            assert board.tubes[arrow.pour.source - 1].layers[0] == arrow.pour.colour
    assert done == len(plan.pours) > 3


@pytest.fixture
def strayed():
    """A plan from the second position, and a screenshot that is one pour further."""
    plan, _ = solved(0)
    back = plan.board.after(plan.pours[:1])
    return pouring(back), shot(0).game.draw(back.after(plan.pours[1:2])).reading, plan.pours[1]


def test_the_position_to_undo_to_rings_the_tubes_that_differ(strayed):
    plan, reading, pour = strayed
    story = Story(plan, reading, preface=Preface("Undo 1 pour"))
    view = story.painter.later
    pixels = story.preface_panel(view)
    edges = [slot.glass._replace(right=slot.glass.left).grown(6) for slot in view.stage.slots]
    ringed = {number for number, edge in enumerate(edges, 1) if count(part(pixels, edge), WARNING) > 200}
    assert ringed == {pour.source, pour.target}
    top = view.cells(pour.source)[len(plan.board.tubes[pour.source - 1].layers) - 1]
    assert count(part(pixels, top), rgb_of(plan.board, pour.colour), 30) > top.width * top.height / 4


def test_the_pour_that_lost_the_level_is_crossed_out(strayed):
    plan, reading, pour = strayed
    view = Painter(plan.board, reading).later
    marked, bare = (Story(plan, reading, preface=Preface("Undo", "", x)) for x in (pour, None))
    assert count(marked.preface_panel(view), BAD) > count(bare.preface_panel(view), BAD) + 500


@pytest.mark.parametrize("form", [{}, {"layout": "card"}, {"format": "gif"}], ids=str)
def test_a_plan_after_an_undo_says_so_and_is_numbered_on(form, written):
    plan = solve(parse_board("red blue\nblue red\n0 0"))
    list(render(plan, done=7, preface=Preface("Undo 2 pours", "then go on"), **form))
    first = plan.pours[0]
    assert "Undo 2 pours Then go on." in written.text
    assert f" 8 {first.source} {first.target} {first.colour}" in written.text
