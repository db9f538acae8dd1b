"""Constant bounds on a form, at every node of every graph that has no excuse."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from flint import fmpq

from certify.generate.equivalence.atoms import (
    SUMS,
    Applied,
    Form,
    Inequality,
    Summed,
    alone,
    combination,
    constant,
)
from certify.generate.equivalence.cases import CaseSearch, Open
from certify.generate.equivalence.derivation import (
    CiteLemma,
    Claim,
    Derivation,
    FeatureRange,
    IntegerGap,
    Split,
    Stuck,
)
from certify.generate.equivalence.simplex import Simplex
from certify.language.activations import Piecewise, built_in
from certify.language.expression import Feature

_FEW_CLAMPS, _FEW_RELUS, _FEW_TERMS = 4, 8, 16


class Floor(NamedTuple):
    """The form is at least `value`, as that lemma says."""

    value: fmpq
    why: CiteLemma


class Bounds(CaseSearch):
    def __init__(self, derivation: Derivation) -> None:
        super().__init__(derivation)
        self._floors: dict[tuple[Form, Claim], Floor | None] = {}
        self._facts = {0: [derivation.prove((Inequality(alone(0)),), [])]}

    def floor(self, form: Form, excuses: Claim = ()) -> Floor | None:
        """A lower bound, if one is found. Integers may give a better one."""
        if (form, excuses) not in self._floors:
            self._floors[form, excuses] = self._descend(form, excuses)
        return self._floors[form, excuses]

    def shown(self, fact: Inequality, excuses: Claim) -> CiteLemma | None:
        with suppress(Open):
            return CiteLemma(self.prove((*excuses, fact)))
        return None

    def _descend(self, form: Form, excuses: Claim) -> Floor | None:
        """Each case that is left open below a level gives the next level."""
        level = form.offset + sum(abs(c) for _, c in form.terms)  # It is above most floors.
        while True:
            claim = (*excuses, Inequality(form - constant(level)))
            try:
                return Floor(level, CiteLemma(self.prove(claim, whole=False)))
            except Open as case:
                if (least := Simplex(self.derivation.spend).infimum(form, case.facts)) is None:
                    return None
                level = least

    def known(self, claim: Claim, atoms: list[int], whole: bool) -> Iterator[Split]:
        yield from (CiteLemma(lemma) for atom in atoms for lemma in self.facts_of(atom))
        # A sum is often bounded where its terms, taken apart, are not.
        applied = self.atoms.among(Applied, atoms)
        for form in [*(form for form, _ in claim), *(x for _, x in applied.values())]:
            for over in SUMS:
                summand = self.atoms.summand(over, form)
                is_plain = all(isinstance(self.atoms[atom], Feature) for atom in summand.atoms)
                if not is_plain and not self.is_crowded(summand):
                    for side in Form(summand.varying), -Form(summand.varying):
                        if floor := self.floor(side, self.derivation.excuses(over)):
                            yield CiteLemma(self.derivation.summed(over, floor.why.lemma))
                    yield CiteLemma(self.derivation.summed(over, *self.facts_of(0)))
        if self.derivation.isolated in claim:
            yield IntegerGap(self.atoms.degree)
        # Of many clamps their ranges must do, but for the exact sign of a sum with ReLUs.
        is_exact = len(applied) <= _FEW_CLAMPS or (whole and self.relus(claim[-1].form))
        for number, (sigma, x) in applied.items():
            pieces, y = self.derivation.pieces(number), alone(number)
            if sigma.key == built_in("relu").key:  # Two cases in place of three, with no overlap.
                off, on = (Inequality(-y), Inequality(x, True)), (Inequality(-x), Inequality(x - y))
                yield from (CiteLemma(self.derivation.prove(each, pieces)) for each in (off, on))
            elif is_exact or not self.atoms.saturating[number]:
                yield from pieces

    def is_crowded(self, summand: Form) -> bool:
        """Then its ReLUs are taken singly, since all its cases together cost too much."""
        return len(self.atoms.growing(summand)) > _FEW_RELUS or len(summand.atoms) > _FEW_TERMS

    def relus(self, form: Form) -> dict[int, Form]:
        """Those under no sum, each with its argument, the outermost first."""
        applied = self.atoms.among(Applied, self.local(form.atoms))
        return {n: x for n, (sigma, x) in applied.items() if not sigma.eventually_constant}

    def is_tangled(self, form: Form) -> bool:
        """Whether it is one layer with more ReLUs than sums, so that most cases cannot occur."""
        sums = self.atoms.among(Summed, self.local(form.atoms))
        is_one_layer = all(self.atoms.saturating[number] for number in sums)
        return is_one_layer and len(self.relus(form)) > max(2, len(sums))

    def is_convex(self, form: Form) -> bool:
        """Or concave: each of its ReLUs is a term, and their factors have one sign."""
        relus = self.relus(form)
        factors = [c for _, c in form.restricted(relus).terms]
        return len(factors) == len(relus) and min(factors) * max(factors) > 0

    def facts_of(self, number: int) -> list[int]:
        """Lemmas h ≥ 0 about one atom."""
        if number not in self._facts:
            atom, value, lemmas = self.atoms[number], alone(number), []
            if isinstance(atom, Summed):
                inner = [*self.local([atom.atom]), 0]
                within = dict.fromkeys(lemma for x in inner for lemma in self.facts_of(x))
                lemmas = [self.derivation.summed(atom.over, lemma) for lemma in within]
            elif isinstance(atom, Applied):
                for sign, slope, least in supporting_lines(atom.activation):
                    h = (value - atom.argument * slope) * sign - constant(least)
                    with suppress(Stuck):  # The rules know nothing of a curved piece.
                        splits = self.derivation.pieces(number)
                        lemmas.append(self.derivation.prove((Inequality(h),), splits))
            else:
                for h in value, constant(1) - value:
                    lemmas.append(self.derivation.prove((Inequality(h),), [FeatureRange(number)]))
            self._facts[number] = lemmas
        return self._facts[number]

    def far_pieces(self, form: Form) -> Iterator[tuple[Form, list[Inequality]]]:
        """Open cones of large sums, each with the linear form that is near this form on it."""
        sums = {n: alone(n) for n in self.atoms.among(Summed, self.local(form.atoms))}
        cone = [self.derivation.lemmas[k].claim[-1] for atom in sums for k in self.facts_of(atom)]
        growing = list(self.atoms.among(Applied, reversed(self.relus(form))).items())
        simplex, waiting = Simplex(self.derivation.spend), [(sums, list[Inequality]())]

        def near(form: Form, lines: dict[int, Form]) -> Form:
            return combination((c, lines[atom]) for atom, c in form.terms if atom in lines)

        while waiting:
            lines, facts = waiting.pop()
            if len(lines) == len(sums) + len(growing):
                yield near(form, lines), facts
                continue
            number, atom = growing[len(lines) - len(sums)]
            x = near(atom.argument, lines)
            for sign in (1, -1) if x.terms else (1,):
                more = [*facts, Inequality(x * sign, strict=True)] if x.terms else facts
                if not simplex.contradiction([*cone, *more]):
                    waiting.append((lines | {number: x * atom.activation.tail(sign)[1]}, more))


def supporting_lines(sigma: Piecewise) -> Iterator[tuple[int, fmpq, fmpq]]:
    """Each has sign·(σ(x) − slope·x) ≥ least, if σ has no curved piece."""
    left, right = sigma.tail(-1)[1], sigma.tail(1)[1]
    sides = zip(sigma.breakpoints, pairwise(sigma.pieces), strict=True)
    ends = [(x, piece(x)) for x, pieces in sides for piece in pieces]
    points = [*ends, *((x, sigma(x)) for x in (fmpq(0), *sigma.breakpoints))]
    for slope in sorted({fmpq(0), left, right}):
        for sign in (1, -1):
            if sign * left <= sign * slope <= sign * right:
                yield sign, slope, min(sign * (y - slope * x) for x, y in points)
