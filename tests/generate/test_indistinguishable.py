"""`decide` for patterns and data sets, against networkx's search and a plain colour refinement."""

import json
import random
from collections import Counter, defaultdict
from fractions import Fraction

import networkx as nx
import pytest

import certify
from tests.mutation.truth import falsehoods
from tests.refinement import refined
from tests.samples import GALLERY

BEYOND = "beyond-message-passing"


def is_star(graph):
    return nx.is_tree(graph) and max(d for _, d in graph.degree) == len(graph) - 1


def test_every_connected_pattern_of_up_to_seven_nodes_but_a_star_has_a_pair():
    for pattern in filter(nx.is_connected, nx.graph_atlas_g()[1:]):
        decision = certify.decide(pattern=pattern)
        assert decision.verdict == ("unknown" if is_star(pattern) else BEYOND)
        if decision.certificate:
            assert certify.check(decision.certificate, signs="exact")
            assert decision.certificate.data["total"]


@pytest.mark.parametrize("seed", range(24))
def test_patterns_of_eight_nodes(seed):
    rng = random.Random(seed)
    pattern = nx.empty_graph(8)
    while not nx.is_connected(pattern) or is_star(pattern):
        left = rng.randint(2, 4)
        bipartite = nx.bipartite.random_graph(left, 8 - left, rng.uniform(0.4, 1), rng)
        pattern = bipartite if seed % 2 else nx.gnp_random_graph(8, rng.uniform(0.3, 1), rng)
    certificate = certify.decide(pattern=pattern).certificate
    assert certify.check(certificate)
    assert nx.is_isomorphic(nx.Graph(certificate.data["pattern"]["edges"]), pattern)
    assert certificate.data["graphs"][0]["nodes"] <= 21


@pytest.mark.parametrize("name", ["triangle", "cycle5", "clique4", "Cycle-6", "path4", "house"])
def test_named_patterns(cli, tmp_path, name):
    outcome = cli("decide", "--pattern", name, "-o", tmp_path / "c.json", "--json")
    assert (outcome.status, outcome.records[0]["verdict"]) == (0, BEYOND)
    assert cli("check", tmp_path / "c.json", "--kind", "indistinguishable").status == 0
    assert falsehoods(json.loads((tmp_path / "c.json").read_bytes()), random.Random(0)) == []


def test_the_expression_that_finds_a_star():
    text = certify.decide(pattern="star4").reason.rpartition(": ")[2]
    graph = nx.gnp_random_graph(30, 0.06, 1)
    centres = {v for v in graph if graph.degree[v] >= 3}
    expected = {v: v in centres or not centres.isdisjoint(graph[v]) for v in graph}
    assert {v: x > 0 for v, x in certify.eval(text, graph=graph).items()} == expected


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"pattern": "hexagram"}, "one of triangle"),
        ({"pattern": "cycle2"}, "N ≥ 3"),
        ({"pattern": "clique999999999"}, "limit of 64"),
        ({"pattern": nx.Graph([(0, 1), (2, 3)])}, "connected"),
        ({"pattern": "triangle", "layers": 0}, "go with --data"),
        ({"data": GALLERY / "rings", "layers": -1}, "0 or more"),
        ({"data": GALLERY / "rings", "labels": "charge"}, "are: graph_labels, node_labels"),
        ({"data": GALLERY / "rings", "features": ["charge"]}, "no node has the attribute"),
        ({"data": GALLERY.parent / "docs"}, "not a TUDataset"),
        ({"data": [nx.path_graph(2)]}, "name the labels"),
        ({"data": [nx.Graph([(0, 1)], y=1), nx.path_graph(2)]}, "some graph has no value of y"),
        ({"data": [nx.Graph([(0, 0)], y=1)]}, "1 loop dropped"),
        ({"data": []}, "no graph"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(certify.InputError, match=message):
        certify.decide(**options)


def random_data(seed, of_graphs):
    rng, graphs = random.Random(seed), []
    for _ in range(40 if of_graphs else 6):
        size = rng.randint(1, 7)
        graph = rng.choice([nx.gnp_random_graph(size, 0.3, rng), nx.path_graph(size)])
        for node in graph:
            graph.nodes[node]["atom"] = rng.choices("CNO", [20, 1, 1])[0]
            if not of_graphs:
                graph.nodes[node]["label"] = rng.choices([0, 1, 2], [8, 1, 1])[0]
        if of_graphs:
            graph.graph["label"] = rng.randrange(3)
        graphs.append(graph)
    return graphs


def plain_ceiling(graphs, layers, of_graphs):
    union = nx.disjoint_union_all(graphs)
    features = [union.nodes[v]["atom"] for v in union]
    colours = iter(refined(features, union.edges, layers))
    labels = defaultdict(Counter)
    for graph in graphs:
        own = [next(colours) for _ in graph]
        if of_graphs:
            labels[tuple(sorted(own))][graph.graph["label"]] += 1
        else:
            for colour, (_, label) in zip(own, graph.nodes("label"), strict=True):
                labels[colour][label] += 1
    counts = labels.values()
    return Fraction(sum(max(c.values()) for c in counts), sum(c.total() for c in counts))


@pytest.mark.parametrize("layers", [0, 1, 2, 50, None])
@pytest.mark.parametrize("seed", range(12))
def test_the_ceiling_agrees_with_a_plain_refinement(seed, layers):
    graphs = random_data(seed, of_graphs=seed % 2)
    decision = certify.decide(data=graphs, layers=layers)
    assert decision.ceiling == plain_ceiling(graphs, layers, seed % 2)
    assert decision.verdict == (BEYOND if decision.ceiling < 1 else "unknown")
    if decision.ceiling < 1:
        assert certify.check(decision.certificate)
        assert decision.certificate.data["layers"] in (layers, None)
        assert falsehoods(decision.certificate.data, random.Random(0)) == []


def test_a_pair_that_one_more_layer_tells_apart():
    graphs = [nx.path_graph(7), nx.disjoint_union(nx.path_graph(4), nx.cycle_graph(3))]
    graphs[0].graph["y"], graphs[1].graph["y"] = "connected", "not"
    shallow, deep = (certify.decide(data=graphs, layers=depth) for depth in (2, 3))
    assert (shallow.ceiling, shallow.certificate.data["layers"]) == (Fraction(1, 2), 2)
    assert (deep.ceiling, deep.certificate) == (1, None)


def test_a_tudataset_folder(cli, tmp_path):
    (record,) = cli("decide", "--data", GALLERY / "rings", "--json").records
    assert (record["verdict"], record["ceiling"], record["file"]) == (BEYOND, "2/3", None)
    assert "the second is graph 2, with the label 5" in record["notes"]
    words = ["decide", "--data", GALLERY / "rings", "--labels", "node_labels", "--json"]
    assert cli(*words, "--layers", 0).records[0]["ceiling"] == "11/13"
    outcome = cli(*words, "--layers", 1, "-o", tmp_path / "c.json")
    assert (outcome.status, outcome.records[0]["ceiling"], [*tmp_path.iterdir()]) == (3, "1", [])


@pytest.mark.torch
@pytest.mark.parametrize("of_graphs", [False, True])
def test_pyg_graphs_as_a_list_and_as_a_batch(of_graphs):
    geometric = pytest.importorskip("torch_geometric.data")
    import torch

    def converted(graph):
        labels = [graph.graph["label"]] if of_graphs else [y for _, y in graph.nodes("label")]
        return geometric.Data(
            x=torch.eye(3)[["CNO".index(atom) for _, atom in graph.nodes("atom")]],
            edge_index=torch.tensor(list(graph.to_directed().edges)).long().reshape(-1, 2).T,
            y=torch.tensor(labels),
            train_mask=torch.arange(len(graph)) % 2 == 0,
        )

    graphs = random_data(3, of_graphs)
    assert any(len(graph) == 1 for graph in graphs) or not of_graphs
    listed = list(map(converted, graphs))
    for data in (listed, geometric.Batch.from_data_list(listed)):
        assert certify.decide(data=data, layers=1).ceiling == plain_ceiling(graphs, 1, of_graphs)


@pytest.mark.parametrize("suffix", [None, "graphml", "gml"])
def test_a_ceiling_makes_no_claim_on_networks_that_read_edge_labels(suffix, tmp_path):
    source = nx.Graph([(0, 1, {"bond": 1}), (2, 3, {"bond": 2})])
    nx.set_node_attributes(source, {0: 0, 1: 0, 2: 1, 3: 1}, "y")
    if suffix:
        getattr(nx, f"write_{suffix}")(source, tmp_path / f"bonds.{suffix}")
        source = tmp_path / f"bonds.{suffix}"
    decision = certify.decide(data=source, features=[])
    assert decision.reason.endswith(
        "2 of the 4 nodes rightly, unless it reads labels or weights of edges"
    )
    assert "attributes of edges are ignored" in decision.notes
