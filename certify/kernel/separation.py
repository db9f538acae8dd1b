"""Separation certificates: the three conditions of the criterion in docs/mathematics.md.

The rules of Lemma 8.1 are run on two cells: the parts of a box where g > 0 and where g < 0.
"""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import Any, ClassVar, Literal

from msgspec import UNSET, UnsetType

from .core import reader
from .core.errors import Rejected, at
from .core.expression import read_expression
from .core.family import PAPER, PARAMETERS, Family, Point, Poly
from .core.graphs import HubRecord, family_facts, family_lines, read_family
from .core.proof import Proof, Tick, Way
from .core.steps import Aggregate, cited
from .induction import rules
from .induction.arithmetic import divides, values_at
from .induction.bounds import enclosure, plain_sign
from .induction.by_cell import ByCell, Entry, Units, Vector, on_each_cell
from .induction.partitions import from_runs
from .induction.polynomials import leading, mentions_n, point, polynomials


class SeparationRecord(reader.Record, frozen=True):
    expression: Any
    wall: str
    low: tuple[str, str, str]
    high: tuple[str, str, str]
    positive: str
    negative: str
    family: HubRecord | UnsetType = UNSET


class BothSides:
    """Signs in the closed box, on either side of the wall g. It keeps a record of its bounds."""

    def __init__(self, family: Family, wall: Poly, low: Point, high: Point) -> None:
        self.family, self.wall, self.low, self.high = family, wall, low, high
        self.sides = ByCell(from_runs([(0, 1, 0), (1, 2, 1)]), {0: 1, 1: -1})
        """The sign of g on each of the two cells."""
        self.positive_in_box: dict[str, Poly] = {}
        self.plain: list[Iterable[Poly]] = []
        """Polynomials that are taken to be positive on all of Θ, by a direct bound."""

    def leading(self, entry: Entry) -> ByCell[Sequence[int]]:
        return on_each_cell(self._leading, entry, self.sides)

    def _leading(self, arguments: Units, side: int) -> list[int]:
        signs = []
        for argument in arguments:
            if argument.is_constant():
                signs.append(1)  # An activation does not use this one.
            elif self.family is PAPER and (plain := plain_sign(top := leading(argument))):
                self.plain.append([top * plain])
                signs.append(plain)
            else:
                signs.append(self.eventually(argument, side))
        return signs

    def eventually(self, q: Poly, side: int) -> int:
        """The sign of q for large N. Its leading coefficient must be g^k·h, with h ≠ 0."""
        if q.is_zero():
            return 0
        h, sign = leading(q), 1
        while divides(self.wall, h):
            h, sign = h / self.wall, sign * side
        return sign * self.in_box(h, "sign", "a leading coefficient, with the wall divided out,")

    def in_box(self, h: Poly, code: str, what: str) -> int:
        """The strict sign that h has on all of the closed box."""
        least, greatest = enclosure(h, self.low, self.high)
        if least <= 0 <= greatest:
            raise Rejected(code, f"{what} may have a zero in the box", found=h)
        sign = 1 if least > 0 else -1
        if not h.is_constant():
            self.positive_in_box[str(h * sign)] = h * sign
        return sign


class Separation(Proof, frozen=True):
    kind: ClassVar[Literal["separation"]] = "separation"
    body: SeparationRecord
    signs: BothSides
    vectors: list[Vector]
    """Cell 0 is where g > 0, and cell 1 where g < 0."""

    @property
    def sign_lemmas(self) -> int:
        return len(self.signs.positive_in_box)

    def claim_lines(self) -> list[str]:
        body, family = self.body, self.signs.family
        judged = family.classes[family.judged]
        sides = zip(body.low, ("u1", "u2", "α"), body.high, strict=True)
        return [
            "claim: no eventually constant expression, with any real coefficients, "
            "is Boolean equivalent to this one",
            *family_lines(family),
            f"wall: g = {body.wall}, in the box {', '.join(map(' ≤ '.join, sides))}",
            f"where g > 0, for large N it accepts {judged}, with the value {body.positive}",
            f"where g < 0, for large N it rejects {judged}, with the value {body.negative}",
        ]

    def facts(self) -> dict[str, Any]:
        keys = ("wall", "low", "high", "positive", "negative")
        return {key: getattr(self.body, key) for key in keys} | family_facts(self.body.family)


def verify_separation(fields: Any, way: Way, tick: Tick) -> Separation:
    body = reader.shaped(fields, SeparationRecord)
    expression, family = read_expression(body.expression), read_family(body.family)
    wall, positive, negative = polynomials([body.wall, body.positive, body.negative])
    low, high = point(body.low), point(body.high)
    has_interior = all(low[v] < high[v] for v in PARAMETERS)
    if not (family.in_theta(low) and family.in_theta(high) and has_interior):
        raise Rejected("box", "the box is not inside Θ, or has no interior", rule="box")
    signs = BothSides(family, wall, low, high)
    with at(rule="wall"):
        _check_wall(signs)
    # The one shortcut here is for a run of ◇ on the paper's family.
    has_run = any(isinstance(step, Aggregate) and step.times > 1 for step in expression.steps)
    if way == "shortcuts" and has_run and family is PAPER:
        from .fast.shortcuts import derive
    else:
        way, derive = "plain", rules.derive
    vectors: list[Vector] = []
    for number, step in enumerate(expression.steps):
        tick("steps", number, len(expression.steps))
        with at(step=number, rule=expression.ops[number], way=way):
            operands = [vectors[arg] for arg in cited(step)]
            vectors.append(derive(step, operands, family, signs))
    judged = vectors[-1][family.judged]
    with at(rule="positive"):
        _check_verdict(judged.on(0)[0], positive, signs, side=1)
    with at(rule="negative"):
        _check_verdict(judged.on(1)[0], negative, signs, side=-1)
    version = 1 if family is PAPER else 2
    return Separation({"expression": expression}, version, way, body, signs, vectors)


def _check_wall(signs: BothSides) -> None:
    """Conditions 1 and 2."""
    if mentions_n(signs.wall):
        raise Rejected("wall", "the wall mentions N", found=signs.wall)
    for u in ("u1", "u2"):
        signs.in_box(signs.wall.derivative(u), "slope", f"the wall's derivative in {u}")
    corners = list(dict.fromkeys(product(*zip(signs.low, signs.high, strict=True))))
    values = values_at(signs.wall, corners)
    if not min(values) < 0 < max(values):
        raise Rejected("crossing", "the wall does not take both signs at the box's corners")


def _check_verdict(value: Poly, stated: Poly, signs: BothSides, side: int) -> None:
    """Condition 3, on one side."""
    judged = signs.family.classes[signs.family.judged]
    if value != stated:
        raise Rejected("vector", f"mismatch in the value on {judged}", expected=value, found=stated)
    if (signs.eventually(value, side) > 0) != (side > 0):
        raise Rejected("verdict", f"the verdict on {judged} is not that of g > 0", found=value)
