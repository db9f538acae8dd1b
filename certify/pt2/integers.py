"""Integer tensors wrap around, so one is translated only if its entries are sure to fit."""

from itertools import pairwise
from math import inf, isnan
from typing import assert_never

import numpy as np

from certify.circuit.gates import UNIT_BITS, Array, Gate
from certify.circuit.refusals import WRAPS
from certify.language.activations import Piecewise
from certify.pt2.call import Call
from certify.pt2.tensors import Adjacency, Features, Tensor

TERMS = 2.0**48
"""No sum has more terms: the edge list of such a graph would take petabytes."""

_NOTE = "its integer sums cannot wrap around on a graph with fewer than 2^48 nodes and edges"


class Magnitudes:
    """Upper bounds on the absolute values of the gates, worked out when they are needed."""

    def __init__(self, call: Call) -> None:
        self.call, self.bounds = call, [1.0]

    def require_fit(self, tensor: Tensor) -> None:
        dtype, circuit = tensor.meta.dtype, self.call.circuit
        if dtype.kind != "i":
            return
        bound = 0.0
        if isinstance(tensor, Adjacency):
            bound = float(max(abs(tensor.edges), abs(tensor.loops)))
        elif isinstance(tensor, Features):
            for gate in circuit.gates[len(self.bounds) :]:
                self.bounds.append(self._of_gate(gate))
            bound = _under(tensor.curve, self._of_wires(tensor.data))
        # One bit is spare, for the rounding of the bounds themselves.
        if bound > np.iinfo(dtype).max / 2:
            self.call.refuse(WRAPS)
        if bound >= TERMS and _NOTE not in circuit.notes:
            circuit.notes.append(_NOTE)

    def _of_wires(self, wires: Array) -> float:
        if self.call.binary.issuperset(wires.ravel().tolist()):
            return 1.0
        return max(self.bounds[int(gate)] for gate in np.unique(wires >> UNIT_BITS))

    def _of_gate(self, gate: Gate) -> float:
        bound = 0.0 if gate.bias is None else float(np.abs(gate.bias).max())
        for weights, wires in gate.terms:
            rows = np.abs(weights).reshape(len(weights), -1).sum(1)
            bound += float(rows.max()) * self._of_wires(wires)
        bound = inf if isnan(bound) else bound
        match gate.kind:
            case "P" | "mix":
                return bound
            case "agg" | "total":
                return bound * TERMS
            case "act":
                return _under(gate.activation, bound) if gate.activation else inf
            case "opaque":
                return inf
            case _:
                assert_never(gate.kind)


def _under(curve: Piecewise, bound: float) -> float:
    """A bound on the curve where its argument is within this one."""
    ends = pairwise([-inf, *map(float, curve.breakpoints), inf])
    heights = [abs(float(value)) for value in curve.values]
    for piece, (low, high) in zip(curve.pieces, ends, strict=True):
        reach = np.float64(min(bound, max(-low, high)))
        terms = [abs(float(c)) * float(reach**k) for k, c in enumerate(piece.coeffs()) if c]
        heights.append(sum(terms))
    return max(heights)
