"""Still pictures as the bytes of a file. Pillow writes them all."""

import io
from collections.abc import Iterable, Sequence

import numpy as np
from PIL import Image

from watersort.formats.forms import Format
from watersort.formats.names import Rgb
from watersort.overlay.paint.canvas import Pixels

OPTIONS: dict[Format, tuple[str, dict[str, object]]] = {
    Format.PNG: ("PNG", {"compress_level": 2}),
    Format.JPG: ("JPEG", {"quality": 85, "subsampling": 0}),
    Format.WEBP: ("WEBP", {"quality": 88, "method": 0}),
}
MAX_HEIGHTS = {Format.WEBP: 16_383}
COLOURS = 255
"""The size of a palette. A GIF needs one more entry, the transparent one for pixels that have not changed."""
MAX_EXACT = 160
A4_INCHES = (297 / 25.4, 210 / 25.4)


def choose_palette(exact: Sequence[Rgb], sample: Pixels) -> Image.Image:
    """The `exact` colours, and those that best cover the sample's, by median cut."""
    kept = list(dict.fromkeys(exact))[:MAX_EXACT]
    # Count each distinct colour once, or a large background would take entries from thin highlights.
    coarse = sample.reshape(-1, 3).astype(np.int32) >> 3
    _, firsts = np.unique((coarse @ (1 << 10, 1 << 5, 1)).astype(np.uint16), return_index=True)
    fitted = Image.fromarray(sample.reshape(1, -1, 3)[:, firsts]).quantize(COLOURS - len(kept))
    palette = Image.new("P", (1, 1))
    palette.putpalette([*(level for rgb in kept for level in rgb), *(fitted.getpalette() or ())])
    return palette


def to_image(pixels: Pixels, palette: Image.Image | None) -> Image.Image:
    """A Pillow image. With a palette it takes a quarter of the memory, and makes a PNG of half the size."""
    image = Image.fromarray(pixels)
    return image.quantize(palette=palette, dither=Image.Dither.NONE) if palette else image


def picture_file(image: Image.Image, format: Format = Format.PNG) -> bytes:
    """A picture as a PNG, a JPEG or a WebP."""
    kind, options = OPTIONS[format]
    return encode(image, kind, **options)


def pdf_file(pages: Iterable[Image.Image], title: str) -> bytes:
    """Each picture fills an A4 page. They are appended one by one, or Pillow would hold them all."""
    file = io.BytesIO()
    for index, page in enumerate(pages):
        dpi = page.width / A4_INCHES[0], page.height / A4_INCHES[1]
        page.save(
            file, "PDF", append=index > 0, dpi=dpi, quality=90, title=title, creationDate=None, modDate=None
        )
    return file.getvalue()


def encode(image: Image.Image, kind: str, **options: object) -> bytes:
    """What Pillow saves in this format, with these options."""
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()
