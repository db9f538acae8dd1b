"""Polynomials in N, u1, u2 and α: the bounds that the format calls termwise, and their text."""

import copyreg
import re
from collections.abc import Sequence
from functools import lru_cache, reduce
from math import prod
from typing import Any

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx, fmpq_poly, fmpz

from certify.support import limits
from certify.support.errors import InputError

Poly = fmpq_mpoly
Box = Sequence[tuple[fmpq, fmpq]]
"""The ranges of u1, u2 and α."""

RING = fmpq_mpoly_ctx.get(("N", "u1", "u2", "alpha"), "lex")
N, U1, U2, ALPHA = RING.gens()
ZERO = RING.constant(0)
_NOUGHT = fmpq(0)


def leading(q: Poly) -> Poly:
    """The coefficient of the highest power of N."""
    return q // N ** q.degrees()[0]


def coefficients(q: Poly) -> list[Poly]:
    """The coefficients of N⁰, N¹, ... up to the degree."""
    result = []
    while q:
        q, rest = divmod(q, N)
        result.append(rest)
    return result


def value_at(p: Poly, theta: Sequence[fmpq]) -> fmpq:
    """The value of a polynomial that is free of N."""
    return p(_NOUGHT, *theta)


def univariate(p: Poly) -> fmpq_poly:
    """A polynomial that mentions one variable at most, in that variable."""
    result = fmpq_poly([])
    for monomial, c in p.terms():
        result[int(sum(monomial))] = c
    return result


def along(p: Poly, rest: Sequence[fmpq]) -> fmpq_poly:
    """With the last coordinates of θ fixed at `rest`, p as a polynomial in the one before them."""
    return univariate(p.subs(dict(enumerate(rest, RING.nvars() - len(rest)))))


def is_cylindrical(p: Poly) -> bool:
    _, u1, u2, _ = p.degrees()
    return u1 < 1 or u2 < 1


def primitive(p: Poly) -> Poly:
    """The multiple of p with coprime integer coefficients, the first of them positive."""
    monic = p / p.leading_coefficient()
    return monic * reduce(fmpz.lcm, (c.q for c in monic.coeffs()))


class Termwise:
    """Termwise bounds on an open box with no negative coordinate, for polynomials free of N."""

    def __init__(self, box: Box) -> None:
        self._corners = list(zip(*box, strict=True))
        self.range_of = lru_cache(maxsize=4096)(self._range_of)

    def _range_of(self, *monomial: int) -> tuple[fmpq, fmpq]:
        low, high = (
            prod((x**k for x, k in zip(corner, monomial[1:], strict=True)), start=fmpq(1))
            for corner in self._corners
        )
        return low, high

    def sign(self, p: Poly) -> int:
        """The sign of a nonzero p on all of the box, if its termwise bounds show one; else 0."""
        least = greatest = _NOUGHT
        for monomial, c in p.terms():
            low, high = self.range_of(*monomial)
            if c.p < 0:
                low, high = high, low
            least, greatest = least + c * low, greatest + c * high
        return 1 if least.p >= 0 else -1 if greatest.p <= 0 else 0


def bounds(p: Poly, box: Box) -> tuple[fmpq, fmpq]:
    """Bounds on a closed box: with the box moved to the unit cube, each monomial is in [0, 1]."""
    height = max(x.height_bits() for side in box for x in side)
    size = prod(int(d) + 1 for d in p.degrees()) * int(p.total_degree()) * height
    limits.within(size, limits.VALUE_BITS, "bits in a polynomial")
    sides = zip((U1, U2, ALPHA), box, strict=True)
    moved = p.compose(N, *(v * (high - low) + low for v, (low, high) in sides))
    corner = moved[0, 0, 0, 0]
    rest = (moved - corner).coeffs()
    return sum((c for c in rest if c < 0), corner), sum((c for c in rest if c > 0), corner)


def polynomial_text(p: fmpq_mpoly | fmpq_poly, variable: str = "N") -> str:
    """The one spelling of a polynomial: that of certificates, as in `-2*N*alpha + 2`.

    `variable` names that of a polynomial in one variable.
    """
    return str(with_names(p, variable))


def polynomial(text: str) -> Poly:
    """The inverse. FLINT's own parser ends the process on some texts."""
    total = ZERO
    for term in text.replace(" - ", " + -").split(" + "):
        product = RING.constant(-1 if term.startswith("-") else 1)
        for factor in term.removeprefix("-").split("*"):
            if power := re.fullmatch(r"(N|u1|u2|alpha)(?:\^([0-9]{1,3}))?", factor):
                product *= RING.gen(RING.variable_to_index(power[1])) ** int(power[2] or 1)
            elif re.fullmatch("[0-9]+(/[1-9][0-9]*)?", factor):
                product *= fmpq(factor)
            else:
                raise InputError(f"{text!r:.60} is no polynomial in N, u1, u2 and alpha")
        total += product
    return total


def _from_terms(names: tuple[str, ...], terms: dict[Any, Any]) -> fmpq_mpoly:
    return fmpq_mpoly_ctx.get(names, "lex").from_dict(terms)


copyreg.pickle(fmpq_mpoly, lambda p: (_from_terms, (p.context().names(), p.to_dict())))


def with_names(p: fmpq_mpoly | fmpq_poly, variable: str) -> fmpq_mpoly:
    if isinstance(p, fmpq_mpoly):
        return p
    ring = fmpq_mpoly_ctx.get((variable,), "lex")
    return ring.from_dict({(k,): c for k, c in enumerate(p.coeffs()) if c})
