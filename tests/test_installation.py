"""Installed outside the checkout, the package runs the main job."""

import json
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from tests.samples import GALLERY, ROOT

pytestmark = pytest.mark.install


def run(*command, where):
    done = subprocess.run(list(map(str, command)), cwd=where, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def sources(folder):
    files = (file for file in folder.rglob("*") if file.is_file() and ".lake" not in file.parts)
    return {file.relative_to(folder): file.read_bytes() for file in files}


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_the_main_job_and_the_audit(way, tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    source = tmp_path / "source"
    for name in ("certify", "proofs"):
        shutil.copytree(
            ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__", ".lake")
        )
    for name in ("pyproject.toml", "setup.py", "README.md"):
        shutil.copy(ROOT / name, source)
    if way == "wheel":
        run(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", tmp_path, ".", where=source)
        (package,) = tmp_path.glob("*.whl")
    else:
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
        for step in (["init"], ["add", "."], [*identity, "commit", "-m", "test"]):
            run("git", *step, where=source)
        package = f"git+{source.as_uri()}"
    venv.create(tmp_path / "env", with_pip=True)
    scripts = tmp_path / "env" / ("Scripts" if sys.platform == "win32" else "bin")
    run(scripts / "pip", "install", "--no-compile", package, where=tmp_path)
    shutil.rmtree(source)
    shutil.copy(GALLERY / "tangent.mpl", tmp_path)
    certify = scripts / "certify"
    run(certify, "prove", "tangent.mpl", "-o", "c.json", where=tmp_path)
    checked = run(certify, "check", "c.json", "--against", "tangent.mpl", "--json", where=tmp_path)
    assert json.loads(checked)["verdict"] == "verified"
    if way == "wheel":
        run(certify, "explain", "c.json", "-o", "c.html", where=tmp_path)
        assert "Lemma 8.1" in run(certify, "audit", where=tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    find = "from certify.support.lake import find_project; print(find_project())"
    copy = Path(run(scripts / "python", "-c", find, where=tmp_path).strip())
    assert copy.is_relative_to(tmp_path / "cache") and sources(copy) == sources(ROOT / "proofs")
