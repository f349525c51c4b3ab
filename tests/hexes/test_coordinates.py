"""Distances between hexes."""

from hypothesis import given
from hypothesis import strategies as st

from tests.support.positions import LETTERED
from verifier.hexes.coordinates import distance


@given(st.lists(st.sampled_from(list(LETTERED.names)), min_size=3, max_size=3))
def test_no_detour_is_shorter(hexes):
    one, other, via = hexes
    assert distance(one, other) == distance(other, one) <= distance(one, via) + distance(via, other)
