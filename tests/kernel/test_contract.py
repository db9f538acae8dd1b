"""What docs/trust.md and docs/format.md say of the code is true."""

import ast
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

import certify
from certify.kernel.core import errors
from certify.kernel.verdict import SMALL_BYTES
from tests.samples import GALLERY, ROOT, workload

PACKAGE = ROOT / "certify"
KERNEL = PACKAGE / "kernel"
PAGE = (ROOT / "docs" / "trust.md").read_text("utf-8")


def files(folder, names):
    return {f"{folder}{name}.py" for name in names.split()}


EVERY = {"verdict.py"} | files("core/", "errors budget reader records steps proof")
INDUCTION = files("induction/", "rules bounds polynomials arithmetic by_cell partitions")
FAST = files("fast/", "shortcuts tops tables")
ON_GRAPHS = files("core/", "expression family graphs") | {"families.py", "induction/polynomials.py"}
LOCALITY = files("core/", "expression family") | INDUCTION
LOCALITY |= files("locality/", "records cells lemmas signs bookkeeping verify")
SEPARATION = ON_GRAPHS | INDUCTION | {"separation.py"}
REFUTATION = ON_GRAPHS | files("refutation/", "evaluate verify")
SYMBOLIC = files("core/", "expression inexact family") | {"symbolic.py"}
SYMBOLIC |= files("induction/", "polynomials arithmetic by_cell partitions")
LOADS = {
    "locality": (LOCALITY, 2300),
    "locality, with the shortcuts": (LOCALITY | FAST, 3200),
    "symbolic locality": (SYMBOLIC, 1650),
    "separation": (SEPARATION, 2050),
    "separation, with the shortcuts": (SEPARATION | FAST, 2950),
    "architecture": (SEPARATION | {"architecture.py"}, 2250),
    "refutation": (REFUTATION, 1700),
    "refutation by balls": (REFUTATION | {"core/inexact.py", "refutation/balls.py"}, 2000),
    "equivalence, agreement": (
        {"core/expression.py"} | files("equivalence/", "atoms verify"),
        1400,
    ),
    "indistinguishable pair": (files("core/", "graphs") | {"indistinguishable.py"}, 1000),
}
"""For each verdict: the kernel's files that it loads beside EVERY, and the most lines in all."""
AROUND = files("checking/", "check expected verdict")
FOR_Z3 = files("checking/", "sign_claims solver")
FOR_A_MODEL = {"checking/rival.py"}
READING_PATH = [
    "core/family.py",
    "induction/rules.py",
    "locality/cells.py",
    "induction/bounds.py",
    "locality/lemmas.py",
    "locality/signs.py",
    "locality/verify.py",
]


def network():
    return bytes(certify.prove(workload("dense-24x3")))


def long_separation():
    """E⋆ + 0·◇◇1. Spaces make it a large file."""
    certificate = json.loads((GALLERY / "estar.separation.json").read_bytes())
    steps = certificate["expression"]["steps"]
    steps.append({"op": "agg", "arg": 0, "times": 2})
    steps.append({"op": "linear", "terms": [["1", len(steps) - 2], ["0", len(steps) - 1]]})
    return json.dumps(certificate).encode() + b" " * SMALL_BYTES


def loaded_by(*words):
    """The output of a command in a new process, and the package's files that it has loaded."""
    script = "import sys, certify.cli\nassert certify.cli.main() == 0\n"
    script += "for module in list(sys.modules.values()):\n"
    script += "    print(vars(module).get('__file__'), file=sys.stderr)"
    command = [sys.executable, "-c", script, *words]
    run = subprocess.run(command, capture_output=True, encoding="utf-8", cwd=ROOT, check=True)
    return run.stdout, [p for p in map(Path, run.stderr.splitlines()) if PACKAGE in p.parents]


def named(paths, folder):
    """A folder's `__init__.py` holds only its docstring."""
    inside = (path for path in paths if folder in path.parents and path.name != "__init__.py")
    return {path.relative_to(folder).as_posix() for path in inside}


@pytest.mark.parametrize(
    ("verdict", "certificate", "options"),
    [
        ("locality", "crossing.locality.json", []),
        ("locality", network, ["--plain"]),
        ("locality, with the shortcuts", network, []),
        ("symbolic locality", "all-weights.symbolic-locality.json", []),
        ("separation", "small-cell.separation.json", []),
        ("separation", long_separation, ["--plain"]),
        ("separation, with the shortcuts", long_separation, []),
        ("architecture", "smooth-layers.architecture.json", []),
        ("refutation", "late.refutation.json", []),
        ("refutation by balls", "estar-tanh.ball-refutation.json", []),
        ("equivalence, agreement", "excess-degree.equivalence.json", []),
        ("equivalence, agreement", "estar-units.agreement.json", []),
        ("indistinguishable pair", "square.indistinguishable.json", []),
    ],
)
def test_a_verdict_loads_what_it_needs_and_says_its_way(tmp_path, verdict, certificate, options):
    file = tmp_path / "c.json"
    file.write_bytes(
        certificate() if callable(certificate) else (GALLERY / certificate).read_bytes()
    )
    output, loaded = loaded_by("check", file, *options)
    due, most_lines = LOADS[verdict]
    assert named(loaded, KERNEL) == EVERY | due
    lines = sum(len(path.read_bytes().splitlines()) for path in loaded if KERNEL in path.parents)
    assert lines <= most_lines
    around = {name for name in named(loaded, PACKAGE) if name.startswith("checking/")}
    assert around == AROUND | (
        FOR_Z3 if verdict.startswith(("locality", "separation", "arch")) else set()
    )
    assert {name.split("/")[0] for name in named(loaded, PACKAGE)} - {"__main__.py"} == {
        "kernel",
        "checking",
        "support",
        "cli",
    }
    assert ("way: with the shortcuts" if "shortcuts" in verdict else "way: plain") in output


def test_against_also_loads_only_the_packages_that_the_trust_page_lists():
    words = ["check", GALLERY / "tangent.locality.json", "--against", GALLERY / "tangent.mpl"]
    packages = {name.split("/")[0] for name in named(loaded_by(*words)[1], PACKAGE)}
    assert packages == {"kernel", "checking", "support", "cli", "inputs.py", "language", "algebra"}


def test_the_trust_page_has_these_lists():
    rows = re.findall(r"(?m)^\| ([a-z ,]+) \| (.*\.py`) \| ([\d,]*) ?\|$", PAGE)
    on_page = {}
    for verdict, listed, lines in rows:
        base = re.match(r"those of (\w+)", listed)
        paths = set(re.findall(r"`(.*?)`", listed)) | (on_page[base[1]][0] if base else set())
        on_page[verdict] = paths, int(lines.replace(",", "") or 0)
    assert on_page == {"every": (EVERY, 0), **LOADS}
    assert set(re.findall(r"`(checking/\w+\.py)`", PAGE)) == AROUND | FOR_Z3 | FOR_A_MODEL
    assert re.findall(r"(?m)^\| \d \| `(.*?)` \|", PAGE) == READING_PATH


def test_the_lists_leave_out_no_file_of_the_kernel():
    listed = EVERY.union(*(paths for paths, _ in LOADS.values()))
    others = {"__main__.py", "induction/threshold.py"}
    assert named(KERNEL.rglob("*.py"), KERNEL) == listed | others
    for file in KERNEL.rglob("__init__.py"):
        assert len(ast.parse(file.read_text("utf-8")).body) == 1


def test_the_gallery_goes_by_the_rules_alone():
    assert {verdict.facts["way"] for verdict in certify.check_all([GALLERY], signs="exact")} == {
        "plain"
    }


def test_a_short_file_that_is_much_work_for_the_rules_takes_the_shortcuts():
    data = bytes(certify.prove(workload("dense-12x5")))
    assert len(data) < SMALL_BYTES
    ways = [certify.check(data, plain=plain, signs="exact").facts["way"] for plain in (False, True)]
    assert ways == ["shortcuts", "plain"]


def test_the_mathematics_of_locality_takes_at_most_750_lines():
    assert sum(len((KERNEL / name).read_bytes().splitlines()) for name in READING_PATH) <= 750


@pytest.mark.parametrize("name", READING_PATH)
def test_the_mathematics_counts_no_costs_and_has_no_closure(name):
    tree = ast.parse((KERNEL / name).read_text("utf-8"))
    assert "spend" not in ast.unparse(tree)
    for function in ast.walk(tree):
        if isinstance(function, ast.FunctionDef):
            inside = (node for statement in function.body for node in ast.walk(statement))
            assert not any(isinstance(node, ast.FunctionDef | ast.Lambda) for node in inside)


def test_the_rules_know_no_budget_solver_or_shortcut():
    tree = ast.parse((KERNEL / "induction" / "rules.py").read_text("utf-8"))
    imports = [node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)]
    own = {node.module for node in imports if node.level}
    assert own == {"arithmetic", "by_cell", "core.errors", "core.family", "core.steps"}


def test_the_page_names_the_lock_that_the_kernel_shares():
    for file in (KERNEL / "refutation" / "balls.py", PACKAGE / "algebra" / "reals.py"):
        assert '"_certify_precision_lock"' in file.read_text("utf-8")
    assert "`_certify_precision_lock`" in PAGE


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
