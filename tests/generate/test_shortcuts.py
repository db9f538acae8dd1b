"""Each shortcut of the generator equals the cases of Lemma 8.1."""

import pytest

from certify.algebra.polynomials import RING, ZERO, N
from certify.generate.locality import wide
from certify.generate.locality.cells import Cells, Obstructed
from certify.generate.locality.induction import Derivation
from certify.inputs import as_expression
from tests.networks import (
    RELU_LIKE,
    SATURATING,
    flat_above_linear_layers,
    random_network,
    random_stream,
    random_sums,
)
from tests.samples import random_expression


def on(cases, cell):
    return cases.values[cases.labels.current()[cell] if cases.labels else 0]


def finished(kind, expression, cells):
    """The derivation as far as it gets."""
    derivation = kind(expression, cells)
    try:
        for _ in expression.steps:
            derivation.advance()
    except Obstructed:
        pass
    return derivation


def assert_leading_terms_agree(source):
    expression, cells = as_expression(source), Cells(256)
    quick = finished(wide.WideDerivation, expression, cells)
    count = len(cells.origin)
    plain = finished(Derivation, expression, cells)
    assert list(map(set, quick.added.values())) == list(map(set, plain.added.values()))
    assert len(cells.origin) == count or len(plain.added) < len(expression.steps)
    for number, top in quick.tops.items():
        parts = zip(
            plain.written(number).vector, quick.written(number).vector, top.parts, strict=True
        )
        for whole, lazy, terms in parts:
            for cell in range(0, count, 1 + count // 40):
                assert on(whole, cell) == on(lazy, cell)
                for place, q in enumerate(on(whole, cell)):
                    summands = (RING.from_dict({m: on(rows, cell)[place]}) for m, rows in terms)
                    assert q // N**top.degree == sum(summands, ZERO) / top.denominator


@pytest.mark.parametrize("seed", range(60))
def test_leading_terms_on_networks(seed):
    assert_leading_terms_agree(random_network(seed))


@pytest.mark.parametrize("seed", range(30))
def test_leading_terms_on_networks_with_affine_tails(seed):
    assert_leading_terms_agree(random_network(seed, [*RELU_LIKE, SATURATING[1], "id"]))


@pytest.mark.parametrize("seed", range(10))
def test_leading_terms_on_long_sums(seed):
    assert_leading_terms_agree(random_sums(seed))


@pytest.mark.parametrize("seed", range(10))
def test_leading_terms_on_a_residual_stream(seed):
    assert_leading_terms_agree(random_stream(seed))
    tops = finished(wide.WideDerivation, random_stream(seed), Cells(64)).tops
    assert max(top.degree for top in tops.values()) <= 2


@pytest.mark.parametrize("seed", range(20))
def test_leading_terms_on_expressions_that_cancel(seed):
    assert_leading_terms_agree(random_expression(seed))


def test_leading_terms_on_a_flat_unit_above_linear_layers():
    assert_leading_terms_agree(flat_above_linear_layers())
