"""The body of a locality certificate (docs/format.md), from a finished derivation.

Each cell gets a simple rational point, off every wall.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, compress, count, islice
from math import prod
from operator import itemgetter, ne
from typing import Any, assert_never

from flint import fmpq

from certify.algebra.numbers import simplest_between
from certify.algebra.polynomials import Poly, is_cylindrical, value_at
from certify.families.family import Theta
from certify.families.paper import PAPER
from certify.generate.locality.cells import Cells, Node
from certify.generate.locality.induction import Derivation
from certify.generate.locality.lemmas import Product, Rule, Split, Sum
from certify.generate.locality.unseparated import Subdivision, only_axis
from certify.generate.locality.vectors import CLASSES_IN_PART, Labels, Texts
from certify.generate.locality.walls import CEILING, FLOOR, Bound, Walls
from certify.support.errors import NoClaim
from certify.support.progress import Progress

Case = list[str]
Record = dict[str, Any]
Run = tuple[int, int]
"""The first of some consecutive cells, and the one after the last."""


class _Numbering:
    """The certificate's numbers for polynomials: 𝒫 as the steps add it, then the auxiliary ones.

    A literal certificate lists multiples of the generator's walls, some of them more than one.
    """

    def __init__(self, added: dict[str, Poly], walls: Walls) -> None:
        self.members = {text: p for text, p in added.items() if is_cylindrical(p)}
        self.auxiliary = [text for text in added if text not in self.members]
        self.numbers = {text: k for k, text in enumerate([*self.members, *self.auxiliary], 1)}
        self.sign: dict[int, int] = {}
        """For each of the generator's signs, the first of the certificate's that says the same."""
        self._scale: dict[int, fmpq] = {}
        for text, k in reversed(self.numbers.items()):
            if sign := walls.known.get(text):  # A member whose sign is plain is no wall.
                self.sign |= {sign: k, -sign: -k}
                self._scale[abs(sign)] = (added[text] / walls.oriented[sign]).leading_coefficient()

    def signs(self, signs: Sequence[int]) -> list[int]:
        return list(map(self.sign.__getitem__, signs))

    def rule(self, rule: Rule) -> Record:
        match rule:
            case Split(variable, at):
                return {"rule": "split", "variable": variable, "at": str(at)}
            case Sum(terms):
                scaled = [[self.sign[s], str(m / self._scale[abs(s)])] for s, m in terms]
                return {"rule": "sum", "terms": scaled}
            case Product(factors, identity):
                cited = [[self.sign[s] if s else None for s in factor] for factor in factors]
                product = {"rule": "product", "factors": cited}
                if identity is None:
                    return product
                root, rest = identity
                # Removing u from a pair of signs forgets their scale.
                alone = (factor[0] for factor in factors if len(factor) == 1)
                scales = (self._scale[abs(sign)] for sign in alone)
                return product | {"identity": [str(root), str(prod(scales, start=rest))]}
            case _:
                assert_never(rule)


def body_of(derivation: Derivation, literal: bool, progress: Progress) -> Record:
    cells, numbers = derivation.cells, range(len(derivation.steps))
    texts = {number: derivation.written(number).texts for number in derivation.steps_to_state()}
    added = {text: p for number in numbers for text, p in derivation.added[number].items()}
    numbering = _Numbering(added, cells.walls)

    leaves = list(cells.leaves(lambda sign: numbering.sign[sign] > 0))
    points, listed = Points(cells, map(abs, numbering.sign)), []
    for done, leaf in enumerate(leaves, 1):
        progress("cells", done, len(leaves))
        listed.append({"signs": numbering.signs(leaf.path), "point": points.point(leaf)})
    if literal and not all(cell["point"] for cell in listed):
        raise NoClaim("no literal certificate found: a cell was shown neither empty nor non-empty")

    lemmas = [
        {"signs": numbering.signs(signs), "evidence": list(map(numbering.rule, evidence))}
        for signs, evidence in cells.lemmas
    ]

    cell_lists, steps = CellLists([leaf.cells[0] for leaf in leaves]), []
    for number in numbers:
        members = (text for text in derivation.added[number] if text in numbering.members)
        adds = sorted(map(numbering.numbers.__getitem__, members))
        step = {"step": number, "adds": adds, "local": derivation.local_by_the_lemma[number]}
        if number in texts:
            step["local"] = derivation.violation(number) is None
            step |= zip(PAPER.classes, cell_lists.cases_by_class(texts[number]), strict=True)
        steps.append(step)
    polynomials = {"polynomials": list(numbering.members), "auxiliary": numbering.auxiliary}
    return {"literal": literal, **polynomials, "cells": listed, "lemmas": lemmas, "steps": steps}


class CellLists:
    """A vector's cases as a certificate lists them: `["0-3,7", polynomial, ...]` for each class.

    `order` has the final cells from left to right, by the numbers under which they arose.
    """

    def __init__(self, order: Sequence[int]) -> None:
        self._in_order = itemgetter(*order)
        self._numerals = list(map(str, range(len(order))))
        self._all = self._text([(0, len(order))])
        # Many steps share their labels.
        self._runs = cache(self._find_runs)
        self._cells = cache(self._cells_with)

    def cases_by_class(self, parts: Sequence[Texts]) -> list[list[Case]]:
        return [
            self._cases(part, slice(start, None, classes))
            for classes, part in zip(CLASSES_IN_PART, parts, strict=True)
            for start in range(classes)
        ]

    def _cases(self, part: Texts, units: slice) -> list[Case]:
        distinct = {texts[units] for texts in part.values.values()}
        if part.labels is None or len(distinct) == 1:
            return [[self._all, *distinct.pop()]]
        labels: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for label in self._runs(part.labels):
            labels[part.values[label][units]].append(label)
        return [[self._cells(part.labels, *chosen), *texts] for texts, chosen in labels.items()]

    def _find_runs(self, labels: Labels) -> dict[int, list[Run]]:
        row = self._in_order(labels.current())
        changes = compress(count(1), map(ne, row, row[1:]))
        starts = [0, *changes]
        runs: dict[int, list[Run]] = defaultdict(list)
        for start, end in zip(starts, [*starts[1:], len(row)], strict=True):
            runs[row[start]].append((start, end))
        return runs

    def _cells_with(self, labels: Labels, *chosen: int) -> str:
        return self._text(sorted(chain(*map(self._runs(labels).__getitem__, chosen))))

    def _text(self, runs: list[Run]) -> str:
        name = self._numerals
        return ",".join([f"{name[a]}-{name[b - 1]}" if b - a > 1 else name[a] for a, b in runs])


def _simple(low: fmpq, high: fmpq) -> Iterator[fmpq]:
    """Distinct rationals between the two, the simplest first."""
    while True:
        high = simplest_between(low, high)
        yield high


def _root(x: fmpq, k: int, bits: int, up: bool) -> fmpq:
    """The k-th root of a positive x, rounded up or down."""
    return x if k == 1 else fmpq(((x.p << k * bits) // x.q).root(k) + up, 1 << bits)


def _between_roots(lowers: dict[int, fmpq], uppers: dict[int, fmpq]) -> tuple[fmpq, fmpq]:
    """Rationals between which u meets these bounds on each u^k. There must be room for it."""
    bits = 32
    while True:
        low = max(_root(p, j, bits, up=True) for j, p in lowers.items())
        high = min(_root(q, k, bits, up=False) for k, q in uppers.items())
        if low < high:
            return low, high
        bits *= 2


class Points:
    def __init__(self, cells: Cells, walls: Iterable[int]) -> None:
        """Of these walls, the points avoid those that are in 𝒫."""
        self.walls, self.line = cells.walls, cells.elimination.line
        signs = [s for s in set(walls) if is_cylindrical(self.walls.oriented[s])]
        self._members = [self.walls.oriented[s] for s in signs]
        self._zeros = sum(int(p.total_degree()) for p in self._members)
        # A separated wall and its mirror image have the same bound, which is quick to evaluate.
        self._bounds = dict.fromkeys(filter(None, map(self.walls.bound.get, signs)))
        self._others = [self.walls.oriented[s] for s in signs if s not in self.walls.bound]
        self._limits = cache(self._limits_at)
        self._subdivision, self._one_variable = Subdivision(), cells.one_variable
        self._by_axis: dict[int | None, list[Poly]] = defaultdict(list)
        for p in self._members:
            self._by_axis[only_axis(p)].append(p)
        self._on_axis = cache(self._choose_on_axis)
        self._alpha = cache(self._choose_alpha)
        self._u = cache(self._choose_u)

    def point(self, leaf: Node) -> list[str] | None:
        """As the format writes it, or None if the cell is not known to be non-empty."""
        if not leaf.separated:
            if theta := self._in_a_box(leaf):
                return list(map(str, theta))
            conditions = {s: self.walls.oriented[s] for s in leaf.path}
            answer = self._subdivision.decide(conditions, self._off_walls)
            return list(map(str, answer)) if isinstance(answer, Theta) else None
        track, bound = self.walls.track, self.walls.bound
        first = frozenset([bound[s] for s in leaf.path if track[s] == 1])
        second = frozenset([bound[s] for s in leaf.path if track[s] == 2])
        attempt = 0
        while True:  # A shadow is right up to finitely many α, so this ends.
            alpha = self._alpha(leaf.shadow[0], attempt)
            if (u1 := self._u(first, alpha)) and (u2 := self._u(second, alpha)):
                return [u1, u2, alpha]
            attempt += 1

    def _in_a_box(self, leaf: Node) -> Theta | None:
        """A point of a cell whose signs each have one variable."""
        axes, exact = self._one_variable.extent(leaf.path)
        if not (exact and all(axes)):
            return None
        theta = Theta(*(self._on_axis(axis, intervals[0]) for axis, intervals in enumerate(axes)))
        return theta if all(value_at(p, theta) for p in self._by_axis[None]) else None

    def _choose_on_axis(self, axis: int, interval: tuple[int, int]) -> fmpq:
        line, walls = self._one_variable.lines[axis], self._by_axis[axis]
        choices = _simple(line.above(interval[0]), line.below(interval[1]))
        return next(x for x in choices if all(value_at(p, (x, x, x)) for p in walls))

    def _off_walls(self, theta: Theta) -> bool:
        return all(value_at(p, theta) for p in self._members)

    def _limits_at(self, alpha: str) -> dict[int, list[fmpq]]:
        """For each k, the values of u^k on separated walls. A wall in α alone is u⁰ = 1 + p(α)."""
        x, limits = fmpq(alpha), defaultdict(list)
        for bound in self._bounds:
            limits[bound.power].append(bound.limit(x) if bound.power else bound.limit(x) + 1)
        return limits

    def _choose_alpha(self, interval: tuple[int, int], attempt: int) -> str:
        choices = _simple(self.line.above(interval[0]), self.line.below(interval[1]))
        return str(next(islice(choices, attempt, None)))

    def _choose_u(self, bounds: frozenset[Bound], alpha_text: str) -> str | None:
        """A u within the bounds and on no wall, or None if this α leaves none."""
        alpha = fmpq(alpha_text)
        lowers: dict[int, fmpq] = {}
        uppers: dict[int, fmpq] = {}
        for bound in (FLOOR, CEILING, *bounds):
            k, x = bound.power, bound.limit(alpha)
            if not bound.lower:
                uppers[k] = min(x, uppers.get(k, x))
            elif x > lowers.get(k, 0):
                lowers[k] = x
        if any(q <= 0 or p**k >= q**j for j, p in lowers.items() for k, q in uppers.items()):
            return None
        low, high = _between_roots(lowers, uppers)
        # More failures than the walls have zeros mean that a wall holds this whole α.
        for u in islice(_simple(low, high), self._zeros + 1):
            on_wall = any(u**k in limits for k, limits in self._limits(alpha_text).items())
            if not on_wall and all(value_at(p, (u, u, alpha)) for p in self._others):
                return str(u)
        return None
