"""Numbers as the Python API returns them: exact, or as two rationals that a real lies between.

The exact ones always print. Python refuses an integer of more than 4,300 digits, and ours may
have 100,000.
"""

from decimal import Context, Decimal
from fractions import Fraction

from flint import arb, fmpq, fmpz
from msgspec import Struct

from certify.support import limits
from certify.support.errors import NoClaim

_SMALLEST = -1000
"""Ends nearer to 0 than 10 to this power are rounded outwards to it, or to 0."""
Comparable = int | float | Fraction


class LongFraction(Fraction):
    __slots__ = ()

    def __str__(self) -> str:
        return str(fmpq(self.numerator, self.denominator))

    def __repr__(self) -> str:
        return f"Fraction({fmpz(self.numerator)}, {fmpz(self.denominator)})"


class LongInt(int):
    def __repr__(self) -> str:
        return str(fmpz(int(self)))


def fraction(number: fmpq) -> Fraction:
    return LongFraction(int(number.p), int(number.q))


class Enclosure(Struct, frozen=True, eq=False):
    """low ≤ the value ≤ high. A comparison that these do not settle raises NoClaim."""

    low: Fraction
    high: Fraction

    def __contains__(self, number: Comparable) -> bool:
        return self.low <= number <= self.high

    def __float__(self) -> float:
        return float((self.low + self.high) / 2)

    def __gt__(self, other: Comparable) -> bool:
        return self._agreed(self.low > other, self.high > other)

    def __ge__(self, other: Comparable) -> bool:
        return self._agreed(self.low >= other, self.high >= other)

    def __lt__(self, other: Comparable) -> bool:
        return not self >= other

    def __le__(self, other: Comparable) -> bool:
        return not self > other

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Enclosure):
            return (self.low, self.high) == (other.low, other.high)
        if isinstance(other, Comparable):
            return other in self and self._agreed(True, self.low == self.high)
        return NotImplemented

    def __hash__(self) -> int:
        return hash(self.low)

    def _agreed(self, at_low: bool, at_high: bool) -> bool:
        if at_low != at_high:
            raise NoClaim(f"the enclosure {self} does not settle this comparison")
        return at_low

    def ends(self) -> dict[str, str]:
        """As exact text: decimals, or twice the same rational."""
        if self.low == self.high:
            return {"low": str(self.low), "high": str(self.high)}
        return {"low": _decimal(self.low), "high": _decimal(self.high)}

    def __str__(self) -> str:
        low, high = self.ends().values()
        return low if low == high else f"[{low}, {high}]"


def _decimal(x: Fraction) -> str:
    """Exact for the ends of `outward`, which have few digits."""
    context = Context(prec=60)
    quotient = context.divide(Decimal(x.numerator), Decimal(x.denominator))
    return str(quotient.normalize(context) if quotient.adjusted() >= 20 else quotient).lower()


def outward(ball: arb, digits: int) -> tuple[fmpq, fmpq]:
    """Two decimals of about that many digits, with the finite ball between them."""
    middle, radius, exponent = map(int, ball.mid_rad_10exp(digits + 5))
    surplus = max(len(str(fmpz(abs(middle) + radius))) - digits, _SMALLEST - exponent, 0)
    # Past the length of the two integers, a larger divisor rounds them in the same way.
    divisor = 10 ** min(surplus, (abs(middle) + radius).bit_length())
    limits.within(exponent + surplus + digits, limits.DIGITS, "digits in a number")
    unit = fmpq(10) ** (exponent + surplus)
    return (middle - radius) // divisor * unit, -(-(middle + radius) // divisor) * unit


def enclosure(x: fmpq | arb, digits: int) -> Enclosure:
    low, high = (x, x) if isinstance(x, fmpq) else outward(x, digits)
    return Enclosure(fraction(low), fraction(high))
