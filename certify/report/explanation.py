"""`certify.explain`: verify a certificate, then show it as a proof."""

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from flint import fmpq

from certify import __version__
from certify.algebra.numbers import Number, exact
from certify.checking.check import check, content
from certify.checking.verdict import Mode, Verdict
from certify.report.detail import CHOSEN, FULL, SMALL, SUMMARY, Selection
from certify.report.document import Block, Document, Heading, Listing, Paragraph, Row
from certify.report.formats.latex import BIBTEX, as_fragment
from certify.report.formats.terminal import as_text
from certify.report.kinds import report_on
from certify.report.math import Verbatim
from certify.report.notation import say
from certify.support.errors import InputError
from certify.support.files import StrPath
from certify.support.outputs import all_or_nothing, atomic
from certify.support.progress import Progress, silent

if TYPE_CHECKING:
    from certify.checking.check import CertificateLike
    from certify.inputs import Source

_NOTATION = (
    "An expression has a value at each node, and accepts the node if that is above 0. {P} (or "
    "{P₁, P₂} and so on) is a node's Boolean feature, and {◇e} is the sum of {e} over its "
    "neighbours. "
)
_PAPER = "Terms and cited results are those of “The Boolean Power of ReLU” (arXiv 2608.12617)."
_PAGE_STEPS, _PAGE_MEMBERS = 400, 1_000
_SUMMARY = "This is a summary of a large certificate. For more, run certify explain with {}."


class Explanation:
    """A verified certificate, as text, a page, LaTeX or a picture. `certify.explain` makes one.

    A format that needs a library loads it when it is asked for.
    """

    def __init__(
        self,
        result: Verdict,
        data: bytes,
        full: bool,
        step: int | str | None,
        cell: int | None,
        alpha: fmpq | None,
    ) -> None:
        self.kind, self.digest = str(result.require().kind), str(result.digest)
        self._result, self._data, self._full, self._alpha = result, data, full, alpha
        self._report = report = report_on(result.claim)
        if alpha is not None:
            self._check_alpha(alpha)
        if cell is not None:
            report.check_cell(cell)
        overview = FULL if full else SUMMARY if report.large else SMALL
        if step is None and cell is None:
            detail = SUMMARY._replace(rows=2) if overview == SUMMARY else overview
        else:
            detail = FULL if full else CHOSEN
        number = None if step is None else report.step_number(str(step))
        self._selection = Selection(overview, detail, number, cell)

    def _check_alpha(self, alpha: fmpq) -> None:
        if self._report.map is None:
            raise InputError("this certificate has no map, and so no alpha to choose")
        low, high = self._report.map.window.ranges[2]
        if not low < alpha < high:
            raise InputError(f"alpha must lie strictly between {low} and {high}")

    def _document(self, selection: Selection) -> Document:
        report = self._report
        blocks: list[Block] = [Paragraph(say(_NOTATION * report.has_steps + _PAPER))]
        if notes := self._result.notes:  # Such as which feature has which name.
            blocks.append(Paragraph("The file has these remarks, which nobody has checked:"))
            blocks.append(Listing([Row("", Verbatim(note)) for note in notes]))
        blocks += *report.blocks(selection), Heading("What was checked"), self._checks()
        if report.large and not self._full:
            blocks.insert(0, Paragraph(_SUMMARY.format(report.options)))
        return Document(report.title, blocks, self.digest)

    def _checks(self) -> Paragraph:
        result = self._result
        sentences = [
            f"The checker of certify {__version__} verified the certificate, "
            f"{self._report.arithmetic}, before any of this was written.",
            self._report.signs,
        ]
        if result.signs and result.signs.asked:
            sentences.append(f"As a second opinion, {result.signs.opinion}.")
        if self._report.has_steps:
            sentences.append("Names of steps come from the file, and no claim depends on them.")
        return Paragraph(" ".join(filter(None, sentences)))

    def text(self) -> str:
        """For the terminal."""
        return as_text(self._document(self._selection))

    def latex(self) -> str:
        """A fragment for an appendix, which needs amsmath and amssymb."""
        return as_fragment(self._document(self._selection))

    def bibtex(self) -> str:
        """The entry that the fragment cites."""
        return BIBTEX

    def html(self) -> str:
        """One page that works offline."""
        from certify.report.formats.html import as_page

        if self._full:
            return as_page(self._document(Selection(FULL, FULL)), self._alpha, FULL)
        # What a page folds away costs its reader nothing, so it can hold more.
        overview = self._selection.overview
        steps = overview._replace(steps=_PAGE_STEPS)
        held = Selection(overview._replace(members=_PAGE_MEMBERS), steps, folds=True)
        return as_page(self._document(held), self._alpha, SMALL._replace(steps=_PAGE_STEPS))

    def svg(self) -> str:
        """The map, or the certificate's graphs."""
        from certify.report.formats.markup import as_svg

        return as_svg(self._report.picture(self._alpha))

    def pdf(self) -> bytes:
        """The same picture."""
        from certify.report.formats.pdf import as_pdf

        return as_pdf(self._report.picture(self._alpha))

    def lean(self) -> str:
        """A theorem of Lean with its proof (docs/lean.md)."""
        from certify.theorems.statements import lean_file

        return lean_file(self._result, self._data)

    def write(self, path: StrPath) -> None:
        """Write what the suffix asks for. A failure leaves an existing file as it was."""
        made = format_of(path)(self)
        with atomic(path) as file:
            file.write(made if isinstance(made, bytes) else made.encode())

    def to_sympy(self) -> dict[str, Any]:
        """What is claimed, in the symbols `N`, `u1`, `u2` and `alpha`. The keys depend on the kind.

        Locality has `polynomials` and `cells`, each with its `signs` and its `vector`.
        A refutation has `graph`, as in `refute --json`, and a `pair` of such, `minus` and `plus`.
        A separation or an architecture has `wall`, `low`, `high`, `positive` and `negative`.
        An equivalence or an agreement has `equivalent`. An indistinguishable pair has `graphs`,
        `nodes`, `layers` and `total`. Another family adds `family`. A symbolic claim is refused.
        """
        from certify.report.formats.symbolic import claimed

        return claimed(self._result.claim)

    def _repr_html_(self) -> str:
        from certify.report.formats.html import as_notebook_html

        return as_notebook_html(self._document(self._selection), self._alpha)

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        return f"<explanation of a verified {self.kind} certificate>"


FORMATS: dict[str, Callable[[Explanation], str | bytes]] = {
    ".html": Explanation.html,
    ".htm": Explanation.html,
    ".tex": Explanation.latex,
    ".bib": Explanation.bibtex,
    ".txt": Explanation.text,
    ".svg": Explanation.svg,
    ".pdf": Explanation.pdf,
    ".lean": Explanation.lean,
}
_NARROWED = {Explanation.latex, Explanation.text}
"""These can show one step or one cell."""


def format_of(path: StrPath) -> Callable[[Explanation], str | bytes]:
    """What a file of this name is to hold."""
    suffix = os.path.splitext(path)[1].lower()
    if suffix not in FORMATS:
        *others, last = FORMATS
        raise InputError(
            f"cannot tell what to write to {path}: end it in {', '.join(others)} or {last}"
        )
    return FORMATS[suffix]


@all_or_nothing()
def explain(
    certificate: "CertificateLike",
    *outputs: StrPath,
    against: "Source | None" = None,
    target: "Source | None" = None,
    full: bool = False,
    step: int | str | None = None,
    cell: int | None = None,
    alpha: Number | None = None,
    signs: Mode = "auto",
    progress: Progress = silent,
) -> Explanation:
    """Verify a certificate of any kind, and write each of `outputs` as its suffix asks.

    With `against` or `target` it must be about that expression or query, as for `check`.
    A large certificate is summarised unless `full` is set. `step` (a number or a name) and `cell`
    narrow the text and the LaTeX to one of each, shown whole. `alpha` is where the map is cut.
    """
    formats = list(map(format_of, outputs))
    if (step, cell) != (None, None) and formats and _NARROWED.isdisjoint(formats):
        raise InputError("a step or a cell can be chosen only for the terminal, .txt and .tex")
    level = None if alpha is None else exact(alpha)
    data = content(certificate)
    verdict = check(data, against=against, target=target, signs=signs, progress=progress)
    explanation = Explanation(verdict, data, full, step, cell, level)
    for path in outputs:
        explanation.write(path)
    return explanation
