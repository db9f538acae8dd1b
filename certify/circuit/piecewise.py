"""Arithmetic on activations, so that a chain of elementwise operators becomes one activation.

`x.clamp(min=0).clamp(max=1)` is eventually constant only as a whole.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterable
from itertools import pairwise

from flint import fmpq, fmpq_poly

from certify.algebra.numbers import check_size
from certify.language.activations import Piecewise, X, built_in, piecewise
from certify.support import limits

IDENTITY = piecewise("id", [], [X])

COMPARISONS = {
    name: piecewise(name, [0], [below, above], [at])
    for name, (below, at, above) in {
        "gt": (0, 0, 1),
        "ge": (0, 1, 1),
        "lt": (1, 0, 0),
        "le": (1, 1, 0),
        "eq": (0, 1, 0),
        "ne": (1, 0, 1),
    }.items()
}
"""Each as a function of the difference of its two sides."""

FIXED = {
    **{name: built_in(name) for name in ("relu", "relu6", "hardsigmoid", "abs", "sgn")},
    "sign": built_in("sgn"),
    "hardswish": piecewise("hardswish", [-3, 3], [0, X * (X + 3) / 6, X]),
    "neg": piecewise("neg", [], [-X]),
    "square": piecewise("square", [], [X * X]),
    "logical_not": COMPARISONS["eq"],
}
"""Torch's piecewise polynomials that take no number, by its names for them."""

_FEW_PIECES = 16


def _piece(curve: Piecewise, x: fmpq) -> fmpq_poly:
    return curve.pieces[bisect_left(curve.breakpoints, x)]


def _assemble(
    cuts: Iterable[fmpq], piece: Callable[[fmpq], fmpq_poly], value: Callable[[fmpq], fmpq]
) -> Piecewise:
    """The curve with these values at the cuts, and between them the piece at an inner point."""
    points = sorted(set(cuts))
    ends = [points[0] - 1, *points, points[-1] + 1] if points else [fmpq(0), fmpq(0)]
    pieces = [piece((low + high) / 2) for low, high in pairwise(ends)]
    limits.within(len(pieces), limits.PIECES, "clauses in an activation")
    for polynomial in pieces:
        limits.within(polynomial.degree(), limits.PIECE_DEGREE, "for the degree of a piece")
        check_size(polynomial.coeffs())
    return piecewise("curve", points, pieces, list(map(value, points)))


def combine(rule: Callable[..., fmpq_poly], *curves: Piecewise) -> Piecewise:
    """x ↦ rule(f(x), g(x), ...), for a polynomial rule."""
    return _assemble(
        (point for curve in curves for point in curve.breakpoints),
        lambda x: rule(*(_piece(curve, x) for curve in curves)),
        lambda x: rule(*(fmpq_poly([curve(x)]) for curve in curves))[0],
    )


def composable(inner: Piecewise) -> bool:
    """Whether preimages under it are rational, and few."""
    return len(inner.pieces) <= _FEW_PIECES and all(p.degree() <= 1 for p in inner.pieces)


def compose(outer: Piecewise, inner: Piecewise) -> Piecewise:
    """x ↦ outer(inner(x)), for a composable `inner`."""

    def piece(x: fmpq) -> fmpq_poly:
        line = _piece(inner, x)
        return _piece(outer, line(x))(line) if line[1] else fmpq_poly([outer(line[0])])

    preimages = [(y - p[0]) / p[1] for p in inner.pieces if p[1] for y in outer.breakpoints]
    return _assemble([*inner.breakpoints, *preimages], piece, lambda x: outer(inner(x)))
