"""The kind of each gate's values, for any weights: the steps of a certificate for an architecture.

docs/mathematics.md gives the argument. Nothing here is trusted, since the kernel checks each kind.
"""

from collections.abc import Sequence
from enum import IntEnum
from itertools import pairwise
from typing import Any, NamedTuple

from certify.circuit.gates import UNIT_BITS, Gate, needed
from certify.language.activations import GROWTH, Piecewise
from certify.language.expression import common_slope
from certify.language.to_json import activation_to_json
from certify.screening.verdicts import REASONS, Kind, Shape


class Rank(IntEnum):
    BOUNDED, LINEAR, PIECEWISE, FINAL, UNKNOWN = range(5)


_SMOOTH = {
    **{name: Rank.BOUNDED for name in GROWTH if GROWTH[name] == "rapidly saturating"},
    **{name: Rank.PIECEWISE for name in GROWTH if GROWTH[name] == "like ReLU"},
    **dict.fromkeys(("selu", "celu", "log_sigmoid"), Rank.PIECEWISE),
}
"""What each makes of a linear value, up to errors that vanish faster than any power."""

_MAGNIFIES = (
    "it follows a smooth activation, and is not known to be Lipschitz, so it may magnify the "
    "exponentially small differences that the argument neglects"
)


class _Values(NamedTuple):
    kind: Rank = Rank.BOUNDED
    near: Rank = Rank.BOUNDED
    """The kind up to exponentially small errors."""
    blamed: frozenset[int] = frozenset()
    """The gates that have made `near` greater than linear."""
    smooth: frozenset[int] = frozenset()
    """The gates that the errors come from."""
    last_sum: int = 0


def shape_of(gates: Sequence[Gate], of_logits: bool = False) -> Shape:
    """`of_logits` says that the last gate is the logit of the model's output."""
    known: dict[int, _Values] = {}
    steps: dict[int, dict[str, Any]] = {}
    matter: set[int] = set()
    score = _score(gates)
    for number in needed(gates):
        gate, averaged = gates[number], _averaged(gates, gates[number])
        inputs = averaged or gate.inputs
        values = _combined([known[source] for source in inputs])
        if averaged or gate.kind in ("agg", "total"):
            if values.near >= Rank.FINAL:
                culprit = gates[min(n for n in values.blamed if known[n].near >= Rank.FINAL)]
                return Shape(Kind.OTHER, culprit.reason or _MAGNIFIES, culprit.place)
            matter |= values.blamed
            near, blamed = (Rank.FINAL, {number}) if averaged else (Rank.LINEAR, set())
            kind = Rank.UNKNOWN if values.smooth else near
            values = _Values(kind, near, frozenset(blamed), values.smooth, number)
            step = {"op": "mean" if averaged else "sum" if gate.kind == "total" else "neighbours"}
        elif gate.kind in ("P", "mix"):
            step = {"op": "input" if gate.kind == "P" else "affine"}
        else:
            step, values = _applied(number, gate, values)
            if values.near is Rank.UNKNOWN and number <= score and not matter:
                return Shape(Kind.OTHER, _MAGNIFIES, gate.place)
        known[number], steps[number] = values, step | {"args": inputs}
    if suspects := {n: _label(gates[n], gates[known[n].last_sum]) for n in sorted(matter)}:
        activations = tuple(dict.fromkeys(suspects.values()))
        return Shape(Kind.RELU, activations=activations, suspects=tuple(suspects.items()))
    if known[score].kind is not Rank.UNKNOWN:
        return Shape(Kind.LOCAL, steps=_numbered(steps, known, margin=False))
    up_to_score = {number: step for number, step in steps.items() if number <= score}
    stated = _numbered(up_to_score, known, margin=True)
    scores = "its logits" if of_logits else "its outputs"
    scores = "the values that its final threshold reads" if score < len(gates) - 1 else scores
    reason, smooth = REASONS[Kind.SATURATING].format(scores=scores), gates[min(known[score].smooth)]
    return Shape(Kind.SATURATING, reason, smooth.place, steps=stated)


def _numbered(
    steps: dict[int, dict[str, Any]], known: dict[int, _Values], margin: bool
) -> tuple[dict[str, Any], ...]:
    places = {number: place for place, number in enumerate(steps)}
    return tuple(
        step
        | {"args": [places[arg] for arg in step["args"]], "kind": known[number].kind.name.lower()}
        | ({"near": known[number].near.name.lower()} if margin else {})
        for number, step in steps.items()
    )


def _score(gates: Sequence[Gate]) -> int:
    """The last gate, or what a final threshold reads: a margin is one of that."""
    last = len(gates) - 1
    while gates[last].kind == "mix" and len(gates[last].inputs) == 1:
        (last,) = gates[last].inputs
    if not gates[last].is_threshold or (gates[last].units, len(gates[last].inputs)) != (1, 1):
        return len(gates) - 1
    return gates[last].inputs[0]


def _averaged(gates: Sequence[Gate], gate: Gate) -> tuple[int, ...]:
    """The gates of which it takes means over all nodes, if it does no more than that."""
    waiting = set((gate.terms[0][1] >> UNIT_BITS).tolist()) if gate.per_node else set()
    averaged: set[int] = set()
    while waiting:
        waiting.remove(number := max(waiting))
        part = gates[number]
        if part.kind not in ("total", "mix") or part.bias is not None:
            return ()
        (averaged if part.kind == "total" else waiting).update(part.inputs)
    return tuple(sorted(averaged))


def _combined(terms: list[_Values]) -> _Values:
    kinds, near, blamed, smooth, sums = zip(_Values(), *terms, strict=True)
    empty: frozenset[int] = frozenset()
    return _Values(max(kinds), max(near), empty.union(*blamed), empty.union(*smooth), max(sums))


def _applied(number: int, gate: Gate, argument: _Values) -> tuple[dict[str, Any], _Values]:
    """A function of one node's values: its step, and what is known of its result."""
    step, tails, lipschitz = _function(gate, inexact=bool(argument.smooth))
    if argument.near is Rank.BOUNDED and (lipschitz or not argument.smooth):
        return step, argument
    is_smooth = step["op"] in _SMOOTH
    kind = _after(Rank.FINAL if is_smooth else tails, argument.kind)
    near = min(kind, _after(tails, argument.near) if lipschitz else Rank.UNKNOWN)
    blamed = argument.blamed if near is not Rank.BOUNDED else frozenset()
    if tails > Rank.LINEAR or near > argument.near:
        blamed |= {number}
    smooth = argument.smooth | ({number} if is_smooth else set())
    return step, _Values(kind, near, blamed, smooth, argument.last_sum)


def _after(tails: Rank, kind: Rank) -> Rank:
    return tails if tails is Rank.BOUNDED and kind < Rank.FINAL else max(kind, tails)


def _function(gate: Gate, inexact: bool) -> tuple[dict[str, Any], Rank, bool]:
    """Its step, what it makes of a linear value, and whether the kernel knows it as Lipschitz."""
    curve = gate.activation
    if gate.smooth in _SMOOTH:
        name = gate.exact_smooth.name if gate.exact_smooth else gate.smooth
        return {"op": name}, _SMOOTH[name], True
    if not isinstance(curve, Piecewise):
        return {"op": "lipschitz" if gate.lipschitz else "any"}, Rank.FINAL, gate.lipschitz
    joints = zip(curve.breakpoints, curve.values, pairwise(curve.pieces), strict=True)
    continuous = all(left(x) == value == right(x) for x, value, (left, right) in joints)
    lipschitz = continuous and curve.tail_degree <= 1
    curved = any(piece.degree() > 1 for piece in curve.pieces)
    if gate.kinked or (inexact and lipschitz and curved):
        return {"op": "rectifier" if lipschitz else "tails"}, Rank.PIECEWISE, lipschitz
    slope = common_slope(curve)
    tails = Rank.PIECEWISE if slope is None else Rank.LINEAR if slope else Rank.BOUNDED
    return {"op": "act", "activation": activation_to_json(curve)}, tails, lipschitz and not curved


def _label(gate: Gate, after: Gate) -> str:
    """One forward, or one shared module, may apply the same activation many times."""
    return gate.place if gate.place.endswith(after.place) else f"{gate.place}, after {after.place}"
