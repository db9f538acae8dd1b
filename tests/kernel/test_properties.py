"""The kernel against plain evaluation."""

import random
from fractions import Fraction

import pytest
from flint import fmpq

import certify
from certify.kernel.core.family import ALPHA as A
from certify.kernel.core.family import U1, U2
from certify.kernel.verdict import verify
from tests import plain
from tests.kernel.forge import changed, encoded, outcome, product, split, sum_of, with_lemmas
from tests.mutation.bases import bases
from tests.mutation.truth import falsehoods
from tests.samples import RELU_LIKE, SATURATING, random_expression, random_theta


def _real_graph(n, u1, u2, alpha):
    """G_N(θ) by Lemma 4.1: the feature and the edges. Node j of class x is 2N·x + j."""
    size, edges = 2 * n, []
    for x, d in enumerate([2 * alpha, 1 + u1, 1 + u1, 1 + u2, 1 + u2]):
        shifts = [*range(1, int(n * d) // 2 + 1), *[n] * (int(n * d) % 2)]
        edges += [(x, j, x, j + s) for j in range(size) for s in shifts]
        edges += [(0, j, x, j) for j in range(size) if x]
    for x, u in ((1, u1), (3, u2)):
        edges += [(x, j, x + 1, j + s) for j in range(size) for s in range(int(n * (1 - u)))]
    feature = [int(x in (1, 3)) for x in range(5) for _ in range(size)]
    return feature, [(x * size + j, y * size + k % size) for x, j, y, k in edges]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["tangent.locality", "total", "layers", "pieces"])
def test_verified_vectors_are_the_values_on_a_real_graph(name):
    certificate, n = bases()[name], 19
    theta = Fraction(6, 19), Fraction(5, 19), Fraction(10, 19)
    proof = verify(encoded(certificate)).proof
    cells = certificate["cells"]
    signs = {k for k, p in proof.walls.oriented.items() if p(0, *map(fmpq, map(str, theta))) > 0}
    (cell,) = (i for i, c in enumerate(cells) if signs.issuperset(c["signs"]))
    feature, edges = _real_graph(n, *theta)
    values = plain.on_graph(certificate["expression"], feature, edges)
    assert values[:: 2 * n] == plain.on_family(certificate["expression"], theta, n)
    # N = 19 may be short of the threshold. The neighbour counts, tried just now, reach further.
    n *= 10**6
    last = proof.vectors.whole(len(proof.body.steps) - 1)
    vector = [plain.polynomial_at(str(e.on(cell)[0]), theta, n) for e in last]
    assert vector == plain.on_family(certificate["expression"], theta, n)


@pytest.mark.slow
def test_a_mistake_shared_with_the_generator_would_show():
    certificate = changed(bases()["pieces"], ("steps", -1, "O"), [["0-3", "N"]])
    assert falsehoods(certificate, random.Random(0))


@pytest.mark.parametrize("seed", range(12))
def test_verified_certificates_are_true(seed):
    rng = random.Random(seed)
    for activations in (SATURATING + RELU_LIKE, SATURATING):
        try:
            certificate = certify.prove(random_expression(seed, activations, size=4)).data
        except certify.NoClaim:
            assert activations != SATURATING
            continue
        assert outcome(certificate) == {"verdict": "verified"}
        assert falsehoods(certificate, rng) == []


def _random_lemma(rng):
    def number():
        return fmpq(rng.randint(-3, 3), rng.randint(1, 3))

    def through_theta(p):
        return p - p(0, *(fmpq(str(x)) for x in random_theta(rng, 4)))

    def member():
        u = rng.choice([U1, U1, U1, U2]) ** rng.randint(1, 3) * rng.choice([1, 1, -1, 0])
        p = through_theta(u + number() * A ** rng.randint(1, 2) / 4) + rng.choice([0, 0, number()])
        return p or A

    listed = [member(), member(), through_theta(U1 + U2 * rng.choice([1, -1]) + number() * A)]
    signs = [k * rng.choice([1, -1]) for k in rng.sample([1, 2, 3], rng.randint(1, 3))]

    def evidence(depth):
        if depth and rng.random() < 0.3:
            v = rng.randrange(3)
            cut = split(("u1", "u2", "alpha")[v], str(random_theta(rng, 4)[v]))
            return [cut, *evidence(depth - 1), *evidence(depth - 1)]
        if rng.random() < 0.4:
            return [sum_of(*((s, str(number() + number() * rng.choice([0, U1]))) for s in signs))]
        factors = [rng.sample([*signs, None], rng.randint(1, 2)) for _ in range(rng.randint(1, 2))]
        return [product(*factors)]

    return list(map(str, listed)), signs, evidence(2)


@pytest.mark.slow
def test_random_evidence_passes_only_for_true_lemmas():
    rng, accepted = random.Random(0), 0
    for _ in range(2000):
        listed, signs, evidence = _random_lemma(rng)
        certificate = with_lemmas(listed[:2], listed[2:], (signs, *evidence))
        if outcome(certificate)["verdict"] == "verified":
            accepted += 1
            assert outcome(certificate, "z3")["verdict"] == "verified", certificate
            for theta in (random_theta(rng, 8) for _ in range(20)):
                values = [(s * plain.polynomial_at(listed[abs(s) - 1], theta), s) for s in signs]
                assert any(x < 0 or (x == 0 and abs(s) < 3) for x, s in values), certificate
    assert accepted > 25
