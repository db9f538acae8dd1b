"""The examples run, and show what the manual says of them."""

import runpy
from contextlib import redirect_stdout
from io import StringIO

import pytest

import certify
from tests import zoo  # noqa: F401  # It skips these tests where torch is missing.
from tests.samples import ROOT

pytestmark = pytest.mark.torch


@pytest.fixture(scope="module")
def tutorial(tmp_path_factory):
    """Its folder, and what it printed."""
    pytest.importorskip("matplotlib", reason="needs the examples extra")
    folder = tmp_path_factory.mktemp("tutorial")
    with redirect_stdout(StringIO()) as out:
        runpy.run_path(ROOT / "examples" / "tutorial.py")["main"](folder)
    return folder, out.getvalue()


@pytest.mark.slow
def test_the_tutorial(tutorial):
    """Another machine may learn other weights, so what it says is held against its certificate."""
    folder, out = tutorial
    for kind in ("locality", "refutation"):
        assert certify.check(folder / f"hardtanh.{kind}.json", kind=kind)
    assert "float32: output" in out
    is_equal = "compared with E⋆: equivalent" in out
    kind = "agreement" if is_equal else "refutation"
    assert certify.check(folder / "relu.comparison.json", against=folder / "relu.json", kind=kind)
    assert (folder / "Learnt.lean").exists() == is_equal
    rows = {tuple(words[:2]): words[2:] for words in map(str.split, out.splitlines())}
    if is_equal:
        assert rows["test", "relu"] == rows["hard", "relu"] == ["100%"] * 9
    assert rows["hard", "hardtanh"][-1] == "50%"
    assert (folder / "accuracy.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.slow
@pytest.mark.lean
def test_lean_accepts_the_tutorial_s_theorems(tutorial):
    files = list(tutorial[0].glob("*.lean"))
    assert files and all(map(certify.lean, files))


def test_the_study_prunes_just_the_trials_without_a_relu_before_the_last_layer():
    pytest.importorskip("optuna", reason="needs the examples extra")
    trials = runpy.run_path(ROOT / "examples" / "pruning.py")["search"]().trials
    states = [trial.state.name for trial in trials]
    hidden = [{"relu", "leaky_relu"} & set(trial.user_attrs["layers"][:-1]) for trial in trials]
    assert states == ["COMPLETE" if found else "PRUNED" for found in hidden]
    assert set(states) == {"COMPLETE", "PRUNED"}
