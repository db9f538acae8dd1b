"""Hub families: the paper's tracks, with 2Nα copies of a rooted tree at each node of O."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from flint import fmpq

from certify.families.family import ONE, TRACK_CLASSES, TRACK_GADGETS, Branch, Count, Family, Gadget
from certify.families.paper import PAPER

_BOX = ((fmpq(0), fmpq(1)), (fmpq(0), fmpq(1)), (fmpq(0), None))
_ROOT = len(TRACK_CLASSES)
"""The number of class T1."""


def hub_family(
    branches: Sequence[Branch], features: Iterable[Iterable[int]], judged: str = "O"
) -> Family:
    """`branches` describes T2, T3, ...; with none, the trees are leaves."""
    classes = (*TRACK_CLASSES, *(f"T{k}" for k in range(1, len(branches) + 2)))
    shares = [*[ONE] * _ROOT, Count(t=1)]
    gadgets = [*TRACK_GADGETS, Gadget("stars", 0, _ROOT, Count(t=1))]
    for child, branch in enumerate(branches, _ROOT + 1):
        parent = _ROOT + branch.parent - 1
        shares.append(Count(t=shares[parent].t * branch.copies))
        gadgets.append(Gadget("stars", parent, child, Count(one=branch.copies)))
    return Family(
        classes=classes,
        shares=tuple(shares),
        gadgets=tuple(gadgets),
        features=tuple(map(tuple, features)),
        judged=classes.index(judged),
        box=_BOX,
        branches=tuple(branches),
    )


def family_to_json(family: Family) -> dict[str, Any] | None:
    """A certificate's `family` (docs/format.md). The paper's has none."""
    if family.branches is None:
        return None
    return {
        "branches": [branch._asdict() for branch in family.branches],
        "features": list(map(list, family.features)),
        "judged": family.classes[family.judged],
    }


def family_from_json(description: Mapping[str, Any] | None) -> Family:
    """The inverse, for a description that we wrote or that the kernel has verified."""
    if description is None:
        return PAPER
    branches = [Branch(**branch) for branch in description["branches"]]
    return hub_family(branches, description["features"], description["judged"])


def family_lines(family: Family) -> list[str]:
    """A hub family in words. The paper's needs none."""
    if family.branches is None:
        return []
    tree = ["each node of O has 2Nα children in T1"]
    for child, branch in enumerate(family.branches, 2):
        tree.append(f"each of T{branch.parent} has {branch.copies} in T{child}")
    lines = [f"family: the paper's tracks and no edges inside O; {'; '.join(tree)}"]
    for index, row in enumerate(family.features, 1):
        where = [name for name, value in zip(family.classes, row, strict=True) if value]
        lines.append(f"  P{index} is 1 on {', '.join(where) or 'no class'}")
    return lines
