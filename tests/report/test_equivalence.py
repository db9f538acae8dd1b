"""An equivalence's derivation as it is written: its lemmas are true, and its cases add up."""

import json
import random
import re
from fractions import Fraction
from functools import cache

import networkx
import pytest

import certify
from tests.report.reading import gallery, with_remarks
from tests.samples import GALLERY

ZERO_SUM = "agg(relu(agg(P) - agg(not P))) + agg(relu(agg(not P) - 2)) == 0"
SOURCES = {
    "window": GALLERY / "some-majority.equivalence.json",
    "bound": GALLERY / "excess-degree.equivalence.json",
    "agreement": GALLERY / "estar-units.agreement.json",
    "zero sum": ZERO_SUM,
    "abs": "agg(abs(agg(P) - agg(not P))) > 3",
    "features": "total(relu(agg(P1) - 1) - relu(1 - agg(P1))) + relu(P2 - 2*P1)"
    " - abs(agg(P2) - 3/2)",
}
AS_TYPED = str.maketrans("₀₁₂₃₄₅₆₇₈₉−·", "0123456789-*")


@cache
def certificate(name):
    source = SOURCES[name]
    return bytes(certify.decide(source).certificate) if isinstance(source, str) else source


@cache
def full_text(name):
    """With each row on one line, and formulas as an input has them."""
    text = certify.explain(certificate(name), full=True).text().translate(AS_TYPED)
    text = re.sub(r"\n {10,}(?=\S)(?![0-9/()]*\[)", " ", text)
    return re.sub(r"(\([0-9]+/[0-9]+\))(?=[\w◇\[])", r"\1*", text)


@cache
def graph():
    rng = random.Random(0)
    graph = networkx.disjoint_union_all(networkx.gnp_random_graph(7, p / 9, p) for p in range(10))
    for node in graph:
        graph.nodes[node].update(P=rng.randint(0, 1), P2=rng.randint(0, 1))
    return graph


def values(text, formula):
    atoms = re.findall(r"^  (a[0-9]+ += .*)", text, re.MULTILINE)
    query = "\n".join([*atoms, f"({formula.replace(' = ', ' == ')})"])
    return certify.eval(query, graph=graph())


def steps_of(text):
    return re.findall(r"^  step [0-9]+ +(.*?)(?:, by |\. )", text, re.MULTILINE)


@pytest.mark.slow
@pytest.mark.parametrize("name", SOURCES)
def test_every_written_lemma_holds_at_every_node_of_random_graphs(name):
    text = full_text(name)
    lemmas = re.findall(r"^  lemma [0-9]+ +(.*?) +by ", text, re.MULTILINE)
    assert len(lemmas) == len(certify.check(certificate(name)).claim.lemmas)
    for lemma in lemmas:
        assert min(values(text, lemma).values()) > 0, lemma


@pytest.mark.parametrize("name", SOURCES)
def test_every_written_step_holds_there_too(name):
    text, claim = full_text(name), certify.check(certificate(name)).claim
    *steps, last = steps_of(text)
    assert 0 < len(steps) <= len(claim.lemmas) // 4
    for step in steps:
        statement, *premises = re.split(
            ", since each neighbour has |, since all have |, and ", step
        )
        assert min(values(text, statement).values()) > 0, step
        for premise in premises:
            assert all(x > 0 or not graph()[v] for v, x in values(text, premise).items()), step
    sides = re.fullmatch("Q = (.*) is positive exactly where F = (.*) is", last).groups()
    for side, expression in zip(sides, (claim.expression, claim.equivalent), strict=True):
        assert values(text, side) == certify.eval(expression, graph=graph())


def test_a_rewriting_is_solved_for_the_activation_that_goes():
    text = " ".join(certify.explain(SOURCES["bound"]).text().split())
    assert "step 1 ReLU(◇1 − 3) = ◇1 − clamp(◇1, 0, 3), by ◇1 ≥ 0, the pieces of ReLU(x)" in text


def test_a_step_names_the_pieces_of_an_activation_inside_another():
    found = certify.decide("max(◇P, ◇◇P) > 2◇1").certificate
    last = " ".join(certify.explain(found).text().split()).partition("positive exactly where")[2]
    assert re.search(r"by [^.]*the pieces of [^.]*ReLU\(x\)", last)


def test_a_formula_is_shown_with_its_comparisons_and_its_names_come_first():
    found = certify.compare("features Red; ◇≥2 Red ∧ ◇≥2 ¬Red → ◇≥4 ⊤", "1").certificate
    text = " ".join(certify.explain(found).text().split())
    assert re.search("P1 is Red.*Claim.*Q is, in .*agg\\(P\\) >= 2\\) and", text)


@pytest.mark.parametrize("name", SOURCES)
def test_the_last_step_rests_on_all_the_others(name):
    rows = re.findall(r"^  step ([0-9]+) +(.*)", full_text(name), re.MULTILINE)
    cited = [(int(k), int(j)) for k, row in rows for j in re.findall("step ([0-9]+)", row)]
    assert all(j < k for k, j in cited)
    assert {j for _, j in cited} == set(range(1, len(rows)))


@pytest.mark.slow
@pytest.mark.parametrize("name", ["window", "bound", "features"])
def test_every_written_contradiction_adds_up(name):
    cases = " ".join(full_text(name).split())
    term = r"(\([0-9/]+\)\*|[0-9]*)\[([^\]]*)\]"
    sums = re.findall(rf"((?:{term}(?: \+ )?)+) gives (\S+) ([>≥]) 0", cases)
    assert len(sums) == cases.count(" gives ") > 10
    for terms, *_, total, sign in sums:
        added = []
        for factor, fact in re.findall(term, terms):
            left, relation, right = re.split(" ([<>≤≥]) ", fact)
            greater, less = (left, right) if relation in ">≥" else (right, left)
            added.append(f"{factor.rstrip('*') or 1}*(({greater}) - ({less}))")
        assert set(values(full_text(name), " + ".join(added)).values()) == {Fraction(total)}
        assert Fraction(total) < 0 or (sign == ">" and bool(re.search("[<>]", terms)))


def test_lemmas_are_shown_on_request_and_on_the_page():
    explanation = certify.explain(SOURCES["window"])
    assert not re.search(r"lemma [0-9]|\] gives", explanation.text() + explanation.latex())
    assert "The certificate's 11 lemmas" in explanation.text()
    lemmas = gallery("some-majority.equivalence")["lemmas"]
    closed = [sum(e["rule"] == "combine" for e in lemma.get("evidence", [])) for lemma in lemmas]
    assert explanation.html().count(" gives <math>") == sum(closed)
    one = " ".join(certify.explain(SOURCES["window"], step=4).text().split())
    assert one.count("] gives ") == closed[4]
    with pytest.raises(certify.InputError, match="no such lemma; they are 0 to 10"):
        certify.explain(SOURCES["window"], step=11)


def test_atoms_are_numbered_without_gaps_by_a_letter_that_no_step_has():
    assert re.findall(r"^  a([0-9]+) ", full_text("zero sum"), re.MULTILINE)[:3] == ["1", "2", "3"]
    text = certify.explain(with_remarks("some-majority.equivalence", {"names": {"5": "a1"}})).text()
    assert "z₁" in text
    assert "a₁" not in text


def test_what_no_written_step_uses_is_not_defined():
    data = gallery("excess-degree.equivalence")
    trrelu = {"breakpoints": ["0", "1"], "values": ["0", "1"], "pieces": [[], ["0", "1"], ["1"]]}
    argument = [["7", k] for k in range(len(data["atoms"]))]
    data["atoms"].append({"op": "act", "activation": len(data["activations"]), "arg": argument})
    data["activations"].append(trrelu)
    explanation = certify.explain(json.dumps(data).encode())
    assert not re.search("TrReLU|abbreviations", explanation.text() + explanation.latex())


@pytest.mark.parametrize("name", SOURCES)
def test_the_steps_use_just_the_abbreviations_that_they_define(name):
    text = certify.explain(certificate(name)).text()
    definition = re.compile(r"^  (a[₀-₉]+) += ", re.MULTILINE)
    assert set(definition.findall(text)) == set(re.findall("a[₀-₉]+", definition.sub("", text)))
