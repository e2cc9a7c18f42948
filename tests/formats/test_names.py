import pytest
from hypothesis import given
from hypothesis import strategies as st

from watersort.formats.names import colours_for, name_colours
from watersort.formats.vocabulary import is_colour_name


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


def test_a_palettes_only_green_or_purple_is_called_just_that():
    assert name_colours([(0x66, 0xE4, 0x65), (0xB7, 0x63, 0xE2)]) == ["green", "purple"]
    assert name_colours([(0x66, 0xE4, 0x65), (0x10, 0x65, 0x33)]) == ["light green", "dark green"]


def test_the_names_of_a_dark_store_palette():
    names = {
        "700557": "plum",
        "72342d": "brown",
        "6065a9": "slate",
        "0b9ae0": "sky",
        "1e1ec4": "blue",
        "642193": "purple",
        "c60806": "red",
    }
    assert name_colours([bytes.fromhex(code) for code in names]) == list(names.values())


def test_no_blue_is_called_light_beside_a_lighter_sky():
    assert "light blue" not in name_colours([(0x2A, 0x52, 0xDC), (0x5C, 0x78, 0xF0), (0x62, 0xB2, 0xF0)])


@pytest.mark.parametrize(("code", "name"), [("b43a3a", "red"), ("b24c2f", "brown"), ("5594bd", "sky")])
def test_dull_colours_of_real_games(code, name):
    assert name_colours([bytes.fromhex(code)]) == [name]
