"""The cells: that they cover Θ off the walls, that they hold their points, and their signs."""

from collections import defaultdict
from functools import cache, reduce
from operator import and_

from . import reader
from .bounds import plain_sign
from .budget import size, spend
from .errors import Rejected
from .family import HIGH, LOW, Poly, in_theta
from .lemmas import Lemma
from .walls import Walls

Known = dict[int, int]
"""For each sign, the cells on which it is known, as the bits of an integer."""


class Cell(reader.Record, frozen=True):
    signs: list[int]
    point: tuple[str, str, str] | None


def check_cover(cells: list[Cell], walls: Walls) -> Known:
    """The cells must be the leaves of a binary tree of splits. Gives the signs on their paths."""
    spend(len(walls.oriented) * len(cells) // 256)
    known: Known = defaultdict(int)
    stack: list[tuple[list[int], int]] = []  # A subtree's path and its first cell.
    for number, cell in enumerate(cells):
        path, first, end = cell.signs, number, number + 1
        while stack and path and path[-1] < 0 and stack[-1][0] == [*path[:-1], -path[-1]]:
            if not walls.is_member(path[-1]):
                raise Rejected("reference", "a sign is not of 𝒫", cell=number, found=-path[-1])
            middle, first = first, stack.pop()[1]
            known[walls.same[-path[-1]]] |= (1 << middle) - (1 << first)
            known[walls.same[path[-1]]] |= (1 << end) - (1 << middle)
            path = path[:-1]
        stack.append((path, first))
    if [path for path, _ in stack] != [[]]:
        path, first = stack[-1] if stack else ([], 0)
        raise Rejected("coverage", "the cells do not split Θ exhaustively", cell=first, found=path)
    return known


def check_points(cells: list[Cell], walls: Walls) -> None:
    """Each point must be in its cell, and on no wall."""
    tracks: dict[int, list[int]] = {1: [], 2: []}
    for k, p in enumerate(walls.members, 1):
        tracks[2 if p.degrees()[2] > 0 else 1].append(k)
    number = cache(reader.number)
    terms, bits = sum(map(len, walls.members)), size(walls.members)[1]
    degree = max((p.total_degree() for p in walls.members), default=0)

    @cache
    def signs_at(track: int, u: str, alpha: str) -> frozenset[int] | None:
        # No member mentions both u1 and u2, so the two tracks are looked at apart.
        theta = (LOW[0], number(u), number(u), number(alpha))
        if not in_theta(theta):
            return None
        spend(walls.size + terms // 4, bits + degree * sum(x.height_bits() for x in theta[2:]))
        values = [walls.oriented[k](*theta).p for k in tracks[track]]
        signs = (k if value > 0 else -k for k, value in zip(tracks[track], values, strict=True))
        return frozenset(signs) if all(values) else None

    for index, cell in enumerate(cells):
        if cell.point:
            u1, u2, alpha = cell.point
            first, second = signs_at(1, u1, alpha), signs_at(2, u2, alpha)
            if first is None or second is None or set(cell.signs) - first - second:
                where = f"{LOW[1]} < u < {HIGH[1]}, {LOW[3]} < α < {HIGH[3]}, signs {cell.signs}"
                problem = "the point is outside its cell, or on a wall"
                raise Rejected("point", problem, cell=index, expected=where, found=cell.point)


def close(known: Known, count: int, walls: Walls, lemmas: list[Lemma]) -> list[Poly]:
    """Add the plain signs, and all that follows by checked lemmas. Gives the plain polynomials."""
    everywhere = (1 << count) - 1
    plain = [k * sign for k, p in walls.oriented.items() if k > 0 and (sign := plain_sign(p))]
    known.update({walls.same[sign]: everywhere for sign in plain})
    # Θ is symmetric in u1 and u2, so a lemma holds with the two exchanged.
    both = ([to[s] for s in lemma.signs] for lemma in lemmas for to in (walls.same, walls.mirror))
    clauses = sorted({tuple(sorted(clause)) for clause in both if all(clause)})
    before = None
    while known != before:
        spend(len(known) + sum(len(clause) ** 2 for clause in clauses), count // 32)
        before = dict(known)
        clauses.reverse()  # A chain of lemmas then takes few rounds, whichever way it runs.
        for clause in clauses:
            sets = [known[sign] for sign in clause]
            for i, sign in enumerate(clause):
                # Not p > 0 gives p < 0: off the walls for a member, and at once for a weak sign.
                known[-sign] |= reduce(and_, sets[:i] + sets[i + 1 :], everywhere)
    return [walls.oriented[sign] for sign in plain]
