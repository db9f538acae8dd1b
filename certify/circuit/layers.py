"""The gates of an architecture that is given as a list of activations or as an expression."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import assert_never

from flint import fmpq

from certify.algebra.numbers import exact
from certify.circuit.gates import Gate
from certify.circuit.piecewise import FIXED
from certify.circuit.refusals import ATTENTION, GCN, MAX, MEAN, Outside
from certify.language.activations import (
    Activation,
    Piecewise,
    RealFactor,
    Smooth,
    Unknown,
    X,
    activation_named,
    leaky_relu,
    piecewise,
)
from certify.language.expression import (
    Expression,
    Feature,
    activation_of,
    cited,
    has_total,
    sums,
    width,
)
from certify.support.errors import InputError

_WORD = re.compile(r"(\w+)\s*(?:\(([^()]*)\))?")
LINEAR = ("id", "identity", "linear", "none")
_SUMS = ("sum", "add")
_NOT_SUMS = {
    **dict.fromkeys(("mean", "sage"), MEAN),
    **dict.fromkeys(("max", "min"), MAX),
    **dict.fromkeys(("attention", "gat"), ATTENTION),
    "gcn": GCN,
}
"""The aggregations that never count, each with why it may not stand beside a sum."""
SMOOTH_OPERATORS = (
    *("tanh", "erf", "silu", "mish", "sigmoid", "gelu"),
    *("elu", "selu", "celu", "softplus", "exp", "log_sigmoid"),
)
"""Torch's names of the smooth functions of one entry."""
_STAND_INS = {
    **FIXED,
    **dict.fromkeys(("leaky_relu", "leakyrelu", "prelu"), leaky_relu(fmpq(0))),
    "softshrink": piecewise("softshrink", [-1, 1], [X + 1, 0, X - 1]),
    "hardshrink": piecewise("hardshrink", [-1, 1], [X, 0, X]),
}
"""Torch's activations by name, each with numbers that the test cannot tell from any others."""


def split_at_commas(text: str) -> list[str]:
    """The items of a list, which may hold commas of their own in brackets."""
    items, depth = [""], 0
    for character in text:
        depth += (character == "(") - (character == ")")
        if character == "," and depth == 0:
            items.append("")
        else:
            items[-1] += character
    return items


def never_counts(layers: Sequence[str]) -> bool:
    """Whether each layer names aggregations that do not count, and no sum beside them."""
    words = [{word.strip().lower() for word in layer.split("+")} for layer in layers]
    return all(each & _NOT_SUMS.keys() and not each & set(_SUMS) for each in words)


def gates_of_layers(layers: Sequence[str]) -> list[Gate]:
    """Each layer sums, and then applies its activations, which `+` separates, in turn.

    Its result is joined with the one before, which covers residual connections. Once every word
    is known to be spelt right, another aggregation raises `Outside`.
    """
    gates = [Gate("P", "")]
    others = []
    for number, layer in enumerate(layers, 1):
        before = len(gates) - 1
        gates.append(Gate("total", "", (before,)))  # Over neighbours, all nodes or both.
        for word in map(str.strip, layer.split("+")):
            if word.lower() in _NOT_SUMS:
                others.append(Outside(f"layer {number}", _NOT_SUMS[word.lower()]))
                continue
            try:
                gate = _named(word.lower())
            except InputError as error:
                raise InputError(f"layer {number}: {error}") from None
            gates.append(gate._replace(place=f"{word} in layer {number}", inputs=(len(gates) - 1,)))
        if number < len(layers) or not gates[-1].is_threshold:
            gates.append(Gate("mix", "", (before, len(gates) - 1)))
    if others:
        raise others[0]
    return gates


@lru_cache(maxsize=256)
def _named(word: str) -> Gate:
    if word in LINEAR or word in _SUMS:
        return Gate("mix", "")
    if word in _STAND_INS:
        return _activation_gate(_STAND_INS[word])
    if word in SMOOTH_OPERATORS:
        return _smooth_gate(word)
    return _activation_gate(activation_in(word))


def activation_in(word: str) -> Piecewise | Smooth:
    """The built-in activation in a word such as `relu` or `clamp(0, 6)`."""
    match = _WORD.fullmatch(word)
    if match is None:
        raise InputError(f"{word!r:.60} is not an activation, such as relu or clamp(0, 6)")
    arguments = list(map(exact, match[2].split(","))) if match[2] else []
    return activation_named(match[1], arguments)


def _smooth_gate(name: str) -> Gate:
    reason = f"{name} does not near two lines faster than any power, as the argument needs"
    return Gate("opaque", "", reason=reason, smooth=name, lipschitz=name == "softsign")


def _activation_gate(activation: Activation) -> Gate:
    """A leaky ReLU is judged by its kind, since its slope may have been learned."""
    match activation:
        case Piecewise():
            return Gate("act", "", activation=activation, kinked=activation.name == "leaky_relu")
        case Smooth():
            return _smooth_gate(activation.name)
        case RealFactor():
            return Gate("mix", "")
        case Unknown():
            raise activation.refusal()
        case _:
            assert_never(activation)


def gates_of_expression(expression: Expression) -> tuple[list[Gate], dict[int, int]]:
    """The architecture of an expression, with each coefficient free; and each activation's step."""
    gates: list[Gate] = []
    last: list[int] = []
    steps = {}
    for number, step in enumerate(expression.steps):
        inputs = tuple(last[source] for source in cited(step))
        if sums(step):
            gates.append(Gate("total" if has_total(step) else "agg", "", inputs))
            inputs = (len(gates) - 1,)
        gate = Gate("P" if isinstance(step, Feature) else "mix", "")
        if activation := activation_of(step):
            where = expression.names.get(number, f"step {number}")
            gate = _activation_gate(activation)._replace(place=f"{activation.name} in {where}")
            steps[len(gates)] = number
        gates.append(gate._replace(inputs=inputs, units=width(step)))
        last.append(len(gates) - 1)
    return gates, steps
