"""Exact numbers as the Python API returns them: a `Fraction` or an `int` that always prints.

Python refuses to print an integer of more than 4,300 digits, and ours may have 100,000.
"""

from fractions import Fraction

from flint import fmpq, fmpz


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
