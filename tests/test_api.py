import re
import shutil

import pytest
from PIL import Image

import watersort
from tests.conftest import ROOT
from tests.samples import FIXTURES, SHOT, shot
from tools.benchmarks.reading import same_board


@pytest.fixture(scope="module")
def reading():
    return watersort.read(SHOT)


def test_a_path_bytes_and_an_image_give_the_true_board(reading):
    assert same_board(reading.board, watersort.read(SHOT.with_suffix(".txt")).board)
    assert watersort.read(SHOT.read_bytes()).board == watersort.read(shot()).board == reading.board


def test_rules_can_be_overridden():
    assert watersort.read(FIXTURES / "balls.txt").board.rules == "balls"
    assert watersort.read(FIXTURES / "balls.txt", rules="water").board.rules is watersort.Rules.WATER


def test_a_refusal_holds_the_picture():
    with pytest.raises(watersort.UnreadableError) as refusal:
        watersort.read(Image.new("RGB", (300, 500), "navy"))
    assert refusal.value.guess.picture.size == (300, 500)


def test_a_correction_in_the_players_own_words_keeps_the_pictures_colours_and_places(reading):
    seen = reading.board
    letters = {name: f"c{index}" for index, name in enumerate(seen.colours)}
    rows = [[letters[name] for name in tube.layers] + ["0"] * tube.room for tube in seen.tubes]
    rows[0][0], rows[0][1] = rows[0][1], rows[0][0]
    board = watersort.correct(reading, "\n".join(map(" ".join, rows)))
    assert board.tubes[0].layers == tuple(rows[0])
    assert board.colours == {letters[name]: value for name, value in seen.colours.items()}
    assert [tube.box for tube in board.tubes] == [tube.box for tube in seen.tubes]
    for place in (0, len(rows)):
        longer = [*rows[:place], ["0"] * 4, *rows[place:]]
        assert watersort.correct(reading, "\n".join(map(" ".join, longer))).colours == board.colours


def test_every_public_name_exists_and_is_documented():
    manual = (ROOT / "docs/api.md").read_text("utf-8")
    for name in watersort.__all__:
        assert getattr(watersort, name)
        assert f"`{name}" in manual


def test_the_manuals_examples_run(tmp_path, monkeypatch):
    shutil.copytree(FIXTURES, tmp_path / "fixtures")
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in re.findall(r"```python\n(.*?)```", (ROOT / "docs/api.md").read_text("utf-8"), re.DOTALL):
        exec(example, names)
    assert (tmp_path / "level.solved.png").is_file()
