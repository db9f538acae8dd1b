"""The packages form the layers of docs/contributing.md, and the modules form no cycle."""

import ast
import re
from graphlib import TopologicalSorter

import pytest

from tests.samples import ROOT

PACKAGE = ROOT / "certify"
LAYERS = """
    cli auditing report theorems training screening datasets comparing deciding target bridge
    checking generate evaluate graphs families translation inputs pt2 circuit language
    algebra support kernel
""".split()  # noqa: SIM905
"""From the command line down to the kernel."""
NOTEBOOK_HOOKS = re.compile(r"to_sympy|_repr_\w+_")


def name_of(file):
    return ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


FILES = {name_of(file): file for file in PACKAGE.rglob("*.py")}


def import_statements(node):
    """All of them, also those inside functions, but for those of the notebook hooks."""
    if isinstance(node, ast.Import | ast.ImportFrom):
        yield node
    elif not (isinstance(node, ast.FunctionDef) and NOTEBOOK_HOOKS.fullmatch(node.name)):
        for child in ast.iter_child_nodes(node):
            yield from import_statements(child)


def imported_by(module):
    found = set()
    for node in import_statements(ast.parse(FILES[module].read_text("utf-8"))):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
            continue
        folder = FILES[module].parents[max(node.level, 1) - 1]
        package = name_of(folder / "__init__.py") if node.level else None
        source = ".".join(filter(None, [package, node.module]))
        for alias in node.names:
            found.add(f"{source}.{alias.name}" if f"{source}.{alias.name}" in FILES else source)
    return found & FILES.keys() - {"certify", module}


# `certify` itself only lists the public names, and loads each on first use.
IMPORTS = {name: imported_by(name) for name in FILES.keys() - {"certify", "certify.__main__"}}


def layer(module):
    return module.split(".")[1]


def test_the_page_draws_these_layers():
    page = (ROOT / "docs" / "contributing.md").read_text("utf-8")
    assert re.findall(r"(?m)^    [│┌└] +(\w+)(?:/|\.py) ", page) == LAYERS


def test_every_package_has_a_layer():
    assert sorted(LAYERS) == sorted({layer(module) for module in IMPORTS})


@pytest.mark.parametrize("package", LAYERS)
def test_a_package_imports_only_from_those_below_it(package):
    above = LAYERS[: LAYERS.index(package)]
    own = {module: used for module, used in IMPORTS.items() if layer(module) == package}
    assert [(module, m) for module, used in own.items() for m in used if layer(m) in above] == []


def test_only_checking_imports_the_kernel():
    users = {layer(m) for m, used in IMPORTS.items() if "kernel" in map(layer, used)}
    assert users == {"kernel", "checking"}


def test_the_modules_form_no_cycle():
    order = list(TopologicalSorter(IMPORTS).static_order())  # It raises on a cycle.
    assert len(order) == len(IMPORTS)


def test_the_package_is_under_40_000_lines():
    assert sum(len(file.read_bytes().splitlines()) for file in FILES.values()) < 40_000
