"""A derivation as the JSON of docs/format.md, without the lemmas and atoms that are not needed."""

from collections.abc import Iterator
from typing import Any, assert_never

from certify.generate.equivalence.atoms import Applied, Atom, Form, Inequality, Summed, made_of
from certify.generate.equivalence.derivation import (
    ByArithmetic,
    BySum,
    Cases,
    CiteLemma,
    Contradiction,
    Derivation,
    Evidence,
    FeatureRange,
    IntegerGap,
    Pieces,
    Split,
)
from certify.language.activations import Piecewise
from certify.language.expression import Feature, One
from certify.language.to_json import activation_to_json, feature_to_json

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
            case One():
                return {"op": "one"}
            case Feature():
                return feature_to_json(atom)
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
