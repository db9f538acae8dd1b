"""An equivalence or an agreement: the two expressions, and the lemmas that join them."""

from collections.abc import Iterator, Sequence
from typing import Any, assert_never

from flint import fmpq

from certify.checking.claims import EquivalenceClaim
from certify.checking.lemma_cases import (
    Applied,
    Assumption,
    Atom,
    Contradiction,
    Form,
    Inequality,
    Lemma,
)
from certify.language.expression import Aggregate, Feature, One, Total
from certify.report.definitions import DIAMOND, SECOND, TOTAL, Activations, Definitions, free_letter
from certify.report.detail import FULL, SMALL, Detail, Selection
from certify.report.document import Block, Heading, Listing, Paragraph, Row, left_out
from certify.report.figures.scene import Scene
from certify.report.kinds.report import Report
from certify.report.math import Formula, Sentence, applied, bracketed, group, joined, relation
from certify.report.notation import (
    ONE,
    ZERO,
    combination,
    feature_symbol,
    indexed,
    number,
    plain,
    say,
)
from certify.support.errors import InputError

_INLINE = 12
"""A sum with a longer formula goes by its number, as every activation does."""

_CASES_ON_A_PAGE = 1_000
_CLAIM = (
    "On every finite undirected graph with Boolean features, {query} and {equivalent} accept the "
    "same nodes: they are Boolean equivalent (Definition 2.1)."
)
_NO_RELU = (
    " Every activation of {equivalent} is eventually constant (Definition 2.2), so the query needs "
    "no ReLU."
)
_ATOMS = (
    "Since sums are linear, both expressions are linear in a few atoms: the features, the results "
    "of activations, and sums of these. The derivation takes each atom as an unknown number."
)
_LEMMAS = (
    "Each lemma holds at every node of every undirected graph. It follows by linear arithmetic at "
    "one node, or by summing earlier lemmas. In a sum over neighbours the alternative that a node "
    "has no neighbour drops out, since a neighbour has one. That can fail in a directed graph."
)
_WINDOW = (
    "A sum with a window has two premises: that {g} is never negative, and that at each node "
    "either {g} reaches some height or an inequality holds. If one summand reaches the height, so "
    "does the sum of {g}; and otherwise the inequality can be summed."
)
_CONCLUSION = (
    "As {query} and {equivalent}, the last two lemmas say that each of the two is positive "
    "wherever the other is."
)
_CASES = (
    "Suppose that the lemma fails at a node. Each case ends in a sum of its inequalities, with "
    "positive factors, in which every atom cancels and what is left is false."
)
_NO_CASES = (
    "The cases of the arithmetic are not shown. For those of lemma K, run certify explain with "
    "--step K."
)


def _cited(numbers: Sequence[int]) -> str:
    return ", ".join(f"({number})" for number in numbers)


def negated(form: Form) -> Form:
    return tuple((atom, -coefficient) for atom, coefficient in form)


class Forms:
    """The atoms, forms and inequalities as formulas."""

    def __init__(
        self,
        atoms: Sequence[Atom],
        letter: str,
        activations: Activations,
        features: int,
        detail: Detail,
    ) -> None:
        self.activations, self.features, self.detail = activations, features, detail
        self.names: list[Formula] = []
        """What stands for each atom."""
        self._defined: list[Row] = []
        for place, atom in enumerate(atoms):
            formula = self._formula(atom)
            if isinstance(atom, Applied) or len(plain(formula)) > _INLINE:
                self._defined.append(Row(indexed(letter, place), relation("=", formula)))
                formula = indexed(letter, place)
            self.names.append(formula)

    def _formula(self, atom: Atom) -> Formula:
        match atom:
            case One():
                return ONE
            case Feature(index):
                return feature_symbol(index, self.features)
            case Aggregate(arg):
                return group(DIAMOND, self.names[arg])
            case Total(arg):
                return applied(TOTAL, self.names[arg])
            case Applied(activation, argument):
                return self.activations.applied(activation, self.form(argument))
            case _:
                assert_never(atom)

    def definitions(self) -> Iterator[Listing]:
        size, limit = len(self._defined), self.detail.steps
        if size:
            yield Listing(self._defined[:limit] + left_out(size, limit, "atom"), equations=True)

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

    def all_of(self, inequalities: Sequence[Inequality]) -> Sentence:
        """Two neighbours that bound one form from both sides are written as an equation."""
        shown, rest = [], list(inequalities)
        while rest:
            form, strict = first = rest.pop(0)
            if not strict and rest[:1] == [(negated(form), False)]:
                rest.pop(0)
                shown.append(self.compared(form, "="))
            else:
                shown.append(self.inequality(first))
        return joined(shown)

    def weighted(self, terms: Sequence[tuple[fmpq, Inequality]]) -> Formula:
        """A positive combination of inequalities, each in square brackets."""
        summands = ((c, bracketed(self.inequality(fact), "[]")) for c, fact in terms)
        return combination(summands, len(terms), self.detail)


class EquivalenceReport(Report):
    title = "Equivalence"
    options = "--step K or --full"

    def __init__(self, claim: EquivalenceClaim) -> None:
        self.claim, self.lemmas = claim, claim.lemmas
        if claim.is_agreement:
            self.title = "Agreement"
        sizes = claim.atoms, claim.lemmas, claim.expression.steps, claim.equivalent.steps
        self.large = max(map(len, sizes)) > SMALL.steps

    def step_number(self, word: str) -> int:
        known = {str(number): number for number in range(len(self.lemmas))}
        if word not in known:
            raise InputError(f"there is no such lemma; they are 0 to {len(known) - 1}")
        return known[word]

    def blocks(self, selection: Selection) -> Iterator[Block]:
        claim, detail = self.claim, selection.overview
        indices = [atom.index for atom in claim.atoms if isinstance(atom, Feature)]
        features = max(indices, default=1)
        query = Definitions(claim.expression, detail, features=features)
        equivalent = Definitions(claim.equivalent, detail, SECOND, features)
        yield Heading("Claim")
        words = _CLAIM if claim.is_agreement else _CLAIM + _NO_RELU
        yield Paragraph(say(words, query=query.result, equivalent=equivalent.result))
        yield from query.listings(weights=True)
        yield from equivalent.listings(weights=True)

        used = (atom.activation for atom in claim.atoms if isinstance(atom, Applied))
        distinct = list({sigma.key: sigma for sigma in used}.values())
        # A chosen lemma may mention any atom.
        of_atoms = detail if selection.step is None else selection.detail
        letter = free_letter(claim.expression.names, "azyv")
        forms = Forms(claim.atoms, letter, Activations(distinct, "φ", detail), features, of_atoms)
        yield Heading("The atoms")
        yield Paragraph(_ATOMS)
        yield from forms.definitions()
        yield from forms.activations.listings(but=[query.activations, equivalent.activations])

        yield Heading("Proof")
        yield Paragraph(_LEMMAS)
        if any(lemma.rule != "arithmetic" and len(lemma.cites) == 2 for lemma in self.lemmas):
            yield Paragraph(say(_WINDOW))
        yield Listing(self._lemma_rows(forms, selection.detail))
        (accepted, _), (also_accepted, _) = self.lemmas[-1].claim[1], self.lemmas[-2].claim[1]
        first = relation(query.result, "=", forms.form(accepted))
        second = relation(equivalent.result, "=", forms.form(also_accepted))
        yield Paragraph(say(_CONCLUSION, query=first, equivalent=second))
        yield from self._cases(forms, selection)

    def _lemma_rows(self, forms: Forms, detail: Detail) -> list[Row]:
        """Two lemmas in a row that bound one form from both sides are shown as one equation."""
        number = max(0, len(self.lemmas) - detail.steps)
        rows = [Row("…", f"lemmas 0–{number - 1} are not shown")] if number else []
        while number < len(self.lemmas):
            lemma, *following = self.lemmas[number : number + 2]
            if following and _are_opposite(lemma, following[0]):
                text = forms.compared(lemma.claim[0][0], "=")
                rows.append(
                    Row(_cited([number, number + 1]), text, self._reason(forms, lemma, *following))
                )
                number += 2
            else:
                rows.append(
                    Row(_cited([number]), forms.any_of(lemma.claim), self._reason(forms, lemma))
                )
                number += 1
        return rows

    def _reason(self, forms: Forms, *lemmas: Lemma) -> Sentence:
        """Of one lemma, or of two that have the same rule."""
        cites = sorted({number for lemma in lemmas for number in lemma.cites})
        if lemmas[0].rule != "arithmetic":
            over = "the neighbours" if lemmas[0].rule == "agg" else "all nodes"
            if len(lemmas[0].cites) == 1:
                return f"by summing {_cited(cites)} over {over}"
            window, premise = lemmas[0].cites
            return f"by summing ({premise}) over {over}, with the window of ({window})"
        grounds: list[Sentence] = [_cited(cites)] if cites else []
        splits = sorted({atom for lemma in lemmas for atom in lemma.splits})
        features = [atom for atom in splits if isinstance(self.claim.atoms[atom], Feature)]
        applied = [atom for atom in splits if atom not in features]
        for words, atoms in (("the range of ", features), ("the pieces of ", applied)):
            if atoms:
                grounds.append((words, joined(forms.names[atom] for atom in atoms)))
        if any(lemma.integers for lemma in lemmas):
            grounds.append("counts being integers")
        return ("from ", joined(grounds, "; ")) if grounds else "by arithmetic alone"

    def _cases(self, forms: Forms, selection: Selection) -> Iterator[Block]:
        numbers = [k for k, lemma in enumerate(self.lemmas) if lemma.rule == "arithmetic"]
        few = sum(lemma.evidence for lemma in self.lemmas) <= _CASES_ON_A_PAGE
        if selection.step is not None:
            numbers = [k for k in numbers if k == selection.step]
        elif not (selection.detail == FULL or (selection.folds and few)):
            yield Paragraph(_NO_CASES)
            return
        if numbers:
            yield Heading("The cases of the arithmetic")
            yield Paragraph(_CASES)
        for k in numbers:
            lemma = self.lemmas[k]
            rows = [Row(_cited([k]), forms.any_of(lemma.claim))]
            rows += (self._case(case, forms) for case in lemma.cases())
            yield Listing(rows, f"The cases of ({k})")

    def _case(self, case: Assumption | Contradiction, forms: Forms) -> Row:
        match case:
            case Assumption(path, facts, rule, cited):
                label = f"case {'.'.join(map(str, path))}" if path else ""
                if rule == "negation":
                    return Row("suppose", forms.all_of(facts))
                if rule == "lemma":
                    return Row(label, forms.all_of(facts), f"by ({cited})")
                if rule == "integer":
                    return Row(label, forms.all_of(facts), "a count is an integer")
                source = "a piece of " if rule == "pieces" else "the range of "
                return Row(label, forms.all_of(facts), (source, forms.names[cited]))
            case Contradiction(terms, total):
                strict = any(is_strict for _, (_, is_strict) in terms)
                false = relation(number(total, forms.detail), ">" if strict else "≥", ZERO)
                return Row("", (forms.weighted(terms), " gives ", false))
            case _:
                assert_never(case)

    def picture(self, alpha: fmpq | None) -> Scene:
        raise InputError("this claim is about all undirected graphs, so it has no picture")

    def to_sympy(self) -> dict[str, Any]:
        return {"equivalent": self.claim.equivalent.to_sympy()}


def _are_opposite(first: Lemma, second: Lemma) -> bool:
    """Whether they claim f ≥ 0 and −f ≥ 0, by one rule."""
    if first.rule != second.rule or len(first.claim) != 1:
        return False
    form, strict = first.claim[0]
    return not strict and list(second.claim) == [(negated(form), False)]
