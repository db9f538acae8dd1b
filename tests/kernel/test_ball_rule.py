"""Refutations by balls: written by hand, against mpmath, and each way of being wrong."""

import copy
import json
import random
import sys
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import flint
import pytest

import certify
from certify.kernel.core import budget
from certify.kernel.core.errors import KernelError
from certify.kernel.core.inexact import SMOOTH
from certify.kernel.verdict import verify
from certify.language.activations import SMOOTH_NAMES
from certify.language.to_json import statement
from tests import plain
from tests.kernel.forge import encoded
from tests.samples import GALLERY
from tests.smooth_reference import random_network, random_text

THETA, N = ["2/7", "3/10", "3/5"], "70"
PATH = {"nodes": 3, "edges": [[0, 1], [1, 2]], "features": [[1, 0, 1]], "node": 1}


def claim(text, low, high, target="0", place=None, precision=128):
    """That the expression is in [low, high] on O, where ◇P is 2, and differs from a constant."""
    place = place or {"n": N, "theta": THETA}
    return {
        "format": "certify",
        "version": 2,
        "kind": "ball-refutation",
        "expression": statement(certify.parse(text)),
        "target": statement(certify.parse(target)),
        "precision": precision,
        "graph": place | {"low": str(low), "high": str(high), "target": target},
        "pair": None,
    }


def outcome(certificate):
    try:
        verify(encoded(certificate))
    except KernelError as error:
        return error.code
    return "verified"


def changed(certificate, *path, to):
    place = certificate = copy.deepcopy(certificate)
    for key in path[:-1]:
        place = place[key]
    place[path[-1]] = to
    return certificate


TANH = claim("tanh(agg(P))", "24/25", "97/100")  # tanh(2) = 0.96402...
ROOT = claim("sqrt(2)*agg(P)", "14/5", "29/10")
ZERO = "sqrt(2)^2*agg(P) - 2*agg(P)"
NEAR_ZERO = "1 - tanh(agg(1))"  # About 7e-77.
EXACT = json.loads((GALLERY / "estar-truncated.refutation.json").read_bytes())
HUB = {"branches": [], "features": [[0, 1, 0, 1, 0, 0]], "judged": "O"}


def activation(certificate, **fields):
    return changed(certificate, "expression", "activations", 0, to=fields)


CASES = {
    "tanh": (TANH, "verified"),
    "a real factor": (ROOT, "verified"),
    "on a hub family": (TANH | {"family": HUB}, "verified"),
    "at a node": (claim("tanh(agg(P))", "24/25", "97/100", place=PATH), "verified"),
    "a negative value": (claim("-tanh(agg(P))", -1, 0, "1"), "verified"),
    "exactly zero": (claim("tanh(P)", 0, 0, "1"), "verified"),
    "a tie below the balls": (claim("tanh(bool(agg(P)/3 - 2/3))", 0, 0, "1"), "verified"),
    "enough precision": (claim(NEAR_ZERO, -1, 1, precision=512), "verified"),
    "too little precision": (claim(NEAR_ZERO, -1, 1), "sign"),
    "zero is not positive": (claim(ZERO, -1, 1), "sign"),
    "nor shown to be at most zero": (claim(ZERO, -1, 1, "1"), "sign"),
    "a jump at a ball": (claim(f"bool({ZERO})", -1, 2, "1"), "sign"),
    "a spike at a ball": (claim(f"f(x) = -1 if x == 0, 1 otherwise\nf({ZERO})", -2, 2), "sign"),
    "a piece left of a ball": (claim(f"f(x) = -1 if x < 0, 1 otherwise\nf({ZERO})", -2, 2), "sign"),
    "a piece right of it": (claim(f"f(x) = -1 if x > 0, 1 otherwise\nf({ZERO})", -2, 2), "sign"),
    "low is too high": (changed(TANH, "graph", "low", to="193/200"), "enclosure"),
    "high is too low": (changed(TANH, "graph", "high", to="241/250"), "enclosure"),
    "the verdicts agree": (claim("tanh(agg(P))", 0, 1, "1"), "agree"),
    "both reject": (claim("tanh(P)", 0, 0), "agree"),
    "another target value": (changed(TANH, "graph", "target", to="-1"), "target"),
    "no such graph": (changed(TANH, "graph", "n", to="71"), "admissible"),
    "node past the last": (claim("tanh(P)", 0, 1, place=PATH | {"node": 3}), "node"),
    "node before the first": (claim("tanh(P)", 0, 1, place=PATH | {"node": -1}), "node"),
    "a family beside a listed graph": (
        claim("tanh(agg(P))", 0, 1, place=PATH) | {"family": HUB},
        "schema",
    ),
    "a feature that the family lacks": (claim("tanh(P2)", 0, 0, "1"), "feature"),
    "balls under the exact kind": (claim("P + 1", 1, 1) | {"kind": "refutation"}, "schema"),
    "exact values under this kind": (EXACT | {"version": 2, "kind": "ball-refutation"}, "schema"),
    "a pair beside an enclosure": (TANH | {"pair": EXACT["pair"]}, "schema"),
    "version 1": (TANH | {"version": 1}, "version"),
    "precision too low": (TANH | {"precision": 63}, "schema"),
    "precision too high": (TANH | {"precision": 65_537}, "limit"),
    "a smooth target": (TANH | {"target": TANH["expression"]}, "inexact"),
    "an unknown function": (activation(TANH, smooth="exp", arguments=[]), "expression"),
    "an argument too many": (activation(TANH, smooth="tanh", arguments=["1"]), "expression"),
    "an argument too few": (activation(TANH, smooth="elu", arguments=[]), "expression"),
    "two kinds at once": (activation(TANH, smooth="tanh", arguments=[], factor=["1"]), "schema"),
    "an operand too few": (activation(ROOT, factor=["2", "+", "1"]), "expression"),
    "an operand too many": (activation(ROOT, factor=["7/5", "2"]), "expression"),
    "an unknown word": (activation(ROOT, factor=["2", "tan"]), "numeral"),
    "a long constant": (activation(ROOT, factor=["2", "sqrt", *["0", "+"] * 500]), "limit"),
    "no real number": (activation(ROOT, factor=["-1", "sqrt", "0", "^", "7/5", "*"]), "constant"),
    "a pole": (activation(ROOT, factor=["1", "pi", "sin", "/", "sin"]), "constant"),
}


@pytest.mark.parametrize("name", CASES)
def test_each_case(name):
    certificate, due = CASES[name]
    assert outcome(certificate) == due


@pytest.mark.parametrize("path", sorted(GALLERY.glob("estar*.json")), ids=lambda path: path.name)
@pytest.mark.parametrize("fields", [{"smooth": "tanh", "arguments": []}, {"factor": ["pi"]}])
def test_every_other_kind_stops_at_the_gate(path, fields):
    certificate = activation(json.loads(path.read_bytes()) | {"version": 2}, **fields)
    assert (outcome(certificate) == "inexact") == (certificate["kind"] != "ball-refutation")


def test_the_kernel_and_the_language_know_the_same_activations():
    assert sorted((*SMOOTH, "elu")) == sorted(SMOOTH_NAMES)


def assert_ball_is_at(text):
    """A tight enclosure of mpmath's value is accepted, and one just beside it is not."""
    value = plain.on_family(statement(certify.parse(text)), THETA, N)[0]
    slack = abs(value) / 10**40
    target = "0" if value > 0 else "1"
    assert outcome(claim(text, value - slack, value + slack, target, precision=1024)) == "verified"
    beside = claim(
        text, value + slack + Fraction(1, 10**370), abs(value) + 1, target, precision=1024
    )
    assert outcome(beside) == "enclosure"


@pytest.mark.parametrize("name", SMOOTH_NAMES)
@pytest.mark.parametrize("x", ["-7/3", "5/4"])
def test_each_activation_against_mpmath(name, x):
    assert_ball_is_at(f"{name}({x}*(1 - P))")


@pytest.mark.parametrize("seed", range(12))
def test_random_expressions_against_mpmath(seed):
    rng = random.Random(seed)
    layers = [*rng.sample(SMOOTH_NAMES, 2), "hardtanh", "id"]
    assert_ball_is_at(random_text(rng) if seed % 3 else random_network(rng, 4, layers))


def test_constants_and_pieces_against_mpmath():
    assert_ball_is_at("(2^pi - exp(1)/log(3) + sin(1)*cos(2) - erf(1))*agg(P)")
    assert_ball_is_at("f(x) = 3x^3 - x + 1/7 if x > 1/2, 0 otherwise\nf(tanh(agg(P)))")


def test_threads_do_not_change_each_others_precision():
    names = ["enough precision", "too little precision", "tanh"] * 100

    def run(name):
        certify.eval("tanh(P)", THETA, N)
        return outcome(CASES[name][0])

    before, interval = flint.ctx.prec, sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(run, names)) == [CASES[name][1] for name in names]
    finally:
        sys.setswitchinterval(interval)
    assert flint.ctx.prec == before


def test_a_small_file_cannot_ask_for_much_work(monkeypatch):
    monkeypatch.setattr(budget, "BASE", 2**26)
    text = "erf(" * 300 + "agg(P)" + ")" * 300
    assert outcome(claim(f"agg({text})", 0, 1000)) == "verified"
    assert outcome(claim(f"agg({text})", 0, 1000, precision=65_536)) == "budget"
