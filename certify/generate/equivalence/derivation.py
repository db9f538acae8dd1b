"""Lemmas about the atoms: the search for their evidence, and their JSON (docs/format.md)."""

from collections.abc import Callable, Iterable, Iterator, Sequence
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
    made_of,
)
from certify.generate.equivalence.simplex import Multipliers, Simplex
from certify.language.activations import Piecewise
from certify.language.expression import Feature, One
from certify.language.to_json import activation_to_json
from certify.support.errors import NoClaim

WORK = 1_500_000
"""The budget, in terms of linear forms that are handled. That is some seconds."""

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
Chooser = Callable[[list[Inequality], Simplex], Branching]
"""Where the splits have run out: a further one, from a case's facts and their solution."""


class Contradiction(NamedTuple):
    multipliers: Multipliers


class Cases(NamedTuple):
    split: Split
    proofs: "list[Evidence]"


Evidence = Contradiction | Cases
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

    def __init__(self, atoms: Atoms) -> None:
        self.atoms = atoms
        self.lemmas: list[ByArithmetic | BySum] = []
        self.isolated = Inequality(-atoms.degree)
        """A sum over neighbours may leave this case out."""
        self._numbers: dict[Claim, int] = {}
        self._work = 0

    def spend(self, work: int) -> None:
        self._work += work
        if self._work > WORK:
            raise Spent("the budget is spent")

    def pieces(self, *numbers: int) -> list[Split]:
        atoms = ((self.atoms[number], number) for number in numbers)
        return [Pieces(atom, number) for atom, number in atoms if isinstance(atom, Applied)]

    def prove(self, claim: Claim, splits: Iterable[Split], more: Chooser | None = None) -> int:
        """A lemma by these splits, or by those of them that it needs."""
        if claim in self._numbers:
            return self._numbers[claim]
        return self._add(self.argue(claim, splits, more))

    def argue(
        self, claim: Claim, splits: Iterable[Split], more: Chooser | None = None
    ) -> ByArithmetic:
        denial = [inequality.negated() for inequality in claim]
        found = _refute(denial, self.ordered(splits), Simplex(self.spend), more)
        if found is None:
            raise Stuck("linear arithmetic does not show a step")
        return ByArithmetic(claim, found[0])

    def conclude(self, left: Form, right: Form, splits: list[Split]) -> list[ByArithmetic]:
        """The last two lemmas: each form is positive wherever the other is."""
        return [self.argue(claim, splits) for claim in same_verdicts(left, right)]

    def equate(self, left: Form, right: Form, splits: Iterable[Split]) -> list[Split]:
        """Lemmas that say left = right, to be cited."""
        if left == right:
            return []
        splits = list(splits)
        claims = (Inequality(left - right),), (Inequality(right - left),)
        return [CiteLemma(self.prove(claim, splits)) for claim in claims]

    def summed(self, over: Over, lemma: int) -> int:
        """From h ≥ 0, that its sum is."""
        claim = (Inequality(self.atoms.summed(over, self.lemmas[lemma].claim[-1].form)),)
        return self._add(BySum(claim, over, lemma, None))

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

    def alternatives(self, split: Split) -> list[list[Inequality]]:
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


def _refute(
    facts: list[Inequality], splits: Sequence[Branching], simplex: Simplex, more: Chooser | None
) -> _Found | None:
    """A split that does not branch is made at once, and kept only if it turns out to be used."""
    straight = [(split, cases[0]) for split, cases in splits if len(cases) == 1]
    known = facts + [fact for _, added in straight for fact in added]
    found = _refute_by_cases(known, splits[len(straight) :], simplex, more)
    if found is None:
        return None
    evidence, used = found
    for split, added in reversed(straight):
        if used.intersection(added):
            evidence, used = Cases(split, [evidence]), used.difference(added)
    return evidence, used


def _refute_by_cases(
    facts: list[Inequality], splits: Sequence[Branching], simplex: Simplex, more: Chooser | None
) -> _Found | None:
    if multipliers := simplex.contradiction(facts):
        return Contradiction(multipliers), set(multipliers)
    if not splits:
        if more is None:
            return None
        splits = [more(facts, simplex)]
    (split, alternatives), proofs, used = splits[0], [], set[Inequality]()
    for added in alternatives:
        found = _refute_by_cases(facts + added, splits[1:], simplex, more)
        if found is None or found[1].isdisjoint(added):  # Then this split does not matter.
            return found
        proofs.append(found[0])
        used |= found[1].difference(added)
    return Cases(split, proofs), used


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
        for number in range(max(used), 0, -1):
            if number in used:
                used.update(made_of(self.atoms[number]))
        self.atom_numbers = {old: new for new, old in enumerate(sorted(used))}
        self.activations: dict[Piecewise, int] = {}

    def body(self) -> Json:
        atoms = [self._atom(self.atoms[old]) for old in self.atom_numbers]
        activations = list(map(activation_to_json, self.activations))
        lemmas = list(map(self._lemma, self.lemmas))
        return {"activations": activations, "atoms": atoms, "lemmas": lemmas}

    def _mentioned(self, lemma: Lemma) -> Iterator[int]:
        for inequality in lemma.claim:
            yield from inequality.form.atoms
        for split in _splits(lemma.evidence) if isinstance(lemma, ByArithmetic) else ():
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
                facts = [inequality.negated() for inequality in lemma.claim]
                evidence = list(self._evidence(lemma.evidence, facts))
                return {"rule": "arithmetic", "claim": claim, "evidence": evidence}
            case BySum():
                window = None if lemma.window is None else self.lemma_numbers[lemma.window]
                cited = {"lemma": self.lemma_numbers[lemma.lemma], "window": window}
                return {"rule": "sum", "claim": claim, "over": lemma.over, **cited}
            case _:
                assert_never(lemma)

    def _evidence(self, evidence: Evidence, facts: list[Inequality]) -> Iterator[Json]:
        match evidence:
            case Contradiction():
                terms = [[str(c), facts.index(fact)] for fact, c in evidence.multipliers.items()]
                yield {"rule": "combine", "terms": terms}
            case Cases():
                yield self._split(evidence.split)
                alternatives = self.derivation.alternatives(evidence.split)
                for added, proof in zip(alternatives, evidence.proofs, strict=True):
                    yield from self._evidence(proof, facts + added)
            case _:
                assert_never(evidence)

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


def _splits(evidence: Evidence) -> Iterator[Split]:
    if isinstance(evidence, Cases):
        yield evidence.split
        for proof in evidence.proofs:
            yield from _splits(proof)


def _cited(lemma: Lemma) -> list[int]:
    if isinstance(lemma, BySum):
        return [lemma.lemma] if lemma.window is None else [lemma.lemma, lemma.window]
    return [split.lemma for split in _splits(lemma.evidence) if isinstance(split, CiteLemma)]
