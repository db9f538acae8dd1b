"""`separate` and `refute` beyond the paper's family, held to plain evaluation of real graphs."""

import json
import random
import subprocess
import sys
from fractions import Fraction

import networkx as nx
import pytest
from msgspec.structs import replace

import certify
from certify.language.expression import Provenance
from certify.language.to_json import statement
from tests import plain
from tests.mutation.truth import falsehoods
from tests.samples import ROOT, random_expression

COUNTS = "R = agg(P)\nB = agg(1 - P)\nd = R - B\n"
QUERIES = {
    "P and 1 − P exchanged": COUNTS + "agg(relu(1 - d)) - agg(1) + 4",
    "a star is needed": COUNTS + "agg(abs(d)) - agg(1)",
    "a large star is needed": COUNTS + "agg(relu(12 - d)) - agg(1)",
    "a leaf is judged": COUNTS + "agg(relu(agg(relu(d)) - agg(1))) - agg(1)",
    "a total": COUNTS + "total(relu(d)) - total(1)",
    "a wall at a tiny u": COUNTS + "agg(relu(d)) - agg(1)/100000",
    "a wall at a huge α": COUNTS + "agg(relu(1000*R - B)) - agg(1)",
    "two features": "agg(relu(agg(P1) - agg(P2))) - agg(1)",
    "a gap among the features": "agg(relu(agg(P4) - agg(P2))) - agg(P4)",
    "three features": "agg(relu(agg(P1 and P2) - agg(P3))) - agg(1 - P3)",
}


def verified(certificate, **expected):
    verdict = certify.check(certificate, **expected)
    assert verdict, str(verdict)
    assert falsehoods(json.loads(bytes(certificate)), random.Random(0)) == []
    return certificate.data


@pytest.mark.slow
@pytest.mark.parametrize("name", QUERIES)
def test_a_query_is_separated_and_serves_as_a_target(name):
    query = QUERIES[name]
    separation = verified(certify.separate(query), against=query, signs="z3")
    assert separation["version"] == 2
    candidate = random_expression(len(name), size=3)
    refutation = verified(certify.refute(candidate, target=query), target=query)
    assert refutation["family"] == separation["family"] and refutation["pair"]


@pytest.mark.parametrize("name", ["a star is needed", "a leaf is judged", "two features"])
def test_the_written_graph_is_a_counterexample_node_by_node(name, cli, tmp_path):
    query, file, graph = QUERIES[name], tmp_path / "c.json", tmp_path / "g.graphml"
    outcome = cli("refute", "-e", "P", "--target", "-e", query, "-o", file, "--write-graph", graph)
    assert outcome.status == 0 and "family: " in outcome.out
    data, read = json.loads(file.read_bytes()), nx.read_graphml(graph, node_type=int)
    names = ["P", "P2"][: len(data["family"]["features"])]
    first, *others = ([read.nodes[v][key] for v in sorted(read)] for key in names)
    values = plain.on_graph(data["target"], first, read.edges, *others)
    judged = [v for v in read if read.nodes[v]["class"] == data["family"]["judged"]]
    assert {values[v] for v in judged} == {Fraction(data["graph"]["target"])}

    theta, again = ",".join(data["graph"]["theta"]), tmp_path / "again.graphml"
    cli("graph", "--family", file, "--theta", theta, "--n", data["graph"]["n"], "-o", again)
    assert again.read_bytes() == graph.read_bytes()
    recheck = [sys.executable, "-IS", ROOT / "examples" / "recheck.py", file]
    assert subprocess.run(recheck, capture_output=True, check=False).returncode == 0


def test_estar_is_a_target_for_an_expression_with_two_features():
    data = verified(certify.refute("agg(trrelu(agg(P2 - P))) - 1"))
    assert data["pair"] and len(data["family"]["features"]) == 2


@pytest.mark.slow
def test_one_isolated_node_is_a_counterexample(cli, tmp_path):
    file, target = tmp_path / "c.json", "agg(relu(agg(P) - agg(1 - P)))"
    graph = tmp_path / "g.graphml"
    outcome = cli("refute", "-e", "1", "--target", "-e", target, "-o", file, "--write-graph", graph)
    assert outcome.status == 0 and "at node 0 it is 1 and the target is 0" in outcome.out
    assert json.loads(file.read_bytes())["graph"]["nodes"] == len(nx.read_graphml(graph)) == 1
    assert cli("check", file, "--target", "-e", target).status == cli("explain", file).status == 0
    recheck = [sys.executable, "-IS", ROOT / "examples" / "recheck.py", file]
    assert subprocess.run(recheck, capture_output=True, check=False).returncode == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("expression", "target", "nodes"),
    [
        ("1", "not agg(1) == 5", 6),
        ("1", "not total(1) == 7", 7),
        ("1", "not (agg(agg(1) == 1) == 3 and agg(P) == 2)", 4),
    ],
)
def test_a_small_counterexample_has_no_node_to_spare(expression, target, nodes):
    assert verified(certify.refute(expression, target=target))["graph"]["nodes"] == nodes


@pytest.mark.slow
def test_an_export_is_not_refuted_on_a_graph_without_edges():
    target, export = (
        "agg(1)",
        replace(certify.parse("1"), provenance=Provenance(needs_an_edge=True)),
    )
    assert verified(certify.refute(export, target=target), against=export)["graph"]["edges"]
    lone = certify.refute("1", target=target)
    assert statement(export) == lone.data["expression"] and not lone.data["graph"]["edges"]
    assert certify.check(lone, against=export).facts["code"] == "other-expression"


def test_a_probability_is_not_separated_at_a_guessed_threshold():
    query = replace(certify.parse(QUERIES["a total"]), provenance=Provenance(open_threshold=True))
    with pytest.raises(certify.InputError, match="threshold"):
        certify.separate(query)
