"""Special tubes, and the comment lines of a level in play, in text and in JSON."""

import json
from dataclasses import replace

import pytest

from watersort import Board, Box, InputError, Rules, Tube, format_board, parse_board, solve
from watersort.formats.packs import split_pack
from watersort.formats.savedlevel import SavedLevel, format_level, pack_state, parse_level
from watersort.puzzle.board import Cell

SPECIAL = (
    Tube(2, ("dark red", "blue"), opens_after=1),
    Tube(2, ("blue", "dark red")),
    Tube(2, covered=True, opens_with="dark red"),
    Tube(2, only="blue", fixed=True),
)
TEXT = """\
# rules: drain
dark-red blue     opens_after=1
blue     dark-red
?        ?        opens_with=dark-red covered
0        0        only=blue fixed
"""


def test_keys_follow_a_tubes_cells():
    assert format_board(Board(SPECIAL, Rules.DRAIN)) == TEXT


OWN_JSON = json.dumps(Board(SPECIAL, Rules.DRAIN).to_json())


@pytest.mark.parametrize(
    "text",
    [
        TEXT,
        TEXT.upper(),
        TEXT.replace("=", ": "),
        "\n".join(",".join(line.split()) for line in TEXT.splitlines()).replace("#,rules:,", "# rules: "),
        OWN_JSON,
        OWN_JSON.replace("opens_with", "opensWith"),
        OWN_JSON.replace("layers", "contents"),
    ],
)
def test_keys_are_read(text):
    board = parse_board(text)
    assert (board.tubes, board.rules) == (SPECIAL, Rules.DRAIN)


@pytest.mark.parametrize("key", ["opens_beside=1,3", "OPENS-BESIDE: 1, 3", "opens_beside=1,3,,"])
@pytest.mark.parametrize("separator", " ,")
def test_the_tubes_that_open_a_tube_are_listed_with_commas(key, separator):
    board = parse_board("a b\nb a {}\n0 0".replace(" ", separator).format(key))
    assert board.tubes[1] == Tube(2, ("b", "a"), opens_beside=(1, 3))
    assert format_board(board) == "a b\nb a opens_beside=1,3\n0 0\n"


@pytest.mark.parametrize("contents", ["layers", "colors"])
@pytest.mark.parametrize("layers", [["a", "b"], [1, 2]])
def test_an_unknown_key_of_a_json_tube_is_named(contents, layers):
    tubes = [{"capacity": 2, contents: layers}, {"capacity": 2, contents: layers[::-1], "frozen": True}]
    with pytest.raises(InputError, match="tube 2: unknown key 'frozen'"):
        parse_board(json.dumps({"tubes": tubes}))


@pytest.mark.parametrize(
    ("text", "colour"),
    [
        ("b B\nB b\n0 0 only=B", "capital-b"),
        ("#ff0000 #0000ff\n#0000ff #ff0000\n0 0 only=#0000ff", "blue"),
        ('[{"cells": [1, 0]}, {"cells": [0, 1]}, {"cells": [], "only": 0}]', "zero"),
    ],
)
def test_a_key_names_the_same_colour_as_a_cell(text, colour):
    first, _, last = parse_board(text).tubes
    assert last.only == first.layers[1] == colour


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("0 0 only=pink", "tube 3 accepts only pink, but the board has no pink"),
        ("0 0 opens_after=-1", "tube 3 .* cannot be negative"),
        ("0 0 opens_after=two", 'line 3: "opens_after" must be a whole number'),
        ("a ? covered opens_with=b", "tube 3 is covered, so it cannot list layers"),
        ("0 0 lock=2", "line 3: 'lock=2' is neither a colour nor a key"),
    ],
)
def test_an_impossible_key_is_named_with_its_tube(line, message):
    with pytest.raises(InputError, match=message):
        solve(parse_board(f"a b\nb a\n{line}"))


COVERED = "? ? ? covered opens_after=1\n" * 2 + "0 0 0\n"


@pytest.mark.parametrize("first", ["a b c", "rojo azul verde", "tube 1: ant bee cat"])
def test_a_first_tube_is_no_title_though_its_colours_show_nowhere_else(first):
    assert parse_board(f"{first}\n{COVERED}").tubes[0].layers == tuple(first.split()[-3:])


def test_a_line_that_fits_as_a_title_and_as_a_tube_is_a_tube_in_plain_text_and_is_asked_about_in_csv():
    text = "ant bee cat\n? ? red\n? ? red\n? ? red\n? ? red\n? ? red\n0 0 0"
    assert parse_board(text).tubes[0].layers == ("ant", "bee", "cat")
    with pytest.raises(InputError, match="line 1: if 'ant,bee,cat' names the columns, remove it"):
        parse_board(text.replace(" ", ","))
    assert parse_board("# tubes: lines\n" + text.replace(" ", ",")) == parse_board(text)


TUBES = "a b a\nb a b\n0 0 0\n0\n"
BOARD = replace(parse_board(TUBES), rows=(3, 1), whole_pours=True)
LEVEL = SavedLevel(BOARD, added=(4,), veiled=frozenset({Cell(1, 0), Cell(1, 1)}), made=((1, 3), (2, 1)))
NOTES = "# position: first\n# rows: 3 1\n# added: 4\n# game hides: 1:1,2\n# made: 1>3 2>1\n# pours: whole\n"


def test_a_level_in_play_is_a_text_board_with_comments():
    assert format_level(LEVEL) == NOTES + TUBES


def test_a_saved_level_is_not_turned_over_by_the_option_for_typed_boards():
    assert parse_level(format_level(LEVEL), top_first=True) == LEVEL
    assert parse_board(f"# state: {pack_state([*range(9)])}\n{TUBES}", top_first=True) == parse_board(TUBES)
    assert parse_board(f"# State: stuck\n{TUBES}", top_first=True) == parse_board(TUBES, top_first=True)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", " \n", ",,\n"])
def test_a_level_in_play_is_read_back(line_end):
    assert parse_level("\ufeff" + NOTES.replace("\n", line_end) + TUBES) == LEVEL


def test_notes_that_no_longer_fit_the_board_are_dropped():
    level = parse_level("# rows: 5 6\n# added: 9\n# game hides: 7:1 1:3\n# made: 1>9\n" + TUBES)
    assert level == SavedLevel(replace(BOARD, rows=(), whole_pours=False), is_first=False)


def test_a_screenshots_rows_are_kept():
    boxes = [Box(0, 0, 9, 30), Box(20, 0, 9, 30), Box(10, 50, 9, 30), Box(30, 50, 9, 30)]
    tubes = tuple(replace(tube, box=box) for tube, box in zip(BOARD.tubes, boxes, strict=True))
    assert parse_board(format_level(SavedLevel(Board(tubes)))).rows == (2, 2)


@pytest.mark.parametrize(
    "line",
    [
        "# Pours: Whole",
        "# pours: whole only",
        "# pours: whole runs",
        "# pours: whole (no splits)",
        "# pours: whole  # as in the app",
        "#  pours = whole",
        "// pours: only whole runs",
        "pours: whole",
        "# pours: 12\n# pours: whole",
    ],
)
def test_the_rule_of_whole_pours_may_be_typed_loosely(line):
    assert parse_board(f"{line}\n{TUBES}").whole_pours


@pytest.mark.parametrize(
    "remark",
    [
        "# pours: whole level in 12",
        "# pours: wholesome",
        "# made: on the train, where 1>3 lost it",
        "# state: stuck",
        "# rows: two",
        "# game hides: nothing, checked at 1:1",
    ],
)
def test_a_remark_that_is_named_like_a_note_neither_counts_nor_hides_the_note(remark):
    assert parse_level(f"{remark}\n{TUBES}") == parse_level(TUBES)
    level = parse_level(f"{remark}\n{NOTES}{TUBES}")
    assert (level, level.board.rows) == (LEVEL, BOARD.rows)


@pytest.mark.parametrize(
    "fields",
    [{"tubes": [[1, 2], [2, 1], []]}, BOARD.to_json() | {"order": "top-first"}],
    ids=["lists", "own"],
)
def test_whole_pours_holds_in_every_form_of_json(fields):
    for value in True, False:
        assert parse_board(json.dumps(fields | {"whole_pours": value})).whole_pours is value
    with pytest.raises(InputError, match="true or false"):
        parse_board(json.dumps(fields | {"whole_pours": "yes"}))


def test_a_level_takes_the_whole_pours_of_its_pack_unless_it_has_its_own():
    level = {"tubes": [[1, 2], [2, 1], []]}
    pack = json.dumps({"whole_pours": True, "levels": [level, level | {"whole_pours": False}]})
    assert [parse_board(text.decode()).whole_pours for text in split_pack(pack.encode())] == [True, False]


def test_json_keeps_the_rows_and_whole_pours():
    assert parse_board(json.dumps(BOARD.to_json())) == BOARD


def test_a_board_whose_only_room_is_in_tubes_of_one_cell_is_told_how_to_open():
    text = "a b a\nb a b\n0\n0\n"
    with pytest.raises(InputError, match="add `# tubes: lines`"):
        parse_board(text)
    assert [tube.capacity for tube in parse_board(f"# tubes: lines\n{text}").tubes] == [3, 3, 1, 1]
