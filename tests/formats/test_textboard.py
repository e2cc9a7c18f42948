import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.samples import BOARD, TEXT_FORMS
from watersort import Board, InputError, Reading, Rules, Tube, format_board, parse_board
from watersort.formats.textboard import MAX_TEXT_BYTES, decode_text
from watersort.puzzle.counts import counts_add_up

TUBES = (Tube(4, ("red", "blue", "red", "blue")), Tube(4, ("blue", "red", "blue", "red")), Tube(4))


@pytest.mark.parametrize("form", TEXT_FORMS)
def test_every_way_of_saving_a_board_gives_the_same_board(form):
    board = parse_board(decode_text(TEXT_FORMS[form].encode()))
    assert board.tubes == TUBES
    assert board == parse_board(BOARD)


@pytest.mark.parametrize(
    ("text", "tubes"),
    [
        ("Белый белый БЕЛЫЙ", [("белый", "белый", "белый")]),
        ("红、蓝\n蓝\uff0c红", [("红", "蓝"), ("蓝", "红")]),
        ("लाल नीला\nनीला लाल", [("लाल", "नीला"), ("नीला", "लाल")]),
        ("🔴 🔵\n🔵 🔴", [("🔴", "🔵"), ("🔵", "🔴")]),
        ("caf\xe9 cafe\u0301", [("café", "café")]),
        ("1 2\n2 1", [("1", "2"), ("2", "1")]),
        ("Level 2\n1 2\n2 1", [("1", "2"), ("2", "1")]),
        ("Dark-Green dark_green", [("dark green", "dark green")]),
        ("dark green, red\nred, dark green", [("dark green", "red"), ("red", "dark green")]),
        ("? \uff1f red", [("?", "?", "red")]),
    ],
)
def test_colour_names(text, tubes):
    assert [tube.layers for tube in parse_board(text).tubes] == tubes


def test_each_tube_has_its_own_capacity():
    assert parse_board("a a 0\nb 0\n0").tubes == (Tube(3, ("a", "a")), Tube(2, ("b",)), Tube(1))


def test_a_comment_can_give_the_rules():
    assert parse_board("# Rules: BALLS\n" + BOARD).rules is Rules.BALLS
    assert parse_board(BOARD).rules is Rules.WATER


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# a\n\nred 0 red 0", "line 3: 'red' is above an empty cell"),
        ("red,red,,\nred,red,,", "line 1 has blank cells"),
        ("red red\ndark green dark green", "line 2: 'dark green' would be two cells; write dark-green"),
        ("1: red blue\n2: blue red\n3: ", "line 3 has a tube with no cells"),
        ("Tube 1: red blue\nTube 2: blue red\nTube 3:", "line 3 has a tube with no cells"),
        ("Dear Sam, thanks again", "line 1: this is not a board"),
        ("red \x1bc 0", "line 1: .* control character"),
        ("red " + "x" * 41, "line 1: .* at most 40 characters"),
        (" \n\t\n", "no tubes"),
    ],
)
def test_a_fault_is_named_with_its_line(text, message):
    with pytest.raises(InputError, match=message):
        parse_board(text)


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_what_powershell_redirects_is_refused_with_its_cause(encoding):
    with pytest.raises(InputError, match=r"UTF-16, which `>` writes in Windows PowerShell.* -o fixed\.txt"):
        decode_text(f"\ufeff{BOARD}".encode(encoding))


def test_text_past_the_limit_is_refused():
    with pytest.raises(InputError, match="the limit is 1 MB"):
        decode_text(b" " * (MAX_TEXT_BYTES + 1))


names = st.sampled_from(["red", "dark green", "green 2", "light blue 3", "sky", "?", "a-1", "7", "紅"])
tubes = st.builds(lambda some, room: Tube(len(some) + room, tuple(some)), st.lists(names), st.integers(1, 3))


@given(st.lists(tubes, min_size=1, max_size=6), st.sampled_from(Rules))
def test_a_printed_board_is_read_back(tubes, rules):
    """Only a board that is no level can be taken for another layout: in columns, or all on one line."""
    printed = Board(tuple(tubes), rules)
    try:
        board = parse_board(format_board(printed))
    except InputError as error:
        assert re.search("the columns do|the whole board seems", str(error)) and not counts_add_up(printed)
    else:
        assert (board.tubes, board.rules) == (printed.tubes, rules)


def test_a_reading_is_written_as_its_board():
    assert parse_board(format_board(Reading(Board(TUBES)))).tubes == TUBES


@pytest.mark.parametrize("value", [Path("level.txt"), BOARD.encode(), [["red"], []]])
def test_what_is_not_text_is_sent_to_read(value):
    with pytest.raises(TypeError, match=r"takes text, not \w+; read\(\) takes a file"):
        parse_board(value)
