import shutil
from pathlib import Path

import pytest

from tests.samples import BOARD, SHOT


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    """Each test runs in a folder of its own, which holds board.txt and shot.png."""
    monkeypatch.chdir(tmp_path)
    Path("board.txt").write_text(BOARD)
    shutil.copy(SHOT, "shot.png")
    return tmp_path
