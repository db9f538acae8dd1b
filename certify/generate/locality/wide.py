"""A shortcut: the derivation by leading terms, for networks and long sums.

It consults the same signs as `Derivation`. Whole vectors are derived only when they are asked
for, or for the few units whose leading term vanishes somewhere.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import assert_never

from flint import fmpq, fmpq_mat
from msgspec.structs import replace

from certify.algebra.matrix import Matrix
from certify.algebra.polynomials import ZERO
from certify.generate.entries import Entries, in_tail
from certify.generate.locality import leading_terms
from certify.generate.locality.cases import Cases, across
from certify.generate.locality.cells import Cells
from certify.generate.locality.derivation import Derivation
from certify.generate.locality.induction import Induction
from certify.generate.locality.leading_signs import leading_signs
from certify.generate.locality.leading_terms import Row, Term, Top, top_of, vector_of
from certify.generate.locality.signs import Signs
from certify.generate.locality.sizes import characters, room_for_vectors
from certify.generate.locality.vectors import CLASSES_IN_PART, Vector, Written
from certify.language.activations import Piecewise, as_piecewise
from certify.language.expression import (
    Activate,
    Aggregate,
    Expression,
    Feature,
    Layer,
    Linear,
    One,
    Total,
    cited,
    width,
)

LONG_SUM = 8
"""A sum with more terms is a row of a matrix."""
MANY_TERMS = 5_000


def derivation_of(expression: Expression, cells: Cells) -> Derivation:
    """By leading terms for a network, also for one that is written out as long sums."""
    sums = (len(step.terms) for step in expression.steps if isinstance(step, Linear))
    terms = sum(length for length in sums if length > LONG_SUM)
    wide = terms > MANY_TERMS or any(isinstance(step, Layer) for step in expression.steps)
    return WideDerivation(expression, cells) if wide else Derivation(expression, cells)


class WideDerivation(Derivation):
    def __init__(self, expression: Expression, cells: Cells) -> None:
        super().__init__(expression, cells)
        self.tops: list[Top] = []
        self._sums: dict[tuple[int, ...], dict[Linear, int]] = defaultdict(dict)
        """The long sums over the same steps, each with its row in their matrix."""
        for step in self.steps:
            if isinstance(step, Linear) and len(step.terms) > LONG_SUM:
                rows = self._sums[tuple(cited(step))]
                rows.setdefault(step, len(rows))
        self._products: dict[tuple[int, ...], Top] = {}

    def written(self, number: int) -> Written:
        missing, waiting = set(), [number]
        while waiting:
            if (i := waiting.pop()) not in self._written and i not in missing:
                missing.add(i)
                waiting += cited(self.steps[i]) if self.tops[i].degree else ()
        for i in sorted(missing):
            # The step's signs are settled and added already.
            top = self.tops[i]
            self._keep(
                i, self._by_the_cases(i, Signs(self.cells)) if top.degree else vector_of(top)
            )
        return self._written[number]

    def steps_to_state(self) -> Sequence[int]:
        """All, if that makes a small file or if only their vectors can show the result local.

        Otherwise the last at most, if no dear vector has to be formed for it.
        """
        every, last = range(len(self.steps)), len(self.steps) - 1
        room = room_for_vectors(self.steps)
        sizes = [characters(top, len(self.cells.origin)) for top in self.tops]
        if sum(sizes) <= room or not self.local_by_the_lemma[last]:
            return every
        reads = cited(self.steps[last]) if self.tops[last].degree else ()
        cheap = all(self.tops[i].degree == 0 for i in reads)
        return [last] if cheap and sum(sizes[i] for i in (last, *reads)) <= room else []

    def _derive(self, number: int, signs: Signs) -> None:
        self.tops.append(self._top(number, signs))

    def _top(self, number: int, signs: Signs) -> Top:
        match step := self.steps[number]:
            case One() | Feature():
                return top_of(self._by_the_cases(number, signs))
            case Linear(terms) if len(terms) > LONG_SUM:
                return self._long_sum(step)
            case Linear(terms):
                return leading_terms.linear([(factor, self.tops[i]) for factor, i in terms])
            case Aggregate(arg, times):
                top = self.tops[arg]
                for _ in range(times):
                    top = leading_terms.aggregate(top)
                return top
            case Total(arg):
                return leading_terms.total(self.tops[arg])
            case Activate(activation, arg):
                return self._activated(step, as_piecewise(activation), self.tops[arg], signs)
            case Layer(activation=activation):
                argument = self._argument(step, Induction(signs))
                return (
                    self._activated(step, as_piecewise(activation), argument, signs)
                    if activation
                    else argument
                )
            case _:
                assert_never(step)

    def _long_sum(self, step: Linear) -> Top:
        """All sums over the same steps are one product, on the steps of the highest degree."""
        inputs = tuple(cited(step))
        sums = self._sums[inputs]
        if inputs not in self._products:
            degree = max(self.tops[i].degree for i in inputs)
            columns = [k for k, i in enumerate(inputs) if self.tops[i].degree == degree]
            matrix = Matrix.from_rows([row.terms[k][0] for k in columns] for row in sums)
            joined = leading_terms.join([self.tops[inputs[k]] for k in columns], degree)
            self._products[inputs] = leading_terms.multiply(matrix, joined)
        return leading_terms.unit_of(self._products[inputs], sums[step])

    def _argument(self, layer: Layer, induction: Induction) -> Top:
        """Only the summands of the highest degree are computed."""
        inputs = [self.tops[i] for i in layer.inputs]
        own, neigh, total = (_degree_read(m, inputs) for m in (layer.own, layer.neigh, layer.total))
        degree = max(0, own, *(read + 1 for read in (neigh, total) if read >= 0))

        def product(matrix: Matrix, read: int) -> Top:
            return leading_terms.multiply(matrix, leading_terms.join(inputs, read))

        summands = [] if degree else [top_of(induction.constant(layer.bias))]
        if layer.own and own == degree:
            summands.append(product(layer.own, own))
        if layer.neigh and degree and neigh + 1 == degree:
            summands.append(leading_terms.aggregate(product(layer.neigh, neigh)))
        if layer.total and degree and total + 1 == degree:
            summands.append(leading_terms.total(product(layer.total, total)))
        if len(summands) == 1:
            return summands[0]
        return leading_terms.linear([(fmpq(1), top) for top in summands])

    def _activated(
        self, step: Activate | Layer, activation: Piecewise, argument: Top, signs: Signs
    ) -> Top:
        induction = Induction(signs)
        if argument.degree == 0:
            return top_of(induction.activate(activation, vector_of(argument)))
        sides = [
            leading_signs(terms, classes * argument.units, signs)
            for classes, terms in zip(CLASSES_IN_PART, argument.parts, strict=True)
        ]
        flat = _flat_units(sides)
        slow = induction.activate(activation, self._whole(step, flat, induction)) if flat else None
        if slow and len(flat) == argument.units:
            return top_of(slow)
        if not activation.eventually_constant:
            # A flat entry is of lower degree, and so is its result.
            return _along_the_tails(activation, argument, sides)
        tails = {sign: in_tail(activation, sign, ZERO) for sign in (-1, 0, 1)}
        vector = [across(lambda row: list(map(tails.__getitem__, row)), part) for part in sides]
        return top_of(_patched(vector, flat, slow) if slow else vector)

    def _whole(self, step: Activate | Layer, units: list[int], induction: Induction) -> Vector:
        """The whole argument of an activation, for these of its units."""
        if isinstance(step, Activate):
            return self.written(step.arg).vector
        own, neigh, total = (m and m.select(units) for m in (step.own, step.neigh, step.total))
        bias = tuple(step.bias[unit] for unit in units)
        layer = replace(step, own=own, neigh=neigh, total=total, bias=bias)
        return self._whole_argument(layer, len(units), induction)

    def _whole_argument(self, layer: Layer, rows: int, induction: Induction) -> Vector:
        """A few units of a layer. A layer without an activation below it is folded into them.

        Each fold multiplies the `rows` that are computed, so it stops at that layer's width.
        """
        below = self._foldable(layer.inputs)
        if below is None or 3 * rows >= width(below):
            x = induction.join([self.written(i).vector for i in layer.inputs])
            return induction.argument(layer, x)

        def product(matrix: Matrix) -> Vector:
            return self._whole_argument(_folded(matrix, below), 3 * rows, induction)

        summands = [induction.constant(layer.bias)]
        if layer.own:
            summands.append(product(layer.own))
        if layer.neigh:
            summands.append(induction.aggregate(product(layer.neigh)))
        if layer.total:
            summands.append(induction.total(product(layer.total)))
        return induction.linear([(fmpq(1), summand) for summand in summands])

    def _foldable(self, inputs: Sequence[int]) -> Layer | None:
        """The one input, if it is a layer without an activation whose vector would be dear."""
        first, *others = inputs
        step = self.steps[first]
        if others or first in self._written or self.tops[first].degree == 0:
            return None
        return step if isinstance(step, Layer) and not step.activation else None


def _degree_read(matrix: Matrix | None, inputs: Sequence[Top]) -> int:
    """The highest degree of an input for which the matrix has a weight, or −1 if it has none."""
    if matrix is None or matrix.numerators.is_zero():
        return -1
    degrees = [top.degree for top in inputs for _ in range(top.units)]
    if len(set(degrees)) == 1:
        return degrees[0]
    columns = matrix.numerators.transpose().tolist()
    return max(degree for degree, column in zip(degrees, columns, strict=True) if any(column))


def _flat_units(sides: Sequence[Cases[Row]]) -> list[int]:
    """The units whose leading term vanishes on some class, on some cell."""
    flat: set[int] = set()
    for classes, part in zip(CLASSES_IN_PART, sides, strict=True):
        for row in part.values.values():
            if 0 in row:
                flat.update(place // classes for place, sign in enumerate(row) if not sign)
    return sorted(flat)


def _patched(vector: Vector, units: list[int], patches: Vector) -> Vector:
    """The vector with these units replaced by those of another."""

    def patch(classes: int, entries: Entries, new: Entries) -> Entries:
        result = list(entries)
        for i, unit in enumerate(units):
            result[unit * classes : (unit + 1) * classes] = new[i * classes : (i + 1) * classes]
        return result

    parts = zip(CLASSES_IN_PART, vector, patches, strict=True)
    return [across(partial(patch, classes), *pair) for classes, *pair in parts]


def _along_the_tails(activation: Piecewise, argument: Top, sides: Sequence[Cases[Row]]) -> Top:
    """Each entry of the top, times the slope of the tail that it ends in."""
    low, high = activation.tail(-1)[1], activation.tail(1)[1]
    common = low.q * high.q
    slopes = {-1: int((low * common).p), 0: 0, 1: int((high * common).p)}

    def sloped(row: Row, signs: Row) -> Row:
        return tuple([x * slopes[sign] for x, sign in zip(row, signs, strict=True)])

    parts = []
    for classes, terms, signs in zip(CLASSES_IN_PART, argument.parts, sides, strict=True):
        sums = (
            Term(monomial, leading_terms.coefficient(terms, monomial, classes * argument.units))
            for monomial in dict.fromkeys(term.monomial for term in terms)
        )
        parts.append(leading_terms.tidied(Term(m, across(sloped, rows, signs)) for m, rows in sums))
    return Top(argument.degree, argument.units, argument.denominator * int(common), parts)


def _folded(matrix: Matrix, layer: Layer) -> Layer:
    """The layer whose units are the matrix times those of a layer without an activation."""

    def times(inner: Matrix | None) -> Matrix | None:
        if inner is None:
            return None
        left = [list(map(fmpq.__truediv__, row, inner.denominators)) for row in matrix.rows()]
        return Matrix.from_rows((fmpq_mat(left) * inner.numerators).tolist())

    bias = tuple(x for (x,) in matrix.times(fmpq_mat([[x] for x in layer.bias])))
    return Layer(layer.inputs, times(layer.own), times(layer.neigh), times(layer.total), bias, None)
