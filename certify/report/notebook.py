"""How expressions, vectors and certificates show in notebooks, and their way to sympy."""

import html
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from flint import fmpq_poly

from certify.algebra.numbers import exact
from certify.language.expression import Expression
from certify.report.document import Row, definitions
from certify.report.formulas import Formulas
from certify.report.notation import CLASSES, SMALL, number, point, univariate
from certify.report.typeset import as_notebook_latex
from certify.support.errors import CertifyError

if TYPE_CHECKING:
    from certify.checking.thresholds import LocalVector
    from certify.generate.certificate import Certificate

_DETAIL = SMALL._replace(steps=30, rows=10)


def _aligned(rows: Iterable[Row]) -> str:
    lines = (
        f"{as_notebook_latex(label)} &{as_notebook_latex(text)} && {as_notebook_latex(note)}"
        for label, text, note in rows
    )
    return r"$\displaystyle\begin{aligned}" + " \\\\\n".join(lines) + r"\end{aligned}$"


def expression_latex(expression: Expression) -> str:
    """Its definitions, last step first, and those of its activations."""
    listings = definitions(Formulas(expression, _DETAIL), weights=True)
    return _aligned(row for listing in listings for row in listing.rows)


def expression_sympy(expression: Expression) -> Any:
    from certify.report import symbolic

    return symbolic.expression(expression)


def _polynomials(vector: "LocalVector") -> list[fmpq_poly]:
    return [fmpq_poly(list(map(exact, row))) for row in vector.coefficients.values()]


def vector_latex(vector: "LocalVector") -> str:
    values = [univariate(q, "N", _DETAIL) for q in _polynomials(vector)]
    rows = [Row(f"${name}$", f"$↦ {value}$") for name, value in zip(CLASSES, values, strict=True)]
    rule = f"for admissible $N ≥ {number(exact(vector.threshold), _DETAIL)}$"
    return _aligned([Row("$θ$", f"$= {point(map(exact, vector.theta), _DETAIL)}$", rule), *rows])


def vector_sympy(vector: "LocalVector") -> Any:
    from certify.report import symbolic

    return symbolic.column(symbolic.univariate(q.coeffs()) for q in _polynomials(vector))


def certificate_html(certificate: "Certificate") -> str:
    """The proof, or else why the certificate is not one."""
    from certify.report.explanation import explain

    try:
        return explain(certificate)._repr_html_()
    except CertifyError as error:
        return f"<p><b>Not verified: nothing is proved.</b></p><pre>{html.escape(str(error))}</pre>"
