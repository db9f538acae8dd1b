"""graph6 files, and two graphs as a pair without labels."""

import itertools

import networkx as nx
import pytest

import certify

HEXAGON = nx.cycle_graph(6)
TRIANGLES = nx.disjoint_union(nx.cycle_graph(3), nx.cycle_graph(3))


def graph6(*graphs, header=False):
    return b"".join(nx.to_graph6_bytes(graph, header=header) for graph in graphs)


@pytest.mark.parametrize("nodes", [1, 5, 62, 63, 100])
@pytest.mark.parametrize("saved", [bytes, lambda data: b"\xef\xbb\xbf" + data + b"\r\n \r\n"])
def test_graph6_gives_the_graph(tmp_path, nodes, saved):
    graph = nx.gnp_random_graph(nodes, 0.3, nodes)
    (tmp_path / "g.g6").write_bytes(saved(graph6(graph, header=nodes % 2 == 1)))
    assert certify.eval("agg(1)", graph=tmp_path / "g.g6") == dict(graph.degree)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("EhEG\nEhE", "graph 2 has the wrong length"),
        ("~", "graph 1 has the wrong length"),
        ("~~~~~~~~", "graph 1 has the wrong length"),
        ("Eh1G", "not graph6"),
        (":Fa@x^", "sparse6"),
        ("", "there is no graph"),
    ],
)
def test_what_is_not_graph6_is_refused(tmp_path, text, message):
    (tmp_path / "g.g6").write_text(text)
    with pytest.raises(certify.InputError, match=message):
        certify.eval("agg(1)", graph=tmp_path / "g.g6")


def test_a_pair_is_two_files_of_any_formats_or_one_with_both(tmp_path, cli):
    (tmp_path / "both.g6").write_bytes(graph6(HEXAGON, TRIANGLES))
    (tmp_path / "a.g6").write_bytes(graph6(HEXAGON))
    nx.write_edgelist(TRIANGLES, tmp_path / "b.edges")
    nx.write_edgelist(HEXAGON.to_directed(), tmp_path / "both-ways.edges")
    for files in (["both.g6"], ["a.g6", "b.edges"], ["b.edges", "both-ways.edges"]):
        paths = [tmp_path / name for name in files]
        outcome = cli("decide", "--pair", *paths, "-o", tmp_path / "pair.json")
        assert outcome.status == 0
        assert outcome.out.startswith("beyond message passing")
        verdict = certify.check(tmp_path / "pair.json")
        assert verdict.claim.nodes is None
        assert "label" not in str(verdict)
    assert "two graphs, not 1" in cli("decide", "--pair", tmp_path / "a.g6").err
    assert cli("decide", "--pair", tmp_path / "both.g6", "--labels", "y").status == 2


def test_the_verdict_is_that_of_colour_refinement():
    graphs = [g for g in nx.graph_atlas_g()[53:209] if g.number_of_edges() in (6, 7)]
    regular = [g for g in graphs if len({degree for _, degree in g.degree}) <= 2]
    seen = set()
    for pair in itertools.combinations(regular, 2):
        for graph in pair:
            nx.set_node_attributes(graph, 0, "P")
        first, second = (nx.weisfeiler_lehman_graph_hash(g, None, "P", 12) for g in pair)
        verdict = certify.decide(pair=pair).verdict
        assert (verdict == "beyond-message-passing") == (first == second)
        seen.add(verdict)
    assert len(seen) == 2


def test_features_count_and_names_do_not():
    first, second = HEXAGON.copy(), TRIANGLES.copy()
    nx.set_node_attributes(first, {v: f"n{v}" for v in first}, "label")
    nx.set_node_attributes(second, {v: f"n{v}" for v in second}, "label")
    assert certify.decide(pair=(first, second)).verdict == "beyond-message-passing"
    for graph in (first, second):
        nx.set_node_attributes(graph, {v: int(v == 0) for v in graph}, "P")
    assert certify.decide(pair=(first, second)).verdict == "unknown"
    assert certify.decide(pair=(first, second), layers=1).verdict == "beyond-message-passing"
    assert certify.decide(pair=(first, second), features=[]).verdict == "beyond-message-passing"


@pytest.mark.parametrize(
    ("second", "options", "message"),
    [
        ("0 1\n", [], "node '0' in b.txt has no value of P"),
        ("0 1\n", ["--feature", "P=P"], "node '0' in b.txt has no attribute P"),
        ("# P=1: x y\nx y\ny y\n", [], "loop at node 'y' in b.txt"),
        ("# P=1: x y\nx y\nx y\n", [], "multiple edges between 'x' and 'y' in b.txt"),
    ],
)
def test_an_error_names_the_file_and_the_node(cli, tmp_path, monkeypatch, second, options, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.txt").write_text("# P=1: 0 1\n0 1\n")
    (tmp_path / "b.txt").write_text(second)
    assert message in cli("decide", "--pair", "a.txt", "b.txt", *options).err


def test_a_graph_of_several_goes_by_its_file_or_else_by_its_place(tmp_path):
    graphs = [nx.Graph([(0, 1)], y=1), nx.Graph([(0, 1)])]
    for graph, path in zip(graphs, paths := [tmp_path / "a.gml", tmp_path / "b.gml"], strict=True):
        nx.write_gml(graph, path)
    with pytest.raises(certify.InputError, match=r"b\.gml has no value of y"):
        certify.decide(data=paths)
    graphs[0].add_nodes_from([0, 1], P=1)
    with pytest.raises(certify.InputError, match="node 0 in graph 1 has no value of P"):
        certify.decide(pair=graphs)
