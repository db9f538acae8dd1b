from xml.etree import ElementTree

import pytest
from flint import fmpq

from certify.kernel.ring import ALPHA, U1, U2, N
from certify.report.notation import SUMMARY, polynomial
from certify.report.typeset import as_html, as_latex, as_svg, plain


@pytest.mark.parametrize(
    ("p", "text", "latex"),
    [
        (2 * N * (U1 + U2 - ALPHA), "2N(u₁ + u₂ − α)", r"2N(u_{1}+u_{2}-\alpha)"),
        (2 - 2 * N * ALPHA, "2 − 2Nα", r"2-2N\alpha"),
        (-N * U1 - N + 3, "3 − N(u₁ + 1)", "3-N(u_{1}+1)"),
        (N**12 * U2**2 * fmpq(-3, 10), "−(3/10)N¹²u₂²", r"-\frac{3}{10}N^{12}u_{2}^{2}"),
        (N * (2 * U1 - fmpq(3, 5)), "N(2u₁ − 3/5)", r"N(2u_{1}-\frac{3}{5})"),
        (N * 0, "0", "0"),
    ],
)
def test_polynomials_are_written_as_in_the_paper(p, text, latex):
    assert plain(f"${polynomial(p)}$") == text
    assert as_latex(f"${polynomial(p)}$") == f"${latex}$"


def test_a_long_polynomial_counts_the_terms_that_it_leaves_out():
    *shown, rest = polynomial(sum(N**k for k in range(1, 101)), SUMMARY).split(" + ")
    assert rest == f"⟨{100 - len(shown)} more terms⟩"


def test_the_papers_symbols_in_latex():
    assert as_latex("$θ ∈ Θ$, $𝒫$, $W₁⁻$, $E⋆$, $◇P$") == (
        r"$\theta\in\Theta$, $\mathcal{P}$, $W_{1}^{-}$, $E_{\star}$, $\Diamond P$"
    )


def test_mathml_has_fractions_and_scripts():
    assert as_html("$⟮3/10⟯u₁² < 0$") == (
        "<math><mfrac><mn>3</mn><mn>10</mn></mfrac><msubsup><mi>u</mi><mn>1</mn><mn>2</mn>"
        '</msubsup><mo form="infix">&lt;</mo><mn>0</mn></math>'
    )


def test_prose_stays_text():
    prose = r"<b>&\x{%#_~^}ж"
    assert ElementTree.fromstring(f"<p>{as_html(prose)}</p>").text == prose
    assert ElementTree.fromstring(f"<p>{as_svg(prose)}</p>").text == prose
    code = r"\texttt{{<U+{}>}}".format
    assert as_latex(prose) == (
        rf"{code('003C')}b{code('003E')}\&{code('005C')}x\{{\%\#\_"
        rf"{code('007E')}{code('005E')}\}}{code('0436')}"
    )
