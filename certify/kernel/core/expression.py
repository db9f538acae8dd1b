"""Reading the expression that a certificate is about. An ill-formed one is malformed."""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import Any, assert_never

from flint import fmpq_poly, fmpz_mat
from msgspec import UNSET

from . import reader, records
from .budget import pay_for_common_denominator, spend
from .errors import Malformed, at
from .reader import number, shaped, within
from .records import json_digest, step_digest
from .steps import (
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
    width,
)


def read_expression(value: Any, inexact: bool = False) -> Expression:
    whole = shaped(value, records.ExpressionRecord)
    within(len(whole.steps), reader.STEPS, "steps")
    activations = [_any_activation(fields) for fields in whole.activations]
    if not inexact:
        activations = list(map(piecewise, activations))
    activation_digests = [json_digest(fields) for fields in value["activations"]]
    earlier = _StepReader(activations)
    digests: list[str] = []
    for place, fields in enumerate(whole.steps):
        with at(step=place):
            record: records.StepRecord = shaped(fields, records.StepRecord)
            earlier.steps.append(earlier.read(record))
        digests.append(step_digest(record, digests, activation_digests))
    steps = earlier.steps
    _require(steps and width(steps[-1]) == 1, "the last step has one unit")
    cited_steps = {arg for step in steps for arg in cited(step)}
    _require(len(cited_steps) == len(steps) - 1, "a step is not cited")
    _require(len(earlier.cited_activations) == len(activations), "an activation is not cited")
    return Expression(steps, [fields["op"] for fields in whole.steps], activations, digests[-1])


def _any_activation(fields: dict[str, Any]) -> Activation:
    if fields.keys().isdisjoint(("smooth", "factor", "weight", "unknown")):
        return read_activation(shaped(fields, records.ActivationRecord))
    from .inexact import read_factor, read_smooth, read_unknown

    if "weight" in fields or "unknown" in fields:
        return read_unknown(fields)
    return read_smooth(fields) if "smooth" in fields else read_factor(fields)


def read_activation(record: records.ActivationRecord) -> PiecewisePolynomial:
    points = [number(text) for text in record.breakpoints]
    values = [number(text) for text in record.values]
    _require(
        len(values) == len(points) == len(record.pieces) - 1, "n breakpoints need n + 1 pieces"
    )
    _require(all(a < b for a, b in pairwise(points)), "breakpoints must increase")
    _require(all(piece[-1:] != ["0"] for piece in record.pieces), "a piece has no final zero")
    within(max(map(len, record.pieces)) - 1, reader.PIECE_DEGREE, "for the degree of a piece")
    pieces = []
    for piece in record.pieces:
        coefficients = [number(text) for text in piece]
        pay_for_common_denominator(coefficients)
        pieces.append(fmpq_poly(coefficients))
    return PiecewisePolynomial(points, values, pieces)


def read_feature(record: records.FeatureRecord) -> Feature:
    if record.index is UNSET:
        return Feature(1)
    _require(record.index >= 2, "a feature's index is at least 2, or is left out for P1")
    return Feature(record.index)


def _require(condition: object, rule: str) -> None:
    if not condition:
        raise Malformed("expression", f"ill-formed expression: {rule}")


class _StepReader:
    """Reads a step, given the `steps` before it."""

    def __init__(self, activations: Sequence[Activation]) -> None:
        self.activations = activations
        self.cited_activations: set[int] = set()
        self.steps: list[Step] = []

    def read(self, record: records.StepRecord) -> Step:
        match record:
            case records.LinearRecord():
                args = self._single_units([arg for _, arg in record.terms])
                return Linear([number(text) for text, _ in record.terms], args)
            case records.AggregateRecord():
                _require(record.times >= 1, "times is at least 1")
                within(record.times, reader.DEGREE, "for a degree")
                (arg,) = self._single_units([record.arg])
                return Aggregate(arg, record.times)
            case records.ActivateRecord():
                (arg,) = self._single_units([record.arg])
                return Activate(self._activation(record.activation), arg)
            case records.TotalRecord():
                (arg,) = self._single_units([record.arg])
                return Total(arg)
            case records.LayerRecord():
                return self._layer(record)
            case records.OneRecord():
                return One()
            case records.FeatureRecord():
                return read_feature(record)
            case _:
                assert_never(record)

    def _units(self, args: list[int]) -> int:
        _require(args, "a sum or a layer needs an argument")
        _require(all(0 <= arg < len(self.steps) for arg in args), "a step cites only earlier steps")
        return sum(width(self.steps[arg]) for arg in args)

    def _single_units(self, args: list[int]) -> list[int]:
        _require(self._units(args) == len(args), "only a layer may cite several units")
        return args

    def _activation(self, index: int) -> Activation:
        _require(0 <= index < len(self.activations), "no such activation")
        self.cited_activations.add(index)
        return self.activations[index]

    def _layer(self, record: records.LayerRecord) -> Layer:
        units, columns = len(record.bias), self._units(record.inputs)
        _require(units, "a layer has at least one unit")
        spend(16 * columns)
        return Layer(
            record.inputs,
            own=_matrix(record.self, units, columns),
            neigh=_matrix(record.neigh, units, columns),
            total=_matrix(record.total, units, columns),
            bias=[number(text) for text in record.bias],
            activation=None if record.activation is None else self._activation(record.activation),
        )


def _matrix(texts: list[str] | None, units: int, columns: int) -> Matrix | None:
    if texts is None:
        return None
    rows = [reader.row(text) for text in texts]
    numerators = [entries for entries, _ in rows]
    shape = [len(entries) for entries in numerators]
    _require(shape == [columns] * units, f"a {units} × {columns} matrix is due")
    bits = 4 * sum(map(len, texts)) // (units * columns)
    return Matrix(fmpz_mat(numerators), [denominator for _, denominator in rows], bits)


@cache
def estar() -> Expression:
    """Equation (1): ◇ReLU(2◇P − ◇1 + 1) − ◇1 + 4."""
    relu = {"breakpoints": ["0"], "values": ["0"], "pieces": [[], ["0", "1"]]}
    steps = [
        {"op": "one"},
        {"op": "P"},
        {"op": "agg", "arg": 1},
        {"op": "agg", "arg": 0},
        {"op": "linear", "terms": [["2", 2], ["-1", 3], ["1", 0]]},
        {"op": "act", "activation": 0, "arg": 4},
        {"op": "agg", "arg": 5},
        {"op": "linear", "terms": [["1", 6], ["-1", 3], ["4", 0]]},
    ]
    return read_expression({"activations": [relu], "steps": steps})
