"""However a command ends, its status is true, `--json` says why, and nothing is left behind."""

import json
import os
import signal
import subprocess
import sys
import time

import pytest

from certify.cli import COMMANDS
from tests.samples import GALLERY

resource = pytest.importorskip("resource", reason="these need a POSIX system")

CERTIFY = [sys.executable, "-m", "certify"]


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.005)
    return found


@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1", "/proc/self/fd/1", "link"])
def test_the_file_behind_a_stream_is_never_replaced(tmp_path, name):
    log = tmp_path / "log"
    log.write_text("precious")
    (tmp_path / "link").symlink_to("/dev/stdout")
    with log.open("a") as appended:
        command = [*CERTIFY, "prove", "-e", "P", "-o", tmp_path / name]
        done = subprocess.run(command, stdout=appended, stderr=appended)
    assert done.returncode == 2
    assert log.read_text().startswith("preciouscertify: cannot write")


def test_a_link_to_a_file_is_followed(cli, tmp_path):
    (tmp_path / "link").symlink_to("c.json")
    assert cli("prove", "-e", "P", "-o", tmp_path / "link").status == 0
    assert cli("check", tmp_path / "c.json").status == 0


@pytest.mark.parametrize("name", [*COMMANDS, "misspelled"])
def test_json_for_a_command_line_that_does_not_parse(cli, name):
    outcome = cli(name, "--json", "--no-such-option")
    (record,) = outcome.records
    assert (outcome.status, record["status"], "usage:" in record["error"]) == (2, 2, True)


def test_json_when_nothing_is_found(cli, tmp_path):
    outcome = cli("separate", "-e", "agg(P)", "-o", tmp_path / "s.json", "--json")
    (record,) = outcome.records
    assert (outcome.status, record["status"]) == (3, 3)
    assert outcome.err == f"certify: {record['error']}\n"


@pytest.mark.parametrize(
    ("error", "status"),
    [(KeyboardInterrupt, 130), (MemoryError, 3), (OSError(5, "disk"), 2), (ZeroDivisionError, 70)],
)
def test_json_for_every_other_ending(cli, monkeypatch, error, status):
    def run(args):
        raise error

    monkeypatch.setattr("certify.cli.prove.run", run)
    outcome = cli("prove", "-e", "P", "-o", "unused.json", "--json")
    assert [outcome.status] == [record["status"] for record in outcome.records] == [status]


ABORTING = """
import os, flint, certify.cli, certify.cli.prove
from certify.support.outputs import atomic

def run(args):
    with atomic(args.output):
        {}

certify.cli.prove.run = run
certify.cli.program()
"""


@pytest.mark.parametrize(
    ("statement", "status"),
    [
        ("flint.fmpz_mat(50_000, 50_000)", 3),  # FLINT's allocator
        ("flint.fmpz(3) ** 2**34", 3),  # GMP's
        ("os.abort()", 70),
    ],
)
def test_a_library_that_aborts(tmp_path, statement, status):
    words = ["prove", "-e", "P", "-o", tmp_path / "c.json", "--json"]
    done = subprocess.run(
        [sys.executable, "-c", ABORTING.format(statement), *words],
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30)),
    )
    record = json.loads(done.stdout)
    assert (done.returncode, record["status"]) == (status, status)
    assert ("out of memory" in record["error"]) == (status == 3)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_while_writing_leaves_no_draft(tmp_path, number):
    words = ["graph", "--theta", ".3,.3,.6", "--n", "700", "-o", tmp_path / "g.graphml", "--json"]
    with subprocess.Popen(
        [*CERTIFY, *words],
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    ) as process:
        wait_for(lambda: list(tmp_path.iterdir()))
        process.send_signal(number)
        record = json.load(process.stdout)
    assert process.returncode == record["status"] == 128 + number
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_no_worker_outlives_the_command(tmp_path, number):
    """Each worker waits to read a pipe, and holds standard error open for as long as it lives."""
    pipes = [tmp_path / "a.json", tmp_path / "b.json"]
    for pipe in pipes:
        os.mkfifo(pipe)
    process = subprocess.Popen([*CERTIFY, "check", *pipes, "--jobs", "2"], stderr=subprocess.PIPE)
    with open(pipes[0], "wb"), open(pipes[1], "wb"):
        process.send_signal(number)
        process.communicate(timeout=60)
    assert process.returncode == {signal.SIGTERM: 143, signal.SIGKILL: -9}[number]


@pytest.mark.parametrize("command", ["check", "explain"])
def test_standard_error_that_is_closed_changes_no_status(command):
    words = [*CERTIFY, command, "missing.json", "--json"]
    closed = subprocess.run(words, stdout=subprocess.PIPE, preexec_fn=lambda: os.close(2))
    reader, writer = os.pipe()
    os.close(reader)
    broken = subprocess.run(words, stdout=subprocess.PIPE, stderr=writer)
    os.close(writer)
    assert (closed.returncode, broken.returncode) == (2, 2)
    assert json.loads(closed.stdout) == json.loads(broken.stdout)


def test_output_is_utf_8_whatever_the_locale(cli):
    certificate = GALLERY / "estar-truncated.locality.json"
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run([*CERTIFY, "explain", certificate], capture_output=True, env=environment)
    assert "h₆" in done.stdout.decode() == cli("explain", certificate).out


def test_a_terminal_gets_a_bar_that_leaves_the_results_alone(cli, monkeypatch):
    words = "check", GALLERY / "sliver.locality.json", GALLERY / "late.locality.json"
    piped = cli(*words)
    monkeypatch.setattr("certify.cli.output._QUIET_SECONDS", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    shown = cli(*words)
    assert (piped.err, shown.out) == ("", piped.out)
    assert "%|" in shown.err and not shown.err.split("\r")[-2].strip()
