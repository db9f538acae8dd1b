import json
import re
from fractions import Fraction

import pytest

import certify
from tests import plain
from tests.report import reading
from tests.report.reading import gallery, proved
from tests.samples import GALLERY, MARKERS, RELU_LIKE, SATURATING, random_expression

LOCAL = sorted(path.name.removesuffix(".json") for path in GALLERY.glob("*.locality.json"))
THETA = ("2/7", "3/10", "3/5")


def text_of(name, **options):
    return certify.explain(GALLERY / f"{name}.json", signs="exact", **options).text()


def words(text):
    return " ".join(text.split())


def assert_shows_the_certificate(data):
    """Every step's vector on every cell, read from the trace, is the one that was verified."""
    text = certify.explain(json.dumps(data).encode(), full=True, signs="exact").text()
    shown = reading.vectors(text, len(data["cells"]))
    assert len(shown) == len(data["steps"])
    for number, cell in list(enumerate(data["cells"]))[:: 1 + len(data["cells"]) // 12]:
        stated = plain.stated_steps(data, cell["point"], 1009)
        for step, units in zip(shown, stated, strict=True):
            by_class = [list(x) if len(x) > 1 else x[0] for x in zip(*units, strict=True)]
            assert list(reading.value(step[number], cell["point"], 1009)) == by_class
    members = re.findall(r"^  p[₀-₉]+ += (.*(?:\n {4,}.*)*)", text, re.MULTILINE)
    listed = data["polynomials"] + data["auxiliary"]
    assert [reading.value(words(p), THETA, 0) for p in members] == [
        plain.polynomial_at(p, THETA) for p in listed
    ]


@pytest.mark.parametrize("name", LOCAL)
def test_the_gallery_is_shown_as_it_is(name):
    assert_shows_the_certificate(gallery(name))


@pytest.mark.parametrize("name", ["fan-3", "tower-2", "chain-7", "dense-6x2"])
def test_workloads_are_shown_as_they_are(name):
    assert_shows_the_certificate(json.loads(proved(name)))


@pytest.mark.parametrize("seed", range(6))
def test_random_certificates_are_shown_as_they_are(seed):
    assert_shows_the_certificate(certify.prove(random_expression(seed, size=5)).data)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("named", [True, False])
def test_the_formulas_of_the_claim_are_the_expression(seed, named):
    source = random_expression(seed, SATURATING[:-1] + RELU_LIKE * (seed == 3), size=4)
    data = certify.refute(source).data
    data["remarks"] = data["remarks"] if named else {}
    shown = reading.as_input(certify.explain(json.dumps(data).encode(), full=True).text())
    assert certify.eval(shown, THETA, 70) == certify.eval(source, THETA, 70)


def test_a_cell_without_a_point_is_not_said_to_hold_one():
    data = gallery("sliver.locality")
    data["cells"][3]["point"] = None
    text = words(certify.explain(json.dumps(data).encode()).text())
    assert "9 cells (1 possibly empty)" in text
    assert re.search("cell 3 [^c]* not known to be non-empty cell 4", text)


def test_the_literal_construction_is_named():
    claim = "follows the construction of Lemma 8.1 to the letter"
    assert claim in certify.explain(certify.prove("trrelu(agg(P))", literal=True)).text()
    assert claim not in certify.explain(certify.prove("trrelu(agg(P))")).text()


@pytest.mark.parametrize(
    "source",
    [
        GALLERY / "relu-but-local.mpl",
        "trrelu(total(P))",
        json.dumps({"layers": [{"neigh": [[1]], "total": [[1]], "act": "trrelu"}]}),
        json.dumps({"layers": [{"self": [[1]], "act": "abs"}]}),
    ],
    ids=["relu", "total", "layer-total", "layer-abs"],
)
def test_the_papers_construction_is_not_named_beyond_its_language(source, cli):
    explanation = certify.explain(certify.prove(source, literal=True), signs="exact")
    forms = explanation.text(), explanation.latex(), explanation.html(), explanation._repr_html_()
    for text in map(words, forms):
        assert " does not cover this expression" in text
        assert not re.search("construction|to the letter|paper's", text)
    assert "to the letter" not in words(cli("prove", "--help").out)


def test_a_target_that_equals_estar_is_not_said_to_differ_from_it():
    target = "agg(relu(2*agg(P) - agg(1) + 1) - 1) + 4"
    explanation = certify.explain(certify.refute("trrelu(agg(P))", target=target))
    assert words(explanation.text()).count("E⋆") == 1
    assert "The target is not E⋆ as Section 3 writes it" in explanation.text()
    assert explanation.latex().count(r"\star") == explanation.html().count("⋆") == 1


def test_lemma_5_1_is_not_said_to_cover_the_sum_over_all_nodes():
    assert "(Lemma 5.1)" in words(certify.explain(certify.refute("agg(P)")).text())
    assert "(Lemma 5.1, whose proof" in words(certify.explain(certify.refute("total(P)")).text())


@pytest.mark.parametrize("path", sorted(GALLERY.glob("*.refutation.json")), ids=lambda p: p.name)
def test_a_refutations_tables_hold_the_exact_values(path):
    data, text = gallery(path.stem), certify.explain(path, full=True).text()
    witnesses = [data["graph"], data["pair"]["minus"], data["pair"]["plus"]]
    tables = text.split("verdicts\n")[1:]
    for witness, table in zip(witnesses, tables, strict=True):
        assert f"= ({', '.join(witness['theta'])})" in text
        rows = [row.replace("−", "-").split() for row in table.split("\n\n")[0].split("\n")]
        assert [row[0] for row in rows if "(witness)" in row] == [witness["n"]]
        assert len(rows) >= 5
        for n, ours, theirs, verdicts, *_ in rows:
            assert int(n) % plain.period(witness["theta"]) == 0
            exact = [
                plain.on_family(data[e], witness["theta"], n)[0] for e in ("expression", "target")
            ]
            assert [Fraction(ours), Fraction(theirs)] == exact
            assert (verdicts == "agree") == ((exact[0] > 0) == (exact[1] > 0))


def test_long_values_are_also_rounded():
    certificate = certify.refute("-2/3 - 1e-40")
    assert re.search(r"\n +[0-9]+ +≈ −0.666667 ", certify.explain(certificate).text())
    assert "≈ −0.666667, rejects" in certify.explain(certificate, full=True).text()


def test_a_refutation_says_whether_its_target_is_estar():
    assert "not Boolean equivalent to E⋆" in text_of("estar-truncated.refutation")
    other = certify.refute("trrelu(agg(P) - 3)", target=GALLERY / "weighted.mpl")
    text = certify.explain(other).text()
    assert "not Boolean equivalent to F " in text
    assert text.count("E⋆") == text.count("The target is not E⋆") == 1


def test_a_separations_vectors_go_by_the_side_of_the_wall():
    source = MARKERS + "bool(agg(relu(z)) - agg(1) + 4)"
    text = words(certify.explain(certify.separate(source)).text())
    assert re.search(r"\(1, [^)]*\) where g > 0 \(0, [^)]*\) where g < 0 exact", text)


def test_a_large_certificate_gets_a_summary_and_detail_on_request():
    certificate = proved("stairs-20")
    data = json.loads(certificate)
    summary = certify.explain(certificate).text()
    assert "This is a summary" in summary
    assert summary.count("\n") < 250
    assert f"and {len(data['cells']) - 4} more cells" in summary
    assert f"Of steps 0–{len(data['steps']) - 1}, all verified" in summary

    one = certify.explain(certificate, step="x10", cell=17).text()
    step = next(int(i) for i, name in data["remarks"]["names"].items() if name == "x10")
    point = data["cells"][17]["point"]
    ((shown,),) = ([vector[17]] for vector in reading.vectors(one, len(data["cells"])))
    assert [list(reading.value(shown, point, 7))] == plain.stated_steps(data, point, 7)[step]
    assert one == certify.explain(certificate, step=step, cell=17).text()


def test_what_is_left_out_is_counted():
    certificate = proved("chain-40")
    summary = certify.explain(certificate, signs="exact").text()
    assert re.search(r"⟨[0-9,]+ more terms⟩", summary)
    assert len(summary) < 30_000
    whole = certify.explain(certificate, signs="exact", full=True).text()
    assert not re.search("more|digits|summary", whole)


def test_a_number_of_5000_digits():
    digits = "12345" + "7" * 4990 + "67891"
    certificate = certify.prove(f"{digits}*agg(P)")
    assert "12345[4990 digits]67891◇P" in certify.explain(certificate).text()
    assert f"{digits}◇P" in certify.explain(certificate, full=True).text()


@pytest.mark.slow
def test_deep_expressions_need_no_recursion():
    explanation = certify.explain(certify.prove("trrelu(" * 3000 + "P" + ")" * 3000), full=True)
    assert explanation.text().count("  have ") == 3001
    assert explanation.html().count('<details class="step"') == 3001
