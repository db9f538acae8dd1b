"""An expression as the JSON that certificates hold (docs/format.md)."""

from typing import Any, assert_never

from flint import fmpq, fmpz
from msgspec.json import decode, encode
from msgspec.structs import replace

from certify.algebra.matrix import Matrix
from certify.language.activations import Activation, Piecewise, RealFactor, Smooth, Unknown
from certify.language.expression import Expression, activation_of


def statement(expression: Expression) -> dict[str, Any]:
    """A step cites its activation by number."""
    activations = expression.activations
    numbers = {activation.key: number for number, activation in enumerate(activations)}
    steps = [
        replace(step, activation=numbers[sigma.key]) if (sigma := activation_of(step)) else step
        for step in expression.steps
    ]
    return {
        "activations": list(map(activation_to_json, activations)),
        "steps": decode(encode(steps, enc_hook=_weights)),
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


def _weights(value: fmpq | Matrix) -> str | list[str]:
    if isinstance(value, fmpq):
        return str(value)
    rows = zip(value.numerators.tolist(), value.denominators, strict=True)
    return [f"{' '.join(map(fmpz.str, row))} / {denominator}" for row, denominator in rows]
