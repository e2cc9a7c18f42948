from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from watersort import InputError, parse_board, solve
from watersort.puzzle.counts import can_fill


@given(st.lists(st.integers(1, 9), max_size=3), st.lists(st.integers(1, 6), min_size=1, max_size=5))
def test_it_agrees_with_trying_every_way_to_share_the_tubes(counts, capacities):
    def units(owners, colour):
        return sum(size for size, owner in zip(capacities, owners, strict=True) if owner == colour)

    ways = product(range(len(counts) + 1), repeat=len(capacities))
    possible = any([units(owners, colour) for colour in range(len(counts))] == counts for owners in ways)
    assert can_fill(counts, capacities) == possible


def test_two_colours_cannot_have_the_same_tube():
    assert not can_fill([5, 5], [3, 4, 5, 6])
    with pytest.raises(InputError, match="cannot"):
        solve(parse_board("a b a\nb a b a\nb a b 0 0\n0 0 0 0 0 0"))


def test_hidden_units_make_no_room_for_more_colours_than_tubes():
    with pytest.raises(InputError, match="tubes of their own"):
        solve(parse_board("? ? a b\n? c d 0\ne"))
