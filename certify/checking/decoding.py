"""What the kernel has read, in the language's types: expressions, and an equivalence's lemmas."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Literal, assert_never

from flint import fmpq
from msgspec import Struct, to_builtins

from certify.algebra.matrix import Matrix
from certify.algebra.reals import Real
from certify.kernel.core import steps
from certify.kernel.equivalence import atoms
from certify.kernel.equivalence import verify as equivalence
from certify.language import expression as language
from certify.language.activations import Activation, Piecewise, RealFactor, Smooth, Unknown, named
from certify.language.expression import Aggregate, Expression, Feature, One, Total


def recover(read: steps.Expression, remarks: Mapping[str, object] = {}) -> Expression:
    """The same steps with the same numbers. Known activations are named by what they are."""
    unknowns = _names(remarks.get("unknowns"), len(read.activations))
    listed = enumerate(read.activations)
    activations = {sigma: recover_activation(sigma, i, unknowns.get(i, "")) for i, sigma in listed}
    recovered = tuple(recover_step(step, activations) for step in read.steps)
    return Expression(recovered, _names(remarks.get("names"), len(read.steps)))


def _names(remark: object, count: int) -> dict[int, str]:
    """The entries that name one of so many things, whatever the remark holds."""
    found = ((i, remark.get(str(i))) for i in range(count)) if isinstance(remark, dict) else ()
    return {i: name for i, name in found if isinstance(name, str)}


def recover_activation(sigma: steps.Activation, number: int, name: str = "") -> Activation:
    match sigma:
        case steps.PiecewisePolynomial(breakpoints, values, pieces):
            own = Piecewise("", tuple(breakpoints), tuple(values), tuple(pieces))
            return named(own, f"s{number}")
        case steps.Smooth(name, arguments):
            return Smooth(name, tuple(arguments))
        case steps.RealFactor(postfix):
            return RealFactor(Real(tuple(map(str, postfix))))
        case steps.Unknown(is_weight, declared):
            return Unknown("weight" if is_weight else "activation", declared, name)
        case _:
            assert_never(sigma)


def recover_step(
    step: steps.Step, activations: dict[steps.Activation, Activation]
) -> language.Step:
    match step:
        case steps.One():
            return language.One()
        case steps.Feature():
            return language.Feature(step.index)
        case steps.Linear():
            return language.Linear(tuple(zip(step.coefficients, step.args, strict=True)))
        case steps.Aggregate():
            return language.Aggregate(step.arg, step.times)
        case steps.Total():
            return language.Total(step.arg)
        case steps.Activate():
            return language.Activate(activations[step.activation], step.arg)
        case steps.Layer():
            own, neigh, total = map(_matrix, (step.own, step.neigh, step.total))
            sigma = activations[step.activation] if step.activation else None
            return language.Layer(tuple(step.inputs), own, neigh, total, tuple(step.bias), sigma)
        case _:
            assert_never(step)


def _matrix(matrix: steps.Matrix | None) -> Matrix | None:
    return Matrix(matrix.numerators, tuple(matrix.denominators)) if matrix else None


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
