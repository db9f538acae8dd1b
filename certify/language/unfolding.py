"""An expression in the paper's own grammar: each unit of a layer becomes a step of its own."""

from collections.abc import Sequence
from itertools import chain

from flint import fmpq
from msgspec.structs import replace

from certify.algebra.matrix import Matrix
from certify.language.activations import Activation
from certify.language.builder import ONE, Builder
from certify.language.expression import Aggregate, Expression, Feature, Layer, Step, Total
from certify.language.walk import ByUnit

Terms = list[tuple[fmpq, int]]
"""A linear combination of the builder's steps, in which a step may occur more than once."""


def only(step: int) -> Terms:
    return [(fmpq(1), step)]


class Unfolding(ByUnit[Terms]):
    """It copies an expression into a builder, in a size linear in that of the matrices."""

    def __init__(self) -> None:
        self.builder = Builder()

    def add(self, terms: Terms) -> int:
        if len({step for _, step in terms}) < len(terms):
            merged: dict[int, fmpq] = {}
            for c, step in terms:
                merged[step] = merged.get(step, 0) + c
            terms = [(c, step) for step, c in merged.items()]
        return self.builder.linear(terms)

    def constant(self, units: Sequence[fmpq]) -> list[Terms]:
        return [[(c, ONE)] for c in units]

    def feature(self, index: int) -> list[Terms]:
        return [only(self.builder.add(Feature(index)))]

    def linear(self, terms: Sequence[tuple[fmpq, list[Terms]]]) -> list[Terms]:
        scaled = (
            v if c == 1 else [[(c * d, step) for d, step in unit] for unit in v] for c, v in terms
        )
        return [list(chain(*parts)) for parts in zip(*scaled, strict=True)]

    def aggregate(self, value: list[Terms]) -> list[Terms]:
        return [only(self.builder.add(Aggregate(self.add(unit)))) for unit in value]

    def total(self, value: list[Terms]) -> list[Terms]:
        return [only(self.builder.add(Total(self.add(unit)))) for unit in value]

    def apply(self, activation: Activation, value: list[Terms]) -> list[Terms]:
        return [only(self.builder.activate(activation, self.add(unit))) for unit in value]

    activate = apply

    def multiply(self, matrix: Matrix, value: list[Terms]) -> list[Terms]:
        steps = list(map(self.add, value))
        return [list(zip(row, steps, strict=True)) for row in matrix.rows()]

    def step(self, step: Step, operands: Sequence[list[Terms]]) -> list[Terms]:
        # A finished unit is cited by number; were its terms copied, the size could grow fast.
        return [only(self.add(unit)) for unit in super().step(step, operands)]

    def copy(self, expression: Expression) -> Expression:
        for number, value in enumerate(self.walk(expression)):
            name = expression.names.get(number)
            for unit, ((_, step),) in enumerate(value, 1):
                if name is not None:
                    self.builder.name(step, name if len(value) == 1 else f"{name}_{unit}")
        return self.builder.finish(step)


def without_layers(expression: Expression) -> Expression:
    if not any(isinstance(step, Layer) for step in expression.steps):
        return expression
    return replace(Unfolding().copy(expression), provenance=expression.provenance)
