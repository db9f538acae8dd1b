"""Each shortcut of the generator equals the cases of Lemma 8.1."""

from operator import mul

import pytest

import certify
from certify.algebra.polynomials import ALPHA, RING, U1, U2, ZERO, N
from certify.families.paper import quotient_matrix
from certify.generate.locality import wide
from certify.generate.locality.cells import Cells, Obstructed
from certify.generate.locality.induction import Derivation, Induction, Signs
from certify.generate.locality.powers import aggregate_many_times
from certify.generate.locality.vectors import everywhere
from certify.inputs import as_expression
from tests.networks import (
    RELU_LIKE,
    SATURATING,
    flat_above_linear_layers,
    random_network,
    random_stream,
    random_sums,
)
from tests.samples import MARKERS, random_expression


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


def test_a_flat_unit_does_not_need_the_linear_layers_below_it():
    text = flat_above_linear_layers()
    assert_leading_terms_agree(text)
    expression = certify.parse(text)
    derivation = finished(wide.WideDerivation, expression, Cells(64))
    assert not {len(expression.steps) - 2, len(expression.steps) - 3} & derivation._written.keys()


@pytest.mark.parametrize("times", [1, 2, 3, 7])
def test_a_run_of_aggregations(times):
    expression = certify.parse(MARKERS + "bool(agg(side) - 3/10*agg(w)) + 2*o + agg(side)")
    cells = Cells(64)
    start = plain = (
        finished(Derivation, expression, cells).written(len(expression.steps) - 1).vector
    )
    for _ in range(times):
        plain = Induction(Signs(cells)).aggregate(plain)
    for quick, whole in zip(aggregate_many_times(start, times), plain, strict=True):
        assert [on(quick, cell) for cell in range(4)] == [on(whole, cell) for cell in range(4)]


@pytest.mark.parametrize("k", range(1, 6))
def test_the_closed_form_of_a_power_of_d(k):
    q = [N + 2, U1, ZERO + 3, ALPHA * N, ZERO - 7]
    quick = aggregate_many_times(list(map(everywhere, (q[:1], q[1:3], q[3:]))), k)
    for _ in range(k):
        q = [sum(map(mul, row, q)) for row in quotient_matrix(N, U1, U2, ALPHA)]
    assert [entry for part in quick for entry in on(part, 0)] == q
