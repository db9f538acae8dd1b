"""Small files that ask for much work end as undecided, and a check leaves nothing behind."""

import gc
from concurrent.futures import ThreadPoolExecutor

import pytest

import certify
from certify.kernel.core import budget
from certify.kernel.induction.partitions import Partition
from tests.kernel.forge import WALL, outcome
from tests.kernel.hostile import HOSTILE
from tests.samples import workload


@pytest.fixture
def small_budget(monkeypatch):
    """A sixteenth of the real one."""
    monkeypatch.setattr(budget, "BASE", budget.BASE // 16)
    monkeypatch.setattr(budget, "PER_BYTE", budget.PER_BYTE // 16)


@pytest.mark.slow
@pytest.mark.parametrize("way", ["plain", "shortcuts"])
@pytest.mark.parametrize("make", HOSTILE, ids=lambda make: make.__name__)
def test_a_hostile_file_is_stopped(small_budget, make, way):
    found = outcome(make(), way=way)
    assert (found["verdict"], found["code"]) == ("undecided", "budget")


@pytest.mark.slow
@pytest.mark.parametrize("name", ["stairs-32", "tower-10", "fan-8", "chain-40", "dense-64x4"])
def test_honest_files_need_a_small_part_of_the_budget(small_budget, name):
    assert outcome(bytes(certify.prove(workload(name)))) == {"verdict": "verified"}


def test_long_runs_of_aggregation_one_after_another():
    text = "agg(" * 60 + "P + " + "agg(" * 60 + "P" + ")" * 120
    assert outcome(bytes(certify.prove(text))) == {"verdict": "verified"}


def test_threads_share_neither_budget_nor_results(small_budget):
    files = [WALL, HOSTILE[1](), bytes(certify.prove(workload("fan-3"))), WALL | {"cells": []}] * 4
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(outcome, files, ["auto"] * len(files)))
    assert [x["verdict"] for x in found] == ["verified", "undecided", "verified", "rejected"] * 4


def test_nothing_of_a_certificate_outlives_its_check():
    def alive():
        gc.collect()
        return sum(type(x) is Partition for x in gc.get_objects())

    data, before = bytes(certify.prove(workload("stairs-5"))), alive()
    assert outcome(data)["verdict"] == "verified"
    assert alive() == before
