"""Certificates for an architecture: forged ones, and the rules against plain evaluation."""

import json
from itertools import product
from random import Random

import pytest

import certify
from certify.checking.lean_checker import ask_lean, build_checker
from tests.kernel.forge import edit, encoded
from tests.mutation.truth import falsehoods
from tests.samples import GALLERY

EXACT = json.loads((GALLERY / "clamped-layers.architecture.json").read_bytes())
NEAR = json.loads((GALLERY / "smooth-layers.architecture.json").read_bytes())
KINDS = ("bounded", "linear", "piecewise", "final", "unknown")


def curve(*pieces, values=("0",), breakpoints=("0",)):
    return {"breakpoints": list(breakpoints), "values": list(values), "pieces": list(pieces)}


RELU, SIGN = curve([], ["0", "1"]), curve(["-1"], ["1"])
SQUARE, JUMP = curve(["0", "0", "1"], ["0", "0", "1"]), curve(["0", "1"], ["1", "1"])


def chain(*steps, margin=False):
    """The input, a sum, and then these, each as its operation and its kinds."""
    made = []
    for op, *kinds in (("input", "bounded"), ("sum", "linear"), *steps):
        step = {"op": op} if isinstance(op, str) else {"op": "act", "activation": op}
        step |= {"args": [len(made) - 1] if made else [], "kind": kinds[0]}
        made.append(step | ({"near": kinds[-1]} if margin else {}))
    return EXACT | {"margin": margin, "steps": made}


def after_tanh(op, near):
    summed = ("tanh", "final", "bounded"), ("sum", "unknown", "linear")
    return chain(*summed, (op, "unknown", near), margin=True)


FORGED = {
    "a ReLU called linear": (chain((RELU, "linear"), ("sum", "linear")), "kind", 2),
    "a ReLU called bounded": (chain((RELU, "bounded"), ("sum", "linear")), "kind", 2),
    "a ReLU under a sum": (chain((RELU, "piecewise"), ("sum", "linear")), "kind", 3),
    "a ReLU under a mean": (chain((RELU, "piecewise"), ("mean", "final")), "kind", 3),
    "a ReLU behind an affine map": (chain((RELU, "piecewise"), ("affine", "linear")), "kind", 3),
    "a ReLU in place of hardtanh": (edit(EXACT, "steps.3.activation", RELU), "kind", 3),
    "a ReLU as a second argument": (edit(EXACT, "steps.4.args", [0, 2]), "kind", 4),
    "a ReLU, near linear": (chain((RELU, "piecewise", "linear"), margin=True), "kind", 2),
    "GELU, near linear": (chain(("gelu", "final", "linear"), margin=True), "kind", 2),
    "a square called linear": (chain((SQUARE, "linear")), "kind", 2),
    "a sum called bounded": (chain(("sum", "bounded")), "kind", 2),
    "a mean called linear": (chain(("mean", "linear")), "kind", 2),
    "tanh called bounded": (chain(("tanh", "bounded")), "kind", 2),
    "a sign of a final value": (chain(("any", "final"), (SIGN, "bounded")), "kind", 3),
    "a sign after tanh": (after_tanh(SIGN, "final"), "kind", 4),
    "a jump after tanh": (after_tanh(JUMP, "final"), "kind", 4),
    "a square after tanh": (after_tanh(SQUARE, "final"), "kind", 4),
    "any function after tanh": (after_tanh("any", "final"), "kind", 4),
    "an unknown result": (chain((RELU, "piecewise"), ("sum", "unknown")), "kind", None),
    "no steps": (EXACT | {"steps": []}, "kind", None),
    "a step that cites itself": (edit(EXACT, "steps.5.args", [5]), "schema", 5),
    "a negative citation": (edit(EXACT, "steps.5.args", [-1]), "schema", 5),
    "an input of a step": (edit(EXACT, "steps.1.op", "input"), "schema", 1),
    "an unknown operation": (edit(EXACT, "steps.4.op", "max"), "schema", 4),
    "an activation that is ignored": (edit(EXACT, "steps.2.op", "affine"), "schema", 2),
    "no activation": (edit(EXACT, "steps.4.op", "act"), "schema", 4),
    "a margin left out": (NEAR | {"margin": False}, "schema", 0),
    "no near kinds": (EXACT | {"margin": True}, "schema", 0),
    "a target without a wall": (edit(EXACT, "separation.wall", "u1 - alpha"), "slope", None),
    "an old version": (EXACT | {"version": 2}, "version", None),
}


@pytest.mark.parametrize("name", FORGED)
def test_a_forged_one_is_refused(name):
    forged, code, step = FORGED[name]
    verdict = certify.check(encoded(forged), signs="exact")
    assert (verdict.code, verdict.facts.get("step")) == (code, step)


def test_there_is_a_limit_on_the_steps(monkeypatch):
    monkeypatch.setattr("certify.kernel.core.reader.STEPS", len(EXACT["steps"]) - 1)
    assert certify.check(encoded(EXACT), signs="exact").code == "limit"


def test_it_is_bound_to_its_target():
    assert certify.check(encoded(EXACT), target=GALLERY / "estar.mpl", kind="architecture")
    assert certify.check(encoded(EXACT), target=GALLERY / "weighted.mpl").code == "other-target"


def test_plain_evaluation_sees_a_hidden_relu():
    forged = FORGED["a ReLU called linear"][0]
    assert any(falsehoods(forged, Random(seed)) for seed in range(20))
    assert not any(falsehoods(honest, Random(0)) for honest in (EXACT, NEAR))


@pytest.mark.lean
def test_lean_refuses_the_forged_ones():
    answers = ask_lean(build_checker(), [encoded(forged) for forged, _, _ in FORGED.values()])
    for name, answer in zip(FORGED, answers, strict=True):
        assert answer.verdict in (("rejected",) if "ReLU" in name else ("rejected", "malformed"))


@pytest.mark.lean
@pytest.mark.slow
def test_both_checkers_have_the_same_rule_for_each_operation_and_kind():
    named = ("affine", "sum", "mean", "rectifier", "tails", "lipschitz", "any", "tanh", "gelu")
    clamp = curve([], ["0", "1"], ["1"], values="01", breakpoints="01")
    shrink = curve(["0", "1"], [], ["-1", "1"], values="00", breakpoints="01")
    made = []
    for op, before, after in product(
        (*named, RELU, SIGN, SQUARE, JUMP, clamp, shrink), KINDS, KINDS
    ):
        for margin in (False, True):
            exact = ["unknown"] * margin
            forged = chain((op, *exact, after), margin=margin)
            forged["steps"][1] |= {"op": "affine", "kind": before}
            forged["steps"][1] |= {"kind": "unknown", "near": before} if margin else {}
            made.append(encoded(forged))
    ours = [certify.check(data, signs="exact").verdict for data in made]
    assert ours == [answer.verdict for answer in ask_lean(build_checker(), made)]
    assert 0.2 < ours.count("verified") / len(ours) < 0.8
