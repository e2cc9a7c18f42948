from copy import copy
from hashlib import sha1

import pytest

from watersort import UnreadableError, vision

READINGS = {}


@pytest.fixture(autouse=True)
def reads(monkeypatch):
    """An entry for each call of the reader. Tests repeat the same few pictures, so each is read once."""
    read, calls = vision.read_picture, []

    def remembered(picture, *options, **flags):
        key = sha1(picture.tobytes()).digest(), options, *flags.items()
        calls.append(key)
        if key not in READINGS:
            try:
                READINGS[key] = read(picture, *options, **flags)
            except UnreadableError as refusal:
                READINGS[key] = copy(refusal)
        if isinstance(READINGS[key], UnreadableError):
            raise copy(READINGS[key])
        return READINGS[key]

    monkeypatch.setattr(vision, "read_picture", remembered)
    return calls
