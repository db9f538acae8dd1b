"""Sign claims as SMT-LIB text, and as the files of `check --smt2`."""

import os
from collections.abc import Iterable, Sequence
from functools import lru_cache
from hashlib import sha256
from pathlib import Path

from flint import fmpq, fmpq_poly

from certify.checking.sign_claims import (
    Conditions,
    SignClaim,
)
from certify.kernel.core.budget import allowance, budget, spend
from certify.kernel.core.family import RING, Family, Poly
from certify.support.errors import InputError
from certify.support.outputs import atomic, make_folder

MOST_FILES = 1_000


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
            claims = list(every)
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
