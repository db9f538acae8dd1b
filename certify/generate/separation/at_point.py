"""Lemma 8.1 on the cell of one point: the judged class's value, and the signs that it rests on.

The point may lie on a wall, where the verdict of an equality or a band differs. There the leading
terms cancel, so t is shifted until those left put an activation's argument at a breakpoint.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

from flint import fmpq
from msgspec.structs import replace

from certify.algebra.matrix import Matrix
from certify.algebra.numbers import check_size
from certify.algebra.polynomials import ALPHA, RING, ZERO, Poly, is_cylindrical, leading, value_at
from certify.algebra.roots import on_a_fine_enough_grid
from certify.evaluate.quotient import OnClasses, Units, classes_of
from certify.families.family import Family, Theta
from certify.families.paper import PAPER, TERMWISE
from certify.generate.entries import (
    Entries,
    at_constant,
    check_room_to_aggregate,
    in_tail,
    matrix_product,
)
from certify.generate.separation.wall import SeparatingWall, box_about, put, reaching, without
from certify.language.activations import Piecewise
from certify.language.expression import Activate, Aggregate, Expression, Layer, Step, cited, width
from certify.support import limits

Vector = Units[Poly]


class OnCell(NamedTuple):
    """An expression on one cell, and on the judged class. Cells are numbered as they are met."""

    number: int
    value: Poly
    accepts: bool
    consulted: list[Poly]
    """The leading coefficients that are not plain, and that of `value`."""


class InductionAtPoint(OnClasses[Poly]):
    """Takes each tail by the sign at θ. On a wall it takes the upper one; the caller sees that."""

    def __init__(self, family: Family, theta: Theta, alpha: Poly | None = None) -> None:
        """With `alpha`, a polynomial in u1 and u2, it walks on the wall where that is α."""
        if alpha is not None:
            sizes = tuple(put(size, alpha) for size in family.class_sizes)
            counts = {pair: put(count, alpha) for pair, count in family.quotient.items()}
            family = replace(family, class_sizes=sizes, quotient=counts)
        super().__init__(classes_of(family), ZERO)
        self.arguments: list[tuple[Poly, Piecewise]] = []
        self.family, self.theta = family, theta
        self.consulted: dict[str, tuple[Poly, bool]] = {}
        """By their text: the polynomials whose sign was taken at θ, and whether it is positive."""
        self.work = 0
        self._bits_held = 0

    def activate(self, activation: Piecewise, value: Vector) -> Vector:
        self.arguments += [(q, activation) for q in chain(*value)]
        return [[self._activated(activation, q) for q in unit] for unit in value]

    def multiply(self, matrix: Matrix, value: Vector) -> Vector:
        columns = (matrix_product(matrix, 1, list(column)) for column in zip(*value, strict=True))
        return list(map(list, zip(*columns, strict=True)))

    def _activated(self, activation: Piecewise, q: Poly) -> Poly:
        if q.is_constant():
            return at_constant(activation, q)
        top = leading(q)
        # The format calls no sign plain in another family, whose Θ is unbounded.
        sign = TERMWISE.sign(top) if self.family == PAPER else 0
        return in_tail(activation, sign or (1 if self.is_positive(top) else -1), q)

    def accepts(self, value: Poly) -> bool:
        return bool(value) and self.is_positive(leading(value))

    def is_positive(self, top: Poly) -> bool:
        """Consult the sign of a leading coefficient."""
        positive = bool(value_at(top, self.theta) >= 0)
        if not top.is_constant():
            self.consulted.setdefault(str(top), (top, positive))
        return positive

    def guard(self, value: Vector) -> Vector:
        for q in chain(*value):
            limits.within(int(q.degrees()[0]), limits.DEGREE, "for the degree in N")
            check_size(q.coeffs())
        return value

    def step(self, step: Step, operands: Sequence[Vector]) -> Vector:
        if isinstance(step, Aggregate) and step.times > 1:
            check_room_to_aggregate(chain(*operands[0]), step.times)
        vector = super().step(step, operands)
        self._account_for(step, list(chain(*vector)))
        return vector

    def _account_for(self, step: Step, entries: Entries) -> None:
        height = max((c.height_bits() for q in entries for c in q.coeffs()), default=0)
        self._bits_held += width(step) * max(map(len, entries)) * (height + 64)
        limits.within(self._bits_held, limits.VALUE_BITS, "bits in the vectors")
        per_term = (1 + height // 1024) * {Layer: 16, Activate: 4}.get(type(step), 1)
        self.work += 30 + 10 * len(cited(step)) + sum(len(q) + 2 for q in entries) * per_term


class CellFinder:
    """Walks each cell once. `work` estimates the microseconds spent, from sizes alone."""

    def __init__(self, expression: Expression, family: Family) -> None:
        self.expression, self.family = expression, family
        self.work = self.cells = 0
        self._tree: dict[int, Poly | OnCell] = {}
        """A polynomial to consult, or a leaf. Node k has the children 2k and 2k + 1."""

    def at(self, theta: Theta) -> OnCell:
        node = 1
        while isinstance(content := self._tree.get(node), Poly):
            self.work += 3 + len(content)
            node = 2 * node + (value_at(content, theta) >= 0)
        return content or self._walk(theta)

    def _walk(self, theta: Theta) -> OnCell:
        induction = InductionAtPoint(self.family, theta)
        value = induction.value(self.expression)[0][self.family.judged]
        accepts = induction.accepts(value)
        node = 1
        for top, positive in induction.consulted.values():
            self._tree[node] = top
            node = 2 * node + positive
        consulted = [top for top, _ in induction.consulted.values()]
        self._tree[node] = cell = OnCell(self.cells, value, accepts, consulted)
        self.work += induction.work
        self.cells += 1
        return cell


_BESIDE = fmpq(1, 1 << 64)


def walls_and_shifts(induction: InductionAtPoint, t: Poly) -> Iterator[tuple[Poly, Poly]]:
    """After a walk: the α of each wall that was consulted, with a new t that may hit its band."""
    for q, activation in induction.arguments:
        factors = () if is_cylindrical(q) else leading(q).factor()[1]
        for wall, _ in factors:
            slope = wall.derivative("alpha")
            if is_cylindrical(wall) or not slope or not slope.is_constant():
                continue
            alpha = ALPHA - wall / slope
            if rate := put(q.derivative("alpha"), alpha):
                for point in activation.breakpoints:
                    shift = (point - put(q, alpha)) * t.derivative("alpha") // rate
                    whole = RING.from_dict({m: c.floor() for m, c in shift.terms()})
                    if max(shift.degrees()[1:]) < 1 and shift.degrees()[0] < t.degrees()[0]:
                        yield from ((alpha, t + whole + more) for more in (0, 1, -1))


def flip_on_wall(
    query: Expression, family: Family, alpha: Poly, near: Theta
) -> tuple[int, SeparatingWall] | None:
    """A hub-side class whose verdict on the wall α = `alpha` is unlike that on one side of it."""
    centre = near._replace(alpha=value_at(alpha, near))
    if centre.alpha <= 0:
        return None
    on = InductionAtPoint(family, centre, alpha)
    (on_wall,) = on.value(query)
    for side in (-1, 1):
        wall = (ALPHA - alpha) * side
        theta = centre._replace(alpha=centre.alpha * (1 + side * _BESIDE))
        beside = InductionAtPoint(family, theta)
        (values,) = beside.value(query)
        for x, role in enumerate(family.roles):
            if role.track or on.accepts(on_wall[x]) == beside.accepts(values[x]):
                continue
            tops = (top for each in (on, beside) for top, _ in each.consulted.values())
            clear = [
                wall.derivative("u1"),
                wall.derivative("u2"),
                *(without(wall, p) for p in tops),
            ]
            if all(value_at(p, centre) * value_at(p, theta) > 0 for p in clear):
                wall /= abs(wall.leading_coefficient())
                fitted = partial(box_about, centre, wall, clear, reaching(centre.alpha))
                box, both = on_a_fine_enough_grid(fitted), (values[x], on_wall[x])
                return x, SeparatingWall(wall, box, centre.u2, centre.alpha, both, alpha)
    return None
