from fractions import Fraction
from math import floor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import certify
from certify.algebra.numbers import exact, simplest_between

seeded = settings(derandomize=True, deadline=None, database=None)


@seeded
@given(st.sets(st.fractions(0, 3, max_denominator=60), min_size=2, max_size=2))
def test_simplest_between_has_the_least_denominator(ends):
    low, high = sorted(ends)
    candidates = (Fraction(floor(low * q) + 1, q) for q in range(1, 200))
    assert simplest_between(exact(low), exact(high)) == exact(
        next(x for x in candidates if x < high)
    )


@pytest.mark.parametrize("text", ["1 2", "1/-2", "", "0x10", "1_0", "٣", "1/2/3", 0.5, True, None])
def test_what_is_not_an_exact_number(text):
    with pytest.raises(certify.InputError, match="not an exact number"):
        exact(text)
