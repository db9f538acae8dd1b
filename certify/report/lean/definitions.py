"""Expressions in the paper's constructors, as in Checker/Written/Expression.lean."""

from collections import Counter
from collections.abc import Sequence
from typing import assert_never

from flint import fmpq

from certify.language.activations import Activation, Piecewise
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
from certify.report.lean.identifiers import Identifiers
from certify.report.lean.terms import argument, clauses, numeral
from certify.report.names import quotable

_OF_THE_PAPER = {"relu": "relu", "trrelu": "trRelu", "bool": "bool", "sgn": "sgn"}
_SHORT, _LINE = 20, 70
"""A nameless step is written in place if it is short, or if it is cited once and fits a line."""
_NESTED = 3
"""The most sums, or neighbour sums, that are written one inside the other."""


class Definitions:
    """The definitions at the top of a file, over `Expr K features`."""

    def __init__(self, features: int) -> None:
        self.type = f"Expr K {features}"
        self.blocks: list[str] = []
        self.identifiers = Identifiers()
        self._activations: dict[str, str] = {}

    def define(self, name: str, kind: str, *lines: str) -> None:
        head = f"def {name} : {kind} :="
        body = "\n".join(lines)
        fits = "\n" not in body and len(head) + len(body) < 100
        self.blocks.append(f"{head} {body}" if fits else head + f"\n{body}".replace("\n", "\n  "))

    def expression(self, name: str, expression: Expression) -> None:
        """Define `name`, and before it the steps that are named, shared or long."""
        named = {i: self.identifiers.fresh(word) for i, word in quotable(expression.names).items()}
        uses = Counter(arg for step in expression.steps for arg in cited(step))
        units: list[list[str]] = []
        for number, step in enumerate(expression.steps):
            terms = self._step(step, [unit for arg in cited(step) for unit in units[arg]])
            longest = _SHORT if uses[number] > 1 else _LINE
            in_place = len(terms) == 1 and (len(terms[0]) <= longest or not uses[number])
            if number in named or not in_place:
                terms = self._name(named.get(number), number, terms)
            units.append(terms)
        self.define(name, self.type, units[-1][0])

    def _name(self, given: str | None, number: int, terms: list[str]) -> list[str]:
        if len(terms) == 1:
            names = [given or self.identifiers.fresh(f"h{number}")]
        else:
            stem = given.strip("«»") if given else f"h{number}"
            names = [self.identifiers.fresh(f"{stem}_{unit}") for unit in range(len(terms))]
        for name, term in zip(names, terms, strict=True):
            self.define(name, self.type, term)
        return names

    def _step(self, step: Step, x: list[str]) -> list[str]:
        """`x` has the units of the cited steps."""
        match step:
            case One():
                return [".one"]
            case Feature():
                return [f".feature {step.index - 1}"]
            case Linear():
                return [self._sum([(c, unit) for (c, _), unit in zip(step.terms, x, strict=True)])]
            case Aggregate():
                return [_aggregate(x[0], step.times)]
            case Total():
                return [f".total {argument(x[0])}"]
            case Activate():
                return [self._activate(step.activation, x[0])]
            case Layer():
                return self._layer(step, x)
            case _:
                assert_never(step)

    def _layer(self, layer: Layer, x: list[str]) -> list[str]:
        rows: list[list[tuple[fmpq, str]]] = [[] for _ in layer.bias]
        near, far = [_aggregate(unit, 1) for unit in x], [f".total {argument(unit)}" for unit in x]
        for matrix, operands in ((layer.own, x), (layer.neigh, near), (layer.total, far)):
            if matrix:
                for row, weights in zip(rows, matrix.rows(), strict=True):
                    row += zip(weights, operands, strict=True)
        sums = [self._sum([*row, (b, ".one")]) for row, b in zip(rows, layer.bias, strict=True)]
        sigma = layer.activation
        return [self._activate(sigma, unit) for unit in sums] if sigma else sums

    def _sum(self, terms: Sequence[tuple[fmpq, str]]) -> str:
        kept = [(c, unit) for c, unit in terms if c]
        if not kept:
            return ".scale 0 .one"
        text = _scaled(*kept[0])
        rest = [(".sub" if c < 0 else ".add", argument(_scaled(abs(c), x))) for c, x in kept[1:]]
        if len(rest) > _NESTED:
            return f"({text} : {self.type})" + "".join(f"\n  |>{op} {term}" for op, term in rest)
        for op, term in rest:
            text = f"{op} {argument(text)} {term}"
        return text

    def _activate(self, sigma: Activation, unit: str) -> str:
        if not isinstance(sigma, Piecewise):
            raise TypeError("the kernel allows only piecewise polynomials in an exact certificate")
        if sigma.key not in self._activations:
            self._activations[sigma.key] = _OF_THE_PAPER.get(sigma.name) or self._define_own(sigma)
        return f".act {self._activations[sigma.key]} {argument(unit)}"

    def _define_own(self, sigma: Piecewise) -> str:
        name = self.identifiers.fresh(sigma.name)
        self.define(f"{name} (x : K)", "K", *clauses(sigma))
        return name


def _scaled(coefficient: fmpq, unit: str) -> str:
    return unit if coefficient == 1 else f".scale {argument(numeral(coefficient))} {argument(unit)}"


def _aggregate(unit: str, times: int) -> str:
    if times > _NESTED:
        return f"Nat.repeat .agg {times} {argument(unit)}"
    for _ in range(times):
        unit = f".agg {argument(unit)}"
    return unit
