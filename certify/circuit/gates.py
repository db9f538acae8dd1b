"""A model as gates on one node's units: between torch's operators and an expression's layers.

A circuit keeps weights apart, so that its shape is the architecture, whatever their values.
"""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from certify.circuit.refusals import Unsupported
from certify.language.activations import Piecewise, Smooth
from certify.support import limits

Array = NDArray[Any]

UNIT_BITS = 32
"""A wire is one unit of a gate, numbered gate · 2**UNIT_BITS + unit."""

UNITS = 2**20
"""The most units in a gate."""

Term = tuple[Array, Array]
"""Weights and wires: one exact factor for each wire, or a float matrix with a column for each."""

Kind = Literal["P", "mix", "agg", "total", "act", "opaque"]


class Gate(NamedTuple):
    """Σ terms + bias, and then ◇, the sum over all nodes, or an activation.

    An opaque gate is some function of one node's values, which `reason` keeps from translation.
    """

    kind: Kind
    place: str
    inputs: tuple[int, ...] = ()
    activation: Piecewise | None = None
    reason: str = ""
    units: int = 1
    terms: tuple[Term, ...] = ()
    bias: Array | None = None
    kinked: bool = False
    """Whether other numbers in the code could give the activation unequal tails."""
    smooth: str = ""
    """Torch's name of the smooth activation that it applies, if it applies one."""
    exact_smooth: Smooth | None = None
    """That activation as the expression has it. Without one, the gate is opaque."""
    lipschitz: bool = False
    """Whether an opaque gate is known to be so."""
    largest: float = np.inf
    """A bound on the values of an opaque gate."""
    per_node: bool = False
    """Whether an opaque gate only divides its first term by the number of nodes."""

    @property
    def is_threshold(self) -> bool:
        """Whether it only asks on which side of a number its argument lies."""
        curve = self.activation
        return curve is not None and len(curve.breakpoints) == 1 and curve.eventually_constant


class Decision(NamedTuple):
    """How the model's score, its output or the second less the first of two, depends on z.

    z is the value of the expression, which accepts where that is positive.
    """

    link: Literal["shift", "sigmoid", "softmax"]
    """The score is z + `threshold`, σ(z) or σ(z) − σ(−z)."""
    text: str
    threshold: fmpq = fmpq(0)
    """The score above which a node is accepted."""
    is_open: bool = False
    """Whether neither the code nor the user has fixed that, so that 0 only stands in."""
    reads: str = "output"
    """What to call the score."""


class Circuit:
    """Gate 0 has a unit for each of P1, P2, ..., and the last gate is the result."""

    def __init__(self) -> None:
        self.gates = [Gate("P", "P")]
        self.decision = Decision("shift", "")
        self.notes: list[str] = []
        self.fixed: set[int] = set()
        """The gates that are computed from weights alone."""
        self.rewired: Unsupported | None = None
        """Where and why other weights might give other gates."""

    def add(
        self,
        kind: Kind,
        place: str,
        units: int,
        terms: Iterable[Term],
        bias: Array | None = None,
        **fields: Any,
    ) -> Array:
        """Add a gate, and give its wires."""
        limits.within(units, UNITS, "units in a layer")
        limits.within(len(self.gates), limits.STEPS, "steps")
        terms = tuple(terms)
        inputs = {gate for _, wires in terms for gate in (wires >> UNIT_BITS).tolist()}
        if kind not in ("agg", "total") and inputs <= self.fixed:
            self.fixed.add(len(self.gates))
        sources = tuple(sorted(inputs))
        self.gates.append(Gate(kind, place, sources, units=units, terms=terms, bias=bias, **fields))
        return np.arange(units, dtype=np.int64) + ((len(self.gates) - 1) << UNIT_BITS)


def needed(gates: Sequence[Gate]) -> list[int]:
    """The gates that the last one depends on, in order."""
    reached = {len(gates) - 1}
    for number in reversed(range(len(gates))):
        if number in reached:
            reached.update(gates[number].inputs)
    return sorted(reached)


def obstacle(gates: Sequence[Gate]) -> Unsupported | None:
    """What keeps a circuit from being an expression, if anything does."""
    opaque = (gates[number] for number in needed(gates) if gates[number].kind == "opaque")
    return next((Unsupported(gate.place, gate.reason) for gate in opaque), None)


def rationals(numbers: Array) -> Array:
    """The exact values of finite floats, in an array of the same shape."""
    values = [fmpq(*number.as_integer_ratio()) for number in numbers.ravel().tolist()]
    return np.array(values, dtype=object).reshape(numbers.shape)


def scaled(factors: Array | fmpq | int, wires: Array) -> Term:
    """Each wire times its factor, which is broadcast."""
    weights = np.asarray(fmpq(factors) if isinstance(factors, int) else factors, dtype=object)
    return np.broadcast_to(weights, wires.shape).ravel(), wires.ravel()
