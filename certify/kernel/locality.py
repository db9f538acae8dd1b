"""Locality certificates: Definition 6.3 for one expression, step by step."""

from collections.abc import Callable, Iterator
from functools import cache, lru_cache, partial
from itertools import chain
from typing import Any, NamedTuple

from msgspec import field

from . import reader
from .cells import Cell, check_cover, check_points, close
from .errors import Rejected, at
from .expression import Expression
from .family import CLASSES, ONE, RING, Poly, in_a
from .induction import Induction, Vector, weighted
from .lemmas import Evidence, Lemma
from .piecewise import Partition, Piecewise, combine, distinct, read_partition
from .solver import SignClaim
from .walls import Walls


class StepClaim(reader.Record, frozen=True):
    step: int
    adds: list[int]
    local: bool
    o: list[list[str]] = field(name="O")
    plus1: list[list[str]] = field(name="W1+")
    minus1: list[list[str]] = field(name="W1-")
    plus2: list[list[str]] = field(name="W2+")
    minus2: list[list[str]] = field(name="W2-")


class Body(reader.Record, frozen=True):
    literal: bool
    polynomials: list[str]
    auxiliary: list[str]
    cells: list[Cell]
    lemmas: list[Lemma]
    steps: list[StepClaim]


class Locality(NamedTuple):
    """What has been verified. `plain` can be read once."""

    body: Body
    walls: Walls
    vectors: list[Vector]
    lemmas: list[SignClaim]
    plain: Iterator[Poly]

    def claim(self) -> list[str]:
        cells = self.body.cells
        unsure = sum(cell.point is None for cell in cells)
        return [
            "claim: this expression is asymptotically local (Definition 6.3)"
            + (
                ", with every nonzero coefficient in 𝒫 and every sign known on each cell"
                if self.body.literal
                else ""
            ),
            f"cylindrical polynomials: {self.walls.size}; cells: {len(cells)}"
            + (f", of which {unsure} not known to be non-empty" if unsure else ""),
            *(
                f"local vector on {name}: {entry.values[0][0]}"
                for name, entry in zip(CLASSES, self.vectors[-1], strict=True)
                if entry.partition is None and len(entry.values[0][0]) < 10
            ),
        ]


def verify(fields: Any, expression: Expression, tick: Callable[[str, int, int], None]) -> Locality:
    body = reader.shaped(fields, Body)
    count = len(body.cells)
    reader.within(count, reader.CELLS, "cells")
    with at(rule="polynomials"):
        walls = Walls(body.polynomials, body.auxiliary)
    with at(rule="cells"):
        known = check_cover(body.cells, walls)
        check_points(body.cells, walls)
    evidence, lemmas = Evidence(walls), []
    for number, lemma in enumerate(body.lemmas):
        tick("lemmas", number, len(body.lemmas))
        with at(lemma=number):
            lemmas.append(evidence.check(lemma))
    plain = close(known, count, walls, body.lemmas)

    _same("steps", "the steps", len(expression.steps), len(body.steps))
    induction = Induction(walls, known, count, body.literal)
    polynomial = cache(partial(reader.polynomial, term=lru_cache(2**16)(reader.term)))
    partition = cache(partial(read_partition, cells=count))
    vectors: list[Vector] = []
    for number, (step, claim) in enumerate(zip(expression.steps, body.steps, strict=True)):
        tick("steps", number, len(body.steps))
        with at(step=number, rule=step.op):
            _same("steps", "the step's number", number, claim.step)
            derived = induction.derive(step, [vectors[arg] for arg in step.args])
            vectors.append(_check_vector(claim, derived, partition, polynomial))
            _check_adds(claim.adds, induction)
            _check_locality(vectors[-1], claim.local, last=number == len(body.steps) - 1)
    added = {k for claim in body.steps for k in claim.adds}
    _same("adds", "the number of members that the steps add", walls.size, len(added))
    if body.literal:
        _same("literal", "the distinct members", walls.size, len(set(map(str, walls.members))))
        _same("literal", "the auxiliary polynomials", [], body.auxiliary)
        _same("literal", "the cells with a point", count, sum(bool(c.point) for c in body.cells))
        for k in range(1, walls.size + 1):
            cells = (known[walls.same[k]] | known[walls.same[-k]]).bit_count()
            _same("literal", f"the cells with a sign for polynomial {k}", count, cells)
    return Locality(body, walls, vectors, lemmas, chain(plain, *induction.plain))


def _same(code: str, what: str, expected: object, found: object) -> None:
    if expected != found:
        raise Rejected(code, f"mismatch in {what}", expected=expected, found=found)


def _check_vector(
    claim: StepClaim,
    derived: Vector,
    partition: Callable[[tuple[str, ...]], Partition | None],
    polynomial: Callable[[str], Poly],
) -> Vector:
    """The stated vector, once it is seen to equal the derived one. It has fewer cases."""
    vector = []
    stated = (claim.o, claim.plus1, claim.minus1, claim.plus2, claim.minus2)
    for name, cases, entry in zip(CLASSES, stated, derived, strict=True):
        with at(**{"class": name}):
            if not all(cases):
                raise Rejected("cases", "a case is empty")
            values = {i: list(map(polynomial, case[1:])) for i, case in enumerate(cases)}
            vector.append(Piecewise(partition(tuple(case[0] for case in cases)), values))
            pairs = combine(lambda *pair: pair, entry, vector[-1])
            for label, (expected, found) in pairs.values.items():
                if expected != found:
                    with at(cell=pairs.first_cell(label)):
                        _same("cases", "the number of units", len(expected), len(found))
                        unit = next(i for i, p in enumerate(expected) if p != found[i])
                        with at(unit=unit):
                            _same("vector", "the vector", expected[unit], found[unit])
    return vector


def _check_adds(adds: list[int], induction: Induction) -> None:
    walls = induction.walls
    _same("adds", "`adds`", sorted({k for k in adds if k > 0 and walls.is_member(k)}), adds)
    missing = set(filter(walls.is_member, induction.consulted)) - {abs(walls.same[k]) for k in adds}
    _same("adds", "the consulted members that are not added", [], sorted(missing))
    if induction.literal:
        coefficients = {str(a) for p in induction.arguments for a in _coefficients(p)}
        stated = {str(walls.oriented[k]) for k in adds}
        _same("literal", "the coefficients added", sorted(coefficients), sorted(stated))


def _coefficients(p: Poly) -> Iterator[Poly]:
    """The nonzero a_k with k ≥ 1 in p = Σ a_k N^k."""
    by_power: dict[int, dict[tuple[int, ...], Any]] = {}
    for (k, *rest), c in p.terms():
        by_power.setdefault(int(k), {})[(0, *rest)] = c
    return (RING.from_dict(terms) for k, terms in by_power.items() if k >= 1)


def _check_locality(q: Vector, stated: bool, last: bool) -> None:
    """Definition 6.2. The flag must be right either way, and the last step must be local."""
    if stated and all(map(Poly.is_constant, distinct(q))):
        return
    sums = [weighted([(ONE, ONE)], pair)[0] for pair in (q[1:3], q[3:])]
    parts = zip((*CLASSES, "w1", "w2"), (*q, *sums), (0, 1, 1, 2, 2, 0, 0), strict=True)
    for name, entry, i in parts:
        for label, units in entry.values.items():
            for p in units:
                if not in_a(i, p):
                    if stated or last:
                        problem, cell = (
                            f"the vector is not local in {name}",
                            entry.first_cell(label),
                        )
                        raise Rejected("locality", problem, cell=cell, expected=f"in A{i}", found=p)
                    return
    _same("locality", "`local`", True, stated)
