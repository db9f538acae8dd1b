"""The kernel stands alone, and nothing in it depends on how Python is run."""

import ast
import os
import re
import shutil
import subprocess
import sys

import pytest

from tests.kernel.forge import WALL, encoded
from tests.kernel.mistakes import MISTAKES
from tests.samples import GALLERY, ROOT

KERNEL = ROOT / "certify" / "kernel"


def nodes(folder):
    files = sorted(folder.rglob("*.py"))
    assert len(files) > 5
    return [(f.name, node) for f in files for node in ast.walk(ast.parse(f.read_text("utf-8")))]


def imports(folder):
    found = set()
    for _, node in nodes(folder):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            found |= {f"{'.' * node.level}{node.module or ''}.{a.name}" for a in node.names}
    return found


def python(*words, **options):
    command = [sys.executable, *map(str, words)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", **options)


@pytest.fixture
def alone(tmp_path):
    """Runs a copy of the kernel where importing certify or z3 fails."""
    shutil.copytree(KERNEL, tmp_path / "kernel")
    for name in ("certify", "z3"):
        (tmp_path / f"{name}.py").write_text(f"raise SystemExit('{name} was imported')")
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    return lambda *files: python("-O", "-m", "kernel", *files, cwd=tmp_path, env=environment)


def test_the_kernel_imports_only_itself_and_three_libraries():
    outside = {name.split(".")[0] for name in imports(KERNEL)} - sys.stdlib_module_names
    assert outside == {"", "flint", "msgspec"}
    levels = {node.level for _, node in nodes(KERNEL) if isinstance(node, ast.ImportFrom)}
    assert levels == {0, 1, 2}


@pytest.mark.parametrize("package", ["generate", "language"])
def test_the_generator_and_the_language_import_nothing_of_the_kernel(package):
    folder = ROOT / "certify" / package
    assert [name for name in imports(folder) if "kernel" in name or "checking" in name] == []
    modules = ", ".join(f"certify.{package}.{f.stem}" for f in folder.glob("[!_]*.py"))
    loaded = python("-c", f"import sys, {modules}; print(*sys.modules)").stdout.split()
    assert "flint" in loaded and "certify.kernel" not in loaded


def test_no_assert_and_no_float():
    inexact = {"float", "complex", "round", "sqrt", "arb", "acb", "isclose", "__debug__"}
    for file, node in nodes(KERNEL):
        assert not isinstance(node, ast.Assert), file
        allowed = {"arb"} if str(file).endswith("balls.py") else set()
        assert not (isinstance(node, ast.Name) and node.id in inexact - allowed), file
        assert not (isinstance(node, ast.Constant) and isinstance(node.value, float)), file


def test_one_file_names_arb():
    naming = [
        file.name
        for file in KERNEL.rglob("*.py")
        if re.search(r"(?i)\barb", file.read_text("utf-8"))
    ]
    assert naming == ["balls.py"]


def test_copied_out_it_verifies_the_gallery(alone):
    files = sorted(GALLERY.glob("*.json"))
    run = alone(*files)
    assert (run.returncode, run.stderr) == (0, "")
    assert run.stdout.count(": verified\n") == len(files)


def test_without_asserts_every_mistake_is_still_found(alone, tmp_path):
    for number, (certificate, _) in enumerate(MISTAKES.values()):
        (tmp_path / str(number)).write_bytes(encoded(certificate))
    run = alone(*range(len(MISTAKES)))
    assert (run.returncode, run.stderr) == (1, "")
    reports = re.split(r"^'\d+': ", run.stdout, flags=re.MULTILINE)[1:]
    for report, (_, due) in zip(reports, MISTAKES.values(), strict=True):
        assert report.startswith(f"{due['verdict']} [{due['code']}]")
        for key in due.keys() & {"step", "rule", "class", "cell", "lemma", "unit"}:
            assert due[key] is None or f"\n  {key}: {due[key]}\n" in report


def test_alone_it_refuses_no_file_and_a_missing_one(alone):
    assert alone().returncode == alone("missing.json").returncode == 2


@pytest.mark.parametrize(("signs", "imported"), [("exact", False), ("auto", True)])
def test_exact_signs_do_not_import_z3(tmp_path, signs, imported):
    (tmp_path / "c.json").write_bytes(encoded(WALL))
    run = python("-X", "importtime", "-m", "certify", "check", tmp_path, "--signs", signs)
    assert run.returncode == 0
    assert bool(re.search(r"\| +z3$", run.stderr, re.MULTILINE)) == imported
