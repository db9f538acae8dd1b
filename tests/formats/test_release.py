"""Files that the releases wrote. Every later release must open them, so nothing rewrites them.

Those named v1 are from 0.1.0, and those named v2 from 0.2.0.
"""

import json
import re
from fractions import Fraction
from hashlib import sha256
from pathlib import Path

import pytest

import certify

HERE = Path(__file__).parent
DIGESTS = {
    f"{version}/{name}": digests
    for version in ("v1", "v2")
    for name, digests in json.loads((HERE / f"{version}.digests.json").read_bytes()).items()
}
OTHER_FILES = json.loads((HERE / "others.digests.json").read_bytes())
EXACT_KINDS = ("locality", "refutation", "separation", "equivalence", "indistinguishable")
SPLITS = ("train", "test", "hard", "failures")


def each(key, *values):
    return [f'"{key}": "{value}"' for value in values]


IN_VERSION_1 = [
    *each("kind", "locality", "refutation", "separation"),
    *each("op", "one", "P", "linear", "agg", "total", "act", "layer"),
    *each("rule", "split", "product", "sum"),
    '"times": 9',
    r'"total": \["',
    '"literal": true',
    r'"auxiliary": \["',
    r'"identity": \[',
    '"point": null',
    '"pair": null',
]
IN_VERSION_2 = [
    *each("kind", *EXACT_KINDS, "ball-refutation"),
    *each("rule", "arithmetic", "sum", "lemma", "feature", "integer", "pieces", "combine"),
    *each("rule", "odd", "small"),
    *each("over", "agg", "total"),
    '"window": [0-9]',
    '"index": 2',
    '"branches"',
    '"node": [0-9]',
    '"smooth"',
    '"factor"',
    '"layers": 1',
    r'\{"step": [0-9]+, "adds": \[[^]]*\], "local": true\}',
]


def records(dataset, split):
    return list(map(json.loads, (HERE / dataset / f"{split}.jsonl").read_bytes().splitlines()))


def test_the_stored_files_are_those_of_the_releases():
    found = (path for path in HERE.glob("v*/**/*") if path.is_file())
    stored = {
        path.relative_to(HERE).as_posix(): sha256(path.read_bytes()).hexdigest() for path in found
    }
    assert stored == {name: digests["bytes"] for name, digests in DIGESTS.items()} | OTHER_FILES


@pytest.mark.parametrize(("version", "patterns"), [("v1", IN_VERSION_1), ("v2", IN_VERSION_2)])
def test_every_kind_and_rule_is_stored(version, patterns):
    text = "".join(path.read_text("utf-8") for path in (HERE / version).iterdir())
    assert [pattern for pattern in patterns if not re.search(pattern, text)] == []


@pytest.mark.parametrize("name", DIGESTS)
def test_a_certificate_verifies_with_its_digests(name):
    verdict = certify.check(HERE / name, kind=name.split(".")[1])
    assert verdict, str(verdict)
    assert verdict.digest == DIGESTS[name]["certificate"]
    assert verdict.facts.get("expression_digest") == DIGESTS[name]["expression"]


@pytest.mark.slow
@pytest.mark.parametrize("name", DIGESTS)
def test_a_certificate_is_explained_in_every_form(name, tmp_path):
    outputs = [tmp_path / f"proof.{suffix}" for suffix in ("txt", "html", "tex")]
    certify.explain(HERE / name, *outputs, signs="exact")
    for output in outputs:
        assert DIGESTS[name]["certificate"][:12] in output.read_text("utf-8")


@pytest.mark.lean
@pytest.mark.parametrize("kind", EXACT_KINDS)
def test_a_written_theorem_compiles(cli, kind):
    outcome = cli("lean", HERE / "v2-lean" / f"{kind}.lean")
    assert outcome.status == 0, outcome.out + outcome.err


def test_a_trained_network_keeps_its_values():
    network = HERE / "v2-trained" / "network.json"
    assert certify.eval(network, "2/7,3/10,3/5", 70)["O"] == Fraction(-4, 3)
    assert certify.eval(network, "3/10,3/10,4/7", 70)["O"] == Fraction(5, 3)


@pytest.mark.parametrize("dataset", ["v1-dataset", "v2-dataset"])
def test_a_data_set_opens_for_training(dataset):
    trained = certify.train(HERE / dataset, restarts=1)
    for split in ("train", "test", "hard"):
        assert trained.accuracy[split].total == len(records(dataset, split))


@pytest.mark.torch
@pytest.mark.parametrize("dataset", ["v1-dataset", "v2-dataset"])
@pytest.mark.parametrize("split", SPLITS)
def test_a_data_set_opens_as_quotients(dataset, split):
    stored = records(dataset, split)
    quotients = certify.load_split(HERE / dataset, split, quotient=True)
    assert stored
    assert [data.y.tolist() for data in quotients] == [row["labels"] for row in stored]


@pytest.mark.torch
@pytest.mark.parametrize("dataset", ["v1-dataset", "v2-dataset"])
def test_a_data_set_opens_as_graphs(dataset):
    stored = records(dataset, "train")
    graphs = certify.load_split(HERE / dataset, "train")
    sizes = [row.get("sizes", [2 * int(row["n"])] * 5) for row in stored]
    assert [data.num_nodes for data in graphs] == [sum(map(int, row)) for row in sizes]
    judged_labels = [set(data.y[data.mask].tolist()) for data in graphs]
    assert judged_labels == [{row["label"]} for row in stored]
