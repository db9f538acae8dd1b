"""The signs that a verdict rests on, restated as questions for a solver. They decide nothing."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from flint import fmpq_poly

from certify.kernel.core.family import PAPER, PARAMETERS, RING, U_HIGH, U_LOW, Family, Poly

if TYPE_CHECKING:
    from certify.kernel.locality.verify import Locality
    from certify.kernel.separation import BothSides
    from certify.kernel.verdict import AnyProof

Conditions = Sequence[Sequence[tuple[Poly | fmpq_poly, bool]]]
"""A conjunction of disjunctions of (p, strict), for p > 0 or p ≥ 0. A fmpq_poly is in α."""


class SignClaim(NamedTuple):
    """No θ in the family's Θ meets `conditions`. Each θ that did would meet `without_u` too."""

    conditions: Conditions
    without_u: Conditions
    family: Family = PAPER


def every_claim(proof: "AnyProof") -> Iterator[SignClaim]:
    return chain(lemma_claims(proof), map(plain_claim, plain_signs(proof)))


def lemma_claims(proof: "AnyProof") -> Iterator[SignClaim]:
    """One for each sign lemma."""
    if proof.kind == "locality":
        yield from _of_lemmas(proof)
    elif proof.kind == "separation":
        yield from (_positive_in_box(p, proof.signs) for p in proof.signs.positive_in_box.values())


def plain_signs(proof: "AnyProof") -> Iterator[Poly]:
    """The polynomials that one direct bound made positive on Θ, up to scale, but for constants."""
    recorded: Iterable[Iterable[Poly]] = ()
    if proof.kind == "locality":
        recorded = proof.plain
    elif proof.kind == "separation":
        recorded = proof.signs.plain
    seen = set()
    for p in chain.from_iterable(recorded):
        if not p.is_constant() and (text := str(p / abs(p.leading_coefficient()))) not in seen:
            seen.add(text)
            yield p


def plain_claim(positive: Poly) -> SignClaim:
    wrong = -positive
    without_u: Conditions = []
    if wrong.total_degree() > 1:  # No solver needs help with a linear one.
        with_u = [c for monomial, c in wrong.terms() if monomial[1] or monomial[2]]
        if len(with_u) == 1:  # Then the polynomial is greatest with u at one of its edges.
            edge = U_HIGH if with_u[0] > 0 else U_LOW
            without_u = [[(wrong.subs({"u1": edge, "u2": edge}), True)]]
    return SignClaim([[(wrong, False)]], without_u)


def _of_lemmas(proof: "Locality") -> Iterator[SignClaim]:
    from certify.kernel.locality.lemmas import LemmaChecker
    from certify.kernel.locality.records import Product, Sum

    walls, checker = proof.walls, LemmaChecker(proof.walls)
    for lemma in proof.body.lemmas:
        stated = [[(walls.oriented[sign], walls.is_member(sign))] for sign in lemma.signs]
        if any(isinstance(entry, Sum) for entry in lemma.evidence):
            yield SignClaim(stated, [])  # The factors exclude only the boxes that products close.
            continue
        products = (entry for entry in lemma.evidence if isinstance(entry, Product))
        factors = (checker.positive_factor(cited) for entry in products for cited in entry.factors)
        yield SignClaim(stated, [[(p, True) for p in alternatives] for alternatives in factors])


def _positive_in_box(p: Poly, box: "BothSides") -> SignClaim:
    inside = [(RING.gen(v) - box.low[v]) * (box.high[v] - RING.gen(v)) for v in PARAMETERS]
    return SignClaim([[(condition, False)] for condition in (*inside, -p)], [], box.family)
