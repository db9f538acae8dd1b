"""Cuts along a flat direction, against a search of all points."""

import random
from itertools import product

import pytest
from flint import fmpq

from certify.generate.equivalence.atoms import Inequality, alone, combination, constant
from certify.generate.equivalence.cases import flat_cut
from certify.generate.equivalence.simplex import Simplex

ATOMS = [1, 2]


def form(*coefficients):
    return combination((fmpq(c), alone(atom)) for atom, c in enumerate(coefficients))


def holds(facts, point):
    values = ((x.at(dict(enumerate([1, *point]))), strict) for x, strict in facts)
    return all(value > 0 if strict else value >= 0 for value, strict in values)


def integer_point(facts, depth=12):
    simplex = Simplex(lambda work: None)
    if simplex.contradiction(facts):
        return None
    if (cut := flat_cut(ATOMS, facts, simplex)) is None:
        values = [simplex.value(alone(atom)) for atom in ATOMS]
        assert all(x.q == 1 and not beside for x, beside in values)
        return [x for x, _ in values]
    assert depth and all(c.q == 1 for _, c in cut.terms)
    cases = (integer_point([*facts, Inequality(x)], depth - 1) for x in (-cut, cut - constant(1)))
    return next(filter(None, cases), None)


@pytest.mark.parametrize("seed", range(25))
def test_few_cuts_settle_a_thin_strip(seed):
    rng = random.Random(seed)
    strip = form(*(rng.randint(-60, 60) for _ in range(2)), rng.randint(1, 60))
    facts = [Inequality(form(6, x, y)) for x, y in ((1, 0), (-1, 0), (0, 1), (0, -1))]
    facts += [Inequality(x, seed % 2 == 0) for x in (strip, constant(rng.randint(1, 9)) - strip)]
    found = integer_point(facts)
    assert bool(found) == any(holds(facts, point) for point in product(range(-6, 7), repeat=2))
    assert found is None or holds(facts, found)


@pytest.mark.parametrize("reach", [10**29, 10**32])
def test_the_size_of_the_constants_does_not_matter(reach):
    a, b = 10**30 + 57, 7 * 10**29 + 3
    line = form(-1, a, -b)
    facts = [Inequality(x) for x in (line, -line, form(0, 1, 0), form(reach, -1, 0))]
    assert bool(integer_point(facts)) == (pow(a, -1, b) <= reach)
