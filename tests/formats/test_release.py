"""Files that release 0.1.0 wrote. Every later release must open them, so nothing rewrites them."""

import json
import re
from hashlib import sha256
from pathlib import Path

import pytest

import certify

HERE = Path(__file__).parent
DIGESTS = json.loads((HERE / "v1.digests.json").read_bytes())
DATASET = HERE / "v1-dataset"


def test_the_stored_files_are_those_of_the_release():
    stored = {path.name: sha256(path.read_bytes()).hexdigest() for path in HERE.glob("v1/*")}
    assert stored == {name: digests["bytes"] for name, digests in DIGESTS.items()}


@pytest.mark.parametrize(
    "pattern",
    [
        *(f'"kind": "{kind}"' for kind in ("locality", "refutation", "separation")),
        *(f'"op": "{op}"' for op in ("one", "P", "linear", "agg", "total", "act", "layer")),
        *(f'"rule": "{rule}"' for rule in ("split", "product", "sum")),
        '"times": 9',
        r'"total": \["',
        '"literal": true',
        r'"auxiliary": \["',
        r'"identity": \[',
        '"point": null',
        '"pair": null',
    ],
)
def test_every_kind_and_rule_is_stored(pattern):
    assert any(re.search(pattern, path.read_text("utf-8")) for path in HERE.glob("v1/*"))


@pytest.mark.parametrize("name", DIGESTS)
def test_a_certificate_verifies_with_its_digests(name):
    verdict = certify.check(HERE / "v1" / name, kind=name.split(".")[1])
    assert verdict, str(verdict)
    assert verdict.digest == DIGESTS[name]["certificate"]
    assert verdict.facts["expression_digest"] == DIGESTS[name]["expression"]


@pytest.mark.parametrize("name", DIGESTS)
def test_a_certificate_is_explained_in_every_form(name, tmp_path):
    outputs = [tmp_path / f"proof.{suffix}" for suffix in ("txt", "html", "tex")]
    certify.explain(HERE / "v1" / name, *outputs, signs="exact")
    for output in outputs:
        assert DIGESTS[name]["certificate"][:12] in output.read_text("utf-8")


@pytest.mark.torch
@pytest.mark.parametrize("split", ["train", "test", "hard", "failures"])
def test_a_data_set_opens_as_quotients(split):
    pytest.importorskip("torch_geometric")
    stored = list(map(json.loads, (DATASET / f"{split}.jsonl").read_bytes().splitlines()))
    quotients = certify.load_split(DATASET, split, quotient=True)
    assert stored
    assert [data.y.tolist() for data in quotients] == [row["labels"] for row in stored]


@pytest.mark.torch
def test_a_data_set_opens_as_graphs():
    pytest.importorskip("torch_geometric")
    stored = list(map(json.loads, (DATASET / "train.jsonl").read_bytes().splitlines()))
    graphs = certify.load_split(DATASET, "train")
    assert [data.num_nodes for data in graphs] == [10 * int(row["n"]) for row in stored]
    labels_on_o = [set(data.y[data.mask].tolist()) for data in graphs]
    assert labels_on_o == [{row["label"]} for row in stored]
