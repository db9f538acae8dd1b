"""Symbolic locality certificates: each way to forge one, before both checkers."""

import json

import pytest

import certify
from certify.checking.lean_checker import ask_lean, build_checker
from tests.kernel.forge import changed, encoded, outcome
from tests.samples import GALLERY


def proved(text):
    return json.loads(bytes(certify.prove(text)))


# The steps are P, ◇P, a◇P, the activation and its sum.
UNKNOWN = proved("real a\nactivation σ\nagg(σ(a*agg(P)))")
KNOWN = proved("sqrt(2)*agg(trrelu(agg(P)))")
BOUNDED = proved("real a\nrelu(a*P)")
RELU = {"breakpoints": ["0"], "values": ["0"], "pieces": [[], ["0", "1"]]}
SQUARE = {"breakpoints": [], "values": [], "pieces": [["0", "0", "1"]]}
TANH = {"smooth": "tanh", "arguments": []}
LAYER = {"op": "layer", "inputs": [0], "self": None, "neigh": ["1 / 1"], "total": None}
LAYER |= {"bias": ["0"], "activation": None}
BY_BALLS = json.loads((GALLERY / "estar-tanh.ball-refutation.json").read_bytes())
EXACT = json.loads((GALLERY / "counting.locality.json").read_bytes()) | {"version": 3}


def forged(path, new, base=UNKNOWN):
    return changed(base, [int(key) if key.isdigit() else key for key in path.split(".")], new)


FORGERIES = {
    "a ReLU for the unknown activation": (forged("expression.activations.1", RELU), "tail"),
    "a ReLU for a known one": (forged("expression.activations.0", RELU, KNOWN), "tail"),
    "a square": (forged("expression.activations.1", SQUARE), "tail"),
    "a smooth activation": (forged("expression.activations.1", TANH), "inexact"),
    "a weight for the activation": (forged("expression.activations.1", {"weight": 1}), "vector"),
    "the second track's u": (forged("vectors.1.W1+", {"1": "N*u2 + N"}), "locality"),
    "the second track's u beside a weight": (
        forged("vectors.2.W1+", {"w0": "N*u1 + N", "w1": "N*u2"}),
        "locality",
    ),
    "a u on O": (forged("vectors.4.O", {"c3(O)": "2*N*u1"}), "locality"),
    "a u in a pair sum": (forged("vectors.1.W1-", {"1": "N*u1 + N"}), "locality"),
    "a parameter without N": (forged("vectors.1.O", {"1": "alpha"}), "locality"),
    "a polynomial with both u": (forged("polynomials.0", {"w0": "u1 + u2"}), "polynomials"),
    "a further polynomial": (forged("polynomials", [{"1": "u1 + u2"}], BOUNDED), "polynomials"),
    "a missing polynomial": (forged("polynomials", UNKNOWN["polynomials"][1:]), "polynomials"),
    "one symbol for two classes": (forged("vectors.3.W1-", {"c3(W1+)": "1"}), "vector"),
    "a number for a symbol": (forged("vectors.3.O", {"1": "1"}), "vector"),
    "a weight left out": (forged("vectors.2.O", {"1": "2"}), "vector"),
    "a zero term": (forged("vectors.0.O", {"1": "0"}), "vector"),
    "a missing vector": (forged("vectors", UNKNOWN["vectors"][:-1]), "steps"),
    "a further class": (forged("vectors.0", UNKNOWN["vectors"][0] | {"T1": {}}), "cases"),
    "a layer": (forged("expression.steps.1", LAYER), "layer"),
    "two roles": (forged("expression.activations.0", {"weight": 0, "unknown": 0}), "expression"),
    "a negative number": (forged("expression.activations.0", {"weight": -1}), "expression"),
    "a vast number": (forged("expression.activations.0", {"weight": 10**6}), "expression"),
    "an older version": (forged("version", 2), "version"),
    "an unknown among balls": (
        forged("expression.activations.0", {"unknown": 0}, BY_BALLS | {"version": 3}),
        "inexact",
    ),
    "an unknown in an exact kind": (
        forged("expression.activations.0", {"weight": 0}, EXACT),
        "inexact",
    ),
}


@pytest.mark.parametrize("name", FORGERIES)
def test_the_kernel_refuses(name):
    certificate, code = FORGERIES[name]
    assert outcome(certificate).get("code") == code


@pytest.mark.lean
def test_lean_verifies_the_bases_and_refuses_each_forgery():
    lean_checker = build_checker()
    bases = ask_lean(lean_checker, list(map(encoded, (UNKNOWN, KNOWN, BOUNDED))))
    assert [answer.verdict for answer in bases] == ["verified"] * 3
    answers = ask_lean(lean_checker, [encoded(c) for c, _ in FORGERIES.values()])
    verdicts = {name: answer.verdict for name, answer in zip(FORGERIES, answers, strict=True)}
    assert "verified" not in verdicts.values()
    hidden = [name for name in verdicts if "ReLU" in name or "track" in name]
    assert [verdicts[name] for name in hidden] == ["rejected"] * 4
