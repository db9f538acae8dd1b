"""`rules.layer` without the cost of cells × units, for a saturating layer on constant inputs.

On constant inputs a unit's argument is a·N + c, where the slope a comes from `neigh` and from the
N-terms of the class's row of D alone. Unless a is zero, constant tails leave no use for c. In the
paper's D each a is affine in one parameter, so its values at Θ's two corners are its bounds.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import Protocol

from flint import fmpq_mat, fmpz_mat
from msgspec import Struct
from msgspec.structs import replace

from . import rules
from .arithmetic import integer_product, join, line_at
from .budget import size, spend
from .by_cell import ByCell, Units, Vector, distinct, on_each_cell
from .errors import at
from .paper_family import HIGH, LOW, PAPER, ROW_PARAMETERS
from .ring import RING, ZERO, N, Poly
from .steps import Layer, Matrix

Ends = tuple[int, int]
"""A slope's values at the low and the high corner of Θ, up to one positive factor."""


class RecordingSigns(rules.Signs, Protocol):
    plain: list[Iterable[Poly]]
    """The leading coefficients whose sign a direct bound has settled."""


def saturated_layer(layer: Layer, cited: Sequence[Vector], signs: RecordingSigns) -> Vector | None:
    """The layer's vector, or None if the shortcut does not apply."""
    sigma = layer.activation
    if sigma is None or layer.neigh is None or layer.total is not None:
        return None
    if max(sigma.pieces[0].degree(), sigma.pieces[-1].degree()) > 0:
        return None
    x = [join(entries) for entries in zip(*cited, strict=True)]
    if not all(map(Poly.is_constant, distinct(x))):
        return None
    slopes = _Slopes(layer.neigh, x)
    tails = line_at(sigma.pieces[0], ZERO), line_at(sigma.pieces[-1], ZERO)
    vector, flat_units = [], set[int]()
    for name, row, parameter in zip(PAPER.classes, PAPER.quotient, ROW_PARAMETERS, strict=True):
        ends = slopes.on_class(row)
        for pairs in ends.values.values():
            flat_units.update(unit for unit, pair in enumerate(pairs) if pair == (0, 0))
            signs.plain.append(_PlainSlopes(parameter, pairs))
        drafts = on_each_cell(partial(_draft, tails, parameter), ends)
        with at(**{"class": name}):
            found = signs.leading(on_each_cell(_crossing_arguments, drafts))
        vector.append(on_each_cell(partial(_finish, tails), drafts, found))
    if not flat_units:
        return vector
    units = sorted(flat_units)  # Those with a = 0 somewhere go by the rule.
    by_rule = rules.layer(PAPER, _only(layer, units), [x], signs)
    return [
        on_each_cell(partial(_patch, units), *pair) for pair in zip(vector, by_rule, strict=True)
    ]


class _Slopes:
    """The units' slopes. The two tracks often need the same product, which is formed once."""

    def __init__(self, neigh: Matrix, x: Vector) -> None:
        self.neigh, self.x = neigh, x
        _, self.bits = size(distinct(x))
        self._products: dict[tuple[object, ...], list[Ends]] = {}

    def on_class(self, row: Sequence[Poly]) -> ByCell[list[Ends]]:
        growing = {place: count // N for place, count in enumerate(row) if count // N}
        weights = fmpq_mat([[d(*corner) for d in growing.values()] for corner in (LOW, HIGH)])
        return on_each_cell(partial(self._ends, weights), *(self.x[place] for place in growing))

    def _ends(self, weights: fmpq_mat, *inputs: Units) -> list[Ends]:
        key = (str(weights), *map(id, chain(*inputs)))  # `self.x` keeps these objects alive.
        if key not in self._products:
            numbers = fmpq_mat([list(map(Poly.leading_coefficient, units)) for units in inputs])
            product, _ = integer_product(self.neigh, (weights * numbers).transpose(), self.bits)
            entries = list(map(int, product.entries()))
            self._products[key] = list(zip(entries[::2], entries[1::2], strict=True))
        return self._products[key]


def _slope(parameter: int, ends: Ends) -> Poly:
    """The polynomial in that parameter with these ends, up to a positive factor."""
    at_low, at_high = ends
    variable = RING.gen(parameter)
    return at_low * (HIGH[parameter] - variable) + at_high * (variable - LOW[parameter])


class _PlainSlopes(Struct, frozen=True):
    """The slopes that keep one sign. They become polynomials only if z3 is to be asked."""

    parameter: int
    pairs: list[Ends]

    def __iter__(self) -> Iterator[Poly]:
        return (_slope(self.parameter, ends) for ends in self.pairs if ends[0] * ends[1] >= 0)


class _Draft(Struct, frozen=True):
    """`results` are right but for the `crossing` units, whose slopes change sign in Θ."""

    results: Units
    crossing: list[int]
    arguments: Units
    """For each crossing unit, the leading term of its argument."""


def _draft(tails: tuple[Poly, Poly], parameter: int, pairs: list[Ends]) -> _Draft:
    results = [tails[1] if at_low + at_high > 0 else tails[0] for at_low, at_high in pairs]
    crossing = [unit for unit, (at_low, at_high) in enumerate(pairs) if at_low * at_high < 0]
    return _Draft(results, crossing, [N * _slope(parameter, pairs[unit]) for unit in crossing])


def _crossing_arguments(draft: _Draft) -> Units:
    return draft.arguments


def _finish(tails: tuple[Poly, Poly], draft: _Draft, signs: Sequence[int]) -> Units:
    return _patch(draft.crossing, draft.results, [tails[1] if s > 0 else tails[0] for s in signs])


def _patch(units: list[int], values: Units, patches: Units) -> Units:
    spend(len(values) // 4 + 4 * len(units))
    patched = list(values)
    for unit, patch in zip(units, patches, strict=True):
        patched[unit] = patch
    return patched


def _only(layer: Layer, units: list[int]) -> Layer:
    """The layer with just these of its units. It has no `total`."""
    bias = [layer.bias[unit] for unit in units]
    return replace(layer, own=_rows(layer.own, units), neigh=_rows(layer.neigh, units), bias=bias)


def _rows(matrix: Matrix | None, chosen: list[int]) -> Matrix | None:
    if matrix is None:
        return None
    table = matrix.numerators.tolist()
    denominators = [matrix.denominators[row] for row in chosen]
    return Matrix(fmpz_mat([table[row] for row in chosen]), denominators, matrix.bits)
