"""Decode a picture into the one form that the rest of the package sees: upright, opaque sRGB."""

import io
import re
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import product
from pathlib import Path
from typing import BinaryIO

from PIL import ExifTags, Image, ImageChops, ImageCms, ImageFile, PngImagePlugin, UnidentifiedImageError

from watersort.formats.files import HEAD_BYTES, check_size, open_input, picture_format
from watersort.puzzle.errors import InputError

# An 8K screen has 33 million pixels, and a phone's camera 48 million.
MAX_PIXELS = 50_000_000
TOO_MANY_PIXELS = f"the limit is {MAX_PIXELS // 1_000_000} million pixels. Crop it or scale it down"
# What shows through transparency, as in most viewers.
PAPER = "white"
# Pillow's decoders report a damaged file in all of these ways.
DECODING_ERRORS = (
    OSError,
    SyntaxError,
    ValueError,
    TypeError,
    AttributeError,
    EOFError,
    RuntimeError,
    LookupError,
    struct.error,
)
# For a PNG's colour profile, and for each of its texts. Calibrated monitors have profiles of a few MB.
MAX_METADATA_BYTES = 32_000_000
PngImagePlugin.MAX_TEXT_CHUNK = max(PngImagePlugin.MAX_TEXT_CHUNK, MAX_METADATA_BYTES)
# Pillow has no exception of its own for this.
_TOO_MUCH_METADATA = re.compile("MAX_TEXT|Decompressed Data Too Large")

# What sets a picture upright, by its EXIF orientation.
_TO_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


def load_picture(source: Path | bytes | Image.Image) -> Image.Image:
    """The picture in a file or in bytes, known by its content. Raises InputError naming the cause."""
    if isinstance(source, Image.Image):
        with _decoding(source.format or "given"):
            return _normalised(_within_limit(source).copy())
    if isinstance(source, bytes):
        check_size(len(source))
        return _decode(io.BytesIO(source))
    with open_input(source) as file:
        return _decode(file)


def _decode(file: BinaryIO) -> Image.Image:
    kind = picture_format(file.read(HEAD_BYTES))
    if kind is None:
        raise InputError(
            "this is not a picture (PNG, JPEG, WebP, AVIF, HEIC, BMP, GIF or TIFF); "
            "a typed board's name must end in .txt, .csv, .tsv or .json"
        )
    if kind == "HEIF":
        _enable_heic()
    elif kind == "AVIF" and "AVIF" not in Image.registered_extensions().values():
        raise InputError(
            "AVIF pictures need Pillow 11.3 or later: `pip install --upgrade pillow`; "
            "or save this picture as PNG or JPEG"
        )
    file.seek(0)
    with _decoding(kind):
        return _normalised(_within_limit(Image.open(file, formats=[kind])))


@contextmanager
def _decoding(kind: str) -> Iterator[None]:
    try:
        # Pillow warns of damaged metadata, which does no harm, and of sizes that are refused anyway.
        with warnings.catch_warnings(action="ignore"):
            yield
    except Image.DecompressionBombError:
        raise InputError(f"the picture is too large: {TOO_MANY_PIXELS}") from None
    except DECODING_ERRORS as error:
        if _TOO_MUCH_METADATA.search(str(error)):
            raise InputError(
                f"the PNG picture has over {MAX_METADATA_BYTES // 1_000_000} MB of colour profile or text. "
                "Save it again without its metadata"
            ) from None
        detail = "its header is broken" if isinstance(error, UnidentifiedImageError) else str(error).strip()
        raise InputError(
            f"the {kind} picture is truncated or damaged ({detail}). Save or copy it again"
        ) from error


def _within_limit(picture: Image.Image) -> Image.Image:
    """Its size is known before its pixels are decoded."""
    if picture.width * picture.height > MAX_PIXELS:
        raise InputError(f"the picture is too large: {picture.width} x {picture.height}; {TOO_MANY_PIXELS}")
    return picture


def _normalised(picture: Image.Image) -> Image.Image:
    picture.load()
    picture = _in_srgb(_opaque(_upright(picture)), picture.info.get("icc_profile"))
    if isinstance(picture, ImageFile.ImageFile):
        # An image opened from a file may still need its `info`, which is cleared below. A copy does not.
        picture = picture.copy()
    picture.info = {}  # or the old profile and rotation would be saved with whatever is drawn on it
    return picture


def _upright(picture: Image.Image) -> Image.Image:
    """Only the orientation is read. `ImageOps.exif_transpose` rewrites every tag, and fails on a bad one."""
    try:
        turn = _TO_UPRIGHT.get(picture.getexif().get(ExifTags.Base.Orientation, 1))
    except DECODING_ERRORS:  # viewers ignore a broken EXIF block too
        return picture
    return picture if turn is None else picture.transpose(turn)


def _enable_heic() -> None:
    try:
        from pillow_heif import register_heif_opener
    except ImportError:
        raise InputError(
            "HEIC pictures need the heic extra: install watersort again with `pip install '.[heic]'` in its "
            "folder, or add `pip install pillow-heif`; or save this picture as PNG or JPEG"
        ) from None
    register_heif_opener()


def _opaque(picture: Image.Image) -> Image.Image:
    """The picture as 8-bit RGB, grey or CMYK, with any transparency flattened."""
    if picture.mode.startswith("I;16"):  # converting it directly would clip it to white
        return picture.convert("I").point(lambda value: value / 257).convert("L")
    if picture.has_transparency_data:
        rgba = picture if picture.mode == "RGBA" else picture.convert("RGBA")
        if rgba.getchannel("A").getextrema() == (255, 255):
            return rgba.convert("RGB")
        paper = Image.new("RGB", rgba.size, PAPER)
        paper.paste(rgba, mask=rgba)
        return paper
    return picture if picture.mode in ("RGB", "L", "CMYK") else picture.convert("RGB")


def _in_srgb(picture: Image.Image, profile: bytes | None) -> Image.Image:
    transform = _transform(profile, picture.mode) if profile else None
    if transform is None:
        return picture if picture.mode == "RGB" else picture.convert("RGB")
    return transform.apply_in_place(picture) if picture.mode == "RGB" else transform.apply(picture)


@lru_cache(maxsize=8)
def _transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    """The conversion to sRGB. None for sRGB itself, and for a broken profile, which viewers ignore too."""
    try:
        source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        transform = ImageCms.buildTransform(source, ImageCms.createProfile("sRGB"), mode, "RGB")
    except (OSError, ImageCms.PyCMSError):
        return None
    return None if mode == "RGB" and _changes_nothing(transform) else transform


def _changes_nothing(transform: ImageCms.ImageCmsTransform) -> bool:
    """Tried on a grid of colours, since names mislead: Android's wide-colour profile starts with "sRGB"."""
    levels = bytes(level for rgb in product(range(0, 256, 15), repeat=3) for level in rgb)
    grid = Image.frombytes("RGB", (len(levels) // 3, 1), levels)
    return max(ImageChops.difference(grid, transform.apply(grid)).tobytes()) <= 1
