import os
import signal
import subprocess
import sys
import time
from functools import partial

import pytest

import certify
from certify.cli import COMMANDS
from tests.samples import GALLERY, workload

TRUNCATED = GALLERY / "estar-truncated.mpl"
COMMAND = [sys.executable, "-m", "certify"]


def test_prove_check_at(cli, tmp_path):
    path = tmp_path / "c.json"
    assert cli("prove", GALLERY / "sliver.mpl", "-o", path, "--json").records[0]["cells"] == 9
    checked = cli("check", path, "--against", GALLERY / "sliver.mpl")
    assert (checked.status, "Lemma 8.1" in checked.out) == (0, False)
    outcome = cli("at", path, "--theta", "2/7,0.31,3/5", "--theta", "0.3,0.31,3/5", "--json")
    vector, wall = outcome.records
    assert (outcome.status, vector["coefficients"]["O"], wall["wall"]) == (3, ["0"], "10*u1 - 3")
    assert int(vector["threshold"]) > 1


def test_at_gives_nothing_from_a_wrong_certificate(cli, tmp_path):
    text = (GALLERY / "estar-truncated.locality.json").read_text()
    (tmp_path / "c.json").write_text(text.replace("-2*N*alpha + 2", "-2*N*alpha + 3"))
    outcome = cli("at", tmp_path / "c.json", "--theta", "2/7,3/10,3/5")
    assert (outcome.status, outcome.out) == (1, "")
    assert cli("at", GALLERY / "late.refutation.json", "--theta", "2/7,3/10,3/5").status == 1


def test_no_certificate_leaves_the_old_file(cli, tmp_path):
    (tmp_path / "c.json").write_text("old")
    outcome = cli("prove", GALLERY / "estar.mpl", "-o", tmp_path / "c.json")
    assert (outcome.status, "no certificate found" in outcome.err) == (3, True)
    assert (tmp_path / "c.json").read_text() == "old"


@pytest.mark.parametrize(("error", "status"), [(KeyboardInterrupt, 130), (OSError(28, "full"), 2)])
def test_a_failed_write_leaves_the_old_file_and_no_draft(cli, tmp_path, monkeypatch, error, status):
    def fail(_):
        raise error

    (tmp_path / "c.json").write_text("old")
    monkeypatch.setattr(os, "fsync", fail)
    assert cli("prove", TRUNCATED, "-o", tmp_path / "c.json").status == status
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_an_input_is_never_written_over(cli, tmp_path):
    (tmp_path / "e.mpl").write_text("P")
    assert cli("prove", tmp_path / "e.mpl", "-o", tmp_path / "e.mpl").status == 2
    assert (tmp_path / "e.mpl").read_text() == "P"


@pytest.mark.parametrize(
    "words",
    [
        [],
        ["improve"],
        ["prove", "missing.mpl", "-o", "c.json"],
        ["prove", ".", "-o", "c.json"],
        ["prove", "-o", "c.json"],
        ["prove", "-e", "P", "-o", "."],
        ["prove", "-e", "P", "-o", "-"],
        ["prove", "-e", "P", "-o", "new/"],
        ["refute", "-e", "f(x) = x^60\nf(f(f(agg(P) + 2)))", "-o", "c.json"],
        ["prove", "-e", "P", "-o", "missing/c.json"],
        ["prove", "-e", "P", TRUNCATED, "-o", "c.json"],
        ["prove", "-e", "\udcff", "-o", "c.json"],
        ["prove", GALLERY / "late.locality.json", "-o", "c.json"],
        ["check", TRUNCATED],
        ["check", "."],
        ["check", GALLERY, "--jobs", "0"],
        ["at", "missing.json", "--theta", ".3,.3,.6"],
        ["at", GALLERY / "late.locality.json", "--theta", ".3,.3,.7"],
        ["eval", "-e", "P", "--theta", ".3,.3,.6"],
        ["eval", "-e", "P", "--theta", ".3,.3,.6", "--n", "ten"],
    ],
)
def test_bad_input_exits_2_without_a_traceback(cli, tmp_path, monkeypatch, words):
    monkeypatch.chdir(tmp_path)
    outcome = cli(*words)
    assert (outcome.status, "Traceback" in outcome.err + outcome.out) == (2, False)
    assert not list(tmp_path.iterdir())


def test_a_bug_exits_70(cli, monkeypatch):
    monkeypatch.setattr("certify.cli.prove.prove", lambda *args, **options: 1 / 0)
    assert cli("prove", "-e", "P", "-o", "unused.json").status == 70


def test_an_expression_may_start_with_a_minus(cli):
    (record,) = cli("eval", "-e", "-P", "--theta", ".3,.3,.6", "--n", 10, "--json").records
    assert record["values"] == {"O": "0", "W1+": "-1", "W1-": "0", "W2+": "-1", "W2-": "0"}


def test_users_text_cannot_drive_the_terminal(cli):
    outcome = cli("prove", "-e", "P + \x1b[2J", "-o", "unused.json")
    assert (outcome.status, "\x1b" in outcome.err) == (2, False)


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_help_and_a_function(cli, name):
    assert cli(name, "--help").status == 0
    assert callable(getattr(certify, name))


@pytest.mark.slow
def test_standard_input_and_the_same_bytes_on_every_run(tmp_path):
    for seed in "12":
        environment = os.environ | {"PYTHONHASHSEED": seed, "PYTHONIOENCODING": "ascii"}
        command = [*COMMAND, "prove", "-", "-o", tmp_path / seed]
        subprocess.run(command, input=workload("tower-4").encode(), env=environment, check=True)
        subprocess.run([*COMMAND, "check", tmp_path / seed], env=environment, check=True)
    assert (tmp_path / "1").read_bytes() == (tmp_path / "2").read_bytes()


def test_progress_on_a_terminal_and_ctrl_c(tmp_path):
    pty, termios = pytest.importorskip("pty"), pytest.importorskip("termios")
    (tmp_path / "e.mpl").write_text(workload("tower-45"))
    (tmp_path / "c.json").write_text("old")
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    command = [*COMMAND, "prove", tmp_path / "e.mpl", "-o", tmp_path / "c.json"]
    # A shell starts its background jobs with Ctrl-C ignored, and their children inherit that.
    heed_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, stderr=terminal, preexec_fn=heed_ctrl_c) as process:
        os.close(terminal)
        shown = b""
        while b"steps" not in shown:
            shown += os.read(screen, 1000)
        time.sleep(0.1)
        process.send_signal(signal.SIGINT)
    os.close(screen)
    assert (process.returncode, (tmp_path / "c.json").read_text()) == (130, "old")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="it needs /dev/full")
def test_standard_output_that_is_full_or_closed():
    command = [*COMMAND, "eval", "-e", "P", "--theta", ".3,.3,.6", "--n", "10"]
    with open("/dev/full", "w") as full:
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, "No space" in done.stderr, "bug" in done.stderr) == (2, True, False)
    assert subprocess.run(command, preexec_fn=lambda: os.close(1)).returncode == 0


def test_a_misspelled_kind_is_no_rejection():
    with pytest.raises(certify.InputError, match="kind is one of"):
        certify.check(GALLERY / "late.locality.json", kind="local")


def test_a_vast_graph_gets_a_short_refusal(cli):
    outcome = cli("graph", "--theta", ".3,.3,.6", "--n", "1e99999", "-o", "unused.npz")
    assert (outcome.status, len(outcome.err) < 300) == (2, True)
