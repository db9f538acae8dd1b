"""What docs/trust.md and docs/format.md say of the code is true."""

import ast
import re
import subprocess
import sys

import pytest

from certify.kernel import errors
from tests.samples import GALLERY, ROOT

PAGE = (ROOT / "docs" / "trust.md").read_text("utf-8")
ROWS = re.findall(r"^\| ([\w -]+) \| `([\w/]+)` \| (`.*`) \| ([\d,]+) \|$", PAGE, re.MULTILINE)
KERNEL = [
    "Reading",
    "Steps",
    "Locality",
    "Refutation",
    "Separation",
    "Budget",
    "Questions",
    "Alone",
]


def files(*parts):
    found = set()
    for part, folder, names, _ in ROWS:
        for name in re.findall("`(.*?)`", names) if part in parts else ():
            matches = [f for f in (ROOT / folder).glob(f"{name}.*") if f.is_file()]
            assert matches, name
            found.update(matches)
    return found


def lines(part):
    return sum(len(file.read_bytes().splitlines()) for file in files(part))


def test_the_sizes():
    assert len(ROWS) > 15
    stated = {part: int(size.replace(",", "")) for part, _, _, size in ROWS}
    assert {p: lines(p) for p, size in stated.items() if abs(lines(p) - size) > size / 10} == {}


def test_the_parts_make_up_the_kernel():
    assert files(*KERNEL) == set((ROOT / "certify" / "kernel").glob("*.py"))


@pytest.mark.parametrize(
    ("words", "parts"),
    [
        (["check"], []),
        (["check", "--against", GALLERY / "tangent.mpl"], ["Parser", "Language"]),
        (["at", "--theta", "2/7,2/7,4/7"], ["Threshold", "Language"]),
    ],
    ids=["check", "against", "at"],
)
def test_a_command_loads_only_the_code_that_is_listed(words, parts):
    script = (
        "import sys, certify.cli; assert certify.cli.main() == 0\n"
        "for name, module in list(sys.modules.items()):\n"
        "    if name.split('.')[0] == 'certify': print(module.__file__, file=sys.stderr)"
    )
    command = [sys.executable, "-c", script, *words, GALLERY / "tangent.locality.json"]
    run = subprocess.run(command, capture_output=True, encoding="utf-8", cwd=ROOT, check=True)
    loaded = set(run.stderr.splitlines())
    assert len(loaded) > 20
    assert loaded - set(map(str, files(*KERNEL, "Driver", *parts))) == set()


def test_every_error_code_is_documented():
    page = (ROOT / "docs" / "format.md").read_text("utf-8").partition("## Error codes")[2]
    documented = set(re.findall(r"`([\w-]+)`", "".join(re.findall(r"(?m)^\|[^|]*", page))))
    used = set()
    for file in [*files(*KERNEL), ROOT / "certify" / "checking.py"]:
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            name = ast.unparse(node.func).split(".")[-1] if isinstance(node, ast.Call) else ""
            coded = name == "_same" or (name != "at" and hasattr(errors, name))
            if coded and isinstance(node.args[0], ast.Constant):
                used.add(node.args[0].value)
    assert len(used) > 30 and used - documented == set()
