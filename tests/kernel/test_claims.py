"""The typed claim of a verdict, and what a verdict says in words."""

import json
import pickle

import pytest
from flint import fmpq

import certify
from certify.checking import claims
from tests.kernel.forge import WALL, encoded, wall
from tests.samples import GALLERY, ROOT

STORED = ROOT / "tests" / "report" / "stored"
REFUTATIONS = sorted([*GALLERY.glob("*refutation.json"), *STORED.glob("*refutation.json")])


def test_the_refutations_have_each_place_with_each_value():
    witnesses = [certify.check(file).claim.witness for file in REFUTATIONS]
    found = {(type(witness.place), type(witness.value)) for witness in witnesses}
    places, values = (claims.OnClass, claims.AtNode), (fmpq, claims.Enclosure)
    assert found == {(place, value) for place in places for value in values}


@pytest.mark.parametrize("file", REFUTATIONS, ids=lambda file: file.name)
def test_a_witness_is_the_one_in_the_file(file):
    stated, witness = json.loads(file.read_bytes())["graph"], certify.check(file).claim.witness
    place, value = witness.place, witness.value
    found = {"target": str(witness.target)}
    if isinstance(place, claims.OnClass):
        found |= {"n": str(place.n), "theta": list(map(str, place.theta))}
    else:
        graph = place.graph
        found |= {"node": place.node, "nodes": graph.nodes, "features": graph.features}
        found["edges"] = list(map(list, graph.edges))
    if isinstance(value, claims.Enclosure):
        found |= {"low": str(value.low), "high": str(value.high)}
    else:
        found["value"] = str(value)
    assert found == stated
    assert witness.accepts == (witness.target <= 0)


@pytest.mark.parametrize(
    ("certificate", "options", "error"),
    [
        (encoded(wall("cells", [])), {}, certify.Rejected),
        (encoded(WALL), {"against": "P"}, certify.Rejected),
        (encoded(WALL), {"kind": "separation"}, certify.Rejected),
        (b"{}", {}, certify.InputError),
        ("no such file.json", {}, certify.InputError),
    ],
)
def test_a_verdict_that_is_not_verified_has_no_claim(certificate, options, error):
    verdict = certify.check(certificate, **options)
    assert verdict.code == verdict.facts["code"]
    with pytest.raises(error):
        _ = verdict.claim


def test_a_verdict_crosses_to_another_process_without_its_claim():
    verdict = certify.check(encoded(WALL))
    assert isinstance(verdict.claim, claims.LocalityClaim)
    copy = pickle.loads(pickle.dumps(verdict))
    assert copy == verdict
    with pytest.raises(certify.InputError):
        _ = copy.claim


def test_an_equivalence_says_that_it_holds_of_undirected_graphs():
    file = GALLERY / "excess-degree.equivalence.json"
    explanation, verdict = certify.explain(file), certify.check(file)
    texts = [str(verdict), *verdict.facts["claim"][-2:-1], explanation.lean()]
    for text in [*texts, explanation.text(), explanation.latex(), explanation.html()]:
        words = " ".join(text.split())
        assert "undirected graph" in words
        assert "every graph" not in words and "all graphs" not in words
