"""A shortcut: the leading term of a layer's argument, and of many long sums as one layer."""

from collections.abc import Callable, Sequence
from itertools import chain, islice
from typing import NamedTuple

from flint import fmpq, fmpz_mat

from ..core.budget import spend
from ..core.family import PAPER
from ..core.steps import Layer, Linear, Matrix, Step
from ..induction import rules
from ..induction.arithmetic import matrix_of
from . import leading_terms
from .leading_terms import Top

LONG_SUM = 8
"""A sum with more terms is a row of a matrix."""
_SPARSEST = 16
"""Such a matrix has at most so many entries for each term."""
_NOUGHT = fmpq(0)


def argument(layer: Layer, inputs: list[Top]) -> Top:
    """What a layer hands to its activation. Only the summands of the highest degree count."""
    own, neigh, total = (_block(m, inputs) for m in (layer.own, layer.neigh, layer.total))
    degree = max(own.degree if own else 0, *(b.degree + 1 for b in (neigh, total) if b), 0)
    summands = [] if degree else [leading_terms.top_of(rules.constant(PAPER, layer.bias))]
    if own and own.degree == degree:
        summands.append(own.product())
    if neigh and neigh.degree + 1 == degree:
        summands.append(leading_terms.aggregate(neigh.product()))
    if total and total.degree + 1 == degree:
        summands.append(leading_terms.total(total.product()))
    if len(summands) == 1:
        return summands[0]
    return leading_terms.linear([fmpq(1)] * len(summands), summands)


class _Block(NamedTuple):
    """The part of a layer's matrix that reads its inputs of the highest degree."""

    degree: int
    matrix: Matrix
    inputs: list[Top]
    is_whole: bool
    """Whether the layer has just this one input."""

    def product(self) -> Top:
        x = self.inputs[0] if self.is_whole else leading_terms.join(self.inputs)
        return leading_terms.multiply(self.matrix, x)


def _block(matrix: Matrix | None, inputs: list[Top]) -> _Block | None:
    """None if the matrix is zero. An input for which it has no weight does not count."""
    if matrix is None or matrix.numerators.is_zero():
        return None
    if len(inputs) == 1:
        return _Block(inputs[0].degree, matrix, inputs, is_whole=True)
    columns = iter(matrix.numerators.transpose().tolist())
    shares = [(top, list(islice(columns, top.units))) for top in inputs]
    read = [(top, share) for top, share in shares if any(map(any, share))]
    degree = max(top.degree for top, _ in read)
    highest = [(top, share) for top, share in read if top.degree == degree]
    numerators = fmpz_mat([column for _, share in highest for column in share]).transpose()
    block = Matrix(numerators, matrix.denominators, matrix.bits)
    return _Block(degree, block, [top for top, _ in highest], is_whole=False)


def long_sums(
    steps: Sequence[Step], first: int, top: Callable[[int], Top]
) -> tuple[list[int], Top]:
    """The long sum `first` and those after it that can go with it: their numbers, and one top.

    They cite only steps before `first`, and have one degree. `top` gives that of an earlier step.
    """
    rows: dict[int, dict[int, fmpq]] = {}
    inputs: set[int] = set()
    degrees: set[int] = set()
    terms = 0
    for number in range(first, len(steps)):
        if not isinstance(step := steps[number], Linear) or len(step.args) <= LONG_SUM:
            continue
        if max(step.args) >= first:
            break
        degree, row = _highest_terms(step, top)
        degrees.add(degree)
        inputs.update(row)
        terms += len(row)
        if len(degrees) > 1 or len(inputs) * (len(rows) + 1) > _SPARSEST * terms:
            break
        rows[number] = row
    columns = list(dict.fromkeys(chain(*rows.values())))
    matrix = matrix_of([[row.get(i, _NOUGHT) for i in columns] for row in rows.values()])
    return list(rows), leading_terms.multiply(matrix, leading_terms.join(list(map(top, columns))))


def _highest_terms(step: Linear, top: Callable[[int], Top]) -> tuple[int, dict[int, fmpq]]:
    """A sum's degree, and the coefficient of each step of that degree. One may be cited twice."""
    degrees = [top(arg).degree for arg in step.args]
    degree = max(degrees)
    row: dict[int, fmpq] = {}
    for arg, coefficient, own in zip(step.args, step.coefficients, degrees, strict=True):
        if own == degree:
            if arg in row:
                spend(1, row[arg].height_bits() + coefficient.height_bits())
                coefficient += row[arg]
            row[arg] = coefficient
    return degree, row
