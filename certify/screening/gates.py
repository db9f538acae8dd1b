"""The gates of an architecture that is given as a list of activations or as an expression."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import assert_never

from certify.algebra.numbers import exact
from certify.language.activations import Activation, Piecewise, built_in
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
    cited,
)
from certify.language.smooth import RealFactor, Smooth
from certify.pt2.circuit import Gate
from certify.pt2.operators.activations import FIXED
from certify.pt2.operators.smooth import NOT_PIECEWISE, SMOOTH
from certify.pt2.refusals import MAX, MEAN, Outside
from certify.support.errors import InputError

_WORD = re.compile(r"(\w+)\s*(?:\(([^()]*)\))?")
_LINEAR = ("id", "identity", "linear", "none")
_LIKE = {"leaky_relu": "leaky_relu(0.01)", "leakyrelu": "leaky_relu(0.01)", "prelu": "relu"}
"""Stand-ins that the test cannot tell from the activation that is meant."""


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


def gates_of_layers(layers: Sequence[str]) -> list[Gate]:
    """Each layer sums, and then applies its activations, which `+` separates, in turn."""
    gates = [Gate("P", "")]
    for number, layer in enumerate(layers, 1):
        gates.append(Gate("agg", "", (len(gates) - 1,)))
        for word in layer.split("+"):
            try:
                gate = _named(word.strip().lower())
            except Outside as error:
                raise Outside(f"layer {number}", error.reason) from None
            except InputError as error:
                raise InputError(f"layer {number}: {error}") from None
            place = f"{word.strip()} in layer {number}"
            gates.append(gate._replace(place=place, inputs=(len(gates) - 1,)))
    return gates


@lru_cache(maxsize=256)
def _named(word: str) -> Gate:
    if word in ("mean", "max", "min"):
        raise Outside("", MEAN if word == "mean" else MAX)
    if word in _LINEAR:
        return Gate("mix", "")
    if word in SMOOTH:
        return Gate("opaque", "", reason=f"{word} {NOT_PIECEWISE}")
    if word in FIXED:
        return Gate("act", "", activation=FIXED[word])
    if word in ("softshrink", "hardshrink"):  # Their tails are parallel, as a line's are.
        return Gate("mix", "")
    match = _WORD.fullmatch(_LIKE.get(word, word))
    if match is None:
        raise InputError(f"{word!r:.60} is not an activation, such as relu or clamp(0, 6)")
    arguments = list(map(exact, match[2].split(","))) if match[2] else []
    return _activation_gate(built_in(match[1], arguments))


def _activation_gate(activation: Activation, place: str = "", inputs: tuple[int, ...] = ()) -> Gate:
    """A leaky ReLU is judged by its kind, since its slope may have been learned."""
    match activation:
        case Piecewise():
            return Gate("act", place, inputs, activation, kinked=activation.name == "leaky_relu")
        case Smooth():
            return Gate("opaque", place, inputs, reason=f"{activation.name} {NOT_PIECEWISE}")
        case RealFactor():
            return Gate("mix", place, inputs)
        case _:
            assert_never(activation)


def gates_of_expression(expression: Expression) -> tuple[list[Gate], dict[int, int]]:
    """The architecture of an expression, with each coefficient free; and each activation's step."""
    gates: list[Gate] = []
    last: list[int] = []
    steps = {}
    for number, step in enumerate(expression.steps):
        inputs = tuple(last[source] for source in cited(step))
        if _sums(step):
            gates.append(Gate("agg", "", inputs))
            inputs = (len(gates) - 1,)
        activation, place = activation_of(step), ""
        if activation:
            where = expression.names.get(number, f"step {number}")
            steps[len(gates)], place = number, f"{activation.name} in {where}"
        gates.append(
            _activation_gate(activation, place, inputs) if activation else Gate("mix", "", inputs)
        )
        last.append(len(gates) - 1)
    return gates, steps


def _sums(step: Step) -> bool:
    """Whether it sums over nodes. Apart from that and its activation, each step is affine."""
    match step:
        case Aggregate() | Total():
            return True
        case Layer():
            return bool(step.neigh or step.total)
        case One() | Feature() | Linear() | Activate():
            return False
        case _:
            assert_never(step)
