"""The atoms of an equivalence, and linear forms in them. Each is a function of the node."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import assert_never

from flint import fmpq
from msgspec import Struct

from ..core.budget import spend
from ..core.errors import Malformed, Rejected, at
from ..core.expression import read_activation, read_feature
from ..core.reader import Record, number
from ..core.records import ActivationRecord, FeatureRecord, OneRecord, TotalRecord
from ..core.steps import (
    Activate,
    Activation,
    Aggregate,
    Expression,
    Feature,
    Layer,
    Linear,
    Matrix,
    One,
    PiecewisePolynomial,
    Step,
    Total,
    cited,
    piecewise,
)

FormRecord = list[tuple[str, int]]
Form = tuple[tuple[int, fmpq], ...]
"""Σ coefficient·atom, as (atom, coefficient) by increasing atom. No coefficient is zero."""


def combination(*terms: tuple[fmpq | int, Form]) -> Form:
    total: dict[int, fmpq] = {}
    for factor, form in terms:
        for atom, coefficient in form:
            total[atom] = value = total.get(atom, 0) + factor * coefficient
            spend(4, value.height_bits())
    return tuple(sorted((atom, value) for atom, value in total.items() if value))


def alone(atom: int) -> Form:
    return ((atom, fmpq(1)),)


UNIT = alone(0)
"""Atom 0 is the constant 1."""


class NeighbourSumRecord(Record, frozen=True, tag_field="op", tag="agg"):
    arg: int


class AppliedRecord(Record, frozen=True, tag_field="op", tag="act"):
    activation: int
    arg: FormRecord


AtomRecord = OneRecord | FeatureRecord | NeighbourSumRecord | TotalRecord | AppliedRecord


class Applied(Struct, frozen=True):
    """An activation at a form."""

    activation: PiecewisePolynomial
    argument: Form


Atom = One | Feature | Aggregate | Total | Applied


class Atoms:
    def __init__(
        self, records: Sequence[AtomRecord], activations: list[ActivationRecord], counting: bool
    ) -> None:
        """Only with `counting` can the result of an activation be whole."""
        self._equal_activations: dict[object, PiecewisePolynomial] = {}
        self.activations = [self._shared(read_activation(record)) for record in activations]
        self._integral = [counting and _keeps_integers(sigma) for sigma in self.activations]
        self.atoms: list[Atom] = []
        self.whole: list[bool] = []
        """Whether the atom's value is an integer at every node."""
        self._numbers: dict[Atom, int] = {}
        for place, record in enumerate(records):
            with at(atom=place):
                atom, whole = self._read(record)
                _require(atom not in self._numbers, "an atom is listed twice")
            self._numbers[atom] = place
            self.atoms.append(atom)
            self.whole.append(whole)
        _require(self.atoms[:1] == [One()], "atom 0 is `one`")

    def _shared(self, sigma: PiecewisePolynomial) -> PiecewisePolynomial:
        """One object for all activations with this definition."""
        pieces = tuple(tuple(piece.coeffs()) for piece in sigma.pieces)
        definition = tuple(sigma.breakpoints), tuple(sigma.values), pieces
        return self._equal_activations.setdefault(definition, sigma)

    def _read(self, record: AtomRecord) -> tuple[Atom, bool]:
        match record:
            case OneRecord():
                return One(), True
            case FeatureRecord():
                return read_feature(record), True
            case NeighbourSumRecord():
                return Aggregate(record.arg, 1), self.whole[self.listed(record.arg)]
            case TotalRecord():
                return Total(record.arg), self.whole[self.listed(record.arg)]
            case AppliedRecord():
                _require(0 <= record.activation < len(self.activations), "no such activation")
                argument = self.form(record.arg)
                whole = self._integral[record.activation] and self.is_whole(argument)
                return Applied(self.activations[record.activation], argument), whole
            case _:
                assert_never(record)

    def is_whole(self, form: Form) -> bool:
        return all(c.q == 1 and self.whole[atom] for atom, c in form)

    def listed(self, atom: int) -> int:
        _require(0 <= atom < len(self.atoms), "an atom is cited that is not listed before")
        return atom

    def form(self, record: FormRecord) -> Form:
        form = tuple((self.listed(atom), number(text)) for text, atom in record)
        _require(all(a < b for (a, _), (b, _) in pairwise(form)), "a form's atoms must increase")
        _require(all(coefficient for _, coefficient in form), "a form has no zero coefficient")
        return form

    def find(self, atom: Atom) -> Form:
        if atom not in self._numbers:
            raise Rejected("atom", "an atom is needed that is not listed")
        return alone(self._numbers[atom])

    def is_minus_degree(self, form: Form) -> bool:
        """Whether it is −◇1, which is ≥ 0 only at a node without neighbours."""
        return [(self.atoms[atom], c) for atom, c in form] == [(Aggregate(0, 1), fmpq(-1))]

    def neighbour_sum(self, form: Form) -> Form:
        """◇ is linear."""
        return combination(*((c, self.find(Aggregate(atom, 1))) for atom, c in form))

    def total(self, form: Form) -> Form:
        return combination(*((c, self.find(Total(atom))) for atom, c in form))

    def form_of(self, expression: Expression) -> Form:
        """A form with the expression's value at every node of every graph."""
        shared = {sigma: self._shared(piecewise(sigma)) for sigma in expression.activations}
        values: list[list[Form]] = []
        for place, step in enumerate(expression.steps):
            with at(step=place):
                x = [unit for arg in cited(step) for unit in values[arg]]
                values.append(self._units(step, x, shared))
        return values[-1][0]

    def _units(
        self, step: Step, x: list[Form], shared: dict[Activation, PiecewisePolynomial]
    ) -> list[Form]:
        match step:
            case One() | Feature():
                return [self.find(step)]
            case Linear():
                return [combination(*zip(step.coefficients, x, strict=True))]
            case Aggregate():
                form = x[0]
                for _ in range(step.times):
                    form = self.neighbour_sum(form)
                return [form]
            case Total():
                return [self.total(x[0])]
            case Activate():
                return [self.find(Applied(shared[step.activation], x[0]))]
            case Layer():
                arguments = self._layer_arguments(step, x)
                if step.activation is None:
                    return arguments
                return [self.find(Applied(shared[step.activation], form)) for form in arguments]
            case _:
                assert_never(step)

    def _layer_arguments(self, layer: Layer, x: list[Form]) -> list[Form]:
        parts: list[Iterable[Form]] = [[combination((bias, UNIT)) for bias in layer.bias]]
        if layer.own:
            parts.append(_product(layer.own, x))
        if layer.neigh:
            parts.append(map(self.neighbour_sum, _product(layer.neigh, x)))
        if layer.total:
            parts.append(map(self.total, _product(layer.total, x)))
        return [combination(*((1, form) for form in unit)) for unit in zip(*parts, strict=True)]


def _keeps_integers(sigma: PiecewisePolynomial) -> bool:
    numbers = [*sigma.values, *(c for piece in sigma.pieces for c in piece.coeffs())]
    return all(c.q == 1 for c in numbers)


def _product(matrix: Matrix, x: list[Form]) -> list[Form]:
    forms = []
    for row, denominator in zip(matrix.numerators.tolist(), matrix.denominators, strict=True):
        weights = (fmpq(numerator, denominator) for numerator in row)
        forms.append(combination(*zip(weights, x, strict=True)))
    return forms


def _require(condition: object, rule: str) -> None:
    if not condition:
        raise Malformed("atoms", f"ill-formed atoms or form: {rule}")
