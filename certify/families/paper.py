"""The graphs G_N(θ) of Section 4: their parameters and their quotient."""

from collections.abc import Iterable
from typing import NamedTuple, TypeVar

from flint import fmpq, fmpq_mpoly, fmpq_poly, fmpz

from certify.algebra.numbers import Number, exact
from certify.support.errors import InputError

CLASSES = ("O", "W1+", "W1-", "W2+", "W2-")
FEATURE = (0, 1, 0, 1, 0)
U_RANGE = (fmpq(1, 4), fmpq(1, 3))
ALPHA_RANGE = (fmpq(1, 2), fmpq(2, 3))
RANGES = (U_RANGE, U_RANGE, ALPHA_RANGE)

R = TypeVar("R", fmpq, fmpq_poly, fmpq_mpoly)


class Theta(NamedTuple):
    u1: fmpq
    u2: fmpq
    alpha: fmpq

    @property
    def period(self) -> fmpz:
        """The admissible N are its positive multiples."""
        return self.u1.q.lcm(self.u2.q).lcm((2 * self.alpha).q)

    def first_admissible(self, start: fmpz | int) -> fmpz:
        """The least admissible N that is at least `start`."""
        return max(-(-start // self.period), fmpz(1)) * self.period

    def __str__(self) -> str:
        return f"({self.u1}, {self.u2}, {self.alpha})"


ThetaLike = str | Iterable[Number]


def as_theta(value: ThetaLike) -> Theta:
    """A point of Θ from `"2/7,3/10,3/5"` or from three exact numbers."""
    parts = value.strip().strip("()").split(",") if isinstance(value, str) else list(value)
    if len(parts) != 3:
        raise InputError("θ is three numbers u1,u2,alpha, such as 2/7,3/10,3/5")
    theta = Theta(*map(exact, parts))
    for name, x, (low, high) in zip(Theta._fields, theta, RANGES, strict=True):
        if not low < x < high:
            raise InputError(f"θ is outside Θ: {name} must lie strictly between {low} and {high}")
    return theta


def admissible(theta: Theta, n: Number) -> fmpz:
    """N as an integer, if it is θ-admissible; the error names the nearest that are."""
    value, period = exact(n), theta.period
    if value.q != 1 or value.p <= 0 or value.p % period != 0:
        above = theta.first_admissible(value.ceil())
        nearest = f"are {above - period} and {above}" if above > period else f"is {above}"
        raise InputError(
            f"N = {value} is not admissible at θ = {theta}: it must be a positive multiple of "
            f"{period}; the nearest {nearest}"
        )
    return value.p


def quotient_matrix(n: R, u1: R, u2: R, alpha: R) -> list[list[R]]:
    """D of Lemma 5.1, over numbers or polynomials."""
    zero = n * 0
    one = zero + 1
    r1, b1, r2, b2 = n * (1 + u1), n * (1 - u1), n * (1 + u2), n * (1 - u2)
    return [
        [2 * n * alpha, one, one, one, one],
        [one, r1, b1, zero, zero],
        [one, b1, r1, zero, zero],
        [one, zero, zero, r2, b2],
        [one, zero, zero, b2, r2],
    ]
