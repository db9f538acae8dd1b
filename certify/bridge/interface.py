"""How a model is fed and read: the columns of x, and what decides in its result.

Nothing here needs torch.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import Literal, NamedTuple

import numpy as np
from flint import fmpq

from certify.algebra.numbers import exact
from certify.circuit.gates import UNITS
from certify.circuit.refusals import NotRun
from certify.evaluate.on_graph import node_values
from certify.graphs.simple import Graph
from certify.inputs import parse
from certify.language.expression import Aggregate, Expression, Layer, Total
from certify.pt2.interpreter import P_ALONE, Encoding
from certify.pt2.program import NODES, Program
from certify.support import limits
from certify.support.errors import InputError

Part = int | str
"""A position in a tuple, or a key of a dictionary."""

Edges = Literal["list", "dense", "sparse"]

Threshold = float | Fraction | str
"""A float stands for the decimal that it prints as."""


class Usage(NamedTuple):
    """What the user has said of a model."""

    inputs: Sequence[str] | None = None
    output: Part | None = None
    threshold: Threshold | None = None
    adjacency: str | None = None
    """A key of ADJACENCIES, for a model that takes a matrix."""
    features: int = 1
    """How many the graphs have. With several, not even one column of x explains itself."""

    @property
    def exact_threshold(self) -> fmpq | None:
        return None if self.threshold is None else exact(str(self.threshold))


class Interface(NamedTuple):
    """One way to run a model."""

    encoding: Encoding
    flat: bool
    """Whether x has the shape [nodes]."""
    dtype: str
    part: Part | None
    per_node: bool
    """Whether the result has a row for each node, as opposed to one for the graph."""
    named: bool = True
    """Whether `encoding` is known to be the user's. If not, it only lets the model run."""
    edges: Edges = "list"
    adjacency: str | None = None
    """The key in ADJACENCIES of the matrix that it is given, if it takes one."""


def stand_in(width: int) -> Encoding:
    """An architecture is the same for all columns that are functions of the node's features."""
    return ([(fmpq(1), fmpq(0)), *P_ALONE] * width)[-width:]


def read_encoding(inputs: Sequence[str]) -> Encoding:
    if isinstance(inputs, str) or not inputs or not all(isinstance(text, str) for text in inputs):
        raise InputError('inputs is a list of expressions in P, such as ["P", "1 - P"]')
    parsed: dict[str, Expression] = {}
    for number, text in enumerate(inputs, 1):
        if text not in parsed:
            parsed[text] = parse(text, f"input {number}")
        if parsed[text].provenance.naming:
            raise InputError(f"input {number} declares names; write it in P1, P2, ...")
    count = max(index for expression in parsed.values() for index in (1, *expression.features))
    columns = {text: _column(text, expression, count) for text, expression in parsed.items()}
    return [columns[text] for text in inputs]


def _column(text: str, expression: Expression, count: int) -> tuple[fmpq, ...]:
    """Its values at a node without features, and at nodes with one each."""
    if any(isinstance(step, Aggregate | Total | Layer) for step in expression.steps):
        raise InputError(
            f"the input {text!r:.60} aggregates, but an input is a function of the node's own "
            "features; compute it from those and edge_index inside the model"
        )
    if len(expression.features) > 1 and expression.activations:
        raise InputError(f"the input {text!r:.60} has several features, so it must be linear")
    features = {k: (np.arange(count + 1) == k).astype(int) for k in range(1, count + 1)}
    lone_nodes = Graph(range(count + 1), features, np.zeros((2, 0), int))
    return tuple(node_values(expression, lone_nodes).values())


def interface_of(program: Program, usage: Usage) -> Interface:
    """An export fixes the width of x, so it has one reading at most."""
    x, result = program.tensors[program.x], program.tensors[program.output]
    width = x.row[-1]
    limits.within(width, UNITS, "units in a layer")
    encoding = stand_in(width) if usage.inputs is None else read_encoding(usage.inputs)
    if len(encoding) != width:
        raise NotRun("the input", f"x has {width} features, but `inputs` names {len(encoding)}")
    per_node = result.shape[:1] == (NODES,)
    named = usage.inputs is not None or width == usage.features == 1
    return Interface(encoding, len(x.shape) == 1, x.dtype.name, usage.output, per_node, named)
