import random
import re
from fractions import Fraction
from xml.etree import ElementTree

import pytest
from flint import fmpq, fmpq_poly

from certify.algebra.polynomials import ALPHA, U1, U2, N
from certify.report.detail import SUMMARY
from certify.report.figures.scene import Label
from certify.report.formats.latex import as_latex
from certify.report.formats.markup import as_html, drawn
from certify.report.math import Formula, Verbatim, plain, relation
from certify.report.notation import X, class_symbol, number, polynomial, say, univariate
from tests.report import reading


@pytest.mark.parametrize(
    ("p", "latex"),
    [
        (2 * N * (U1 + U2 - ALPHA), r"2Nu_{1}+2Nu_{2}-2N\alpha"),
        (2 - 2 * N * ALPHA, r"-2N\alpha+2"),
        (-N * U1 - N + 3, "-Nu_{1}-N+3"),
        (N**12 * U2**2 * fmpq(-3, 10), r"-\frac{3}{10}N^{12}u_{2}^{2}"),
        (N * 0, "0"),
    ],
)
def test_a_polynomial_has_the_terms_of_the_certificate_in_their_order(p, latex):
    assert plain(polynomial(p)) == str(p)
    assert as_latex(polynomial(p)) == f"${latex}$"


def test_a_long_polynomial_counts_the_terms_that_it_leaves_out():
    many = polynomial(sum(N**k for k in range(1, 101)), SUMMARY)
    assert plain(many) == " + ".join([*(f"N^{k}" for k in range(100, 94, -1)), "⟨94 more terms⟩"])
    sparse = univariate(fmpq_poly([1, 0] * 8), X, SUMMARY)
    assert plain(sparse) == "x^14 + x^12 + x^10 + x^8 + x^6 + x^4 + ⟨2 more terms⟩"


def test_long_numerals_are_cut_alike_in_every_format():
    p = polynomial(N * (10**50 + 7) / 3, SUMMARY)
    assert plain(p) == "10000[41 digits]00007/3*N"
    assert as_latex(p) == r"$(\text{10000[41 digits]00007}/3)N$"
    assert "".join(ElementTree.fromstring(f"<p>{as_html(p)}</p>").itertext()).split() == [
        "(10000[41",
        "digits]00007/3)N",
    ]


def test_the_papers_symbols_in_latex():
    assert as_latex(say("{θ}, {Θ}, {𝒫}, {W}, {E⋆}", W=class_symbol("W1-"))) == (
        r"$\theta$, $\Theta$, $\mathcal{P}$, $W_{1}^{-}$, $E_{\star}$"
    )


def test_mathml_has_fractions_and_scripts():
    assert as_html(relation(polynomial(U1**2 * fmpq(3, 10)), "<", "0")) == (
        "<math><mfrac><mn>3</mn><mn>10</mn></mfrac><msubsup><mi>u</mi><mn>1</mn><mn>2</mn>"
        '</msubsup><mo form="infix">&lt;</mo><mn>0</mn></math>'
    )


def test_a_line_may_end_inside_a_long_number():
    digits = "1234567890" * 5
    shown = ElementTree.fromstring(f"<p>{as_html(number(fmpq(int(digits), 7919)))}</p>")
    assert "".join(shown.itertext()) == f"{digits}/7919"
    assert max(len("".join(math.itertext())) for math in shown.iter("math")) <= 11


def test_in_latex_only_a_number_that_fits_no_line_is_broken():
    assert as_latex(number(10**39)) == f"${10**39}$"
    assert as_latex(number(10**40)).count("allowbreak") == 4


def test_prose_stays_text():
    prose = r"<b>&\x{%#_~^}ж$"
    sentence = say("{value}", value=prose)
    assert plain(sentence) == prose
    assert ElementTree.fromstring(f"<p>{as_html(sentence)}</p>").text == prose
    assert ElementTree.fromstring(drawn([Label((0, 0), sentence)])).text == prose
    code = r"\texttt{{<U+{}>}}".format
    assert as_latex(sentence) == (
        rf"$<$b$>$\&{code('005C')}x\{{\%\#\_"
        rf"{code('007E')}\textasciicircum{{}}\}}{code('0436')}{code('0024')}"
    )


def test_our_own_formulas_are_typed_as_they_read():
    sentence = say("if {∂g/∂u1 ≥ 2·x₁³ − rest}, {name}", rest=polynomial(N * ALPHA), name="<so>")
    assert plain(sentence) == "if ∂g/∂u1 ≥ 2·x₁³ − N*alpha, <so>"
    assert as_latex(sentence[:2]) == (r"if $\partial g/\partial u_{1}\ge 2\cdot x_{1}^{3}-N\alpha$")


def test_the_papers_results_are_cited_and_a_remark_is_not():
    cite = r"\cite[{}]{{boolean-power-of-relu}}".format
    assert as_latex("By Lemma 8.1. Local (Definition 6.3), (as in Section 7).") == (
        f"By {cite('Lemma~8.1')}. Local {cite('Definition~6.3')}, (as in {cite('Section~7')})."
    )
    assert as_latex(Verbatim("Lemma 3")) == r"\texttt{Lemma 3}"


@pytest.mark.parametrize(
    ("formula", "latex"),
    [
        ("(1/2)◇²P", r"\frac{1}{2}\Diamond^{2}P"),
        ("ReLU6(1/2)", r"\mathrm{ReLU6}(\frac{1}{2})"),
        ("2(1/2)", r"2(\frac{1}{2})"),
        ("(1/2)^π", r"(\frac{1}{2}){}^{\wedge}\pi"),
        ("2·`alphabet` − `u12x`", r"2\cdot\mathsf{alphabet}-\mathsf{u12x}"),
        (f"1/{10**20}*alpha^12", rf"(1/{10**20})\alpha^{{12}}"),
        ("≈ 1.5e+30", r"\approx\mathrm{1.5e+30}"),
        ("Hub⁺", "Hub^{+}"),
    ],
)
def test_a_formula_is_set_with_its_meaning(formula, latex):
    assert as_latex(Formula(formula)) == f"${latex}$"


@pytest.mark.parametrize("seed", range(20))
def test_a_typeset_polynomial_has_the_value_of_its_text(seed):
    rng = random.Random(seed)

    def whole():
        return rng.randrange(1, 10 ** rng.choice([1, 1, 3, 20, 21, 45]))

    def monomial():
        return N ** rng.randrange(12) * U1 ** rng.randrange(2) * ALPHA ** rng.randrange(3)

    p = sum(monomial() * fmpq(rng.choice([-1, 1]) * whole(), whole()) for _ in range(6))
    code = re.sub(r"\$|\\allowbreak ?", "", as_latex(polynomial(p)))
    code = re.sub(r"\\frac\{(\d+)\}\{(\d+)\}", r"(\1/\2)", code)
    code = re.sub(r"[{}_\\ ]", "", code)
    code = re.sub(r"(?<=[\w)])(?=N|u1|alpha)", "*", code)
    theta = Fraction(2, 7), Fraction(3, 10), Fraction(3, 5)
    assert reading.value(code, theta, 11) == reading.value(str(p), theta, 11)
