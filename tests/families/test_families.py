"""Families as values, against their definitions."""

import pickle

import pytest
from flint import fmpq, fmpz

import certify
from certify.algebra.polynomials import ALPHA, U1, U2, ZERO, N
from certify.families.family import Instance, admissible
from certify.families.paper import PAPER, is_local, mirror, quotient_matrix
from certify.families.stated import Branch, family_from_json, family_to_json, hub_family

D = quotient_matrix(N, U1, U2, ALPHA)
STARS = hub_family([Branch(1, 3), Branch(2, 1), Branch(1, 2)], [[0, 1, 0, 1, 0, 0, 1, 1, 0]], "T2")


def times_d(q):
    return [sum((d * x for d, x in zip(row, q, strict=True)), ZERO) for row in D]


@pytest.mark.parametrize("family", [PAPER, STARS])
def test_both_ends_count_the_same_edges(family):
    d, sizes = family.quotient, family.class_sizes
    assert all(sizes[x] * d[x, y] == sizes[y] * d[y, x] for x, y in d)


@pytest.mark.parametrize("family", [PAPER, STARS])
def test_a_family_is_a_value(family):
    assert {family: 1}[pickle.loads(pickle.dumps(family))] == 1
    assert family_from_json(family_to_json(family)) == family


def test_a_hub_family_has_trees_in_place_of_the_graph_inside_o():
    instance = STARS.instance("1/2,1/2,5/4", 2)
    assert instance == Instance(*map(fmpz, (2, 1, 1, 5)))
    assert STARS.sizes(instance) == [4, 4, 4, 4, 4, 20, 60, 60, 40]
    d = STARS.neighbours(instance)
    assert d[0] == [0, 1, 1, 1, 1, 5, 0, 0, 0]
    assert [row[5:] for row in d[5:]] == [[0, 3, 0, 2], [1, 0, 1, 0], [0, 1, 0, 0], [1, 0, 0, 0]]
    assert STARS.graph_size(instance) == (200, 16 + 32 + 180)
    with pytest.raises(certify.InputError, match="alpha must lie above 0"):
        STARS.theta("1/2,1/2,0")


def test_the_papers_family_is_its_own_mirror():
    d, swap = D, [0, 3, 4, 1, 2]
    assert [[mirror(d[x][y]) for y in swap] for x in swap] == d
    assert PAPER.box[0] == PAPER.box[1]


@pytest.mark.parametrize(
    ("vector", "local"),
    [
        ([N * ALPHA + 1, N * U1, 2 - N * U1, N * N * U2, -N * N * U2], True),
        ([N * U1, ZERO, ZERO, ZERO, ZERO], False),
        ([ALPHA, ZERO, ZERO, ZERO, ZERO], False),
        ([ZERO, N * U1, ZERO, ZERO, ZERO], False),
        ([ZERO, ZERO, ZERO, N * U1, -N * U1], False),
    ],
)
def test_definition_6_2(vector, local):
    assert is_local(vector) == local


def test_theta_is_exact_and_inside_the_open_box():
    assert PAPER.theta("(0.3, 2/7, 6e-1)") == (fmpq(3, 10), fmpq(2, 7), fmpq(3, 5))
    for text in ("1/4,0.3,0.6", "0.3,1/3,0.6", "0.3,0.3,2/3", "0.3,0.3"):
        with pytest.raises(certify.InputError):
            PAPER.theta(text)


@pytest.mark.parametrize(
    ("n", "words"), [(100, "are 70 and 140"), (0, "is 70"), ("141/2", "and 140")]
)
def test_an_inadmissible_n_gets_the_nearest(n, words):
    with pytest.raises(certify.InputError, match=words):
        admissible(PAPER.theta("2/7,3/10,3/5"), n)
