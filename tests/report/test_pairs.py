"""Indistinguishable pairs: what the report lists is checked on the graphs that it lists."""

import json
import re
from collections import Counter
from xml.etree import ElementTree

import networkx
import pytest

import certify
from certify.report.figures.scene import RED
from tests.report.reading import gallery

SVG = "{http://www.w3.org/2000/svg}"
PATHS = {
    "format": "certify",
    "version": 2,
    "kind": "indistinguishable",
    "graphs": [
        {"nodes": n, "edges": [[i, i + 1] for i in range(n - 1)], "features": []} for n in (3, 4)
    ],
    "nodes": [1, 1],
    "layers": 1,
    "total": False,
    "partitions": [[[0] * 3, [0] * 4], [[0, 1, 0], [0, 1, 1, 0]]],
    "pattern": None,
}


def explained(data):
    return certify.explain(json.dumps(data).encode())


def numbers(text):
    return list(map(int, re.findall("[0-9]+", text)))


@pytest.mark.parametrize("name", ["triangle", "square", "rings"])
def test_the_listed_classes_have_the_listed_neighbours(name):
    data = gallery(f"{name}.indistinguishable")
    text = " ".join(explained(data).text().split())
    listed = re.findall("edges ([0-9–, ]+)", text)[:2]
    graphs = [networkx.Graph(map(tuple, map(numbers, edges.split(", ")))) for edges in listed]
    assert [sorted(map(sorted, g.edges)) for g in graphs] == [g["edges"] for g in data["graphs"]]
    row = (
        r"class (\d+) in G: ([\d, ]+); in H: ([\d, ]+).*?neighbours: ((?:\d+ in class \d+(?:, )?)+)"
    )
    rows = re.findall(row, text)
    for side, graph in enumerate(graphs, 1):
        classes = {node: row[0] for row in rows for node in numbers(row[side])}
        assert sorted(classes) == sorted(graph)
        for row in rows:
            around = {other: int(k) for k, other in re.findall(r"(\d+) in class (\d+)", row[3])}
            assert all(Counter(map(classes.get, graph[v])) == around for v in numbers(row[side]))


def test_both_graphs_are_drawn_with_the_copy_and_the_two_nodes_marked():
    picture = ElementTree.fromstring(explained(gallery("square.indistinguishable")).svg())
    paths = [(path.get("stroke"), path.get("d").count("M")) for path in picture.iter(f"{SVG}path")]
    assert sum(edges for _, edges in paths) == 9 + 9
    assert sum(edges for stroke, edges in paths if stroke == RED) == 4
    radii = Counter(disc.get("r") for disc in picture.iter(f"{SVG}circle") if disc.get("stroke"))
    assert radii == {"13": 18, "17": 2}


def test_a_bound_on_the_layers_and_a_lack_of_totals_are_said():
    text = " ".join(explained(PATHS).text().split())
    assert "network of at most 1 layer," in text
    assert "sum over all nodes are not covered" in text
    assert not re.search("as many nodes|neighbours: |pattern|Names of steps", text)


def test_a_large_pair_gets_a_summary():
    size = 3000
    cycle = {"nodes": size, "edges": [[0, size - 1], *([i, i + 1] for i in range(size - 1))]}
    pair = {"graphs": [cycle | {"features": []}] * 2, "partitions": [[[0] * size] * 2]}
    explanation = explained(PATHS | pair | {"layers": None})
    assert "and 2,968 more" in " ".join(explanation.text().split())
    assert len(explanation.html()) < 100_000
