"""The cases of Lemma 8.1: one rule for each kind of step, from the vectors of its arguments."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial, reduce
from itertools import chain
from operator import add

from flint import fmpq, fmpq_mat, fmpz, fmpz_mat

from .bounds import plain_sign
from .budget import poly_height, size, spend, spend_on
from .cells import Known
from .errors import Rejected
from .expression import Activation, Matrix, Step
from .family import (
    CLASS_SIZE,
    CLASSES,
    FEATURE,
    HIGH,
    LOW,
    ONE,
    QUOTIENT,
    RING,
    ZERO,
    N,
    Poly,
    leading,
    quotient_power,
)
from .piecewise import Piecewise, combine, distinct, everywhere, from_bits
from .walls import Walls

Units = Sequence[Poly]
Vector = Sequence[Piecewise[Units]]
"""For each class and each cell, one polynomial for each unit."""

Pending = tuple[list[Poly], list[tuple[int, Poly]]]
"""An activation's results, and the units and arguments whose result waits for a sign."""


def weighted(rows: Sequence[Sequence[Poly]], entries: Vector) -> Vector:
    """For each row of weights, Σ weight·entry."""
    terms, bits = size(distinct(entries))
    more_terms, more_bits = size(chain(*rows))
    each = 4 + terms + more_terms + terms * more_terms // 16

    def rule(weights: list[Poly], *values: Units) -> Units:
        spend(len(values) * len(values[0]) * each, bits + more_bits)
        return [_dot(weights, unit) for unit in zip(*values, strict=True)]

    # An entry of weight 0 would split the cases for nothing. Some entry must give the width.
    results = []
    for row in rows:
        kept = [x for x, weight in enumerate(row) if weight] or [0]
        results.append(combine(partial(rule, [row[x] for x in kept]), *[entries[x] for x in kept]))
    return results


def _dot(weights: Units, polynomials: Units) -> Poly:
    pairs = zip(weights, polynomials, strict=True)
    return reduce(add, [p if weight is ONE else weight * p for weight, p in pairs if p] or [ZERO])


def linear(numbers: Iterable[fmpq | int], vectors: Sequence[Vector]) -> Vector:
    row = list(map(RING.constant, numbers))
    return [weighted([row], entries)[0] for entries in zip(*vectors, strict=True)]


def aggregate(q: Vector, times: int = 1) -> Vector:
    return weighted(quotient_power(times), q)


def total(q: Vector) -> Vector:
    return [*weighted([[CLASS_SIZE] * 5], q)] * 5


def _joined(*parts: Units) -> Units:
    spend(sum(map(len, parts)))
    return list(chain(*parts))


def _product(matrix: Matrix, x: fmpq_mat, bits: int) -> tuple[fmpz_mat, fmpz]:
    """The matrix's numerators times x, as integers and their denominator. x has that height."""
    units, inputs = len(matrix.denominators), x.nrows()
    spend(x.ncols() * (units * inputs // 16 + 4 * (units + inputs)), matrix.bits + bits)
    integers, common = x.numer_denom()
    return matrix.numerators * integers, common


def multiply(matrix: Matrix, entry: Piecewise[Units]) -> Piecewise[Units]:
    _, bits = size(distinct([entry]))

    def rule(units: Units) -> Units:
        spend(4 * sum(map(len, units)) + 16 * len(matrix.denominators), bits)
        terms = [p.to_dict() for p in units]
        monomials = list({monomial for p in terms for monomial in p})
        spend(len(units) * len(monomials))
        flat = [p.get(monomial, 0) for p in terms for monomial in monomials]
        integers, common = _product(matrix, fmpq_mat(len(units), len(monomials), flat), bits)
        rows = zip(integers.tolist(), matrix.denominators, strict=True)
        return [
            RING.from_dict(dict(zip(monomials, r, strict=True))) / (d * common) for r, d in rows
        ]

    return combine(rule, entry)


class Induction:
    """Derives vectors. `consulted` and `arguments` tell what the latest step looked at."""

    def __init__(self, walls: Walls, known: Known, cells: int, literal: bool) -> None:
        self.walls, self.literal = walls, literal
        self.sign = cache(lambda k: from_bits(known[k], known[-k], cells))
        self.plain: list[Iterable[Poly]] = []
        """The polynomials whose sign a direct bound has settled."""
        self.consulted: set[int] = set()
        self.arguments: list[Poly] = []

    def derive(self, step: Step, cited: list[Vector]) -> Vector:
        self.consulted, self.arguments = set(), []
        if step.activation and step.activation.tail_degree > 1:
            raise Rejected("tail", "a tail has degree 2 or more", found=step.activation)
        rules: dict[str, Callable[[], Vector]] = {
            "one": lambda: [everywhere([ONE])] * 5,
            "P": lambda: [everywhere([p]) for p in FEATURE],
            "linear": lambda: linear(step.numbers, cited),
            "agg": lambda: aggregate(cited[0], step.times),
            "total": lambda: total(cited[0]),
            "act": lambda: self._activate(step.activation, cited[0]),
            "layer": lambda: self._layer(step, cited),
        }
        return rules[step.op]()

    def _layer(self, step: Step, cited: list[Vector]) -> Vector:
        x = [combine(_joined, *entries) for entries in zip(*cited, strict=True)]
        shortcut = None if self.literal else self._saturated_layer(step, x)
        return shortcut or self._whole_layer(step, x)

    def _whole_layer(self, step: Step, x: Vector) -> Vector:
        parts: list[Vector] = [[everywhere(list(map(RING.constant, step.numbers)))] * 5]
        for matrix, then in ((step.own, list), (step.neigh, aggregate), (step.total, total)):
            if matrix:
                parts.append(then([multiply(matrix, entry) for entry in x]))
        return self._activate(step.activation, linear([1] * len(parts), parts))

    def _activate(self, sigma: Activation | None, q: Vector) -> Vector:
        if sigma is None:
            return q

        def start(units: Units) -> Pending:
            self.arguments += units
            results, waiting = list(units), []
            for unit, p in enumerate(units):
                if p.is_constant():
                    results[unit] = RING.constant(sigma(p.leading_coefficient()))
                elif sign := plain_sign(top := leading(p)):
                    self.plain.append([top])
                    results[unit] = _tail(sigma, sign, p)
                else:
                    waiting.append((unit, p))
            return results, waiting

        return [self._settle(sigma, x, combine(start, entry)) for x, entry in enumerate(q)]

    def _settle(self, sigma: Activation, x: int, pending: Piecewise[Pending]) -> Piecewise[Units]:
        """An argument that grows with N ends in the tail that its leading coefficient picks."""
        waiting = [p for _, units in pending.values.values() for _, p in units]
        says_positive = {id(p): self.walls.sign_for(leading(p)) for p in waiting}
        consulted = sorted(set(says_positive.values()))
        self.consulted.update(map(abs, consulted))

        def rule(start: Pending, *signs: int) -> Units | Poly:
            spend(len(start[0]) // 4 + 4 * len(start[1]))
            results, sign_of = list(start[0]), dict(zip(consulted, signs, strict=True))
            for unit, p in start[1]:
                if not (sign := sign_of[says_positive[id(p)]]):
                    return p
                results[unit] = _tail(sigma, sign, p)
            return results

        result = combine(rule, pending, *map(self.sign, consulted))
        for label, value in result.values.items():
            if isinstance(value, Poly):
                place = {"class": CLASSES[x], "cell": result.first_cell(label)}
                problem = "the sign of a leading coefficient is not known on the cell"
                due = f"a sign for {leading(value)}"
                raise Rejected("sign", problem, **place, expected=due, found="none")
        return result  # type: ignore[return-value]  # The loop has ruled out a lone polynomial.

    def _saturated_layer(self, step: Step, x: Vector) -> Vector | None:
        """The same as `_whole_layer`, without the cost of cells × units, where that is possible.

        On constant inputs a unit's argument is a·N + c, and a comes from `neigh` and from the
        N-terms of the class's row of D alone. Unless a is zero, constant tails leave no use for c.
        Each a is affine in one parameter, so its termwise bounds are its values at Θ's corners.
        """
        sigma, neigh = step.activation, step.neigh
        if not sigma or sigma.tail_degree or not neigh or step.total:
            return None
        if not all(map(Poly.is_constant, inputs := distinct(x))):
            return None
        _, bits = size(inputs)
        tails = (_tail(sigma, -1, ZERO), _tail(sigma, 1, ZERO))
        products: dict[object, list[tuple[int, int]]] = {}

        def at_corners(weights: fmpq_mat, *inputs: Units) -> list[tuple[int, int]]:
            """Each unit's a at the two corners, up to a positive factor. The tracks share them."""
            key = (str(weights), *map(id, chain(*inputs)))
            if key not in products:
                numbers = fmpq_mat([list(map(Poly.leading_coefficient, v)) for v in inputs])
                y = list(
                    map(int, _product(neigh, (weights * numbers).transpose(), bits)[0].entries())
                )
                products[key] = list(zip(y[::2], y[1::2], strict=True))
            return products[key]

        pending, flat = [], set[int]()
        for row, v in zip(QUOTIENT, (3, 1, 1, 2, 2), strict=True):
            slopes = {y: d // N for y, d in enumerate(row) if d // N}
            weights = fmpq_mat([[d(*corner) for d in slopes.values()] for corner in (LOW, HIGH)])
            ends = combine(partial(at_corners, weights), *(x[y] for y in slopes))
            flat.update(
                i for e in ends.values.values() for i, (a, b) in enumerate(e) if a == b == 0
            )

            def start(pairs: list[tuple[int, int]], v: int = v) -> Pending:
                self.plain.append(_affine(v, (e for e in pairs if e[0] * e[1] >= 0)))
                crossing = [unit for unit, (a, b) in enumerate(pairs) if a * b < 0]
                tops = _affine(v, (pairs[unit] for unit in crossing))
                waiting = [(unit, N * top) for unit, top in zip(crossing, tops, strict=True)]
                return [tails[a + b > 0] for a, b in pairs], waiting

            pending.append(combine(start, ends))
        quick = [self._settle(sigma, c, entry) for c, entry in enumerate(pending)]
        if not flat:
            return quick
        units = sorted(flat)  # Those with a = 0 somewhere go the long way.

        def patched(values: Units, patches: Units) -> Units:
            spend(len(values))
            return list((dict(enumerate(values)) | dict(zip(units, patches, strict=True))).values())

        slow = self._whole_layer(step.only(units), x)
        return [combine(patched, *pair) for pair in zip(quick, slow, strict=True)]


def _tail(sigma: Activation, sign: int, p: Poly) -> Poly:
    piece = sigma.pieces[-1 if sign > 0 else 0]
    if piece.degree() < 1:
        spend(1, poly_height(piece))
        return RING.constant(piece[0])
    spend_on(p, poly_height(piece))
    return p * piece[1] + piece[0]


def _affine(v: int, ends: Iterable[tuple[int, int]]) -> Iterator[Poly]:
    """The polynomials in variable v with these values at its ends, up to a positive factor."""
    return (a * (HIGH[v] - RING.gen(v)) + b * (RING.gen(v) - LOW[v]) for a, b in ends)
