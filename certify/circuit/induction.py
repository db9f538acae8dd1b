"""The induction of Lemma 8.1 on an architecture: what each gate's values are, for any weights.

docs/screening.md gives the argument. No weight is looked at, and no cell is computed.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, NamedTuple, assert_never

from certify.circuit.gates import Gate, needed
from certify.circuit.refusals import Outside
from certify.language.activations import Piecewise
from certify.language.smooth import GROWTH

Tails = Literal["constant", "parallel", "unequal", "unknown"]

_BY_GROWTH: dict[str, Tails] = {"rapidly saturating": "constant", "like ReLU": "unequal"}
_SMOOTH: dict[str, Tails] = {
    **{name: _BY_GROWTH[growth] for name, growth in GROWTH.items() if growth in _BY_GROWTH},
    **dict.fromkeys(("selu", "celu", "log_sigmoid"), "unequal"),
}
"""Each is Lipschitz, and nears such tails faster than any power."""


class Function(NamedTuple):
    tails: Tails
    exact: bool = True
    """Whether it equals its tails far out, as opposed to nearing them."""
    lipschitz: bool = True


def function_of(gate: Gate) -> Function:
    """For a gate of the kind `act` or `opaque`."""
    if gate.smooth in _SMOOTH:
        return Function(_SMOOTH[gate.smooth], exact=False)
    curve = gate.activation
    if not isinstance(curve, Piecewise):
        return Function("unknown", lipschitz=gate.lipschitz)
    tails: Tails = "unequal" if gate.slope is None else "parallel" if gate.slope else "constant"
    return Function(tails, lipschitz=curve.tail_degree <= 1 and _is_continuous(curve))


def is_threshold(gate: Gate) -> bool:
    """Whether it only asks on which side of a number its argument lies."""
    curve = gate.activation
    return (
        isinstance(curve, Piecewise) and len(curve.breakpoints) == 1 and curve.eventually_constant
    )


def _is_continuous(curve: Piecewise) -> bool:
    places = zip(curve.breakpoints, curve.values, pairwise(curve.pieces), strict=True)
    return all(left(x) == value == right(x) for x, value, (left, right) in places)


_MAGNIFIES = (
    "it follows a smooth activation, and is not known to be Lipschitz, so it may magnify the "
    "exponentially small differences that the argument neglects"
)


class Growth(NamedTuple):
    suspects: dict[int, str]
    """The gates of the activations that matter, with their names."""
    smooth: str | None
    """The first activation that a sum takes only up to an exponentially small error."""
    thresholded: bool
    """Whether all this is about what a final threshold reads, and not about the output."""


class _Values(NamedTuple):
    """What is known of a gate's values. They are local if `bent` and `opaque` are empty."""

    bounded: bool = True
    """On each cell, and for large N, they are constants."""
    bent: frozenset[int] = frozenset()
    """The activations with unequal tails on which their growth depends."""
    opaque: frozenset[int] = frozenset()
    """The functions without known tails that they depend on."""
    smooth: frozenset[int] = frozenset()
    """The activations through which all this holds only up to exponentially small errors."""
    summed_errors: frozenset[int] = frozenset()
    """Those among them whose errors went through a sum, and so differ on the pair of Section 7."""
    last_sum: int = 0


def growth_of(gates: Sequence[Gate]) -> Growth:
    """It raises `Outside` at a gate that the argument does not cover."""
    known: dict[int, _Values] = {}
    matter: set[int] = set()
    score = _score(gates)
    for number in needed(gates[: score + 1]):
        gate = gates[number]
        argument = _combined([known[source] for source in gate.inputs])
        match gate.kind:
            case "P" | "mix":
                known[number] = argument
            case "agg" | "total":
                if argument.opaque:
                    culprit = gates[min(argument.opaque)]
                    raise Outside(culprit.place, culprit.reason or _MAGNIFIES)
                matter |= argument.bent
                smooth = argument.smooth
                known[number] = _Values(False, smooth=smooth, summed_errors=smooth, last_sum=number)
            case "act" | "opaque":
                function = function_of(gate)
                if argument.summed_errors and not matter and not function.lipschitz:
                    raise Outside(gate.place, _MAGNIFIES)
                known[number] = _applied(number, function, argument)
            case _:
                assert_never(gate.kind)
    errors = known[score].summed_errors
    suspects = {n: _label(gates[n], gates[known[n].last_sum]) for n in sorted(matter)}
    return Growth(suspects, gates[min(errors)].place if errors else None, score < len(gates) - 1)


def _score(gates: Sequence[Gate]) -> int:
    """The last gate, or what a final threshold reads: a margin is one of that."""
    last = len(gates) - 1
    while gates[last].kind == "mix" and len(gates[last].inputs) == 1:
        (last,) = gates[last].inputs
    if not is_threshold(gates[last]) or (gates[last].units, len(gates[last].inputs)) != (1, 1):
        return len(gates) - 1
    return gates[last].inputs[0]


def _combined(terms: list[_Values]) -> _Values:
    return _Values(
        all(term.bounded for term in terms),
        frozenset().union(*(term.bent for term in terms)),
        frozenset().union(*(term.opaque for term in terms)),
        frozenset().union(*(term.smooth for term in terms)),
        frozenset().union(*(term.summed_errors for term in terms)),
        max((term.last_sum for term in terms), default=0),
    )


def _applied(number: int, function: Function, argument: _Values) -> _Values:
    obscured = argument._replace(bounded=False, opaque=argument.opaque | {number})
    if argument.smooth and not function.lipschitz:
        return obscured
    if argument.bounded:
        return argument
    values = argument if function.exact else argument._replace(smooth=argument.smooth | {number})
    match function.tails:
        case "constant":
            return values._replace(bounded=not values.opaque, bent=frozenset())
        case "parallel":  # A line plus an eventually constant function.
            return values
        case "unequal":
            return values._replace(bent=values.bent | {number})
        case "unknown":
            return obscured
        case _:
            assert_never(function.tails)


def _label(gate: Gate, after: Gate) -> str:
    """One forward, or one shared module, may apply the same activation many times."""
    return gate.place if gate.place.endswith(after.place) else f"{gate.place}, after {after.place}"
