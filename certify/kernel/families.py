"""A family that a file states, and the conditions under which Lemma 8.1 holds on it.

A class is on the hub side, which is track 0, or in track 1 or 2. Call a vector local if each entry
is in the ring Aᵢ of its track and each group's weighted sum is in A₀. Constant vectors are local,
and the conditions below keep D·q local. Whether the graphs exist is a matter of `counts`.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Any, Literal

from flint import fmpq
from msgspec import UnsetType

from .core.budget import height, spend
from .core.errors import Malformed, Rejected, at
from .core.family import PAPER, ZERO, Family, N, Point, Poly
from .core.graphs import feature_line
from .core.reader import Record, number, shaped, within
from .induction.polynomials import polynomial

CLASSES, BRANCHES, COPIES = 64, 15, 10**6

_NAME = re.compile("[A-Za-z][A-Za-z0-9]{0,14}[+-]?")
_TRACKS: list[Literal[0, 1, 2]] = [0, 1, 1, 2, 2]
_POSITIVE = [(fmpq(0), None)] * 3

Description = dict[str, Any] | UnsetType
"""A certificate's `family`. Without one, the family is the paper's."""


class ClassRecord(Record, frozen=True):
    name: str
    size: str
    track: Literal[0, 1, 2]
    group: int
    weight: str
    neighbours: dict[str, str]


class FamilyRecord(Record, frozen=True):
    classes: list[ClassRecord]
    features: list[list[int]]
    judged: str
    total: bool


class Branch(Record, frozen=True):
    """One more class: each node of T`parent` has `copies` children in it."""

    parent: int
    copies: int


class HubRecord(Record, frozen=True):
    """Short for the paper's tracks, with 2Nα copies of a tree at each node of O."""

    branches: list[Branch]
    features: list[list[int]]
    judged: str


def read_family(description: Description) -> Family:
    if isinstance(description, UnsetType):
        return PAPER
    if "classes" in description:
        return _stated(shaped(description, FamilyRecord), version=3)
    return _stated(_written_out(shaped(description, HubRecord)), version=2)


def _written_out(hub: HubRecord) -> FamilyRecord:
    within(len(hub.branches), BRANCHES, "branches in a family's tree")
    _well_formed(hub.features, "a hub family has at least one feature")
    classes = []
    for name, row, track in zip(PAPER.classes, PAPER.quotient, _TRACKS, strict=True):
        counts = {y: str(count) for y, count in zip(PAPER.classes, row, strict=True)}
        classes.append(ClassRecord(name, "2*N", track, track, "1", counts))
    classes[0].neighbours.update(O="0", T1="2*N*alpha")
    tree, shares = [ClassRecord("T1", "4*N^2*alpha", 0, 3, "1", {"O": "1"})], [4]
    for child, branch in enumerate(hub.branches, 2):
        _well_formed(1 <= branch.parent < child, "a branch hangs from an earlier class")
        _well_formed(branch.copies >= 1, "a branch has at least one copy")
        within(branch.copies, COPIES, "copies of a branch")
        tree[branch.parent - 1].neighbours[f"T{child}"] = str(branch.copies)
        shares.append(shares[branch.parent - 1] * branch.copies)
        size, parent = f"{shares[-1]}*N^2*alpha", {f"T{branch.parent}": "1"}
        tree.append(ClassRecord(f"T{child}", size, 0, child + 2, "1", parent))
    return FamilyRecord(classes + tree, hub.features, hub.judged, total=True)


def _stated(record: FamilyRecord, version: int) -> Family:
    classes, names = record.classes, [x.name for x in record.classes]
    within(len(classes), CLASSES, "classes in a family")
    _well_formed(len(set(names)) == len(names), "the classes have distinct names")
    for x in classes:
        _well_formed(_NAME.fullmatch(x.name), "a class has a short name, such as W1+")
        _well_formed(x.neighbours.keys() <= set(names), "neighbours lie in the family's classes")
        _well_formed(0 <= x.group < CLASSES, f"a group is a number from 0 to {CLASSES - 1}")
        _well_formed(number(x.weight) > 0, "a weight is positive")
    for row in record.features:
        _well_formed(len(row) == len(classes), "a feature has a value on each class")
        _well_formed(set(row) <= {0, 1}, "a feature is 0 or 1")
    # On a track, an eventually constant expression may depend on u, so the criterion fails there.
    hub_side = [x.name for x in classes if x.track == 0]
    _well_formed(record.judged in hub_side, "the judged class is on the hub side")
    sizes = [polynomial(x.size) for x in classes]
    quotient = [[polynomial(x.neighbours.get(y, "0")) for y in names] for x in classes]
    _check_edges(classes, sizes, quotient)
    _check_groups(classes, quotient)
    if record.total:
        _check_combination(classes, sizes, "total", "the row of sizes")
    judged = names.index(record.judged)
    return Family(names, sizes, record.features, quotient, judged, _POSITIVE, record.total, version)


def _well_formed(condition: object, rule: str) -> None:
    if not condition:
        raise Malformed("family", f"ill-formed family: {rule}")


def _check_edges(classes: list[ClassRecord], sizes: list[Poly], quotient: list[list[Poly]]) -> None:
    """Edges have two ends. An entry of D·q stays in the ring of its track."""
    for i, x in enumerate(classes):
        for j, y in enumerate(classes):
            if count := quotient[i][j]:
                with at(**{"class": x.name, "neighbours": y.name}):
                    if _product(sizes[i], count) != _product(sizes[j], quotient[j][i]):
                        raise Rejected("edges", "the two classes count their edges differently")
                    if {x.track, y.track} == {1, 2}:
                        raise Rejected("track", "an edge joins the two tracks")
                    if not _in_ring(count, x.track):
                        raise Rejected("track", f"a count is not in A{x.track}", found=count)


def _check_groups(classes: list[ClassRecord], quotient: list[list[Poly]]) -> None:
    """A group's weighted sum of D·q stays in A₀. So does an entry on the hub side, which is one."""
    for group in sorted({x.group for x in classes}):
        members = [(x, row) for x, row in zip(classes, quotient, strict=True) if x.group == group]
        if len(members) > 1 and any(x.track == 0 for x, _ in members):
            raise Rejected("group", "a class on the hub side is not alone in it", group=group)
        rows = [[_product(ZERO + number(x.weight), count) for count in row] for x, row in members]
        sums = [sum(column, ZERO) for column in zip(*rows, strict=True)]
        _check_combination(classes, sums, "group", f"the weighted sum of group {group}'s rows")


def _check_combination(classes: list[ClassRecord], row: list[Poly], code: str, what: str) -> None:
    """Then row·q is a combination of the groups' weighted sums of q, with factors in A₀."""
    factors: dict[int, Poly] = {}
    for x, entry in zip(classes, row, strict=True):
        factor = _product(ZERO + 1 / number(x.weight), entry)
        if factors.setdefault(x.group, factor) != factor or not _in_ring(factor, 0):
            problem = f"{what} is no combination of the groups' weights with factors in A0"
            raise Rejected(code, problem, **{"class": x.name}, found=entry)


def _in_ring(p: Poly, track: int) -> bool:
    """Whether p is in A₀ = ℚ + Nℚ[N, α], or for track i in Aᵢ = ℚ + Nℚ[N, uᵢ, α]."""
    return (p % N).is_constant() and all(p.degrees()[i] <= 0 for i in (1, 2) if i != track)


def _product(p: Poly, q: Poly) -> Poly:
    spend(len(p) * len(q), height(p.coeffs()) + height(q.coeffs()))
    return p * q


def counts(family: Family) -> Iterator[Poly]:
    """Where all of these are natural numbers, a simple graph has these sizes and this D."""
    for x, row in enumerate(family.quotient):
        yield family.sizes[x] - 1
        if row[x]:
            yield family.sizes[x] / 2  # Lemma 4.1's regular graph has an even number of nodes.
        for y, count in enumerate(row):
            if count:
                yield from (count, family.sizes[y] - count - int(x == y))


def has_graph(family: Family, point: Point) -> bool:
    """Whether θ is in Θ, N is θ-admissible (Section 4), and the counts fit there."""
    n, u1, u2, alpha = point
    values = [n - 1, n * u1, n * u2, 2 * n * alpha]
    for count in counts(family):
        spend(len(count), height(count.coeffs()) + max(count.total_degree(), 0) * height(point))
        values.append(count(*point))
    return family.in_theta(point) and all(x.q == 1 and x >= 0 for x in values)


def family_lines(family: Family) -> list[str]:
    if family is PAPER:
        return []
    classes = []
    for name, size, row in zip(family.classes, family.sizes, family.quotient, strict=True):
        counts = (f"{count} in {y}" for y, count in zip(family.classes, row, strict=True) if count)
        classes.append(f"{name} ({size} nodes): {', '.join(counts) or 'none'}")
    shape = f"family, by the neighbours of a node of each class: {'; '.join(classes)}"
    return [shape, *feature_line([_where(family.classes, row) for row in family.features])]


def _where(classes: Sequence[str], feature: Sequence[int]) -> str:
    names = [name for name, value in zip(classes, feature, strict=True) if value]
    return f" is 1 on {', '.join(names) or 'no class'}"
