import io
import os
import random
import struct
import sys

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageCms, ImageFile, ImageOps

from tests.samples import PICTURE_FORMS, bad_pictures, halved, png, saved, shot
from watersort import InputError
from watersort.formats.files import MAX_FILE_BYTES
from watersort.formats.picture import MAX_METADATA_BYTES, load_picture

COLOURS = [(200, 40, 35), (85, 163, 229), (40, 170, 60), (240, 220, 50)]
NEEDS_AVIF = pytest.mark.skipif(".avif" not in Image.registered_extensions(), reason="needs Pillow 11.3")
FORMS = [pytest.param(form, marks=[NEEDS_AVIF] * form.endswith(".avif")) for form in PICTURE_FORMS]


@pytest.fixture(scope="module")
def swatches():
    """Four squares in a row."""
    return Image.fromarray(np.array([COLOURS], np.uint8)).resize((256, 64), Image.Resampling.NEAREST)


@pytest.mark.parametrize("form", FORMS)
def test_every_format_gives_upright_true_colours(form, swatches):
    picture = load_picture(PICTURE_FORMS[form](swatches))
    assert (picture.mode, picture.size, picture.info) == ("RGB", swatches.size, {})
    assert not isinstance(picture, ImageFile.ImageFile)
    assert np.abs(np.asarray(picture)[32, 32::64].astype(int) - COLOURS).max() <= 3


@pytest.mark.parametrize("form", FORMS)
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


def in_display_p3(picture):
    """The picture with Display P3 values, and that profile."""
    wide = Image.open(io.BytesIO(PICTURE_FORMS["display-p3.png"](picture)))
    return wide, wide.info["icc_profile"]


def test_a_profile_is_not_judged_by_its_name():
    """Android calls its own "sRGB Transfer with Display P3 Gamut"."""
    wide, profile = in_display_p3(Image.new("RGB", (4, 4), "#c52b23"))
    misnamed = profile.replace("P3  ".encode("utf-16-be"), "sRGB".encode("utf-16-be"))
    assert ImageCms.getProfileDescription(io.BytesIO(misnamed)).startswith("sRGB")
    assert wide.getpixel((0, 0)) == pytest.approx((0xB5, 0x3A, 0x2E), abs=1)
    seen = load_picture(saved(wide, "PNG", icc_profile=misnamed)).getpixel((0, 0))
    assert seen == pytest.approx((0xC5, 0x2B, 0x23), abs=1)


def test_an_srgb_picture_is_not_converted(monkeypatch, swatches):
    data = saved(
        swatches, "PNG", icc_profile=ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    )
    monkeypatch.setattr(
        ImageCms.ImageCmsTransform, "apply_in_place", lambda *_: pytest.fail("it was converted")
    )
    assert load_picture(data).tobytes() == swatches.tobytes()


def test_a_large_profile_in_a_png_is_applied_up_to_a_stated_limit(swatches):
    wide, profile = in_display_p3(swatches)
    picture = load_picture(saved(wide, "PNG", icc_profile=profile.ljust(1_200_000, b"\0")))
    assert picture.getpixel((0, 0)) == pytest.approx(COLOURS[0], abs=1)
    with pytest.raises(InputError, match="over 32 MB of colour profile"):
        load_picture(saved(wide, "PNG", icc_profile=profile.ljust(MAX_METADATA_BYTES + 1_000, b"\0")))


def camera_exif(orientation):
    exif = Image.Exif()
    tag = ExifTags.Base
    exif.update(
        {tag.Make: "Phone", tag.Orientation: orientation, tag.XResolution: 72.0, tag.ResolutionUnit: 2}
    )
    exif[ExifTags.IFD.Exif] = {tag.ExposureTime: 0.01, tag.ExifVersion: b"0232", tag.ColorSpace: 1}
    return exif.tobytes()


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("kind", ["PNG", "TIFF"])
def test_every_orientation_is_shown_as_pillow_shows_it(kind, orientation):
    data = saved(Image.frombytes("RGB", (3, 2), bytes(range(18))), kind, exif=camera_exif(orientation))
    assert load_picture(data).tobytes() == ImageOps.exif_transpose(Image.open(io.BytesIO(data))).tobytes()


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_a_bad_byte_in_the_exif_block_costs_at_most_the_rotation(kind):
    rng, exif, picture = random.Random(0), camera_exif(6), Image.new("RGB", (8, 4))
    orientation_end = exif.index(struct.pack(">H", ExifTags.Base.Orientation)) + 12
    for at in [*range(len(b"Exif\0\0"), len(exif))] * 3:
        spoilt = exif[:at] + bytes([rng.choice([rng.randrange(13), rng.randrange(256)])]) + exif[at + 1 :]
        size = load_picture(saved(picture, kind, exif=spoilt)).size
        assert size == (4, 8) or (at < orientation_end and size == (8, 4))


def test_avif_on_an_old_pillow_says_what_it_needs(monkeypatch):
    monkeypatch.setattr(Image, "registered_extensions", dict)
    with pytest.raises(InputError, match=r"Pillow 11\.3 or later"):
        load_picture(b"\0\0\0\x1cftypavif" + bytes(100))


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
