"""Lemma 8.1: one function for each case of its proof.

Each takes the class-vectors of a step's arguments, on every cell, and gives those of the step.
If the former are the true values for all large admissible N, then so are the latter.
"""

from collections.abc import Sequence
from functools import partial
from typing import Protocol, assert_never

from flint import fmpq

from ..core.errors import Rejected, at
from ..core.family import RING, Family, feature_values
from ..core.steps import (
    Activate,
    Aggregate,
    Feature,
    Layer,
    Linear,
    One,
    PiecewisePolynomial,
    Step,
    Total,
    activate_number,
    piecewise,
    tail_degree,
)
from .arithmetic import join, line_at, matrix_product, weighted_sum, weighted_sums
from .by_cell import ByCell, Entry, Units, Vector, everywhere, on_each_cell


class Signs(Protocol):
    def leading(self, entry: Entry) -> ByCell[Sequence[int]]:
        """On each cell, the sign of each unit's leading coefficient in N; or else it rejects."""


def derive(step: Step, cited: Sequence[Vector], family: Family, signs: Signs) -> Vector:
    match step:
        case One():
            return constant(family, [fmpq(1)])
        case Feature():
            return feature(family, step.index)
        case Linear():
            return linear(step.coefficients, cited)
        case Aggregate():
            return aggregate(family, cited[0], step.times)
        case Total():
            return total(family, cited[0])
        case Activate():
            return activate(family, piecewise(step.activation), cited[0], signs)
        case Layer():
            return layer(family, step, cited, signs)
        case _:
            assert_never(step)


def constant(family: Family, units: Sequence[fmpq]) -> Vector:
    """Base case: the same on every class."""
    return [everywhere([RING.constant(c) for c in units])] * len(family.classes)


def feature(family: Family, index: int) -> Vector:
    """Base case: a feature is constant on each class."""
    return [everywhere([RING.constant(value)]) for value in feature_values(family.features, index)]


def linear(coefficients: Sequence[fmpq], vectors: Sequence[Vector]) -> Vector:
    """Linear cases: class by class."""
    weights = [RING.constant(c) for c in coefficients]
    return [weighted_sum(weights, entries) for entries in zip(*vectors, strict=True)]


def aggregate(family: Family, q: Vector, times: int = 1) -> Vector:
    """Aggregation: q becomes D·q."""
    for _ in range(times):
        q = weighted_sums(family.quotient, q)
    return q


def total(family: Family, q: Vector) -> Vector:
    """Beyond the paper: the sum over all nodes counts each entry once for each of its nodes."""
    return [weighted_sum(family.sizes, q)] * len(family.classes)


def activate(family: Family, sigma: PiecewisePolynomial, q: Vector, signs: Signs) -> Vector:
    """Activation. The paper's tails are constant; a line keeps each entry in ℝ + Nℝ[N, θ] too."""
    require_affine_tails(sigma)
    vector = []
    for name, entry in zip(family.classes, q, strict=True):
        with at(**{"class": name}):
            vector.append(on_each_cell(partial(activate_units, sigma), entry, signs.leading(entry)))
    return vector


def require_affine_tails(sigma: PiecewisePolynomial) -> None:
    if tail_degree(sigma) > 1:
        tails = f"{sigma.pieces[0]} and {sigma.pieces[-1]}"
        raise Rejected("tail", "a tail has degree 2 or more", found=tails)


def activate_units(
    sigma: PiecewisePolynomial, arguments: Units, leading_signs: Sequence[int]
) -> Units:
    """An argument is a constant, or else it grows with N, towards the sign of its leading term."""
    results = []
    for argument, sign in zip(arguments, leading_signs, strict=True):
        if argument.is_constant():
            results.append(RING.constant(activate_number(sigma, argument.leading_coefficient())))
        elif sign > 0:
            results.append(line_at(sigma.pieces[-1], argument))
        else:
            results.append(line_at(sigma.pieces[0], argument))
    return results


def layer(family: Family, step: Layer, cited: Sequence[Vector], signs: Signs) -> Vector:
    """A layer of a network is the cases above in turn. Its matrices commute with both sums."""
    x = [join(entries) for entries in zip(*cited, strict=True)]
    parts = [constant(family, step.bias)]
    if step.own:
        parts.append([matrix_product(step.own, entry) for entry in x])
    if step.neigh:
        parts.append(aggregate(family, [matrix_product(step.neigh, entry) for entry in x]))
    if step.total:
        parts.append(total(family, [matrix_product(step.total, entry) for entry in x]))
    argument = linear([fmpq(1)] * len(parts), parts)
    return (
        activate(family, piecewise(step.activation), argument, signs)
        if step.activation
        else argument
    )
