"""Exact numbers as users write them. FLINT sees only what has been validated here."""

import re
from collections.abc import Iterable
from numbers import Rational

from flint import arb, fmpq, fmpz

from certify.support import limits
from certify.support.errors import InputError

Number = fmpq | fmpz | Rational | int | str
"""What the API takes for an exact number. A float is not one."""

TOO_LONG = f"past the limit of {limits.DIGITS:,} digits in a number"
DECIMAL = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+−]?[0-9]+)?"
_RATIONAL = re.compile(rf"\s*([-+−]?)\s*({DECIMAL})\s*(?:/\s*({DECIMAL})\s*)?")


def check_size(numbers: Iterable[fmpq]) -> None:
    """Refuse a numerator or a denominator with too many digits."""
    for number in numbers:
        if number.height_bits() > limits.BITS:
            check_digits([number.p, number.q])


def check_digits(integers: Iterable[fmpz | int]) -> None:
    for integer in integers:
        if integer.bit_length() > limits.BITS and abs(fmpz(integer)) >= fmpz(10) ** limits.DIGITS:
            raise InputError(TOO_LONG)


def check_power(base_bits: int, exponent: int) -> None:
    """Refuse a power before it is computed, if it is sure to have too many digits."""
    if (base_bits - 1) * exponent > limits.BITS:
        raise InputError(TOO_LONG)


def common_multiple(denominators: Iterable[fmpz | int]) -> fmpz:
    """The least one, unless it has too many digits."""
    common = fmpz(1)
    for denominator in denominators:
        common = common.lcm(denominator)
        check_digits([common])
    return common


def decimal(text: str) -> fmpq:
    """The value of text that matches DECIMAL."""
    if len(text) < 100 and text.isdigit():
        return fmpq(int(text))
    mantissa, _, exponent = text.lower().replace("−", "-").partition("e")
    whole, _, fraction = mantissa.partition(".")
    digits = (whole + fraction).rstrip("0")
    if not digits:
        return fmpq(0)
    shift = int(fmpz(exponent.removeprefix("+") or 0)) + len(whole) - len(digits)
    # The last digit is not 0, so at least 2^|shift| is left of 10^|shift| in lowest terms.
    check_power(2, abs(shift))
    value = fmpz(digits) * fmpq(10) ** shift
    check_size([value])
    return value


def exact(number: Number) -> fmpq:
    """A rational from text such as `-2/7`, `0.1` or `1e-30`, or from an exact Python number."""
    if isinstance(number, fmpq | fmpz):
        return fmpq(number)
    if isinstance(number, Rational | int) and not isinstance(number, bool):
        return fmpq(int(number.numerator), int(number.denominator))
    match = _RATIONAL.fullmatch(number) if isinstance(number, str) else None
    if match is None:
        raise InputError(f"{number!r:.60} is not an exact number; write it like '-2/7' or '0.1'")
    sign, top, bottom = match.groups("1")
    divisor = decimal(bottom)
    if divisor == 0:
        raise InputError(f"{number!r:.60} divides by zero")
    value = decimal(top) / divisor
    check_size([value])
    return value if sign in ("", "+") else -value


def abridged(number: fmpq | fmpz | str) -> str:
    """For display only: a short number as it is, and a long one as ≈ and six digits."""
    text = str(number)
    return text if len(text) <= 24 else f"≈{arb(fmpq(text)).str(6, radius=False)}"


def simplest_between(low: fmpq, high: fmpq) -> fmpq:
    """The rational with the least denominator strictly between 0 ≤ low < high."""
    a, b, c, d = int(low.p), int(low.q), int(high.p), int(high.q)
    p, q, last_p, last_q = 1, 0, 0, 1
    while True:  # Follow the two continued fractions until they part.
        whole = a // b
        if (whole + 1) * d < c:
            return fmpq((whole + 1) * p + last_p, (whole + 1) * q + last_q)
        p, q, last_p, last_q = whole * p + last_p, whole * q + last_q, p, q
        a, b, c, d = d, c - whole * d, b, a - whole * b


def simple_middle(low: fmpq, high: fmpq) -> fmpq:
    """A simple rational well away from both: the simplest in the middle third."""
    third = (high - low) / 3
    return simplest_between(low + third, high - third)
