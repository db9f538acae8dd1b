import json
import math
from fractions import Fraction

import networkx
import pytest
import sympy

import certify
from certify.language.activations import SMOOTH_NAMES
from certify.report.definitions import Activations
from certify.report.detail import FULL
from tests import plain
from tests.report.reading import gallery
from tests.samples import GALLERY, RELU_LIKE, SATURATING, random_expression, workload

N, U1, U2, ALPHA, P = sympy.symbols("N u1 u2 alpha P")
AGG = sympy.Function("agg")


def test_an_expression_displays_as_mathematics():
    latex = certify.load(GALLERY / "estar.mpl")._repr_latex_()
    assert latex.startswith("$")
    assert latex.count("$") == 2
    assert r"Q &=\Diamond\mathrm{ReLU}(\mathsf{z})-\Diamond 1+4" in latex
    assert r"\mathsf{z} &=2\Diamond P-\Diamond 1+1" in latex


def test_a_large_expression_displays_briefly():
    assert len(certify.parse(workload("stairs-100"))._repr_latex_()) < 5_000
    assert "a layer of 64 units" in certify.parse(workload("dense-64x2"))._repr_latex_()


def test_estar_in_sympy():
    term = certify.load(GALLERY / "estar.mpl").to_sympy()
    (relu,) = (f.func for f in term.atoms(sympy.Function) if f.func != AGG)
    assert term == AGG(relu(2 * AGG(P) - AGG(1) + 1)) - AGG(1) + 4
    assert term == certify.load(GALLERY / "estar.mpl").to_sympy()
    assert (relu.__name__, relu(-2), relu(3)) == ("ReLU", 0, 3)


@pytest.mark.parametrize(
    "source",
    [
        *(random_expression(seed, SATURATING + RELU_LIKE, 4) for seed in range(6)),
        workload("dense-3x2"),
    ],
    ids=range(7),
)
def test_the_sympy_term_has_the_expressions_value(source):
    """On a triangle with P = 1 everywhere, ◇ doubles and the total triples."""
    triangle = networkx.complete_graph(3)
    networkx.set_node_attributes(triangle, 1, "P")
    term = certify.parse(source).to_sympy().subs(P, 1)
    term = term.replace(AGG, lambda x: 2 * x).replace(sympy.Function("total"), lambda x: 3 * x)
    assert str(term) == str(certify.eval(source, graph=triangle)[0])


def test_an_activation_rewrites_to_its_definition():
    term = certify.parse(
        "f(x) = 2 if x < -1, x^2 if x < 3, 7 if x == 3, x otherwise\nf(P)"
    ).to_sympy()
    spelled = term.rewrite(sympy.Piecewise)
    assert isinstance(spelled, sympy.Piecewise)
    assert [spelled.subs(P, x) for x in (-2, -1, 2, 3, 4)] == [2, 1, 4, 7, 4]


def test_names_never_reach_sympy():
    term = certify.parse("exit(x) = 0 if x < 0, 1 otherwise\nS = agg(P)\nN = exit(S)\nN").to_sympy()
    assert str(term) == "sigma_0(agg(P))"


@pytest.mark.parametrize(
    "source", ["agg(" * 400 + "P" + ")" * 400, workload("dense-32x4")], ids="ab"
)
def test_a_term_too_large_for_sympy_is_refused(source):
    with pytest.raises(certify.InputError, match=r"past the limit .* sympy"):
        certify.parse(source).to_sympy()


def test_a_vector_displays_and_converts():
    (vector,) = certify.at(GALLERY / "estar-truncated.locality.json", "2/7,3/10,3/5")
    assert r"O &\mapsto-\frac{6}{5}N+2" in vector._repr_latex_()
    assert rf"N\ge {vector.threshold}" in vector._repr_latex_()
    exact = certify.eval(GALLERY / "estar-truncated.mpl", vector.theta, 700)
    assert list(map(str, vector.to_sympy().subs(N, 700))) == list(map(str, exact.values()))


def test_a_certificate_displays_its_proof_without_a_script():
    shown = certify.prove(GALLERY / "sliver.mpl")._repr_html_()
    assert all(part in shown for part in ("verified", "<math>", "<svg", '<details class="step"'))
    assert not any(part in shown for part in ("<script", " id=", "href="))


def test_a_wrong_certificate_is_not_displayed_or_converted():
    certificate = certify.prove("agg(P)")
    certificate.data["steps"][-1]["O"] = [["0", "<b>3"]]
    assert "<b>3" not in certificate._repr_html_()
    certificate.data["steps"][-1]["O"] = [["0", "3"]]
    assert certificate._repr_html_().startswith("<p><b>Not verified")
    assert "<math>" not in certificate._repr_html_()
    with pytest.raises(certify.Rejected):
        certificate.to_sympy()


def test_a_locality_certificate_converts():
    data = gallery("sliver.locality")
    claim = certify.Certificate(data).to_sympy()
    assert claim["polynomials"][0] == 10 * U1 - 3
    for cell, stated in zip(claim["cells"], data["cells"], strict=True):
        theta = dict(zip((U1, U2, ALPHA), map(Fraction, stated["point"]), strict=True))
        assert [bool(sign.subs(theta)) for sign in cell["signs"]] == [True] * len(stated["signs"])
        vector = [Fraction(str(x)) for x in cell["vector"].subs(theta | {N: 7})]
        assert [vector] == plain.stated_steps(data, stated["point"], 7)[-1]


def test_the_other_kinds_convert():
    claim = certify.explain(GALLERY / "estar.separation.json").to_sympy()
    assert claim["wall"] == U1 + U2 - ALPHA
    assert claim["positive"] == sympy.expand(2 * N * claim["wall"])
    data = gallery("estar-truncated.refutation")
    claim = certify.Certificate(data).to_sympy()
    assert json.loads(json.dumps(claim, default=str)) == {key: data[key] for key in claim}
    assert claim["graph"]["theta"][0] == sympy.Rational(3, 10)
    data = gallery("triangle.indistinguishable")
    assert certify.Certificate(data).to_sympy()["graphs"] == data["graphs"]
    assert "wall" in certify.explain(GALLERY / "clamped-layers.architecture.json").to_sympy()
    with pytest.raises(certify.InputError, match="no form in sympy"):
        certify.explain(GALLERY / "all-weights.symbolic-locality.json").to_sympy()


@pytest.mark.parametrize("name", sorted(set(SMOOTH_NAMES) - {"tanh", "erf", "elu"}))
def test_a_smooth_activations_shown_definition_has_its_values(name):
    (listing,) = Activations(certify.parse(f"{name}(P)").activations, "σ", FULL).listings()
    shown = listing.rows[0].text.removeprefix("= ")
    for old, new in (("−", "-"), ("·", "*"), ("³", "**3"), ("π", "pi")):
        shown = shown.replace(old, new)
    term = certify.parse(f"{name}(P)").to_sympy()
    for x in (-2.5, 0.75):
        due = float(certify.eval(f"{name}({x})", "2/7,2/7,4/7", 7)["O"])
        assert eval(shown, vars(math) | {"x": x}) == pytest.approx(due)
        assert float(term.subs(P, x)) == pytest.approx(due)


def test_real_constants_keep_the_brackets_that_they_need():
    latex = certify.parse("agg(pi/(1 + sqrt(3)) * (P - 1))")._repr_latex_()
    assert r"\Diamond((\pi/(1+\mathrm{sqrt}(3)))\cdot(P-1))" in latex
