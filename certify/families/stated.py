"""A family as a file states it (docs/format.md), and in words."""

from collections.abc import Mapping
from typing import Any

from flint import fmpq

from certify.algebra.numbers import exact
from certify.algebra.polynomials import polynomial
from certify.families.family import Family, Role
from certify.families.hub import Branch, branches_of, hub_family
from certify.families.paper import PAPER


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
    if (branches := branches_of(family)) is not None:
        tree = ["each node of O has 2Nα children in T1"]
        for child, branch in enumerate(branches, 2):
            tree.append(f"each of T{branch.parent} has {branch.copies} in T{child}")
        lines = [f"family: the paper's tracks and no edges inside O; {'; '.join(tree)}"]
    else:
        lines = ["family: each class, with its size and the neighbours of one of its nodes"]
        for x, (name, size) in enumerate(zip(family.classes, family.class_sizes, strict=True)):
            counts = (f"{count} in {other}" for other, count in _neighbours(family, x).items())
            lines.append(f"  {name} ({size}): {', '.join(counts)}")
    for index, row in enumerate(family.features, 1):
        where = [name for name, value in zip(family.classes, row, strict=True) if value]
        lines.append(f"  P{index} is 1 on {', '.join(where) or 'no class'}")
    return lines
