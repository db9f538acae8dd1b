"""The cells: that they cover Θ off the walls, that they hold their points, and their signs."""

from collections import defaultdict
from functools import cache

from . import reader
from .bounds import plain_sign
from .errors import Rejected
from .family import HIGH, LOW, in_theta
from .lemmas import Lemma
from .walls import Walls

Known = dict[int, int]
"""For each sign, the cells on which it is known, as the bits of an integer."""


class Cell(reader.Record, frozen=True):
    signs: list[int]
    point: tuple[str, str, str] | None


def check_cover(cells: list[Cell], walls: Walls) -> Known:
    """The cells must be the leaves of a binary tree of splits. Gives the signs on their paths."""
    known: Known = defaultdict(int)
    stack: list[tuple[list[int], int]] = []  # A subtree's path and its first cell.
    for number, cell in enumerate(cells):
        path, first, end = cell.signs, number, number + 1
        while stack and path and path[-1] < 0 and stack[-1][0] == [*path[:-1], -path[-1]]:
            if not walls.is_member(path[-1]):
                raise Rejected(
                    "reference", "a cell's sign is not of 𝒫", cell=number, found=path[-1]
                )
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

    @cache
    def signs_at(track: int, u: str, alpha: str) -> frozenset[int] | None:
        # No member mentions both u1 and u2, so the two tracks are looked at apart.
        theta = (LOW[0], number(u), number(u), number(alpha))
        if not in_theta(theta):
            return None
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


def close(known: Known, count: int, walls: Walls, lemmas: list[Lemma]) -> None:
    """Add the plain signs, and all that follows by lemmas that have been checked."""
    everywhere = (1 << count) - 1
    for k in range(1, len(walls.oriented) // 2 + 1):
        if sign := plain_sign(walls.oriented[k]):
            known[walls.same[sign * k]] = everywhere
    # Θ is symmetric in u1 and u2, so a lemma holds with the two exchanged.
    clauses = [
        [to[s] for s in lemma.signs] for lemma in lemmas for to in (walls.same, walls.mirror)
    ]
    clauses = [clause for clause in clauses if all(clause)]
    before = None
    while known != before:
        before = dict(known)
        for clause in clauses:
            for i, sign in enumerate(clause):
                cells = everywhere
                for other in clause[:i] + clause[i + 1 :]:
                    cells &= known[other]
                # Not p > 0 gives p < 0: off the walls for a member, and at once for a weak sign.
                if cells:
                    known[-sign] |= cells
