"""The test that every translation of a live model must pass: the same outputs on fresh graphs."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

import numpy as np
from msgspec.structs import replace

from certify.evaluate.on_graph import node_values
from certify.evaluate.values import eval
from certify.graphs.build import family_graph
from certify.graphs.simple import Graph
from certify.language.expression import Expression
from certify.pt2.circuit import Circuit
from certify.pt2.program import Array
from certify.pt2.refusals import Unsupported
from certify.torch.calling import Called
from certify.torch.copying import private_copy
from certify.torch.interface import Interface
from certify.torch.run import Forward, random_graph, rows, scores, to_float

_SIZES = ((1, 0.0), (2, 0.0), (40, 0.0), (2, 1.0), (3, 0.7), (5, 0.5), (9, 0.25), (16, 0.4))
"""Nodes and density. torch.export assumes two nodes and two edges, so smaller graphs are tried."""

_SINGLE, _DOUBLE = 1e-4, 1e-6
"""Relative tolerances. In double precision the code's constants still have single precision."""


def _graphs() -> Iterator[Graph]:
    yield from (random_graph(nodes, density, 1) for nodes, density in _SIZES)
    yield Graph([0], {1: np.zeros(1, int)}, np.zeros((2, 0), int))
    yield family_graph("3/10,3/10,11/20", 10)


def _with_features(graph: Graph, indices: Iterable[int]) -> Graph:
    """With random values for those that it lacks."""
    drawn = {k: np.random.default_rng(k).integers(2, size=len(graph.names)) for k in indices}
    return replace(graph, features={**drawn, **graph.features})


def compare(
    model: Called, interface: Interface, circuit: Circuit, expression: Expression
) -> Expression:
    """Raise unless the model gives what the expression does, up to floating-point error.

    The result is that expression, for graphs without an edge too if the model runs on them.
    """
    everywhere = expression = replace(expression, needs_an_edge=False)
    for graph in (_with_features(graph, expression.features) for graph in _graphs()):
        nodes, edges = len(graph.feature), graph.edges.shape[1]
        where = f"a graph with {nodes} nodes and {edges} edges"
        layer = model.place
        try:
            found = scores(model, interface, graph)
        except Exception as error:
            if edges == 0:  # Such as a squeeze() that drops the axis of one node.
                expression = replace(expression, needs_an_edge=True)
                continue
            raise Unsupported(layer, f"it fails on {where} ({error!s:.200})") from error
        expected = linked(circuit, _values(everywhere, graph))
        if _close(found, expected, _SINGLE, 0):
            continue
        # Cancellation can ruin single precision. Code that insists on it cannot run in double.
        with suppress(RuntimeError):
            found = scores(private_copy(model).double(), interface, graph, double=True)
        if not _close(found, expected, _DOUBLE, 1e-12):
            node = int(np.argmax(np.nan_to_num(np.abs(found - expected), nan=np.inf)))
            raise Unsupported(
                layer,
                f"on {where} it gives {found[node]:.6g} where its translation gives "
                f"{expected[node]:.6g}. Either it does something that torch.export does not "
                "record, such as a branch on the node count, or rounding errors decide its result",
            )
    return expression


def runs_alike(model: Forward, exported: Forward, interface: Interface) -> bool:
    """Whether the export gives what the module does, on graphs other than the one it traced."""
    for graph in (random_graph(9, 0.4, 2), random_graph(16, 0.6, 2)):
        live, recorded = (rows(forward, interface, graph) for forward in (model, exported))
        if not np.allclose(live, recorded, _SINGLE, _SINGLE * np.abs(live).max(), equal_nan=True):
            return False
    return True


def _values(expression: Expression, graph: Graph) -> Array:
    if expression.exact:
        return np.array(list(map(to_float, node_values(expression, graph).values())))
    return np.array(list(map(float, eval(expression, graph=graph).values())))


def linked(circuit: Circuit, z: Array) -> Array:
    """The model's outputs for these values of the expression."""
    link = circuit.decision.link
    if link == "centred":
        return np.asarray(z + 0.5)
    return z if link == "identity" else np.tanh(z / 2) if link == "softmax" else _sigmoid(z)


def _sigmoid(z: Array) -> Array:
    result: Array = np.exp(-np.logaddexp(0, -z))
    return result


def _close(found: Array, expected: Array, relative: float, absolute: float) -> bool:
    scale = np.abs(expected).max()
    return bool(
        np.isfinite(scale) and np.abs(found - expected).max() <= relative * scale + absolute
    )
