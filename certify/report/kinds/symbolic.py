"""A symbolic locality certificate in words: Lemma 8.1 for all weights, step by step."""

from collections.abc import Iterator
from itertools import islice
from typing import NoReturn

from flint import fmpq

from certify.checking.claims import Combination, SymbolicClaim
from certify.families.paper import PAPER
from certify.language.activations import is_factor
from certify.language.expression import activation_of
from certify.report.detail import FULL, SMALL, Detail, Selection
from certify.report.document import CLAIM, PROOF, Block, Heading, Listing, Paragraph, Row, left_out
from certify.report.kinds.induction import InductionReport
from certify.report.math import Formula, Sentence, applied, bracketed
from certify.report.notation import class_symbol, combination, indexed, listed, polynomial, say
from certify.support.errors import NoClaim

_CLAIM = (
    "Then {name} is asymptotically local (Definition 6.3){for_all}. "
    "On each cell of {Θ}, for all large admissible {N} and with 0 for any feature but {P}, it is:"
)
_SYMBOLS = (
    "The symbol {c_k(X)} is a constant of the cell: what the activation of step k leaves on the "
    "class X, beside its linear part if it has one. That is the value in one of its two tails, "
    "or else at its argument's constant term."
)
_WALLS = (
    "These are the coefficients of the powers of {N} in the activations' arguments. Fix the "
    "weights and activations. Then each symbol has finitely many values, and {𝒫} consists of the "
    "nonzero polynomials that result. Which they are depends on what was fixed, so there is no "
    "map of the cells, and no threshold for {N}."
)


class SymbolicReport(InductionReport):
    title = "Asymptotic locality, with symbols"
    signs = "No sign had to be decided."

    def __init__(self, claim: SymbolicClaim) -> None:
        super().__init__(claim.expression, PAPER)
        self.claim, self.large = claim, len(claim.vectors) > SMALL.steps
        self.activations = self.definitions(FULL).activations

    def blocks(self, selection: Selection) -> Iterator[Block]:
        detail, polynomials = selection.overview, self.claim.polynomials
        definitions, most = self.definitions(detail), detail.units
        for_all: list[Sentence] = []
        for role, kind in (("weight", "real"), ("activation", "eventually constant")):
            if unknowns := [used for used in self.expression.unknowns if used.role == role]:
                names = listed(map(self.activations.symbol, unknowns), len(unknowns), most, role)
                for_all += f", for all {kind} {role}s ", names
        yield CLAIM
        yield from definitions.given("expression", weights=False)
        yield Paragraph(say(_CLAIM, name=definitions.result, for_all=tuple(for_all)))
        yield Listing(self._rows(-1, detail))
        yield Paragraph(say(_SYMBOLS))
        yield Heading("The cylindrical polynomials")
        yield Paragraph(say(_WALLS))
        shown = enumerate(polynomials[: detail.members], 1)
        rows = [Row(indexed("p", k), self._formula(p, detail)) for k, p in shown]
        rows += left_out(len(polynomials), detail.members, "polynomial")
        yield Listing(rows) if rows else Paragraph("Here there are none, as no argument grows.")
        yield PROOF
        yield from self.induction(selection, "cell", "local")

    def _symbol(self, text: str) -> Formula:
        number, _, name = text[1:].rstrip(")").partition("(")
        if name:
            return applied(indexed("c", int(number)), class_symbol(name))
        return self.activations.symbol(self.activations.distinct[int(number)])

    def _formula(self, entry: Combination, detail: Detail) -> Formula:
        if entry.keys() == {()}:
            return polynomial(entry[()], detail)
        summands = []
        for symbols, p in islice(entry.items(), detail.terms):
            size = p.leading_coefficient() if p.is_constant() else fmpq(1)
            factors = list(map(self._symbol, reversed(symbols)))
            if not p.is_constant():
                factors.insert(0, bracketed(polynomial(p, detail)))
            summands.append((size, "·".join(factors) or None))
        return combination(summands, len(entry), detail)

    def _rows(self, step: int, detail: Detail) -> list[Row]:
        entries = zip(self.classes, self.claim.vectors[step], strict=True)
        return [Row(name, self._formula(entry, detail)) for name, entry in entries]

    def case(self, step: int) -> str:
        if is_factor(sigma := activation_of(self.expression.steps[step])):
            return "Lemma 8.1, linear case"
        if sigma and not sigma.eventually_constant:
            return "beyond Lemma 8.1: parallel tails, or an argument that does not grow"
        return super().case(step)

    def is_local(self, step: int) -> bool:
        return True

    def reasons(self, step: int, selection: Selection) -> list[Row]:
        return self._rows(step, selection.detail)

    def picture(self, alpha: fmpq | None) -> NoReturn:
        raise NoClaim("this certificate has no cell map: its cells depend on its symbols' values")
