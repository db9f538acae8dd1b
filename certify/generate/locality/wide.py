"""A shortcut: the derivation by leading terms, for networks and long sums.

It consults the same signs as `Derivation`. Whole vectors are derived only when they are asked
for, or for the few units whose leading term vanishes somewhere.
"""

from collections.abc import Sequence
from functools import partial
from itertools import islice
from math import prod
from typing import assert_never

from flint import fmpq, fmpz_mat

from certify.algebra.matrix import Matrix
from certify.algebra.polynomials import ZERO
from certify.generate.entries import Entries, in_tail
from certify.generate.locality import leading_terms
from certify.generate.locality.cells import Cells
from certify.generate.locality.induction import Derivation, Induction, Signs
from certify.generate.locality.leading_terms import Row, Term, Top, leading_signs, top_of, vector_of
from certify.generate.locality.vectors import CLASSES_IN_PART, Cases, Vector, Written, across
from certify.language.activations import Activation, Piecewise, as_piecewise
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
    weight_count,
)

ROOM = 750_000
"""Characters that the vectors of any certificate may take."""
ROOM_FOR_A_WEIGHT = 3
"""No network file has fewer characters for each weight."""
_FOR_A_TERM, _FOR_A_CELL = 12, 5
"""Characters beside the digits: a term's sign and variables, and a cell's place in a list."""


class WideDerivation(Derivation):
    def __init__(self, expression: Expression, cells: Cells) -> None:
        super().__init__(expression, cells)
        self.tops: dict[int, Top] = {}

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
        room = ROOM + ROOM_FOR_A_WEIGHT * sum(map(weight_count, self.steps))
        sizes = [_characters(self.tops[i], len(self.cells.origin)) for i in every]
        if sum(sizes) <= room or not self.local_by_the_lemma[last]:
            return every
        reads = cited(self.steps[last]) if self.tops[last].degree else ()
        cheap = all(self.tops[i].degree == 0 for i in reads)
        return [last] if cheap and sum(sizes[i] for i in (last, *reads)) <= room else []

    def _derive(self, number: int, signs: Signs) -> None:
        self.tops[number] = self._top(number, signs)

    def _top(self, number: int, signs: Signs) -> Top:
        match step := self.steps[number]:
            case One() | Feature():
                return top_of(self._by_the_cases(number, signs))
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
                return self._activated(step, activation, self.tops[arg], signs)
            case Layer(activation=activation):
                top = self._argument(step, Induction(signs))
                return self._activated(step, activation, top, signs) if activation else top
            case _:
                assert_never(step)

    def _argument(self, layer: Layer, induction: Induction) -> Top:
        """Only the summands of the highest degree are computed."""
        inputs = [self.tops[i] for i in layer.inputs]
        rules = None, leading_terms.aggregate, leading_terms.total
        sums = zip((layer.own, layer.neigh, layer.total), rules, strict=True)
        blocks = [
            (*_block(m, inputs), rule) for m, rule in sums if m and not m.numerators.is_zero()
        ]
        degrees = [read[0].degree + bool(rule) for _, read, rule in blocks]
        summands = [] if any(degrees) else [top_of(induction.constant(layer.bias))]
        for (matrix, read, rule), degree in zip(blocks, degrees, strict=True):
            if degree == max(degrees):
                product = leading_terms.multiply(matrix, leading_terms.join(read))
                summands.append(rule(product) if rule else product)
        return leading_terms.linear([(fmpq(1), top) for top in summands])

    def _activated(
        self, step: Activate | Layer, sigma: Activation, argument: Top, signs: Signs
    ) -> Top:
        activation, induction = as_piecewise(sigma), Induction(signs)
        if argument.degree == 0:
            return top_of(induction.activate(activation, vector_of(argument)))
        sides = [
            leading_signs(terms, classes * argument.units, signs)
            for classes, terms in zip(CLASSES_IN_PART, argument.parts, strict=True)
        ]
        flat, slow = _flat_units(sides), None
        if flat:
            whole = induction.join([self.written(i).vector for i in cited(step)])
            if isinstance(step, Layer):
                whole = induction.argument(step.select(flat), whole)
            slow = induction.activate(activation, whole)
        if slow and len(flat) == argument.units:
            return top_of(slow)
        if not activation.eventually_constant:
            # A flat entry is of lower degree, and so is its result.
            return _along_the_tails(activation, argument, sides)
        tails = {sign: in_tail(activation, sign, ZERO) for sign in (-1, 0, 1)}
        vector = [across(lambda row: list(map(tails.__getitem__, row)), part) for part in sides]
        return top_of(_patched(vector, flat, slow) if slow else vector)


def _block(matrix: Matrix, inputs: list[Top]) -> tuple[Matrix, list[Top]]:
    """The part of a nonzero matrix that reads its inputs of the highest degree, and those inputs.

    An input for which it has no weight does not count.
    """
    if len(inputs) == 1:
        return matrix, inputs
    columns = iter(matrix.numerators.transpose().tolist())
    shares = [(top, list(islice(columns, top.units))) for top in inputs]
    read = [(top, share) for top, share in shares if any(map(any, share))]
    degree = max(top.degree for top, _ in read)
    highest = [(top, share) for top, share in read if top.degree == degree]
    numerators = fmpz_mat([column for _, share in highest for column in share]).transpose()
    return Matrix(numerators, matrix.denominators), [top for top, _ in highest]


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
    for terms, signs in zip(argument.parts, sides, strict=True):
        sums = leading_terms.by_monomial(terms).items()
        parts.append(leading_terms.tidied(Term(m, across(sloped, rows, signs)) for m, rows in sums))
    return Top(argument.degree, argument.units, argument.denominator * int(common), parts)


def _characters(top: Top, cells: int) -> int:
    """About the length of a whole vector's text, from its leading term alone."""
    rows = [row for terms in top.parts for term in terms for row in term.rows.values.values()]
    largest = max((max(max(row), -min(row)) for row in rows), default=0)
    digits = (largest.bit_length() + top.denominator.bit_length()) * 3 // 10
    cases = [min(cells, prod(len(term.rows.values) for term in terms)) for terms in top.parts]
    if top.degree == 0:
        each = digits + 5
    else:
        # Lower powers of N bring one track's cases to O, and from there to the other track.
        cases = [cells] * 3 if top.degree > 1 else [cells, *cases[1:]]
        each = (top.degree + 1) * (top.degree + 2) // 2 * (digits + _FOR_A_TERM)
    return sum(
        classes * (count * top.units * each + _FOR_A_CELL * cells * (count > 1))
        for classes, count in zip(CLASSES_IN_PART, cases, strict=True)
    )
