"""The splits of small graphs of any shape."""

import json

import numpy as np
import pytest

import certify
from certify.language.to_json import statement
from tests import plain
from tests.samples import GALLERY

FEW = {"train": 4, "test": 2, "pairs": 1, "graphs_up_to": 0}
SPLITS = ("small_train", "small_test")


def graphs_in(folder, split):
    """Each graph's features, edges and labels, and its judged node."""
    with np.load(folder / f"{split}.npz") as file:
        x, edges, y, mask, batch = (file[k] for k in ("x", "edge_index", "y", "mask", "batch"))
    for part in range(batch.max() + 1):
        nodes = np.flatnonzero(batch == part)
        own = edges[:, (batch[edges[0]] == part) & (edges[0] < edges[1])] - nodes[0]
        [judged] = np.flatnonzero(mask[nodes])
        yield x[nodes].T.astype(int).tolist(), own.T.tolist(), y[nodes].tolist(), judged


@pytest.mark.parametrize(
    "target", [GALLERY / "estar.mpl", "agg(P2) > P1 + 1", "total(P) > 2*agg(1)"], ids=str
)
def test_they_are_balanced_distinct_exactly_labelled_and_next_to_the_threshold(tmp_path, target):
    manifest = certify.dataset(tmp_path, target=target, small=20, **FEW)
    assert manifest["small"] == dict.fromkeys(SPLITS, 20)
    query = statement(certify.parse(manifest["target"]))
    graphs = [graph for split in SPLITS for graph in graphs_in(tmp_path, split)]
    assert len({str(graph[:2]) for graph in graphs}) == 40
    assert [labels[judged] for *_, labels, judged in graphs] == [0, 1] * 20
    for (first, *more), edges, labels, judged in graphs:
        values = plain.on_graph(query, first, edges, *more)
        assert labels == [value > 0 for value in values]
        assert abs(values[judged]) == min(abs(v) for v in values if (v > 0) == labels[judged])


def test_they_change_no_other_split(tmp_path):
    for name, small in (("with", 10), ("without", 0)):
        certify.dataset(tmp_path / name, small=small, **FEW)
    for file in (tmp_path / "without").glob("*.jsonl"):
        assert file.read_bytes() == (tmp_path / "with" / file.name).read_bytes()
    assert not list((tmp_path / "without").glob("*.npz"))


@pytest.mark.slow
def test_a_network_that_is_right_on_the_family_alone_fails_them(tmp_path):
    network = "agg(relu(agg(P) - agg(1)/2)) - agg(1)/2 + 8/3"
    wrong = certify.dataset(tmp_path, model=network, graphs_up_to=0)["model"]["wrong"]
    assert (wrong["train"], wrong["test"], wrong["hard"]) == (0, 0, 0)
    assert min(wrong["small_train"], wrong["small_test"]) > 40


def test_a_target_without_a_family_gets_only_them(tmp_path, cli):
    outcome = cli("dataset", "-o", tmp_path, "--target", "-e", "agg(P) >= 2", "--small", 4)
    assert "small_test: 4 instances" in outcome.out
    assert json.loads((tmp_path / "dataset.json").read_text())["splits"] == {}


def test_a_target_that_rejects_nothing_gets_no_data_set(tmp_path):
    with pytest.raises(certify.NoClaim):
        certify.dataset(tmp_path / "data", target="agg(P) + 1", small=4)
    assert not list(tmp_path.iterdir())


@pytest.mark.torch
def test_they_load_as_graphs_and_as_quotients(tmp_path):
    certify.dataset(tmp_path, small=6, **FEW)
    estar = certify.to_torch(GALLERY / "estar.mpl")
    graphs = certify.load_split(tmp_path, "small_test", quotient=True)
    assert [data.y[data.mask].tolist() for data in graphs] == [[0], [1]] * 3
    for data in graphs:
        assert (estar(data.x, data.edge_index)[:, 0] > 0).tolist() == data.y.bool().tolist()
        assert data.edge_weight.sum() == data.num_edges
