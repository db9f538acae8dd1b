"""Built graphs, evaluated node by node without the product's help, against the quotient."""

from collections import Counter
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest

import certify
from certify.families.paper import PAPER
from certify.families.stated import Branch, hub_family
from certify.graphs.build import bipartite_gadget, class_nodes, family_graph, regular_gadget
from certify.language.to_json import statement
from tests import plain
from tests.samples import GALLERY, RELU_LIKE, SATURATING, random_expression, workload

POINTS = [
    ("2/7,2/7,4/7", 7),
    ("3/10,3/10,11/20", 10),
    ("3/11,3/11,13/22", 11),
    ("4/15,4/15,3/5", 15),
    ("5/19,6/19,21/38", 19),
]


def node_by_node(expression, graph):
    return plain.on_graph(statement(expression), [p for _, p in graph.nodes("P")], graph.edges)


@pytest.mark.parametrize("n", range(1, 13))
def test_lemma_4_1(n):
    for d in range(n + 1):
        pairs = bipartite_gadget(n, d).T.tolist()
        assert len(set(map(tuple, pairs))) == len(pairs)
        assert all(sorted(side) == sorted([*range(n)] * d) for side in bipartite_gadget(n, d))
    for d in range(n * (n % 2 == 0)):
        pairs = regular_gadget(n, d).T.tolist()
        assert len({frozenset(pair) for pair in pairs if pair[0] != pair[1]}) == len(pairs)
        assert sorted(regular_gadget(n, d).ravel()) == sorted([*range(n)] * d)


@pytest.mark.parametrize(("theta", "n"), POINTS)
def test_neighbour_counts_are_those_of_section_4(theta, n):
    graph = certify.graph(theta, n)
    u1, u2, alpha = map(Fraction, theta.split(","))
    wanted = {"O": {"O": 2 * n * alpha, "W1+": 1, "W1-": 1, "W2+": 1, "W2-": 1}}
    for w, u in (("W1", u1), ("W2", u2)):
        for same, other in ("+-", "-+"):
            wanted[w + same] = {"O": 1, w + same: n * (1 + u), w + other: n * (1 - u)}
    classes = dict(graph.nodes("class"))
    assert Counter(classes.values()) == dict.fromkeys(wanted, 2 * n)
    for v in graph:
        assert Counter(classes[w] for w in graph[v]) == wanted[classes[v]]
        assert graph.nodes[v]["P"] == classes[v].endswith("+")
    assert all(type(end) is int for edge in graph.edges for end in edge)
    assert nx.number_of_selfloops(graph) == 0
    assert PAPER.graph_size(PAPER.instance(theta, n)) == (len(graph), graph.number_of_edges())
    assert family_graph(theta, n).edges.shape == (2, graph.number_of_edges())


@pytest.mark.parametrize(("theta", "n"), POINTS)
def test_proposition_5_2(theta, n):
    u1, u2, alpha = map(Fraction, theta.split(","))
    values = node_by_node(certify.load(GALLERY / "estar.mpl"), certify.graph(theta, n))
    assert values[: 2 * n] == [2 * n * (u1 + u2 - alpha)] * 2 * n


@pytest.mark.parametrize("seed", range(6))
def test_lemma_5_1(seed):
    theta, n = POINTS[seed % 3]
    text = random_expression(seed, SATURATING + RELU_LIKE, 5) if seed else workload("dense-3x2")
    expression, graph = certify.parse(text), certify.graph(theta, n)
    quotient = certify.eval(expression, theta, n)
    expected = {v: quotient[name] for v, name in graph.nodes("class")}
    assert node_by_node(expression, graph) == list(map(plain.fraction, expected.values()))
    assert certify.eval(expression, graph=graph) == expected


def test_other_libraries_read_the_files(cli, tmp_path):
    theta, n = POINTS[1]
    graph = certify.graph(theta, n)
    for suffix in ("graphml", "edgelist", "npz"):
        result = cli("graph", "--theta", theta, "--n", n, "-o", tmp_path / f"g.{suffix}", "--json")
        assert (result.records[0]["nodes"], result.records[0]["edges"]) == (100, 990)
    assert nx.utils.graphs_equal(
        nx.Graph(nx.read_graphml(tmp_path / "g.graphml", int).edges), nx.Graph(graph.edges)
    )
    assert dict(nx.read_graphml(tmp_path / "g.graphml", int).nodes) == dict(graph.nodes)
    listed = nx.read_edgelist(tmp_path / "g.edgelist", nodetype=int)
    assert nx.utils.graphs_equal(listed, nx.Graph(graph.edges))
    with np.load(tmp_path / "g.npz", allow_pickle=False) as arrays:
        assert arrays["edge_index"].dtype == np.int64
        assert sorted(zip(*arrays["edge_index"], strict=True)) == sorted(graph.to_directed().edges)
        assert arrays["x"].tolist() == [[p] for _, p in graph.nodes("P")]
        assert arrays["class"].tolist() == [name for _, name in graph.nodes("class")]


@pytest.mark.parametrize(
    ("n", "name", "message"),
    [
        ("25", "g.npz", "the nearest are 20 and 30"),
        ("1e6", "g.npz", "10000000 nodes and 9100008000000 edges, past the limit of 50,000,000"),
        ("1000", "g.graphml", "9108000 edges, past the limit of 5,000,000 edges for GraphML"),
        ("1e5000", "g.edgelist", "past the limit"),
        ("10", "g.png", "ends in one of .graphml"),
        ("10", "nowhere/g.npz", "cannot write"),
    ],
)
def test_refusals_write_nothing(cli, tmp_path, n, name, message):
    result = cli("graph", "--theta", "3/10,3/10,11/20", "--n", n, "-o", tmp_path / name)
    assert (result.status, list(tmp_path.iterdir())) == (2, [])
    assert message in result.err


HUB = hub_family([Branch(1, 2), Branch(2, 3)], [[0, 1, 0, 1, 0, 1, 0, 1], [1, 0, 0, 0, 1, 1, 0, 0]])


@pytest.mark.parametrize(("theta", "n"), [("1/2,1/2,1/4", 2), ("1/3,2/3,3/2", 3)])
def test_a_hub_family_has_the_graph_of_its_quotient(theta, n):
    graph, instance = certify.graph(theta, n, family=HUB), HUB.instance(theta, n)
    assert HUB.graph_size(instance) == (len(graph), graph.number_of_edges())
    for k, nodes in enumerate(class_nodes(HUB, instance)):
        for v in nodes:
            counts = Counter(graph.nodes[w]["class"] for w in graph[v])
            assert [counts[name] for name in HUB.classes] == HUB.neighbours(instance)[k]
            features = {"P": HUB.features[0][k], "P2": HUB.features[1][k]}
            assert graph.nodes[v] == {"class": HUB.classes[k], **features}


def test_eval_and_graph_take_the_family_of_a_certificate(cli, tmp_path):
    where = ["--theta", "1/2,1/3,3/2", "--n", 6, "--family", GALLERY / "imbalance.separation.json"]
    query = ["eval", "-e", "agg(agg(P)) + total(1)/7", "--json"]
    assert cli("graph", *where, "-o", tmp_path / "g.graphml").status == 0
    on_classes = cli(*query, *where).records[0]["values"]
    on_nodes = cli(*query, "--graph", tmp_path / "g.graphml").records[0]["values"]
    classes = nx.read_graphml(tmp_path / "g.graphml").nodes("class")
    assert "T1" in on_classes and on_nodes == {v: on_classes[name] for v, name in classes}
