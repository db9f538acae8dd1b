"""The steps of Lemma 8.1 on a generic local vector, and the restriction of Section 7.

An *unknown* is a symbol that stands for any element of its ring: for any real number, or for a
polynomial of any degree. An element of ℝ + Nℝ[N, ...] is c + N·p with two unknowns. A formula in
unknowns lies in that set, whatever they stand for, if its terms without N have real factors only
and its other terms have factors of ℝ[N, ...] only.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import product
from typing import Any

import sympy

from certify.auditing.claims import Counterexample, Inconclusive
from certify.auditing.solver import Quotient
from certify.families.paper import PAPER, quotient_matrix

Formula = Any
Vector = Sequence[Formula]
Ring = frozenset[Any]
"""The variables of a ring of polynomials over ℝ."""

N, U1, U2, ALPHA = sympy.symbols("N u1 u2 alpha")
_REALS: Ring = frozenset()
_RINGS = {"A0": _REALS | {N, ALPHA}, "A1": _REALS | {N, U1, ALPHA}, "A2": _REALS | {N, U2, ALPHA}}
_TRACKS = ("A0", "A1", "A1", "A2", "A2")


class GenericVectors:
    """Definition 6.2. Without `pair_sums` it is the weaker notion of a negative control."""

    def __init__(self, pair_sums: bool = True) -> None:
        self.pair_sums = pair_sums
        self.rings: dict[Formula, Ring] = {}

    def unknown(self, ring: Ring = _REALS) -> Formula:
        symbol = sympy.Symbol(f"{'p' if ring else 'c'}{len(self.rings)}")
        self.rings[symbol] = ring
        return symbol

    def element(self, name: str) -> Formula:
        return self.unknown() + N * self.unknown(_RINGS[name])

    def vector(self) -> Vector:
        """Every local vector is an instance of this one, as q(Wᵢ⁻) = wᵢ − q(Wᵢ⁺)."""
        q = [self.element("A0")]
        for track in ("A1", "A2"):
            plus = self.element(track)
            q += plus, self.element("A0") - plus if self.pair_sums else self.element(track)
        return q

    def contains(self, name: str, formula: Formula) -> bool:
        for term in sympy.Add.make_args(sympy.expand(formula)):
            symbols = term.free_symbols
            ring = _RINGS[name] if N in symbols else _REALS
            if not term.is_polynomial() or any(not self.rings.get(s, {s}) <= ring for s in symbols):
                return False
        return True

    def violation(self, q: Vector) -> str | None:
        conditions = [
            (f"q({x})", a, entry) for x, a, entry in zip(PAPER.classes, _TRACKS, q, strict=True)
        ]
        if self.pair_sums:
            conditions += [("w1", "A0", q[1] + q[2]), ("w2", "A0", q[3] + q[4])]
        for what, name, formula in conditions:
            if not self.contains(name, formula):
                return f"{what} = {_shown(formula)}, which is not in {name}"
        return None

    def closed(self, results: Callable[[Vector], Iterable[Vector]]) -> None:
        """Every result that a step can give for a local vector is local."""
        generic = self.vector()
        if not any(map(self.violation, results(generic))):
            return
        # To fail for the generic vector refutes nothing; an actual vector must fail too.
        zeros = dict.fromkeys(self.rings, 0)
        for unknown, ring in self.rings.items():
            for value in (1, *(u for u in (U1, U2) if u in ring)):
                q = [entry.subs(zeros | {unknown: value}) for entry in generic]
                for result in results(q):
                    if problem := self.violation([entry.subs(zeros) for entry in result]):
                        raise Counterexample(f"({', '.join(map(_shown, q))}) gives {problem}")
        raise Inconclusive("the generic vector's result is not local, but no instance showed it")


def _shown(formula: Formula) -> str:
    return str(sympy.expand(formula)).replace("**", "^")


def base() -> None:
    for name, q in (("1", [1] * len(PAPER.classes)), ("P", PAPER.feature(1))):
        if problem := GenericVectors().violation(q):
            raise Counterexample(f"{name} has {problem}")


def linear() -> None:
    local = GenericVectors()
    a, other = local.unknown(), local.vector()
    local.closed(lambda q: [[a * x for x in q], [x + y for x, y in zip(q, other, strict=True)]])


def _times(quotient: Quotient, q: Vector) -> Vector:
    return list(sympy.Matrix(quotient(N, U1, U2, ALPHA)) * sympy.Matrix(q))


def aggregation(quotient: Quotient = quotient_matrix, pair_sums: bool = True) -> None:
    GenericVectors(pair_sums).closed(lambda q: [_times(quotient, q)])


def aggregation_formulas(quotient: Quotient = quotient_matrix) -> None:
    """The three displayed formulas for Dq, which hold for any vector."""
    q = sympy.symbols("q_O q_1p q_1m q_2p q_2m")
    dq = _times(quotient, q)
    equations = [(dq[0], 2 * N * ALPHA * q[0] + sum(q[1:]))]
    for i, u in ((1, U1), (3, U2)):
        equations.append((dq[i] + dq[i + 1], 2 * q[0] + 2 * N * (q[i] + q[i + 1])))
        for k, s in ((i, 1), (i + 1, -1)):
            equations.append((dq[k], q[0] + N * (1 + s * u) * q[i] + N * (1 - s * u) * q[i + 1]))
    for found, stated in equations:
        if sympy.expand(found - stated) != 0:
            raise Counterexample(f"D gives {_shown(found)}, not {_shown(stated)}")


def total() -> None:
    GenericVectors().closed(lambda q: [[2 * N * sum(q)] * len(q)])


def activation(slopes: tuple[int, int] | None = (0, 0)) -> None:
    """σ is slope·x + C on each tail, and anything in between. None is any one slope for both.

    So σ of a diverging entry is eventually a slope times the entry, plus a real number. σ of a
    constant entry is a real number, which has that form too.
    """
    local = GenericVectors()
    lower, upper = slopes or [local.unknown()] * 2
    offsets = [local.unknown() for _ in PAPER.classes]

    def cases(entry: Formula, offset: Formula) -> list[Formula]:
        if entry.has(*local.rings):
            possible = [lower] if lower == upper else [lower, upper]
        else:  # An instance is a single term, and the variables are positive.
            possible = [lower if entry.could_extract_minus_sign() else upper]
        return [slope * entry + offset for slope in possible]

    local.closed(lambda q: product(*map(cases, q, offsets)))


def restriction(polynomials: Iterable[Formula] | None = None) -> None:
    """p can be read back from p̃ = p(u1, u2, u1 + u2), so p̃ = 0 only if p = 0.

    By default p is an undefined function of each cylindrical set of variables.
    """
    p = sympy.Function("p")
    for polynomial in polynomials or (p(ALPHA), p(U1, ALPHA), p(U2, ALPHA)):
        restricted = sympy.expand(polynomial.subs(ALPHA, U1 + U2))
        recovered = (restricted.subs(u, ALPHA - other) for u, other in ((U2, U1), (U1, U2)))
        if all(sympy.expand(candidate - polynomial) != 0 for candidate in recovered):
            raise Counterexample(f"{polynomial} restricts to {restricted} on H")
