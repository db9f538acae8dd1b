"""How expressions, vectors and certificates show in notebooks."""

from collections.abc import Iterable
from html import escape
from typing import TYPE_CHECKING

from flint import fmpq_poly

from certify.algebra.numbers import exact
from certify.language.expression import Expression
from certify.report.definitions import Definitions
from certify.report.detail import SMALL
from certify.report.document import Listing, Row
from certify.report.formats.latex import as_notebook_latex
from certify.report.math import relation
from certify.report.notation import THETA, N, class_symbol, number, point, say, univariate
from certify.support.errors import CertifyError

if TYPE_CHECKING:
    from certify.checking.read_off import LocalVector
    from certify.generate.certificate import Certificate

_DETAIL = SMALL._replace(steps=30, rows=10)


def _aligned(rows: Iterable[Row]) -> str:
    lines = (
        f"{as_notebook_latex(label)} &{as_notebook_latex(text)} && {as_notebook_latex(note)}"
        for label, text, note in rows
    )
    return r"$\displaystyle\begin{aligned}" + " \\\\\n".join(lines) + r"\end{aligned}$"


def expression_latex(expression: Expression) -> str:
    """Its definitions, and those of its activations."""
    blocks = Definitions(expression, _DETAIL).given("expression")
    return _aligned(row for block in blocks if isinstance(block, Listing) for row in block.rows)


def vector_latex(vector: "LocalVector") -> str:
    rule = say("for admissible {N ≥ least}", least=number(exact(vector.threshold), _DETAIL))
    rows = [Row(THETA, relation("=", point(map(exact, vector.theta), _DETAIL)), rule)]
    for name, coefficients in vector.coefficients.items():
        q = fmpq_poly(list(map(exact, coefficients)))
        rows.append(Row(class_symbol(name), relation("↦", univariate(q, N, _DETAIL))))
    return _aligned(rows)


def certificate_html(certificate: "Certificate") -> str:
    """The proof, or else why the certificate is not one."""
    from certify.report.explanation import explain

    try:
        return explain(certificate)._repr_html_()
    except CertifyError as error:
        return f"<p><b>Not verified: nothing is proved.</b></p><pre>{escape(str(error))}</pre>"
