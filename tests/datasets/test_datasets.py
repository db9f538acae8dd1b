import json
from fractions import Fraction

import numpy as np
import pytest

import certify
from certify.datasets.read import read_split
from certify.language.to_json import statement
from tests import plain
from tests.samples import GALLERY

SMALL = (
    "--train",
    20,
    "--test",
    6,
    "--pairs",
    3,
    "--small",
    10,
    "--train-n",
    "7:20",
    "--test-n",
    "21:30",
)
HALF = {"train": 4, "test": 2, "hard": 2, "small_train": 3, "small_test": 3}
ESTAR = statement(certify.load(GALLERY / "estar.mpl"))


def records(folder, split):
    return [json.loads(line) for line in (folder / f"{split}.jsonl").read_text().splitlines()]


def files(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def margin(record):
    u1, u2, alpha = map(Fraction, record["theta"])
    return 2 * int(record["n"]) * (u1 + u2 - alpha)


def test_splits_are_balanced_at_each_n_disjoint_and_exactly_labelled(tmp_path):
    certify.dataset(tmp_path, test_n=(1000, 10**30), graphs_up_to=0)
    seen = set()
    for split, count, low, high in (("train", 200, 10, 40), ("test", 40, 1000, 10**30)):
        rows = records(tmp_path, split)
        assert len(rows) == count
        accepted, rejected = (sorted(r["n"] for r in rows if r["label"] == y) for y in (1, 0))
        assert accepted == rejected
        for row in rows:
            assert low <= int(row["n"]) <= high
            assert (Fraction(row["value"]), row["label"]) == (margin(row), margin(row) > 0)
            seen.add((row["n"], row["theta"][2], *sorted(row["theta"][:2])))
    assert len(seen) == 240
    hard = records(tmp_path, "hard")
    assert len(hard) == 40
    for minus, plus in zip(hard[::2], hard[1::2], strict=True):
        assert (minus["n"], minus["theta"][1:]) == (plus["n"], plus["theta"][1:])
        assert -2 <= margin(minus) < 0 < margin(plus) <= 2
        assert (minus["label"], plus["label"], minus["pair"]) == (0, 1, plus["pair"])


def test_graphs_carry_the_labels_of_plain_evaluation_and_match_their_quotient(cli, tmp_path):
    assert cli("dataset", "-o", tmp_path, *SMALL).status == 0
    for row in records(tmp_path, "train")[:4]:
        with np.load(tmp_path / row["graph"]) as arrays:
            x, edge_index, y, mask = (arrays[k] for k in ("x", "edge_index", "y", "mask"))
        values = plain.on_graph(ESTAR, x[:, 0].astype(int).tolist(), edge_index.T.tolist())
        assert y.tolist() == [value > 0 for value in values]
        size = 2 * int(row["n"])
        assert y[mask].tolist() == [row["label"]] * size
        counts = np.zeros((5, 5), int)
        np.add.at(counts, tuple(edge_index // size), 1)
        assert (counts // size).astype(str).tolist() == row["neighbours"]


def test_the_seed_fixes_every_byte_and_a_model_only_adds(cli, tmp_path):
    model = GALLERY / "estar-clamped.mpl"
    for name, more in (("a", ()), ("b", ()), ("c", ("--seed", 1)), ("d", ("--model", model))):
        assert cli("dataset", "-o", tmp_path / name, *SMALL, *more).status == 0
    a, b, c, d = (files(tmp_path / name) for name in "abcd")
    assert a == b != c
    assert {str(path) for path in d if a.get(path) != d[path]} == {"dataset.json", "failures.jsonl"}
    failures = records(tmp_path / "d", "failures")
    assert failures
    for row in failures:
        value = plain.on_family(statement(certify.load(model)), row["theta"], row["n"])[0]
        assert (str(value), row["graph"]) == (row["model"], None)
        assert (value > 0) != (margin(row) > 0)


@pytest.mark.slow
def test_a_model_s_errors_are_counted_and_estar_has_none(tmp_path):
    options = {"train": 8, "test": 4, "pairs": 2, "small": 6, "graphs_up_to": 0}
    never = certify.dataset(tmp_path / "a", model="-1", **options)
    assert never["model"]["wrong"] == HALF
    right = certify.dataset(tmp_path / "b", model=GALLERY / "estar.mpl", **options)
    assert right["splits"]["failures"] == 0


def test_another_target_gives_the_labels(tmp_path):
    target = GALLERY / "weighted.mpl"
    certify.dataset(tmp_path, train=10, test=4, pairs=2, graphs_up_to=0, target=target)
    rows = [row for split in ("train", "test", "hard") for row in records(tmp_path, split)]
    query = statement(certify.load(target))
    truth = [plain.on_family(query, row["theta"], row["n"])[0] > 0 for row in rows]
    assert [row["label"] for row in rows] == truth == [False, True] * 9


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("--train", 3), "even"),
        (("--small", 3), "even"),
        (("--small", 10**6), "past the limit"),
        (("--pairs", -1), "negative"),
        (("--train-n", "8:9"), "found only 0"),
        (("--train-n", "10:11"), "widen the range"),
        (("--test-n", "40:10"), "range of N"),
        (("--test-n", "1.5:9"), "whole numbers"),
        (("--test-n", "1e5000"), "past the limit"),
        (("--train", 10**9), "past the limit"),
        (("--test-n", "1e5", "--graphs-up-to", 10**5), "past the limit"),
    ],
)
def test_a_request_that_cannot_be_met_writes_nothing(cli, tmp_path, words, message):
    outcome = cli("dataset", "-o", tmp_path / "out", *words)
    assert (outcome.status, list(tmp_path.iterdir())) == (2, [])
    assert message in outcome.err


def test_a_folder_in_use_is_left_alone(cli, tmp_path):
    (tmp_path / "train.jsonl").write_text("mine")
    assert "not empty" in cli("dataset", "-o", tmp_path).err
    assert cli("dataset", "-o", tmp_path / "train.jsonl").status == 2
    assert list(files(tmp_path).values()) == [b"mine"]


@pytest.mark.torch
def test_pyg_gives_the_same_on_graphs_and_on_quotients(tmp_path):
    from tests.zoo import gnn, pyg, torch

    certify.dataset(tmp_path, train=6, test=2, pairs=0, test_n=(10**9, 10**9))
    conv, estar = gnn.GraphConv(1, 1).double(), certify.to_torch(GALLERY / "estar.mpl")
    graphs, quotients = (
        pyg.data.Batch.from_data_list(
            certify.load_split(tmp_path, "train", quotient=quotient, dtype=torch.float64)
        )
        for quotient in (False, True)
    )
    assert torch.equal(estar(graphs.x, graphs.edge_index)[:, 0] > 0, graphs.y == 1)
    firsts = (graphs.ptr[:-1, None] + 2 * graphs.n[:, None] * torch.arange(5)).flatten()
    on_classes = conv(quotients.x, quotients.edge_index, quotients.edge_weight)
    assert torch.allclose(conv(graphs.x, graphs.edge_index)[firsts], on_classes)
    gin = gnn.GIN(1, 2, 1).double()  # As the manual says, it drops the weights.
    weighted = gin(quotients.x, quotients.edge_index, quotients.edge_weight)
    assert torch.equal(weighted, gin(quotients.x, quotients.edge_index))
    assert torch.equal(graphs.y[firsts], quotients.y)
    assert torch.equal(graphs.mask[firsts], quotients.mask)
    for split, quotient, message in (
        ("test", False, "quotient=True"),
        ("test", True, "exactly"),
        ("valid", True, "no split"),
    ):
        with pytest.raises(certify.InputError, match=message):
            certify.load_split(tmp_path, split, quotient=quotient)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["estar-swapped.mpl", "imbalance.mpl", "two-features.mpl"])
def test_a_query_gets_real_graphs_of_its_own_family(tmp_path, name):
    sizes = {"train_n": (3, 6), "test_n": (7, 9)}
    certify.dataset(tmp_path, train=4, test=2, pairs=1, target=GALLERY / name, model="-1", **sizes)
    query = statement(certify.load(GALLERY / name))
    family, examples = read_split(tmp_path, "train")
    assert [example.labels[family.judged] for example in examples] == [0, 1] * 2
    assert records(tmp_path, "failures")
    for example in examples[:2]:
        with np.load(example.file) as arrays:
            x, edge_index, y, mask = (arrays[k] for k in ("x", "edge_index", "y", "mask"))
        first, *more = x.T.astype(int).tolist()
        edges = [(a, b) for a, b in edge_index.T.tolist() if a < b]
        assert y.tolist() == [value > 0 for value in plain.on_graph(query, first, edges, *more)]
        assert set(y[mask]) == {example.labels[family.judged]}


def test_a_smooth_model_s_errors_are_enclosed(tmp_path):
    options = {"train": 8, "test": 4, "pairs": 2, "small": 6, "graphs_up_to": 0}
    always = certify.dataset(tmp_path, model="agg(sigmoid(agg(P))) + 1", **options)
    assert always["model"]["wrong"] == HALF
    assert {row["label"] for row in records(tmp_path, "failures")} == {0}


def test_a_damaged_record_is_named(tmp_path):
    certify.dataset(tmp_path, train=2, test=0, pairs=0, graphs_up_to=0)
    (tmp_path / "train.jsonl").write_text('{"n": 7}')
    with pytest.raises(certify.InputError, match="damaged"):
        read_split(tmp_path, "train")


@pytest.mark.slow
def test_the_default_range_grows_for_a_target_that_accepts_few_small_graphs(tmp_path):
    target = "agg(relu(agg(P) - agg(1 - P))) - agg(1)"
    certify.dataset(tmp_path, test=0, pairs=0, graphs_up_to=0, target=target)
    sizes = [int(row["n"]) for row in records(tmp_path, "train")]
    assert (len(sizes), 40 < max(sizes) <= 80) == (200, True)
