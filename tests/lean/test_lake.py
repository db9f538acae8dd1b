"""Finding and running `lake`, for which a shell script stands in."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from certify.checking import lean_checker
from certify.support import lake
from certify.support.errors import InputError
from tests.lean.stand_in import install_lake
from tests.samples import GALLERY, ROOT


@pytest.fixture
def shipped(tmp_path, monkeypatch):
    (folder := tmp_path / "site" / "certify" / "proofs").mkdir(parents=True)
    for name in ("lakefile.toml", "lean-toolchain", "lake-manifest.json", "A.lean"):
        (folder / name).write_text("one")
    monkeypatch.setattr(lake, "_PACKAGE", folder.parent)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return folder


def test_the_copy_is_kept_until_the_sources_change(shipped, tmp_path):
    copy = lake.find_project()
    assert copy.is_relative_to(tmp_path / "cache") and (copy / "A.lean").read_text() == "one"
    (copy / "built").touch()
    assert (lake.find_project() / "built").exists()
    (shipped / "A.lean").write_text("two")
    assert (lake.find_project() / "A.lean").read_text() == "two"


def test_a_cache_that_cannot_be_written_is_named(shipped, tmp_path):
    (tmp_path / "cache").touch()
    with pytest.raises(InputError, match="XDG_CACHE_HOME"):
        lake.find_project()


@pytest.fixture
def fake_lake(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.defpath}")
    for variable in ("HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(variable, str(tmp_path))
    (project := tmp_path / "proofs").mkdir()
    (project / "lakefile.toml").touch()
    (project / "lean-toolchain").write_bytes((ROOT / "proofs/lean-toolchain").read_bytes())
    (tmp_path / "P.lean").touch()

    def install(script, **version):
        install_lake(tmp_path, script, **version)
        return project

    return install


def test_a_build_reports_its_progress(fake_lake):
    project, seen = fake_lake("echo '✔ [1/2] Built A'; echo '✔ [2/2] Built B'"), []
    lake.build(project, "A", progress=lambda what, *counts: seen.append(counts))
    assert seen == [(1, 2), (2, 2)]


def test_two_builds_take_turns(fake_lake):
    project = fake_lake("mkdir building && sleep 0.1 && rmdir building && echo >> built")
    with ThreadPoolExecutor() as threads:
        list(threads.map(lake.build, [project] * 3))
    assert (project / "built").read_text() == "\n" * 3


def test_another_version_is_named(cli, fake_lake):
    result = cli("lean", "--proofs", fake_lake("exit 1", version="4.9.0"))
    assert result.status == 2 and "need Lean 4.33.0" in result.err and "4.9.0" in result.err


@pytest.mark.parametrize("end", ["kill -9 $$", "exit 137", "echo 'INTERNAL PANIC: out of memory'"])
@pytest.mark.parametrize("during", ["build", "env"])
def test_out_of_memory_is_no_verdict(cli, fake_lake, tmp_path, during, end):
    project = fake_lake(f'if [ "$1" = {during} ]; then {end}; exit 1; fi')
    result = cli("lean", tmp_path / "P.lean", "--proofs", project)
    assert result.status == 3 and "out of memory" in result.out


@pytest.mark.parametrize("stop", ["SIGTERM", "SIGINT", "SIGKILL"])
@pytest.mark.parametrize(
    ("during", "words"),
    [
        ("env", ["lean", "P.lean", "--proofs"]),
        ("build", ["check", GALLERY / "estar.separation.json", "--proofs"]),
        ("build", ["audit", "--lean"]),
    ],
    ids=["lean", "check", "audit"],
)
@pytest.mark.slow
def test_a_stopped_command_leaves_no_process(fake_lake, tmp_path, stop, during, words):
    """A child of `lake` holds a pipe open, so the pipe ends only when that child has."""
    os.mkfifo(pipe := tmp_path / "pipe")
    child = f"(echo started; sleep 30; echo survived) > '{pipe}'"
    project = fake_lake(f'if [ "$1" = {during} ]; then {child} & wait; fi')
    command = [sys.executable, "-m", "certify", *words, project]
    environment = os.environ | {"TMPDIR": str(tmp_path)}

    def heed_ctrl_c():  # A background job inherits a SIGINT that is ignored.
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    run = subprocess.Popen(command, cwd=tmp_path, env=environment, preexec_fn=heed_ctrl_c)
    with run, pipe.open() as said:
        assert said.readline() == "started\n"
        run.send_signal(getattr(signal, stop))
        assert said.read() == ""
    assert stop == "SIGKILL" or list(tmp_path.glob("certify-*")) == []


def test_a_checker_that_never_answers_is_stopped(tmp_path, monkeypatch):
    install_lake(tmp_path, "sleep 30")
    monkeypatch.setattr(lean_checker, "_SECONDS", 0)
    (answer,) = lean_checker.ask_lean(str(tmp_path / "lake"), [b"{}"])
    assert answer.verdict == "undecided" and "no answer" in answer.reason
