from collections import Counter
from dataclasses import replace
from itertools import combinations
from math import dist
from random import Random

import numpy as np
import pytest
from PIL import ImageColor

from tools.benchmarks.reading import same_board
from tools.generator import PLAIN, screenshot, spoiled
from tools.generator.levels import deal
from tools.generator.spoiling import SPOILS
from tools.generator.traits import choose_traits
from watersort.puzzle.board import HIDDEN, Board, Box, Rules, Tube


def test_a_seed_always_gives_the_same_screenshot():
    assert screenshot(3) == screenshot(3) != screenshot(4)


@pytest.mark.parametrize("seed", range(16))
def test_the_truth_is_a_valid_board_whose_tubes_stand_apart_in_the_picture(seed):
    shot = screenshot(seed, tilt=0, perspective=0)
    tubes = shot.board.tubes
    assert [len(cells) for cells in shot.cells] == [tube.capacity for tube in tubes]
    assert all(tube.layers[-1:] != (HIDDEN,) for tube in tubes)
    assert sum(tube.covered for tube in tubes) == shot.traits.curtains + shot.traits.cases
    if not shot.traits.stepped:
        counts = Counter(unit for tube in shot.level.tubes for unit in tube.layers)
        assert {count % shot.traits.capacity for count in counts.values()} == {0}
    for x, y, width, height in (tube.box for tube in tubes):
        assert 0 <= x < x + width <= shot.picture.width
        assert 0 <= y < y + height <= shot.picture.height
    for a, b in combinations((tube.box for tube in tubes), 2):
        assert a.x + a.width < b.x or a.y + a.height < b.y


@pytest.mark.parametrize("seed", range(6))
def test_each_cell_shows_its_colour(seed):
    shot = screenshot(seed, **PLAIN | {"shading": "flat"})
    colours = {name: ImageColor.getrgb(code) for name, code in shot.board.colours.items()}
    for tube, cells in zip(shot.board.tubes, shot.cells, strict=True):
        for unit, (x, y, width, height) in zip(tube.layers, cells, strict=False):
            shown = shot.picture.getpixel((x + width // 2, y + height // 2))
            assert min(colours, key=lambda name: dist(colours[name], shown)) == unit


def test_a_game_draws_any_position_of_its_level_and_one_more_tube():
    shot = screenshot(2, **PLAIN | {"tubes": 7})
    game, later = shot.game, shot.board.after(shot.board.legal_pours()[:1])
    assert game.draw(shot.board).picture == shot.picture != game.draw(later).picture
    assert game.draw(later).board == later
    assert game.draw(later, raised=0).board.tubes[0].box.y < later.tubes[0].box.y
    assert len(game.draw(replace(later, tubes=(*later.tubes, Tube(1)))).cells[-1]) == 1


def test_no_cover_is_drawn_on_a_tube_that_has_opened():
    forced = {"tubes": 9, "curtains": 2, "moment": "playing", "corks": True, "stepped": False, "twins": False}
    names = [f"colour {number}" for number in range(6)]
    deals = (deal(Random(seed), choose_traits(seed, forced), names) for seed in range(40))
    assert not any(board.opened for board in deals)


def test_rare_traits_are_rare_but_present():
    sample = [choose_traits(seed, {}) for seed in range(600)]
    for name in (
        "balls",
        "hidden",
        "repeats",
        "stepped",
        "short_tube",
        "twins",
        "stagger",
        "selected",
        "slot",
        "curtains",
        "stones",
        "caption",
        "photo",
    ):
        assert 0.03 < np.mean([bool(getattr(traits, name)) for traits in sample]) < 0.18, name


def test_traits_can_be_forced():
    board = screenshot(1, tubes=30, capacity=8, balls=True, hidden=True, stepped=False, short_tube=0).board
    assert ([tube.capacity for tube in board.tubes], board.rules, board.has_hidden) == (
        [8] * 30,
        Rules.BALLS,
        True,
    )
    with pytest.raises(TypeError, match="vesel"):
        screenshot(1, vesel="box")


@pytest.mark.parametrize("kind", SPOILS)
def test_spoiling_changes_the_picture_and_not_the_board(kind):
    plain, spoilt = screenshot(5), spoiled(5, spoil=kind)
    assert [tube.layers for tube in spoilt.board.tubes] == [tube.layers for tube in plain.board.tubes]
    assert spoilt.picture != plain.picture


def test_a_case_opens_beside_the_tubes_next_to_it_and_stones_hold_one_colour():
    tubes = screenshot(1, **PLAIN | {"tubes": 12, "spare": 3, "stones": 3, "cases": 4}).board.tubes
    assert [len(set(tube.layers)) <= 1 for tube in tubes if tube.fixed] == [True] * 3
    cases = [(number, tube) for number, tube in enumerate(tubes, 1) if tube.covered]
    assert len(cases) == 4
    for number, tube in cases:
        in_row = [other for other, each in enumerate(tubes, 1) if each.box.y == tube.box.y]
        assert tube.opens_beside == tuple(other for other in in_row if abs(other - number) == 1)


def board_of(*tubes):
    return Board(tuple(Tube(2, tuple(tube), Box(20 * index, 0, 10, 30)) for index, tube in enumerate(tubes)))


@pytest.mark.parametrize(
    ("read", "same"),
    [
        (board_of("xy", "?x", ""), True),
        (board_of("xx", "?x", ""), False),
        (board_of("xy", "?z", ""), False),
        (board_of("xy", "zx", ""), False),
        (board_of("xy", "?x"), False),
        (board_of("xy", "", "?x"), False),
        (replace(board_of("xy", "?x", ""), rules=Rules.BALLS), False),
        (Board((*board_of("xy", "?x").tubes, Tube(3))), False),
        (Board((*board_of("xy", "?x").tubes, Tube(2, (), Box(90, 0, 10, 30)))), False),
    ],
)
def test_boards_are_the_same_only_up_to_colour_names(read, same):
    assert same_board(read, board_of("ab", "?a", "")) is same
