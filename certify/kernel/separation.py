"""Separation certificates: the criterion that docs/separation.md proves."""

from collections.abc import Callable, Iterator
from itertools import chain, product
from math import prod
from typing import Any, NamedTuple

from msgspec import to_builtins

from . import reader
from .bounds import enclosure
from .budget import height, spend
from .errors import Rejected, at
from .expression import Activation, Expression
from .family import RING, Point, Poly, in_theta, leading
from .induction import Induction, Pending, Units, Vector, _tail
from .piecewise import Piecewise, combine, from_bits
from .solver import SignClaim
from .walls import Walls


class Body(reader.Record, frozen=True):
    wall: str
    low: tuple[str, str, str]
    high: tuple[str, str, str]
    positive: str
    negative: str


class Separation(NamedTuple):
    """What has been verified. In `vectors`, cell 0 is where g > 0 and cell 1 where g < 0."""

    body: Body
    wall: Poly
    vectors: list[Vector]
    lemmas: list[SignClaim]
    plain: Iterator[Poly]

    @property
    def facts(self) -> dict[str, Any]:
        return dict(to_builtins(self.body))

    def claim(self) -> list[str]:
        body = self.body
        sides = zip(body.low, ("u1", "u2", "α"), body.high, strict=True)
        return [
            "claim: no eventually constant expression, with any real coefficients, "
            "is Boolean equivalent to this one",
            f"wall: g = {body.wall}, in the box {', '.join(map(' ≤ '.join, sides))}",
            f"where g > 0, for large N it accepts O, with the value {body.positive}",
            f"where g < 0, for large N it rejects O, with the value {body.negative}",
        ]


class _BothSides(Induction):
    """The rules of Lemma 8.1 on two cells: the parts of the box where g > 0 and where g < 0."""

    def __init__(self, wall: Poly, low: Point, high: Point) -> None:
        super().__init__(Walls([], []), {}, 2, literal=False)
        self.wall, self.low, self.high = wall, low, high
        self.bounded: dict[str, SignClaim] = {}

    def on_box(self, h: Poly, code: str, what: str) -> int:
        """The strict sign that h has on all of the closed box."""
        least, greatest = enclosure(h, self.low, self.high)
        if least <= 0 <= greatest:
            raise Rejected(code, f"{what} may have a zero in the box", found=h)
        sign = 1 if least > 0 else -1
        if not h.is_constant():
            sides = [(RING.gen(v) - self.low[v]) * (self.high[v] - RING.gen(v)) for v in (1, 2, 3)]
            self.bounded[str(h * sign)] = SignClaim([[(p, False)] for p in (*sides, -sign * h)], [])
        return sign

    def eventually(self, q: Poly, side: int) -> int:
        """The sign of q for large N. Its leading coefficient must be g^k·h, with h ≠ 0."""
        if q.is_zero():
            return 0
        h, sign = leading(q), 1
        while _divides(self.wall, h):
            h, sign = h / self.wall, sign * side
        return sign * self.on_box(h, "sign", "a leading coefficient, with the wall divided out,")

    def _settle(self, sigma: Activation, x: int, pending: Piecewise[Pending]) -> Piecewise[Units]:
        def rule(start: Pending, side: int) -> Units:
            waited = {unit: _tail(sigma, self.eventually(q, side), q) for unit, q in start[1]}
            return [waited.get(unit, result) for unit, result in enumerate(start[0])]

        return combine(rule, pending, from_bits(0b01, 0b10, 2))


def _divides(g: Poly, h: Poly) -> bool:
    """By the gcd: a division that fails could take any amount of memory to say so."""
    spend(sum(prod(d + 1 for d in p.degrees()) for p in (g, h)), height(g.coeffs() + h.coeffs()))
    return h.gcd(g).total_degree() == g.total_degree()


def verify(fields: Any, expression: Expression, tick: Callable[..., None]) -> Separation:
    body = reader.shaped(fields, Body)
    wall, low, high = reader.polynomial(body.wall), reader.point(body.low), reader.point(body.high)
    stated = [reader.polynomial(body.positive), reader.polynomial(body.negative)]
    if not (in_theta(low) and in_theta(high) and all(low[v] < high[v] for v in (1, 2, 3))):
        raise Rejected("box", "the box is not inside Θ, or has no interior", rule="box")
    sides = _BothSides(wall, low, high)
    with at(rule="wall"):
        if wall.degrees()[0] > 0:
            raise Rejected("wall", "the wall mentions N", found=wall)
        for u in ("u1", "u2"):
            sides.on_box(wall.derivative(u), "slope", f"the wall's derivative in {u}")
        spend(8 * len(wall), height(wall.coeffs()) + wall.total_degree() * height(low + high))
        corners = [wall(*corner) for corner in product(*zip(low, high, strict=True))]
        if not min(corners) < 0 < max(corners):
            raise Rejected("crossing", "the wall does not take both signs at the box's corners")
    vectors: list[Vector] = []
    for number, step in enumerate(expression.steps):
        tick("steps", number, len(expression.steps))
        with at(step=number, rule=step.op):
            vectors.append(sides.derive(step, [vectors[arg] for arg in step.args]))
    for cell, (name, side) in enumerate((("positive", 1), ("negative", -1))):
        with at(rule=name):
            (value,) = vectors[-1][0].on(cell)
            if value != stated[cell]:
                problem = "mismatch in the value on O"
                raise Rejected("vector", problem, expected=value, found=stated[cell])
            if (sides.eventually(value, side) > 0) != (side > 0):
                raise Rejected("verdict", "the verdict on O is not that of g > 0", found=value)
    lemmas = list(sides.bounded.values())
    return Separation(body, wall, vectors, lemmas, chain.from_iterable(sides.plain))
