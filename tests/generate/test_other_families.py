"""The searches on hub families, against evaluation on their quotients."""

from itertools import product

import pytest
from flint import fmpq

import certify
from certify.algebra.polynomials import value_at
from certify.evaluate.quotient import OnInstances
from certify.families.family import Theta, admissible
from certify.families.stated import Branch, hub_family
from certify.generate.refutation.refute import refute_near
from certify.generate.separation.sweep import find_flip
from certify.support.progress import silent

TRACKS = [0, 1, 0, 1, 0]
LEAVES = hub_family([], [[*TRACKS, 0]])
EXCESS = "agg(relu(2*agg(P) - agg(1)))"
CASES = {
    "leaves": (LEAVES, f"{EXCESS} - agg(1)"),
    "a wall at a large α": (LEAVES, f"20*{EXCESS} - agg(1)"),
    "judged on a leaf": (hub_family([], [[*TRACKS, 0]], "T1"), f"agg({EXCESS} - agg(1))"),
    "stars": (hub_family([Branch(1, 3)], [[*TRACKS, 0, 1]]), f"{EXCESS} - 3*agg(1)"),
    "unequal classes": (LEAVES, "total(relu(2*agg(P) - agg(1))) - 1/10*total(1)"),
}


@pytest.mark.parametrize("name", CASES)
def test_the_verdict_follows_the_wall_in_its_box(name):
    family, text = CASES[name]
    query = certify.parse(text)
    wall = find_flip(query, family, silent)
    positive, negative = wall.values
    seen = set()
    for corner in product(*wall.box):
        theta = family.theta(corner)
        if side := value_at(wall.polynomial, theta):
            graph = admissible(theta, theta.period * 10**30)
            (value,) = OnInstances(family, [graph]).judged(query)
            assert value == (positive if side > 0 else negative)(fmpq(graph.n), *theta)
            assert (value > 0) == (side > 0)
            seen.add(side > 0)
    assert seen == {True, False}


@pytest.mark.parametrize("name", CASES)
def test_a_clamped_query_is_refuted_with_a_pair(name):
    family, text = CASES[name]
    query = certify.parse(text)
    clamped = certify.parse(
        text.replace("relu(2*agg(P) - agg(1))", "clamp(2*agg(P) - agg(1), 0, 99)")
    )
    data = refute_near(family, clamped, query, find_flip(query, family, silent)).data
    for witness in (data["graph"], *data["pair"].values()):
        graph = family.instance(Theta(*map(fmpq, witness["theta"])), witness["n"])
        assert OnInstances(family, [graph]).judged(clamped) == [fmpq(witness["value"])]
        assert OnInstances(family, [graph]).judged(query) == [fmpq(witness["target"])]
    assert (fmpq(data["graph"]["value"]) > 0) != (fmpq(data["graph"]["target"]) > 0)
    assert data["pair"]["minus"]["value"] == data["pair"]["plus"]["value"]
    assert "least" not in data["remarks"]


def test_a_search_says_that_it_was_cut_off():
    with pytest.raises(certify.NoClaim, match="all of Θ below α = 64"):
        find_flip(certify.parse("relu(agg(P))"), LEAVES, silent)
