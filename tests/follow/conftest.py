from copy import copy
from hashlib import sha1

import pytest

from watersort import UnreadableError, vision

READINGS = {}


@pytest.fixture(autouse=True)
def remembering_reader(monkeypatch):
    """Most of these tests show the reader the same few pictures, so it reads each only once."""
    read = vision.read_picture

    def remembered(picture, *options, **flags):
        key = sha1(picture.tobytes()).digest(), options, *flags.items()
        if key not in READINGS:
            try:
                READINGS[key] = read(picture, *options, **flags)
            except UnreadableError as refusal:
                READINGS[key] = copy(refusal)
        if isinstance(READINGS[key], UnreadableError):
            raise copy(READINGS[key])
        return READINGS[key]

    monkeypatch.setattr(vision, "read_picture", remembered)
