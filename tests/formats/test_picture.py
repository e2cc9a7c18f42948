import os
import sys

import numpy as np
import pytest
from PIL import Image, ImageFile

from tests.samples import PICTURE_FORMS, bad_pictures, halved, png, saved, shot
from watersort import InputError
from watersort.formats.files import MAX_FILE_BYTES
from watersort.formats.picture import load_picture

COLOURS = [(200, 40, 35), (85, 163, 229), (40, 170, 60), (240, 220, 50)]


@pytest.fixture(scope="module")
def swatches():
    """Four squares in a row."""
    return Image.fromarray(np.array([COLOURS], np.uint8)).resize((256, 64), Image.Resampling.NEAREST)


@pytest.mark.parametrize("form", PICTURE_FORMS)
def test_every_format_gives_upright_true_colours(form, swatches):
    picture = load_picture(PICTURE_FORMS[form](swatches))
    assert (picture.mode, picture.size, picture.info) == ("RGB", swatches.size, {})
    assert np.abs(np.asarray(picture)[32, 32::64].astype(int) - COLOURS).max() <= 3


@pytest.mark.parametrize("form", PICTURE_FORMS)
def test_half_a_file_is_never_taken_for_a_picture(form):
    data = PICTURE_FORMS[form](shot().reduce(4))
    with pytest.raises(InputError, match="truncated or damaged"):
        load_picture(halved(data))


@pytest.mark.parametrize(("data", "message"), bad_pictures().values(), ids=bad_pictures())
def test_a_bad_file_gets_its_cause(data, message):
    with pytest.raises(InputError, match=message):
        load_picture(data)


def test_colours_under_transparency_do_not_show():
    picture = load_picture(saved(Image.new("RGBA", (4, 4), (255, 0, 0, 0)), "PNG"))
    assert picture.getpixel((0, 0)) == (255, 255, 255)


def test_sixteen_bit_grey_is_scaled_and_not_clipped():
    assert load_picture(png(1, 1, 16, 0, [b"\x40\x40"])).getpixel((0, 0)) == (64, 64, 64)


def test_a_broken_colour_profile_is_ignored(swatches):
    assert load_picture(saved(swatches, "PNG", icc_profile=b"nonsense")).getpixel((0, 0)) == COLOURS[0]


def test_an_8k_screen_is_within_the_limit():
    assert load_picture(png(7680, 4320, 1, 0, [bytes(960)] * 4320)).size == (7680, 4320)


def test_too_many_pixels_are_refused_before_decoding(monkeypatch):
    data = png(8000, 8000, 1, 0, [bytes(1000)] * 8000)
    monkeypatch.setattr(ImageFile.ImageFile, "load", lambda _: pytest.fail("it was decoded"))
    with pytest.raises(InputError, match="8000 x 8000"):
        load_picture(data)


def test_heic_without_the_extra_says_how_to_get_it(monkeypatch, swatches):
    data = PICTURE_FORMS["iphone.HEIC"](swatches)
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    with pytest.raises(InputError, match=r"pip install '\.\[heic\]'"):
        load_picture(data)


def test_paths_that_are_no_sound_files(tmp_path):
    os.mkfifo(tmp_path / "pipe.png")
    with (tmp_path / "film.png").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    causes = {
        "gone.png": "no such file",
        ".": "a folder",
        "pipe.png": "a pipe",
        "film.png": "limit is 200 MB",
    }
    for name, cause in causes.items():
        with pytest.raises(InputError, match=cause):
            load_picture(tmp_path / name)
