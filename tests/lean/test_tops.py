"""The Lean checker on derived steps, where it goes by leading terms, against the kernel."""

import json
import random
from fractions import Fraction

import pytest
from shapes import build

import certify
from certify.checking import lean_checker
from tests.kernel.forge import encoded, left_to_derive
from tests.samples import ROOT, random_expression

pytestmark = pytest.mark.lean

FAMILIES = ("idmid", "idalt", "linear", "gin", "ginlin", "total", "readout", "mixed", "res", "jk")
RUN_OF_SUMS = json.loads((ROOT / "tests/lean/faults/derived500.json").read_text("utf-8"))


@pytest.fixture(scope="module")
def ask():
    checker = lean_checker.build_checker()
    return lambda documents: lean_checker.ask_lean(checker, list(map(encoded, documents)))


def proved(source):
    return json.loads(bytes(certify.prove(source)))


def network(tmp_path, name):
    file = tmp_path / (name + (".mpl" if name.startswith(("res", "jk")) else ".json"))
    file.write_text(build(name, seed=1))
    return proved(certify.load(file))


def variants(document, rng):
    """Itself and some of its steps left to be derived; and each again with one fault."""
    steps = range(len(document["steps"]))
    for numbers in ([], steps[:-1], rng.sample(steps, len(steps) // 2)):
        derived = left_to_derive(document, *numbers)
        yield derived
        changed = rng.choice(steps)
        for fault in ({"adds": []}, {"local": not derived["steps"][changed]["local"]}):
            entries = [e | fault if i == changed else e for i, e in enumerate(derived["steps"])]
            yield derived | {"steps": entries}
        yield derived | {"cells": derived["cells"][::-1]}
        yield derived | {"cells": [{"signs": [], "point": None}]}


def test_both_checkers_agree_whichever_steps_are_derived(ask, tmp_path):
    """Sparse and whole weights make leading terms vanish, so that whole vectors are needed."""
    rng = random.Random(0)
    names = [f"{family}-8x3{option}" for family in FAMILIES for option in ("", "+sparse", "+int")]
    documents = [network(tmp_path, name) for name in names if not name.startswith("mixed")]
    documents += [network(tmp_path, name) for name in ("mixed-12x2", "dense-12x3+relu+bool")]
    documents += [proved(random_expression(seed)) for seed in range(30)]
    tried = [variant for document in documents for variant in variants(document, rng)]
    due = [bool(certify.check(encoded(variant), signs="exact")) for variant in tried]
    assert [answer.verdict == "verified" for answer in ask(tried)] == due
    assert len(documents) * 3 <= sum(due) < len(due)


def test_long_runs_of_sums_are_verified(ask, tmp_path):
    answers = ask([RUN_OF_SUMS, network(tmp_path, "linear-4x60")])
    assert [answer.verdict for answer in answers] == ["verified"] * 2


def test_a_short_file_that_needs_a_vast_vector_is_undecided(ask):
    """The leading terms of x − x cancel, so the activation needs all of x."""
    steps = [
        *RUN_OF_SUMS["expression"]["steps"],
        {"op": "linear", "terms": [["1", 1], ["-1", 1]]},
        {"op": "act", "activation": 0, "arg": 2},
    ]
    step = {"breakpoints": ["0"], "values": ["0"], "pieces": [[], ["1"]]}
    document = RUN_OF_SUMS | {
        "expression": {"activations": [step], "steps": steps},
        "steps": [{"step": i, "adds": [], "local": True} for i in range(len(steps))],
    }
    (answer,) = ask([document])
    assert answer.verdict == "undecided" and "work bound" in answer.reason


@pytest.mark.parametrize(
    ("offset", "verdict"), [(1, "verified"), (0, "rejected"), (-1, "rejected")]
)
def test_a_point_nearer_to_a_wall_than_rounding_can_tell(ask, offset, verdict):
    document = proved(certify.parse("trrelu(2*agg(P) - agg(1) - 3/10*agg(1))"))
    positive = document["cells"][0]
    near = str(Fraction(3, 10) + Fraction(offset, 10**30))
    positive["point"] = [near, near, "3/5"]
    assert ask([document])[0].verdict == verdict
