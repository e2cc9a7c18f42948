from pathlib import Path

import pytest

from tests.samples import BOARD


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def put():
    """Writes files, by default text boards, which go the same way as pictures in far less time."""

    def write(*names, data=None):
        for name in names:
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(BOARD.encode() if data is None else data)

    return write
