import json
import sys
from importlib.util import find_spec
from shutil import which
from typing import NamedTuple

import pytest

from certify.cli import main
from certify.support import lake
from certify.support.errors import InputError

CHROMIUM = which("chromium") or which("chromium-browser")


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def records(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def cli(capsys):
    """Run a command in this process: `cli("prove", path, "-o", other).status`."""

    def run(*words):
        try:
            status = main([str(word) for word in words])
        except SystemExit as stop:
            status = stop.code
        return Outcome(status, *capsys.readouterr())

    return run


@pytest.fixture
def long_integers():
    """Lift Python's digit limit for a test's own arithmetic; call it after the product has run."""
    limit = sys.get_int_max_str_digits()
    yield lambda: sys.set_int_max_str_digits(0)
    sys.set_int_max_str_digits(limit)


def _has_lean():
    try:
        return lake.find_lake(lake.find_project())
    except InputError:
        return None


NEEDS = {
    "browser": ("Chromium and pdftotext", lambda: CHROMIUM and which("pdftotext")),
    "cvc5": ("cvc5: pip install cvc5", lambda: find_spec("cvc5")),
    "dask": ("Dask: pip install distributed", lambda: find_spec("distributed")),
    "latex": ("pdflatex", lambda: which("pdflatex")),
    "lean": ("Lean: see docs/lean.md", _has_lean),
    "torch": ("the torch extra", lambda: find_spec("torch") and find_spec("torch_geometric")),
}
"""For each marker, what its tests need, and how to tell that it is there."""
NOT_QUICK = {*NEEDS, "install", "slow"}


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="only quick tests that need no extras")
    parser.addoption("--no-skips", action="store_true", help="fail the run if a test is skipped")


def pytest_collection_modifyitems(config, items):
    if config.getoption("quick"):
        items[:] = [item for item in items if NOT_QUICK.isdisjoint(_markers(item))]
    for marker, (thing, is_there) in NEEDS.items():
        marked = [item for item in items if marker in _markers(item)]
        if marked and not is_there():
            for item in marked:
                item.add_marker(pytest.mark.skip(reason=f"needs {thing}"))


def _markers(item):
    return {marker.name for marker in item.iter_markers()}


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.config.getoption("no_skips") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(autouse=True)
def one_thread(request):
    if "torch" in _markers(request.node):
        import torch

        torch.set_num_threads(1)
