from dataclasses import replace

import pytest
from PIL import ImageDraw

from tests.vision.stages import plain_shot
from watersort.puzzle.board import HIDDEN
from watersort.vision.cells.grid import fit_grids
from watersort.vision.cells.network import USUAL
from watersort.vision.cells.survey import survey
from watersort.vision.colours.blanks import checked_costs
from watersort.vision.tubes.proposals import propose


@pytest.mark.parametrize("seed", range(3))
def test_a_captions_outline_in_the_hidden_cells_colour_does_not_speak_for_a_hidden_cell(seed):
    shot = plain_shot(seed, hidden=True, dark=True)
    found = survey(shot.picture, next(iter(propose(shot.picture))), USUAL)
    grid = fit_grids(found.tubes)[0]
    middles, picture = grid.cell_middles(found.tubes), found.picture.copy()
    tube, layers = next((n, each.layers) for n, each in enumerate(shot.board.tubes) if HIDDEN in each.layers)
    x, y = middles[tube, layers.index(HIDDEN)]
    hidden_colour = picture.getpixel((round(x + 0.25 * found.width), round(y)))
    level = len(layers) - 1
    x, y = middles[tube, level]
    stroke = (x - 0.3 * found.width, y - 0.04 * found.width, x + 0.3 * found.width, y + 0.04 * found.width)
    ImageDraw.Draw(picture).rectangle(stroke, hidden_colour)

    def odds_against_hidden(survey):
        shown, hidden = checked_costs(survey, grid).hidden[:, tube, level]
        return hidden - shown

    assert odds_against_hidden(replace(found, picture=picture)) == pytest.approx(odds_against_hidden(found))
