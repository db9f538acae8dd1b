"""Refutation certificates: exact evaluation on the five classes (Lemma 5.1), and nothing else."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from flint import fmpq, fmpq_mat
from msgspec import to_builtins

from .errors import Rejected, at
from .expression import Activation, Expression, Step, estar, read_expression
from .family import CLASS_SIZE, FEATURE, QUOTIENT, Point, Poly, in_theta
from .reader import DIGITS, VALUE_BITS, Record, number, shaped, within
from .solver import SignClaim


class Witness(Record, frozen=True):
    n: str
    theta: tuple[str, str, str]
    value: str
    target: str

    def __str__(self) -> str:
        place = f"N = {self.n}, θ = ({', '.join(self.theta)})"
        return f"at {place} the expression is {self.value} and the target is {self.target}"


class Pair(Record, frozen=True):
    minus: Witness
    plus: Witness


class Body(Record, frozen=True):
    target: Any
    graph: Witness
    pair: Pair | None


class Refutation(NamedTuple):
    """What has been verified. It rests on no sign claim."""

    target: Expression
    graph: Witness
    pair: Pair | None
    lemmas: list[SignClaim]
    plain: Iterator[Poly]

    @property
    def facts(self) -> dict[str, Any]:
        target = {"target_is_estar": self.target.digest == estar().digest}
        return target | {"graph": to_builtins(self.graph), "pair": to_builtins(self.pair)}

    def claim(self) -> list[str]:
        lines = ["claim: this expression is not Boolean equivalent to the target"]
        if self.facts["target_is_estar"]:
            lines.append("the target is E⋆")
        else:
            lines.append("the target is not the paper's E⋆, but this expression:")
            lines += [f"  {line}" for line in self.target.lines()]
        lines.append(f"graph: on class O {self.graph}")
        if pair := self.pair:
            lines.append("pair: the expression has one value on O, while the target flips")
            lines += [f"  {pair.minus}", f"  {pair.plus}"]
        return lines


def verify(fields: Any, expression: Expression, tick: Callable[..., None]) -> Refutation:
    body = shaped(fields, Body)
    with at(rule="target"):
        target = read_expression(body.target)
    graph, pair = body.graph, body.pair
    witnesses = {"graph": graph} | ({"minus": pair.minus, "plus": pair.plus} if pair else {})
    for done, (name, witness) in enumerate(witnesses.items()):
        tick("graphs", done, len(witnesses))
        with at(rule=name):
            point = n, u1, u2, alpha = tuple(map(number, (witness.n, *witness.theta)))
            whole = all(x.q == 1 for x in (n, n * u1, n * u2, 2 * n * alpha))
            if not (in_theta(point) and n > 0 and whole):
                raise Rejected("admissible", "θ is outside Θ, or N is not θ-admissible")
            for key, query in (("value", expression), ("target", target)):
                stated, value = number(getattr(witness, key)), _on_o(query, point)
                if stated != value:
                    raise Rejected(key, f"`{key}` is wrong", expected=value, found=stated)
    if (number(graph.value) > 0) == (number(graph.target) > 0):
        raise Rejected("agree", "the two verdicts agree on the graph", rule="graph")
    if pair:  # A number has one spelling, so texts can be compared.
        if len({(w.n, w.theta[2], w.value) for w in (pair.minus, pair.plus)}) != 1:
            raise Rejected("pair", "the pair does not share N, α and the value", rule="pair")
        if not number(pair.minus.target) <= 0 < number(pair.plus.target):
            raise Rejected("flip", "the target does not flip from minus to plus", rule="pair")
    return Refutation(target, graph, pair, [], iter(()))


def _on_o(expression: Expression, point: Point) -> fmpq:
    """A step's value has a row for each unit and a column for each class."""
    quotient = fmpq_mat([[d(*point) for d in row] for row in QUOTIENT]).transpose()
    everyone = fmpq_mat(5, 5, [CLASS_SIZE(*point)] * 25)
    values: list[fmpq_mat] = []
    heights: list[int] = []
    held = 0
    for step in expression.steps:
        # A small file can ask for huge numbers, so their size is judged before they are made.
        growth = step.times * point[0].height_bits() * (step.op in ("agg", "total", "layer"))
        height = max((heights[arg] for arg in step.args), default=0) + growth
        held += 5 * step.width * height
        within(height, 8 * DIGITS, "bits in a value")
        within(held, 32 * VALUE_BITS, "bits in all values")
        cited = [values[arg] for arg in step.args]
        if step.op in ("one", "P"):
            value = fmpq_mat([[p(*point) if step.op == "P" else 1 for p in FEATURE]])
        elif step.op in ("linear", "layer"):
            x = fmpq_mat([row for v in cited for row in v.tolist()])
            linear = step.op == "linear"
            value = (
                fmpq_mat([list(step.numbers)]) * x
                if linear
                else _layer(step, x, quotient, everyone)
            )
        else:
            value = cited[0] * {"agg": quotient, "total": everyone}.get(step.op, 1) ** step.times
        if sigma := step.activation:
            value = fmpq_mat(step.width, 5, [_apply(sigma, x) for x in value.entries()])
        values.append(value)
        heights.append(max(map(fmpq.height_bits, value.entries())))
    return values[-1][0, 0]


def _layer(step: Step, x: fmpq_mat, quotient: fmpq_mat, everyone: fmpq_mat) -> fmpq_mat:
    value = fmpq_mat([[bias] * 5 for bias in step.numbers])
    for matrix, inputs in ((step.own, x), (step.neigh, x * quotient), (step.total, x * everyone)):
        if matrix:
            integers, common = inputs.numer_denom()
            rows = zip((matrix.numerators * integers).tolist(), matrix.denominators, strict=True)
            value += fmpq_mat([[fmpq(y, d * common) for y in row] for row, d in rows])
    return value


def _apply(sigma: Activation, x: fmpq) -> fmpq:
    degree = sigma.pieces[bisect_left(sigma.breakpoints, x)].degree()
    within(degree * x.height_bits(), 8 * DIGITS, "bits in a value")
    return sigma(x)
