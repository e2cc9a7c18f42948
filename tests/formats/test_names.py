import pytest
from hypothesis import given
from hypothesis import strategies as st

from watersort.formats.names import colours_for, is_colour_name, name_colours


@pytest.mark.parametrize(
    ("colours", "names"),
    [
        ([(197, 42, 35), (85, 163, 229), (58, 46, 195)], ["red", "sky", "blue"]),
        ([(47, 164, 60), (17, 101, 51)], ["green", "dark green"]),
        ([(99, 100, 101), (126, 74, 7), (241, 218, 87)], ["grey", "brown", "yellow"]),
        ([(217, 43, 43), (217, 43, 43)], ["red", "red 2"]),
    ],
)
def test_names_are_those_that_a_person_would_use(colours, names):
    assert name_colours(colours) == names


@given(st.lists(st.tuples(*[st.integers(0, 255)] * 3), max_size=24))
def test_every_liquid_has_a_name_of_its_own(colours):
    names = name_colours(colours)
    assert len(set(names)) == len(colours)
    assert all(map(is_colour_name, names))


def test_a_typed_name_is_drawn_as_it_is_meant():
    words = ["red", "sky", "dark green", "yellow"]
    assert name_colours([bytes.fromhex(value[1:]) for value in colours_for(words).values()]) == words


def test_no_two_names_are_drawn_alike():
    names = ["grey", "gray", "red", "red 2", *(f"c{number}" for number in range(60))]
    assert len(set(colours_for(names).values())) == len(names)
