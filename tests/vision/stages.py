"""Plain generated screenshots, and the finder's stages run on them one by one."""

from dataclasses import astuple
from functools import cached_property

import numpy as np
import pytest

from tools.generator import PLAIN, screenshot
from watersort import UnreadableError
from watersort.puzzle.rows import in_rows
from watersort.vision import read_picture
from watersort.vision.tubes.canvas import make_canvas
from watersort.vision.tubes.matching import find_tubes
from watersort.vision.tubes.outline import WIDE, learn_outline
from watersort.vision.tubes.view import OVERVIEW_PIXELS, overview

LOOK = {"tubes": 8, "vessel": "tube", "shading": "flat", "background": "flat", "corks": False}


def plain_shot(seed=1, **traits):
    """An ordinary level, but for these traits."""
    return screenshot(seed, **(PLAIN | LOOK | traits))


def refusal(picture):
    with pytest.raises(UnreadableError) as caught:
        read_picture(picture)
    return caught.value


class Stages:
    """Starts from the true places of the commonest tubes, so that no test depends on the proposals."""

    def __init__(self, shot):
        self.shot, self.view = shot, overview(shot.picture, OVERVIEW_PIXELS)
        heights = [tube.box.height for tube in shot.board.tubes]
        usual = [tube.box for tube in shot.board.tubes if tube.box.height == max(heights, key=heights.count)]
        self.boxes = (np.array(usual, np.float32) - (self.view.left, self.view.top, 0, 0)) * self.view.scale
        self.canvas = make_canvas(shot.picture, self.view, self.boxes)

    @cached_property
    def outline(self):
        return learn_outline(self.canvas.field, self.canvas.view.locate(self.boxes, self.view), WIDE)

    @property
    def places(self):
        places = [match.place for match in find_tubes(self.canvas.field, self.outline).tubes]
        return [places[index] for row in in_rows([*map(astuple, places)]) for index in row]
