"""A family as a file states it (docs/format.md), and in words.

A hub family has the paper's tracks, with 2Nα copies of a rooted tree at each node of O. It is a
family like any other, for which the format has a short spelling.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from flint import fmpq

from certify.algebra.numbers import exact
from certify.algebra.polynomials import ALPHA, RING, N, polynomial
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


def version_of(family: Family) -> int:
    """The lowest version of the format that has it."""
    return 1 if family == PAPER else 3 if branches_of(family) is None else 2


def family_to_json(family: Family) -> dict[str, Any] | None:
    """A certificate's `family`. The paper's has none."""
    if family == PAPER:
        return None
    names = family.classes
    common = {"features": list(map(list, family.features)), "judged": names[family.judged]}
    if (branches := branches_of(family)) is not None:
        return {"branches": [branch._asdict() for branch in branches], **common}
    classes = [
        {"name": name, "size": str(size), "track": track, "group": group, "weight": str(weight)}
        | {"neighbours": _neighbours(family, x)}
        for x, (name, size, (track, group, weight)) in enumerate(
            zip(names, family.class_sizes, family.roles, strict=True)
        )
    ]
    return {"classes": classes, **common, "total": family.total}


def _neighbours(family: Family, x: int) -> dict[str, str]:
    named = enumerate(family.classes)
    return {name: str(count) for y, name in named if (count := family.quotient.get((x, y)))}


def family_from_json(description: Mapping[str, Any] | None) -> Family:
    """The inverse, for a description that we wrote or that the kernel has verified."""
    if description is None:
        return PAPER
    if "branches" in description:
        branches = [Branch(**branch) for branch in description["branches"]]
        return hub_family(branches, description["features"], description["judged"])
    classes = description["classes"]
    names = tuple(each["name"] for each in classes)
    counts = {
        (x, names.index(name)): polynomial(count)
        for x, each in enumerate(classes)
        for name, count in each["neighbours"].items()
    }
    return Family(
        classes=names,
        class_sizes=tuple(polynomial(each["size"]) for each in classes),
        quotient={pair: count for pair, count in counts.items() if count},
        roles=tuple(Role(each["track"], each["group"], exact(each["weight"])) for each in classes),
        features=tuple(map(tuple, description["features"])) or ((0,) * len(names),),
        judged=names.index(description["judged"]),
        box=((fmpq(0), None),) * 3,
        total=description["total"],
    )


def family_lines(family: Family) -> list[str]:
    """A family in words. The paper's needs none."""
    if family == PAPER:
        return []
    lines = ["family: each class, with its size and the neighbours of one of its nodes"]
    for x, (name, size) in enumerate(zip(family.classes, family.class_sizes, strict=True)):
        counts = (f"{count} in {other}" for other, count in _neighbours(family, x).items())
        lines.append(f"  {name} ({size}): {', '.join(counts)}")
    for index, row in enumerate(family.features, 1):
        where = [name for name, value in zip(family.classes, row, strict=True) if value]
        lines.append(f"  P{index} is 1 on {', '.join(where) or 'no class'}")
    return lines
