import json

import pytest

from watersort import Board, Box, InputError, Rules, Tube, parse_board
from watersort.formats.serial import board_from_json


def test_a_board_survives_json():
    tubes = (Tube(3, ("?", "dark red"), Box(1, 2, 3, 4)), Tube(2))
    board = Board(tubes, Rules.BALLS, {"dark red": "#800000"})
    assert board_from_json(json.loads(json.dumps(board.to_json()))) == board


def one_tube(**fields):
    return {"tubes": [{"capacity": 2, "layers": ["red"]} | fields]}


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([], 'a list "tubes"'),
        ({"tubes": [{}] * 201}, "too many tubes"),
        (one_tube() | {"rules": "chess"}, '"water", "balls" or "drain"'),
        (one_tube() | {"colours": {"red": "url(x)"}}, "#rrggbb"),
        (one_tube(capacity=True), "tube 1: the capacity"),
        (one_tube(layers=["a", "a", "a"]), "3 layers, but room for only 2"),
        (one_tube(layers=[1]), "a list of colour names"),
        (one_tube(layers=["0"]), "cannot be a colour's name"),
        (one_tube(layers=["Red", "red"]), "too alike"),
        (one_tube(box=[0, 0, 0, 5]), "tube 1: the box"),
    ],
)
def test_a_wrong_shape_is_named(data, message):
    with pytest.raises(InputError, match=message):
        board_from_json(data)


@pytest.mark.parametrize("value", ["true", 1])
def test_a_rule_that_is_not_a_boolean_is_refused_rather_than_ignored(value):
    with pytest.raises(InputError, match="whole_pours"):
        Board.from_json({"tubes": [{"capacity": 2, "layers": ["a", "a"]}], "whole_pours": value})


def test_a_tube_in_watersorts_own_json_may_have_an_id():
    tubes = [{"id": number, "capacity": 2, "layers": ["a"]} for number in (1, 2)]
    assert [tube.layers for tube in parse_board(json.dumps({"tubes": tubes})).tubes] == [("a",)] * 2
