"""One certificate for all weights, from the declarations to the explanation."""

import json
import random

import pytest

import certify
from certify.language.printing import as_text
from certify.support.errors import InputError, NoClaim
from tests import instances
from tests.samples import GALLERY, random_theta

EXAMPLE = GALLERY / "all-weights.symbolic-locality.json"
TEXT = "real a, b\nactivation σ\nagg(σ(a*agg(P) + b))"


def shape(*units, act="any"):
    layers = [{"units": count, "act": act} for count in units]
    return json.dumps({"layers": [*layers, {"units": 1, "act": "id"}]})


def random_text(rng):
    lines = ["real a, b", "activation σ, τ", "soft(x) = x + 1 if x < -1, 0 if x < 2, x otherwise"]
    names = ["1", "P"]
    factors = ["a", "b", "(a - b)", "a*b", "a^2/3", "2", "sqrt(2)", "pi*a"]
    calls = ["agg", "agg", "total", "σ", "τ", "trrelu", "sgn", "soft", "id"]
    for i in range(rng.randint(1, 4)):
        terms = (f"{rng.choice(factors)}*{name}" for name in (names[-1], rng.choice(names)))
        lines.append(f"h{i} = {rng.choice(calls)}({' - '.join(terms)} + P)")
        names.append(f"h{i}")
    return "\n".join([*lines, f"{names[-1]} + b*relu(a*P + σ(agg(P)))"])


def faults(source, rng, times):
    certificate = certify.prove(source)
    assert certify.check(certificate, against=source, kind="symbolic-locality")
    data = json.loads(bytes(certificate))
    return [f for _ in range(times) for f in instances.falsehoods(data, random_theta(rng), rng)]


@pytest.mark.parametrize("seed", range(40))
def test_instances_of_an_expression_agree_with_plain_evaluation(seed):
    rng = random.Random(seed)
    assert faults(random_text(rng), rng, 3) == []


@pytest.mark.parametrize("source", [shape(4, 4), shape(2, 2, act="id"), shape(2, act="hardtanh")])
def test_instances_of_a_shape_agree_with_plain_evaluation(source):
    assert faults(source, random.Random(0), 5) == []


def test_plain_evaluation_sees_a_hidden_relu_and_a_missing_polynomial():
    data, rng = json.loads(EXAMPLE.read_bytes()), random.Random(0)
    place = data["expression"]["activations"].index({"unknown": 0})
    relu = {"breakpoints": ["0"], "values": ["0"], "pieces": [[], ["0", "1"]]}
    data["expression"]["activations"][place] = relu
    data["polynomials"] = []
    found = {f for _ in range(9) for f in instances.falsehoods(data, random_theta(rng), rng)}
    assert {"a symbol is no constant", "a coefficient of an argument is not listed"} <= found


def test_a_shape_has_an_unknown_for_each_weight_and_each_layer_s_activation():
    roles = [unknown.role for unknown in certify.parse(shape(4, 4)).unknowns]
    assert roles == ["weight"] * (4 * 3 + 4 * 9 + 9) + ["activation"] * 2


def test_a_network_with_a_real_constant_among_its_inputs():
    layers = [{"neigh": [[1], [-2]], "act": "trrelu"}, {"neigh": [[1, 3]], "act": "id"}]
    network = json.dumps({"inputs": ["sqrt(2)*P - 1"], "layers": layers})
    assert faults(network, random.Random(0), 3) == []
    assert certify.check(certify.refute(network), against=network)


@pytest.mark.parametrize(
    "head",
    [
        "weights a, b\neventually constant σ",
        "a, b ∈ ℝ\nactivations σ",
        "Let a, b in R  # any reals\neventually constant activation σ",
        "activation σ\nfor all a,\n b \\in \\mathbb{R}",
        "real weight a\nweight b ∈ ℝ\nactivation σ, unused",
    ],
)
def test_spellings_of_a_declaration(head):
    assert certify.check(certify.prove(TEXT), against=f"{head}\n◇σ(b + a ◇P)")


def test_weights_multiply_out():
    def last(formula):
        return certify.prove(f"real a, b\nc = a - b/2\n{formula}").data["vectors"][-1]["O"]

    due = {"w0*w0": "8", "w0*w1": "-8", "w1*w1": "2"}
    assert last("(2c)^2 * agg(P)") == last("agg(P)*4*c*c") == due


@pytest.mark.parametrize(
    "other",
    [
        TEXT.replace("+ b", "+ a"),
        TEXT.replace("+ b", "+ 1"),
        TEXT.replace("+ b", "+ pi"),
        TEXT.replace("agg(σ", "agg(trrelu"),
    ],
)
def test_against_tells_an_instance_from_the_whole(other):
    assert certify.check(certify.prove(other), against=TEXT).code == "other-expression"
    assert certify.check(certify.prove(TEXT), against=other).code == "other-expression"


def test_the_text_reads_back():
    for source in (TEXT, shape(2)):
        assert certify.check(certify.prove(source), against=as_text(certify.parse(source)))


def test_the_keywords_are_free_as_names():
    assert certify.parse("real = 2\nb = agg(P)\nreal b").exact


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a*P", "`real a` declares"),
        ("σ(P)", "`activation σ` declares"),
        ("real a, 2\nP", "a list of names"),
        ("real a, a\nP", "defined already"),
        ("real P\nP", "defined already"),
        ("activation relu\nP", "defined already"),
        ("x = pi*P\nreal pi\nx", "built-in meaning"),
        ("real a\nP/a", "division by a non-constant"),
        ("real a\nsqrt(a)*P", "constants only"),
        ("real a\nclamp(P, 0, a)", "must be constants"),
        ("real a\nP/2 a", "could be"),
        ("real a\nagg(a)*P", "two non-constants"),
        ("real a\ntanh(a*P)", "irrational values"),
        ("real a\na*P2", "has one feature"),
        ('{"layers": [{"units": 1.5}]}', "whole number"),
        ('{"layers": [{"units": 2}]}', "must have one unit"),
        ('{"layers": [{"units": 1}, {"self": [[1]], "act": "id"}]}', "unknown key 'self'"),
        ("real a, b\n(a + b)^40*P", "terms in a product"),
        ("real a\na^1000000000*P", "factors in a product"),
        (shape(10**9), "5,000 unknown weights"),
        pytest.param(shape(*[2] * 12, act="id"), "terms and symbols", marks=pytest.mark.slow),
    ],
)
def test_what_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        certify.prove(text)


@pytest.mark.parametrize("source", ["real a\na*agg(relu(agg(P)))", shape(2, act="relu")])
def test_a_relu_of_a_growing_value_gets_no_certificate(source):
    with pytest.raises(NoClaim, match="applies relu to a value that grows"):
        certify.prove(source)


@pytest.mark.parametrize("text", ["real a\na*P", "activation a\na(P)"])
@pytest.mark.parametrize(
    "words",
    [
        ["eval", "--theta", "2/7,3/10,3/5", "--n", "70", "-e"],
        ["refute", "-o", "c.json", "-e"],
        ["refute", "-e", "P", "-o", "c.json", "--target", "-e"],
        ["separate", "-o", "c.json", "-e"],
        ["decide", "-e"],
        ["translate", "-e"],
        ["screen", "-e"],
        ["screen", "-e", "P", "--target", "-e"],
    ],
    ids=" ".join,
)
def test_every_other_command_refuses_an_unknown(cli, words, text, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    outcome = cli(*words, text)
    assert outcome.status == 2 and "a is an unknown" in outcome.out + outcome.err
    assert list(tmp_path.iterdir()) == []


def test_there_is_no_map_and_no_threshold(cli, tmp_path):
    at = cli("at", EXAMPLE, "--theta", "2/7,3/10,3/5")
    picture = cli("explain", EXAMPLE, "-o", tmp_path / "map.svg")
    assert (at.status, picture.status) == (3, 3) and list(tmp_path.iterdir()) == []
    assert "no N0" in at.err and "no cell map" in picture.err


def test_prove_reports_no_cells(cli, tmp_path):
    (record,) = cli("prove", "-e", "pi*bool(agg(P))", "-o", tmp_path / "c", "--json").records
    assert (record["steps"], record["polynomials"]) == (4, 4) and "cells" not in record


def test_the_explanation_has_the_user_s_names():
    text = " ".join(certify.explain(certify.prove(TEXT)).text().split())
    assert "for all real weights a, b, for all eventually constant activations σ" in text
    assert "p₁ (u1 + 1)·a" in text and "(2*N*alpha)·c₆(O)" in text


@pytest.mark.parametrize("source", ["real N, alpha; N*agg(P) + alpha", "pi", shape(2)])
def test_each_format_shows_it_with_or_without_polynomials(source):
    explanation = certify.explain(certificate := certify.prove(source))
    for text in (explanation.text(), explanation.html(), explanation.latex()):
        assert ("there are none" in text) == (certificate.data["polynomials"] == [])


def test_no_name_in_the_remarks_passes_for_something_else():
    data = certify.prove(TEXT).data
    data["remarks"]["unknowns"] = {"0": "N", "1": "\\input{x}", "2": "relu"}
    explanation = certify.explain(json.dumps(data).encode())
    assert "weights w₁, w₀, for all eventually constant activations σ₂" in " ".join(
        explanation.text().split()
    )
    assert "\\input" not in explanation.latex() and ".act (f 2)" in explanation.lean()


@pytest.mark.parametrize("query", ["sqrt(2)*agg(trrelu(agg(P) - 1)) > 3", "agg(P2) > pi*agg(P)"])
def test_a_query_with_real_constants_and_no_relu_is_expressible(query):
    decision = certify.decide(query)
    assert decision.verdict == "expressible"
    assert certify.check(decision.certificate, against=query)
    assert certify.check(decision.certificate, against=decision.expression)


@pytest.mark.parametrize("query", ["sqrt(2)*agg(relu(agg(P) - 1))", "pi*relu(P)", "tanh(pi*P)"])
def test_no_other_with_real_constants_is_decided(query):
    with pytest.raises(InputError, match="irrational values"):
        certify.decide(query)
