"""What a locality certificate says beside Definition 6.3: its points, `adds` and `literal`.

These checks can only refuse a certificate. The definition holds without them.
"""

from collections.abc import Iterator
from functools import cache
from itertools import chain
from operator import getitem

from flint import fmpq, fmpq_mat, fmpz, fmpz_mat

from ..core import reader
from ..core.budget import height, spend
from ..core.errors import Rejected, require_equal
from ..core.family import ALPHA_HIGH, ALPHA_LOW, PAPER, RING, U_HIGH, U_LOW, Poly
from .cells import Known, Walls
from .records import Cell, LocalityRecord
from .signs import CellSigns


def check_cell_count(cells: list[Cell], walls: Walls) -> None:
    """There will be a set of cells for each sign."""
    reader.within(len(cells), reader.CELLS, "cells")
    spend(len(walls.oriented) * len(cells) // 256)


def check_points(cells: list[Cell], walls: Walls) -> None:
    """Each point must be in its cell, and on no wall."""
    members = list(enumerate(walls.members, 1))
    # No member of 𝒫 mentions both u1 and u2, so the two tracks are looked at apart.
    on_first = cache(_Track({k: p for k, p in members if p.degrees()[2] == 0}).signs_at)
    on_second = cache(_Track({k: p for k, p in members if p.degrees()[2] > 0}).signs_at)
    for number, cell in enumerate(cells):
        if cell.point:
            u1, u2, alpha = cell.point
            first, second = on_first(u1, alpha), on_second(u2, alpha)
            if first is None or second is None or set(cell.signs) - first - second:
                due = f"{U_LOW} < u < {U_HIGH}, {ALPHA_LOW} < α < {ALPHA_HIGH}, signs {cell.signs}"
                problem = "the point is outside its cell, or on a wall"
                raise Rejected("point", problem, cell=number, expected=due, found=cell.point)


class _Track:
    """Members in α and one u. Their values at a point are one product of integer matrices."""

    def __init__(self, members: dict[int, Poly]) -> None:
        self.signs = [(k, -k) for k in members]
        terms = [p.to_dict() for p in members.values()]
        monomials = list(dict.fromkeys(chain(*terms)))
        self.powers = [
            (int(in_u1 + in_u2), int(in_alpha)) for _, in_u1, in_u2, in_alpha in monomials
        ]
        self.degree = sum(map(max, zip(*self.powers, strict=True)))
        self.bits = max((height(p.coeffs()) for p in members.values()), default=0)
        spend(len(terms) * len(monomials) + sum(map(len, terms)), self.bits)
        rows = (fmpq_mat([[p.get(m, 0) for m in monomials]]).numer_denom()[0] for p in terms)
        self.coefficients = fmpz_mat([row.entries() for row in rows])
        self.number = cache(reader.number)

    def signs_at(self, u_text: str, alpha_text: str) -> frozenset[int] | None:
        """The members' signs, or None on a wall or outside Θ."""
        u, alpha = self.number(u_text), self.number(alpha_text)
        if not PAPER.in_theta((fmpq(0), u, u, alpha)):
            return None
        if not self.signs:
            return frozenset()
        operations = len(self.signs) * (1 + len(self.powers) // 16) + 4 * len(self.powers)
        spend(operations, self.bits + self.degree * (u.height_bits() + alpha.height_bits()))
        monomials = fmpq_mat(len(self.powers), 1, [u**j * alpha**k for j, k in self.powers])
        values = (self.coefficients * monomials.numer_denom()[0]).entries()
        if not all(values):
            return None
        negative = map(fmpz(0).__gt__, values)
        return frozenset(map(getitem, self.signs, negative))


def check_adds(adds: list[int], signs: CellSigns, literal: bool) -> None:
    """`signs` has the record of what the step's activation looked at."""
    walls = signs.walls
    in_order = sorted({k for k in adds if k > 0 and walls.is_member(k)})
    require_equal("adds", "`adds`", in_order, adds)
    missing = set(filter(walls.is_member, signs.consulted)) - {abs(walls.same[k]) for k in adds}
    require_equal("adds", "the consulted members that are not added", [], sorted(missing))
    if literal:
        coefficients = {str(a) for p in signs.arguments for a in _coefficients(p)}
        stated = {str(walls.oriented[k]) for k in adds}
        require_equal("literal", "the coefficients added", sorted(coefficients), sorted(stated))


def _coefficients(p: Poly) -> Iterator[Poly]:
    """The nonzero a_k with k ≥ 1 in p = Σ a_k N^k."""
    by_power: dict[int, dict[tuple[int, ...], fmpq]] = {}
    for (k, *rest), c in p.terms():
        by_power.setdefault(int(k), {})[(0, *rest)] = c
    return (RING.from_dict(terms) for k, terms in by_power.items() if k >= 1)


def check_members(body: LocalityRecord, walls: Walls, known: Known) -> None:
    """Some step adds each member of 𝒫. If `literal`, the cells are its sign assignments."""
    members, cells = len(walls.members), len(body.cells)
    added = {k for claim in body.steps for k in claim.adds}
    require_equal("adds", "the number of members that the steps add", members, len(added))
    if not body.literal:
        return
    derived = [claim.step for claim in body.steps if not claim.is_stated]
    require_equal("literal", "the steps that are left to be derived", [], derived)
    require_equal("literal", "the distinct members", members, len(set(map(str, walls.members))))
    require_equal("literal", "the auxiliary polynomials", [], body.auxiliary)
    with_point = sum(cell.point is not None for cell in body.cells)
    require_equal("literal", "the cells with a point", cells, with_point)
    for k in range(1, members + 1):
        with_sign = (known[walls.same[k]] | known[walls.same[-k]]).bit_count()
        require_equal("literal", f"the cells with a sign for polynomial {k}", cells, with_sign)
