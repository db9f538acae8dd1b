"""Each shortcut and each trick of the kernel, against the plain way."""

import json
import random
from contextlib import suppress
from functools import partial
from itertools import chain, product

import pytest
from flint import fmpq

import certify
from certify.kernel.core.family import ALPHA, HIGH, LOW, PAPER, RING, U1, U2, ZERO, N
from certify.kernel.core.steps import Aggregate, cited
from certify.kernel.fast import shortcuts
from certify.kernel.fast.tables import merged
from certify.kernel.induction import partitions, rules
from certify.kernel.induction.by_cell import (
    ByCell,
    everywhere,
    known_sign,
    look_up,
    on_each_cell,
)
from certify.kernel.locality.signs import CellSigns, mirrored
from certify.kernel.locality.verify import ByRules
from certify.kernel.verdict import verify
from tests.kernel.forge import changed, encoded, left_to_derive, outcome
from tests.mutation.bases import network
from tests.networks import (
    RELU_LIKE,
    flat_above_linear_layers,
    random_network,
    random_stream,
    random_sums,
)
from tests.samples import random_expression, workload


@pytest.mark.parametrize("times", range(1, 12))
def test_a_run_of_aggregations_equals_the_rule(times):
    units = [[RING.constant(int(x == y)) for y in range(5)] for x in range(5)]
    q, step = list(map(everywhere, units)), Aggregate(0, times)
    fast, plain = (derive(step, [q], PAPER, None) for derive in (shortcuts.derive, rules.derive))
    assert [entry.on(0) for entry in fast] == [entry.on(0) for entry in plain]


def test_the_mirror_maps_theta_onto_itself():
    assert mirrored(U1 + 2 * U2 + 3 * ALPHA + 4 * N) == U2 + 2 * U1 + 3 * ALPHA + 4 * N
    assert PAPER.ranges[0] == PAPER.ranges[1]
    assert tuple(PAPER.ranges) == tuple(zip(LOW[1:], HIGH[1:], strict=True))


def test_no_corner_of_theta_is_negative_as_termwise_bounds_need():
    assert min(LOW) >= fmpq(0)


def test_d_and_the_sizes_are_affine_in_n_with_whole_coefficients_as_leading_terms_need():
    for count in chain(*PAPER.quotient, PAPER.sizes):
        assert count.degrees()[0] <= 1
        assert all(c.q == 1 for c in count.coeffs())


def on_cells(vector, cells):
    return [[list(entry.on(cell)) for entry in vector] for cell in cells]


def taken_as_positive(signs):
    return {str(p / abs(p.leading_coefficient())) for p in chain(*signs.plain)}


def assert_leading_terms_agree(source):
    """With every step left to be derived: the same vectors, tops and signs as by the rules."""
    certificate = left_to_derive(certify.prove(source).data)
    proof = verify(encoded(certificate), "shortcuts").proof
    steps, count = proof.subjects["expression"].steps, len(proof.body.cells)
    cells = range(0, count, 1 + count // 30)
    new_signs = partial(CellSigns, proof.walls, proof.truth_of)
    quick, plain = shortcuts.Vectors(steps, new_signs), []
    for number, step in enumerate(steps):
        quick_signs, plain_signs = new_signs(), new_signs()
        quick.postpone(number, quick_signs)
        plain.append(rules.derive(step, [plain[i] for i in cited(step)], PAPER, plain_signs))
        assert quick_signs.consulted == plain_signs.consulted
        assert taken_as_positive(quick_signs) == taken_as_positive(plain_signs)
    for number, vector in enumerate(plain):
        top = quick.top(number)
        assert on_cells(quick.whole(number), cells) == on_cells(vector, cells)
        for (entry, terms), cell in product(zip(vector, top.t.classes, strict=True), cells):
            for unit, q in enumerate(entry.on(cell)):
                summands = (RING.from_dict({m: rows.on(cell)[unit]}) for m, rows in terms)
                assert q // N**top.degree == sum(summands, ZERO) / top.t.denominator


@pytest.mark.parametrize("seed", range(40))
def test_leading_terms_on_networks(seed):
    assert_leading_terms_agree(random_network(seed))


def test_leading_terms_on_networks_with_affine_tails():
    certified = 0
    for seed in range(20):
        with suppress(certify.NoClaim):
            assert_leading_terms_agree(random_network(seed, [*RELU_LIKE, "hardtanh", "id"]))
            certified += 1
    assert certified > 10


@pytest.mark.slow
@pytest.mark.parametrize("make", [random_sums, random_stream, random_expression])
@pytest.mark.parametrize("seed", range(8))
def test_leading_terms_on_other_shapes(make, seed):
    assert_leading_terms_agree(make(seed))


def test_a_flat_unit_does_not_need_the_linear_layers_below_it():
    assert_leading_terms_agree(flat_above_linear_layers())
    certificate = left_to_derive(certify.prove(flat_above_linear_layers()).data)
    proof = verify(encoded(certificate), "shortcuts").proof
    assert len(proof.body.steps) - 2 not in proof.vectors._wholes


@pytest.mark.parametrize("text", [network(), network("sgn", "bool"), workload("dense-24x2", 1)])
def test_a_stated_layer_is_rejected_as_by_the_rule(monkeypatch, text):
    certificate = json.loads(bytes(certify.prove(text)))
    layer = next(i for i, s in enumerate(certificate["expression"]["steps"]) if "bias" in s)
    variants = [
        certificate,
        changed(certificate, ("steps", layer, "W1+", 0, 1), "7"),
        changed(certificate, ("steps", layer, "adds"), []),
        certificate | {"lemmas": []},
    ]
    fast = list(map(outcome, variants))
    monkeypatch.setattr(shortcuts, "Vectors", lambda steps, _: ByRules(steps))
    slow = list(map(outcome, variants))
    for found in fast + slow:  # The shortcut names a coefficient only up to a factor.
        found.pop("expected" if found.get("code") == "sign" else "", None)
    assert fast == slow
    assert (fast[0]["verdict"], fast[1]["code"]) == ("verified", "vector")


def by_cell(values):
    labels = {value: label for label, value in enumerate(dict.fromkeys(values))}
    runs = [(cell, cell + 1, labels[value]) for cell, value in enumerate(values)]
    return ByCell(partitions.from_runs(runs), {label: value for value, label in labels.items()})


@pytest.mark.parametrize("seed", range(30))
def test_work_by_cases_equals_work_cell_by_cell(seed):
    rng = random.Random(seed)
    cells = range(rng.randint(1, 40))
    lists = [[rng.randrange(rng.randint(1, 4)) for _ in cells] for _ in range(3)]
    operands = list(map(by_cell, lists))

    joined = on_each_cell(lambda *values: values, *operands, everywhere(7))
    due = [(*values, 7) for values in zip(*lists, strict=True)]
    assert [joined.on(cell) for cell in cells] == due
    assert len(joined.values) == len(set(due))
    assert all(joined.first_cell(label) == due.index(x) for label, x in joined.values.items())

    sums = merged(on_each_cell(sum, joined))
    assert [sums.on(cell) for cell in cells] == list(map(sum, due))
    assert len(sums.values) == len(set(map(sum, due)))

    keys = [tuple(rng.sample(range(3), rng.randint(0, 3))) for _ in cells]
    found = look_up(by_cell(keys), operands.__getitem__)
    assert [found.on(c) for c in cells] == [[lists[key][c] for key in keys[c]] for c in cells]


@pytest.mark.parametrize("seed", range(30))
def test_signs_from_sets_of_bits(seed):
    rng = random.Random(seed)
    cells = rng.randint(1, 3 * seed + 1)
    known = {1: rng.getrandbits(cells), -1: rng.getrandbits(cells)}
    due = [1 if known[1] >> c & 1 else -1 if known[-1] >> c & 1 else 0 for c in range(cells)]
    signs = known_sign(known, cells, 1)
    assert [signs.on(cell) for cell in range(cells)] == due
    assert sorted(signs.values.values()) == sorted(set(due))


def test_a_flat_unit_above_a_wide_layer_on_many_cells_is_within_the_budget():
    """Without folding it is not: 1,024 units would be formed on each of 961 cells."""
    rng = random.Random(1)
    steps = {"neigh": [[1000, -1680 - 10 * k] for k in range(30)], "act": "bool"}
    own, neigh = ([rng.choices(range(-3, 4), k=30) for _ in range(1023)] for _ in range(2))
    wide = {"self": [[0] * 30, *own], "neigh": [neigh[0], *neigh], "act": "id"}
    cancelling = {"neigh": [[1, -1, *[0] * 1022]], "act": "sgn"}
    text = json.dumps({"inputs": ["P", "1 - P"], "layers": [steps, wide, cancelling]})
    verdict = certify.check(certify.prove(text), signs="exact")
    assert verdict.verdict == "verified"
