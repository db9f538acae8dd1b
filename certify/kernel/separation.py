"""Separation certificates: the three conditions of the criterion in docs/mathematics.md.

The rules of Lemma 8.1 are run on two cells: the part of a box where g > 0, and the part where
g < 0 or else the wall g = 0 itself.
"""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import Any, ClassVar, Literal

from msgspec import UNSET, UnsetType, to_builtins
from msgspec.structs import replace

from .core import reader
from .core.errors import Malformed, Rejected, at, require_equal
from .core.expression import read_expression
from .core.family import PAPER, PARAMETERS, RING, Family, N, Point, Poly
from .core.proof import Proof, Tick, Way
from .core.steps import Aggregate, Expression, cited
from .families import Description, counts, family_lines, read_family
from .induction import rules
from .induction.arithmetic import divides, substituted, values_at
from .induction.bounds import enclosure, plain_sign
from .induction.by_cell import ByCell, Entry, Units, Vector, everywhere, on_each_cell
from .induction.partitions import from_runs
from .induction.polynomials import leading, mentions_n, point, polynomial

_CELLS = from_runs([(0, 1, 0), (1, 2, 1)])


class SeparationRecord(reader.Record, frozen=True):
    expression: Any
    wall: str
    low: tuple[str, str, str]
    high: tuple[str, str, str]
    positive: str
    negative: str | UnsetType = UNSET
    zero: str | UnsetType = UNSET
    solved: Literal["alpha", "u1"] | UnsetType = UNSET
    """The variable that is eliminated on the wall."""
    family: Description = UNSET


class BothSides:
    """Signs in the closed box, on either side of the wall g. It keeps a record of its bounds."""

    def __init__(self, family: Family, wall: Poly, low: Point, high: Point) -> None:
        self.family, self.wall, self.low, self.high = family, wall, low, high
        self.sides = ByCell(_CELLS, {0: 1, 1: -1})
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
    """Cell 0 is where g > 0, and cell 1 where g < 0 or, if a variable is `solved`, g = 0."""
    accepts: bool
    """The verdict on cell 0. That on cell 1 is the other."""

    @property
    def sign_lemmas(self) -> int:
        return len(self.signs.positive_in_box)

    @property
    def has_no_edge(self) -> bool:
        return not any(map(any, self.signs.family.quotient))

    def claim_lines(self) -> list[str]:
        body, family = self.body, self.signs.family
        judged = family.classes[family.judged]
        sides = zip(body.low, ("u1", "u2", "α"), body.high, strict=True)
        first, second = ("accepts", "rejects") if self.accepts else ("rejects", "accepts")
        other, value = ("g = 0", body.zero) if body.solved else ("g < 0", body.negative)
        return [
            f"claim: no eventually constant expression{'' if family.total else ' without total'}, "
            "with any real coefficients, is Boolean equivalent to this one",
            *family_lines(family),
            f"wall: g = {body.wall}, in the box {', '.join(map(' ≤ '.join, sides))}",
            f"where g > 0, for large N it {first} {judged}, with the value {body.positive}",
            f"where {other}, for large N it {second} {judged}, with the value {value}",
        ]

    def facts(self) -> dict[str, Any]:
        stated = to_builtins(replace(self.body, expression=UNSET))
        return {**stated, "total": self.signs.family.total}


def verify_separation(fields: Any, way: Way, tick: Tick) -> Separation:
    body = reader.shaped(fields, SeparationRecord)
    other = {"negative", "solved", "zero"} & fields.keys()
    if other not in ({"negative"}, {"solved", "zero"}):
        raise Malformed("schema", "a separation has `negative`, or else `solved` and `zero`")
    second = "zero" if body.solved else "negative"
    expression, family = read_expression(body.expression), read_family(body.family)
    wall, *stated = (polynomial(fields[key]) for key in ("wall", "positive", second))
    signs = BothSides(family, wall, point(body.low), point(body.high))
    with at(rule="box"):
        _check_box(signs)
    with at(rule="wall"):
        _check_wall(signs)
        on_wall = _on_the_wall(family, wall, body.solved) if body.solved else None
    # The one shortcut here is for a run of ◇ on the paper's family.
    has_run = any(isinstance(step, Aggregate) and step.times > 1 for step in expression.steps)
    way = way if has_run and family is PAPER else "plain"
    if on_wall is None:
        vectors = _vectors(expression, family, signs, way, tick)
    else:
        signs.sides = everywhere(1)  # On the wall no polynomial is left that g divides.
        runs = (_vectors(expression, each, signs, way, tick) for each in (family, on_wall))
        vectors = [list(map(_side_by_side, *both)) for both in zip(*runs, strict=True)]
    values = [vectors[-1][family.judged].on(cell)[0] for cell in (0, 1)]
    with at(rule="positive"):
        accepts = _verdict(values[0], stated[0], signs, side=1)
        if not (accepts or on_wall):
            raise Rejected("verdict", "where g > 0 the judged class is rejected", found=values[0])
    with at(rule=second):
        if _verdict(values[1], stated[1], signs, side=-1) == accepts:
            raise Rejected("verdict", "the verdict is the same as where g > 0", found=values[1])
    version = 3 if body.solved else family.version
    return Separation({"expression": expression}, version, way, body, signs, vectors, accepts)


def _vectors(
    expression: Expression, family: Family, signs: BothSides, way: Way, tick: Tick
) -> list[Vector]:
    if way == "shortcuts":
        from .fast.shortcuts import derive
    else:
        derive = rules.derive
    vectors: list[Vector] = []
    for number, step in enumerate(expression.steps):
        tick("steps", number, len(expression.steps))
        with at(step=number, rule=expression.ops[number], way=way):
            operands = [vectors[arg] for arg in cited(step)]
            vectors.append(derive(step, operands, family, signs))
    return vectors


def _side_by_side(first: Entry, second: Entry) -> Entry:
    return ByCell(_CELLS, {0: first.on(0), 1: second.on(0)})


def _check_box(signs: BothSides) -> None:
    """At each rational θ of the box, all large multiples of some number are an N with a graph."""
    family, low, high = signs.family, signs.low, signs.high
    has_interior = all(low[v] < high[v] for v in PARAMETERS)
    if not (family.in_theta(low) and family.in_theta(high) and has_interior):
        raise Rejected("box", "the box is not inside Θ, or has no interior")
    for count in filter(None, () if family is PAPER else counts(family)):
        if not (rest := count % N).is_constant() or rest.leading_coefficient().q != 1:
            raise Rejected("box", "a count's term without N is not an integer", found=count)
        if signs.in_box(leading(count), "box", "a count's leading coefficient") < 0:
            raise Rejected("box", "a count is negative for large N", found=count)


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


def _on_the_wall(family: Family, wall: Poly, solved: str) -> Family:
    """The family where g = 0. Since g = 0 is solved without a root, it has rational points."""
    slope = wall.derivative(solved)
    if slope.is_zero() or not slope.is_constant():
        raise Rejected("solved", f"the wall is not a multiple of {solved} plus terms without it")
    variable = RING.variable_to_index(solved)
    value = RING.gen(variable) - wall / slope
    sizes, *quotient = (
        [substituted(p, variable, value) for p in row] for row in (family.sizes, *family.quotient)
    )
    return replace(family, sizes=sizes, quotient=quotient)


def _verdict(value: Poly, stated: Poly, signs: BothSides, side: int) -> bool:
    """Condition 3, on one cell: whether the judged class is accepted."""
    judged = signs.family.classes[signs.family.judged]
    require_equal("vector", f"the value on {judged}", value, stated)
    return signs.eventually(value, side) > 0
