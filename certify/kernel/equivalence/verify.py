"""Equivalences and agreements: two expressions that accept the same nodes of all undirected graphs.

In an equivalence the second is eventually constant. In an agreement it is any target.
Each lemma is a list of linear inequalities in the atoms, of which at least one holds at every
node. It follows by linear arithmetic at one node, or by summing an earlier lemma. A sum over
neighbours uses that a neighbour has a neighbour, which fails in a directed graph.
"""

from collections.abc import Sequence
from typing import Any, ClassVar, Literal, NamedTuple, assert_never

from flint import fmpq

from ..core.budget import spend
from ..core.errors import Rejected, at
from ..core.expression import read_expression
from ..core.proof import Proof, Tick, expression_lines
from ..core.reader import Record, number, shaped
from ..core.records import ActivationRecord
from ..core.steps import Feature, tail_degree
from .atoms import UNIT, Applied, AtomRecord, Atoms, Form, FormRecord, alone, combination


class CiteLemma(Record, frozen=True, tag_field="rule", tag="lemma"):
    lemma: int


class FeatureRange(Record, frozen=True, tag_field="rule", tag="feature"):
    atom: int


class IntegerGap(Record, frozen=True, tag_field="rule", tag="integer"):
    form: FormRecord


class Pieces(Record, frozen=True, tag_field="rule", tag="pieces"):
    atom: int


class Combine(Record, frozen=True, tag_field="rule", tag="combine"):
    terms: list[tuple[str, int]]


Evidence = CiteLemma | FeatureRange | IntegerGap | Pieces | Combine
ClaimRecord = list[tuple[Literal[">", ">="], FormRecord]]


class ByArithmetic(Record, frozen=True, tag_field="rule", tag="arithmetic"):
    claim: ClaimRecord
    evidence: list[Evidence]


class BySum(Record, frozen=True, tag_field="rule", tag="sum"):
    claim: ClaimRecord
    over: Literal["agg", "total"]
    lemma: int
    window: int | None


class DerivationRecord(Record, frozen=True):
    expression: Any
    activations: list[ActivationRecord]
    atoms: list[AtomRecord]
    lemmas: list[ByArithmetic | BySum]


class EquivalenceRecord(DerivationRecord, frozen=True):
    equivalent: Any


class AgreementRecord(DerivationRecord, frozen=True):
    target: Any


class Inequality(NamedTuple):
    """form > 0 if it is strict, and else form ≥ 0."""

    form: Form
    strict: bool = False

    def negated(self) -> "Inequality":
        return Inequality(combination((-1, self.form)), not self.strict)


Claim = list[Inequality]
Facts = list[Inequality]


class Equivalence(Proof, frozen=True):
    kind: ClassVar[Literal["equivalence"]] = "equivalence"
    body: DerivationRecord
    second: str
    """The key of the other expression: `equivalent`, or in an agreement `target`."""
    atoms: Atoms
    claims: list[Claim]

    def claim_lines(self) -> list[str]:
        lines = expression_lines(self.subjects[self.second])
        tails = ", and each activation of that one is eventually constant"
        return [
            *(f"in the {self.second}, {line}" for line in lines),
            "claim: this expression is Boolean equivalent to that one, on all undirected graphs "
            f"with Boolean features{tails if self.second == 'equivalent' else ''}",
            f"atoms: {len(self.atoms.atoms)}; lemmas: {len(self.claims)}",
        ]

    def facts(self) -> dict[str, Any]:
        return {f"{self.second}_digest": self.subjects[self.second].digest}


def _require(condition: object, failure: str) -> None:
    if not condition:
        raise Rejected("lemma", failure)


def verify_equivalence(fields: Any, is_agreement: bool, tick: Tick) -> Equivalence:
    body = shaped(fields, AgreementRecord if is_agreement else EquivalenceRecord)
    second, version = ("target", 3) if is_agreement else ("equivalent", 2)
    expression = read_expression(body.expression)
    with at(rule=second):
        other = read_expression(fields[second])
        if not is_agreement and any(tail_degree(sigma) > 0 for sigma in other.activations):
            raise Rejected("tail", "an activation of the equivalent is not eventually constant")
    atoms = Atoms(body.atoms, body.activations, counting=is_agreement)
    claims: list[Claim] = []
    for place, lemma in enumerate(body.lemmas):
        tick("lemmas", place, len(body.lemmas))
        with at(lemma=place):
            claim = [Inequality(atoms.form(form), sign == ">") for sign, form in lemma.claim]
            match lemma:
                case ByArithmetic():
                    _check_arithmetic(claim, lemma.evidence, atoms, claims)
                case BySum():
                    _require(claim == _summed(lemma, atoms, claims), "that is not the sum's claim")
                case _:
                    assert_never(lemma)
        claims.append(claim)
    accepts = Inequality(atoms.form_of(expression), strict=True)
    with at(rule=second):
        also_accepts = Inequality(atoms.form_of(other), strict=True)
    if claims[-2:] != [[accepts.negated(), also_accepts], [also_accepts.negated(), accepts]]:
        raise Rejected("conclusion", "the last two lemmas do not say that the verdicts are equal")
    subjects = {"expression": expression, second: other}
    return Equivalence(subjects, version, "plain", body, second, atoms, claims)


def _earlier(claims: list[Claim], lemma: int) -> Claim:
    _require(0 <= lemma < len(claims), "a lemma cites only earlier ones")
    return claims[lemma]


def _summed(rule: BySum, atoms: Atoms, claims: list[Claim]) -> Claim:
    """What holds of every summand gives this of the sum."""
    summed = atoms.neighbour_sum if rule.over == "agg" else atoms.total
    premise = _of_summands(_earlier(claims, rule.lemma), rule, atoms)
    if rule.window is None:
        _require(len(premise) == 1, "a sum needs h ≥ 0")
        return [Inequality(summed(premise[0]))]
    # With g ≥ 0 throughout: if one summand has g ≥ M, so has the sum. Otherwise all have h ≥ 0.
    floor = _of_summands(_earlier(claims, rule.window), rule, atoms)
    _require(len(floor) == 1 and len(premise) == 2, "a window needs g ≥ 0, and g ≥ M or h ≥ 0")
    height = combination((1, floor[0]), (-1, premise[0]))
    _require(_is_constant(height), "the height of a window is a constant")
    full = combination((1, summed(floor[0])), (-1, height))
    return [Inequality(full), Inequality(summed(premise[1]))]


def _of_summands(claim: Claim, rule: BySum, atoms: Atoms) -> list[Form]:
    """Forms of which one is ≥ 0 at each summand. A neighbour has a neighbour, so ◇1 > 0 there."""
    _require(not any(strict for _, strict in claim), "a sum cites no strict inequality")
    return [form for form, _ in claim if not (rule.over == "agg" and atoms.is_minus_degree(form))]


def _is_constant(form: Form) -> bool:
    return all(atom == 0 for atom, _ in form)


def _check_arithmetic(
    claim: Claim, evidence: Sequence[Evidence], atoms: Atoms, claims: list[Claim]
) -> None:
    """Suppose that the claim fails at a node. Every case must end in a contradiction."""
    cases = [[inequality.negated() for inequality in claim]]
    for entry in evidence:
        _require(cases, "evidence is left over")
        facts = cases.pop()
        for more in reversed(alternatives(entry, facts, atoms, claims)):
            spend(1 + len(facts) // 4)
            cases.append(facts + more)
    _require(not cases, "the evidence leaves a case open")


def alternatives(entry: Evidence, facts: Facts, atoms: Atoms, claims: list[Claim]) -> list[Facts]:
    """Where the facts hold, so does one of these lists."""
    match entry:
        case CiteLemma():
            return [[inequality] for inequality in _earlier(claims, entry.lemma)]
        case FeatureRange():
            _require(isinstance(atoms.atoms[atoms.listed(entry.atom)], Feature), "not a feature")
            feature = alone(entry.atom)
            return [[Inequality(feature), Inequality(combination((1, UNIT), (-1, feature)))]]
        case IntegerGap():
            form = atoms.form(entry.form)
            _require(atoms.is_whole(form), "not an integer")
            at_most_zero = Inequality(combination((-1, form)))
            return [[at_most_zero], [Inequality(_above(form, fmpq(1)))]]
        case Pieces():
            applied = atoms.atoms[atoms.listed(entry.atom)]
            if not isinstance(applied, Applied):
                raise Rejected("lemma", "only an activation has pieces")
            return _pieces(alone(entry.atom), applied)
        case Combine():
            _check_contradiction(entry, facts)
            return []
        case _:
            assert_never(entry)


def _pieces(result: Form, applied: Applied) -> list[Facts]:
    """The argument is in one of the open intervals, or at one of the breakpoints."""
    sigma, x = applied.activation, applied.argument
    cases = []
    for place, piece in enumerate(sigma.pieces):
        has_end = place < len(sigma.breakpoints)
        inside: Facts = []
        if place > 0:
            inside.append(Inequality(_above(x, sigma.breakpoints[place - 1]), strict=True))
        if has_end:
            inside.append(Inequality(_above(x, sigma.breakpoints[place])).negated())
        if piece.degree() <= 1:
            inside += _is_zero(combination((1, result), (-piece[0], UNIT), (-piece[1], x)))
        cases.append(inside)
        if has_end:
            at_end = _is_zero(_above(x, sigma.breakpoints[place]))
            cases.append(at_end + _is_zero(_above(result, sigma.values[place])))
    return cases


def _above(form: Form, level: fmpq) -> Form:
    return combination((1, form), (-level, UNIT))


def _is_zero(form: Form) -> Facts:
    return [Inequality(form), Inequality(combination((-1, form)))]


def _check_contradiction(rule: Combine, facts: Facts) -> None:
    """Positive multiples of facts have no sum < 0; if one fact is strict, no sum ≤ 0."""
    _require(all(0 <= fact < len(facts) for _, fact in rule.terms), "no such fact")
    terms = [(number(text), facts[fact]) for text, fact in rule.terms]
    _require(all(multiplier > 0 for multiplier, _ in terms), "a multiplier is positive")
    total = combination(*((multiplier, fact.form) for multiplier, fact in terms))
    _require(_is_constant(total), "the facts do not add up to a constant")
    if total:
        _require(total[0][1] < 0, "the facts add up to a positive constant")
    else:
        _require(any(fact.strict for _, fact in terms), "the facts add up to 0 ≥ 0")
