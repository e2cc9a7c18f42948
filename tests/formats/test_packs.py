import json

import pytest

from watersort import InputError, Rules, parse_board
from watersort.formats.packs import MAX_LEVELS, MAX_PACK_BYTES, split_pack
from watersort.formats.textboard import decode_text, may_be_board

FIRST, SECOND = [[1, 2], [2, 1], []], [[1], [1, 1, 1]]
BOARDS = [parse_board(json.dumps(tubes)) for tubes in (FIRST, SECOND)]


def boards_in(pack):
    return [parse_board(decode_text(level)) for level in split_pack(json.dumps(pack).encode())]


@pytest.mark.parametrize(
    "pack",
    [
        {"levels": [{"n": 1, "tubes": FIRST}, {"n": 2, "tubes": SECOND}]},
        {"version": 2, "total": 3, "data": {"items": [{"grid": FIRST}, {"grid": SECOND}]}},
        [FIRST, SECOND],
        [{"bottles": FIRST, "solution": [[1, 3]]}, {"bottles": SECOND, "solution": [[1, 2]]}],
        {"1": FIRST, "2": SECOND},
        {"level1": {"tubes": FIRST}, "level2": {"tubes": SECOND}},
        {"levels": {"easy": FIRST, "easier": SECOND}},
        {"easy": [{"tubes": FIRST}], "easier": [{"tubes": SECOND}]},
        {"packs": [{"name": "a", "levels": [FIRST]}, {"name": "b", "levels": [SECOND]}]},
        {"levels": [["12", "21", ""], ["1000", "1110"]]},
        {"levels": ["1 2\n2 1\n0 0", "1 0 0 0\n1 1 1 0"]},
        [board.to_json() for board in BOARDS],
    ],
    ids=range(12),
)
def test_each_level_of_a_pack_is_a_board(pack):
    assert boards_in(pack) == BOARDS


@pytest.mark.parametrize("form", ["// exported today\n{}", "```json\n{}\n```\n"])
def test_a_comment_or_a_fence_is_no_level(form):
    assert len(split_pack(form.format([FIRST, SECOND]).encode())) == 2
    assert split_pack(form.format(FIRST).encode()) is None


def test_json_lines_are_a_pack():
    lines = "".join(json.dumps({"input": "a.txt", "board": board.to_json()}) + "\r\n" for board in BOARDS)
    assert [parse_board(decode_text(level)) for level in split_pack(lines.encode())] == BOARDS


def test_a_level_has_the_packs_settings_unless_it_has_its_own():
    levels = [{"tubes": FIRST}, {"tubes": FIRST, "capacity": 2, "rules": "water"}]
    first, second = boards_in({"capacity": 3, "rules": "balls", "order": "top-first", "levels": levels})
    assert (first.rules, first.tubes[0].capacity, first.tubes[0].layers) == (Rules.BALLS, 3, ("2", "1"))
    assert (second.rules, second.tubes[0].capacity, second.tubes[0].layers) == (Rules.WATER, 2, ("2", "1"))


LEVEL = [["red", "red", "blue", "blue"], ["blue", "red", "blue", "red"], [], []]
TEXT = "red red blue blue\nblue red blue red\n0 0 0 0\n0 0 0 0\n"
COMMENTS = "// rules: balls\n// order: top-first\n// pours: whole\n"
FIELDS = {"rules": "balls", "topFirst": True, "whole_pours": True}


@pytest.mark.parametrize(
    "text",
    [
        COMMENTS + json.dumps([LEVEL, LEVEL]),
        COMMENTS + json.dumps({"levels": [TEXT, TEXT]}),
        COMMENTS + f"{json.dumps({'tubes': LEVEL})}\n" * 2,
        json.dumps(FIELDS | {"levels": [TEXT, TEXT]}),
        json.dumps(FIELDS | {"rules": "water", "levels": [f"# rules: balls\n{TEXT}"] * 2}),
    ],
    ids=range(5),
)
def test_a_packs_settings_hold_in_every_form_as_they_do_for_one_level(text):
    alone = parse_board(COMMENTS + json.dumps(LEVEL))
    assert (alone.rules, alone.whole_pours, alone.tubes[0].layers[0]) == (Rules.BALLS, True, "blue")
    assert [parse_board(decode_text(level)) for level in split_pack(text.encode())] == [alone] * 2


@pytest.mark.parametrize("level", [LEVEL, TEXT], ids=["lists", "text"])
@pytest.mark.parametrize(
    ("heading", "fields"),
    [("// top first\n", {}), ("", {"note": "top first"}), ("", {"topIndex": 0}), ("", {"reversed": True})],
)
def test_a_packs_remark_on_the_order_stops_each_level(heading, fields, level):
    for text in split_pack((heading + json.dumps(fields | {"levels": [level] * 2})).encode()):
        with pytest.raises(InputError, match="suggests that tubes are top first"):
            parse_board(decode_text(text))
        assert parse_board(decode_text(text), top_first=True).tubes[0].layers[0] == "blue"


def test_a_faulty_setting_in_one_text_level_loses_no_other():
    bad, good = split_pack(json.dumps({"rules": "balls", "levels": [f"# rules: odd\n{TEXT}", TEXT]}).encode())
    with pytest.raises(InputError, match="the rules must be"):
        parse_board(decode_text(bad))
    assert parse_board(decode_text(good)).rules is Rules.BALLS


def test_a_setting_in_a_comment_between_levels_is_refused():
    with pytest.raises(InputError, match="a comment inside the pack"):
        split_pack(f"[{FIRST},\n// rules: balls\n{SECOND}]".encode())


@pytest.mark.parametrize(
    "bad", [None, 7, "soon", [], {}, {"tubes": 3}, {"tubes": [["\ud800"], []]}, [[[[1]]]]]
)
@pytest.mark.parametrize("wrap", [lambda levels: {"levels": levels}, list])
def test_a_bad_level_keeps_its_number_and_loses_no_other(bad, wrap):
    first, second, third = split_pack(json.dumps(wrap([bad, FIRST, SECOND])).encode())
    with pytest.raises(InputError):
        parse_board(decode_text(first))
    assert [parse_board(decode_text(level)) for level in (second, third)] == BOARDS


@pytest.mark.parametrize(
    "value",
    [
        FIRST,
        {"tubes": FIRST, "moves": [[1, 3]], "history": [FIRST, FIRST]},
        {"grid": FIRST, "history": [FIRST, FIRST]},
        {"level": {"number": 3, "state": FIRST}},
        {"tube1": [1, 2], "tube2": [2, 1], "tube3": []},
        [{"id": at, "colors": tube} for at, tube in enumerate(FIRST)],
        [[[255, 80 * n, 0] for n in tube] for tube in FIRST],
        {"input": "a.png", "board": BOARDS[0].to_json(), "back_to": {"board": BOARDS[0].to_json()}},
    ],
    ids=range(8),
)
def test_one_board_is_no_pack(value):
    text = json.dumps(value)
    assert split_pack(text.encode()) is None
    assert [len(tube.layers) for tube in parse_board(text).tubes] == [2, 2, 0]


@pytest.mark.parametrize("data", [b"a b\nb a\n0 0", b"[1, 2]\n[2, 1]\n[]", b"\xff\xfe", b"[" * 5000, b""])
def test_other_text_is_no_pack(data):
    assert split_pack(data) is None


def test_a_long_pack_that_is_not_json_is_refused_with_the_place():
    text = json.dumps([FIRST] * 1_000, indent=1).replace("[]", "[,]", 1)
    with pytest.raises(InputError, match="line 11, column 4: a pack of levels must be valid JSON"):
        split_pack(text.encode())


@pytest.mark.slow
def test_a_pack_is_refused_past_its_limits():
    assert len(split_pack(json.dumps([FIRST] * 5_001).encode())) == 5_001
    with pytest.raises(InputError, match="the limit is 20,000"):
        split_pack(json.dumps([FIRST] * (MAX_LEVELS + 1)).encode())
    with pytest.raises(InputError, match="the limit is 50 MB"):
        split_pack(bytes(MAX_PACK_BYTES + 1))


def test_a_pack_in_a_folder_is_an_input_whatever_its_size(tmp_path):
    (pack := tmp_path / "levels.json").write_text(
        json.dumps({"about": "x" * 1_100_000, "all": [FIRST, SECOND]})
    )
    assert may_be_board(pack)
