"""A few bytes can ask for years of arithmetic, so work is paid for before it is done.

Nothing here can make a claim pass. The costs are rough, and the same on every machine.
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from math import isqrt

from flint import fmpq, fmpq_poly, fmpz

from .errors import Undecided

BASE, PER_BYTE = 2**32, 2**13
"""What one check may spend. A unit is about a bit of memory, or a nanosecond."""

_left: ContextVar[int] = ContextVar("left")


def allowance(file_bytes: int) -> int:
    return BASE + PER_BYTE * file_bytes


@contextmanager
def budget(units: int) -> Iterator[None]:
    token = _left.set(units)
    try:
        yield
    finally:
        _left.reset(token)


def spend(count: int | fmpz, bits: int | fmpz = 0) -> None:
    """Pay for operations on numbers of that many bits. Outside a check they are free."""
    if (left := _left.get(None)) is not None:
        left -= int(count * (256 + bits + bits * isqrt(bits >> 12)))
        if left < 0:
            raise Undecided("budget", "the check needs more work than a file of this size may ask")
        _left.set(left)


def height(numbers: Collection[fmpq], rescaled: int = 1) -> int:
    """A bound on their bits over one denominator. As that grows, `rescaled` of them change."""
    common = fmpz(1)
    for denominator in dict.fromkeys(map(fmpq.denom, numbers)):
        if common % denominator:
            spend(rescaled, common.bit_length() + denominator.bit_length())
            common = common.lcm(denominator)
    return max(map(fmpq.height_bits, numbers), default=0) + common.bit_length()


def pay_for_common_denominator(numbers: Collection[fmpq]) -> None:
    """FLINT keeps all the coefficients of a polynomial over one denominator."""
    height(numbers, rescaled=len(numbers))


def poly_height(f: fmpq_poly) -> int:
    return f.numer().height_bits() + f.denom().bit_length()
