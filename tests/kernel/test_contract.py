"""What docs/trust.md and docs/format.md say of the code is true."""

import ast
import re
import subprocess
import sys

import pytest

from certify.kernel.core import errors
from tests.samples import GALLERY, ROOT

KERNEL = ROOT / "certify" / "kernel"
PAGE = (ROOT / "docs" / "trust.md").read_text("utf-8")
READING_PATH = [
    KERNEL / f"{name}.py"
    for name in (
        "core/family",
        "induction/rules",
        "locality/cells",
        "induction/bounds",
        "locality/lemmas",
        "locality/signs",
        "locality/verify",
    )
]


def test_the_mathematics_of_locality_takes_at_most_700_lines():
    lines = {file.name: len(file.read_bytes().splitlines()) for file in READING_PATH}
    assert sum(lines.values()) <= 700
    assert lines["rules.py"] <= 160


@pytest.mark.parametrize("file", READING_PATH, ids=lambda file: file.name)
def test_the_mathematics_counts_no_costs_and_has_no_closure(file):
    tree = ast.parse(file.read_text("utf-8"))
    assert "spend" not in ast.unparse(tree)
    for function in ast.walk(tree):
        if isinstance(function, ast.FunctionDef):
            inside = (node for statement in function.body for node in ast.walk(statement))
            assert not any(isinstance(node, ast.FunctionDef | ast.Lambda) for node in inside)


def test_the_rules_know_no_budget_solver_or_shortcut():
    tree = ast.parse((KERNEL / "rules.py").read_text("utf-8"))
    imports = [node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)]
    own = {node.module for node in imports if node.level}
    assert own == {"arithmetic", "by_cell", "errors", "family", "ring", "steps"}


def test_the_trust_page_names_every_file_of_the_kernel():
    named = set(re.findall(r"`(\w+\.py)`", PAGE))
    assert {file.name for file in KERNEL.glob("[!_]*.py")} - named == set()


@pytest.mark.parametrize(
    ("words", "packages"),
    [
        (["check"], set()),
        (["check", "--against", GALLERY / "tangent.mpl"], {"inputs", "language", "algebra"}),
    ],
    ids=["check", "against"],
)
def test_a_check_loads_only_the_packages_that_the_trust_page_lists(words, packages):
    script = "import sys, certify.cli\nassert certify.cli.main() == 0\n"
    script += "print(*sys.modules, file=sys.stderr)"
    command = [sys.executable, "-c", script, *words, GALLERY / "tangent.locality.json"]
    run = subprocess.run(command, capture_output=True, encoding="utf-8", cwd=ROOT, check=True)
    loaded = {name.split(".")[1] for name in run.stderr.split() if name.startswith("certify.")}
    assert loaded == {"kernel", "checking", "support", "cli", *packages}


def test_every_error_code_is_documented():
    page = (ROOT / "docs" / "format.md").read_text("utf-8").partition("## Error codes")[2]
    documented = set(re.findall(r"`([\w-]+)`", "".join(re.findall(r"(?m)^\|[^|]*", page))))
    used = set()
    for file in [*KERNEL.rglob("*.py"), *(ROOT / "certify" / "checking").rglob("*.py")]:
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            name = ast.unparse(node.func).split(".")[-1] if isinstance(node, ast.Call) else ""
            if name != "at" and hasattr(errors, name) and isinstance(node.args[0], ast.Constant):
                used.add(node.args[0].value)
    assert len(used) > 30 and used - documented == set()
