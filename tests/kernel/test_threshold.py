"""The kernel's check of N0, against plain evaluation."""

import random
from fractions import Fraction

import pytest
from flint import fmpq, fmpz

import certify
from certify.evaluate import quotient
from certify.kernel.core.errors import Rejected
from certify.kernel.core.expression import read_expression
from certify.kernel.core.family import N
from certify.kernel.induction.threshold import positive_from, values_from
from tests import plain
from tests.mutation.bases import bases
from tests.samples import GALLERY, random_theta

THETA = (fmpq(2, 7), fmpq(3, 10), fmpq(3, 5))


def test_the_rule():
    dips = (N - 5) * (N - 7)
    assert [positive_from(dips, fmpz(n)) for n in (1, 6, 7, 8)] == [False, False, False, True]
    assert not positive_from(100 - N, fmpz(1)) and not positive_from(N * 0, fmpz(1))


@pytest.mark.slow
def test_one_less_than_the_threshold_is_rejected():
    """On W1, z = 4N/7 reaches the clamp's 1000 at N = 1750."""
    expression = read_expression(bases()["estar-clamped.locality"]["expression"])
    assert values_from(expression, THETA, fmpz(1751))[0] == 2000 - 6 * N / 5
    with pytest.raises(Rejected) as caught:
        values_from(expression, THETA, fmpz(1750))
    assert (caught.value.code, caught.value.details["step"]) == ("threshold", 5)


@pytest.mark.parametrize("base", ["layers", "pieces", "total", "times", "relu-but-local.locality"])
def test_whatever_is_accepted_is_right_from_there_on(base):
    rng, statement = random.Random(base), bases()[base]["expression"]
    expression, accepted = read_expression(statement), 0
    for n0 in (1, 2, 3, 10, 100, 10**4, 10**9):
        theta = random_theta(rng)
        point = tuple(fmpq(x.numerator, x.denominator) for x in theta)
        try:
            values = values_from(expression, point, fmpz(n0))
        except Rejected:
            continue
        accepted += 1
        for n in (n0, n0 + 1, 7 * n0):
            found = [Fraction(str(p(fmpq(n), *point))) for p in values]
            assert found == list(plain.on_family(statement, theta, n))
    assert accepted


def test_at_prints_no_threshold_that_the_kernel_rejects(monkeypatch):
    monkeypatch.setattr(quotient, "past_roots", lambda poly, start: fmpz(1750))
    with pytest.raises(certify.CertifyError, match="the kernel rejects N0"):
        certify.at(GALLERY / "estar-clamped.locality.json", "2/7,3/10,3/5", signs="exact")
