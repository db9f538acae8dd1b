"""What a referee asks of the LaTeX source, and of a separation's proof."""

import json
import re
from fractions import Fraction

import pytest

import certify
from tests import plain
from tests.report import reading
from tests.report.reading import CERTIFICATES
from tests.samples import GALLERY, ROOT

SEPARATIONS = [path for path in CERTIFICATES if path.name.endswith(".separation.json")]
EQUIVALENCES = sorted([*GALLERY.glob("*.equivalence.json"), *GALLERY.glob("*.agreement.json")])


def words(certificate):
    return " ".join(certify.explain(certificate, signs="exact").text().split())


@pytest.mark.parametrize("path", CERTIFICATES, ids=lambda path: path.name)
def test_each_statement_has_a_label_and_a_proof_and_the_paper_is_only_cited(path):
    source = certify.explain(path, signs="exact").latex()
    stated = re.findall(r"\\begin\{(?:theorem|lemma|proposition)\}\\label\{(.*)\}", source)
    assert stated[0].startswith("theorem:")
    assert sorted(stated) == sorted(re.findall(r"\\begin\{proof\}\[.*\\ref\{(.*)\}\]", source))
    prose = " ".join(re.sub(r"\\cite\[.*?\]|%.*", "", source).split())
    assert not re.search("(Lemma|Section|Definition|Fact|Figure|Theorem).[0-9]|the paper", prose)
    assert not re.search(r"<U\+|\\setlength", source)


@pytest.mark.parametrize("path", CERTIFICATES, ids=lambda path: path.name)
def test_on_a_page_every_link_leads_to_one_place_and_the_notation_is_explained(path):
    html = certify.explain(path, signs="exact").html()
    places = re.findall(' id="([^"]*)"', html)
    assert len(places) == len(set(places))
    assert set(re.findall('href="#([^"]*)"', html)) <= set(places)
    if "◇" in html:
        assert "over its neighbours" in html and "accepts the node if that is above 0" in html


@pytest.mark.parametrize("path", SEPARATIONS, ids=lambda path: path.name)
def test_the_round_box_lies_in_the_verified_one_and_the_wall_crosses_it(path):
    data, text = json.loads(path.read_bytes()), words(path).replace("−", "-")
    sides = re.findall(r"([0-9./]+) ≤ (?:u1|u2|alpha) ≤ ([0-9./]*[0-9])", text)
    for ends, least, greatest in zip(sides, data["low"], data["high"], strict=True):
        low, high = map(Fraction, ends)
        assert Fraction(least) <= low < high <= Fraction(greatest)
        assert "/" not in "".join(ends)
    corners = re.findall(r"g\(([0-9., ]+)\) = ([-0-9./]*[0-9])", text)
    for (corner, value), sign in zip(corners, (-1, 1), strict=True):
        assert all(x in ends for x, ends in zip(corner.split(", "), sides, strict=True))
        assert plain.polynomial_at(data["wall"], corner.split(", ")) == Fraction(value)
        assert Fraction(value) * sign > 0


def test_a_separation_leads_with_the_query_the_family_and_the_value():
    text = words(GALLERY / "imbalance.separation.json")
    order = ["Q = ◇abs(", "The family", "Q = 4*N*u1 + 4*N*u2 - 2*N*alpha - 4", "Proof of the claim"]
    assert sorted(order, key=text.index) == order


def test_of_a_comparison_the_value_that_is_compared_is_shown():
    difference = "agg(relu(agg(P) - agg(not P))) - agg(1)"
    shown = re.search(
        "have the value .*? = (.*?) where g ≠ 0", words(certify.separate(f"{difference} > 0"))
    )
    theta = ("2/7", "3/10", "3/5")
    assert reading.value(shown[1], theta, 700) == certify.eval(difference, theta, 700)["O"]


@pytest.mark.parametrize("path", SEPARATIONS + EQUIVALENCES, ids=lambda path: path.name)
def test_a_statement_introduces_the_query_and_its_parts_before_it_uses_them(path):
    text = certify.explain(path, signs="exact").text()
    claim = " ".join(text[text.index("Claim") : text.index("Boolean equivalent")].split())
    assert claim.startswith("Claim ───── Let the query Q be given by")
    names = re.findall(r"\b[hF][₀-₉]+", claim)
    assert all(claim.index(f"{name} = ") == claim.index(name) for name in names)
    assert not names or "only give names to its parts" in claim


def test_a_query_is_not_hidden_behind_its_last_comparison():
    query = "agg(relu(agg(P1) - agg(P2))) >= 2 -> agg(not P2) <= 0"
    assert not re.search(r"\b[hF][₀-₉]", words(certify.decide(query).certificate))


def test_only_a_query_in_relu_mplang_is_said_to_be():
    assert "Q is in ReLU-MPLang" in words(GALLERY / "estar.separation.json")
    assert "MPLang" not in words(GALLERY / "estar-abs.separation.json")


def test_the_theorems_that_are_named_are_proved_in_lean():
    names = re.findall(r"In Lean this is (\w+)", " ".join(map(words, SEPARATIONS)))
    pinned = (ROOT / "proofs/Beyond/Axioms.lean").read_text(encoding="utf-8")
    assert len(set(names)) >= 2
    assert all(re.search(rf"\b{name}\b", pinned) for name in names)
