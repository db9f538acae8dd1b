"""`decide` for patterns and data sets, against networkx's search and a plain colour refinement."""

import json
import math
import random
from collections import Counter, defaultdict
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest

import certify
from certify.graphs.read import read_graph
from certify.graphs.refinement import colours_after
from tests.mutation.truth import falsehoods
from tests.refinement import refined
from tests.samples import GALLERY

BEYOND = "beyond-message-passing"


def is_star(graph):
    return nx.is_tree(graph) and max(d for _, d in graph.degree) == len(graph) - 1


def test_every_connected_pattern_of_up_to_seven_nodes_but_a_star_has_a_pair():
    for pattern in filter(nx.is_connected, nx.graph_atlas_g()[1:]):
        decision = certify.decide(pattern=pattern)
        assert decision.verdict == ("expressible" if is_star(pattern) else BEYOND)
        assert certify.check(decision.certificate, signs="exact")
        assert is_star(pattern) or decision.certificate.data["total"]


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


@pytest.mark.parametrize("leaves", range(5))
def test_the_expression_that_finds_a_star(leaves):
    decision = certify.decide(pattern=nx.star_graph(leaves))
    text = decision.expression
    assert certify.check(decision.certificate, against=text)
    graph = nx.gnp_random_graph(30, 0.06, 1)
    centres = {v for v in graph if graph.degree[v] >= leaves}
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
        ({"data": [nx.Graph([(0, 1)], y=1), nx.path_graph(2)]}, "graph 1 has no value of y"),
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


def plain_ceiling(graphs, layers, of_graphs, degrees=True):
    union = nx.disjoint_union_all(graphs)
    features = [
        (union.nodes[v]["atom"], degrees and layers != 0 and union.degree[v]) for v in union
    ]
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
    if layers:
        items = len(graphs) if seed % 2 else sum(map(len, graphs))
        right = plain_ceiling(graphs, layers, seed % 2, degrees=False) * items
        is_noted = f"such as GIN's, at most {right} of the {items} " in str(decision.notes)
        assert is_noted == (right < decision.ceiling * items)
    assert decision.verdict == (BEYOND if decision.ceiling < 1 else "unknown")
    if decision.ceiling < 1:
        assert certify.check(decision.certificate)
        assert decision.certificate.data["layers"] in (layers, None)
        assert falsehoods(decision.certificate.data, random.Random(0)) == []


def test_a_pair_that_one_more_layer_tells_apart():
    graphs = [nx.path_graph(7), nx.disjoint_union(nx.path_graph(4), nx.cycle_graph(3))]
    graphs[0].graph["y"], graphs[1].graph["y"] = "connected", "not"
    shallow, deep = (certify.decide(data=graphs, layers=depth) for depth in (1, 2))
    assert (shallow.ceiling, shallow.certificate.data["layers"]) == (Fraction(1, 2), 1)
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
            test_mask=torch.arange(len(graph)) % 2 == 1,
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


def gcn(graph, values, layers):
    """Up to rounding, which the caller allows for."""
    for _ in range(layers):
        scale = {v: (graph.degree[v] + 1) ** -0.5 for v in graph}
        sums = {v: sum(scale[w] * values[w] for w in [v, *graph[v]]) for v in graph}
        values = {v: math.sin(scale[v] * sums[v]) for v in graph}
    return values


def test_one_gcn_layer_does_not_beat_the_ceiling():
    path = nx.path_graph(5)
    nx.set_node_attributes(path, {v: int(v == 2) for v in path}, "y")
    decision = certify.decide(data=path, layers=1)
    assert (decision.verdict, decision.ceiling) == ("unknown", 1)
    assert "such as GIN's, at most 4 of the 5 nodes" in str(decision.notes)
    assert "some network of depth 1" in decision.reason and "all 5 nodes rightly" in decision.reason


@pytest.mark.parametrize("layers", [1, 2, 3])
@pytest.mark.parametrize("seed", range(6))
def test_gcn_tells_no_certified_pair_apart(seed, layers):
    rng = random.Random(seed)
    tree = nx.Graph((v, max(v - rng.choices([1, 2], [9, 1])[0], 0)) for v in range(1, 80))
    nx.set_node_attributes(tree, {v: rng.randrange(2) for v in tree}, "y")
    certificate = certify.decide(data=tree, layers=layers).certificate
    assert certify.check(certificate)
    notes, claim = certificate.data["remarks"]["notes"], certificate.data
    named = [int(note.split()[4].rstrip(",")) for note in notes[:2]]
    assert tree.nodes[named[0]]["y"] != tree.nodes[named[1]]["y"]
    in_the_data = gcn(tree, dict.fromkeys(tree, 1), layers)
    for listed, node in zip(claim["graphs"], claim["nodes"], strict=True):
        graph = nx.Graph(listed["edges"])
        value = gcn(graph, dict.fromkeys(graph, 1), layers)[node]
        assert [in_the_data[v] for v in named] == pytest.approx([value, value])


@pytest.mark.parametrize("rounds", [5, 6, 7, 8, 11, 20, None])
@pytest.mark.parametrize("seed", range(10))
def test_the_late_rounds_agree_with_a_plain_refinement(seed, rounds):
    rng = random.Random(seed)
    shapes = [nx.path_graph, nx.cycle_graph, nx.ladder_graph, lambda n: nx.lollipop_graph(4, n)]
    graph = nx.disjoint_union_all(rng.choice(shapes)(rng.randint(15, 60)) for _ in range(5))
    graph.add_edges_from(rng.sample(range(len(graph)), 2) for _ in range(seed % 3))
    start = [int(rng.random() < 0.01) for _ in graph]
    found = colours_after(read_graph(graph), np.array(start), rounds).tolist()
    expected = refined(start, graph.edges, rounds)
    assert len(set(found)) == len(set(expected)) == len(set(zip(found, expected, strict=True)))


def two_paths(size):
    graph = nx.disjoint_union(nx.path_graph(size), nx.path_graph(size))
    nx.set_node_attributes(graph, {v: v // size for v in graph}, "y")
    return graph


def test_the_certificate_for_few_layers_on_a_long_graph_is_small():
    decision = certify.decide(data=two_paths(3000), layers=2)
    assert decision.ceiling == Fraction(1, 2) and certify.check(decision.certificate)
    assert [graph["nodes"] for graph in decision.certificate.data["graphs"]] == [4, 4]


def test_a_certificate_past_the_limit_gives_no_verdict(monkeypatch):
    monkeypatch.setattr("certify.support.limits.PARTITION_ENTRIES", 100)
    decision = certify.decide(data=two_paths(50), layers=20)
    assert (decision.verdict, decision.ceiling) == ("unknown", Fraction(1, 2))
    assert "limit of 100 nodes times layers" in decision.reason
