"""One rule for headers and columns, and files that other programs write."""

import io

import networkx as nx
import numpy as np
import pytest
import scipy.io

import certify

HEADER, ENDS = "--header yes", "--ends 1,2"
TRIANGLE = "ann bob, bob cy, cy ann"
SQUARE = "0 1\n1 2\n2 3\n3 0\n0 2\n"
GEPHI = """\
graph
[
  Creator Gephi
  directed 0
  node
  [
    id 0
    label "a"
    Modularity Class 1
  ]
  node
  [
    id 1
    label "b"
    Modularity Class 0
  ]
  edge [ id 0 source 0 target 1 value 1.0 ]
]
"""
ARRAY = "%%MatrixMarket matrix array integer symmetric\n3 3\n0\n1\n1\n0\n"


@pytest.fixture
def evaluate(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(query, name, content, options="", labels=""):
        (tmp_path / name).write_bytes(content.encode())
        (tmp_path / "f").write_bytes(labels.encode())
        (record,) = cli("eval", "-e", query, "--graph", name, *options.split(), "--json").records
        return record

    return run


def degrees(edges):
    graph = nx.Graph([[end.replace("_", " ") for end in e.split()] for e in edges.split(",")])
    return {node: str(degree) for node, degree in graph.degree}


@pytest.mark.parametrize(
    ("name", "content", "edges"),
    [
        ("g.txt", "node1 node2 {}\nnode1 node3 {}\n", "node1 node2, node1 node3"),
        ("g.txt", "node1 node2\nnode2 node3\n", "node1 node2, node2 node3"),
        ("g.txt", "ann bob {}\ncy dan {}\n", "ann bob, cy dan"),
        ("g.txt", "ann bob 2\ncy dan 1\n", "ann bob, cy dan"),
        ("g.txt", "u1 i7\nu2 i10\n", "u1 i7, u2 i10"),
        ("g.txt", "0 1\n2 3\n", "0 1, 2 3"),
        ("g.txt", "(0, 1)\n(1, 2)\n(2, 0)\n", "0 1, 1 2, 2 0"),
        ("g.txt", "('ann', 'bob'),\r\n['bob', 'cy']\r\n", "ann bob, bob cy"),
        ("g.txt", '"from" "to"\n"Ann Lee" "bob"\n', "Ann_Lee bob"),
        ("g.txt", "New York\tBoston\nBoston\tSan Jose\n", "New_York Boston, Boston San_Jose"),
        ("g.txt", "O'Neil D'Arcy\n", "O'Neil D'Arcy"),
        ("g.txt", "0.000000e+00 1.000000e+00\n1.000000e+00 1.200000e+01\n", "0 1, 1 12"),
        ("g.txt", "1.1 1.10\n1.10 01\n01 1\n", "1.1 1.10, 1.10 01, 01 1"),
        ("g.csv", "from,to,source\nann,bob,survey\nbob,cy,survey\ncy,ann,email\n", TRIANGLE),
        ("g.csv", "Source,Target\n1e+05,100001\n100000,100002\n", "100000 100001, 100000 100002"),
        ("g.csv", "Source,Target\n1,2.0\n2,3.0\n", "1 2, 2 3"),
        ("g.csv", "Source,Target\nAnn Lee,Bob\nAnn\xa0Lee,Zoe\n", "Ann_Lee Bob, Ann_Lee Zoe"),
        (
            "g.csv",
            "Source,Target\nAnn  Lee,Bob\n\ufeffSource,Target\nBob\u200b,cy",
            "Ann_Lee Bob, Bob cy",
        ),
        ("g.csv", "0,1\nann,bob\nbob,cy\ncy,ann\n", TRIANGLE),
        ("g.csv", ",0,1\n0,ann,bob\n1,bob,cy\n2,cy,ann\n", TRIANGLE),
        ("g.csv", "user_id,friendId\n1,2\n", "1 2"),
        ("g.csv", "david,astrid\n", "david astrid"),
        ("g.gml", GEPHI, "a b"),
        ("g.gml", "\n" * 60_000 + GEPHI, "a b"),
        (
            "g.mtx",
            "%%matrixmarket matrix coordinate real symmetric\n3 3 2\n2 1 0,5\n3 2 1D+00\n",
            "1 2, 2 3",
        ),
    ],
    ids=lambda value: repr(value)[-30:],
)
def test_files_that_need_no_option(evaluate, name, content, edges):
    assert evaluate("agg(1)", name, content).get("values") == degrees(edges)


@pytest.mark.parametrize(
    ("name", "content", "option", "edges"),
    [
        ("g.txt", "Person\tFriend\nann\tbob\nbob\tcy\ncy\tann\n", HEADER, TRIANGLE),
        ("g.txt", "one other\n1 2\n", HEADER, "1 2"),
        ("g.txt", "ann bob\ncy dan\n", "--header no", "ann bob, cy dan"),
        ("g.txt", "node1 node2\nnode3 node4\n", "--header no", "node1 node2, node3 node4"),
        ("g.txt", "4 5\n" + SQUARE, HEADER, "0 1, 1 2, 2 3, 3 0, 0 2"),
        ("g.txt", "5 4\n" + SQUARE, HEADER, "0 1, 1 2, 2 3, 3 0, 0 2"),
        ("g.txt", "3 2\n10 20\n20 30\n", HEADER, "10 20, 20 30"),
        ("g.txt", "4\n" + SQUARE, HEADER, "0 1, 1 2, 2 3, 3 0, 0 2"),
        ("g.txt", "3 2\n1 2\n1 3\n", "--header no", "3 2, 1 2, 1 3"),
        ("g.txt", "3 3 2\n1 2 0.5\n1 3 0.5\n", HEADER, "1 2, 1 3"),
        ("g.txt", "1 2 3\n2 4 5\n", ENDS, "1 2, 2 4"),
        ("g.csv", "0,1\n5,6\n", HEADER, "5 6"),
        ("g.csv", "a,b\n1,2\na,b\n2,3\n", HEADER, "1 2, 2 3"),
        ("g.csv", "Source,Target\nTarget,Aldi\n", HEADER, "Target Aldi"),
        ("g.csv", "dan,\nann,bob\n", HEADER, "ann bob"),
        ("g.csv", "from,to,source,target\na,b,c,d\n", "--ends source,target", "c d"),
        ("g.csv", "Calls\nday,who,whom\nmon,a,b\n", "--ends who,whom", "a b"),
        ("g.csv", "mon,a,b\ntue,b,c\n", "--ends 2,3", "a b, b c"),
    ],
)
def test_what_is_ambiguous_is_refused_with_the_option_that_settles_it(
    evaluate, name, content, option, edges
):
    assert option.split()[0] in evaluate("agg(1)", name, content)["error"]
    assert evaluate("agg(1)", name, content, option).get("values") == degrees(edges)


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("g.txt", "[[0 1]\n [1 2]]\n", "--header no", "opens a bracket"),
        ("g.csv", "from,to\n1,2\n3,NA\n", "", "'NA' could be a node or stand for none"),
        ("g.csv", "from,to\n1,2\n# new, from May\n", "", "a node or a comment"),
        ("g.txt", "0: 1\n1: 0\n", "", "could be one node or two"),
        ("g.txt", "node1 node2 node3\nnode2 node1 node3\n", "", "is no edge"),
        ("g.csv", "a,b\n1,2\n", "--ends a,c", "there is no column 'c'; they are a, b"),
        ("g.csv", "a,b\n1,2\n", "--ends a,1", "one column twice"),
        ("g.csv", "a,b\n1,2\n", "--ends a", "names two columns"),
        ("g.gml", GEPHI, HEADER, "are for edge lists and CSV"),
        ("g.gml", GEPHI[:-3], "", "ends within a list"),
        ("g.gml", GEPHI.replace("id 0 source", "directed 1 source"), "", "directed edge"),
        ("g.mtx", ARRAY, "", "announces 6 entries, and has 4"),
        ("g.mtx", ARRAY + "x\n0\n", "", "line 7: 'x' is not a number"),
    ],
)
def test_the_cause_is_named(evaluate, name, content, options, message):
    assert message in evaluate("agg(1)", name, content, options)["error"]


def test_names_that_differ_in_case_are_two_nodes(evaluate):
    record = evaluate("agg(1)", "g.txt", "Bob ann\nann bob\n")
    assert record["values"] == degrees("Bob ann, ann bob") and "two nodes" in record["notes"][0]


def test_the_options_in_python(tmp_path):
    (path := tmp_path / "g.csv").write_text("day,who,whom\nmon,a,b\n")
    for options in ({"ends": ("who", "whom")}, {"ends": (2, 3), "header": True}):
        assert certify.eval("agg(1)", graph=path, **options) == {"a": 1, "b": 1}


PATH, SMOKERS = "0 1\n1 2\n2 3\n", {"0": "0", "1": "0", "2": "0", "3": "1"}
INDEXED = ",user,smoker\n0,3,1\n1,2,0\n2,1,0\n3,0,0\n"


@pytest.mark.parametrize(
    ("source", "labels"),
    [
        (":user,smoker", INDEXED),
        (":2,3", INDEXED.partition("\n")[2]),
        (":smoker", ",user,smoker\n7,3,1\n8,2,0\n9,1,0\n10,0,0\n"),
        (":smoker", ",user,smoker\n0,0,0\n1,1,0\n2,2,0\n3,3,1\n"),
        (":smoker", "smoker,user\n1,3\n0,2\n0,1\n0,0\n"),
        ("", ",0\n3,1\n2,0\n1,0\n0,0\n"),
        ("", "user,smoker\n3.0,1.0\n2.0,0.0\n1.0,0.0\n0.0,0.0\n"),
        ("", "3.0e+00 1\n2.0e+00 0\n1.0e+00 0\n0.0e+00 0\n"),
    ],
)
def test_the_column_of_the_nodes(evaluate, source, labels):
    assert evaluate("P", "g.txt", PATH, f"--feature P=@f{source}", labels).get("values") == SMOKERS


@pytest.mark.parametrize(
    ("source", "labels", "message"),
    [
        (":smoker", INDEXED, "@FILE:user,COLUMN"),
        (":smoker", "index" + INDEXED, "column index or user"),
        (":smoker", "id" + INDEXED, "column id or user"),
        (":3", INDEXED.partition("\n")[2], "column 1 or 2"),
        ("=x", "who,side\n0,x\n1,y\n2,y\n3,x\n", "@FILE:smoker"),
        (":2=x", "who,side\n0,x\n1,y\n2,y\n3,x\n", "@FILE:1,2"),
        ("", "00 1\n01 0\n02 0\n03 0\n", "spell the nodes alike"),
    ],
)
def test_a_label_file_is_not_guessed_at(evaluate, source, labels, message):
    assert message in evaluate("P", "g.txt", PATH, f"--feature P=@f{source}", labels)["error"]


@pytest.mark.parametrize("zoe", ["Zoë", "Zoe\u0308"])
def test_an_accent_in_either_form(evaluate, zoe):
    labels = f"Id,P\n{zoe},1\nBob,0\n"
    gml = GEPHI.replace('"a"', '"Zoe\u0308"').replace('"b"', '"Bob"')
    for name, content in (("g.txt", "Zoe\u0308 Bob\n"), ("g.gml", gml)):
        values = evaluate("P", name, content, "--feature P=@f", labels)["values"]
        assert list(values.values()) == ["1", "0"]


def test_numbers_and_keys_in_gml(evaluate, tmp_path):
    text = "graph [ node [ id 0 w 1e-05 ] node [ id 1 w 1 ] edge [ source 1 target 0 ] ]"
    assert "but is 1e-05" in evaluate("P", "g.gml", text, "--feature P=w")["error"]
    assert evaluate("P", "g.gml", text, "--feature P=w=0.00001")["values"] == {"0": "1", "1": "0"}
    (path := tmp_path / "gephi.gml").write_text(GEPHI)
    assert certify.eval("P", graph=path, features={"P": "Modularity Class"}) == {"a": 1, "b": 0}


@pytest.mark.parametrize("seed", range(4))
def test_what_networkx_and_scipy_write(tmp_path, seed):
    graph = nx.gnp_random_graph(9, 0.4, seed)
    upper = np.triu(nx.to_numpy_array(graph))
    for matrix in (upper + upper.T, upper - upper.T, upper + 2 * upper.T, 1j * (upper - upper.T)):
        for form in (np.array, scipy.sparse.coo_array):
            scipy.io.mmwrite(file := io.BytesIO(), form(matrix))
            (path := tmp_path / "g.mtx").write_bytes(file.getvalue())
            assert certify.eval("agg(1)", graph=path) == {v + 1: d for v, d in graph.degree}
    graph = nx.relabel_nodes(graph, lambda v: f'"é" & [{v}] #')
    graphics = {"x": [1.5, 1e-9], "more": {"y": float("inf")}}
    nx.set_node_attributes(graph, dict.fromkeys(graph, graphics), "graphics")
    nx.write_gml(graph, path := tmp_path / "g.gml")
    assert certify.eval("agg(1)", graph=path) == dict(graph.degree)
