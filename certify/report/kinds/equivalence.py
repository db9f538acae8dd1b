"""An equivalence or an agreement: the two expressions, and the lemmas that join them."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import chain
from typing import assert_never

from flint import fmpq

from certify.checking.claims import EquivalenceClaim
from certify.checking.decoding import (
    Applied,
    Assumption,
    Atom,
    Contradiction,
    Form,
    Inequality,
    Lemma,
)
from certify.language.expression import Aggregate, Feature, One, Total
from certify.report.definitions import SECOND, Activations, Definitions, free_letter
from certify.report.detail import FULL, SMALL, Detail, Selection
from certify.report.document import CLAIM, PROOF, Block, Heading, Listing, Paragraph, Row, first
from certify.report.kinds.outline import Step, atoms_in, atoms_under, negated, outline
from certify.report.kinds.report import Report
from certify.report.math import Formula, Link, Sentence, applied, bracketed, joined, relation
from certify.report.notation import X, combination, count, feature_symbol, indexed, number, say
from certify.support.errors import InputError

_INLINE = 36
"""An atom with a longer formula goes by a number."""
_CASES_ON_A_PAGE = 1_000
_CLAIM = (
    "Then on every finite undirected graph with Boolean features, {query} and {equivalent} accept "
    "the same nodes: they are Boolean equivalent (Definition 2.1)."
)
_NO_RELU = (
    " Every activation of {equivalent} is eventually constant (Definition 2.2), so the query needs "
    "no ReLU."
)
_STEPS = (
    "Each step holds at every node of every undirected graph, by linear arithmetic and the grounds "
    "that it gives. Sums are linear, and an equation may be put in under a sum."
)
_WINDOW = (
    " If each summand has {e ≥ 0}, and {e ≥ c} or {h ≥ 0}, then so have the sums of {e} and {h}: "
    "one summand that reaches the constant {c} is enough, and otherwise {h ≥ 0} can be summed."
)
_LEMMAS = (
    "The steps state some of these. In a sum over neighbours, the alternative that a "
    "node has no neighbour drops out, since a neighbour has one. For any other lemma, suppose that "
    "it fails at a node. Each case then ends in a sum of its inequalities, with positive factors, "
    "in which all unknowns cancel and what is left is false."
)
_RULES = {"arithmetic": "by cases", "agg": "by a sum over neighbours", "total": "by a total"}
_FOLDED = "For all, with their cases, run certify explain with --full; or for one, with --step K."


def _lemma_links(numbers: Iterable[int]) -> Sentence:
    return joined(Link(f"lemma {number}") for number in numbers)


class Forms:
    """The atoms that are `shown`, as formulas. Those that are long or `summed` get numbers."""

    def __init__(
        self, claim: EquivalenceClaim, shown: Iterable[int], summed: Container[int], detail: Detail
    ) -> None:
        atoms = {place: claim.atoms[place] for place in sorted(shown)}
        used = (atom.activation for atom in atoms.values() if isinstance(atom, Applied))
        self.activations = Activations(list({s.key: s for s in used}.values()), "φ", detail)
        self.features = max((a.index for a in claim.atoms if isinstance(a, Feature)), default=1)
        self.detail, letter = detail, free_letter(claim.expression.names, "azyv")
        self.names: dict[int, Formula] = {}
        """What stands for each atom."""
        self.defined: list[Row] = []
        for place, atom in atoms.items():
            formula = self.names[place] = self.formula(atom)
            if (isinstance(atom, Applied) and place in summed) or len(formula) > _INLINE:
                self.names[place] = indexed(letter, len(self.defined) + 1)
                self.defined.append(Row(self.names[place], relation("=", formula)))

    def formula(self, atom: Atom) -> Formula:
        match atom:
            case One():
                return Formula("1")
            case Feature(index):
                return feature_symbol(index, self.features)
            case Aggregate(arg):
                return Formula(f"◇{self.names[arg]}")
            case Total(arg):
                return applied("total", self.names[arg])
            case Applied(activation, argument):
                return self.activations.applied(activation, self.form(argument))
            case _:
                assert_never(atom)

    def form(self, form: Form) -> Formula:
        """As people write it: the positive terms first, and the constant last."""
        terms = sorted(form, key=lambda term: (term[0] == 0, term[1] < 0, -term[0]))
        summands = ((c, self.names[atom] if atom else None) for atom, c in terms)
        return combination(summands, len(terms), self.detail)

    def compared(self, form: Form, sign: str) -> Formula:
        """The form against 0, with its latest atom on the left and no minus sign."""
        if form and form[-1][0] > 0 and form[-1][1] < 0:
            form, sign = negated(form), sign.translate(str.maketrans(">≥", "<≤"))
        left = [(atom, c) for atom, c in form if c > 0]
        right = [(atom, -c) for atom, c in form if c < 0]
        return relation(self.form(left), sign, self.form(right))

    def inequality(self, inequality: Inequality) -> Formula:
        form, strict = inequality
        return self.compared(form, ">" if strict else "≥")

    def any_of(self, inequalities: Sequence[Inequality]) -> Sentence:
        return joined(map(self.inequality, inequalities), " or ") or "false"

    def weighted(self, terms: Sequence[tuple[fmpq, Inequality]]) -> Formula:
        """A positive combination of inequalities, each in square brackets."""
        summands = ((c, bracketed(self.inequality(fact), "[]")) for c, fact in terms)
        return combination(summands, len(terms), self.detail)


class EquivalenceReport(Report):
    title = "Equivalence"
    options = "--step K or --full"

    def __init__(self, claim: EquivalenceClaim) -> None:
        self.claim, self.lemmas, self.steps = claim, claim.lemmas, outline(claim)
        if claim.is_agreement:
            self.title = "Agreement"
        sizes = self.steps, claim.expression.steps, claim.equivalent.steps
        self.large = max(map(len, sizes)) > SMALL.steps

    def step_number(self, word: str) -> int:
        known = {str(number): number for number in range(len(self.lemmas))}
        if word not in known:
            raise InputError(f"there is no such lemma; they are 0 to {len(known) - 1}")
        return known[word]

    def blocks(self, selection: Selection) -> Iterator[Block]:
        claim, detail, steps = self.claim, selection.detail, self.steps
        stated = [self.lemmas[step.lemmas[-1]] for step in steps]
        sums = [self._premises(lemma) for lemma in stated if lemma.rule != "arithmetic"]
        summed, unfolds = list(chain(*chain(*sums))), selection.folds or detail == FULL
        # What only the lemmas between the steps speak of is defined only if they are shown.
        quoted = (self.lemmas[k] for step in steps for kind, k in step.grounds if kind == "fact")
        said = chain(summed, self.lemmas[-2].claim, *(x.claim for x in chain(stated, quoted)))
        shown = atoms_under(said, claim.atoms)
        if unfolds or selection.step is not None:
            shown = set(range(len(claim.atoms)))
        forms = Forms(claim, shown, atoms_in(summed), detail)
        query = Definitions(claim.expression, selection.overview, features=forms.features)
        equivalent = Definitions(claim.equivalent, selection.overview, SECOND, forms.features)
        yield CLAIM
        yield from query.given("query")
        yield from equivalent.given("expression", but=[query.activations])
        words = _CLAIM if claim.is_agreement else _CLAIM + _NO_RELU
        yield Paragraph(say(words, query=query.result, equivalent=equivalent.result))
        yield PROOF
        yield Paragraph(say(_STEPS + _WINDOW * any(len(premises) == 2 for premises in sums)))
        if forms.defined:
            yield Paragraph("The steps use these abbreviations:")
            yield Listing(first(forms.defined, detail.steps, "atom"), equations=True)
        yield from forms.activations.listings(but=[query.activations, equivalent.activations])
        rows = []
        for k, step in enumerate(steps, 1):
            text = self._step(step, forms, query, equivalent), self._grounds(step, forms), "."
            rows.append(Row(Link(f"step {k}"), text, _lemma_links(step.lemmas) if unfolds else ""))
        yield Listing(first(rows, detail.steps, "step"))
        yield from self._lemmas(forms, selection)

    def _premises(self, lemma: Lemma) -> list[list[Inequality]]:
        """Of a sum, without the alternative that a neighbour has no neighbour."""
        degrees = (k for k, atom in enumerate(self.claim.atoms) if atom == Aggregate(0))
        lonely: list[Form] = [((k, fmpq(-1)),) for k in degrees if lemma.rule == "agg"]
        return [[x for x in self.lemmas[k].claim if x[0] not in lonely] for k in lemma.cites]

    def _step(self, step: Step, forms: Forms, *sides: Definitions) -> Sentence:
        lemma = self.lemmas[step.lemmas[-1]]
        if lemma.rule != "arithmetic":
            each = ", since each neighbour has " if lemma.rule == "agg" else ", since all have "
            premises = joined(map(forms.any_of, self._premises(lemma)), ", and ")
            return forms.any_of(lemma.claim), each, premises
        if step.rewritten:
            terms = dict(lemma.claim[0][0])
            factor = -terms.pop(step.rewritten)
            rest = forms.form([(atom, c / factor) for atom, c in terms.items()])
            return relation(forms.names[step.rewritten], "=", rest)
        values = (forms.form(self.lemmas[k].claim[1][0]) for k in (-1, -2))
        both = (relation(side.result, "=", x) for side, x in zip(sides, values, strict=True))
        return joined(both, " is positive exactly where "), " is"

    def _grounds(self, step: Step, forms: Forms) -> Sentence:
        """An activation that no step mentions, at any depth, was only a means, and is not named."""
        grounds: dict[str, list[Sentence]] = defaultdict(list)
        for kind, k in sorted(step.grounds, key=lambda ground: ground[1]):
            if kind == "step":
                grounds[kind].append(Link(f"step {k + 1}"))
            elif kind == "fact":
                grounds[kind].append(forms.any_of(self.lemmas[k].claim))
            elif kind == "range":
                grounds["fact"].append(relation("0 ≤", forms.formula(self.claim.atoms[k]), "≤ 1"))
            elif kind == "integers":
                grounds["fact"].append("counts being integers")
            elif k in forms.names and isinstance(atom := self.claim.atoms[k], Applied):
                grounds[kind].append(forms.activations.applied(atom.activation, X))
        pieces = joined(dict.fromkeys(grounds["pieces"]), " and ")
        named = [*grounds["step"], *grounds["fact"], pieces and ("the pieces of ", pieces)]
        return (", by ", joined(filter(None, named))) if any(named) else ""

    def _lemmas(self, forms: Forms, selection: Selection) -> Iterator[Block]:
        few = selection.folds and sum(lemma.evidence for lemma in self.lemmas) <= _CASES_ON_A_PAGE
        with_cases = few or selection.step is not None or selection.detail == FULL
        yield Heading(f"The certificate's {count(len(self.lemmas), 'lemma')}")
        if with_cases or selection.folds:
            yield Paragraph(_LEMMAS)
            numbers = range(len(self.lemmas)) if selection.step is None else [selection.step]
            for k in numbers[: selection.detail.steps]:
                lemma = self.lemmas[k]
                cited = lemma.cites and (", from ", _lemma_links(lemma.cites))
                reason = _RULES[lemma.rule], cited or ""
                rows = [Row(Link(f"lemma {k}"), forms.any_of(lemma.claim), reason)]
                rows += (self._case(case, forms) for case in (lemma.cases() if with_cases else ()))
                yield Listing(rows, (f"Lemma {k}: ", rows[0].text), folded=True)
        if not few and selection.detail != FULL:
            yield Paragraph(_FOLDED)

    def _case(self, case: Assumption | Contradiction, forms: Forms) -> Row:
        match case:
            case Assumption(path, facts, rule, cited):
                label = f"case {'.'.join(map(str, path))}" if path else ""
                supposed = joined(map(forms.inequality, facts))
                if rule == "negation":
                    return Row("suppose", supposed)
                if rule == "lemma":
                    return Row(label, supposed, ("by ", Link(f"lemma {cited}")))
                if rule == "integer":
                    return Row(label, supposed, "a count is an integer")
                source = "a piece of " if rule == "pieces" else "the range of "
                return Row(label, supposed, (source, forms.names[cited]))
            case Contradiction(terms, total):
                strict = any(is_strict for _, (_, is_strict) in terms)
                false = relation(number(total, forms.detail), ">" if strict else "≥", "0")
                return Row("", (forms.weighted(terms), " gives ", false))
            case _:
                assert_never(case)
