"""The one walk over an expression's steps. An algebra says what a value is."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import Generic, TypeVar, assert_never

from flint import fmpq

from certify.algebra.matrix import Matrix
from certify.language.activations import (
    Activation,
    Piecewise,
    as_piecewise,
)
from certify.language.expression import (
    Activate,
    Aggregate,
    Expression,
    Feature,
    Layer,
    Linear,
    One,
    Step,
    Total,
    cited,
)

U = TypeVar("U")
V = TypeVar("V")
STRETCH = 32


class Algebra(ABC, Generic[V]):
    """A V holds the values of one step's units."""

    @abstractmethod
    def constant(self, units: Sequence[fmpq]) -> V: ...

    @abstractmethod
    def feature(self, index: int) -> V: ...

    @abstractmethod
    def linear(self, terms: Sequence[tuple[fmpq, V]]) -> V: ...

    @abstractmethod
    def aggregate(self, value: V) -> V: ...

    @abstractmethod
    def total(self, value: V) -> V: ...

    @abstractmethod
    def activate(self, activation: Piecewise, value: V) -> V: ...

    @abstractmethod
    def join(self, values: Sequence[V]) -> V:
        """The units of several values, one after another."""

    @abstractmethod
    def multiply(self, matrix: Matrix, value: V) -> V: ...

    def apply(self, activation: Activation, value: V) -> V:
        """An algebra that says no more stops at the gate."""
        return self.activate(as_piecewise(activation), value)

    def guard(self, value: V) -> V:
        """The value, unless it is past a limit."""
        return value

    def _sum(self, terms: list[tuple[fmpq, V]]) -> V:
        """A stretch at a time, as a sum of small fractions can have a vast denominator."""
        value = self.linear(terms[:STRETCH])
        for start in range(STRETCH, len(terms), STRETCH):
            value = self.linear([(fmpq(1), self.guard(value)), *terms[start : start + STRETCH]])
        return value

    def argument(self, layer: Layer, x: V) -> V:
        """What a layer hands to its activation. The matrices commute with both sums."""
        parts = [summed(self.multiply(matrix, x)) for matrix, summed in self._blocks(layer)]
        return self.linear([(fmpq(1), part) for part in (self.constant(layer.bias), *parts)])

    def argument_as_written(self, layer: Layer, x: V) -> V:
        """The same, with each sum taken before its matrix, as in docs/format.md."""
        parts = [self.multiply(matrix, summed(x)) for matrix, summed in self._blocks(layer)]
        return self.linear([(fmpq(1), part) for part in (self.constant(layer.bias), *parts)])

    def _blocks(self, layer: Layer) -> list[tuple[Matrix, Callable[[V], V]]]:
        sums = (layer.own, lambda x: x), (layer.neigh, self.aggregate), (layer.total, self.total)
        return [(matrix, summed) for matrix, summed in sums if matrix]

    def step(self, step: Step, operands: Sequence[V]) -> V:
        """The value of a step, from those of the steps that it cites."""
        match step:
            case One():
                return self.constant([fmpq(1)])
            case Feature(index):
                return self.feature(index)
            case Linear(terms):
                return self._sum([(c, x) for (c, _), x in zip(terms, operands, strict=True)])
            case Aggregate(_, times):
                value = operands[0]
                for _ in range(times):
                    value = self.guard(self.aggregate(value))
                return value
            case Total():
                return self.total(operands[0])
            case Activate(activation):
                return self.apply(activation, operands[0])
            case Layer():
                value = self.argument(step, self.join(operands))
                return self.apply(step.activation, value) if step.activation else value
            case _:
                assert_never(step)

    def walk(self, expression: Expression) -> Iterator[V]:
        """The value of each step in turn. Each is let go after its last use."""
        citations = list(map(cited, expression.steps))
        last_use = {i: number for number, indices in enumerate(citations) for i in indices}
        values: dict[int, V] = {}
        for number, step in enumerate(expression.steps):
            values[number] = self.guard(self.step(step, [values[i] for i in citations[number]]))
            yield values[number]
            for i in citations[number]:
                if last_use[i] == number:
                    values.pop(i, None)

    def value(self, expression: Expression) -> V:
        """The value of the last step."""
        return deque(self.walk(expression), maxlen=1)[0]


class ByUnit(Algebra[list[U]]):
    """A value is a list, with a U for each unit."""

    def join(self, values: Sequence[list[U]]) -> list[U]:
        return [unit for value in values for unit in value]

    def multiply(self, matrix: Matrix, value: list[U]) -> list[U]:
        rows = ([(c, [unit]) for c, unit in zip(row, value, strict=True)] for row in matrix.rows())
        return self.join([self.linear(row) for row in rows])
