"""Disable each check of the kernel in turn, and see that some test then fails.

    python -m tests.mutation.teeth [TESTS...]

The checks are found in the source: each `raise` of a kernel error, each call of a function that
does nothing but raise one on a condition, and each part of their conditions. One run of the tests
shows which of them end at which check. These are run again, in a fork, without that check.
"""

import ast
import gc
import os
import signal
import sys
from collections import defaultdict
from pathlib import Path
from types import CodeType, FunctionType
from typing import NamedTuple

import pytest
from _pytest.runner import runtestprotocol

from certify.kernel.core import errors

KERNEL = Path(errors.__file__).parents[1]
FILES = [*sorted(KERNEL.rglob("*.py")), KERNEL.parent / "checking" / "solver.py"]
TESTS = Path(__file__).parents[1] / "kernel"
_SLOW = ("test_budget.py", "test_contract.py", "test_isolation.py", "test_properties.py")
_SECONDS = 15


class Check(NamedTuple):
    """Putting `replacement` for `node` disables a check whose error comes from `line`."""

    file: Path
    line: int
    node: ast.AST
    replacement: ast.AST

    def __str__(self):
        change = f"{ast.unparse(self.node)[:70]}  ->  {ast.unparse(self.replacement)}"
        return f"{self.file.relative_to(KERNEL.parent)}:{self.line}: {change}"


def _is_raise(node):
    called = isinstance(node, ast.Raise) and isinstance(node.exc, ast.Call) and node.exc.func
    return isinstance(called, ast.Name) and hasattr(errors, called.id)


def _is_guard(node):
    body = node.body if isinstance(node, ast.FunctionDef) else []
    return len(body) == 1 and isinstance(body[0], ast.If) and _is_raise(body[0].body[0])


def _called(node):
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        return ast.unparse(node.value.func).rpartition(".")[2]


def _parts(test, passing):
    """Ways to excuse one part of a condition, which lets the check pass if it is `passing`."""
    if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
        yield from _parts(test.operand, not passing)
    elif isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And) == passing:
        for part in test.values:
            yield part, ast.Constant(passing)
            yield from _parts(part, passing)
    elif passing and isinstance(test, ast.Compare) and len(test.ops) == 2:
        yield test, ast.Compare(test.left, test.ops[:1], test.comparators[:1])
        yield test, ast.Compare(test.comparators[0], test.ops[1:], test.comparators[1:])
    elif passing and isinstance(test, ast.Call) and ast.unparse(test.func) == "all":
        yield from _parts(getattr(test.args[0], "elt", None), passing)


def checks():
    trees = {file: ast.parse(file.read_text("utf-8")) for file in FILES}
    guards = {node.name for tree in trees.values() for node in ast.walk(tree) if _is_guard(node)}
    for file, tree in trees.items():
        for node in ast.walk(tree):
            if _is_raise(node):
                yield Check(file, node.lineno, node, ast.Pass())
            elif isinstance(node, ast.If) and _is_raise(node.body[-1]):
                for change in _parts(node.test, False):
                    yield Check(file, node.body[-1].lineno, *change)
            elif _called(node) in guards:
                for change in [(node, ast.Pass()), *_parts(node.value.args[0], True)]:
                    yield Check(file, node.lineno, *change)


def disable(check, functions):
    """Give the loaded functions of the check's file the code that they would have without it."""

    class Change(ast.NodeTransformer):
        def visit(self, node):
            if type(node) is type(check.node) and _place(node) == _place(check.node):
                return ast.copy_location(check.replacement, node)
            return self.generic_visit(node)

    tree = ast.fix_missing_locations(Change().visit(ast.parse(check.file.read_text("utf-8"))))
    codes = [compile(tree, str(check.file), "exec")]
    for code in codes:
        codes += [c for c in code.co_consts if isinstance(c, CodeType)]
    new = {(code.co_qualname, code.co_firstlineno): code for code in codes}
    for function in functions:
        function.__code__ = new[function.__code__.co_qualname, function.__code__.co_firstlineno]


def _place(node):
    return node.lineno, node.col_offset, node.end_lineno, node.end_col_offset


class Teeth:
    """A pytest plugin. It replaces the loop over the tests."""

    def __init__(self):
        self.checks, self.toothless = list(checks()), []

    def _first_run(self, items):
        reached, initialise = defaultdict(dict), errors.KernelError.__init__

        def record(error, *arguments, **details):
            frame = sys._getframe(1)
            while frame:
                reached[frame.f_code.co_filename, frame.f_lineno][item] = None
                frame = frame.f_back
            initialise(error, *arguments, **details)

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(errors.KernelError, "__init__", record)
            for item in items:
                if _fails(item):
                    pytest.exit(f"{item.nodeid} fails with the kernel as it is", 1)
        return reached

    def pytest_runtestloop(self, session):
        reached = self._first_run(session.items)
        functions = defaultdict(list)
        for thing in gc.get_objects():
            if type(thing) is FunctionType and "<" not in thing.__qualname__:
                functions[thing.__code__.co_filename].append(thing)
        gc.freeze()
        for check in self.checks:
            if not _noticed(
                check, functions[str(check.file)], reached[str(check.file), check.line]
            ):
                self.toothless.append(check)
        return True


def _noticed(check, functions, items):
    """Whether a test fails without the check, and passes when the same code is loaded with it."""
    if not items:
        return False
    if (child := os.fork()) == 0:
        noticed = False
        try:
            signal.alarm(_SECONDS)
            disable(check, functions)
            if item := next(filter(_fails, items), None):
                disable(check._replace(replacement=check.node), functions)
                noticed = not _fails(item)
        finally:
            os._exit(noticed)
    # A signal counts as a failed test: without a check, FLINT may abort or never finish.
    return os.waitpid(child, 0)[1] != 0


def _fails(item):
    return any(report.failed for report in runtestprotocol(item, log=False))


def main(tests):
    teeth = Teeth()
    options = [f"--ignore={TESTS / name}" for name in _SLOW]
    options += [
        "-q",
        "--tb=no",
        "--assert=plain",
        "-p",
        "no:faulthandler",
        "-p",
        "no:cacheprovider",
    ]
    status = pytest.main([*(tests or [str(TESTS)]), *options], plugins=[teeth])
    for check in teeth.toothless:
        print(f"no test fails without {check}")
    print(f"{len(teeth.checks)} checks disabled in turn; unnoticed: {len(teeth.toothless)}")
    return int(status or bool(teeth.toothless))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
