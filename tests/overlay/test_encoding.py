import io

import numpy as np
import pytest
from PIL import Image

from watersort.overlay import encode_png
from watersort.overlay.export.encoding import ROWS


@pytest.mark.parametrize("size", [(1, 1), (7, ROWS - 1), (720, ROWS), (33, 3 * ROWS + 1)])
@pytest.mark.parametrize("comment", ["", "déjà vu"])
def test_another_decoder_gets_every_pixel_and_the_comment_back(size, comment):
    image = Image.fromarray(np.random.default_rng(0).integers(0, 256, (*size[::-1], 3), np.uint8))
    data = encode_png(image, {"Comment": comment} if comment else None)
    Image.open(io.BytesIO(data)).verify()
    opened = Image.open(io.BytesIO(data))
    assert opened.info.get("Comment", "") == comment
    assert (opened.mode, opened.size, opened.tobytes()) == ("RGB", size, image.tobytes())


def test_only_rgb_is_encoded():
    with pytest.raises(ValueError, match="not RGBA"):
        encode_png(Image.new("RGBA", (2, 2)))
