"""A command writes all its files or none, and never changes what it reads."""

import shutil
import signal
import subprocess
import sys
import time

import pytest

import certify
from tests.samples import GALLERY


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(GALLERY / "rings", "rings")
    shutil.copytree(GALLERY / "rings", "pyg/raw")
    shutil.copytree(GALLERY.parent / "tests/formats/v1-dataset", "data")
    (tmp_path / "models").mkdir()
    shutil.copy(GALLERY / "estar-truncated.mpl", "models/m.mpl")
    shutil.copy(GALLERY / "estar.mpl", "e.mpl")
    shutil.copy(GALLERY / "triangle.edges", "t.edges")
    shutil.copy(GALLERY / "estar.separation.json", "s.json")
    shutil.copy(GALLERY / "estar.separation.json", "s.txt")
    certify.graph("2/7,2/7,4/7", 7, "g.npz")
    (tmp_path / "link").symlink_to("rings")
    (tmp_path / "a.tex").write_text("precious")
    return tmp_path


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("decide --data rings -o rings/RINGS_A.txt", "change the input"),
        ("decide --data rings -o rings/RINGS_node_attributes.txt", "change the input"),
        ("decide --data rings -o link/RINGS_A.txt", "change the input"),
        ("decide --data pyg -o pyg/raw/RINGS_A.txt", "change the input"),
        ("train pyg -o pyg/raw/RINGS_A.txt", "change the input"),
        ("train data -o data/dataset.json", "change the input"),
        ("train data -o data/train/0.npz", "change the input"),
        ("train data -o data/failures.jsonl", "change the input"),
        ("train data --target e.mpl -o e.mpl", "is an input"),
        ("decide --pattern t.edges -o t.edges", "is an input"),
        ("decide --data g.npz --labels P -o g.npz", "is an input"),
        ("train g.npz --labels P -o g.npz", "is an input"),
        ("decide e.mpl -o ./e.mpl", "is an input"),
        ("translate e.mpl -o e.mpl", "is an input"),
        ("refute models/m.mpl --target e.mpl -o e.mpl", "is an input"),
        ("refute models/m.mpl -o g.npz --write-graph g.npz", "a file of its own"),
        ("refute models/m.mpl -o a.tex --write-graph missing/g.npz", "cannot write"),
        ("screen models -o models/results", "change the input"),
        ("explain s.txt -o s.txt", "is an input"),
        ("explain s.json -o a.tex -o b.tex -o missing/a.html", "cannot write"),
        ("dataset -o new/deep --train 2000 --train-n 10:10", "10"),
    ],
)
def test_a_refused_command_changes_nothing(cli, folder, command, cause):
    before = contents(folder)
    outcome = cli(*command.split())
    assert outcome.status == 2 and cause in outcome.err
    assert contents(folder) == before


def test_standard_input_is_an_input_too(folder):
    with open("e.mpl") as source:
        words = [sys.executable, "-m", "certify", "translate", "-", "-o", "e.mpl"]
        assert subprocess.run(words, stdin=source, capture_output=True).returncode == 2
    assert (folder / "e.mpl").read_bytes() == (GALLERY / "estar.mpl").read_bytes()


def test_a_result_may_lie_beside_a_data_set_and_be_replaced(cli, folder):
    for _ in range(2):
        assert cli("decide", "--data", "rings", "-o", "rings/pair.json").status == 0
    assert certify.check("rings/pair.json")
    assert not list(folder.rglob(".certify-*"))


def test_a_data_set_that_fails_in_python_leaves_no_folder(tmp_path):
    def interrupt(what, done, total):
        if what == "test":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        certify.dataset(tmp_path / "data", train=4, progress=interrupt)
    assert contents(tmp_path) == {}


@pytest.mark.slow
@pytest.mark.parametrize("was_there", [False, True])
def test_a_stopped_data_set_does_not_block_the_retry(tmp_path, was_there):
    data = tmp_path / "data"
    if was_there:
        data.mkdir()
    words = ["dataset", "-o", data, "--test-n", "190:200", "--test", "400", "--train", "2"]
    with subprocess.Popen([sys.executable, "-m", "certify", *words]) as process:
        while process.poll() is None and not (data / "test" / "0.npz").exists():
            time.sleep(0.01)
        process.send_signal(signal.SIGTERM)
    assert process.returncode == 143
    assert list(tmp_path.rglob("*")) == [data] * was_there


@pytest.mark.parametrize(
    "command",
    [
        "decide -e P -e 1",
        "decide --data a --data b",
        "decide --data a --dat=b",
        "prove -e P -o a --output b",
        "check c --against -e P --against b",
        "refute -e P -o c --target a --target b",
        "eval -e P --theta 1 --n 1 --n 2",
    ],
)
def test_an_option_with_one_value_is_not_repeated(cli, command):
    outcome = cli(*command.split())
    assert outcome.status == 2 and "is given twice" in outcome.err
