"""One level in the forms that people and programs store it in. Each is read, or refused with a way out."""

import json
import random

import pytest

from watersort import Board, InputError, Rules, Tube, format_board, parse_board

WORDS = "red red blue green\ngreen blue red blue\nblue green green red\n"
LETTERS = "R R B G\nG B R B\nB G G R\n"
PACKED = "RRBG\nGBRB\nBGGR\n"
DIGITS = "1 1 2 3\n3 2 1 2\n2 3 3 1\n"
ZEROS = "0 0 0 0\n0 0 0 0\n"
CSV = (WORDS + ZEROS).replace(" ", ",")
LISTS = [*(line.split() for line in WORDS.splitlines()), [], []]
NUMBERS = [[1, 1, 2, 3], [3, 2, 1, 2], [2, 3, 3, 1], [], []]
FROM_ZERO = [[number - 1 for number in tube] for tube in NUMBERS]
LEVEL = [(4, [0, 0, 1, 2]), (4, [2, 1, 0, 1]), (4, [1, 2, 2, 0]), (4, []), (4, [])]


def pattern(board):
    """The tubes, with the colours numbered in order of appearance."""
    numbers = {}
    return [(t.capacity, [numbers.setdefault(name, len(numbers)) for name in t.layers]) for t in board.tubes]


def each_line(form, text=WORDS + ZEROS, separator=" "):
    lines = enumerate(text.splitlines(), 1)
    return "".join(form.format(n=n, cells=separator.join(line.split())) + "\n" for n, line in lines)


def each_list(form, tubes=LISTS, item="{}"):
    return "".join(form.format(", ".join(map(item.format, tube))) for tube in tubes)


def renamed(text, **names):
    return "\n".join(" ".join(names.get(word, word) for word in line.split()) for line in text.splitlines())


EMPTY_WORDS = ["empty", "EMPTY", "null", "None", "nil", "-", ".", "_", "·", "\u2014", "-1"]
EMPTY_WORDS += ["<empty>", "blank", "undefined", "false", "N/A", "vacío", "пусто"]
FORMS = {
    **{f"{word} cells": WORDS + ZEROS.replace("0", word) for word in EMPTY_WORDS},
    **{
        f"{word} tube": f"{WORDS}{word}\n{word}"
        for word in [*EMPTY_WORDS, "(empty)", "empty tube", "[]", "{}", "()", "[ ],"]
    },
    **{f"header {h!r}": f"{h}\n{WORDS}{ZEROS}" for h in ["5", "4", "5 4", "4,5", "3 2", "3 2 4", "5\n4"]},
    **{f"header {h!r} on digits": f"{h}\n{DIGITS}{ZEROS}" for h in ["5", "4", "3", "5 4", "3 2", "3\n2\n4"]},
    **{f"packed with {mark}": PACKED + f"{mark * 4}\n" * 2 for mark in "0._-"},
    **{f"title {t!r}": f"{t}\n{WORDS}{ZEROS}" for t in ["Level 5 - hard", "[Level 5]", "5 tubes", "n=5 k=4"]},
    **{f"title {t!r}": f"{t}\n{WORDS}{ZEROS}" for t in ["Hidden", "Level 5 hidden", "Level unknown"]},
    **{f"size {h!r}": f"{h}\n{DIGITS}{ZEROS}" for h in ["5x4", "5 x 4", "n = 5"]},
    **{f"joined by {mark}": (DIGITS + ZEROS).replace(" ", mark) for mark in "/-:>"},
    **{f"packed between {mark!r}": mark.join([*PACKED.split(), "0000", "0000"]) for mark in " ,/|;"},
    **{f"stated {s!r}": WORDS + s for s in ["2 empty", "empty x2", "Empty tubes: 2", "+2 empty bottles"]},
    **{
        f"label {label!r}": each_line(label + " {cells}")
        for label in ["Tube #{n}:", "Jar {n}:", "t{n} =", "{n} -", "{n} ->", "tube:", "4", "Flasche {n}:"]
    },
    "shades with spaces": (WORDS + ZEROS).replace("red", "dark red"),
    "title with a colon": f"Level 3:\n{WORDS}{ZEROS}",
    "shades in csv": CSV.replace("red", "dark red").replace("blue", "light blue"),
    "a pair of brackets a cell": each_line("[{cells}]", separator="][").replace("0", " "),
    "one line with a header": "5;4;" + CSV.replace("\n", ";"),
    "one line between bars": (LETTERS + ZEROS).strip().replace("\n", " | "),
    "one line between spaces": CSV.replace("\n", " "),
    "packed with empty quotes": "RRBG GBRB BGGR '' ''",
    "letters as a column": "".join(f"{a},{b}\n" for a, b in zip("ABCDE", CSV.splitlines(), strict=True)),
    "quoted arguments": '"R R B G" "G B R B" "B G G R" "" ""',
    "packed and quoted": '"RRBG" "GBRB" "BGGR" "" ""',
    "stated and listed": f"empty: 2\n{WORDS}{ZEROS}",
    "packed as the game's rows": "RRBG GBRB BGGR\n.... ....",
    "packed in quotes": '"RRBG",\n"GBRB",\n"BGGR",\n"",\n"",',
    "lengths first": "5\n" + each_line("4 {cells}", DIGITS) + "0\n0",
    "a gap between the rows": f"# top to bottom row\n{WORDS}\n{ZEROS}",
    "rgb()": renamed(WORDS + ZEROS, red="rgb(255, 0, 0)", blue="rgb(0,0,255)", green="RGB(0 170 0)"),
    "csv with remarks": "c1,c2,c3,c4,Remarks\n" + each_line("{cells},looks right", separator=","),
    "c#": "var level = new List<int[]> {\n" + each_list("  new int[] {{{}}}, /* ok */\n", NUMBERS) + "};",
    "go": "level := [][]int{\n" + each_list("  {{{}}},\n", NUMBERS) + "}",
    "indexed assignments": each_list("tubes[i] = [{}]\n"),
    "json with a number of empty tubes": json.dumps({"tubes": LISTS[:3], "emptyTubes": 2}),
    "json with its solution": json.dumps({"grid": NUMBERS, "solution": [[1, 4], [2, 5]]}),
    "json by letter": json.dumps(dict(zip("ABCDE", LISTS, strict=True))),
    "json of red, green and blue": json.dumps([[[255, 80 * n, 0] for n in tube] for tube in NUMBERS]),
    "json with an object a cell": json.dumps([[{"color": name} for name in tube] for tube in LISTS]),
    "json with floats": json.dumps({"tubes": [{"capacity": 4.0, "layers": tube} for tube in LISTS]}),
    "our own json, top first": json.dumps(
        {"order": "top-first", "tubes": [{"capacity": 4, "layers": tube[::-1]} for tube in LISTS]}
    ),
    "our own json, edited by hand": json.dumps(parse_board(CSV).to_json()).replace('["red"', '[" RED"'),
    "title and header": f"Level 7\n5 4\n{DIGITS}{ZEROS}",
    "named sizes": f"tubes: 5\ncapacity: 4\n{WORDS}[]\n[]",
    "packed digits": (DIGITS + ZEROS).replace(" ", ""),
    "packed digits with a header": "5 4\n" + (DIGITS + ZEROS).replace(" ", ""),
    "packed with a title": f"Level12\n{PACKED}0 0 0 0\n0 0 0 0",
    "packed with a title as long as a tube": f"EASY\n{PACKED}empty\nempty",
    "packed with labels": each_line("{n}: {cells}", PACKED + "0000\n0000"),
    "packed emoji": "🟥🟥🟦❤️\n❤️🟦🟥🟦\n🟦❤️❤️🟥\n0000\n0000",
    "packed in both cases": "bbBg\ngBbB\nBggb\n....\n....",
    "letters in either case": LETTERS.replace("R", "r", 1) + ZEROS,
    "hex": renamed(WORDS + ZEROS, red="#FF0000", blue="#0000ff", green="#00aa00") + " # spare",
    "short hex": renamed(WORDS + ZEROS, red="#f00", blue="#00f", green="#0a0"),
    "a comment that looks like hex": f"#facade\n#123 from the train\n{WORDS}{ZEROS}",
    "names with spaces": CSV.replace("red", "azul claro").replace("blue", "azul"),
    "quoted names with spaces": each_line("'{cells}'", separator="' '").replace("red", "sky blue"),
    "a forgotten comma": CSV.replace("red,red,", "red red,"),
    "top first": "# Order: Top First\n" + "".join(" ".join(tube[::-1] or "-") + "\n" for tube in LISTS),
    "csv for excel": "sep=;\n" + CSV.replace(",", ";").replace("\n", ";\r\n") + ";;;;\r\n",
    "csv with column names": "c1,c2,c3,c4\n" + CSV,
    "csv with names and labels": "tube,bottom,2,3,top\n" + each_line("{n},{cells}", separator=","),
    "csv from pandas": ",0,1,2,3\n" + each_line("{n},{cells}", separator=","),
    "csv of floats": each_line("{cells}.0", DIGITS + ZEROS, ".0,"),
    "csv with labelled blank tubes": each_line("Tube {n},{cells}", separator=",").replace("0", ""),
    "csv with numbered blank tubes": "id,c1,c2,c3,c4\n"
    + each_line("{n},{cells}", separator=",").replace("0", ""),
    "letters as labels": "".join(f"{a}: {b}\n" for a, b in zip("VWXYZ", CSV.splitlines(), strict=True)),
    "bullets": each_line("- {cells}"),
    "markdown": "| one | two | three | four |\n|---|---|---|---|\n"
    + each_line("| {cells} |", separator=" | "),
    "yaml": "tubes:\n" + each_list("  - [{}]\n"),
    "one list a line": each_list("[{}],\n", item="'{}'"),
    "one tuple a line": each_list("({})\n", NUMBERS),
    "braces": each_line("{{{cells}}},", separator=", "),
    "constructors": each_list("new Tube({}),\n", item="Color.{}"),
    "assignments": each_list("tube = [{}]\n"),
    "lists in one line": each_list("[{}], "),
    "braces in one line": each_line("{{{cells}}}").replace("\n", " "),
    "python": f"# level 3\nlevel = {LISTS}  # easy",
    "python tuples": repr(tuple(map(tuple, NUMBERS))),
    "python with None": repr([tube or [None] * 4 for tube in LISTS]),
    "python dict": repr({"name": "Level #3", "capacity": 4, "tubes": LISTS}),
    "numpy": "[[1 1 2 3]\n [3 2 1 2]\n [2 3 3 1]\n [0 0 0 0]\n [0 0 0 0]]",
    "c": "int tubes[5][4] = {\n" + each_line("  {{{cells}}}, // {n}", DIGITS + ZEROS, ", ") + "};",
    "rust": "let level = vec![\n" + each_list("  vec![{}],\n", item="Colour::{}") + "];",
    "javascript": "const level = {\n  id: 3,\n  bottles: [" + each_list("[{}],", item="'{}'") + "],\n};",
    "json list": json.dumps(LISTS),
    "json, one cell a line": json.dumps({"tubes": LISTS}, indent=2),
    "json from a chat": f"```json\n{json.dumps(LISTS, indent=1)}\n```",
    "json from zero": json.dumps(FROM_ZERO),
    "json from zero with -1": json.dumps([tube or [-1] * 4 for tube in FROM_ZERO]),
    "json with blanks": json.dumps([tube or [""] * 4 for tube in LISTS]),
    "json with null tubes": json.dumps([tube or None for tube in LISTS]),
    "json of packed strings": json.dumps({"flasks": [*PACKED.split(), "", ""]}),
    "json among other lists": json.dumps({"colors": LISTS[0], "tubes": LISTS, "moves": [[1, 4], [2, 5]]}),
    "json in a wrapper": json.dumps({"level": {"number": 3, "state": NUMBERS}}),
    "json of objects": json.dumps([{"id": at, "colors": tube} for at, tube in enumerate(LISTS)]),
    "json by tube number": json.dumps({f"tube{at + 8}": LISTS[at] for at in (4, 3, 2, 1, 0)}),
    "json top first": json.dumps({"order": "top-first", "tubes": [tube[::-1] for tube in LISTS]}),
    "json with a flag for the order": json.dumps({"topToBottom": True, "tubes": [t[::-1] for t in LISTS]}),
    "json with a flag that is off": json.dumps({"bottomFirst": False, "tubes": [t[::-1] for t in LISTS]}),
    "json with a number of tubes": json.dumps({"numTubes": 5, "tubes": LISTS}),
    "json with a palette": json.dumps({"palette": [[255, 0, 0], [0, 0, 255], [0, 99, 0]], "level": NUMBERS}),
    "json with places": json.dumps([{"pos": [at, 0], "colors": tube} for at, tube in enumerate(NUMBERS)]),
    "json with numbers as layers": json.dumps({"tubes": [{"capacity": 4, "layers": t} for t in NUMBERS]}),
}


@pytest.mark.parametrize("form", FORMS)
def test_the_level_is_read(form):
    board = parse_board(FORMS[form])
    assert pattern(board) == LEVEL
    assert parse_board(format_board(board)).tubes == board.tubes


COLUMNS = "green blue red 0 0\nblue red green 0 0\nred blue green 0 0\nred green blue 0 0\n"
TOP_FIRST = "".join(" ".join(tube[::-1] or "0000") + "\n" for tube in LISTS)
# Each text, what its message must say, and the text after doing as it says.
REFUSED = {
    "wrong header": (
        f"6\n{WORDS}{ZEROS}",
        "line 1: '6' does not clearly count the 5 tubes of 4",
        WORDS + ZEROS,
    ),
    "wrong pair": (f"6 4\n{DIGITS}{ZEROS}", "line 1: '6 4' does not clearly count.*remove", DIGITS + ZEROS),
    "missing tubes": (f"5\n{PACKED}", "line 1: '5' does not.*add any missing tube", f"5\n{PACKED}{ZEROS}"),
    "wrong named count": (
        f"tubes: 5\n{WORDS}0 0 0 0",
        "states 5 tubes, but lists 4",
        f"tubes: 5\n{WORDS}{ZEROS}",
    ),
    "stray first": (f"x\n{WORDS}{ZEROS}", "line 1: 'x' is no part of the level", WORDS + ZEROS),
    "stray last": (f"{WORDS}{ZEROS}end", "line 6: 'end' is no part", WORDS + ZEROS),
    "stray words": (f"{WORDS}[]\n[]\ngood luck", "line 6: 'good luck' is no part", WORDS + "[]\n[]"),
    "stray packed": (f"{PACKED}0000\n0000\nend", "line 6: 'end' is no part", PACKED + "0000\n0000"),
    "stray in a list": (json.dumps([*LISTS, "end"]), "tube 6: 'end' is no part", json.dumps(LISTS)),
    "columns": (COLUMNS, "add the line `# tubes: columns`", COLUMNS + "# tubes: columns"),
    "columns with a key": (f"# tubes: columns\n{COLUMNS.strip()} fixed", "cannot be written in columns", CSV),
    "one cell a line": ((WORDS + ZEROS).replace(" ", "\n"), "line 1: .* not on lines of their own", CSV),
    "one line": (CSV.replace("\n", ","), "line 1: .* not on lines of their own.*one line a tube", CSV),
    "lone zeros": (WORDS + "0\n0", "line 4: a lone 0.*write 0 0 0 0", WORDS + ZEROS),
    "blank cells": (CSV.replace("0", ""), "line 4: blank cells .* write 0", CSV),
    "top before bottom": (
        "top,2,3,bottom\n" + TOP_FIRST,
        "line 1: .*`# order: top-first`",
        "# order: top-first\ntop,2,3,bottom\n" + TOP_FIRST,
    ),
    **{
        comment: (
            f"{comment}\n{TOP_FIRST}",
            "line 1: .*`# order: top-first`",
            f"{comment}\n{TOP_FIRST}// order: top-first",
        )
        for comment in ["# top first", "# each from top to bottom", "// left is the top", "c4,c3,c2,c1"]
    },
    "shuffled columns": ("c2,c1,c3,c4\n" + CSV, "line 1: the columns .* out of order", "c1,c2,c3,c4\n" + CSV),
    "named columns": (
        "Tube 1,Tube 2,Tube 3,Tube 4,Tube 5\n" + COLUMNS,
        "line 2: .* add the line `# tubes: columns`",
        "# tubes: columns\nTube 1,Tube 2,Tube 3,Tube 4,Tube 5\n" + COLUMNS,
    ),
    "wrong size": (f"6x4\n{WORDS}{ZEROS}", "line 1: '6x4' does not clearly", WORDS + ZEROS),
    "wrong capacity": (f"capacity: 5\n{CSV}", "line 2: .* the stated capacity, 5", CSV),
    "too few empty tubes": (f"empty: 2\n{WORDS}[]", "2 empty tubes, but lists 1", f"empty: 2\n{WORDS}[]\n[]"),
    "end mark": (f"{WORDS}{ZEROS}-1", "line 6: '-1' may be an empty tube .* or remove it", WORDS + ZEROS),
    "row of units": ("c1,c2,c3,c4\n-,,,\n" + CSV, "line 2: '-,,,' may be an empty tube", CSV),
    "own mark for empty": (
        f"{WORDS}x\nx",
        "line 4: 'x' is no part .* with 0 for an empty cell",
        WORDS + ZEROS,
    ),
    "moves below": (f"{WORDS}{ZEROS}1: 4\n2: 5", "line 6: '1: 4' is no part.* remove it", WORDS + ZEROS),
    "numbered moves": (f"{DIGITS}0 0 0 0\n1 4\n2 5\n3 1", "line 5: '1 4' is no part", DIGITS + ZEROS),
    "a label too high": (each_line("{n}: {cells}").replace("5:", "6:"), "the labels must count", CSV),
    "repeated cell": (str(NUMBERS).replace("[]", "[0]*4"), "line 1: the brackets", str(NUMBERS)),
    "numbered legend": (
        f"1: red\n2: blue\n3: green\n{DIGITS}{ZEROS}",
        "line 1: '1: red' is no part",
        DIGITS + ZEROS,
    ),
    "legend": (f"R = red\nB = blue\n{LETTERS}{ZEROS}", "line 1: 'R = red' is no part", LETTERS + ZEROS),
    "list of colours": (
        f"red blue green\n{WORDS}{ZEROS}",
        "line 1: 'red blue green' is no part",
        WORDS + ZEROS,
    ),
    "blanks between bars": (
        each_line("| {cells} |", separator=" | ").replace("0", " "),
        "line 4: blank cells .* write 0",
        each_line("| {cells} |", separator=" | "),
    ),
    "a tube too few": (
        json.dumps({"numTubes": 5, "tubes": LISTS[:4]}),
        "5 tubes, but lists 4; add any",
        json.dumps({"numTubes": 5, "tubes": LISTS}),
    ),
    "reversed": (
        json.dumps({"reversed": True, "tubes": [tube[::-1] for tube in LISTS]}),
        'top first.* the field "order"',
        json.dumps({"order": "top-first", "tubes": [tube[::-1] for tube in LISTS]}),
    ),
    "label or colour": (
        each_line("tube {cells}", DIGITS + ZEROS),
        "line 1: the labels must count .* with a colon",
        each_line("tube: {cells}", DIGITS + ZEROS),
    ),
    "repeated list": (
        f"{LISTS[:3]} + [[]] * 2",
        "line 1: the brackets .* hold more than a board's lists",
        str(LISTS),
    ),
    "two levels in text": (f"{CSV}\n{CSV}", "line 7: a second level", CSV),
    "two titled levels": (f"Level 1\n{CSV}Level 2\n{CSV}", "line 8: a second level", f"Level 1\n{CSV}"),
    "a guess": (
        json.dumps({"status": "unreadable", "board": None, "guess": {"tubes": LISTS}}),
        'only a guess.* save the "guess" by itself',
        json.dumps({"tubes": LISTS}),
    ),
    "two words": (
        (WORDS + ZEROS).replace("red", "azul claro"),
        "line 1: 'azul claro' would be two cells; write azul-claro",
        (WORDS + ZEROS).replace("red", "azul-claro"),
    ),
    "zero as a colour": (
        "0 0 1 2\n2 1 0 1\n1 2 2 0\n" + ZEROS,
        "line 1: .* if 0 is a colour, give it another number",
        "9 9 1 2\n2 1 9 1\n1 2 2 9\n" + ZEROS,
    ),
    "two levels": (
        json.dumps({"a": LISTS, "b": NUMBERS}),
        "2 lists .* keep one",
        json.dumps({"a": LISTS}),
    ),
    "cut off": (json.dumps(LISTS, indent=1)[:-6], "line 1: the brackets do not pair up", json.dumps(LISTS)),
    "columns with no cells": ("# tubes: columns\nonly= b\n", "line 2: .* a cell for each tube", CSV),
    "unknown rules": (f"# rules: sand\n{CSV}", "line 1: .* water, balls or drain, not 'sand'", CSV),
    "unknown order": (f"{CSV}# order: upside down", "line 6: .* top-first or bottom-first", CSV),
}


@pytest.mark.parametrize(("text", "message", "mended"), REFUSED.values(), ids=REFUSED)
def test_the_cause_is_named_and_obeying_gives_the_level(text, message, mended):
    with pytest.raises(InputError, match=message):
        parse_board(text)
    assert pattern(parse_board(mended)) == LEVEL


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "[[1, 2, 0, 0], [2, 1, 1, 0], [1, 2, 2, 0], []]",
            "tube 1: 0 may be a colour or an empty cell",
        ),
        ("0 0 red blue\n0 0 blue red", "line 1: 'red' is above an empty cell.*--top-first"),
        ("red,blue,red,\nblue,,,\n0,0,0,0\nred,red,blue,blue", "line 1: blank cells"),
        ("[[1, 1, 2, 3, 3], [2, 1, 2], [2, 3, 3, 1], []]", "tube 1: it has 5 cells, but a tube here holds 4"),
        (f"5 5\n? ? ? red\n? ? ? blue\n{ZEROS}", "line 1: '5 5' does not clearly"),
        (f"? ? ? red\n? ? ? blue\n{ZEROS}the end", "line 5: 'the end' is no part"),
        ("# rules: balls\n# rules: water\na a", "line 2: an earlier line says 'rules: balls'"),
        ('{"rules": "sand", "tubes": [[1], []]}', "water, balls or drain, not 'sand'"),
        ('{"name": "watersort", "version": 1}', "no list of tubes"),
        ("[[], []]", "no tube holds any liquid"),
        (json.dumps({"levels": [{"tubes": LISTS}] * 3}), "3 lists .* keep one. A pack of levels"),
        ("[" * 100_000, "too long for a tube, and is not valid JSON"),
        ("a b\n" * 100_000, "up to 10,000 lines"),
        ("a b\n" * 200, "up to 60 tubes of 24 cells"),
        (("a b " * 1_000 + "\n") * 100, "up to 60 tubes of 24 cells"),
        ("a " * 400_000, "line 1 is too long"),
    ],
    ids=lambda value: value[:30],
)
def test_a_fault_is_named(text, message):
    with pytest.raises(InputError, match=message):
        parse_board(text)


@pytest.mark.parametrize(
    ("text", "tubes"),
    [
        ("[[1, 1, 2], [2, 1, 2, 1], [2], []]", [(4, "112"), (4, "2121"), (4, "2"), (4, "")]),
        ("[[1, 1, 2], [2, 1, 2], [2, 1], []]", [(4, "112"), (4, "212"), (4, "21"), (4, "")]),
        ("ab\nbab\na\nempty", [(3, "ab"), (3, "bab"), (3, "a"), (3, "")]),
        ('{"tubeSize": 4, "tubes": [[1, 1], [1, 1]]}', [(4, "11"), (4, "11")]),
        ('{"capacities": [2, 2, 1], "tubes": [[1, 2], [2, 1], []]}', [(2, "12"), (2, "21"), (1, "")]),
        ("1 . . .\n1 1 1 .", [(4, "1"), (4, "111")]),
        ("??a\n??b\n000", [(3, "??a"), (3, "??b"), (3, "")]),
        ("a b a\nb a b\n0", [(3, "aba"), (3, "bab"), (1, "")]),
        ("a\na b 0\nb a b", [(1, "a"), (3, "ab"), (3, "bab")]),
        ("2 2\n1 3 1\n3 1 3\n0 0 0", [(2, "22"), (3, "131"), (3, "313"), (3, "")]),
        ("level = ['aab', 'bba', 'ab', '']", [(4, "aab"), (4, "bba"), (4, "ab"), (4, "")]),
        ("112.\n221.\n12..", [(4, "112"), (4, "221"), (4, "12")]),
        ("g g r\n? ? ? g\n0 0 0 0", [(3, "ggr"), (4, "???g"), (4, "")]),
        ("a b c\n0 0 0", [(3, "abc"), (3, "")]),
        ("tube 1: c\na b\nb a\n0 0", [(1, "c"), (2, "ab"), (2, "ba"), (2, "")]),
    ],
)
def test_each_tube_gets_its_capacity(text, tubes):
    assert parse_board(text).tubes == tuple(Tube(capacity, tuple(layers)) for capacity, layers in tubes)


def test_zero_is_a_colour_in_short_lists_where_only_that_makes_a_level():
    assert pattern(parse_board("[[1, 0, 0], [0, 1, 1, 0], [1]]")) == [
        (4, [0, 1, 1]),
        (4, [1, 0, 0, 1]),
        (4, [0]),
    ]


def test_top_first_applies_once_and_only_where_the_file_does_not_say():
    own = json.dumps(parse_board(CSV).to_json())
    for text in (TOP_FIRST, "# order: top-first\n" + TOP_FIRST, "# order: bottom-first\n" + CSV, own):
        assert pattern(parse_board(text, top_first=True)) == LEVEL


@pytest.mark.parametrize(
    "text",
    ["rules: balls\n" + CSV, "# rules: balls,,,\n" + CSV, json.dumps({"rules": "Balls", "tubes": LISTS})],
)
def test_stated_rules_are_kept(text):
    assert parse_board(text).rules is Rules.BALLS


@pytest.mark.parametrize(
    "wrap",
    [
        lambda board: json.dumps(board),
        lambda board: json.dumps({"input": "a.png", "board": board, "moves": [{"from": 1, "to": 2}] * 2}),
        lambda board: f"// from a chat\n```json\n{json.dumps(board, indent=1)[:-2]},\n}}\n```",
    ],
)
def test_watersorts_own_json_is_read_exactly(wrap):
    tubes = (Tube(2, ("Dark Red", "?"), (1, 2, 3, 4)), Tube(3, fixed=True))
    board = Board(tubes, Rules.DRAIN, {"Dark Red": "#123456"})
    assert parse_board(wrap(board.to_json())) == board


def test_escapes_mean_the_same_in_json_with_a_trailing_comma():
    assert parse_board('[["gr\\u00fcn", "grün"], [],]').tubes[0].layers == ("grün", "grün")


def test_hex_colours_are_drawn_exactly_and_named_in_words():
    board = parse_board("#FF0000 #00f red\n#0000FF #ff0000 red")
    assert board.tubes[0].layers == ("red 2", "blue", "red")
    assert (board.colours["red 2"], board.colours["blue"]) == ("#ff0000", "#0000ff")


def test_no_damage_gives_anything_but_a_board_or_an_input_error():
    rng = random.Random(0)
    texts, refused = [*FORMS.values(), *(text for text, _, _ in REFUSED.values())], 0
    for _ in range(600):
        text = list(rng.choice(texts))
        for _ in range(rng.randint(1, 4)):
            at = rng.randrange(len(text) + 1)
            text[at : at + rng.choice([0, 1, 1, 30])] = rng.choice(["", *"[]{}(),:\"'#\n\t 0-?=\0²\ud800"])
        try:
            assert parse_board("".join(text)).tubes
        except InputError:
            refused += 1
    assert 0 < refused < 600


@pytest.mark.parametrize(
    "names",
    [
        "sky rose pink lime lilac",
        "red blue purple orange yellow",
        "rot blau gelb grau lila",
        "aaa bbb ccc d e",
    ],
)
def test_one_wrong_cell_is_a_fault_of_the_counts_however_long_the_names_are(names):
    names, dealer = names.split(), random.Random(0)
    for _ in range(30):
        units = dealer.sample(names * 4, 20)
        units[0] = dealer.choice([name for name in names if name != units[0]])
        tubes = [tuple(units[at : at + 4]) for at in range(0, 20, 4)]
        board = parse_board("".join(" ".join(tube) + "\n" for tube in tubes) + ZEROS)
        assert [tube.layers for tube in board.tubes] == [*tubes, (), ()]


@pytest.mark.parametrize(("mark", "separator"), [("❓", ""), ("❔\ufe0f", ""), ("❓", " "), ("❔", ",")])
def test_another_mark_for_a_hidden_cell_is_no_colour(mark, separator):
    text = "? ? 🟥 🟦\n? ? 🟦 🟥\n🟥 🟦 🟥 🟦\nempty\nempty"
    assert pattern(parse_board(text.replace(" ", separator).replace("?", mark))) == pattern(parse_board(text))
    assert parse_board(text.replace(" ", separator).replace("?", mark)).has_hidden
