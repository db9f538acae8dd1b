"""Hub families: the paper's tracks, with 2Nα copies of a rooted tree at each node of O.

They are families like any other, for which the format has a short spelling.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from flint import fmpq

from certify.algebra.polynomials import ALPHA, RING, N
from certify.families.family import Family, Role
from certify.families.paper import PAPER

BOX = ((fmpq(0), fmpq(1)), (fmpq(0), fmpq(1)), (fmpq(0), None))
MOST_BRANCHES, MOST_COPIES = 15, 10**6
_ROOT = len(PAPER.classes)
"""The number of class T1."""


class Branch(NamedTuple):
    """A class of a hub family's tree: each node of T`parent` has `copies` children in it."""

    parent: int
    copies: int


def hub_family(
    branches: Sequence[Branch], features: Iterable[Iterable[int]], judged: str = "O"
) -> Family:
    """`branches` describes T2, T3, ...; with none, the trees are leaves."""
    classes = (*PAPER.classes, *(f"T{k}" for k in range(1, len(branches) + 2)))
    sizes, roles = list(PAPER.class_sizes), list(PAPER.roles)
    quotient = {pair: count for pair, count in PAPER.quotient.items() if pair != (0, 0)}
    below_root = ((_ROOT + parent - 1, RING.constant(copies)) for parent, copies in branches)
    for child, (parent, count) in enumerate([(0, 2 * N * ALPHA), *below_root], _ROOT):
        quotient[parent, child], quotient[child, parent] = count, RING.constant(1)
        sizes.append(sizes[parent] * count)
        roles.append(Role(0, roles[-1].group + 1))
    rows = tuple(map(tuple, features))
    return Family(classes, tuple(sizes), quotient, tuple(roles), rows, classes.index(judged), BOX)


def branches_of(family: Family) -> list[Branch] | None:
    """Those of its tree, if it is a hub family."""
    edges = sorted((y, x) for x, y in family.quotient if _ROOT <= x < y)
    branches = [
        Branch(x - _ROOT + 1, int(family.quotient[x, y].leading_coefficient().p)) for y, x in edges
    ]
    if len(branches) > MOST_BRANCHES or any(copies > MOST_COPIES for _, copies in branches):
        return None
    if [y for y, _ in edges] != list(range(_ROOT + 1, len(family.classes))):
        return None
    hub = hub_family(branches, family.features)
    same = (hub.classes, hub.class_sizes) == (family.classes, family.class_sizes)
    return branches if same and hub.quotient == family.quotient and hub.box == family.box else None
