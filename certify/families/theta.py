"""The parameters that pick one graph out of a family: θ and an admissible N (Section 4)."""

from collections.abc import Iterable
from typing import NamedTuple

from flint import fmpq, fmpz

from certify.algebra.numbers import Number, exact
from certify.support.errors import InputError

ThetaLike = str | Iterable[Number]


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


class Instance(NamedTuple):
    """G_N(θ) by its integers: aᵢ = N·uᵢ, and t = 2Nα as in equation (3)."""

    n: fmpz
    a1: fmpz
    a2: fmpz
    t: fmpz

    @property
    def theta(self) -> Theta:
        return Theta(fmpq(self.a1, self.n), fmpq(self.a2, self.n), fmpq(self.t, 2 * self.n))


def admissible(theta: Theta, n: Number) -> Instance:
    """The graph at θ and N, if N is θ-admissible; the error names the nearest that are."""
    value, period = exact(n), theta.period
    if value.q != 1 or value.p <= 0 or value.p % period != 0:
        above = theta.first_admissible(value.ceil())
        nearest = f"are {above - period} and {above}" if above > period else f"is {above}"
        raise InputError(
            f"N = {value} is not admissible at θ = {theta}: it must be a positive multiple of "
            f"{period}; the nearest {nearest}"
        )
    return Instance(
        value.p, (value * theta.u1).p, (value * theta.u2).p, (2 * value * theta.alpha).p
    )
