"""What the architecture test needs to know of a function that acts on one node's values."""

from itertools import pairwise
from typing import Literal, NamedTuple

from certify.language.activations import Piecewise
from certify.language.smooth import GROWTH
from certify.pt2.circuit import Gate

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
