"""The view of a verified equivalence's atoms and lemmas, decoded from the kernel's."""

from collections.abc import Callable, Sequence
from typing import Literal, assert_never

from flint import fmpq
from msgspec import Struct

from certify.kernel import atoms, equivalence, steps
from certify.language.activations import Activation
from certify.language.expression import Aggregate, Feature, One, Total

Form = Sequence[tuple[int, fmpq]]
"""Σ coefficient·atom, as (atom, coefficient). Atom 0 is the constant 1."""


class Applied(Struct, frozen=True):
    activation: Activation
    argument: Form


Atom = One | Feature | Aggregate | Total | Applied
"""A sum's `arg` is the number of an earlier atom."""


class Lemma(Struct, frozen=True):
    """At every node, some form of `claim` is ≥ 0; or is > 0, if it is marked as strict."""

    claim: Sequence[tuple[Form, bool]]
    rule: Literal["arithmetic", "agg", "total"]
    cites: Sequence[int]
    """Earlier lemmas. For a sum with a window: first the one that says g ≥ 0."""
    splits: Sequence[int]
    """The atoms whose pieces, or whose range as a feature, the arithmetic goes through."""
    integers: bool
    """Whether the arithmetic uses that a count is an integer."""


def decode_atom(
    atom: atoms.Atom, activation: Callable[[steps.PiecewisePolynomial], Activation]
) -> Atom:
    match atom:
        case steps.One():
            return One()
        case steps.Feature():
            return Feature(atom.index)
        case steps.Aggregate():
            return Aggregate(atom.arg)
        case steps.Total():
            return Total(atom.arg)
        case atoms.Applied():
            return Applied(activation(atom.activation), atom.argument)
        case _:
            assert_never(atom)


def decode_lemma(
    record: equivalence.ByArithmetic | equivalence.BySum, claim: equivalence.Claim
) -> Lemma:
    match record:
        case equivalence.BySum():
            cites = [record.lemma] if record.window is None else [record.window, record.lemma]
            return Lemma(claim, record.over, cites, splits=[], integers=False)
        case equivalence.ByArithmetic():
            entries = record.evidence
            return Lemma(
                claim,
                "arithmetic",
                cites=sorted({e.lemma for e in entries if isinstance(e, equivalence.CiteLemma)}),
                splits=sorted(
                    {
                        e.atom
                        for e in entries
                        if isinstance(e, equivalence.Pieces | equivalence.FeatureRange)
                    }
                ),
                integers=any(isinstance(e, equivalence.IntegerGap) for e in entries),
            )
        case _:
            assert_never(record)
