"""The expression that a certificate is about: its reading, its digest and its plain text."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cache
from hashlib import sha256
from itertools import pairwise
from typing import Any, Literal, NamedTuple

from flint import fmpq, fmpq_poly, fmpz, fmpz_mat
from msgspec import Struct, json

from . import reader
from .budget import height, poly_height, spend
from .errors import Malformed, at
from .reader import Record, number, within


class Activation(NamedTuple):
    breakpoints: list[fmpq]
    values: list[fmpq]
    pieces: list[fmpq_poly]

    def __call__(self, x: fmpq) -> fmpq:
        i = bisect_left(self.breakpoints, x)
        if self.breakpoints[i : i + 1] == [x]:
            return self.values[i]
        spend(4, len(self.pieces[i]) * x.height_bits() + poly_height(self.pieces[i]))
        return self.pieces[i](x)

    @property
    def tail_degree(self) -> int:
        return max(self.pieces[0].degree(), self.pieces[-1].degree(), 0)

    def __str__(self) -> str:
        clauses = []
        for piece, b, value in zip(self.pieces, self.breakpoints, self.values, strict=False):
            jump = "<=" if piece.degree() < 2 and piece(b) == value else f"< {b}, {value} if x ="
            clauses.append(f"{piece} if x {jump} {b}")
        return ", ".join([*clauses, f"{self.pieces[-1]} otherwise"])


class Matrix(NamedTuple):
    """Row i stands for `numerators`' row i over the positive `denominators[i]`."""

    numerators: fmpz_mat
    denominators: list[fmpz]
    bits: int
    """Of an average entry."""

    def rows(self, chosen: list[int]) -> "Matrix":
        table, denominators = self.numerators.tolist(), [self.denominators[i] for i in chosen]
        return Matrix(fmpz_mat([table[i] for i in chosen]), denominators, self.bits)


class Step(Struct, frozen=True):
    """`numbers` are a linear step's coefficients, or a layer's bias."""

    op: str
    args: Sequence[int] = ()
    numbers: Sequence[fmpq] = ()
    times: int = 1
    activation: Activation | None = None
    own: Matrix | None = None
    neigh: Matrix | None = None
    total: Matrix | None = None

    @property
    def width(self) -> int:
        return len(self.numbers) if self.op == "layer" else 1

    def only(self, units: list[int]) -> "Step":
        """A layer, with just these of its units."""
        matrices = (m and m.rows(units) for m in (self.own, self.neigh, self.total))
        bias = [self.numbers[i] for i in units]
        return Step(self.op, self.args, bias, 1, self.activation, *matrices)


class Expression(NamedTuple):
    """`digest` does not depend on how steps are numbered, or on the order of a sum."""

    steps: list[Step]
    activations: list[Activation]
    digest: str

    def lines(self) -> list[str]:
        """The expression as it was read. No name from the file appears."""
        names = {id(sigma): f"s{i}" for i, sigma in enumerate(self.activations)}
        lines = [f"{names[id(sigma)]}(x) = {sigma}" for sigma in self.activations]
        for i, step in enumerate(self.steps):
            args = [f"h{arg}" for arg in step.args]
            if step.op == "linear":
                text = " + ".join(f"{c}*{h}" for c, h in zip(step.numbers, args, strict=True))
            elif step.op == "layer":
                text = f"a layer of {step.width} units on {', '.join(args)}"
            else:
                function = {"agg": "◇" * step.times, "total": "total "}.get(step.op, "")
                text = function + args[0] if args else {"one": "1", "P": "P"}[step.op]
            text = f"{names[id(step.activation)]}({text})" if step.activation else text
            lines.append(f"h{i} = {text.replace('+ -', '- ')}")
        return lines


class _Activation(Record, frozen=True):
    breakpoints: list[str]
    values: list[str]
    pieces: list[list[str]]


class _Step(Record, frozen=True):
    """The fields of all steps together; `_FIELDS` says which of them each has."""

    op: Literal["one", "P", "linear", "agg", "total", "act", "layer"]
    terms: tuple[tuple[str, int], ...] = ()
    arg: int = 0
    times: int = 1
    activation: int | None = None
    inputs: tuple[int, ...] = ()
    self: list[str] | None = None
    neigh: list[str] | None = None
    total: list[str] | None = None
    bias: tuple[str, ...] = ()


_FIELDS = {
    "one": {"op"},
    "P": {"op"},
    "linear": {"op", "terms"},
    "agg": {"op", "arg", "times"},
    "total": {"op", "arg"},
    "act": {"op", "activation", "arg"},
    "layer": {"op", "inputs", "self", "neigh", "total", "bias", "activation"},
}


class _Expression(Record, frozen=True):
    activations: list[_Activation]
    steps: list[dict[str, Any]]


def _require(condition: object, rule: str) -> None:
    if not condition:
        raise Malformed("expression", f"ill-formed expression: {rule}")


def _activation(raw: _Activation) -> Activation:
    points, values = list(map(number, raw.breakpoints)), list(map(number, raw.values))
    _require(len(values) == len(points) == len(raw.pieces) - 1, "n breakpoints need n + 1 pieces")
    _require(all(a < b for a, b in pairwise(points)), "breakpoints must increase")
    _require(all(piece[-1:] != ["0"] for piece in raw.pieces), "a piece has no final zero")
    within(max(map(len, raw.pieces)) - 1, reader.PIECE_DEGREE, "for the degree of a piece")
    pieces = [list(map(number, piece)) for piece in raw.pieces]
    for piece in pieces:
        height(piece, rescaled=len(piece))
    return Activation(points, values, list(map(fmpq_poly, pieces)))


def _matrix(texts: list[str] | None, units: int, columns: int) -> Matrix | None:
    if texts is None:
        return None
    rows = list(map(reader.row, texts))
    _require([len(r) for r, _ in rows] == [columns] * units, f"a {units} × {columns} matrix is due")
    bits = 4 * sum(map(len, texts)) // (units * columns)
    return Matrix(fmpz_mat([entries for entries, _ in rows]), [d for _, d in rows], bits)


def _step(raw: _Step, earlier: list[Step], activations: list[Activation]) -> Step:
    op, index = raw.op, raw.activation
    lists = {"one": (), "P": (), "linear": [i for _, i in raw.terms], "layer": raw.inputs}
    args = lists.get(op, (raw.arg,))
    _require(args or op in ("one", "P"), "a sum or a layer needs an argument")
    _require(all(0 <= arg < len(earlier) for arg in args), "a step cites only earlier steps")
    _require(op != "act" if index is None else 0 <= index < len(activations), "no such activation")
    sigma = None if index is None else activations[index]
    columns = sum(earlier[arg].width for arg in args)
    if op == "layer":
        _require(raw.bias, "a layer has at least one unit")
        spend(16 * columns)
        matrices = [_matrix(m, len(raw.bias), columns) for m in (raw.self, raw.neigh, raw.total)]
        return Step(op, args, list(map(number, raw.bias)), 1, sigma, *matrices)
    _require(columns == len(args), "only a layer may cite several units")
    _require(raw.times >= 1, "times is at least 1")
    within(raw.times, reader.DEGREE, "for a degree")
    return Step(op, args, [number(c) for c, _ in raw.terms], raw.times, sigma)


def digest(value: object) -> str:
    """SHA-256 of compact JSON with sorted keys."""
    return sha256(json.encode(value, order="sorted")).hexdigest()


def read_expression(value: Any) -> Expression:
    whole = reader.shaped(value, _Expression)
    within(len(whole.steps), reader.STEPS, "steps")
    activations = list(map(_activation, whole.activations))
    meanings: dict[int | None, str] = dict(enumerate(map(digest, value["activations"])))
    steps: list[Step] = []
    digests: list[str] = []
    for fields in whole.steps:
        with at(step=len(steps)):
            raw = reader.shaped(fields, _Step)
            if fields.keys() | ({"times"} if raw.op == "agg" else set()) != _FIELDS[raw.op]:
                raise Malformed("schema", f"{raw.op} has the keys {sorted(_FIELDS[raw.op])}")
            steps.append(step := _step(raw, steps, activations))
        # Numerals have one spelling and hold no bar or semicolon, so this text has one reading.
        cited = [digests[arg] for arg in step.args]
        if raw.terms:
            cited = sorted(f"{c} {h}" for (c, _), h in zip(raw.terms, cited, strict=True))
        parts = [[meanings.get(raw.activation, "")], raw.bias, raw.self, raw.neigh, raw.total]
        for _ in range(step.times):
            text = "|".join(";".join(part or ()) for part in ([raw.op], cited, *parts))
            cited = [sha256(text.encode()).hexdigest()]
        digests += cited
    _require(steps and steps[-1].width == 1, "the last step has one unit")
    _require(len({arg for s in steps for arg in s.args}) == len(steps) - 1, "a step is not cited")
    used = {id(step.activation) for step in steps if step.activation}
    _require(len(used) == len(activations), "an activation is not cited")
    return Expression(steps, activations, digests[-1])


@cache
def estar() -> Expression:
    """Equation (1): ◇ReLU(2◇P − ◇1 + 1) − ◇1 + 4."""
    relu = {"breakpoints": ["0"], "values": ["0"], "pieces": [[], ["0", "1"]]}
    steps = [
        {"op": "one"},
        {"op": "P"},
        {"op": "agg", "arg": 1},
        {"op": "agg", "arg": 0},
        {"op": "linear", "terms": [["2", 2], ["-1", 3], ["1", 0]]},
        {"op": "act", "activation": 0, "arg": 4},
        {"op": "agg", "arg": 5},
        {"op": "linear", "terms": [["1", 6], ["-1", 3], ["4", 0]]},
    ]
    return read_expression({"activations": [relu], "steps": steps})
