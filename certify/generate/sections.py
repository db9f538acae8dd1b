"""Polynomials in θ on a line parallel to an axis."""

from collections.abc import Sequence

from flint import fmpq, fmpq_poly

from certify.generate.polynomials import Poly
from certify.language.family import Theta


def along(p: Poly, rest: Sequence[fmpq]) -> fmpq_poly:
    """With the last coordinates of θ fixed at `rest`, p as a polynomial in the one before them."""
    axis = 2 - len(rest)
    result = fmpq_poly([])
    for powers, c in p.subs(dict(zip(Theta._fields[axis + 1 :], rest, strict=True))).terms():
        result[int(powers[axis + 1])] = c
    return result
