"""What the interpreter knows of a tensor.

A tensor has at most one axis that grows with the graph. Its `data` has length 1 there, since
all rows are computed alike. Along that axis lie runs of edges and runs of nodes: an edge list
with self loops is one run of each. One letter for each run says which node a row stands for:
`s` the edge's first end, `t` its second end, `v` the node itself.
"""

import numpy as np
from flint import fmpq
from msgspec import Struct

from certify.circuit.gates import Array
from certify.circuit.piecewise import IDENTITY
from certify.language.activations import Piecewise
from certify.pt2.program import Meta
from certify.pt2.sizes import Count

UNSET = Meta((), np.dtype("float64"))


class Tensor(Struct, frozen=True, eq=False, kw_only=True):
    data: Array
    meta: Meta = UNSET
    """The interpreter fills it in from the export, after checking it against `data`."""


class Constant(Tensor, frozen=True, eq=False, kw_only=True):
    """Numbers that do not depend on the graph."""

    learned: bool = False
    """Whether they depend on a tensor that the model holds, which might have other values."""


class Features(Tensor, frozen=True, eq=False, kw_only=True):
    """`curve` of the wires in `data`, read at the nodes that `at` spells.

    If `at` is empty, the wires have the same value at all nodes.
    """

    at: str
    curve: Piecewise = IDENTITY
    place: str = ""
    """Where the curve first bent."""
    kinked: bool = False
    """Whether other factors and slopes in the code could give the curve unequal tails.

    An export does not tell a number of the code from a weight that was read with .item().
    """
    scaled_by: str = ""
    """The last call that multiplied the curve by a number of the code."""

    @property
    def flat(self) -> bool:
        """Whether every curve of its kind is eventually constant."""
        return not self.kinked and self.curve.eventually_constant


class Index(Tensor, frozen=True, eq=False, kw_only=True):
    """Node numbers. Each entry of `data` is a word, with a letter for each run."""


class Mask(Tensor, frozen=True, eq=False, kw_only=True):
    """Truth values that are constant on each run."""

    keep: tuple[bool, ...]


class Adjacency(Tensor, frozen=True, eq=False, kw_only=True):
    """A matrix over pairs of nodes: `edges` where there is one, and `loops` on the diagonal."""

    edges: fmpq
    loops: fmpq


Operand = Tensor | Count | float


def is_plain_number(operand: Operand | None) -> bool:
    if isinstance(operand, Constant):
        return operand.data.size == 1 and not operand.learned
    return isinstance(operand, int | float)


def is_zero(operand: Operand) -> bool:
    """Whether it is zero whatever the weights are."""
    return isinstance(operand, Constant) and not operand.learned and not operand.data.any()


def varies(*operands: Operand) -> bool:
    return any(isinstance(x, Tensor) and not isinstance(x, Constant) for x in operands)
