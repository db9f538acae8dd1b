"""`--against`, `--kind` and `--target`, and the digests behind them."""

import json
from hashlib import sha256

import pytest
from msgspec.structs import replace

import certify
from certify.language.expression import Provenance
from certify.language.to_json import statement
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


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize(
    ("option", "found"),
    [
        ("--against", "trrelu(1/1000000000000*agg(1))"),
        ("--target", "agg(relu(2*agg(P) - agg(1) + 1)) - agg(1) + 4"),
    ],
)
def test_a_mismatch_shows_both_formulas(cli, option, found, jobs):
    shown = cli("check", REFUTATION, option, "-e", "agg(P) - 2", "--jobs", jobs).out
    assert f"expected_formula: agg(P) - 2\n  found_formula: {found}\n" in shown


def test_long_formulas_are_shortened_and_their_digests_still_differ():
    first, second = ("trrelu(2 - " * 40 + f"{k}*agg(P)" + ")" * 40 for k in (3, 5))
    verdict = certify.check(certify.prove(first), against=second, signs="exact")
    assert max(map(len, str(verdict).splitlines())) < 400 and "5*agg(P)" in str(verdict)
    assert verdict.facts["expected"] != verdict.facts["found"]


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


def refutation(kind, expression, target, graph, **fields):
    expressions = {"expression": expression, "target": target}
    stated = {key: statement(certify.parse(text)) for key, text in expressions.items()}
    head = {"format": "certify", "version": 2, "kind": kind}
    return json.dumps(head | stated | {"graph": graph, "pair": None} | fields).encode()


def as_export(text):
    return replace(certify.parse(text), provenance=Provenance(needs_an_edge=True))


@pytest.mark.parametrize("option", ["against", "target"])
@pytest.mark.parametrize("edges", [[], [[1, 2]]])
def test_balls_do_not_refute_an_export_on_a_graph_without_edges(option, edges):
    texts = {"against": "tanh(1)", "target": "agg(1)"}
    graph = {"nodes": 3, "edges": edges, "features": []}
    graph |= {"node": 0, "low": "0", "high": "1", "target": "0"}
    data = refutation("ball-refutation", *texts.values(), graph, precision=64)
    assert certify.check(data, **texts)
    verdict = certify.check(data, **{option: as_export(texts[option])})
    assert verdict.facts.get("code") == (None if edges else "other-expression")


def test_an_equivalence_claims_nothing_of_an_export_without_edges():
    file, text = GALLERY / "excess-degree.equivalence.json", "agg(relu(agg(1) - 3)) - agg(1)"
    of_the_text = certify.check(file, against=text)
    assert of_the_text and "needs_an_edge" not in of_the_text.facts
    of_an_export = certify.check(file, against=as_export(text))
    assert of_an_export and of_an_export.facts["needs_an_edge"]
    assert of_an_export.report[-1] == "for the export, the claim covers only graphs with an edge"


ON_A_NODE = {"nodes": 1, "edges": [], "features": [[0]] * 99, "node": 0}
ON_A_CLASS = {"n": "2", "theta": ["1/2", "1/2", "1/4"]}
HUB = {"branches": [], "features": [[0] * 6] * 99, "judged": "O"}


@pytest.mark.parametrize(("place", "fields"), [(ON_A_NODE, {}), (ON_A_CLASS, {"family": HUB})])
def test_many_features_do_not_push_the_claim_out_of_a_long_report(place, fields):
    long = "relu(1 + " * 25 + "P" + ")" * 25
    data = refutation("refutation", long, "P", place | {"value": "25", "target": "0"}, **fields)
    shown = str(certify.check(data))
    assert "claim: this expression is not Boolean equivalent to the target" in shown
    assert "the target is not E⋆" in shown and "P99" in shown


@pytest.mark.parametrize(
    ("name", "has_sign_claims"),
    [
        ("counting.locality", True),
        ("estar.separation", True),
        ("estar-tanh.ball-refutation", False),
    ],
)
def test_only_kinds_with_sign_claims_say_that_exact_bounds_proved_them(name, has_sign_claims):
    report = certify.check(GALLERY / f"{name}.json", signs="exact").report
    assert any("proved by exact bounds" in line for line in report) == has_sign_claims
