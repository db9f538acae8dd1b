"""Hub families, graphs that are listed edge by edge, and several features, from the format page."""

import random
from fractions import Fraction

import pytest
from flint import fmpq

from certify.kernel.families import read_family
from tests.kernel.forge import GONE, ONE, RELU, edit, malformed, outcome, rejected
from tests.mutation.truth import falsehoods

HEAD = {"format": "certify", "version": 2}
SURPLUS = {
    "activations": [RELU],
    "steps": [
        {"op": "one"},
        {"op": "P"},
        {"op": "linear", "terms": [["2", 1], ["-1", 0]]},
        {"op": "agg", "arg": 2},
        {"op": "act", "activation": 0, "arg": 3},
        {"op": "linear", "terms": [["1", 4], ["-1", 0]]},
        {"op": "agg", "arg": 5},
    ],
}
"""◇(ReLU(◇(2P − 1)) − 1). With leaves, and P on the plus sides, it is 2N(u1 + u2 − α) − 6 on O."""
LEAVES = {"branches": [], "features": [[0, 1, 0, 1, 0, 0]], "judged": "O"}
STARS = {
    "branches": [{"parent": 1, "copies": 3}],
    "features": [[0, 1, 0, 1, 0, 0, 0]],
    "judged": "O",
}
VALUE = "2*N*u1 + 2*N*u2 - 2*N*alpha - 6"

SEPARATION = HEAD | {
    "kind": "separation",
    "expression": SURPLUS,
    "family": STARS,
    "wall": "u1 + u2 - alpha",
    "low": ["1/2", "1/2", "1"],
    "high": ["3/4", "3/4", "3/2"],
    "positive": VALUE,
    "negative": VALUE,
}
REFUTATION = HEAD | {
    "kind": "refutation",
    "expression": ONE["expression"],
    "target": SURPLUS,
    "family": LEAVES,
    "graph": {"n": "2", "theta": ["1/2", "1/2", "5/4"], "value": "1", "target": "-7"},
    "pair": None,
}
PATH = {"nodes": 3, "edges": [[0, 1], [1, 2]], "features": [[1, 0, 1]]}
SMALL = HEAD | {
    "kind": "refutation",
    "expression": ONE["expression"],
    "target": SURPLUS,
    "graph": PATH | {"node": 1, "value": "1", "target": "-2"},
    "pair": None,
}
SECOND_FEATURE = edit(
    SMALL, "target.steps.1.index", 2, "graph.features", [[1, 1, 1], PATH["features"][0]]
)


@pytest.mark.parametrize("certificate", [SEPARATION, REFUTATION, SMALL, SECOND_FEATURE])
def test_the_unspoiled_certificates_are_verified_and_true(certificate):
    assert outcome(certificate, "z3") == {"verdict": "verified"}
    assert falsehoods(certificate, random.Random(0)) == []


def family(**changes):
    return SEPARATION | {"family": STARS | changes}


def branch(parent=1, copies=3):
    return family(branches=[{"parent": parent, "copies": copies}])


def graph(**changes):
    return SMALL | {"graph": SMALL["graph"] | changes}


WRONG = {
    "a branch hangs from O": (branch(parent=0), malformed("family")),
    "a branch hangs from itself": (branch(parent=2), malformed("family")),
    "a branch hangs from the end": (branch(parent=-5), malformed("family")),
    "no copy": (branch(copies=0), malformed("family")),
    "too many copies": (branch(copies=10**6 + 1), malformed("limit")),
    "too many branches": (family(branches=STARS["branches"] * 16), malformed("limit")),
    "no feature": (family(features=[]), malformed("family")),
    "a class without a feature": (family(features=LEAVES["features"]), malformed("family")),
    "a feature of 2": (family(features=[[0, 1, 0, 1, 0, 0, 2]]), malformed("family")),
    "a track is judged": (family(judged="W1+"), malformed("family")),
    "another class is judged": (family(judged="T1"), rejected("vector")),
    "other features": (family(features=[[0, 1, 0, 1, 0, 0, 1]]), rejected("vector")),
    "a family of null": (SEPARATION | {"family": None}, malformed("schema")),
    "the paper's family": (edit(SEPARATION, "family", GONE), rejected("box")),
    "u reaches 1": (edit(SEPARATION, "high.0", "1"), rejected("box")),
    "α reaches 0": (edit(SEPARATION, "low.2", "0"), rejected("box")),
    # 10·u1 − 6 is negative on all of the paper's Θ, which says nothing of this box.
    "a sign that is plain on the paper's Θ": (
        edit(SEPARATION, "expression.steps.2.terms", [["10", 1], ["-8", 0]]),
        rejected("sign"),
    ),
    "a hub family in version 1": (SEPARATION | {"version": 1}, malformed("version")),
    "a refutation on one in version 1": (REFUTATION | {"version": 1}, malformed("version")),
    "u at 1 in a witness": (edit(REFUTATION, "graph.theta.0", "1"), rejected("admissible")),
    "locality on a hub family": (ONE | {"version": 2, "family": LEAVES}, malformed("schema")),
    "no node": (graph(nodes=0, edges=[], features=[]), malformed("graph")),
    "too many nodes": (graph(nodes=10**7 + 1), malformed("limit")),
    "an edge twice": (graph(edges=[[0, 1], [1, 2], [0, 1]]), malformed("graph")),
    "an edge both ways": (graph(edges=[[0, 1], [1, 2], [1, 0]]), malformed("graph")),
    "a loop": (graph(edges=[[0, 1], [1, 1]]), malformed("graph")),
    "an edge from the end": (graph(edges=[[-1, 1], [0, 1]]), malformed("graph")),
    "an edge to nowhere": (graph(edges=[[0, 1], [1, 3]]), malformed("graph")),
    "a node without a feature": (graph(features=[[1, 0]]), malformed("graph")),
    "a feature of −1": (graph(features=[[1, -1, 1]]), malformed("graph")),
    "a node from the end": (graph(node=-2), rejected("node")),
    "a node beyond the end": (graph(node=3), rejected("node")),
    "another node": (graph(node=0), rejected("target")),
    "equal verdicts": (graph(node=0, target="1"), rejected("agree")),
    "a listed graph in version 1": (SMALL | {"version": 1}, malformed("version")),
    "a feature that the graph lacks": (edit(SMALL, "target.steps.1.index", 2), rejected("feature")),
    "a feature that the family lacks": (
        edit(SEPARATION, "expression.steps.1.index", 2),
        rejected("feature", step=1),
    ),
    "P1 with an index": (edit(SMALL, "target.steps.1.index", 1), malformed("expression")),
    "an index of null": (edit(SMALL, "target.steps.1.index", None), malformed("schema")),
}


@pytest.mark.parametrize("name", WRONG)
def test_a_mistake_is_refused(name):
    spoiled, due = WRONG[name]
    found = outcome(spoiled)
    assert {key: found.get(key) for key in due} == due


@pytest.mark.parametrize("seed", range(10))
def test_a_hub_family_has_as_many_edges_from_one_class_to_another_as_back(seed):
    rng = random.Random(seed)
    branches = [{"parent": rng.randint(1, k), "copies": rng.randint(1, 9)} for k in range(1, seed)]
    description = {"branches": branches, "features": [[0] * (6 + len(branches))], "judged": "T1"}
    hub = read_family(description)
    for x, row in enumerate(hub.quotient):
        for y, count in enumerate(row):
            assert hub.sizes[x] * count == hub.sizes[y] * hub.quotient[y][x]
            point = (fmpq(10), fmpq(9, 10), fmpq(1, 10), fmpq(7))
            assert 0 <= Fraction(str(count(*point))) <= int(hub.sizes[y](*point)) - (x == y)
