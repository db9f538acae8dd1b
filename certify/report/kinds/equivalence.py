"""An equivalence: the expression without ReLU, and the lemmas that lead to it."""

from collections.abc import Iterator
from typing import Any, assert_never

from flint import fmpq

from certify.checking.derivation import Applied, Atom, Form, Lemma
from certify.checking.view import EquivalenceClaim
from certify.language.expression import Aggregate, Feature, One, Total
from certify.report.activations import Activations
from certify.report.definitions import DIAMOND, SECOND, TOTAL, Definitions
from certify.report.detail import SMALL, Detail, Selection
from certify.report.document import Block, Heading, Listing, Paragraph, Row, left_out
from certify.report.figures.scene import Scene
from certify.report.kinds.report import Report
from certify.report.math import Formula, Sentence, applied, group, joined, relation
from certify.report.notation import ONE, combination, indexed, number, say
from certify.support.errors import InputError

_CLAIM = (
    "On every graph with Boolean features, {query} is Boolean equivalent to {equivalent} "
    "(Definition 2.1), in which every activation is eventually constant."
)
_METHOD = (
    "Both are linear in the atoms below. Each lemma holds at every node of every graph, and the "
    "last two say that the verdicts are equal."
)


class EquivalenceReport(Report):
    title = "Equivalence"

    def __init__(self, claim: EquivalenceClaim) -> None:
        self.claim = claim
        self.large = max(len(claim.atoms), len(claim.lemmas)) > SMALL.steps

    def blocks(self, selection: Selection) -> Iterator[Block]:
        claim, detail = self.claim, selection.overview
        query = Definitions(claim.expression, detail)
        equivalent = Definitions(claim.equivalent, detail, SECOND)
        yield Heading("Claim")
        yield Paragraph(say(_CLAIM, query=query.result, equivalent=equivalent.result))
        yield from query.listings(weights=True)
        yield from equivalent.listings(weights=True)

        yield Heading("Proof")
        yield Paragraph(_METHOD)
        used = {atom.activation: None for atom in claim.atoms if isinstance(atom, Applied)}
        activations = Activations(list(used), "ρ", detail)
        atoms = [
            Row(indexed("a", place), relation("=", _atom(atom, activations, detail)))
            for place, atom in enumerate(claim.atoms[: detail.steps])
        ]
        yield Listing(atoms + left_out(len(claim.atoms), detail.steps, "atom"), equations=True)
        yield from activations.listings()
        lemmas = [
            Row(f"lemma {place}", _alternatives(lemma, detail), _reason(lemma))
            for place, lemma in enumerate(claim.lemmas[: detail.steps])
        ]
        yield Listing(lemmas + left_out(len(claim.lemmas), detail.steps, "lemma"))

    def picture(self, alpha: fmpq | None) -> Scene:
        raise InputError("an equivalence is about all graphs, so it has no picture")

    def to_sympy(self) -> dict[str, Any]:
        return {"equivalent": self.claim.equivalent.to_sympy()}


def _form(form: Form, detail: Detail) -> Formula:
    terms = ((c, indexed("a", atom) if atom else None) for atom, c in reversed(form))
    return combination(terms, len(form), detail)


def _atom(atom: Atom, activations: Activations, detail: Detail) -> Formula:
    match atom:
        case One():
            return ONE
        case Feature():
            return indexed("P", atom.index)
        case Aggregate():
            return group(DIAMOND, indexed("a", atom.arg))
        case Total():
            return applied(TOTAL, indexed("a", atom.arg))
        case Applied():
            return activations.applied(atom.activation, _form(atom.argument, detail))
        case _:
            assert_never(atom)


def _alternatives(lemma: Lemma, detail: Detail) -> Sentence:
    inequalities = (
        relation(_form(form, detail), ">" if strict else "≥", number(0))
        for form, strict in lemma.claim
    )
    return joined(inequalities, " or ")


def _reason(lemma: Lemma) -> str:
    cited = ", ".join(map(str, lemma.cites))
    if lemma.rule == "arithmetic":
        return f"by linear arithmetic from {cited}" if cited else "by linear arithmetic"
    return f"by summing {cited} over {'the neighbours' if lemma.rule == 'agg' else 'all nodes'}"
