"""An expression as the JSON that certificates hold (docs/format.md)."""

from typing import Any, assert_never

from flint import fmpz

from certify.algebra.matrix import Matrix
from certify.language.activations import Activation, Piecewise, RealFactor, Smooth, Unknown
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
    activation_of,
)


def statement(expression: Expression) -> dict[str, Any]:
    activations = expression.activations
    numbers = {activation.key: number for number, activation in enumerate(activations)}
    used = filter(None, set(map(activation_of, expression.steps)))
    number_of = {None: None} | {activation: numbers[activation.key] for activation in used}
    return {
        "activations": list(map(activation_to_json, activations)),
        "steps": [_step(step, number_of[activation_of(step)]) for step in expression.steps],
    }


def activation_to_json(activation: Activation) -> dict[str, Any]:
    match activation:
        case Piecewise():
            return {
                "breakpoints": list(map(str, activation.breakpoints)),
                "values": list(map(str, activation.values)),
                "pieces": [list(map(str, piece.coeffs())) for piece in activation.pieces],
            }
        case Smooth(name, arguments):
            return {"smooth": name, "arguments": list(map(str, arguments))}
        case RealFactor(constant):
            return {"factor": list(constant.postfix)}
        case Unknown(role, number):
            return {"weight" if role == "weight" else "unknown": number}
        case _:
            assert_never(activation)


def feature_to_json(feature: Feature) -> dict[str, Any]:
    return {"op": "P"} | ({"index": feature.index} if feature.index > 1 else {})


def _step(step: Step, activation: int | None) -> dict[str, Any]:
    match step:
        case One():
            return {"op": "one"}
        case Feature():
            return feature_to_json(step)
        case Linear(terms):
            return {"op": "linear", "terms": [[str(c), index] for c, index in terms]}
        case Aggregate(arg, times):
            return {"op": "agg", "arg": arg} | ({"times": times} if times > 1 else {})
        case Total(arg):
            return {"op": "total", "arg": arg}
        case Activate(_, arg):
            return {"op": "act", "activation": activation, "arg": arg}
        case Layer(inputs, own, neigh, total, bias):
            return {
                "op": "layer",
                "inputs": list(inputs),
                "self": _rows(own),
                "neigh": _rows(neigh),
                "total": _rows(total),
                "bias": list(map(str, bias)),
                "activation": activation,
            }
        case _:
            assert_never(step)


def _rows(matrix: Matrix | None) -> list[str] | None:
    if matrix is None:
        return None
    rows = zip(matrix.numerators.tolist(), matrix.denominators, strict=True)
    return [f"{' '.join(map(fmpz.str, row))} / {denominator}" for row, denominator in rows]
