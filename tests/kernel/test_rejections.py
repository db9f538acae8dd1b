"""Each mistake gets its own verdict, code and place."""

import pytest

import certify
from certify.kernel.core import budget, reader
from tests.kernel import forge
from tests.kernel.forge import edit, encoded, nested, outcome
from tests.kernel.misreadings import LONG
from tests.kernel.mistakes import MISTAKES


@pytest.mark.parametrize("name", ["ONE", "WALL", "LITERAL", "EMPTY_CELL", "LAYERS", "ALL_RULES"])
def test_the_unspoiled_certificates_verify(name):
    assert outcome(getattr(forge, name)) == {"verdict": "verified"}


@pytest.mark.parametrize("way", ["plain", "shortcuts"])
@pytest.mark.parametrize("name", MISTAKES)
def test_a_mistake_is_found_where_it_is(name, way):
    certificate, due = MISTAKES[name]
    found = outcome(certificate, way=way)
    assert {key: found.get(key) for key in due} == due


@pytest.mark.parametrize("limit", ["FILE_BYTES", "STEPS"])
def test_limits_too_high_to_reach_in_a_test(monkeypatch, limit):
    size = len(encoded(forge.WALL)) if limit == "FILE_BYTES" else 5
    monkeypatch.setattr(reader, limit, size)
    assert outcome(forge.WALL)["verdict"] == "verified"
    monkeypatch.setattr(reader, limit, size - 1)
    assert outcome(forge.WALL)["code"] == "limit"


def test_a_literal_certificate_splits_on_signs_that_no_step_consults():
    # On O the argument is 4N²α² + 10Nα - 6N + ...: only the lower coefficient changes sign.
    text = "o = trrelu(3 - agg(P))\nbool(agg(agg(o)) + 5*agg(o) - 3/4*total(1 - o))"
    whole = certify.prove(text, literal=True).data
    merged = certify.prove(text).data
    assert len(whole["cells"]) > len(merged["cells"]) == 1
    steps = [a | {"adds": b["adds"]} for a, b in zip(merged["steps"], whole["steps"], strict=True)]
    point = whole["cells"][0]["point"]
    forged = whole | {"cells": [{"signs": [], "point": point}], "steps": steps}
    assert outcome(forged | {"literal": False})["verdict"] == "verified"
    assert outcome(forged) == {"verdict": "rejected", "code": "literal", "expected": 1, "found": 0}


def test_on_an_empty_cell_the_coefficient_counts_as_positive():
    flipped = edit(forge.EMPTY_CELL, "steps.4.W1+", [["0-2", "0"], ["3-4", "1"]])
    found = outcome(flipped)
    assert (found["code"], found["cell"], found["expected"]) == ("vector", 1, "1")


def test_a_coefficient_of_5000_digits_end_to_end(cli, tmp_path):
    file, source = tmp_path / "c.json", f"trrelu(agg(2*P - 13/10)) + {LONG}*agg(1)"
    assert cli("prove", "-e", source, "-o", file).status == 0
    assert cli("check", file, "--signs", "z3", "--against", "-e", source).status == 0
    file.write_text(file.read_text().replace(LONG, LONG[:-1] + "8", 1))
    text, record = cli("check", file), cli("check", file, "--json").records[0]
    assert text.status == 1 and len(text.out) < 2000
    assert record["code"] == "vector" and len(record["expected"]) > 5000


def test_remarks_change_neither_the_verdict_nor_the_digest(cli, tmp_path):
    odd = {"names": {"0": "\ud800\x1b[2J", "9": 1}, "notes": ["\udfff\nverified"], "x": 1e300}
    files = [encoded(forge.ONE), nested(100), encoded(forge.ONE | {"remarks": odd})]
    for number, data in enumerate(files):
        (tmp_path / f"{number}.json").write_bytes(data)
    text, records = cli("check", tmp_path), cli("check", tmp_path, "--json").records
    assert text.status == 0 and "\x1b" not in text.out and "\nverified" not in text.out
    assert len(records) == 3 and len({record["digest"] for record in records}) == 1


def test_a_spent_budget_is_no_verdict(monkeypatch):
    monkeypatch.setattr(budget, "BASE", 0)
    monkeypatch.setattr(budget, "PER_BYTE", 10)
    found = outcome(forge.WALL)
    assert (found["verdict"], found["code"]) == ("undecided", "budget")
