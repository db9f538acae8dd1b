"""What a locality certificate says beside Definition 6.3: its points, `adds` and `literal`.

These checks can only refuse a certificate. The definition holds without them.
"""

from collections.abc import Iterator
from functools import cache

from flint import fmpq

from . import reader
from .budget import size, spend
from .cells import Known
from .errors import Rejected, require_equal
from .paper_family import ALPHA_HIGH, ALPHA_LOW, PAPER, U_HIGH, U_LOW
from .records import Cell, LocalityRecord
from .ring import RING, Poly
from .signs import CellSigns
from .walls import Walls


def check_cell_count(cells: list[Cell], walls: Walls) -> None:
    """There will be a set of cells for each sign."""
    reader.within(len(cells), reader.CELLS, "cells")
    spend(len(walls.oriented) * len(cells) // 256)


def check_points(cells: list[Cell], walls: Walls) -> None:
    """Each point must be in its cell, and on no wall."""
    tracks = _Tracks(walls)
    signs_at = cache(tracks.signs_at)
    for number, cell in enumerate(cells):
        if cell.point:
            u1, u2, alpha = cell.point
            first, second = signs_at(1, u1, alpha), signs_at(2, u2, alpha)
            if first is None or second is None or set(cell.signs) - first - second:
                due = f"{U_LOW} < u < {U_HIGH}, {ALPHA_LOW} < α < {ALPHA_HIGH}, signs {cell.signs}"
                problem = "the point is outside its cell, or on a wall"
                raise Rejected("point", problem, cell=number, expected=due, found=cell.point)


class _Tracks:
    """No member of 𝒫 mentions both u1 and u2, so the two tracks are looked at apart."""

    def __init__(self, walls: Walls) -> None:
        self.members: dict[int, list[tuple[int, Poly]]] = {1: [], 2: []}
        for k, p in enumerate(walls.members, 1):
            self.members[2 if p.degrees()[2] > 0 else 1].append((k, p))
        self.number = cache(reader.number)
        self.operations = len(walls.members) + sum(map(len, walls.members)) // 4
        _, self.bits = size(walls.members)
        self.degree = max((p.total_degree() for p in walls.members), default=0)

    def signs_at(self, track: int, u_text: str, alpha_text: str) -> frozenset[int] | None:
        """The signs of the track's members, or None on a wall or outside Θ."""
        u, alpha = self.number(u_text), self.number(alpha_text)
        point = (fmpq(0), u, u, alpha)
        if not PAPER.in_theta(point):
            return None
        spend(self.operations, self.bits + self.degree * (u.height_bits() + alpha.height_bits()))
        values = [(k, p(*point).p) for k, p in self.members[track]]
        if not all(value for _, value in values):
            return None
        return frozenset(k if value > 0 else -k for k, value in values)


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
