"""The two commands as users run them."""

import json
import subprocess
import sys
from fractions import Fraction

import pytest

import certify
from tests.kernel.forge import edit
from tests.kernel.stated import WITNESS
from tests.samples import GALLERY, ROOT, random_expression, workload

TRUNCATED = GALLERY / "estar-truncated.mpl"


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_refute_prints_the_enclosure_of_a_smooth_expression(cli):
    shown = """\
wrote tanh.json, not yet checked
query: z = 2*agg(P) - agg(1) + 1; \
h1 = agg(100*tanh(1/100*((1/sqrt(50))*softplus((sqrt(50)*z))))); h1 - agg(1) + 7/2
graph, misclassified on O:
  at N = 31, θ = (10/31, 10/31, 39/62) it is in [-0.024935956, -0.024935954] and E⋆ is 1
  every smaller graph of the family is classified correctly on O
"""
    assert cli("refute", GALLERY / "estar-tanh.mpl", "-o", "tanh.json") == (0, shown, "")
    assert cli("check", "tanh.json").status == 0


def test_separate_prints_the_wall_the_box_and_the_values(cli):
    shown = """\
wrote estar.json, not yet checked
query: z = 2*agg(P) - agg(1) + 1; agg(relu(z)) - agg(1) + 4
wall: g = u1 + u2 - alpha
box: 4/15 ≤ u1 ≤ 5/16, 4/15 ≤ u2 ≤ 6/19, 6/11 ≤ α ≤ 5/8
on O, for large N:
  where g > 0 it accepts, with the value 2*N*u1 + 2*N*u2 - 2*N*alpha
  where g < 0 it rejects, with the value 2*N*u1 + 2*N*u2 - 2*N*alpha
"""
    assert cli("separate", GALLERY / "estar.mpl", "-o", "estar.json") == (0, shown, "")
    assert cli("check", "estar.json").status == 0


def test_refute_as_json(cli):
    (record,) = cli("refute", TRUNCATED, "-o", "c.json", "--json").records
    assert record["graph"].items() >= {"n": "10", "least": True}.items()
    assert record["graph"]["theta"] == ["3/10", "3/10", "11/20"]
    pair = record["pair"]
    minus, plus = (certify.eval(TRUNCATED, pair[end], pair["n"])["O"] for end in ("minus", "plus"))
    assert str(minus) == str(plus) == pair["value"]
    (record,) = cli("refute", GALLERY / "weighted.mpl", "-o", "c.json", "--json").records
    assert record["pair"] is None


def test_separate_as_json(cli):
    (record,) = cli("separate", GALLERY / "estar.mpl", "-o", "c.json", "--json").records
    assert record["wall"] == "u1 + u2 - alpha"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "name", "said"),
    [
        ("refute", "estar", "searched on class O"),
        ("separate", "relu-but-local", "no certificate found"),
        ("separate", "estar-truncated", "expressible"),
    ],
)
def test_no_claim_exits_3_and_writes_nothing(command, name, said, cli, tmp_path):
    outcome = cli(command, GALLERY / f"{name}.mpl", "-o", "c.json")
    assert outcome.status == 3
    assert said in outcome.err
    assert list(tmp_path.iterdir()) == []


def test_a_target(cli):
    target = GALLERY / "irrational-wall.mpl"
    assert cli("refute", TRUNCATED, "--target", target, "-o", "c.json").status == 0
    assert cli("check", "c.json", "--target", target, "--against", TRUNCATED).status == 0
    assert cli("check", "c.json", "--target", GALLERY / "estar.mpl").status == 1
    assert cli("refute", "-e", "P", "--target", "-e", "agg(P)", "-o", "c.json").status == 0


def test_the_written_graphs_replay_node_by_node(cli, tmp_path):
    files = {"graph": "g.graphml", "minus": "minus.npz", "plus": "plus.edgelist"}
    options = ["--write-graph", files["graph"], "--write-pair", files["minus"], files["plus"]]
    assert cli("refute", TRUNCATED, "-o", "c.json", *options).status == 0
    data = json.loads((tmp_path / "c.json").read_text())
    for name, witness in {"graph": data["graph"], **data["pair"]}.items():
        for source, key in ((TRUNCATED, "value"), (GALLERY / "estar.mpl", "target")):
            (record,) = cli("eval", source, "--graph", files[name], "--json").records
            assert len(record["values"]) == 10 * int(witness["n"])
            assert record["values"]["0"] == witness[key]


def test_a_graph_that_is_too_large_leaves_the_certificate(cli, tmp_path):
    text = "agg(clamp(2*agg(P) - agg(1) + 1, 0, 1e9)) - agg(1) + 4"
    outcome = cli("refute", "-e", text, "-o", "c.json", "--write-graph", "g.npz")
    assert outcome.status == 2
    assert "the certificate is written" in outcome.err
    assert [path.name for path in tmp_path.iterdir()] == ["c.json"]


@pytest.mark.parametrize(
    "options",
    [
        ["-o", "target.txt"],
        ["-o", "c.json", "--write-graph", "target.txt"],
        ["-o", "c.json", "--write-graph", "g.png"],
        ["-o", "c.json", "--write-pair", "g.npz", "./g.npz"],
    ],
)
def test_files_that_would_be_lost_are_refused_first(options, cli, tmp_path):
    target = tmp_path / "target.txt"
    target.write_text("agg(P)")
    assert cli("refute", "-e", "P", "--target", target, *options).status == 2
    assert list(tmp_path.iterdir()) == [target]
    assert target.read_text() == "agg(P)"


def recheck(data, tmp_path):
    (tmp_path / "c.json").write_text(json.dumps(data))
    command = [sys.executable, "-IS", ROOT / "examples" / "recheck.py", tmp_path / "c.json"]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.mark.parametrize(
    "source",
    [
        GALLERY / "estar-clamped.mpl",
        GALLERY / "weighted.mpl",
        random_expression(0),
        workload("chain-12"),
        workload("dense-5x3"),
    ],
    ids=["clamped", "no-pair", "random", "chain", "network"],
)
def test_the_plain_script_confirms_a_refutation_and_catches_a_false_one(source, tmp_path):
    data = certify.refute(source).data
    assert recheck(data, tmp_path).stdout.startswith("right: ")
    data["graph"]["value"] = str(Fraction(data["graph"]["value"]) * 2 - Fraction(1, 10**9))
    assert recheck(data, tmp_path).stderr == "wrong: the expression has another value\n"


def test_an_expression_in_place_of_a_file_gets_a_hint(cli, tmp_path):
    output = ("-o", tmp_path / "out.json")
    for words in (["agg(P) > 1/2"], ["-e", "P", "--target", "agg(P) > 1"]):
        outcome = cli("refute", *words, *output)
        assert outcome.status == 2
        assert "put -e before it" in outcome.err
    assert "put -e" not in cli("refute", tmp_path / "absent.mpl", *output).err


def test_the_recheck_reads_a_stated_family(tmp_path):
    assert recheck(WITNESS, tmp_path).stdout.startswith("right: ")
    two_parents = edit(WITNESS, "family.classes.1.neighbours.O", "2")
    assert recheck(two_parents, tmp_path).stderr == "wrong: two classes disagree on edges\n"
