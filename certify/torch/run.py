"""Running a model in torch, in floating point, and reading its outputs as decisions."""

from collections.abc import Callable

import numpy as np
from flint import fmpq

from certify.graphs.simple import Graph
from certify.pt2.program import Array
from certify.support.errors import InputError
from certify.torch.interface import Interface

try:
    import torch as torch  # The other modules take it from here, with this message.
except ModuleNotFoundError:
    raise InputError(
        "this needs PyTorch: run pip install '.[torch]' in certify's source folder"
    ) from None

Arguments = tuple[torch.Tensor, torch.Tensor]
Forward = Callable[[torch.Tensor, torch.Tensor], torch.Tensor]


def to_float(value: fmpq) -> float:
    """The nearest double, or an infinity."""
    try:
        return int(value.p) / int(value.q)
    except OverflowError:
        return np.inf if value > 0 else -np.inf


def arguments(interface: Interface, graph: Graph, double: bool = False) -> Arguments:
    """x and edge_index. A feature that the graph lacks is 0. `double` widens floats."""
    off, *alone = np.array([list(map(float, column)) for column in interface.encoding]).T
    columns = np.tile(off, (len(graph.names), 1))
    for index, on in enumerate(alone, 1):
        if index in graph.features:
            columns += np.outer(graph.features[index], on - off)
    dtype = getattr(torch, interface.dtype)
    x = torch.from_numpy(columns)
    x = x if double and dtype.is_floating_point else x.to(dtype)
    return x[:, 0] if interface.flat else x, torch.from_numpy(graph.edge_index())


def rows(forward: Forward, interface: Interface, graph: Graph, double: bool = False) -> Array:
    """For each node, all of the model's outputs. A result for the graph is each node's."""
    with torch.no_grad():
        result = forward(*arguments(interface, graph, double)).double().numpy()
    nodes = len(graph.names)
    found = result.reshape(nodes if interface.per_node else 1, -1)
    return np.broadcast_to(found, (nodes, found.shape[1]))


def scores(forward: Forward, interface: Interface, graph: Graph, double: bool = False) -> Array:
    """For each node the model's output, or the second less the first of two."""
    found = rows(forward, interface, graph, double)
    if found.shape[1] > 2:
        count = found.shape[1]
        raise InputError(f"the model gives {count} numbers a node, while a query needs one or two")
    return found[:, 1] - found[:, 0] if found.shape[1] == 2 else found[:, 0]


def random_graph(nodes: int, density: float, seed: int) -> Graph:
    rng = np.random.default_rng([seed, nodes])
    edges = np.array(np.nonzero(np.triu(rng.random((nodes, nodes)) < density, 1)))
    return Graph(range(nodes), {1: rng.permutation(np.arange(1, nodes + 1) % 2)}, edges)


def example(interface: Interface, nodes: int = 7) -> Arguments:
    return arguments(interface, random_graph(nodes, 0.5, 0))
