"""The shortcuts against the rules, on steps that no generator of ours would write.

Three points of Θ stand for the cells, so no certificate is needed.
"""

import random
from itertools import chain

import pytest
from flint import fmpq, fmpq_poly, fmpz_mat

from certify.kernel.core.errors import Rejected
from certify.kernel.core.family import PAPER
from certify.kernel.core.steps import (
    Activate,
    Aggregate,
    Feature,
    Layer,
    Linear,
    Matrix,
    One,
    PiecewisePolynomial,
    Total,
    cited,
    width,
)
from certify.kernel.fast.shortcuts import Vectors
from certify.kernel.induction import rules
from certify.kernel.induction.by_cell import known_sign
from certify.kernel.locality.signs import CellSigns

POINTS = [
    (fmpq(0), fmpq(u1, 10007), fmpq(u2, 10009), fmpq(alpha, 10037))
    for u1, u2, alpha in [(2510, 3330, 5100), (3329, 2890, 6600), (2901, 2511, 5903)]
]
WEIGHTS = [0, 0, 0, 1, 1, -1, -1, 2, -2, 3, -5]
"""They cancel often, and give bounds of exactly 0, as 4·u1 − 1 has."""


def bent_at_zero(left, value, right):
    return PiecewisePolynomial([fmpq(0)], [fmpq(value)], [fmpq_poly(left), fmpq_poly(right)])


SIGN, LEAKY = bent_at_zero([-1], 0, [1]), bent_at_zero([1, fmpq(1, 3)], 2, [0, 2])
ACTIVATIONS = [SIGN, bent_at_zero([fmpq(1, 2)], 5, [3]), LEAKY, bent_at_zero([], 0, [0, 1])]


def up_to_scale(p):
    return str(p / abs(p.leading_coefficient()))


class Walls:
    """Every polynomial is listed, and its sign is known at each point."""

    def __init__(self):
        self.numbers, self.listed = {}, []

    def sign_for(self, p):
        if up_to_scale(p) not in self.numbers:
            self.listed.append(p)
            self.numbers[up_to_scale(p)] = len(self.listed)
        return self.numbers[up_to_scale(p)]

    def truth_of(self, sign):
        positive = sum((self.listed[sign - 1](*x) > 0) << i for i, x in enumerate(POINTS))
        return known_sign({1: positive, -1: 2 ** len(POINTS) - 1 - positive}, len(POINTS), 1)

    def signs(self):
        return CellSigns(self, self.truth_of)


def random_matrix(rng, units, columns):
    rows = [rng.choices(WEIGHTS if rng.random() < 0.8 else [0], k=columns) for _ in range(units)]
    return Matrix(fmpz_mat(rows), [fmpq(rng.choice([1, 1, 2, 3])).p for _ in rows], 4)


def random_layer(rng, steps, inputs, units, activation):
    columns = sum(width(steps[i]) for i in inputs)
    own, neigh, total = (
        random_matrix(rng, units, columns) if rng.random() < chance else None
        for chance in (0.8, 0.6, 0.2)
    )
    bias = [fmpq(rng.choice(WEIGHTS), 2) for _ in range(units)]
    return Layer(inputs, own, neigh, total, bias, activation)


def random_steps(seed):
    rng = random.Random(seed)
    steps = [One(), Feature(1), Linear([fmpq(1), fmpq(-1)], [0, 1])]
    steps += [Aggregate(1, 1), Aggregate(2, 1)]
    while len(steps) < 16:
        scalars = [i for i, step in enumerate(steps) if width(step) == 1]
        some = rng.choices(range(len(steps)), k=rng.randint(1, 3))
        match rng.randrange(6):
            case 0:
                steps.append(rng.choice([Aggregate(scalars[-1], 2), Total(scalars[-1])]))
            case 1:
                steps.append(Activate(rng.choice(ACTIVATIONS), scalars[-1]))
            case 2:  # Sums side by side, of several lengths and degrees, that cite steps twice.
                for pool in (scalars, scalars[:3], scalars[:5]):
                    args = rng.choices(pool, k=rng.choice([2, 9, 12]))
                    steps.append(Linear([fmpq(rng.choice(WEIGHTS), 3) for _ in args], args))
            case 3:
                steps.append(random_layer(rng, steps, some, 4, rng.choice(ACTIVATIONS)))
            case _:  # A wide layer under a narrow one, in which a unit may be flat.
                steps.append(random_layer(rng, steps, some, 7, rng.choice([None, None, LEAKY])))
                inputs = [len(steps) - 1, *some[: rng.choice([0, 0, 1])]]
                steps.append(random_layer(rng, steps, inputs, 2, rng.choice(ACTIVATIONS)))
    return steps


def at_the_points(vector):
    return [[list(entry.on(cell)) for entry in vector] for cell in range(len(POINTS))]


def assert_same_vectors_and_signs(steps, stated=()):
    walls, by_rule = Walls(), []
    quick = Vectors(steps, walls.signs)
    for number, step in enumerate(steps):
        signs, due = walls.signs(), walls.signs()
        by_rule.append(rules.derive(step, [by_rule[i] for i in cited(step)], PAPER, due))
        if number in stated:
            quick.state(number, quick.derive(number, signs))
        else:
            quick.postpone(number, signs)
        assert signs.consulted == due.consulted
        assert set(map(up_to_scale, chain(*signs.plain))) == set(
            map(up_to_scale, chain(*due.plain))
        )
    for number, vector in enumerate(by_rule):
        assert at_the_points(quick.whole(number)) == at_the_points(vector)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(60))
def test_steps_that_are_left_to_be_derived(seed):
    assert_same_vectors_and_signs(random_steps(seed))


@pytest.mark.parametrize("seed", range(60, 80))
def test_steps_of_which_some_are_stated(seed):
    assert_same_vectors_and_signs(random_steps(seed), random.Random(seed).sample(range(16), 8))


def test_a_tail_of_degree_2_is_rejected_as_by_the_rule():
    steps = [One(), Aggregate(0, 1), Activate(bent_at_zero([], 0, [0, 0, 1]), 1)]
    walls = Walls()
    quick = Vectors(steps, walls.signs)
    with pytest.raises(Rejected, match="a tail has degree 2 or more"):
        for number in range(len(steps)):
            quick.postpone(number, walls.signs())


@pytest.mark.parametrize("activation", [None, LEAKY])
def test_only_a_layer_without_an_activation_is_folded(activation):
    def matrix(rows):
        return Matrix(fmpz_mat(rows), [fmpq(2 + i).p for i in range(len(rows))], 4)

    wide = Layer(
        [0, 1], None, matrix([[k - 3, 1] for k in range(7)]), None, [fmpq(9)] * 7, activation
    )
    # The first unit has no weight on a neighbour, so it is flat.
    own, neigh = matrix([[1, 0, 0, 0, 0, 0, 2], [0] * 7]), matrix([[0] * 7, [1] * 7])
    narrow = Layer([2], own, neigh, None, [fmpq(0)] * 2, SIGN)
    assert_same_vectors_and_signs([One(), Feature(1), wide, narrow])
