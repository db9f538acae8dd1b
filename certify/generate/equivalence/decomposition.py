"""An activation with affine tails, as a line plus a ReLU plus an eventually constant function."""

from itertools import pairwise
from typing import NamedTuple

from flint import fmpq, fmpq_poly

from certify.language.activations import Piecewise, X, clamp, named, piecewise


class Decomposition(NamedTuple):
    """offset + slope·x + bend·ReLU(x − kink) + factor·rest(x)."""

    offset: fmpq
    slope: fmpq
    bend: fmpq
    factor: fmpq
    rest: Piecewise | None


def decomposed(sigma: Piecewise, scale: fmpq, shift: fmpq, kink: fmpq) -> Decomposition:
    """Of σ(scale·x + shift), with the ReLU's kink where the caller wants it."""
    argument = X * scale + shift
    left, right = (sigma.tail(side if scale > 0 else -side)(argument) for side in (-1, 1))
    bend = right[1] - left[1]
    points = sorted({kink, *((point - shift) / scale for point in sigma.breakpoints)})

    pieces = []
    for low, high in pairwise([points[0] - 1, *points, points[-1] + 1]):
        inside = (low + high) / 2
        place = sum(point < argument(inside) for point in sigma.breakpoints)
        relu = X - kink if inside > kink else X * 0
        pieces.append(sigma.pieces[place](argument) - left - relu * bend)
    values = [sigma(argument(x)) - left(x) - bend * max(x - kink, fmpq(0)) for x in points]
    rest = piecewise("f", points, pieces, values)

    if not rest.breakpoints:
        return Decomposition(left[0], left[1], bend, fmpq(0), None)
    if len(rest.breakpoints) == 2:  # Most are a multiple of a clamp, which reads better.
        low, high = rest.breakpoints
        factor = rest.pieces[1][1]
        ramp: list[fmpq_poly | fmpq] = [fmpq(0), (X - low) * factor, (high - low) * factor]
        if piecewise("f", [low, high], ramp).key == rest.key:
            offset = left[0] - low * factor
            return Decomposition(offset, left[1], bend, factor, named(clamp(low, high), "clamp"))
    return Decomposition(left[0], left[1], bend, fmpq(1), rest)
