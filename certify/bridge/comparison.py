"""What runs of the user's model show: evidence against its export, and its decision rule."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from math import log
from typing import Any, assert_never

import numpy as np
from flint import fmpq
from msgspec.structs import replace

from certify.bridge.interface import Interface
from certify.bridge.model import TorchModel
from certify.bridge.run import (
    Forward,
    Watch,
    example,
    random_graph,
    rows,
    to_float,
    torch,
    undisturbed,
)
from certify.circuit.gates import Array, Decision
from certify.circuit.piecewise import COMPARISONS
from certify.circuit.refusals import Unsupported
from certify.evaluate.values import eval
from certify.graphs.build import family_graph
from certify.graphs.simple import Graph
from certify.language.expression import Expression

_SIZES = ((1, 0.0), (2, 0.0), (40, 0.0), (2, 1.0), (3, 0.7), (5, 0.5), (9, 0.25), (16, 0.4))
"""Nodes and density. torch.export assumes two nodes and two edges, so smaller graphs are tried."""

SEEDS = (1, 2, 3)
"""Of the random weights with which a live module is run too."""

SINGLE, DOUBLE = 1e-4, 1e-6
"""Relative tolerances. In double precision the code's constants still have single precision."""

_ALIKE = 1e-8
"""The same for two runs in double precision, which share their constants."""
_NOTHING = 1e-10
"""What may be left of terms that cancel."""
_APART = 10
"""The most by which an error of rounding exceeds the distance between the two precisions."""

_WITHDRAWN = "rounding does not explain that, so there is no verdict"


def _graphs() -> Iterator[Graph]:
    yield from (random_graph(nodes, density, 1) for nodes, density in _SIZES)
    yield Graph([0], {1: np.zeros(1, int)}, np.zeros((2, 0), int))
    yield _of_the_family()


def _of_the_family() -> Graph:
    return family_graph("3/10,3/10,11/20", 10)


def _with_features(graph: Graph, indices: Iterable[int]) -> Graph:
    """With random values for those that it lacks."""
    drawn = {k: np.random.default_rng(k).integers(2, size=len(graph.names)) for k in indices}
    return replace(graph, features={**drawn, **graph.features})


def compare(model: TorchModel, expression: Expression) -> Expression:
    """Raise unless the model gives what the expression does, up to floating-point error.

    The result is that expression, for graphs without an edge too if the model runs on them.
    """
    everywhere = replace(expression, provenance=replace(expression.provenance, needs_an_edge=False))
    result = everywhere
    for graph in (_with_features(graph, expression.features) for graph in _graphs()):
        nodes, edges = len(graph.feature), graph.edges.shape[1]
        try:
            found = model.scores(graph)
        except Unsupported:
            if edges:
                raise
            result = expression  # As after a squeeze() that drops the axis of one node.
            continue
        expected = _linked(model.circuit.decision, eval(everywhere, graph=graph).values())
        if _is_close(found, expected, SINGLE):
            continue
        with suppress(Unsupported):  # Cancellation can ruin single precision.
            found = model.scores(graph, double=True)
        if not _is_close(found, expected, DOUBLE):
            node = int(np.argmax(np.nan_to_num(np.abs(found - expected), nan=np.inf)))
            raise Unsupported(
                model.place,
                f"on a graph with {nodes} nodes and {edges} edges it gives {found[node]:.6g} where "
                f"its translation gives {expected[node]:.6g}. Either it does something that "
                "torch.export does not record, such as a branch on the node count, or rounding "
                "errors decide its result",
            )
    return result


def require_value(model: TorchModel, graph: Graph, nodes: range, z: fmpq, single: Array) -> None:
    """Raise if the scores at these nodes, `single` in a plain run, contradict the exact value."""
    expected = _linked(model.circuit.decision, [z])
    if _is_close(single, expected, SINGLE):
        return
    scores = model.scores(graph, double=True)
    double = scores[nodes.start : nodes.stop]
    # Rounding would move the two precisions apart, too.
    rounding = _APART * np.abs(double - single) + DOUBLE * np.abs(scores).max() + _NOTHING
    if (off := np.abs(double - expected) > rounding).any():
        raise Unsupported(
            model.place,
            f"in float64, on a graph with {len(graph.names):,} nodes, it gives "
            f"{double[off][0]:.6g} where its translation gives {expected[0]:.6g}; {_WITHDRAWN}",
        )


def require_one_result(model: TorchModel, places: Sequence[tuple[Graph, int]]) -> None:
    """Raise if the model tells two nodes apart in float64, with its own weights or with others."""
    for seed in (None, *SEEDS) if model.original else (None,):
        first, second = (model.rows(graph, True, seed)[node] for graph, node in places)
        scale = np.abs(np.nan_to_num(first, posinf=0, neginf=0)).max()
        apart = ~np.isclose(first, second, 0, _ALIKE * scale + _NOTHING, equal_nan=True)
        if apart.any():
            raise Unsupported(
                model.place,
                f"in float64, with {'its own' if seed is None else 'other'} weights, it gives "
                f"{first[apart][0]:.9g} and {second[apart][0]:.9g} on two graphs on which its "
                f"export has one value; {_WITHDRAWN}",
            )


def runs_alike(model: Forward, other: Forward, interface: Interface) -> bool:
    """Whether two give the same outputs, on graphs other than the one that an export traces."""
    for graph in (random_graph(9, 0.4, 2), random_graph(16, 0.6, 2), _of_the_family()):
        first, second = (rows(forward, interface, graph) for forward in (model, other))
        if not np.allclose(first, second, SINGLE, SINGLE * np.abs(first).max(), equal_nan=True):
            return False
    return True


def _linked(decision: Decision, values: Iterable[Any]) -> Array:
    """The model's scores for these values of the expression."""
    z = np.array(list(map(to_float, values)))
    match decision.link:
        case "shift":
            return np.asarray(z + to_float(decision.threshold))
        case "sigmoid":
            return np.asarray(np.exp(-np.logaddexp(0, -z)))
        case "softmax":
            return np.asarray(np.tanh(z / 2))
        case _:
            assert_never(decision.link)


def _is_close(found: Array, expected: Array, tolerance: float) -> bool:
    scale = np.abs(expected).max()
    return bool(np.isfinite(scale) and np.abs(found - expected).max() <= tolerance * scale + 1e-12)


_THRESHOLDS = {
    **dict.fromkeys(("sigmoid", "sigmoid_", "hardsigmoid", "hardsigmoid_"), 0.5),
    **dict.fromkeys(("_softmax", "softmax"), 0.5),
    **dict.fromkeys(("_log_softmax", "log_softmax", "log_sigmoid_forward"), log(0.5)),
    **dict.fromkeys((*COMPARISONS, "argmax", "argmin"), 0.0),
}
"""For one output that is a probability, its logarithm or a verdict, by its last operator."""


def threshold_of(model: TorchModel) -> float | None:
    """The score above which it accepts, by the rules of docs/torch.md, unless nothing says."""
    forward = model.forward()
    with undisturbed(), Watch() as watch:
        result = forward(*example(model.interface))
    outputs = result[0].numel() if model.interface.per_node else result.numel()
    if outputs > 2 or (outputs == 2 and model.threshold):
        need = "a query needs one logit or two" if outputs > 2 else "a threshold is for one"
        raise Unsupported("the output", f"it gives {outputs} numbers a node, while {need}")
    if model.threshold is not None:
        return to_float(model.threshold)
    return 0.0 if outputs == 2 else _THRESHOLDS.get(_last_writer(watch, result))


def _last_writer(watch: Watch, tensor: torch.Tensor) -> str:
    """The operator that last made or changed its memory. Views and copies keep that."""
    for func, given, result in reversed(watch.calls):
        made = result[0] if isinstance(result, tuple) and result else result
        if func.is_view or not torch.is_tensor(made) or made.layout != torch.strided:
            continue
        if made.untyped_storage().data_ptr() == tensor.untyped_storage().data_ptr():
            name = func.overloadpacket.__name__
            if name not in ("clone", "_to_copy", "_unsafe_view") or not made.is_floating_point():
                return str(name)
            tensor = given[0]
    return ""
