"""`certify.explain`: verify a certificate, then show it as a proof."""

import os
from typing import TYPE_CHECKING, Any

from flint import fmpq

from certify import __version__
from certify.algebra.numbers import Number, exact
from certify.checking.check import verified
from certify.checking.expression import recover
from certify.families.paper import ALPHA_RANGE
from certify.kernel.locality import Locality
from certify.kernel.refutation import Refutation
from certify.kernel.solver import Mode
from certify.kernel.verdict import Verified
from certify.report import names
from certify.report.document import PAPER, Document, Heading, Text
from certify.report.latex import as_fragment
from certify.report.locality import LocalityReport
from certify.report.markup import article, resource
from certify.report.notation import CHOSEN, FULL, SMALL, SUMMARY, count
from certify.report.page import as_page
from certify.report.refutation import RefutationReport
from certify.report.separation import SeparationReport
from certify.report.terminal import as_text
from certify.report.view import Report, View
from certify.support.errors import InputError
from certify.support.files import StrPath, atomic
from certify.support.progress import Progress, silent

if TYPE_CHECKING:
    from certify.checking.check import CertificateLike

FORMATS = {
    ".html": "html",
    ".htm": "html",
    ".tex": "latex",
    ".txt": "text",
    ".svg": "svg",
    ".pdf": "pdf",
}
_PAGE_STEPS, _PAGE_MEMBERS = 400, 1_000
_SUMMARY_STEPS = SUMMARY._replace(rows=2)
_SUMMARY = "This is a summary of a large certificate. For more, run certify explain with {}."
_CHOICES = {
    "locality": "--step K, --cell K or --full",
    "separation": "--step K or --full",
    "refutation": "--full",
}


def format_of(path: StrPath) -> str:
    """What a file of this name is to hold."""
    suffix = os.path.splitext(path)[1].lower()
    if suffix not in FORMATS:
        raise InputError(
            f"cannot tell what to write to {path}: end it in .html, .tex, .txt, .svg or .pdf"
        )
    return FORMATS[suffix]


def _report(result: Verified) -> Report:
    given = names.from_remarks(result.remarks, len(result.proof.expression.steps))
    proof, expression = result.proof, recover(result.proof.expression, given)
    if isinstance(proof, Locality):
        return LocalityReport(proof, expression)
    if isinstance(proof, Refutation):
        return RefutationReport(proof, expression)
    return SeparationReport(proof, expression)


def _checks(result: Verified) -> Text:
    signs = result.signs
    sentences = [
        f"The checker of certify {__version__} verified the certificate, in exact arithmetic, "
        "before any of this was written."
    ]
    if result.kind != "refutation":
        lemmas = f", and on {count(signs.lemmas, 'sign lemma')} with evidence"
        lemmas *= result.kind == "locality" and signs.lemmas > 0
        sentences.append(f"Signs rest on exact bounds{lemmas}.")
    if signs.asked:
        asked = count(signs.asked, "sign claim")
        sentences.append(
            f"As a second opinion, z3 confirmed {signs.confirmed} of {asked} put to it."
        )
    sentences.append("Names of steps come from the file, and no claim depends on them.")
    return Text(" ".join([*sentences, f"Numbering follows {PAPER}."]))


class Explanation:
    """A verified certificate, as text, a page, LaTeX or a map. `certify.explain` makes one."""

    def __init__(
        self,
        result: Verified,
        full: bool = False,
        step: int | str | None = None,
        cell: int | None = None,
        alpha: fmpq | None = None,
    ) -> None:
        self.kind, self.digest = result.kind, result.digest
        self._result, self._report, self._alpha = result, _report(result), alpha
        self._full = full
        overview = FULL if full else SUMMARY if self._report.large else SMALL
        self._view = View(overview, _SUMMARY_STEPS if overview == SUMMARY else overview)
        if step is not None or cell is not None:
            self._view = self._narrowed(step, cell)

    def _narrowed(self, step: int | str | None, cell: int | None) -> View:
        report, overview = self._report, self._view.overview
        if not isinstance(report, LocalityReport | SeparationReport):
            raise InputError("a refutation has no steps or cells to choose from")
        if cell is not None and isinstance(report, SeparationReport):
            raise InputError("a separation has no cells to choose from")
        if cell is not None and cell not in range(report.trace.cells):
            raise InputError(f"there is no such cell; they are 0 to {report.trace.cells - 1}")
        return View(
            overview,
            FULL if self._full else CHOSEN,
            None if step is None else report.trace.find(str(step)),
            cell,
        )

    def _document(self, view: View) -> Document:
        blocks = [*self._report.blocks(view), Heading("What was checked"), _checks(self._result)]
        if self._report.large and not self._full:
            blocks.insert(0, Text(_SUMMARY.format(_CHOICES[self.kind])))
        return Document(self._report.title, blocks, self.digest)

    def _level(self) -> fmpq:
        return self._report.map.opening() if self._alpha is None else self._alpha

    def text(self) -> str:
        """For the terminal."""
        return as_text(self._document(self._view))

    def latex(self) -> str:
        """A fragment for an appendix, which needs amsmath and amssymb."""
        return as_fragment(self._document(self._view))

    def html(self) -> str:
        """One page that works offline."""
        # What a page folds away costs its reader nothing, so it can hold more.
        overview = self._view.overview
        view = View(overview._replace(members=_PAGE_MEMBERS), overview._replace(steps=_PAGE_STEPS))
        document = self._document(View(FULL, FULL) if self._full else view)
        on_request = FULL if self._full else SMALL._replace(steps=_PAGE_STEPS)
        return as_page(document, self._report, self._level(), on_request)

    def svg(self) -> str:
        """The cell map."""
        return self._report.map.scene(self._level()).svg()

    def pdf(self) -> bytes:
        """The cell map."""
        return self._report.map.scene(self._level()).pdf()

    def write(self, path: StrPath) -> None:
        """Write what the suffix asks for. A failure leaves an existing file as it was."""
        content = getattr(self, format_of(path))()
        with atomic(path) as file:
            file.write(content if isinstance(content, bytes) else content.encode())

    def to_sympy(self) -> dict[str, Any]:
        """What is claimed, in sympy's terms (docs/explain.md)."""
        from certify.report.symbolic import claim

        return claim(self._result.proof)

    def _repr_html_(self) -> str:
        picture = f"<figure>{self._report.map.scene(self._level()).inline()}</figure>"
        body = article(self._document(self._view), picture, anchors=False)
        return f"<style>{resource('article.css')}</style>{body}"

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        return f"<explanation of a verified {self.kind} certificate>"


def explain(
    certificate: "CertificateLike",
    *outputs: StrPath,
    full: bool = False,
    step: int | str | None = None,
    cell: int | None = None,
    alpha: Number | None = None,
    signs: Mode = "auto",
    progress: Progress = silent,
) -> Explanation:
    """Verify a certificate of any kind, and write each of `outputs` as its suffix asks.

    A large certificate is summarised unless `full` is set. `step` (a number or a name) and `cell`
    narrow the text and the LaTeX to one of each, shown whole. `alpha` is where the map is cut.
    """
    formats = set(map(format_of, outputs))
    if (step, cell) != (None, None) and formats and not formats & {"text", "latex"}:
        raise InputError("a step or a cell can be chosen only for the terminal, .txt and .tex")
    level = None if alpha is None else exact(alpha)
    if level is not None and not ALPHA_RANGE[0] < level < ALPHA_RANGE[1]:
        raise InputError("alpha must lie strictly between 1/2 and 2/3")
    explanation = Explanation(verified(certificate, signs, progress), full, step, cell, level)
    for path in outputs:
        explanation.write(path)
    return explanation
