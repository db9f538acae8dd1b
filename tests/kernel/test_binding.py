"""`--against`, `--kind` and `--target`, and the digests behind them."""

import json
from hashlib import sha256

import pytest

import certify
from tests.kernel.forge import WALL, changed, encoded
from tests.mutation.bases import network
from tests.samples import GALLERY

LOCALITY, REFUTATION = GALLERY / "late.locality.json", GALLERY / "late.refutation.json"
OWN, OTHER = GALLERY / "late.mpl", GALLERY / "estar-clamped.mpl"
ESTAR = GALLERY / "estar.mpl"


@pytest.mark.parametrize(
    ("file", "options", "code"),
    [
        (LOCALITY, ["--against", OWN, "--kind", "locality"], None),
        (REFUTATION, ["--against", OWN, "--target", ESTAR, "--kind", "refutation"], None),
        (GALLERY / "estar.separation.json", ["--against", ESTAR], None),
        (LOCALITY, ["--against", OTHER], "other-expression"),
        (REFUTATION, ["--against", ESTAR], "other-expression"),
        (LOCALITY, ["--kind", "refutation"], "other-kind"),
        (REFUTATION, ["--target", OWN], "other-target"),
        (LOCALITY, ["--target", ESTAR], "other-target"),
    ],
)
def test_a_certificate_must_be_about_what_was_asked(cli, file, options, code):
    result = cli("check", file, *options, "--json")
    assert (result.status, result.records[0].get("code")) == (1 if code else 0, code)


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("bool(agg(2*P - 13/10))", True),
        ("x = -1.3 + P*2\nBOOL(◇x)", True),
        ("bool(agg(2*P - 1.3000000000000000000000001))", False),
        ("bool(agg(agg(2*P - 13/10)))", False),
        ("bool(total(2*P - 13/10))", False),
        ("bool(agg(2 - 13/10*P))", False),
        ("trrelu(agg(2*P - 13/10))", False),
        ("f(x) = 0 if x < 0, 1 otherwise\nf(agg(2*P - 13/10))", False),
    ],
)
def test_spelling_is_free_and_meaning_is_not(text, same):
    assert bool(certify.check(encoded(WALL), against=text, signs="exact")) == same


@pytest.mark.parametrize(
    ("path", "new"),
    [
        (("layers", 0, "self", 0, 0), 1 + 2**-52),
        (("layers", 1, "bias", 0), 5e-324),
        (("layers", 2, "total", 0, 1), 1 / 9),
        (("layers", 2, "act"), "bool"),
        (("inputs",), ["1 - P", "P"]),
    ],
)
def test_a_network_is_bound_to_its_last_bit(path, new):
    certificate = certify.prove(network())
    assert certify.check(certificate, against=network(), signs="exact")
    other = json.dumps(changed(json.loads(network()), path, new))
    verdict = certify.check(certificate, against=other, signs="exact")
    assert verdict.facts["code"] == "other-expression"


def test_the_digests_are_as_the_format_page_defines_them():
    def hashed(text):
        return sha256(text.encode()).hexdigest()

    def compact(value):
        return json.dumps(value, sort_keys=True, separators=(",", ":"))

    def step(op, cited=(), activation=""):
        return hashed(f"{op}|{';'.join(cited)}|{activation}||||")

    linear = step("linear", sorted([f"2 {step('P')}", f"-13/10 {step('one')}"]))
    activation = hashed(compact(WALL["expression"]["activations"][0]))
    verdict = certify.check(encoded(WALL | {"remarks": {"a": 1}}), signs="exact")
    assert verdict.digest == hashed(compact(WALL))
    assert verdict.facts["expression_digest"] == step("act", [step("agg", [linear])], activation)


def test_a_long_report_still_says_whether_the_target_is_estar():
    long = "trrelu(1 - " * 30 + "agg(P)" + ")" * 30
    verdict = certify.check(certify.refute(long, target=f"1 - 2*{long}"))
    assert "more steps" in str(verdict)
    assert "the target is not E⋆ as the paper writes it" in str(verdict)


def test_a_target_that_equals_estar_by_algebra_is_not_said_to_differ():
    target = "agg(relu(2*agg(P) - agg(1) + 1) - 1) + 4"
    verdict = certify.check(certify.refute("1", target=target))
    assert "the target is not E⋆ as the paper writes it" in verdict.report


def test_a_literal_certificate_with_relu_is_not_ascribed_to_the_paper():
    verdict = certify.check(certify.prove(GALLERY / "relu-but-local.mpl", literal=True))
    assert "every nonzero coefficient" in str(verdict) and "paper" not in str(verdict)
