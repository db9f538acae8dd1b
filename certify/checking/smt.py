"""Sign claims' conditions as SMT-LIB text."""

from collections.abc import Sequence
from functools import lru_cache

from flint import fmpq, fmpq_poly

from certify.checking.sign_claims import Conditions
from certify.kernel.core.budget import spend
from certify.kernel.core.family import Family
from certify.kernel.core.ring import RING, Poly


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
