"""Whole explanations against the files in golden/. The other tests say whether values are right.

After a change of wording, run this with UPDATE_GOLDEN=1 and read the difference.
"""

import json
import os
from pathlib import Path

import pytest

import certify
from tests.report.reading import AUXILIARY, STORED
from tests.samples import GALLERY

GOLDEN = Path(__file__).parent / "golden"
RELEASE = Path(__file__).parent.parent / "formats" / "v1"


def network(*layers, **keys):
    return json.dumps({"layers": layers, **keys})


JUMPS = """\
f(x) = 2 if x < -1, x^2 - x if x <= 3, 0 if x < 4, 7 if x == 4, -1/2 otherwise
step(x) = 0 if x < 1, 1 otherwise
f(P) + step(total(P))
"""
NON_LOCAL = "z = 2*agg(P) - agg(1) + 1\nagg(trrelu(agg(relu(z)) - agg(1)/4))"
RELU_LAYERS = network(
    {"neigh": [[2, -1]], "bias": [1], "act": "relu"},
    {"neigh": [[1]], "act": "trrelu"},
    inputs=["P", "1"],
)
SUM, MINUS_SUM = (network({"neigh": [[w]], "bias": [0], "act": "id"}) for w in (1, -1))

CERTIFICATES = {
    "sliver.txt": lambda: GALLERY / "sliver.locality.json",
    "jumps.txt": lambda: certify.prove(JUMPS),
    "non-local.txt": lambda: certify.prove(NON_LOCAL),
    "auxiliary.txt": lambda: certify.prove(AUXILIARY),
    "relu-layers.txt": lambda: certify.prove(RELU_LAYERS),
    "two-networks.txt": lambda: certify.refute(SUM, target=MINUS_SUM),
    "refutation.txt": lambda: RELEASE / "estar-truncated.refutation.json",
    "separation.txt": lambda: RELEASE / "estar.separation.json",
    "locality.tex": lambda: RELEASE / "estar-truncated.locality.json",
    "equivalence.txt": lambda: GALLERY / "some-majority.equivalence.json",
    "triangle.txt": lambda: GALLERY / "triangle.indistinguishable.json",
    "square.txt": lambda: GALLERY / "square.indistinguishable.json",
    **{f"{path.stem}.txt": path.read_bytes for path in STORED.glob("*.json")},
}


@pytest.mark.parametrize("name", CERTIFICATES)
def test_the_wording_is_that_of_the_golden_file(monkeypatch, name):
    monkeypatch.setattr("certify.report.explanation.__version__", "0.0.0")  # Lines wrap around it.
    explanation = certify.explain(CERTIFICATES[name](), signs="exact")
    text = explanation.latex() if name.endswith(".tex") else explanation.text()
    text = text.replace(explanation.digest, "DIGEST").replace(certify.__version__, "0.0.0")
    if os.environ.get("UPDATE_GOLDEN"):
        (GOLDEN / name).write_text(text, encoding="utf-8")
    assert text == (GOLDEN / name).read_text(encoding="utf-8")


def test_no_golden_file_is_left_over():
    assert {path.name for path in GOLDEN.iterdir()} == set(CERTIFICATES)
