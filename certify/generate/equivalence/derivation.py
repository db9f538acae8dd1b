"""Lemmas about the atoms: the search for their evidence, and their JSON (docs/format.md)."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any, NamedTuple, assert_never

from msgspec import Struct, to_builtins

from certify.generate.equivalence.atoms import (
    Applied,
    Atom,
    Atoms,
    Form,
    Inequality,
    Over,
    Summed,
    alone,
    constant,
)
from certify.generate.equivalence.simplex import Multipliers, Simplex
from certify.language.activations import Piecewise
from certify.language.expression import Feature, One
from certify.language.to_json import activation_to_json
from certify.support.errors import NoClaim

Claim = tuple[Inequality, ...]
"""At every node, at least one of these holds."""


class CiteLemma(Struct, frozen=True):
    lemma: int


class FeatureRange(Struct, frozen=True):
    atom: int


class IntegerGap(Struct, frozen=True):
    form: Form


class Pieces(Struct, frozen=True):
    applied: Applied
    atom: int


Split = CiteLemma | FeatureRange | IntegerGap | Pieces
Branching = tuple[Split, list[list[Inequality]]]
"""A split, with the facts that each of its alternatives adds."""
Chooser = Callable[[list[Inequality], Simplex, list[Branching]], Split]
"""A further split, from a case's facts, their solution, and the splits, all of which that meets."""


Evidence = list[Split | Multipliers]
"""A tree of cases in prefix order, as the format has it. A leaf's multipliers end its case."""
_Found = tuple[Evidence, set[Inequality]]
"""Evidence that some facts clash, and those of them that it uses."""


class ByArithmetic(NamedTuple):
    claim: Claim
    evidence: Evidence


class BySum(NamedTuple):
    claim: Claim
    over: Over
    lemma: int
    window: int | None


class Stuck(NoClaim):
    """The rules do not reach what is sought."""


class Spent(NoClaim):
    """The budget is spent."""


class Derivation:
    """Each method that gives a lemma gives its number."""

    def __init__(self, atoms: Atoms, budget: int) -> None:
        """The budget counts the terms of linear forms that are handled: a million is a second."""
        self.atoms, self.budget = atoms, budget
        self.lemmas: list[ByArithmetic | BySum] = []
        self.isolated = Inequality(-atoms.degree)
        self._numbers: dict[Claim, int] = {}
        self._work = 0
        self.alternatives = cache(self._alternatives)

    def spend(self, work: int) -> None:
        self._work += work
        if self._work > self.budget:
            raise Spent("the budget is spent")

    def pieces(self, *numbers: int) -> list[Split]:
        return [Pieces(atom, n) for n, atom in self.atoms.among(Applied, numbers).items()]

    def applied(self, activation: Piecewise, x: Form) -> tuple[Form, list[Split]]:
        """Its value at x, and the split that defines it."""
        if not x.varying:
            return constant(activation(x.offset)), []
        number = self.atoms.applied(activation, x)
        return alone(number), self.pieces(number)

    def excuses(self, over: Over) -> Claim:
        """The case that a sum may leave out: no neighbour is isolated."""
        return (self.isolated,) if over == "agg" else ()

    def prove(self, claim: Claim, splits: Iterable[Split], more: Chooser | None = None) -> int:
        """A lemma by these splits, or by those of them that it needs."""
        if claim in self._numbers:
            return self._numbers[claim]
        return self._add(self.argue(claim, splits, more))

    def argue(
        self, claim: Claim, splits: Iterable[Split], more: Chooser | None = None
    ) -> ByArithmetic:
        """A split that does not branch is made at once, and kept only if it is used."""
        listed = self.ordered(splits)
        straight = [(split, cases[0]) for split, cases in listed if len(cases) == 1]
        facts = [*(each.negated() for each in claim), *(f for _, added in straight for f in added)]
        evidence, used = self._refute(facts, listed[len(straight) :], Simplex(self.spend), more)
        for split, added in reversed(straight):
            if used.intersection(added):
                evidence, used = [split, *evidence], used.difference(added)
        return ByArithmetic(claim, evidence)

    def _refute(
        self,
        facts: list[Inequality],
        splits: list[Branching],
        simplex: Simplex,
        more: Chooser | None,
    ) -> _Found:
        """The next split is the first that the solution does not meet."""
        if multipliers := simplex.contradiction(facts):
            return [multipliers], set(multipliers)
        unmet = next((each for each in splits if simplex.first_met(each[1]) is None), None)
        if unmet is None:
            if more is None:
                raise Stuck("linear arithmetic does not show a step")
            (unmet,) = self.ordered([more(facts, simplex, splits)])
        evidence: Evidence = [unmet[0]]
        used = set[Inequality]()
        for added in unmet[1]:
            proof, needed = self._refute(facts + added, splits, simplex, more)
            if needed.isdisjoint(added):  # Then this split does not matter.
                return proof, needed
            evidence += proof
            used |= needed.difference(added)
        return evidence, used

    def conclude(self, left: Form, right: Form, splits: list[Split]) -> list[ByArithmetic]:
        """The last two lemmas: each form is positive wherever the other is."""
        return [self.argue(claim, splits) for claim in same_verdicts(left, right)]

    def equate(
        self, left: Form, right: Form, splits: list[Split], excuses: Claim = ()
    ) -> list[Split]:
        """Lemmas that say left = right, to be cited."""
        if left == right:
            return []
        claims = ((*excuses, Inequality(form)) for form in (left - right, right - left))
        return [CiteLemma(self.prove(claim, splits)) for claim in claims]

    def summed(self, over: Over, lemma: int) -> int:
        """From h ≥ 0, that its sum is."""
        claim = (Inequality(self.atoms.summed(over, self.lemmas[lemma].claim[-1].form)),)
        return self._add(BySum(claim, over, lemma, None))

    def sums_of(self, over: Over, equal: list[Split]) -> list[Split]:
        """From what `equate` gives, that the two sums are equal."""
        lemmas = (split.lemma for split in equal if isinstance(split, CiteLemma))
        return [CiteLemma(self.summed(over, lemma)) for lemma in lemmas]

    def windowed(self, over: Over, lemma: int, floor: int) -> int:
        """From g ≥ 0, and g ≥ M or h ≥ 0: the sum of g is ≥ M, or that of h is ≥ 0."""
        g, (full, h) = self.lemmas[floor].claim[-1].form, self.lemmas[lemma].claim[-2:]
        sum_is_full = Inequality(self.atoms.summed(over, g) - (g - full.form))
        claim = sum_is_full, Inequality(self.atoms.summed(over, h.form))
        return self._add(BySum(claim, over, lemma, floor))

    def _add(self, lemma: ByArithmetic | BySum) -> int:
        if lemma.claim not in self._numbers:
            self._numbers[lemma.claim] = len(self.lemmas)
            self.lemmas.append(lemma)
        return self._numbers[lemma.claim]

    def ordered(self, splits: Iterable[Split]) -> list[Branching]:
        """Each with its alternatives. Those that do not branch come first."""
        listed = [(split, self.alternatives(split)) for split in dict.fromkeys(splits)]
        return sorted(listed, key=lambda pair: len(pair[1]) > 1)

    def _alternatives(self, split: Split) -> list[list[Inequality]]:
        match split:
            case CiteLemma():
                return [[inequality] for inequality in self.lemmas[split.lemma].claim]
            case FeatureRange():
                feature = alone(split.atom)
                return [[Inequality(feature), Inequality(constant(1) - feature)]]
            case IntegerGap():
                return [[Inequality(-split.form)], [Inequality(split.form - constant(1))]]
            case Pieces():
                return _pieces(split)
            case _:
                assert_never(split)


def same_verdicts(left: Form, right: Form) -> list[Claim]:
    return [(Inequality(-a), Inequality(b, strict=True)) for a, b in ((left, right), (right, left))]


def _pieces(split: Pieces) -> list[list[Inequality]]:
    sigma, x, result = split.applied.activation, split.applied.argument, alone(split.atom)
    past = [x - constant(point) for point in sigma.breakpoints]
    alternatives = []
    for place, piece in enumerate(sigma.pieces):
        inside = [Inequality(form, strict=True) for form in past[max(place - 1, 0) : place]]
        inside += [Inequality(-form, strict=True) for form in past[place : place + 1]]
        if piece.degree() <= 1:
            inside += _is_zero(result - x * piece[1] - constant(piece[0]))
        alternatives.append(inside)
        if place < len(past):
            value = constant(sigma.values[place])
            alternatives.append(_is_zero(past[place]) + _is_zero(result - value))
    return alternatives


def _is_zero(form: Form) -> list[Inequality]:
    return [Inequality(form), Inequality(-form)]


Json = dict[str, Any]
Lemma = ByArithmetic | BySum


class Writer:
    """`kept` are the atoms of the two expressions, which the checker looks up."""

    def __init__(self, derivation: Derivation, last: list[ByArithmetic], kept: set[int]) -> None:
        self.derivation, self.atoms = derivation, derivation.atoms
        cited = {number for lemma in last for number in _cited(lemma)}
        for number in reversed(range(len(derivation.lemmas))):
            if number in cited:
                cited.update(_cited(derivation.lemmas[number]))
        self.lemma_numbers = {old: new for new, old in enumerate(sorted(cited))}
        self.lemmas: list[Lemma] = [*(derivation.lemmas[old] for old in self.lemma_numbers), *last]

        used = {0, *kept, *(atom for lemma in self.lemmas for atom in self._mentioned(lemma))}
        self.atom_numbers = {old: new for new, old in enumerate(self.atoms.below(used))}
        self.activations: dict[Piecewise, int] = {}

    def body(self) -> Json:
        atoms = [self._atom(self.atoms[old]) for old in self.atom_numbers]
        activations = list(map(activation_to_json, self.activations))
        lemmas = list(map(self._lemma, self.lemmas))
        return {"activations": activations, "atoms": atoms, "lemmas": lemmas}

    def _mentioned(self, lemma: Lemma) -> Iterator[int]:
        for inequality in lemma.claim:
            yield from inequality.form.atoms
        for split in _splits(lemma):
            for added in self.derivation.alternatives(split):
                yield from (atom for fact in added for atom in fact.form.atoms)

    def _form(self, form: Form) -> list[list[str | int]]:
        return [[str(c), self.atom_numbers[atom]] for atom, c in form.terms]

    def _atom(self, atom: Atom) -> Json:
        match atom:
            case One() | Feature():
                return dict(to_builtins(atom))
            case Summed():
                return {"op": atom.over, "arg": self.atom_numbers[atom.atom]}
            case Applied():
                number = self.activations.setdefault(atom.activation, len(self.activations))
                return {"op": "act", "activation": number, "arg": self._form(atom.argument)}
            case _:
                assert_never(atom)

    def _lemma(self, lemma: Lemma) -> Json:
        claim = [[">" if strict else ">=", self._form(form)] for form, strict in lemma.claim]
        match lemma:
            case ByArithmetic():
                evidence = list(self._evidence(lemma))
                return {"rule": "arithmetic", "claim": claim, "evidence": evidence}
            case BySum():
                window = None if lemma.window is None else self.lemma_numbers[lemma.window]
                cited = {"lemma": self.lemma_numbers[lemma.lemma], "window": window}
                return {"rule": "sum", "claim": claim, "over": lemma.over, **cited}
            case _:
                assert_never(lemma)

    def _evidence(self, lemma: ByArithmetic) -> Iterator[Json]:
        cases = [[inequality.negated() for inequality in lemma.claim]]
        for entry in lemma.evidence:
            facts = cases.pop()
            if isinstance(entry, dict):
                terms = [[str(c), facts.index(fact)] for fact, c in entry.items()]
                yield {"rule": "combine", "terms": terms}
            else:
                cases += [facts + added for added in reversed(self.derivation.alternatives(entry))]
                yield self._split(entry)

    def _split(self, split: Split) -> Json:
        match split:
            case CiteLemma():
                return {"rule": "lemma", "lemma": self.lemma_numbers[split.lemma]}
            case FeatureRange():
                return {"rule": "feature", "atom": self.atom_numbers[split.atom]}
            case IntegerGap():
                return {"rule": "integer", "form": self._form(split.form)}
            case Pieces():
                return {"rule": "pieces", "atom": self.atom_numbers[split.atom]}
            case _:
                assert_never(split)


def _splits(lemma: Lemma) -> list[Split]:
    entries = lemma.evidence if isinstance(lemma, ByArithmetic) else []
    return [entry for entry in entries if not isinstance(entry, dict)]


def _cited(lemma: Lemma) -> list[int]:
    if isinstance(lemma, BySum):
        return [lemma.lemma] if lemma.window is None else [lemma.lemma, lemma.window]
    return [split.lemma for split in _splits(lemma) if isinstance(split, CiteLemma)]
