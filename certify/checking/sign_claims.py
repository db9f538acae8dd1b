"""The signs that a verdict rests on, restated as questions for a solver. They decide nothing."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple, assert_never

from flint import fmpq_poly

from certify.kernel.core.family import PAPER, U_HIGH, U_LOW, Family
from certify.kernel.core.ring import PARAMETERS, RING, Poly
from certify.kernel.equivalence.verify import Equivalence
from certify.kernel.indistinguishable import Indistinguishable
from certify.kernel.kinds import Proof
from certify.kernel.locality.lemmas import LemmaChecker
from certify.kernel.locality.records import Lemma, Product, Sum
from certify.kernel.locality.verify import Locality
from certify.kernel.refutation.ball_refutation import BallRefutation
from certify.kernel.refutation.verify import Refutation, SmallRefutation
from certify.kernel.separation import BothSides, Separation

Conditions = Sequence[Sequence[tuple[Poly | fmpq_poly, bool]]]
"""A conjunction of disjunctions of (p, strict), for p > 0 or p ≥ 0. A fmpq_poly is in α."""


class SignClaim(NamedTuple):
    """No θ in the family's Θ meets `conditions`. Each θ that did would meet `without_u` too."""

    conditions: Conditions
    without_u: Conditions
    family: Family = PAPER


class SignClaims(NamedTuple):
    """Those of the lemmas, and those that one direct bound has settled. Each is made on demand."""

    lemma_count: int
    lemmas: Iterator[SignClaim]
    plain: Iterator[SignClaim]


def sign_claims(proof: Proof) -> SignClaims:
    match proof:
        case Locality():
            checker = LemmaChecker(proof.walls)
            lemmas = (_of_lemma(lemma, checker) for lemma in proof.body.lemmas)
            return SignClaims(len(proof.body.lemmas), lemmas, _plain(chain(*proof.plain)))
        case Separation():
            positive = proof.signs.positive_in_box.values()
            lemmas = (_positive_in_box(p, proof.signs) for p in positive)
            return SignClaims(len(positive), lemmas, _plain(chain(*proof.signs.plain)))
        case (
            Indistinguishable()
            | Refutation()
            | SmallRefutation()
            | Equivalence()
            | BallRefutation()
        ):
            return SignClaims(0, iter(()), iter(()))
        case _:
            assert_never(proof)


def _of_lemma(lemma: Lemma, checker: LemmaChecker) -> SignClaim:
    walls = checker.walls
    stated = [[(walls.oriented[sign], walls.is_member(sign))] for sign in lemma.signs]
    if any(isinstance(entry, Sum) for entry in lemma.evidence):
        return SignClaim(stated, [])  # The factors exclude only the boxes that products close.
    products = (entry for entry in lemma.evidence if isinstance(entry, Product))
    factors = (checker.positive_factor(cited) for entry in products for cited in entry.factors)
    return SignClaim(stated, [[(p, True) for p in alternatives] for alternatives in factors])


def _positive_in_box(p: Poly, box: BothSides) -> SignClaim:
    inside = [(RING.gen(v) - box.low[v]) * (box.high[v] - RING.gen(v)) for v in PARAMETERS]
    return SignClaim([[(condition, False)] for condition in (*inside, -p)], [], box.family)


def _plain(polynomials: Iterable[Poly]) -> Iterator[SignClaim]:
    """That each keeps its strict sign; once for each that is not a constant."""
    seen = set()
    for p in polynomials:
        if p.is_constant() or (text := str(p / abs(p.leading_coefficient()))) in seen:
            continue
        seen.add(text)
        wrong = -p
        if wrong.total_degree() == 1:  # No solver needs help with that.
            yield SignClaim([[(wrong, False)]], [])
            continue
        with_u = [c for monomial, c in wrong.terms() if monomial[1] or monomial[2]]
        without_u: Conditions = []
        if len(with_u) == 1:  # Then the polynomial is greatest with u at one of its edges.
            edge = U_HIGH if with_u[0] > 0 else U_LOW
            without_u = [[(wrong.subs({"u1": edge, "u2": edge}), True)]]
        yield SignClaim([[(wrong, False)]], without_u)
