from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from tests.vision.stages import plain_shot
from tools.benchmarks.reading import judge
from tools.generator import screenshot
from watersort.vision.cells.crops import PlaceKind
from watersort.vision.cells.network import Candidate, Variant
from watersort.vision.cells.prior import with_layout_prior
from watersort.vision.cells.survey import survey
from watersort.vision.tubes.proposals import propose


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("mirrored", [False, True])
def test_a_tube_is_found_though_a_false_match_was_in_the_way_of_its_probe(seed, mirrored):
    shot = plain_shot(seed, hidden=True)
    proposal = next(each for each in propose(shot.picture) if len(each.feet) == len(shot.board.tubes))
    feet = proposal.feet.copy()
    feet[-1, 0] += 0.65 * proposal.width
    found = survey(
        shot.picture, replace(proposal, feet=feet, hints=np.zeros((0, 2))), Variant(mirrored=mirrored)
    )
    assert [each.kind for each in found.vessels] == [PlaceKind.TUBE] * len(shot.board.tubes)


@pytest.mark.parametrize("seed", [1900189, 1900698, 1902883])
def test_a_lone_short_tube_may_hang_by_its_mouth(seed):
    assert judge(screenshot(seed)) == ("exact", "")


@pytest.mark.parametrize("seed", [1901373, 1903025], ids=["a caption's letter", "a gap"])
def test_what_overlaps_two_empty_tubes_is_not_a_third(seed):
    assert judge(screenshot(seed)) == ("exact", "")


def test_the_layout_never_turns_a_cut_tube_into_a_sound_one():
    picture, size = Image.effect_noise((540, 1170), 50).convert("RGB"), np.array([40.0, 130.0])

    def place(axis, found, **odds):
        facts = np.array([odds.get(kind.name, -9.0) for kind in PlaceKind])
        return Candidate(axis, 700, found, np.zeros(0), np.zeros(0), facts)

    centred_row = [place(picture.width / 2 + step, True, TUBE=9) for step in range(-200, 201, 80)]
    cut = place(picture.width - 2, False, CUT_OFF=2, TUBE=1)
    assert with_layout_prior([*centred_row, cut], size, picture)[-1].kind is PlaceKind.CUT_OFF
