"""Plain generated screenshots, and the reader's stages run on them one by one."""

from functools import cached_property

import numpy as np

from tools.generator import screenshot
from tools.generator.__main__ import PLAIN
from watersort.vision.canvas import make_canvas
from watersort.vision.cells import sample_cells
from watersort.vision.grid import fit_grid
from watersort.vision.outline import learn_outline
from watersort.vision.profiles import sample_profiles
from watersort.vision.rows import in_rows
from watersort.vision.tubes import find_tubes
from watersort.vision.view import overview

LOOK = {"tubes": 8, "vessel": "tube", "shading": "flat", "background": "flat", "corks": False}


def plain_shot(seed=1, **traits):
    """An ordinary level, but for these traits."""
    return screenshot(seed, **(PLAIN | LOOK | traits))


class Stages:
    """Starts from the true places of the commonest tubes, so that no test depends on the proposals."""

    def __init__(self, shot):
        self.shot, self.view = shot, overview(shot.picture)
        heights = [tube.box.height for tube in shot.board.tubes]
        usual = [tube.box for tube in shot.board.tubes if tube.box.height == max(heights, key=heights.count)]
        self.boxes = (np.array(usual, np.float32) - (self.view.left, self.view.top, 0, 0)) * self.view.scale
        self.canvas = make_canvas(shot.picture, self.view, self.boxes)

    @cached_property
    def outline(self):
        return learn_outline(self.canvas.field, self.canvas.view.locate(self.boxes, self.view))

    @cached_property
    def fits(self):
        rows = in_rows(find_tubes(self.canvas.field, self.outline).tubes, self.outline.height)
        return [fit for row in rows for fit in row]

    @property
    def places(self):
        return [fit.place for fit in self.fits]

    @cached_property
    def grid(self):
        return fit_grid(sample_profiles(self.canvas, self.outline, self.places), self.shot.traits.hidden)

    @cached_property
    def cells(self):
        """As many as the tubes truly hold."""
        cells = sample_cells(self.canvas, self.outline, self.places, self.grid)
        return cells.only(
            cells.level < np.array([tube.capacity for tube in self.shot.board.tubes])[cells.tube]
        )

    @cached_property
    def truth(self):
        """Each cell's word, with "0" for air."""
        return np.array([word for tube in self.shot.board.tubes for word in (*tube.layers, *"0" * tube.room)])
