from fractions import Fraction
from math import floor

import pytest
from flint import fmpq, fmpq_poly, fmpz
from hypothesis import given, settings
from hypothesis import strategies as st

import certify
from certify.algebra.numbers import exact, simplest_between
from certify.evaluate.eventual import past_roots
from certify.families.paper import PAPER
from certify.families.theta import admissible

seeded = settings(derandomize=True, deadline=None, database=None)


@seeded
@given(st.sets(st.fractions(0, 3, max_denominator=60), min_size=2, max_size=2))
def test_simplest_between_has_the_least_denominator(ends):
    low, high = sorted(ends)
    candidates = (Fraction(floor(low * q) + 1, q) for q in range(1, 200))
    assert simplest_between(exact(low), exact(high)) == exact(
        next(x for x in candidates if x < high)
    )


@seeded
@given(st.lists(st.fractions(-(10**9), 10**9, max_denominator=9), min_size=1, max_size=5))
def test_past_roots_is_the_integer_just_above_them(roots):
    poly = fmpq_poly([-3])
    for root in roots:
        poly *= fmpq_poly([-exact(root), 1])
    assert past_roots(poly, fmpz(1)) == max(floor(max(roots)) + 1, 1)


@pytest.mark.parametrize("text", ["1 2", "1/-2", "", "0x10", "1_0", "٣", "1/2/3", 0.5, True, None])
def test_what_is_not_an_exact_number(text):
    with pytest.raises(certify.InputError, match="not an exact number"):
        exact(text)


def test_theta_is_exact_and_inside_the_open_box():
    assert PAPER.theta("(0.3, 2/7, 6e-1)") == (fmpq(3, 10), fmpq(2, 7), fmpq(3, 5))
    for text in ("1/4,0.3,0.6", "0.3,1/3,0.6", "0.3,0.3,2/3", "0.3,0.3"):
        with pytest.raises(certify.InputError):
            PAPER.theta(text)


@pytest.mark.parametrize(
    ("n", "words"), [(100, "are 70 and 140"), (0, "is 70"), ("141/2", "and 140")]
)
def test_an_inadmissible_n_gets_the_nearest(n, words):
    with pytest.raises(certify.InputError, match=words):
        admissible(PAPER.theta("2/7,3/10,3/5"), n)
