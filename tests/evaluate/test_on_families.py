"""The evaluators on a family's classes, against plain evaluation on a real graph."""

from itertools import product
from math import floor

import pytest
from flint import fmpq_poly, fmpz
from hypothesis import given, settings
from hypothesis import strategies as st

import certify
from certify.algebra.numbers import exact
from certify.evaluate.quotient import Eventual, OnInstances, class_values, past_roots
from certify.families.stated import Branch, hub_family
from certify.language.to_json import statement
from tests import plain
from tests.samples import RELU_LIKE, SATURATING, random_expression

FAMILY = hub_family([Branch(1, 2)], [[1, 1, 0, 1, 0, 0, 1]], "T1")
THETA = "1/2,1/2,3/4"


def real_graph():
    """At N = 2: five classes of four nodes, then 3 roots at each hub with 2 leaves each."""
    edges = [(v, v + 4 * side) for v in range(4) for side in range(1, 5)]
    for start in (4, 8, 12, 16):
        edges += [(start + v, start + w) for v, w in product(range(4), repeat=2) if v < w]
    edges += [(start + v, start + 4 + v) for start in (4, 12) for v in range(4)]
    edges += [(root // 3, 20 + root) for root in range(12)]
    edges += [(20 + leaf // 2, 32 + leaf) for leaf in range(24)]
    return [v // 4 for v in range(20)] + [5] * 12 + [6] * 24, edges


@pytest.mark.parametrize("seed", range(12))
def test_on_a_family_whose_classes_differ_in_size(seed):
    text = (
        random_expression(seed, SATURATING + RELU_LIKE).rstrip() + " + total(agg(P)) + agg(agg(1))"
    )
    expression, (classes, edges) = certify.parse(text), real_graph()
    instance = FAMILY.instance(THETA, 2)
    values = class_values(expression, FAMILY, instance)
    on_nodes = plain.on_graph(statement(expression), [FAMILY.feature(1)[x] for x in classes], edges)
    assert [plain.fraction(values[x]) for x in classes] == on_nodes

    eventual = Eventual(FAMILY, instance.theta)
    (polynomials,) = eventual.value(expression)
    large = FAMILY.instance(THETA, instance.theta.first_admissible(eventual.threshold))
    far = class_values(expression, FAMILY, large)
    assert [q(large.n) for q in polynomials] == far
    assert OnInstances(FAMILY, [instance, large]).judged(expression) == [values[5], far[5]]


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.fractions(-(10**9), 10**9, max_denominator=9), min_size=1, max_size=5))
def test_past_roots_is_the_integer_just_above_them(roots):
    poly = fmpq_poly([-3])
    for root in roots:
        poly *= fmpq_poly([-exact(root), 1])
    assert past_roots(poly, fmpz(1)) == max(floor(max(roots)) + 1, 1)
