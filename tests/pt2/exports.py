"""Functions of (x, edge_index) as `.pt2` files, and their translations against eager execution."""

import networkx as nx
import pytest

import certify
from certify.pt2.archive import read_program
from tests import zoo
from tests.zoo import agg, torch


def saved(code, path, decompose=False, **options):
    model = code if isinstance(code, torch.nn.Module) else zoo.Net(lambda m, x, e: code(x, e))
    example = zoo.features(model, [0, 1, 1, 0, 1, 0, 0]), torch.randint(7, (2, 12))
    with torch.no_grad():
        program = torch.export.export(model.eval(), example, dynamic_shapes=zoo.SIZES, **options)
        torch.export.save(program.run_decompositions({}) if decompose else program, path)
    return path


def load_program(path, output=None):
    return read_program(path.read_bytes(), str(path), output)


def degree(x, e):
    return agg(torch.ones_like(x).long(), e)


def dense(x, e):
    a = x.new_zeros(x.size(0), x.size(0))
    a[e[0], e[1]] = 1
    return a


def estar(x, e, act=torch.relu):
    k = agg(torch.ones_like(x), e)
    return agg(act(2 * agg(x, e) - k + 1), e) - k + 4


def coloured(graph):
    nx.set_node_attributes(graph, {v: int(v % 3 == 1) for v in graph}, "P")
    return graph


EVERY_DEGREE = coloured(nx.Graph((v, w) for v in range(60) for w in range(v) if v + w >= 59))
"""Its degrees are 1 to 59."""
EVERY_DEGREE.add_node(60, P=1)


def assert_same_values(code, expression, graph=EVERY_DEGREE, dtype=torch.float32):
    graph = nx.convert_node_labels_to_integers(graph)
    e = torch.tensor(list(graph.edges), dtype=torch.long).reshape(-1, 2).T
    x = torch.tensor([[graph.nodes[v]["P"]] for v in graph], dtype=dtype)
    with torch.no_grad():
        eager = code(x, torch.cat([e, e.flip(0)], 1)).double().flatten().tolist()
    exact = list(map(float, certify.eval(expression, graph=graph).values()))
    assert exact == pytest.approx(eager, rel=1e-6, abs=1e-5)
