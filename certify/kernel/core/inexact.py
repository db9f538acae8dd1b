"""Reading smooth activations, real factors and unknowns. No exact kind may have them."""

from typing import Any

from flint import fmpq

from .errors import Malformed
from .reader import STEPS, Record, number, shaped, within
from .steps import RealFactor, Smooth, Unknown

SMOOTH = ("tanh", "sigmoid", "erf", "softsign", "gelu", "gelu_tanh", "silu", "mish", "softplus")
"""These have no argument after the first. `elu` has one."""

OPERANDS = {
    "pi": 0,
    **dict.fromkeys(("sqrt", "exp", "log", "sin", "cos", *SMOOTH), 1),
    **dict.fromkeys(("+", "-", "*", "/", "^"), 2),
}
"""The words of a constant, beside rationals."""

CONSTANT_WORDS = 1_000


class SmoothRecord(Record, frozen=True):
    smooth: str
    arguments: list[str]


class FactorRecord(Record, frozen=True):
    factor: list[str]


def read_smooth(fields: dict[str, Any]) -> Smooth:
    record = shaped(fields, SmoothRecord)
    if record.smooth not in (*SMOOTH, "elu"):
        raise Malformed("expression", "no such smooth activation", found=ascii(record.smooth))
    if len(record.arguments) != (1 if record.smooth == "elu" else 0):
        raise Malformed("expression", "`elu` has one argument, and the others none")
    return Smooth(record.smooth, [number(text) for text in record.arguments])


def read_factor(fields: dict[str, Any]) -> RealFactor:
    record = shaped(fields, FactorRecord)
    within(len(record.factor), CONSTANT_WORDS, "words in a constant")
    postfix: list[fmpq | str] = []
    depth = 0
    for word in record.factor:
        postfix.append(word if word in OPERANDS else number(word))
        depth += 1 - OPERANDS.get(word, 0)
        if depth < 1:
            raise Malformed("expression", "a word of a constant lacks an operand", found=word)
    if depth != 1:
        raise Malformed("expression", "a constant's words leave one value")
    return RealFactor(postfix)


def read_unknown(fields: dict[str, Any]) -> Unknown:
    place, *others = shaped(fields, dict[str, int]).values()
    if others or not 0 <= place < STEPS:
        raise Malformed("expression", "an unknown has one key, with its number")
    return Unknown("weight" in fields, place)
