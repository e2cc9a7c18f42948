"""The arrows as geometry, measured afresh and more finely than the layout measures them."""

import json
from itertools import combinations, pairwise

import numpy as np
import pytest

from tests.overlay.boards import laid_out, pouring, tangle
from watersort import Board, Box, Rules, Tube, solve
from watersort.overlay.layout.arrows import STROKE, lone_arrow
from watersort.overlay.layout.geometry import trace
from watersort.overlay.layout.panels import MOST_ARROWS, fill_panel, panels
from watersort.overlay.layout.stage import WIDTH, redraw, set_stage
from watersort.overlay.layout.steps import Step, steps_of


def inside(points, rect):
    x, y = np.real(points), np.imag(points)
    return (rect.left < x) & (x < rect.right) & (rect.top < y) & (y < rect.bottom)


def distance(points, others):
    return np.abs(np.subtract.outer(points, others)).min()


def rim(corners):
    return np.concatenate([np.linspace(a, b, 20) for a, b in pairwise([*corners, corners[0]])])


def check_arrow(stage, arrow):
    source, target = (stage.slots[tube - 1].glass for tube in (arrow.pour.source, arrow.pour.target))
    line, tail, tip = trace(arrow.path, 2), arrow.path[0][0], arrow.head[1]
    for end, mouth in ((tail, source), (tip, target)):
        assert mouth.left <= end.real <= mouth.right, "an end is beside its tube"
        assert -12 <= end.imag - mouth.top <= 46, "an end is far from its mouth"

    directions = [(cubic[1] - cubic[0], cubic[3] - cubic[2]) for cubic in arrow.path] + [(1j, 1j)]
    assert all(abs(one[3] - other[0]) < 1e-6 for one, other in pairwise(arrow.path)), "a gap"
    assert all(abs(np.angle(other[0] / one[1])) < 1e-6 for one, other in pairwise(directions)), "a kink"

    assert distance(line, arrow.badge) < 2, "the badge is off its line"
    assert distance(rim(arrow.head), arrow.badge) > arrow.radius, "the badge covers its own head"
    assert arrow.radius <= arrow.badge.real <= WIDTH - arrow.radius and arrow.badge.imag >= arrow.radius
    assert line.real.min() > 0 and line.real.max() < WIDTH and line.imag.min() > STROKE
    for slot in stage.slots:
        if slot.glass not in (source, target):
            assert not inside(line, slot.glass.grown(-3)).any(), "a line crosses a tube"
        left, top, right, bottom = slot.label
        label = rim([complex(left, top), complex(right, top), complex(right, bottom), complex(left, bottom)])
        assert distance(label, arrow.badge) > arrow.radius - 1, "a badge covers a tube's number"
        assert not inside(rim(arrow.head), slot.label).any(), "a number covers a head"


def check_pair(one, other):
    assert abs(one.badge - other.badge) > one.radius + other.radius, "a badge covers a badge"
    assert distance(rim(one.head), rim(other.head)) > 2, "two heads touch"
    lines = trace(one.path, 3), trace(other.path, 3)
    for arrow, (neighbour, line) in ((one, (other, lines[1])), (other, (one, lines[0]))):
        assert abs(arrow.badge - arrow.path[0][0]) < 2 * arrow.radius, "a badge has left its mouth"
        assert distance(rim(neighbour.head), arrow.badge) > arrow.radius, "a badge covers a head"
        assert distance(line, arrow.badge) > arrow.radius + STROKE / 2, "a badge covers another line"
        assert distance(line, rim(arrow.head)) > STROKE / 2, "a line crosses a head"
    merged = np.abs(np.subtract.outer(*lines)).min(axis=1) < STROKE
    assert b"\1" * 18 not in merged.tobytes(), "two lines run as one"


def check_panels(first, later, pours):
    steps, groups = steps_of(pours), []
    while (done := sum(map(len, groups))) < len(steps):
        groups.append(fill_panel(later if done else first, steps[done : done + MOST_ARROWS]))
    assert [arrow.step for group in groups for arrow in group] == steps
    for index, group in enumerate(groups):
        for arrow in group:
            check_arrow(later if index else first, arrow)
        for one, other in combinations(group, 2):
            check_pair(one, other)
    return groups


def check_board(board, seed):
    stage = set_stage(board, None)
    pours = tangle(seed, len(board.tubes), 24)
    check_panels(stage, stage, pours[:12])
    check_panels(redraw(stage, board), redraw(stage, board), pours[12:])
    for pour in pours[:4]:
        check_arrow(stage, lone_arrow(stage, Step(7, pour)))


@pytest.mark.parametrize("seed", range(60))
def test_arrows_are_clear_in_any_layout(seed):
    check_board(laid_out(seed), seed)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    "traits",
    [
        {"stagger": "rows"},
        {"stagger": "zigzag"},
        {"stepped": True, "tubes": 11, "capacity": 5},
        {"tubes": 30},
    ],
    ids=str,
)
def test_arrows_are_clear_in_rare_layouts(traits, seed):
    check_board(laid_out(seed, **traits), seed)


@pytest.mark.parametrize("tubes", [2, 3, 5, 6, 14, 22, 33, 60])
def test_arrows_are_clear_on_plain_tubes(tubes):
    check_board(Board((Tube(4),) * tubes), tubes)


def test_arrows_are_clear_in_the_layouts_of_real_games(shared):
    labels = map(json.loads, (shared / "screenshots/labels.jsonl").read_text().splitlines())
    layouts = {
        (label["file"].split("/")[0], len(label["tubes"])): label["tubes"]
        for label in labels
        if label["expect"] == "exact"
    }
    assert len(layouts) > 30
    for seed, tubes in enumerate(layouts.values()):
        check_board(Board(tuple(Tube(tube["capacity"], (), Box(*tube["box"])) for tube in tubes)), seed)


def test_badges_of_three_digits_are_clear_too():
    stage = set_stage(Board((Tube(4),) * 14), None)
    check_panels(stage, stage, tangle(0, 14, 130))


def test_a_panel_has_room_for_about_three_pours_of_a_real_plan():
    pours = groups = 0
    for seed in range(8):
        board = laid_out(seed, tubes=14, capacity=4, balls=False)
        stage, plan = set_stage(board, None), solve(board)
        groups += len(check_panels(stage, redraw(stage, board), plan.pours))
        pours += len(plan.pours)
    assert pours > 200
    assert pours / groups >= 3


@pytest.mark.parametrize(
    ("moves", "sizes"),
    [
        ([(1, 2), (3, 4), (8, 9), (12, 14), (5, 6), (10, 11)], [6]),
        ([(1, 2), (3, 4), (8, 9), (12, 14), (5, 6), (10, 11), (6, 7)], [5, 2]),
        ([(1, 2), (1, 3), (1, 4)], [2, 1]),
        ([(1, 13), (5, 13), (8, 13)], [3]),
        ([(1, 13), (5, 13), (8, 13), (9, 13)], [3, 1]),
    ],
)
def test_a_panel_ends_when_it_or_a_mouth_is_full(moves, sizes):
    board = Board((Tube(9, ("red",) * 3),) * 14, Rules.BALLS)
    stage, steps = set_stage(Board((Tube(4),) * 14), None), steps_of(pouring(board, *moves).pours)
    assert [len(panel.arrows) for panel in panels(stage, stage, board, steps)] == sizes
