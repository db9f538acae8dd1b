"""A shortcut for a wide layer on a large graph. It equals the plain rule, and is tested so.

The plain rule makes a Python integer for each unit and colour, several times over. Here the
integers stay in limbs from one layer to the next, and a block of colours at a time goes through
the whole layer.
"""

from collections.abc import Iterator, Sequence
from math import lcm
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq, fmpq_poly
from threadpoolctl import threadpool_limits

from certify.algebra.matrix import Matrix
from certify.evaluate import limbs
from certify.evaluate.instances import place_starts, rule_at
from certify.evaluate.limbs import Limbs, LimbValues, Table, Values, limbs_for
from certify.graphs.refinement import Refinement
from certify.graphs.simple import Integers
from certify.language.activations import Piecewise
from certify.language.expression import Layer
from certify.support import limits

LEAST_PRODUCTS = 1_000_000
"""Below so many products of a weight and a value, the plain rule is as quick."""
MOST_BITS = 1_000
"""Above this, FLINT's long multiplication is quicker."""
_MOST_BREAKPOINTS = 16
_BLOCK_ENTRIES = 2**14
"""So that a block's limbs stay in the processor's cache."""


class _Term(NamedTuple):
    """gather · x · weights / denominator: a part of the layer's argument."""

    gather: Any
    """A sparse matrix of counts, from the colours of x to those of the result."""
    x: Values | LimbValues
    weights: Table
    """A row for each unit of x."""
    denominator: int
    summands: Integers
    """The sum of each row of `gather`."""

    @property
    def bound(self) -> int:
        """On the size of its numerators."""
        largest_sum = abs(self.weights).sum(axis=0).max() * int(self.summands.max())
        return int(largest_sum << self.x.bits)


def wide_layer(
    layer: Layer, inputs: Sequence[Values | LimbValues], bias: Sequence[fmpq], colours: Refinement
) -> LimbValues | None:
    """The layer without its `total` and with this bias, or None if the plain rule suits it."""
    before = max(x.round for x in inputs)
    round = colours.after(before) if layer.neigh else before
    size, activation = len(colours.rounds[round].sizes), layer.activation
    if size * len(bias) * sum(map(_width, inputs)) < LEAST_PRODUCTS:
        return None
    if not (activation is None or (isinstance(activation, Piecewise) and _is_lines(activation))):
        return None
    terms = list(_terms(layer, inputs, before, round, colours))
    denominator = lcm(*(int(c.q) for c in bias), *(term.denominator for term in terms))
    terms = [t._replace(weights=t.weights * (denominator // t.denominator)) for t in terms]
    constants = np.array([[int((c * denominator).p) for c in bias]], object)
    bound = abs(constants).max() + sum(term.bound for term in terms)
    lines = _Lines.of(activation, denominator, bound)
    if max(bound, denominator, lines.bound, lines.denominator).bit_length() > MOST_BITS:
        return None
    shape = size, limbs_for(lines.bound.bit_length()), len(bias)
    what = "bytes in one step's values on a graph"
    limits.within(8 * int(np.prod(shape)), limits.NODE_VALUE_BYTES, what)
    result = np.empty(shape, np.int64)
    # On products as small as a block's, BLAS threads mostly wait for each other.
    with threadpool_limits(1, "blas"):
        for block, argument in _arguments(terms, constants, size, limbs_for(bound.bit_length())):
            result[block] = lines.at(argument)
    return LimbValues(result, lines.denominator, round, lines.bound.bit_length())


def _width(x: Values | LimbValues) -> int:
    return int(x.numerators.shape[0 if isinstance(x, Values) else 2])


def _is_lines(activation: Piecewise) -> bool:
    is_affine = all(piece.degree() <= 1 for piece in activation.pieces)
    return is_affine and len(activation.breakpoints) <= _MOST_BREAKPOINTS


def _terms(
    layer: Layer,
    inputs: Sequence[Values | LimbValues],
    before: int,
    round: int,
    colours: Refinement,
) -> Iterator[_Term]:
    """One for each matrix and input. `before` is the finest round of the inputs."""
    from scipy.sparse import csr_array

    def lift(early: int, late: int) -> Any:
        ancestors = colours.ancestors(early, late)
        rows = np.arange(len(ancestors) + 1)
        shape = len(ancestors), len(colours.rounds[early].sizes)
        return csr_array((np.ones_like(ancestors), ancestors, rows), shape)

    def neighbours(early: int) -> Any:
        table = colours.rounds[round]
        shape = len(table.sizes), len(colours.rounds[before].sizes)
        return csr_array((table.counts, table.neighbours, table.starts), shape) @ lift(
            early, before
        )

    for matrix, is_own in ((layer.own, True), (layer.neigh, False)):
        if matrix:
            weights, denominator = over_one_denominator(matrix)
            parts = np.split(weights.T, np.cumsum(list(map(_width, inputs)))[:-1])
            for x, part in zip(inputs, parts, strict=True):
                gather = lift(x.round, round) if is_own else neighbours(x.round)
                yield _Term(gather, x, part, denominator * x.denominator, gather.sum(axis=1))


def over_one_denominator(matrix: Matrix) -> tuple[Table, int]:
    denominator = lcm(*map(int, matrix.denominators))
    factors = np.array([[denominator // int(d)] for d in matrix.denominators], object)
    integers = np.array(list(map(int, matrix.numerators.entries())), object)
    return integers.reshape(len(factors), -1) * factors, denominator


def _arguments(
    terms: Sequence[_Term], constants: Table, size: int, count: int
) -> Iterator[tuple[slice, Limbs]]:
    """For each block of colours, the constants plus the terms, in `count` limbs."""
    operands = [_in_limbs(term.x) for term in terms]
    matrices = [_in_doubles(term.weights) for term in terms]
    start = limbs.split(constants, count)
    step = max(_BLOCK_ENTRIES // max(x.shape[2] for x in [start, *operands]), 1)
    for first in range(0, size, step):
        block = slice(first, min(first + step, size))
        argument = start.repeat(block.stop - block.start, axis=0)
        for term, x, weights in zip(terms, operands, matrices, strict=True):
            gathered = (term.gather[block] @ x.reshape(len(x), -1)).reshape(-1, *x.shape[1:])
            if (most := int(term.summands[block].max())) > 1:
                gathered = limbs.widened(gathered, limbs_for(term.x.bits + most.bit_length()))
            limbs.add_product(argument, gathered, weights)
        yield block, argument


def _in_limbs(x: Values | LimbValues) -> Limbs:
    if isinstance(x, LimbValues):
        return x.numerators
    return np.ascontiguousarray(limbs.split(x.numerators.T, limbs_for(x.bits)))


def _in_doubles(weights: Table) -> Any:
    digits = limbs.split(weights, limbs_for(abs(weights).max().bit_length()))
    return np.ascontiguousarray(digits.transpose(1, 0, 2), np.float64)


class _Lines(NamedTuple):
    """A piecewise-affine activation, from numerators to numerators over `denominator`."""

    starts: list[int]
    """Where each line but the first takes over."""
    slopes: Limbs
    offsets: Limbs
    denominator: int
    bound: int
    """On the size of the results."""

    @classmethod
    def of(cls, activation: Piecewise | None, denominator: int, bound: int) -> "_Lines":
        """For arguments over `denominator`, whose numerators are at most `bound` in size."""
        starts = list(map(int, place_starts(activation, denominator))) if activation else []
        x = fmpq_poly([0, 1]) / denominator
        places = range(len(starts) + 1)
        rules = [rule_at(activation, place)(x) for place in places] if activation else [x]
        kept = [0, *(place for place in places[1:] if rules[place] != rules[place - 1])]
        starts, rules = [starts[place - 1] for place in kept[1:]], [rules[place] for place in kept]
        common = lcm(*(int(rule.denom()) for rule in rules))
        slopes, offsets = ([int((rule[k] * common).p) for rule in rules] for k in (1, 0))
        # A line is largest at an end of its place.
        ends = zip(slopes, offsets, [-bound, *starts], [*starts, bound], strict=True)
        largest = max(max(abs(a * low + b), abs(a * high + b)) for a, b, low, high in ends)
        count = limbs_for(largest.bit_length())
        tables = (limbs.split(np.array([row], object), count)[0] for row in (slopes, offsets))
        return cls(starts, next(tables), next(tables), common, largest)

    def at(self, x: Limbs) -> Limbs:
        places = np.zeros(x[:, 0].shape, np.intp)
        for start in self.starts:
            places += limbs.at_least(x, start)
        return limbs.on_lines(x, places, self.slopes, self.offsets)
