"""An equivalence's derivation as it is written: its lemmas are true, and its cases add up."""

import random
import re
from functools import cache

import networkx
import pytest
import sympy

import certify
from tests.report.reading import gallery, with_remarks
from tests.samples import GALLERY

SOURCES = {
    "window": GALLERY / "some-majority.equivalence.json",
    "bound": GALLERY / "excess-degree.equivalence.json",
    "features": "total(relu(agg(P1) - 1) - relu(1 - agg(P1))) + relu(P2 - 2*P1)"
    " - abs(agg(P2) - 3/2)",
}
AS_TYPED = str.maketrans("₀₁₂₃₄₅₆₇₈₉−·", "0123456789-*")


@cache
def full_text(name):
    source = SOURCES[name]
    certificate = certify.decide(source).certificate if isinstance(source, str) else source
    text = certify.explain(certificate, full=True).text().translate(AS_TYPED)
    return re.sub(r"(\([0-9]+/[0-9]+\))(?=[\w◇\[])", r"\1*", text)


def section(text, start, end):
    return text[text.index(f"\n{start}\n") : text.index(f"\n{end}\n")]


@pytest.mark.parametrize("name", SOURCES)
def test_every_written_lemma_holds_at_every_node_of_random_graphs(name):
    text = full_text(name)
    atoms = re.findall(r"^  (a[0-9]+ += .*)", section(text, "The atoms", "Proof"), re.MULTILINE)
    rows = section(text, "Proof", "The cases of the arithmetic")
    rows = re.sub(r"\n {6,}(?! |from|by)", " ", rows)  # A long lemma goes on in the next line.
    lemmas = re.findall(r"^  \([0-9(), ]+\)  +(.*?)(?:   .*)?$", rows, re.MULTILINE)
    assert len(lemmas) >= 5
    rng = random.Random(0)
    graph = networkx.disjoint_union_all(networkx.gnp_random_graph(7, p / 9, p) for p in range(10))
    for node in graph:
        graph.nodes[node].update(P=rng.randint(0, 1), P2=rng.randint(0, 1))
    for lemma in lemmas:
        query = "\n".join([*atoms, lemma.replace(" = ", " == ")])
        assert all(value > 0 for value in certify.eval(query, graph=graph).values()), lemma


def difference(inequality):
    """The greater side less the smaller, with a symbol for each atom."""
    left, sign, right = re.split(" ([<>≤≥]) ", inequality)
    atom = r"(?:◇|total\()*(?:a[0-9]+|P[0-9]*)\)*|(?:◇|total\()+1\)*"
    named = (re.sub(atom, lambda m: "*x" + m[0].encode().hex(), side) for side in (left, right))
    first, second = (sympy.sympify(re.sub(r"(^|[ *])\*", r"\1", side)) for side in named)
    return first - second if sign in ">≥" else second - first


@pytest.mark.parametrize("name", SOURCES)
def test_every_written_contradiction_adds_up(name):
    cases = " ".join(
        section(full_text(name), "The cases of the arithmetic", "What was checked").split()
    )
    term = r"(\([0-9/]+\)\*|[0-9]*)\[([^\]]*)\]"
    sums = re.findall(rf"((?:{term}(?: \+ )?)+) gives (\S+) ([>≥]) 0", cases)
    assert len(sums) == cases.count(" gives ") > 10
    for terms, *_, total, sign in sums:
        found = re.findall(term, terms)
        added = sum(sympy.sympify(c.rstrip("*") or 1) * difference(fact) for c, fact in found)
        assert sympy.expand(added) == sympy.Rational(total)
        assert added < 0 or (sign == ">" and bool(re.search("[<>]", terms)))


def test_cases_are_shown_on_request_and_on_the_page():
    explanation = certify.explain(SOURCES["window"])
    assert " gives " not in explanation.text()
    assert "The cases of the arithmetic are not shown" in explanation.text()
    lemmas = gallery("some-majority.equivalence")["lemmas"]
    closed = [sum(e["rule"] == "combine" for e in lemma.get("evidence", [])) for lemma in lemmas]
    assert explanation.html().count(" gives <math>") == sum(closed)
    assert certify.explain(SOURCES["window"], step=4).text().count(" gives ") == closed[4]
    with pytest.raises(certify.InputError, match="no such lemma; they are 0 to 11"):
        certify.explain(SOURCES["window"], step=12)


def test_atoms_do_not_take_a_letter_that_a_step_has():
    text = certify.explain(with_remarks("some-majority.equivalence", {"names": {"5": "a4"}})).text()
    assert "z₄" in text
    assert "a₄" not in text
