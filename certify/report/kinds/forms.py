"""An equivalence's atoms, forms and inequalities as formulas."""

from collections.abc import Iterator, Sequence
from typing import assert_never

from flint import fmpq

from certify.checking.derivation import Applied, Atom, Form, Inequality
from certify.language.expression import Aggregate, Feature, One, Total
from certify.report.activations import Activations
from certify.report.definitions import DIAMOND, TOTAL
from certify.report.detail import Detail
from certify.report.document import Listing, Row, left_out
from certify.report.math import Formula, Sentence, applied, bracketed, group, joined, relation
from certify.report.notation import ONE, combination, feature_symbol, indexed
from certify.report.typeset.text import plain

_INLINE = 12
"""A sum with a longer formula goes by its number, as every activation does."""


def negated(form: Form) -> Form:
    return tuple((atom, -coefficient) for atom, coefficient in form)


class Forms:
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
        for number, atom in enumerate(atoms):
            formula = self._formula(atom)
            if isinstance(atom, Applied) or len(plain(formula)) > _INLINE:
                self._defined.append(Row(indexed(letter, number), relation("=", formula)))
                formula = indexed(letter, number)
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
