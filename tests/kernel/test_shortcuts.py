"""Each shortcut and each trick of the kernel, against the plain way."""

import json
import random

import pytest
from flint import fmpq

import certify
from certify.kernel import partitions, rules, shortcuts
from certify.kernel.by_cell import ByCell, everywhere, known_sign, look_up, on_each_cell
from certify.kernel.paper_family import HIGH, LOW, PAPER, ROW_PARAMETERS, mirrored
from certify.kernel.ring import ALPHA, RING, U1, U2, N
from certify.kernel.steps import Aggregate
from tests.kernel.forge import changed, outcome
from tests.mutation.bases import network
from tests.samples import workload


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


def test_each_row_of_d_is_affine_in_its_parameter():
    for row, parameter in zip(PAPER.quotient, ROW_PARAMETERS, strict=True):
        allowed = {(0, 0, 0, 0), (1, 0, 0, 0), (N * RING.gen(parameter)).monomial(0)}
        assert {monomial for count in row for monomial in count.monoms()} <= allowed


NETWORKS = [network(), network("sgn", "bool")]
NETWORKS += [workload(name, seed) for name in ("dense-12x3", "dense-24x2") for seed in range(3)]


def test_the_layer_shortcut_equals_the_general_path(monkeypatch):
    shortcut, taken, cells = shortcuts.saturated_layer, [], 0

    def counted(*arguments):
        taken.append(result := shortcut(*arguments))
        return result

    for text in NETWORKS:
        certificate = json.loads(bytes(certify.prove(text)))
        cells += len(certificate["cells"])
        layer = next(i for i, s in enumerate(certificate["expression"]["steps"]) if "bias" in s)
        variants = [
            certificate,
            changed(certificate, ("steps", layer, "W1+", 0, 1), "7"),
            changed(certificate, ("steps", layer, "adds"), []),
            certificate | {"lemmas": []},
        ]
        monkeypatch.setattr(shortcuts, "saturated_layer", counted)
        fast = list(map(outcome, variants))
        monkeypatch.setattr(shortcuts, "saturated_layer", lambda *arguments: None)
        slow = list(map(outcome, variants))
        for found in fast + slow:  # The shortcut names a coefficient only up to a factor.
            found.pop("expected" if found.get("code") == "sign" else "", None)
        assert fast == slow
        assert (fast[0]["verdict"], fast[1]["code"]) == ("verified", "vector")
    assert cells > 2 * len(NETWORKS) and any(taken) and not all(taken)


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
