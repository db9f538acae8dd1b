"""How a model is fed and read: the columns of x, and the part of the result that decides.

Nothing here needs torch.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from flint import fmpq

from certify.evaluate.on_graph import node_values
from certify.graphs.simple import Graph
from certify.inputs import parse
from certify.language.expression import Aggregate, Expression, Layer, Total
from certify.pt2.interpreter import DEFAULT_ENCODINGS, Encoding
from certify.pt2.program import NODES, Program
from certify.pt2.refusals import Unsupported
from certify.support.errors import InputError

NAME_THE_INPUTS = (
    'say what each column of x is, as in inputs=["P"] or inputs=["1 - P", "P"] '
    "(--inputs '1 - P, P' in a command)"
)
NAME_THE_OUTPUT = "say which part decides, as in output=0 (--part 0 in a command)"

Part = int | str
"""A position in a tuple, or a key of a dictionary."""


class Usage(NamedTuple):
    """What the user has said of a model."""

    inputs: Sequence[str] | None = None
    output: Part | None = None
    features: int = 1
    """How many the graphs have. With several, no width of x explains itself."""


class Interface(NamedTuple):
    """One way to run a model."""

    encoding: Encoding
    flat: bool
    """Whether x has the shape [nodes]."""
    dtype: str
    part: Part | None
    per_node: bool
    """Whether the result has a row for each node, as opposed to one for the graph."""


class NotRun(Unsupported):
    """Nothing is known of the model, since it was given no input that it is sure to take."""

    def __str__(self) -> str:
        return f"cannot run {self.layer}: {self.reason}"


def unnamed_features(count: int) -> NotRun:
    reason = f"x has {count} features, and nothing says what they are; {NAME_THE_INPUTS}"
    return NotRun("the input", reason)


def open_questions(interfaces: Sequence[Interface]) -> list[tuple[str, str]]:
    """In what these ways to run one model differ, and how a user settles each."""
    questions = []
    if any(each.encoding != interfaces[0].encoding for each in interfaces):
        questions.append(("it runs on x = P and on x = [1 - P, P]", NAME_THE_INPUTS))
    if any(each.part != interfaces[0].part for each in interfaces):
        questions.append(("its result has several parts", NAME_THE_OUTPUT))
    return questions


def ambiguous(interfaces: Sequence[Interface]) -> NotRun:
    facts, remedies = zip(*open_questions(interfaces), strict=True)
    reason = f"{' and '.join(facts)}, and is another function on each; {', and '.join(remedies)}"
    return NotRun("the model", reason)


def read_encoding(inputs: Sequence[str]) -> Encoding:
    if isinstance(inputs, str) or not inputs or not all(isinstance(text, str) for text in inputs):
        raise InputError('inputs is a list of expressions in P, such as ["P", "1 - P"]')
    parsed: dict[str, Expression] = {}
    for number, text in enumerate(inputs, 1):
        if text not in parsed:
            parsed[text] = parse(text, f"input {number}")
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
    if usage.inputs is None and width not in DEFAULT_ENCODINGS:
        raise unnamed_features(width)
    encoding = DEFAULT_ENCODINGS[width] if usage.inputs is None else read_encoding(usage.inputs)
    if len(encoding) != width:
        raise NotRun("the input", f"x has {width} features, but `inputs` names {len(encoding)}")
    per_node = result.shape[:1] == (NODES,)
    return Interface(encoding, len(x.shape) == 1, x.dtype.name, usage.output, per_node)
