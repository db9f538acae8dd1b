"""Lemma 8.1 on the cell of one point: the value on O, and the signs that it rests on."""

from collections.abc import Sequence
from typing import NamedTuple

from flint import fmpq

from certify.algebra.numbers import check_size
from certify.algebra.polynomials import RING, Poly, leading, value_at
from certify.algebra.roots import Line
from certify.families.paper import ALPHA_RANGE, plain_sign
from certify.families.theta import Theta
from certify.generate.locality.cases import across
from certify.generate.locality.cells import Cells
from certify.generate.locality.induction import Induction, in_tail
from certify.generate.locality.shortcuts import Entries, Vector
from certify.language.activations import Activation
from certify.language.expression import Activate, Expression, Layer, Step, cited, width
from certify.support import limits


class Trace(NamedTuple):
    """`consulted` holds the leading coefficients that are not plain, and that of `value`."""

    number: int
    value: Poly
    accepts: bool
    consulted: list[Poly]


class _AtPoint(Induction):
    """Takes each tail by the sign at θ. On a wall it takes the upper one; the caller sees that."""

    def __init__(self, theta: Theta) -> None:
        # `literal` turns off the shortcut for layers, which asks the cells for its signs.
        super().__init__(Cells(Line(ALPHA_RANGE, 0)), literal=True)
        self.theta, self.work, self.held = theta, 0, 0
        self.consulted: dict[str, tuple[Poly, bool]] = {}

    def rises(self, q: Poly, record_plain: bool = False) -> bool:
        top = leading(q)
        if top.is_constant() or (plain_sign(top) and not record_plain):
            return bool(value_at(top, self.theta) > 0)
        up = value_at(top, self.theta) >= 0
        self.consulted.setdefault(str(top), (top, up))
        return up

    def activate(self, activation: Activation, value: Vector) -> Vector:
        def one(q: Poly) -> Poly:
            if q.is_constant():
                return RING.constant(activation(q.leading_coefficient()))
            return in_tail(activation, 1 if self.rises(q) else -1, q)

        def rule(entries: Entries) -> Entries:
            return list(map(one, entries))

        return [across(rule, part) for part in value]

    def step(self, step: Step, operands: Sequence[Vector]) -> Vector:
        vector = super().step(step, operands)
        polys = [q for part in vector for q in part.values[0]]
        limits.within(max(int(q.degrees()[0]) for q in polys), limits.DEGREE, "for the degree in N")
        height = max((fmpq.height_bits(c) for q in polys for c in q.coeffs()), default=0)
        check_size(c for q in polys for c in q.coeffs())
        self.held += width(step) * max(map(len, polys)) * (height + 64)
        limits.within(self.held, limits.VALUE_BITS, "bits in the vectors")
        per_term = (1 + height // 1024) * {Layer: 16, Activate: 4}.get(type(step), 1)
        self.work += 30 + 10 * len(cited(step)) + sum(len(q) + 2 for q in polys) * per_term
        return vector


class Tracer:
    """Walks each cell once. `work` estimates the microseconds spent, from sizes alone."""

    def __init__(self, expression: Expression) -> None:
        self.expression, self.work, self.cells = expression, 0, 0
        self._tree: list[Poly | Trace | None] = [None]
        """Each node is a polynomial to consult, a leaf, or None if no walk has come there."""
        self._branch: dict[tuple[int, bool], int] = {}

    def at(self, theta: Theta) -> Trace:
        node = 0
        while isinstance(content := self._tree[node], Poly):
            self.work += 3 + len(content)
            node = self._child(node, value_at(content, theta) >= 0)
        return content or self._walk(theta)

    def _walk(self, theta: Theta) -> Trace:
        walk = _AtPoint(theta)
        (value,) = walk.value(self.expression)[0].values[0]
        accepts = bool(value) and walk.rises(value, record_plain=True)
        node = 0
        for top, up in walk.consulted.values():
            self._tree[node] = top
            node = self._child(node, up)
        trace = Trace(self.cells, value, accepts, [top for top, _ in walk.consulted.values()])
        self._tree[node] = trace
        self.work, self.cells = self.work + walk.work, self.cells + 1
        return trace

    def _child(self, node: int, up: bool) -> int:
        child = self._branch.setdefault((node, up), len(self._tree))
        if child == len(self._tree):
            self._tree.append(None)
        return child
