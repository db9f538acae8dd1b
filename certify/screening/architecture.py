"""`certify.architecture`: whether a network's shape alone rules out E⋆ and queries like it.

docs/screening.md gives the argument. No weight is looked at, and no cell is computed.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from certify.algebra.numbers import exact
from certify.language.activations import Activation, built_in
from certify.language.expression import (
    Aggregate,
    Expression,
    Layer,
    Total,
    activation_of,
    cited,
)
from certify.pt2.circuit import Gate, Outside, Unsupported, needed
from certify.pt2.elementwise import FIXED, NOT_PIECEWISE, SMOOTH
from certify.pt2.tensors import MAX, MEAN
from certify.support.errors import InputError
from certify.torch.encodings import NotRun

_WORD = re.compile(r"(\w+)\s*(?:\(([^()]*)\))?")
_LINEAR = ("id", "identity", "linear", "none")
_LIKE = {"leaky_relu": "leaky_relu(0.01)", "leakyrelu": "leaky_relu(0.01)", "prelu": "relu"}
"""Stand-ins that the test cannot tell from the activation that is meant."""

_NO_INNER_SKIPS = "within a layer, each activation is taken to feed the next one alone"


class Architecture(NamedTuple):
    """The outcome of the test. It is plain data, and `screen` takes it in place of a model."""

    name: str
    activations: tuple[str, ...] = ()
    """Those that matter: their tail slopes differ, and a sum over nodes lies above them."""
    layer: str | None = None
    """The layer at which the test stops, if there is one."""
    reason: str = ""
    outside: bool = False
    """Whether that layer is outside the theory."""
    read: bool = True
    """False if certify cannot read that layer, and so knows nothing of the model."""

    notes: tuple[str, ...] = ()

    @property
    def ruled_out(self) -> bool:
        """True if provably no weights compute the target. False never means that some do."""
        return not self.activations and self.layer is None


class _State(NamedTuple):
    bounded: bool = True
    """On each cell, and for large N, its values are constants."""
    bent: frozenset[int] = frozenset()
    """The activations with unequal tails on which its growth depends."""
    opaque: frozenset[int] = frozenset()
    """The functions that are not piecewise polynomial, of unbounded values, that it depends on."""
    after: int = 0
    """The last sum below it."""


def architecture(model: Any, inputs: Sequence[str] | None = None) -> Architecture:
    """Test a list of activations, one for each layer, or a module, an expression or a `Path`.

    The list may be text, as in `"hardtanh, relu, id"`; `"relu+hardtanh"` is an MLP in one layer.
    """
    if isinstance(model, str):
        model = split_at_commas(model)
    if isinstance(model, list | tuple):
        if not model or not all(isinstance(layer, str) for layer in model):
            raise InputError("an architecture lists an activation's name for each layer")
        name = ", ".join(layer.strip() for layer in model)
        try:
            shape = analyse(name, _stack(model))[0]
        except Unsupported as error:
            return stopped(name, error)
        return shape._replace(notes=(_NO_INNER_SKIPS,)) if "+" in name else shape
    from certify.screening.models import Model, name_of

    try:
        shapes = [reading.shape(name_of(model))[0] for reading in Model.readings(model, inputs)]
    except NotRun:
        raise
    except Unsupported as error:
        return stopped(name_of(model), error)
    return min(shapes, key=lambda shape: shape.ruled_out)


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


def stopped(name: str, error: Unsupported) -> Architecture:
    outside = isinstance(error, Outside)
    return Architecture(name, (), error.layer, error.reason, outside, read=outside)


def analyse(name: str, gates: Sequence[Gate]) -> tuple[Architecture, dict[int, str]]:
    """The outcome, and the gates of the activations that matter, with their names."""
    states: dict[int, _State] = {}
    matter: set[int] = set()
    for number in needed(gates):
        gate = gates[number]
        below = [states[source] for source in gate.inputs]
        state = below[0] if len(below) == 1 else _joined(below)
        if gate.kind in ("agg", "total"):
            if state.opaque:
                culprit = gates[min(state.opaque)]
                return stopped(name, Outside(culprit.place, culprit.reason)), {}
            matter |= state.bent
            state = _State(False, after=number)
        elif not state.bounded and gate.kind == "opaque":
            state = state._replace(opaque=state.opaque | {number})
        elif not state.bounded and gate.activation:
            if gate.slope is None:
                state = state._replace(bent=state.bent | {number})
            elif gate.slope == 0:
                state = state._replace(bounded=not state.opaque, bent=frozenset())
        states[number] = state
    labels = {
        number: _label(gates[number], gates[states[number].after]) for number in sorted(matter)
    }
    return Architecture(name, tuple(dict.fromkeys(labels.values()))), labels


def _joined(states: list[_State]) -> _State:
    return _State(
        all(state.bounded for state in states),
        frozenset().union(*(state.bent for state in states)),
        frozenset().union(*(state.opaque for state in states)),
        max((state.after for state in states), default=0),
    )


def _label(gate: Gate, after: Gate) -> str:
    """One forward, or one shared module, may apply the same activation many times."""
    return gate.place if gate.place.endswith(after.place) else f"{gate.place}, after {after.place}"


def _stack(layers: Sequence[str]) -> list[Gate]:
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
    return Gate("act", place, inputs, activation, kinked=activation.name == "leaky_relu")


def gates_of(expression: Expression) -> tuple[list[Gate], dict[int, int]]:
    """The architecture of an expression, with each coefficient free; and each activation's step."""
    gates: list[Gate] = []
    last: list[int] = []
    steps = {}
    for number, step in enumerate(expression.steps):
        inputs = tuple(last[source] for source in cited(step))
        if isinstance(step, Aggregate | Total) or (
            isinstance(step, Layer) and (step.neigh or step.total)
        ):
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
