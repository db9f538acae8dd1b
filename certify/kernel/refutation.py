"""Refutation certificates: exact evaluation on the five classes (Lemma 5.1), and nothing else."""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any, NamedTuple

from flint import fmpq, fmpq_mat
from msgspec import to_builtins

from .budget import height, spend
from .errors import Rejected, at
from .expression import Expression, Step, estar, read_expression
from .family import CLASS_SIZE, FEATURE, QUOTIENT, Point, Poly, in_theta
from .induction import _product
from .reader import Record, number, shaped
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
        is_estar = self.facts["target_is_estar"]
        lines = [] if is_estar else [f"in the target, {line}" for line in self.target.lines()]
        lines.append("claim: this expression is not Boolean equivalent to the target")
        lines.append("the target is " + ("E⋆" if is_estar else "not E⋆ as the paper writes it"))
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
    sums = {
        "agg": fmpq_mat([[d(*point) for d in row] for row in QUOTIENT]).transpose(),
        "total": fmpq_mat(5, 5, [CLASS_SIZE(*point)] * 25),
    }
    values: list[list[list[fmpq]]] = []
    for step in expression.steps:
        x = [unit for arg in step.args for unit in values[arg]]
        bits = height([*chain(*x)]) + height(step.numbers)
        bits += 0 if step.op in ("linear", "act") else step.times * point[0].height_bits()
        spend(3 * (len(x) + step.width * step.times.bit_length()), bits)
        if step.op in ("one", "P"):
            value = fmpq_mat([[p(*point) if step.op == "P" else 1 for p in FEATURE]])
        elif step.op == "linear":
            value = fmpq_mat([list(step.numbers)]) * fmpq_mat(x)
        elif step.op == "layer":
            value = _layer(step, fmpq_mat(x), sums, bits)
        else:
            value = fmpq_mat(x) * sums[step.op] ** step.times if step.op in sums else fmpq_mat(x)
        sigma, units = step.activation, value.tolist()
        values.append([[sigma(y) for y in unit] for unit in units] if sigma else units)
    return values[-1][0][0]


def _layer(step: Step, x: fmpq_mat, sums: dict[str, fmpq_mat], bits: int) -> fmpq_mat:
    value = fmpq_mat([[bias] * 5 for bias in step.numbers])
    for matrix, over in ((step.own, None), (step.neigh, "agg"), (step.total, "total")):
        if matrix:
            integers, common = _product(matrix, x * sums[over] if over else x, bits)
            rows = zip(integers.tolist(), matrix.denominators, strict=True)
            value += fmpq_mat([[fmpq(y, d * common) for y in row] for row, d in rows])
    return value
