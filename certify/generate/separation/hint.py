"""A point beside which the verdict flips at one huge N. It only says where to look first."""

from itertools import product

from flint import fmpq, fmpz

from certify.algebra.numbers import simplest_between
from certify.evaluate.instances import judged_values
from certify.families.family import Family
from certify.families.paper import PAPER
from certify.families.theta import Instance, Theta
from certify.generate.region import region_of
from certify.language.expression import Expression
from certify.support.errors import InputError

_N = fmpz(3 << 96)
_HALVINGS = 20
_PRECISION = fmpq(1, 1 << 24)

# As shares of each range. Odd fractions keep clear of the round numbers at which users put walls.
_CENTRE = (fmpq(53, 101), fmpq(47, 103), fmpq(59, 107))
_CORNERS = tuple(product((fmpq(1, 109), fmpq(112, 113)), repeat=3))
_ALONG_ALPHA = ((*_CENTRE[:2], fmpq(1, 1 << 20)), (*_CENTRE[:2], fmpq(112, 113)))
"""In a hub family these come first: a wall is then met far from the edges of the tracks' ranges."""


def find_hint(expression: Expression, family: Family) -> Theta | None:
    """By bisection between the centre of the region and a corner with the other verdict."""

    def verdicts(graphs: list[Instance]) -> list[bool]:
        return [value > 0 for value in judged_values(expression, family, graphs)]

    ends = _CORNERS if family == PAPER else (*_ALONG_ALPHA, *_CORNERS)
    near, *corners = (_graph_at(family, shares) for shares in (_CENTRE, *ends))
    try:
        here, *there = verdicts([near, *corners])
        if (not here) not in there:
            return None
        far = corners[there.index(not here)]
        for _ in range(_HALVINGS):
            middle = Instance(*((x + y) // 2 for x, y in zip(near, far, strict=True)))
            near, far = (middle, far) if verdicts([middle]) == [here] else (near, middle)
    except InputError:  # Values at this N may be past a limit when the vectors are not.
        return None
    return Theta(*(simplest_between(x - _PRECISION, x + _PRECISION) for x in near.theta))


def _graph_at(family: Family, shares: tuple[fmpq, ...]) -> Instance:
    sides = zip(region_of(family), shares, strict=True)
    u1, u2, alpha = (low + (high - low) * share for (low, high), share in sides)
    return Instance(_N, (_N * u1).floor(), (_N * u2).floor(), (2 * _N * alpha).floor())
