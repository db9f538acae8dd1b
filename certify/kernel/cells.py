"""The cells of Definition 6.1: they are the leaves of a tree, so they cover Θ off the walls."""

from collections import defaultdict

from .errors import Rejected
from .records import Cell
from .walls import Walls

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
