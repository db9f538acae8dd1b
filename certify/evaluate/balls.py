"""Values with smooth activations or real constants: exact where they can be, and else Arb balls."""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import assert_never

from flint import arb, arb_mat, fmpq, fmpq_mat

from certify.algebra.matrix import Matrix
from certify.algebra.numbers import check_size
from certify.algebra.reals import SMOOTH_FUNCTIONS, precision
from certify.algebra.results import Enclosure, enclosure
from certify.evaluate.quotient import Classes, OnClasses, Units, single_nodes
from certify.language.activations import Activation, Piecewise, RealFactor, Smooth, Unknown
from certify.language.expression import Expression
from certify.support import limits
from certify.support.errors import NoClaim

Value = fmpq | arb

FIRST_PRECISION = 128
DIGITS = 20
_WORK = 5_000_000
"""In the units of `InBalls.work`: a higher precision is not tried if it would take more."""


class InBalls(OnClasses[Value]):
    """`work` estimates the microseconds spent from sizes alone, so that it repeats exactly."""

    def __init__(self, expression: Expression) -> None:
        super().__init__(single_nodes([]), fmpq(0))
        self.expression, self.work = expression, 0
        self._matrices: dict[Matrix, arb_mat] = {}

    def on(self, classes: Classes, bits: int) -> list[Value]:
        """The expression's value on each class, at that precision."""
        self.classes, self.bits = classes, bits
        with precision(bits):
            return self.value(self.expression)[0]

    def refined(
        self, classes: Classes, enough: Callable[[list[Value]], bool], work: int
    ) -> list[Value]:
        """The same at rising precisions, until that is enough or the next would take more work."""
        bits = FIRST_PRECISION
        while True:
            before, values = self.work, self.on(classes, bits)
            if enough(values) or 4 * bits > limits.PRECISION or 4 * (self.work - before) > work:
                return values
            bits *= 4

    def _count(self, operations: int) -> None:
        self.work += 2 + operations * (512 + self.bits + self.bits**2 // 4096) // 1024

    def linear(self, terms: Sequence[tuple[fmpq, Units[Value]]]) -> Units[Value]:
        self._count(len(terms) * len(terms[0][1]) * len(self.classes.sizes))
        return super().linear(terms)

    def aggregate(self, value: Units[Value]) -> Units[Value]:
        self._count(len(value) * sum(map(len, self.classes.neighbours)))
        return super().aggregate(value)

    def total(self, value: Units[Value]) -> Units[Value]:
        self._count(len(value) * len(self.classes.sizes))
        return super().total(value)

    argument = OnClasses.argument_as_written  # So what is exact here is exact for the kernel.

    def activate(self, activation: Piecewise, value: Units[Value]) -> Units[Value]:
        self._count(len(value) * len(value[0]) * len(activation.pieces))
        return [[_piecewise(activation, x) for x in unit] for unit in value]

    def apply(self, activation: Activation, value: Units[Value]) -> Units[Value]:
        if not isinstance(activation, Piecewise):
            self._count((8 + self.bits // 16) * len(value) * len(value[0]))
        match activation:
            case Smooth(name, arguments):
                function = SMOOTH_FUNCTIONS[name]
                return [[function(arb(x), *arguments) for x in unit] for unit in value]
            case RealFactor(constant):
                self._count(8 * len(constant.postfix))
                factor = constant.ball()
                return [[factor * x for x in unit] for unit in value]
            case Piecewise() | Unknown():
                return super().apply(activation, value)
            case _:
                assert_never(activation)

    def multiply(self, matrix: Matrix, value: Units[Value]) -> Units[Value]:
        units, columns = len(matrix.denominators), len(value[0])
        self._count(units * columns * (len(value) // 16 + 1))
        exact = [x for unit in value for x in unit if isinstance(x, fmpq)]
        if len(exact) == len(value) * columns:
            return [list(row) for row in matrix.times(fmpq_mat(len(value), columns, exact))]
        if matrix not in self._matrices:  # Integers are balls without a radius at any precision.
            self._matrices[matrix] = arb_mat(matrix.numerators)
        product = self._matrices[matrix] * arb_mat(value)
        rows = zip(product.tolist(), matrix.denominators, strict=True)
        return [[x / denominator for x in row] for row, denominator in rows]

    def guard(self, value: Units[Value]) -> Units[Value]:
        check_size(x for unit in value for x in unit if isinstance(x, fmpq))
        return value


def is_sharp(x: Value, digits: int) -> bool:
    """A value that cancels to 0 never gets a right digit, so a tiny radius is enough too."""
    if isinstance(x, fmpq) or x.rel_accuracy_bits() > 4 * digits:
        return True
    return x.rad() < fmpq(1, 2**4000)


def _piecewise(activation: Piecewise, x: Value) -> Value:
    """On a ball: the hull of every piece and breakpoint that it may meet."""
    if isinstance(x, fmpq):
        return activation(x)
    points = activation.breakpoints
    candidates: list[Value] = [
        value
        for point, value in zip(points, activation.values, strict=True)
        if not (x < point or x > point)
    ]
    for i, piece in enumerate(activation.pieces):
        if not ((i > 0 and x <= points[i - 1]) or (i < len(points) and x >= points[i])):
            downwards: list[Value] = [*reversed(piece.coeffs())] or [fmpq(0)]
            candidates.append(reduce(lambda y, c: x * y + c, downwards))
    return candidates[0] if len(candidates) == 1 else reduce(arb.union, map(arb, candidates))


def enclosures(expression: Expression, classes: Classes) -> list[Enclosure]:
    """One for each class, at the precision that it needs.

    It is a single rational where the value is known exactly.
    """
    algebra = InBalls(expression)
    values = algebra.refined(
        classes, lambda values: all(is_sharp(x, DIGITS) for x in values), _WORK
    )
    if not all(isinstance(x, fmpq) or x.is_finite() for x in values):
        raise NoClaim(f"a precision of {algebra.bits:,} bits gives no bounds on the values")
    return [enclosure(x, DIGITS) for x in values]
