"""Families from plans: the kernel's conditions hold, and the commands work on them."""

import json
import random
from collections import Counter

import pytest
from flint import fmpz
from verdicts import COUNTS

import certify
from certify.datasets.read import read_split
from certify.families.family import Instance
from certify.families.stated import family_from_json, family_to_json
from certify.generate.separation.plans import Planner, family_of
from certify.kernel.families import read_family
from tests.mutation.truth import falsehoods
from tests.queries import HARD

TARGETS = [
    "an inequation whose t must shift",
    "a band",
    "two hops",
    "no features",
    "equal tracks cancel",
]


def random_family(seed):
    planner = Planner([1], 1, total=seed % 2 == 0)
    planner.rng.seed(seed)
    plan = planner.fresh()
    for _ in range(seed % 9):
        plan = planner.changed(plan)
    return family_of(plan)


@pytest.mark.parametrize("seed", range(27))
def test_every_plan_gives_a_family_that_the_kernel_accepts(seed):
    family = random_family(seed)
    description = family_to_json(family)
    assert read_family(description).total == family.total
    assert family_to_json(family_from_json(description)) == description
    first, second = ([x for x, role in enumerate(family.roles) if role.track == i] for i in (1, 2))
    assert all([row[x] for x in first] == [row[x] for x in second] for row in family.features)
    assert family.has_graph(Instance(*(fmpz(x * 10**9) for x in (10, 1, 9, 1))))


@pytest.mark.slow
@pytest.mark.parametrize("name", ["two hops", "no features", "some node"])
def test_the_graph_has_the_quotient(name):
    family = certify.family_of(certify.separate(COUNTS + HARD[name][1]))
    graph = certify.graph("1/2,1/2,1/2", 2, family=family)
    rows = family.neighbours(family.instance("1/2,1/2,1/2", 2))
    for node, own in graph.nodes(data="class"):
        counts = Counter(graph.nodes[other]["class"] for other in graph[node])
        assert [counts[x] for x in family.classes] == rows[family.classes.index(own)]
    with pytest.raises(certify.InputError, match="no graph"):
        certify.graph("3/2,1/2,1/2", 2, family=family)


@pytest.mark.slow
@pytest.mark.parametrize("name", TARGETS)
def test_a_clamped_target_is_refuted_with_a_pair(name):
    target = COUNTS + HARD[name][1]
    rival = "f(x) = 0 if x < 0, x if x < 10^6, 10^6 otherwise\n" + target.replace("relu(", "f(")
    rival = rival.replace("|agg(f(d + 1)) - agg(1)| <= 5", "-5 <= agg(f(d + 1)) - agg(1) <= 5")
    certificate = certify.refute(rival, target=target)
    assert certify.check(certificate, against=rival, target=target) and certificate.data["pair"]
    assert falsehoods(json.loads(bytes(certificate)), random.Random(0)) == []


@pytest.mark.slow
@pytest.mark.parametrize("name", TARGETS)
def test_a_data_set_has_balanced_and_true_labels(name, tmp_path):
    target = COUNTS + HARD[name][1]
    certify.dataset(tmp_path / "d", target=target, train=8, test=4, pairs=2, small=4)
    for split in "train", "hard":
        family, examples = read_split(tmp_path / "d", split)
        for number, (graph, labels, _) in enumerate(examples):
            values = certify.eval(target, graph.theta, graph.n, family=family)
            assert labels == [value > 0 for value in values.values()]
            assert labels[family.judged] == number % 2
