"""The polynomials that a locality certificate or a separation states: strict reading, and N."""

import re
from collections.abc import Callable

from flint import fmpq

from ..core.budget import pay_for_common_denominator
from ..core.errors import Malformed
from ..core.family import RING, ZERO, N, Point, Poly
from ..core.reader import DEGREE, number, within

_FACTORS = "".join(rf"(?:\*({v})(?:\^([2-9]|[1-9][0-9]+))?)?" for v in RING.names())
_TERM = re.compile(rf"(?:\*([1-9][0-9/]*+))?{_FACTORS}")
Term = tuple[tuple[int, ...], fmpq]


def mentions_n(p: Poly) -> bool:
    return p.degrees()[0] > 0


def leading(p: Poly) -> Poly:
    """The coefficient of the highest power of N in a nonzero polynomial."""
    return p // N ** p.degrees()[0]


def point(texts: tuple[str, str, str]) -> Point:
    return (fmpq(0), *map(number, texts))


def term(sign: str, word: str) -> Term:
    match = _TERM.fullmatch("*" + word)
    if match is None or sign not in ("+", "-"):
        raise Malformed("polynomial", "not a term as in 10*u1 - 3", found=ascii(f"{sign} {word}"))
    digits, *found = match.groups("")
    powers = tuple(map(_power, found[::2], found[1::2]))
    within(max(powers), DEGREE, "for a degree")
    value = number(digits or "1")
    return powers, value if sign == "+" else -value


def _power(variable: str, exponent: str) -> int:
    if exponent:
        return int(exponent[:4])  # Four digits are enough to show that it is past the limit.
    return 1 if variable else 0


def polynomial(text: str, term: Callable[[str, str], Term] = term) -> Poly:
    """A caller with many to read passes a `term` that remembers its results."""
    if text == "0":
        return ZERO
    words = ("- " + text[1:] if text.startswith("-") else "+ " + text).split(" ")
    terms = dict(map(term, words[::2], [*words[1::2], ""]))
    if 2 * len(terms) != len(words):
        raise Malformed("polynomial", "a monomial occurs twice", found=ascii(text))
    if "/" in text:
        pay_for_common_denominator(terms.values())
    return RING.from_dict(terms)


def polynomials(texts: list[str]) -> list[Poly]:
    return [polynomial(text) for text in texts]
