"""Graphs as they are published. Each good one is the path 1 – 2 – 3, with P on its ends."""

import gzip

import networkx as nx
import pytest

import certify
from certify.families.stated import hub_family

QUERY = "10*agg(P) + P"
DEGREES = {"1": "1", "2": "2", "3": "1"}
VALUES = {"1": "1", "2": "20", "3": "1"}
SNAP = "# Undirected graph: g.txt\n# Nodes: 3 Edges: 2\n# FromNodeId\tToNodeId\n1\t2\n2\t3\n"
DIRECTED_SNAP = SNAP.replace("Undirected", "Directed")
GEPHI = "Source,Target,Type,Id,Label,Weight\n1,2,Undirected,0,,1.0\n2,3,Undirected,1,,2.5\n"
GML = """\
Creator "a tool"
graph
[
  node [ id 7 label "1" side "left" value 1.000000 ]
  node [ id 8 label "2" side "right" value 0 ]
  node [ id 9 label "3" side "left" value 1 ]
  edge [ source 7 target 8 ] edge [ source 9 target 8 value 4 ]
]
"""
MATRIX = "%%MatrixMarket matrix coordinate pattern symmetric\n% a comment\n3 3 2\n2 1\n3 2\n"
GENERAL = "%%MatrixMarket matrix coordinate real general\n3 3 5\n2 1 .5\n1 2 .5\n3 2 1\n2 3 1\n"


@pytest.fixture
def evaluate(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(query, name, content, *options, **files):
        for path, data in {name: content, **files}.items():
            (tmp_path / path).write_bytes(data.encode() if isinstance(data, str) else data)
        (record,) = cli("eval", "-e", query, "--graph", name, *options, "--json").records
        return record

    return run


GOOD = [
    ("g.txt", SNAP),
    ("g.txt.gz", gzip.compress(SNAP.encode())),
    ("g.txt", DIRECTED_SNAP + "2 1\n3 2\n"),
    ("g.txt", "source target\n1 2\n2 3\n"),
    ("g.edges", "% sym weighted\n%2 3 3\n2 1 5 1700000000\n2 3 1 1700000001\n"),
    ("g.edges", "1,2,0.5\n2,3,1e3\n"),
    ("g.csv", GEPHI),
    ("g.csv", GEPHI.replace("3,Undirected", "3,Directed") + "3,2,Directed,2,,1\n"),
    ("g.txt", "Source Target Type\n1 2 Undirected\n2 3 Directed\n3 2 Directed\n"),
    (
        "g.csv",
        '\ufeffsep=;\r\nMy graph;;\r\n;;\r\n"From";"To";"Weight"\r\n"1";2;0,5\r\n2; 3 ;1\r\n;;',
    ),
    ("g.csv", ",weight,target,source\n0,7,2,1\n1,8,3,2\n"),
    ("g.csv", "numeric_id_1,numeric_id_2\n1,2\n2,3\n"),
    ("g.csv", "person,friend,weight\n1,2,3\n2,3,1\n"),
    ("g.csv", "# source, target, kind\n1,2,x\n2,3,y\n"),
    ("g.csv", "1,2\n2,1\n2,3\n3,2\n"),
    ("g.tsv", "node_1\tnode_2\n1\t2\n2\t3\n"),
    ("g.gml", GML),
    ("g.gml", "\ufeff" + GML.replace("left", "gauche é").replace("\n", "\r\n")),
    ("g.mtx", MATRIX),
    ("g.mtx", "\ufeff" + MATRIX[1:].replace("\n", "\r\n") + "\r\n"),
    ("g.mtx", GENERAL + "1 3 0\n"),
    ("g.mtx", "%%MatrixMarket matrix array integer symmetric\n3 3\n0\n1\n0\n0\n1\n0\n"),
]

BAD = [
    ("g.txt", DIRECTED_SNAP, "2 one-way edges made undirected"),
    ("g.txt", "1 2 3\n2 4 5\n", "could hold neighbours or weights"),
    ("g.txt", "1 2 3\n2 1\n3 1\n", "line 2: '2 1' is no edge"),
    ("g.txt", "% bip unweighted\n1 1\n", "numbers each side"),
    ("g.txt", "New York Boston\n", "line 1: 'New York Boston' is no edge"),
    ("g.txt.gz", gzip.compress(SNAP.encode())[:-9], "not a whole gzip file"),
    ("g.csv", GEPHI.replace("Undirected", "Directed"), "directed edge from '1' to '2'"),
    ("g.csv", "person,friend\nann,bob\n", "could be a header or data"),
    ("g.csv", "0,1,0\n1,0,1\n0,1,0\n", "could be a matrix"),
    ("g.csv", ";a;b\na;0;1\nb;1;0\n", "line 1: 'a b' is no edge"),
    ("g.csv", "Source,Target\n1,2\nTotal,\n", "line 3: 'Total' lacks a source or a target"),
    ("g.csv", "Source,Target\nSmith, Ann,bob\n", "more cells than the header"),
    ("g.csv", "Source,Target,Target\n1,2,3\n", "two columns are called 'Target'"),
    ("g.csv", "Source,Target\na,2.0\n2,3.0\n", "could be one node or two"),
    ("g.csv", 'Source,Target\n"1,2\n2,3\n', "not CSV"),
    ("g.csv", "1 2\n2 3\n", "is one cell"),
    ("g.gml", GML.replace("target 8 ]", "target 5 ]"), "ends at '5'"),
    ("g.gml", GML.replace("source 9", "source 7"), "multiple edges between '1' and '2'"),
    ("g.gml", GML.replace("\n[", "\n[ directed 1"), "directed edge"),
    ("g.gml", "graph [ node 1 ]", "not GML"),
    ("g.gml", "graph [ " + "a [ " * 5000, "nested too deep"),
    ("g.mtx", MATRIX.replace("symmetric", "general"), "directed edge from 2 to 1"),
    ("g.mtx", MATRIX.replace("3 3 2", "3 4 2"), "3 by 4"),
    ("g.mtx", MATRIX.replace("3 3 2", "3 3 2000000000"), "announces 2,000,000,000"),
    ("g.mtx", MATRIX.replace("2 1\n", "4 1\n"), "an edge ends at 4"),
    ("g.mtx", GENERAL, "announces 5 entries, and has 4"),
]


@pytest.mark.parametrize(("name", "content"), GOOD, ids=range(len(GOOD)))
def test_a_graph_needs_no_feature_that_the_expression_does_not_use(evaluate, name, content):
    assert evaluate("agg(1)", name, content)["values"] == DEGREES


@pytest.mark.parametrize(("name", "content", "message"), BAD, ids=range(len(BAD)))
def test_the_cause_is_named(evaluate, name, content, message):
    record = evaluate("agg(1)", name, content)
    assert (record["status"], message in record["error"]) == (2, True), record


def test_quoted_names_keep_their_commas_spaces_and_hashes(evaluate):
    text = 'Source,Target\n"Smith, Ann",#ai\n#ai,"the ""doc"" #2"\n'
    expected = {"Smith, Ann": "1", "#ai": "2", 'the "doc" #2': "1"}
    assert evaluate("agg(1)", "g.csv", text)["values"] == expected


@pytest.mark.parametrize(
    ("name", "content", "source", "labels"),
    [
        ("g.gml", GML, "value", ""),
        ("g.gml", GML, "side=left", ""),
        ("g.gml", GML, "value=1", ""),
        ("g.txt", SNAP, "@labels", "1 1\n2 0\n3 1\n"),
        ("g.txt", SNAP, "@labels=7", "# node, department\n3\t7.0\n2\t41\n1\t7\n"),
        ("g.txt", SNAP, "@labels:3=x", "1 a x\n2 b y\n3 c x\n"),
        ("g.csv", GEPHI, "@labels", "Label,Id,P\na,1,TRUE\nb,2,FALSE\nc,3,TRUE\n"),
        ("g.csv", GEPHI, "@labels:club=Mr. Hi", "ID;AGE;CLUB\n1;9;Mr. Hi\n2;8;None\n3;7;Mr. Hi\n"),
        ("g.mtx", MATRIX, "@labels", "1\n0\n1\n"),
        ("g.mtx", MATRIX, "@labels", "who,marked\n1,1\n2,0\n3,1\n"),
    ],
)
def test_a_feature_from_an_attribute_or_a_file(evaluate, name, content, source, labels):
    record = evaluate(QUERY, name, content, "--feature", f"P={source}", labels=labels)
    assert record.get("values") == VALUES, record


@pytest.mark.parametrize(
    ("name", "content", "feature", "labels", "message"),
    [
        ("g.gml", GML, "P2=side", "", "they have label, side, value). Say where it comes from"),
        ("g.gml", GML, "P=side", "", "is 'left' at node '1'"),
        ("g.gml", GML, "P=side=Left", "", "the values are left, right"),
        ("g.gml", GML, "Q=side", "", "not 'Q'"),
        ("g.gml", GML, "side", "", "as in --feature P=side"),
        ("g.gml", GML, "P=@labels", "1 1\n2 0\n3 1\n4 0\n", "'4' is no node"),
        ("g.gml", GML, "P=@missing", "", "cannot read missing"),
        ("g.txt", SNAP, "P=@labels", "1 1\n3 1\n", "node '2' has no label in labels"),
        ("g.txt", SNAP, "P=@labels", "1 1\n1 0\n", "line 2: node '1' has two labels"),
        ("g.txt", SNAP, "P=@labels", "1\n0\n1\n", "no order"),
        ("g.txt", SNAP, "P=@labels", "Id,a,b\n1,1,1\n", "name one of its columns"),
        ("g.txt", "a b\nb c\n", "P=@labels", "who,side\na,x\n", "could be a header"),
        ("g.txt", SNAP, "P=@labels=red", "1 red\n2 blue\n3 Red\n", "one value or two"),
        ("g.mtx", MATRIX, "P=@labels", "1\n3\n", "2 labels, for 3 nodes"),
    ],
)
def test_a_feature_is_never_guessed(evaluate, name, content, feature, labels, message):
    assert message in evaluate(QUERY, name, content, "--feature", feature, labels=labels)["error"]


def test_a_label_file_may_add_isolated_nodes(evaluate):
    labels = "1 1\n2 0\n3 1\n4 1\n"
    record = evaluate("total(P)", "g.txt", SNAP, "--feature", "P=@labels", labels=labels)
    assert record["values"] == dict.fromkeys("1234", "3")


def test_simplify_is_named_and_says_what_it_changes(evaluate):
    text = DIRECTED_SNAP + "1 1\n3 3\n2 1\n2 1\n"
    changes = "2 loops dropped, 1 repeated edge dropped, 1 one-way edge made undirected"
    refusal = evaluate("agg(1)", "g.txt", text)["error"]
    assert "--simplify" in refusal and changes in refusal
    record = evaluate("agg(1)", "g.txt", text, "--simplify")
    assert record == {"values": DEGREES, "notes": [f"made simple: {changes}"]}


@pytest.mark.parametrize("seed", range(8))
def test_simplify_against_networkx(seed):
    messy = nx.directed_configuration_model([3] * 9, [3] * 9, seed=seed)
    messy = messy if seed % 2 else nx.MultiGraph(list(messy.edges()))
    simple = nx.Graph((a, b) for a, b in messy.edges() if a != b)
    assert certify.eval("agg(1)", graph=messy, simplify=True) == dict(simple.degree)


TU = {
    "A": "1, 2\n2, 1\n2, 3\n3, 2\n4, 5\n5, 4\n",
    "graph_indicator": "1\n1\n1\n2\n2\n",
    "node_labels": "6\n0\n6\n6\n2\n",
}


def tudataset(folder, **changes):
    folder.mkdir()
    for name, text in (TU | changes).items():
        (folder / f"D_{name}.txt").write_text(text)
    return folder


def test_a_tudataset_folder_has_a_total_for_each_graph(tmp_path):
    tudataset(tmp_path / "raw")
    values = certify.eval("10*total(P) + agg(P)", graph=tmp_path, features={"P": "node_labels=6"})
    assert values == {1: 20, 2: 22, 3: 20, 4: 10, 5: 11}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"A": "0, 1\n"}, "an edge ends at 0"),
        ({"A": "3, 4\n"}, "joins two graphs"),
        ({"A": "1, 2, 3\n"}, "D_A.txt: line 1 has 3 numbers, not 2"),
        ({"A": "#N/A, 2\n"}, "D_A.txt: line 1: '#N/A' is not a number"),
        ({"A": "from, to\n"}, "D_A.txt: line 1: 'from' is not a number"),
        ({"graph_indicator": "1\n1\n1\n3\n3\n"}, "skip none"),
        ({"node_labels": "1\n"}, "node_labels has 1 lines, for 5 nodes"),
    ],
)
def test_a_damaged_tudataset_folder(tmp_path, changes, message):
    with pytest.raises(certify.InputError, match=message):
        certify.eval("1", graph=tudataset(tmp_path / "D", **changes))


@pytest.mark.torch
def test_pyg_data():
    geometric = pytest.importorskip("torch_geometric.data")
    import torch

    edge_index, p = torch.tensor([[0, 1, 1, 2], [1, 0, 2, 1]]), torch.tensor([1, 0, 1, 0])

    def values(x, query=QUERY, **features):
        data = geometric.Data(x=x, edge_index=edge_index)
        return list(certify.eval(query, graph=data, features=features).values())

    one_hot = torch.nn.functional.one_hot
    assert values(p[:, None].bfloat16()) == values(one_hot(p).float()) == [1, 20, 1, 0]
    assert values(one_hot(2 * p), P="x=2") == values(one_hot(1 - p), P="x[0]") == [1, 20, 1, 0]
    assert values(torch.rand(4, 7, requires_grad=True), "agg(1)") == [1, 2, 1, 0]
    for x in (one_hot(p, 3), torch.ones(4, 2)):
        with pytest.raises(certify.InputError, match="--feature"):
            values(x)
    batch = geometric.Batch.from_data_list(
        [geometric.Data(x=x, edge_index=edge_index) for x in (p, 0 * p)]
    )
    assert list(certify.eval("total(P)", graph=batch).values()) == [2] * 4 + [0] * 4


@pytest.mark.parametrize("suffix", ["graphml", "edgelist", "npz"])
def test_several_features_are_written_and_read(tmp_path, suffix):
    family = hub_family([], [[0, 1, 0, 1, 0, 1], [1, 1, 0, 0, 1, 0], [0, 0, 1, 1, 1, 1]])
    graph = certify.graph("1/2,1/2,1/2", 2, family=family)
    certify.graph("1/2,1/2,1/2", 2, tmp_path / f"g.{suffix}", family=family)
    p, p3 = (dict(graph.nodes(name)) for name in ("P", "P3"))
    expected = [10 * sum(p3[w] for w in graph[v]) + p[v] for v in graph]
    for source in (graph, tmp_path / f"g.{suffix}"):
        assert list(certify.eval("10*agg(P3) + P1", graph=source).values()) == expected
