"""Definition 6.1: the set 𝒫, and its cells. They are the leaves of a tree, so they cover Θ."""

from collections import defaultdict

from ..core.errors import Rejected
from ..core.family import Poly
from ..induction.arithmetic import up_to_scale
from ..induction.polynomials import mentions_n
from .records import Cell


class Walls:
    """A certificate's numbered polynomials: the members of 𝒫, then the auxiliary ones.

    A sign is a nonzero integer: k says that polynomial k is positive, −k that it is negative.
    """

    def __init__(self, members: list[Poly], auxiliary: list[Poly]) -> None:
        self.members = members
        self.oriented: dict[int, Poly] = {}
        """For each sign, the polynomial that it calls positive."""
        self._first: dict[str, int] = {}
        for k, p in enumerate(members + auxiliary, 1):
            if p.is_zero():
                raise Rejected("zero-polynomial", f"polynomial {k} is zero")
            if mentions_n(p):
                raise Rejected("not-cylindrical", f"polynomial {k} mentions N", found=p)
            if self.is_member(k) and not is_cylindrical(p):
                raise Rejected("not-cylindrical", f"polynomial {k} mentions u1 and u2", found=p)
            if not self.is_member(k) and is_cylindrical(p):
                raise Rejected("auxiliary", f"polynomial {k} belongs in 𝒫", found=p)
            self.oriented |= {k: p, -k: -p}
            self._first.setdefault(up_to_scale(p), k if p.leading_coefficient() > 0 else -k)
        self.same = {sign: self.sign_for(p) for sign, p in self.oriented.items()}
        """The first of the signs that say the same as this one."""

    def sign_for(self, p: Poly) -> int:
        """The sign that says p > 0, or 0 if no multiple of p is listed."""
        sign = self._first.get(up_to_scale(p), 0)
        return sign if p.leading_coefficient() > 0 else -sign

    def is_member(self, sign: int) -> bool:
        return 0 < abs(sign) <= len(self.members)


Known = dict[int, int]
"""For each sign, a set of cells on which it holds. Bit k of the integer stands for cell k."""


def check_cover(cells: list[Cell], walls: Walls) -> Known:
    """Join siblings until only the root is left. Gives the signs on the cells' paths."""
    known: Known = defaultdict(int)
    subtrees: list[tuple[list[int], int]] = []  # The path to each, and its first cell.
    for number, cell in enumerate(cells):
        path, first, end = cell.signs, number, number + 1
        while subtrees and path and path[-1] < 0 and subtrees[-1][0] == [*path[:-1], -path[-1]]:
            split = -path[-1]
            if not walls.is_member(split):
                raise Rejected("reference", "a sign is not of 𝒫", cell=number, found=split)
            middle, first = first, subtrees.pop()[1]
            known[walls.same[split]] |= cell_range(first, middle)
            known[walls.same[-split]] |= cell_range(middle, end)
            path = path[:-1]
        subtrees.append((path, first))
    if [path for path, _ in subtrees] != [[]]:
        path, first = subtrees[-1] if subtrees else ([], 0)
        raise Rejected("coverage", "the cells do not split Θ exhaustively", cell=first, found=path)
    return known


def cell_range(first: int, end: int) -> int:
    """The set of the cells from `first` up to, but without, `end`."""
    return (1 << end) - (1 << first)


def is_cylindrical(p: Poly) -> bool:
    _, in_u1, in_u2, _ = p.degrees()
    return in_u1 <= 0 or in_u2 <= 0
