"""The one spelling of a polynomial: that of certificates, as in `-2*N*alpha + 2`."""

from collections.abc import Iterator
from typing import NamedTuple

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx, fmpq_poly


class Term(NamedTuple):
    coefficient: fmpq
    powers: tuple[tuple[str, int], ...]
    """Each variable that occurs, by its name in the text, with its exponent."""


def polynomial_text(p: fmpq_mpoly | fmpq_poly, variable: str = "N") -> str:
    """`variable` names that of a polynomial in one variable."""
    return str(_with_names(p, variable))


def polynomial_terms(p: fmpq_mpoly | fmpq_poly, variable: str = "N") -> Iterator[Term]:
    """The terms of that text, in its order, for typesetting. Zero has none."""
    named = _with_names(p, variable)
    names = named.context().names()
    for i in range(len(named)):
        powers = zip(names, map(int, named.monomial(i)), strict=True)
        yield Term(named.coefficient(i), tuple((name, k) for name, k in powers if k))


def _with_names(p: fmpq_mpoly | fmpq_poly, variable: str) -> fmpq_mpoly:
    if isinstance(p, fmpq_mpoly):
        return p
    ring = fmpq_mpoly_ctx.get((variable,), "lex")
    return ring.from_dict({(k,): c for k, c in enumerate(p.coeffs()) if c})
