from pathlib import Path

import pytest

from tests.samples import BOARD, TEXT_FORMS
from watersort import Board, InputError, Reading, Rules, Tube, format_board, parse_board
from watersort.formats.textboard import MAX_TEXT_BYTES, decode_text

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
        ("red,red,,\nred,red,,", "line 1: blank cells"),
        ("1: red blue\n2: blue red\n3: ", "line 3: this tube has no cells"),
        ("Tube 1: red blue\nTube 2: blue red\nTube 3:", "line 3: this tube has no cells"),
        ("Dear Sam, thanks again", "line 1: this is not a board"),
        ("red \x1bc 0", "line 1: .* control character"),
        ("red " + "x" * 41 + " 0", "line 1: .* at most 40 characters"),
        (" \n\t\n", "no tubes"),
    ],
)
def test_a_fault_is_named_with_its_line(text, message):
    with pytest.raises(InputError, match=message):
        parse_board(text)


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_what_powershell_redirects_is_refused_with_its_cause(encoding):
    cause = r"not UTF-8 .* `>` in Windows PowerShell, which writes UTF-16.* -o fixed\.txt"
    with pytest.raises(InputError, match=cause):
        decode_text(f"\ufeff{BOARD}".encode(encoding))


def test_text_past_the_limit_is_refused():
    with pytest.raises(InputError, match="the limit is 1 MB"):
        decode_text(b" " * (MAX_TEXT_BYTES + 1))


def test_a_reading_is_written_as_its_board():
    assert parse_board(format_board(Reading(Board(TUBES)))).tubes == TUBES


@pytest.mark.parametrize("value", [Path("level.txt"), BOARD.encode(), [["red"], []]])
def test_what_is_not_text_is_sent_to_read(value):
    with pytest.raises(TypeError, match=r"takes text, not \w+; read\(\) takes a file"):
        parse_board(value)
