"""The signs that a verdict rests on, restated as questions for a solver. They decide nothing.

They are put as SMT-LIB text, to z3 or in the files of `check --smt2`.
"""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from hashlib import sha256
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from flint import fmpq, fmpq_poly

from certify.kernel.core.budget import allowance, budget, spend
from certify.kernel.core.family import PAPER, PARAMETERS, RING, U_HIGH, U_LOW, Family, Poly
from certify.support.errors import InputError
from certify.support.outputs import atomic, make_folder

if TYPE_CHECKING:
    from certify.kernel.locality.verify import Locality
    from certify.kernel.separation import BothSides
    from certify.kernel.verdict import AnyProof

MOST_FILES = 1_000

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
    elif proof.kind == "architecture":
        yield from lemma_claims(proof.separation)


def plain_signs(proof: "AnyProof") -> Iterator[Poly]:
    """The polynomials that one direct bound made positive on Θ, up to scale, but for constants."""
    recorded: Iterable[Iterable[Poly]] = ()
    if proof.kind == "locality":
        recorded = proof.plain
    elif proof.kind == "separation":
        recorded = proof.signs.plain
    elif proof.kind == "architecture":
        recorded = proof.separation.signs.plain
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


def smt2(alternatives: Sequence[Conditions], family: Family) -> str:
    """Declarations and assertions for a θ in Θ that meets one of several sets of conditions."""
    spend(sum(map(length, alternatives)) // 4)
    lines = []
    for name, (low, high) in zip(RING.names()[1:], family.ranges, strict=True):
        lines.append(f"(declare-const {name} Real)")
        upper = "" if high is None else f" {_number(high)}"
        lines.append(f"(assert (< {_number(low)} {name}{upper}))")
    stated = list(map(_clauses, alternatives))
    if len(stated) > 1:
        stated = [["(or\n " + "\n ".join(_apply("and", clauses) for clauses in stated) + ")"]]
    return "\n".join([*lines, *(f"(assert {clause})" for clause in stated[0])])


def _clauses(conditions: Conditions) -> list[str]:
    clauses = (_apply("or", [_inequality(*atom) for atom in clause]) for clause in conditions)
    return list(dict.fromkeys(clauses))


def degree(conditions: Conditions) -> int:
    atoms = (p for clause in conditions for p, _ in clause)
    return int(max(p.total_degree() if isinstance(p, Poly) else p.degree() for p in atoms))


def length(conditions: Conditions) -> int:
    """SMT-LIB has no powers, so a term is as long as its degree."""
    return sum(len(p) for clause in conditions for p, _ in clause) * degree(conditions)


def _number(c: fmpq) -> str:
    numerator, bar, denominator = str(c).partition("/")
    size = numerator.removeprefix("-")
    text = f"(/ {size}.0 {denominator}.0)" if bar else f"{size}.0"
    return text if size == numerator else f"(- {text})"


def _apply(operator: str, operands: list[str]) -> str:
    return f"({operator} {' '.join(operands)})" if len(operands) > 1 else operands[0]


@lru_cache(1024)
def _factors(monomial: tuple[int, ...]) -> list[str]:
    return [name for name, k in zip(RING.names(), monomial, strict=True) for _ in range(k)]


def _inequality(p: Poly | fmpq_poly, strict: bool) -> str:
    terms = p.terms() if isinstance(p, Poly) else [((0, 0, 0, k), p[k]) for k in range(len(p))]
    products = [_apply("*", [_number(c), *_factors(monomial)]) for monomial, c in terms]
    return f"({'>' if strict else '>='} {_apply('+', products or ['0.0'])} 0.0)"


class ClaimFiles:
    """Writes one certificate's sign claims. The names hold its hash, so no two share one."""

    def __init__(self, folder: str, file: str | None, data: bytes) -> None:
        stem = "certificate" if file in (None, "-") else Path(str(file)).stem[:50]
        self.count = self.claims = 0
        self.prefix = os.path.join(folder, f"{stem}-{sha256(data).hexdigest()[:12]}")
        self._allowance = allowance(len(data))
        make_folder(folder)

    def write(self, every: Iterable[SignClaim]) -> None:
        """One to a file, or as few to a file as keeps the number of files within its limit."""
        with budget(self._allowance):
            claims = list(every)  # Listing them is work too.
            size = -(-len(claims) // MOST_FILES) or 1
            for start in range(0, len(claims), size):
                self._write(claims[start : start + size])
        self.claims = len(claims)

    def _write(self, claims: list[SignClaim]) -> None:
        self.count += 1
        question = smt2([claim.conditions for claim in claims], claims[0].family)
        what = "The sign claim holds" if len(claims) == 1 else "These sign claims all hold"
        path = Path(f"{self.prefix}-{self.count:05}.smt2")
        text = (
            f"; {what} exactly if this is unsatisfiable.\n"
            "(set-info :smt-lib-version 2.6)\n(set-logic QF_NRA)\n"
            f"{question}\n(check-sat)\n(exit)\n"
        ).encode()
        if not os.path.lexists(path):
            with atomic(path) as file:
                file.write(text)
        elif not (path.is_file() and os.access(path, os.R_OK) and path.read_bytes() == text):
            raise InputError(f"{path} exists and holds something else; choose another folder")
