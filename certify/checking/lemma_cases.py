"""A verified equivalence's atoms and lemmas, with the tree of cases behind each lemma."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Literal, assert_never

from flint import fmpq
from msgspec import Struct, to_builtins

from certify.kernel.equivalence import atoms
from certify.kernel.equivalence import verify as equivalence
from certify.language.activations import Activation
from certify.language.expression import Aggregate, Feature, One, Total

Form = Sequence[tuple[int, fmpq]]
"""Σ coefficient·atom, as (atom, coefficient). Atom 0 is the constant 1."""


class Applied(Struct, frozen=True):
    activation: Activation
    argument: Form


Atom = One | Feature | Aggregate | Total | Applied
"""A sum's `arg` is the number of an earlier atom."""


Inequality = tuple[Form, bool]
"""The form is ≥ 0; or is > 0, if it is marked as strict."""
Ground = Literal["negation", "lemma", "feature", "integer", "pieces"]


class Assumption(Struct, frozen=True):
    """Facts that a case adds, by the lemma or the atom that is `cited`."""

    path: Sequence[int]
    """The case's place in the tree; empty if it has no alternative."""
    facts: Sequence[Inequality]
    ground: Ground
    cited: int


class Contradiction(Struct, frozen=True):
    """These positive multiples of facts add up to the constant `total`, which closes a case."""

    terms: Sequence[tuple[fmpq, Inequality]]
    total: fmpq


class Lemma(Struct, frozen=True):
    """At every node, some inequality of `claim` holds."""

    claim: Sequence[Inequality]
    rule: Literal["arithmetic", "agg", "total"]
    cites: Sequence[int]
    """Earlier lemmas. For a sum with a window: first the one that says g ≥ 0."""
    splits: Sequence[int]
    """The atoms whose pieces, or whose range as a feature, the arithmetic goes through."""
    integers: bool
    """Whether the arithmetic uses that a count is an integer."""
    evidence: int
    """The number of its entries."""
    cases: Callable[[], Iterable[Assumption | Contradiction]]
    """The arithmetic's tree of cases, in prefix order."""


def decode_lemma(proof: equivalence.Equivalence, number: int) -> Lemma:
    claim = proof.claims[number]
    match record := proof.body.lemmas[number]:
        case equivalence.BySum():
            cites = [record.lemma] if record.window is None else [record.window, record.lemma]
            return Lemma(claim, record.over, cites, [], False, evidence=0, cases=lambda: ())
        case equivalence.ByArithmetic():
            entries = record.evidence
            grounds = {_ground(e) for e in entries if not isinstance(e, equivalence.Combine)}
            return Lemma(
                claim,
                "arithmetic",
                cites=sorted(cited for rule, cited in grounds if rule == "lemma"),
                splits=sorted(cited for rule, cited in grounds if rule in ("pieces", "feature")),
                integers=any(rule == "integer" for rule, _ in grounds),
                evidence=len(entries),
                cases=partial(_cases, proof, claim, entries),
            )
        case _:
            assert_never(record)


def _ground(entry: equivalence.Evidence) -> tuple[Ground, int]:
    """Its rule, and the lemma or the atom that it cites."""
    fields = to_builtins(entry)
    return fields["rule"], fields.get("lemma", fields.get("atom", 0))


def _cases(
    proof: equivalence.Equivalence,
    claim: equivalence.Claim,
    entries: Sequence[equivalence.Evidence],
) -> Iterator[Assumption | Contradiction]:
    """The tree that the kernel has walked, with the facts that it found on the way."""
    negations = [inequality.negated() for inequality in claim]
    stack = [(Assumption((), negations, "negation", 0), negations, tuple[int, ...]())]
    for entry in entries:
        assumption, facts, path = stack.pop()
        yield assumption
        if isinstance(entry, equivalence.Combine):
            terms = [(fmpq(text), facts[fact]) for text, fact in entry.terms]
            total = atoms.combination(*((factor, fact.form) for factor, fact in terms))
            yield Contradiction(terms, total[0][1] if total else fmpq(0))
            continue
        found = equivalence.alternatives(entry, facts, proof.atoms, proof.claims)
        for place, more in reversed(list(enumerate(found, 1))):
            own = (*path, place) if len(found) > 1 else ()
            stack.append((Assumption(own, more, *_ground(entry)), facts + more, own or path))
