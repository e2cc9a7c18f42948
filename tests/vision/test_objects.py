import numpy as np

from watersort.vision.cells.crops import SIZE
from watersort.vision.cells.objects import residual_planes

COLOURS = np.array([(200, 40, 40), (40, 200, 40), (40, 40, 200)], np.uint8)
BY_ROW = slice(8, 11)  # the planes of the colours that the most similar row leaves over
BADGE = np.s_[40:46, 13:19]


def three_tubes():
    """Each has the same three layers, in another order."""
    crops = np.full((3, *SIZE[::-1], 3), 20, np.uint8)
    for shift, crop in enumerate(crops):
        crop[12:84, 8:24] = np.roll(COLOURS, shift, axis=0).repeat(24, axis=0)[:, None]
    return crops


def left_over(crops, references):
    planes = residual_planes(crops, np.zeros(len(crops), bool), np.array(references))
    return (planes[..., BY_ROW] != 128).any(axis=3)


def test_a_layer_is_explained_by_its_colour_at_another_height():
    assert not left_over(three_tubes(), [True] * 3).any()


def test_only_the_objects_own_pixels_are_left_over():
    crops, expected = three_tubes(), np.zeros((3, *SIZE[::-1]), bool)
    crops[0][BADGE], expected[0][BADGE] = 255, True
    assert (left_over(crops, [True] * 3) == expected).all()


def test_suspected_tubes_do_not_explain_each_other():
    crops = three_tubes()[[0, 0, 1, 2]]
    crops[0][BADGE] = crops[1][BADGE] = 255
    assert not left_over(crops, [True] * 4).any()
    unexplained = left_over(crops, [False, False, True, True]).any(axis=(1, 2))
    assert unexplained.tolist() == [True, True, False, False]
