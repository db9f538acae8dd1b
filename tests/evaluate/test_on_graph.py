"""`eval` on any graph, against plain evaluation."""

import json
import random

import networkx as nx
import pytest

import certify
from certify.language.to_json import statement
from certify.support import limits
from tests import plain
from tests.samples import RELU_LIKE, SATURATING, random_expression, workload

SHAPES = [
    lambda seed: nx.gnp_random_graph(25, 0.2, seed),
    lambda seed: nx.gnp_random_graph(30, 0.04, seed),
    lambda seed: nx.path_graph(23),
    lambda seed: nx.random_regular_graph(3, 12, seed),
    lambda seed: nx.disjoint_union(nx.star_graph(6), nx.balanced_tree(2, 3)),
    lambda seed: nx.empty_graph(1 + seed % 3),
]


def featured(graph, seed, density=0.5):
    rng = random.Random(seed)
    graph = nx.convert_node_labels_to_integers(graph)
    nx.set_node_attributes(graph, {v: int(rng.random() < density) for v in graph}, "P")
    return graph


def agrees(text, graph):
    expression = certify.parse(text)
    expected = plain.on_graph(statement(expression), [p for _, p in graph.nodes("P")], graph.edges)
    found = certify.eval(expression, graph=graph)
    return list(found) == list(graph) and list(map(plain.fraction, found.values())) == expected


@pytest.mark.parametrize("seed", range(48))
def test_random_expressions(seed):
    graph = featured(SHAPES[seed % 6](seed), seed, (0.5, 0.1, 0, 1)[seed // 6 % 4])
    assert agrees(random_expression(seed, SATURATING + RELU_LIKE), graph)


@pytest.mark.parametrize("seed", range(6))
def test_networks(seed):
    graph = featured(SHAPES[seed](seed), seed)
    assert agrees(workload("dense-5x3", seed), graph)
    layer = {"self": [["1/3", 1, 0]], "total": [[0.5, -1, "2/7"]], "act": "abs"}
    assert agrees(json.dumps({"inputs": ["agg(agg(P))/5", "P/2", "1"], "layers": [layer]}), graph)


@pytest.mark.parametrize("activation", SATURATING + RELU_LIKE)
def test_on_and_beside_each_breakpoint(activation):
    stars = nx.disjoint_union_all(nx.star_graph(k) for k in range(23))
    bump = random_expression(0).splitlines()[0]
    for argument in ("agg(1)/2 - 4", "agg(1)/3 - 1/2", "7 - agg(1)"):
        assert agrees(f"{bump}\n{activation.format(argument)}", featured(stars, 0))


def test_values_pass_64_bits_and_doubles():
    graph = featured(nx.complete_graph(9), 1)
    assert certify.eval("agg(" * 40 + "1" + ")" * 40, graph=graph)[0] == 8**40
    assert agrees("bool(agg(1e30 + 1e-30*P) - 8e30) + 2^62*agg(P)", graph)


def test_nodes_keep_their_names():
    graph = nx.Graph([("a", (1, 2)), ((1, 2), 3)])
    nx.set_node_attributes(graph, {"a": True, (1, 2): 0.0, 3: "1"}, "P")
    assert certify.eval("agg(P)", graph=graph) == {"a": 0, (1, 2): 2, 3: 0}
    assert certify.eval("agg(P)", graph=graph.to_directed()) == {"a": 0, (1, 2): 2, 3: 0}


@pytest.mark.parametrize(
    ("kind", "edges", "message"),
    [
        (nx.Graph, [(0, 1), (1, 1)], "loop at node 1"),
        (nx.MultiGraph, [(0, 1), (1, 0)], "multiple edges between 0 and 1"),
        (nx.MultiDiGraph, [(0, 1), (1, 0)] * 2, "multiple edges between 0 and 1"),
        (nx.DiGraph, [(0, 1), (1, 0), (2, 1)], "directed edge from 2 to 1"),
        (nx.DiGraph, [(0, 1)], "directed edge from 0 to 1"),
        (nx.Graph, [(0, 1), (1, 7)], "node 7 has no attribute P"),
        (nx.Graph, [], "no nodes"),
    ],
)
def test_graphs_outside_the_paper(kind, edges, message):
    graph = kind(edges)
    nx.set_node_attributes(graph, dict.fromkeys(range(3), 1), "P")
    with pytest.raises(certify.InputError, match=message):
        certify.eval("P", graph=graph)


def test_a_list_is_no_graph():
    with pytest.raises(certify.InputError, match="not a list"):
        certify.eval("P", graph=[(0, 1)])


@pytest.mark.parametrize("least_for_limbs", [0, 1000])
def test_limits_on_values(monkeypatch, least_for_limbs):
    monkeypatch.setattr("certify.evaluate.on_graph.LEAST_FOR_LIMBS", least_for_limbs)
    graph = featured(nx.gnp_random_graph(40, 0.3, 0), 0)
    with pytest.raises(certify.InputError, match="digits in a number"):
        certify.eval("f(x) = x^64\nf(f(f(f(agg(1)))))", graph=graph)
    monkeypatch.setattr(limits, "NODE_VALUE_BYTES", 50_000)
    assert agrees("1e100*agg(agg(P))", graph)
    with pytest.raises(certify.InputError, match="bytes in one step's values"):
        certify.eval("1e10000*agg(agg(P))", graph=graph)
