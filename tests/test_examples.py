"""The examples run, and show what the manual says of them."""

import runpy

import pytest

import certify
from tests import zoo  # noqa: F401  # It skips these tests where torch is missing.
from tests.samples import ROOT

pytestmark = pytest.mark.torch


def test_the_tutorial(tmp_path, capsys):
    pytest.importorskip("matplotlib", reason="needs the examples extra")
    runpy.run_path(ROOT / "examples" / "tutorial.py")["main"](tmp_path)
    out = capsys.readouterr().out
    for kind in ("locality", "refutation"):
        assert certify.check(tmp_path / f"hardtanh.{kind}.json", kind=kind)
    assert "float32: output" in out
    assert certify.check(tmp_path / "relu.separation.json", against=tmp_path / "relu.json")
    rows = {tuple(words[:2]): words[2:] for words in map(str.split, out.splitlines()[-4:])}
    assert rows["test", "relu"] == rows["hard", "relu"] == ["100%"] * 9
    assert rows["hard", "hardtanh"][-1] == "50%"
    assert (tmp_path / "accuracy.png").read_bytes().startswith(b"\x89PNG")


def test_the_study_prunes_just_the_trials_without_a_relu_before_the_last_layer():
    pytest.importorskip("optuna", reason="needs the examples extra")
    trials = runpy.run_path(ROOT / "examples" / "pruning.py")["search"]().trials
    states = [trial.state.name for trial in trials]
    hidden = [{"relu", "leaky_relu"} & set(trial.user_attrs["layers"][:-1]) for trial in trials]
    assert states == ["COMPLETE" if found else "PRUNED" for found in hidden]
    assert set(states) == {"COMPLETE", "PRUNED"}
