"""Which way a step goes. Each way gives what `rules.derive` gives, and the tests hold it to that.

A step that the certificate states goes by its rule, unless it is a run of ◇ or a layer with
constant tails. A step that is left to be derived gets a top alone, which consults the same signs.
Its whole vector is formed only if a stated step or a flat unit needs it.
"""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, assert_never

from flint import fmpq, fmpq_mat, fmpz_mat

from ..core.budget import spend
from ..core.family import ALPHA, ONE, PAPER, U1, U2, ZERO, Family, N, Poly
from ..core.steps import (
    Activate,
    Aggregate,
    Feature,
    Layer,
    Linear,
    Matrix,
    One,
    Step,
    Total,
    cited,
    integer_product,
    piecewise,
    tail_degree,
)
from ..induction import rules
from ..induction.arithmetic import weighted_sums
from ..induction.by_cell import Vector
from . import tops
from .tables import matrix_of, one_unit
from .tops import Top

if TYPE_CHECKING:  # A separation loads nothing of locality/.
    from ..locality.signs import CellSigns

_LONG_SUM = 8
"""A sum with more terms is a row of a matrix."""
_SPARSEST = 16
"""Such a matrix has at most so many entries for each term."""
_NOUGHT = fmpq(0)


def derive(step: Step, cited: Sequence[Vector], family: Family, signs: rules.Signs) -> Vector:
    """The same as `rules.derive`, with a run of ◇ at once."""
    if family is PAPER and isinstance(step, Aggregate) and step.times > 1:
        spend(step.times**3 // 64, step.times)
        return weighted_sums(_quotient_power(step.times), cited[0])
    return rules.derive(step, cited, family, signs)


def _quotient_power(k: int) -> list[list[Poly]]:
    """Dᵏ. It keeps the shape below: multiply that by D to see the recurrences."""
    a, b, c = ONE, ZERO, ONE / 4
    for _ in range(k):
        a, b, c = 2 * N * ALPHA * a + 4 * b, a + 2 * N * b, b + 2 * N * c
    own, far = c + (2 * N) ** k / 4, c - (2 * N) ** k / 4
    d1, d2 = (2 * N * U1) ** k / 2, (2 * N * U2) ** k / 2
    return [
        [a, b, b, b, b],
        [b, own + d1, own - d1, far, far],
        [b, own - d1, own + d1, far, far],
        [b, far, far, own + d2, own - d2],
        [b, far, far, own - d2, own + d2],
    ]


class Vectors:
    """Each step so far has its vector, or a top of it, or both.

    `new_signs` answers for steps whose signs are checked already.
    """

    def __init__(self, steps: Sequence[Step], new_signs: Callable[[], "CellSigns"]) -> None:
        self.steps, self.new_signs = steps, new_signs
        self._wholes: dict[int, Vector] = {}
        self._tops: dict[int, Top] = {}
        self._long_sums: dict[int, tuple[Top, int]] = {}
        """For long sums that are still to come: the product that has each, and its unit there."""

    def derive(self, number: int, signs: "CellSigns") -> Vector:
        """The same as `rules.derive`."""
        step = self.steps[number]
        if isinstance(step, Layer) and step.activation and tail_degree(step.activation) == 0:
            result = self._by_tops(number, signs)
            if not isinstance(result, Top):
                return result
        return self._by_rule(step, signs)

    def state(self, number: int, vector: Vector) -> None:
        self._wholes[number] = vector

    def postpone(self, number: int, signs: "CellSigns") -> None:
        """Reject a step where `rules.derive` would, and leave its vector until it is asked for."""
        result = self._by_tops(number, signs)
        if isinstance(result, Top):
            self._tops[number] = result
        else:
            self._wholes[number] = result

    def top(self, number: int) -> Top:
        if number not in self._tops:
            self._tops[number] = tops.top_of(self._wholes[number])
        return self._tops[number]

    def whole(self, number: int) -> Vector:
        """It forms the vectors that this one needs, in order. A top of degree 0 needs none."""
        missing, waiting = set(), [number]
        while waiting:
            i = waiting.pop()
            if i not in self._wholes and i not in missing:
                missing.add(i)
                if self._tops[i].degree > 0:
                    waiting += cited(self.steps[i])
        for i in sorted(missing):
            if self._tops[i].degree > 0:
                self._wholes[i] = self._by_rule(self.steps[i], self.new_signs())
            else:
                self._wholes[i] = tops.vector_of(self._tops[i])
        return self._wholes[number]

    def _by_rule(self, step: Step, signs: "CellSigns") -> Vector:
        return derive(step, [self.whole(i) for i in cited(step)], PAPER, signs)

    def _by_tops(self, number: int, signs: "CellSigns") -> Vector | Top:
        step = self.steps[number]
        inputs = [self.top(i) for i in cited(step)]
        match step:
            case One() | Feature():
                return self._by_rule(step, signs)
            case Linear() if len(inputs) > _LONG_SUM:
                return self._long_sum(number)
            case Linear():
                return tops.linear(step.coefficients, inputs)
            case Aggregate():
                top = inputs[0]
                for _ in range(step.times):
                    top = tops.aggregate(top)
                return top
            case Total():
                return tops.total(inputs[0])
            case Activate(sigma, arg):
                return tops.activate(piecewise(sigma), inputs[0], lambda _: self.whole(arg), signs)
            case Layer(activation=sigma):
                top = tops.argument(step, inputs)
                if sigma is None:
                    return top

                def whole(units: list[int]) -> Vector:
                    return self._linear_layer(_some_units(step, units), len(units), signs)

                return tops.activate(piecewise(sigma), top, whole, signs)
            case _:
                assert_never(step)

    def _long_sum(self, number: int) -> Top:
        """Case (2) of the lemma, for this sum and some later ones as the rows of one matrix."""
        if number not in self._long_sums:
            rows = self._sums_from(number)
            columns = list(dict.fromkeys(i for row in rows.values() for i in row))
            matrix = matrix_of([[row.get(i, _NOUGHT) for i in columns] for row in rows.values()])
            product = tops.multiply(matrix, [self.top(i) for i in columns])
            for unit, sum_number in enumerate(rows):
                self._long_sums[sum_number] = product, unit
        product, unit = self._long_sums.pop(number)
        return Top(product.degree, one_unit(product.t, unit))

    def _sums_from(self, first: int) -> dict[int, dict[int, fmpq]]:
        """Long sums from `first` on that cite only earlier steps, and have its degree.

        Each is given by its number, and its coefficients for the steps of that degree.
        """
        degree = max(self.top(i).degree for i in cited(self.steps[first]))
        rows: dict[int, dict[int, fmpq]] = {}
        columns: set[int] = set()
        terms = 0
        for number in range(first, len(self.steps)):
            step = self.steps[number]
            if not isinstance(step, Linear) or len(step.args) <= _LONG_SUM:
                continue
            if max(step.args) >= first or max(self.top(i).degree for i in step.args) != degree:
                break
            row: dict[int, fmpq] = {}
            for i, coefficient in zip(step.args, step.coefficients, strict=True):
                if i in row:  # A step may be cited twice.
                    spend(1, row[i].height_bits() + coefficient.height_bits())
                    row[i] += coefficient
                elif self._tops[i].degree == degree:
                    row[i] = coefficient
            columns.update(row)
            terms += len(row)
            if len(columns) * (len(rows) + 1) > _SPARSEST * terms:
                break
            rows[number] = row
        return rows

    def _linear_layer(self, layer: Layer, rows: int, signs: "CellSigns") -> Vector:
        """`rules.layer`, for a few units without an activation. No sign is consulted.

        If the input is a wide layer without one too, its vector would be dear. A matrix times that
        layer is a narrow layer again, so it is *folded* in. Each fold may treble the `rows` that
        are computed, so folding stops at a layer's width.
        """
        below = self._unformed_linear_layer(layer.inputs)
        if below is None or 3 * rows >= len(below.bias):
            return rules.layer(PAPER, layer, [self.whole(i) for i in layer.inputs], signs)

        def product(matrix: Matrix) -> Vector:
            return self._linear_layer(_folded(matrix, below), 3 * rows, signs)

        parts = [rules.constant(PAPER, layer.bias)]
        if layer.own:
            parts.append(product(layer.own))
        if layer.neigh:
            parts.append(rules.aggregate(PAPER, product(layer.neigh)))
        if layer.total:
            parts.append(rules.total(PAPER, product(layer.total)))
        return rules.linear([fmpq(1)] * len(parts), parts)

    def _unformed_linear_layer(self, inputs: Sequence[int]) -> Layer | None:
        """The one input, if it is a layer without an activation whose vector is not at hand."""
        first, *others = inputs
        step = self.steps[first]
        if others or first in self._wholes or self._tops[first].degree == 0:
            return None
        return step if isinstance(step, Layer) and not step.activation else None


def _some_units(layer: Layer, units: list[int]) -> Layer:
    """With just these units, and without the activation."""

    def rows(matrix: Matrix) -> Matrix:
        columns = range(matrix.numerators.ncols())
        numerators = fmpz_mat([[matrix.numerators[i, j] for j in columns] for i in units])
        return Matrix(numerators, [matrix.denominators[i] for i in units], matrix.bits)

    own, neigh, total = (m and rows(m) for m in (layer.own, layer.neigh, layer.total))
    return Layer(layer.inputs, own, neigh, total, [layer.bias[i] for i in units], None)


def _folded(matrix: Matrix, layer: Layer) -> Layer:
    """M·(A·x + B·◇x + C·total(x) + b) = MA·x + MB·◇x + MC·total(x) + Mb."""
    own, neigh, total = (m and _times(matrix, m) for m in (layer.own, layer.neigh, layer.total))
    column = _times(matrix, matrix_of([[b] for b in layer.bias]))
    bias = list(map(fmpq, column.numerators.entries(), column.denominators))
    return Layer(layer.inputs, own, neigh, total, bias, None)


def _times(left: Matrix, right: Matrix) -> Matrix:
    """The right one's denominators are taken into the left one's few rows."""
    spend(4 * len(left.denominators) * len(right.denominators), left.bits + right.bits)
    rows = []
    for row, d in zip(left.numerators.tolist(), left.denominators, strict=True):
        rows.append([fmpq(x, d * e) for x, e in zip(row, right.denominators, strict=True)])
    scaled = matrix_of(rows)
    product, _ = integer_product(scaled, fmpq_mat(right.numerators), right.bits)
    return Matrix(product, scaled.denominators, scaled.bits + right.bits)
