"""Graph files as people and their tools save them. Each good one is the path a – b – c, and d."""

import io
import zipfile

import networkx as nx
import numpy as np
import pytest

import certify

QUERY = "10*agg(P) + P"
VALUES = {"a": "1", "b": "20", "c": "1", "d": "0"}
FEATURES = "# P=1: a c\n# P=0: b d\n"
GRAPHML = """\
<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="k" for="node" attr.name="P" attr.type="int"><default>0</default></key>
<graph edgedefault="undirected">
<node id="a"><data key="k">1</data></node><node id="b"/>
<node id="c"><data key="k">1</data></node><node id="d"/>
<edge source="a" target="b"/><edge source="c" target="b"/>
</graph></graphml>
"""
PAIRS = np.array([[0, 1, 1, 2], [1, 0, 2, 1]])
BITS = np.array([1, 0, 1, 0])


def edited(old, new):
    assert old in GRAPHML
    return GRAPHML.replace(old, new)


def with_elements(text):
    return edited("</graph>", f"{text}</graph>")


def npz(save=np.savez, **arrays):
    save(file := io.BytesIO(), **arrays)
    return file.getvalue()


def huge_header():
    header = io.BytesIO()
    shape = {"descr": "<i8", "fortran_order": False, "shape": (2, 10**15)}
    np.lib.format.write_array_header_1_0(header, shape)
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("edge_index.npy", header.getvalue())
    return file.getvalue()


@pytest.fixture
def evaluate(cli, tmp_path):
    def run(suffix, content):
        path = tmp_path / f"g.{suffix}"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return cli("eval", "-e", QUERY, "--graph", path, "--json")

    return run


GOOD = [
    ("edgelist", FEATURES + "a b\nb c\n"),
    ("TXT", "\ufeff" + (FEATURES + "\n a\tb \n\nc  b").replace("\n", "\r\n")),
    ("edges", "a,b # first\nb;c\n#P = 1 : a, c\n# P=false: b\n# P=0: d # isolated\n"),
    ("edgelist", FEATURES + "a b {}\nb c {'weight': 2}\n"),
    ("edgelist", FEATURES + "a b\nb a\nb c\nc b\n"),
    ("edgelist", FEATURES + "#a d\na b #c#d\nb c {'colour': '#f00'}\n# P=0: d ## C# too\n"),
    ("edgelist", FEATURES + "source target\na b\nb c\n"),
    ("graphml", GRAPHML),
    ("graphml", edited(">1<", ">1.000000<").replace(">0<", ">0.000000<")),
    ("graphml", edited('<graph edgedefault="undirected">', "").replace("<key", "<graph><key")),
    ("graphml", edited('key="k"', 'key=" k "').replace('"node"', '" node "')),
    ("graphml", edited("UTF-8", "UTF-16").encode("utf-16")),
    ("xml", "\ufeff" + edited(">1<", ">\r\n True <")),
    ("graphml", edited(">1<", "><![CDATA[1.0]]><")),
    ("graphml", edited(' xmlns="http://graphml.graphdrawing.org/xmlns"', "")),
    ("graphml", with_elements('<y:edge xmlns:y="urn:editor" source="a" target="d"/>')),
    ("graphml", edited("<graph ", '<key id="w" for="edge" attr.name="P"/><graph ')),
    (
        "graphml",
        with_elements('<edge source="b" target="a"/><edge source="b" target="c"/>').replace(
            "undirected", "directed"
        ),
    ),
    ("npz", npz(edge_index=PAIRS, x=np.eye(2)[BITS], more=np.array([None]))),
    ("npz", npz(edge_index=PAIRS, P=BITS.astype(bool), x=np.ones((4, 3)))),
    ("npz", npz(np.savez_compressed, edge_index=PAIRS.astype(">u2"), x=BITS[:, None] * 1.0)),
]

BAD = [
    ("edgelist", "a b\n", "missing feature: P is needed"),
    ("edgelist", FEATURES + "a b\nb z\n", "an edge ends at 'z', which is not declared"),
    ("edgelist", FEATURES + "a a\n", "loop at node 'a'"),
    ("edgelist", FEATURES + "a b\na b\n", "multiple edges between 'a' and 'b'"),
    ("edgelist", FEATURES + "a b\nb a\nb c\n", "multiple edges between 'a' and 'b'"),
    ("edgelist", FEATURES + "a b\nb a\n" * 2, "multiple edges between 'a' and 'b'"),
    ("edgelist", FEATURES + "a b c\n", "line 3: 'a b c' is no edge"),
    ("edgelist", FEATURES + "# P=1: b\n", "line 3: node 'b' has both"),
    ("edgelist", "# P=2: a\n", "must be 0 or 1, but is '2' at node 'a'"),
    ("edgelist", FEATURES.encode("utf-16"), "save it as UTF-8"),
    ("edgelist", "", "no nodes"),
    ("edgelist", "# P=1: doc#1 doc#2\n# P=0: ann bob\nann doc#1\nbob doc#2\n", "# in 'doc#1'"),
    ("edgelist", FEATURES + "# P=1: C# Java\n", "line 3: the # in 'C#'"),
    ("edgelist", FEATURES + "# P=1: e #ai\n#ai a\n", "line 3: the # in '#ai'"),
    ("edgelist", FEATURES + "a b#2\n", "line 3: the # in 'b#2'"),
    ("edgelist", FEATURES + "a#2,b\n", "line 3: the # in 'a#2'"),
    ("graphml", with_elements('<edge source="d" target="a" directed=" true "/>'), "from 'd' to"),
    ("graphml", with_elements('<edge source="d" target="a" directed="yes"/>'), "not 'yes'"),
    ("graphml", edited("undirected", " Directed "), "directed edge from 'a' to 'b'"),
    ("graphml", edited("undirected", "mixed"), "edgedefault is one of"),
    ("graphml", with_elements('<edge source="d" target="d"/>'), "loop at node 'd'"),
    ("graphml", with_elements('<edge source="b" target="a"/>'), "multiple edges"),
    ("graphml", with_elements('<edge source="a" target="z"/>'), "ends at 'z'"),
    ("graphml", with_elements('<edge source="a"/>'), "line 8: the attribute 'target' is missing"),
    ("graphml", with_elements('<edge source="d" target="a" directed="true"/>'), "from 'd' to 'a'"),
    ("graphml", with_elements('<node id="a"/>'), "node 'a' is declared twice"),
    ("graphml", with_elements('<node id="e"><graph/></node>'), "nested graph"),
    ("graphml", with_elements("<hyperedge/>"), "hyperedge"),
    ("graphml", with_elements("</graph><graph>"), "a second"),
    ("graphml", edited("undirected", "directed"), "directed edge from 'a' to 'b'"),
    ("graphml", edited('attr.name="P"', 'attr.name="colour"'), "no attribute P (they have colour)"),
    ("graphml", edited("<default>0</default>", ""), "node 'b' has no attribute P"),
    ("graphml", edited(">1<", ">0.5<"), "must be 0 or 1, but is 0.5"),
    ("graphml", edited("</data>", '</data><data key="k">0</data>'), "two values of k"),
    ("graphml", edited("<graphml ", '<!DOCTYPE g [<!ENTITY a "b">]><graphml '), "entity"),
    ("graphml", edited("UTF-8", "no-such-code"), "not XML"),
    ("graphml", GRAPHML[:-20], "not XML"),
    ("graphml", "<gexf/>", "not GraphML"),
    ("npz", npz(edge_index=PAIRS), "missing feature"),
    ("npz", npz(P=BITS), "no array edge_index"),
    ("npz", npz(edge_index=PAIRS, P=BITS[:2]), "an edge ends at 2"),
    ("npz", npz(edge_index=PAIRS - 1, P=BITS), "an edge ends at -1"),
    ("npz", npz(edge_index=PAIRS.T, P=BITS), "in the shape (4, 2)"),
    ("npz", npz(edge_index=PAIRS * 1.0, P=BITS), "holds float64"),
    ("npz", npz(edge_index=PAIRS[:, ::2], P=BITS), "directed edge from 0 to 1"),
    ("npz", npz(edge_index=np.tile(PAIRS, 2), P=BITS), "multiple edges between 0 and 1"),
    ("npz", npz(edge_index=[[3], [3]], P=BITS), "loop at node 3"),
    ("npz", npz(edge_index=PAIRS, x=[1, 0, np.nan, 0]), "node 2 has no attribute x"),
    ("npz", npz(edge_index=PAIRS, x=np.ones((4, 2))), "P=MATRIX[COLUMN]"),
    ("npz", npz(edge_index=PAIRS, P=BITS, x=1 - BITS), "different features"),
    ("npz", npz(edge_index=PAIRS, P=BITS.astype(object)), "plain arrays"),
    ("npz", npz(edge_index=PAIRS, P=BITS)[:-30], "not an .npz archive"),
    ("npz", huge_header(), "not an .npz archive"),
    ("gexf", "", "ends in one of"),
]


@pytest.mark.parametrize(("suffix", "content"), GOOD, ids=range(len(GOOD)))
def test_good_files(evaluate, suffix, content):
    names = "0123" if suffix == "npz" else VALUES
    expected = dict(zip(names, VALUES.values(), strict=True))
    assert evaluate(suffix, content).records == [{"values": expected}]


@pytest.mark.parametrize(("suffix", "content", "message"), BAD, ids=range(len(BAD)))
def test_bad_files(evaluate, suffix, content, message):
    result = evaluate(suffix, content)
    (record,) = result.records
    assert (result.status, record["error"].count(f"g.{suffix}")) == (2, 1)
    assert message in record["error"]


@pytest.mark.parametrize("suffix", ["graphml", "edgelist", "npz"])
def test_round_trip_and_missing_file(tmp_path, suffix):
    path = tmp_path / f"g.{suffix}"
    with pytest.raises(certify.InputError, match=r"^cannot read"):
        certify.eval(QUERY, graph=path)
    certify.graph("2/7,2/7,4/7", 7, path)
    expected = certify.eval(QUERY, graph=certify.graph("2/7,2/7,4/7", 7))
    assert list(certify.eval(QUERY, graph=path).values()) == list(expected.values())


def test_graphml_from_networkx(tmp_path):
    graph = nx.karate_club_graph()
    nx.set_node_attributes(graph, {v: v % 3 == 0 for v in graph}, "P")
    nx.write_graphml(graph, tmp_path / "g.graphml")
    expected = {str(v): 10 * sum(w % 3 == 0 for w in graph[v]) + (v % 3 == 0) for v in graph}
    assert certify.eval(QUERY, graph=tmp_path / "g.graphml") == expected
