"""Checkable certificates for "The Boolean Power of ReLU" (arXiv 2608.12617).

Each command is a function of the same name here. `__init__.pyi` lists the public names. They load
on first use, so that importing the package costs nothing.
"""

from functools import cache
from importlib import import_module
from typing import Any

__version__ = "0.3.0.dev0"


@cache
def _homes() -> dict[str, str]:
    """The module that holds each public name."""
    import ast

    with open(__file__ + "i", "rb") as stub:
        imports = [node for node in ast.parse(stub.read()).body if isinstance(node, ast.ImportFrom)]
    return {alias.name: node.module for node in imports for alias in node.names}


def __dir__() -> list[str]:
    return sorted(_homes())


def __getattr__(name: str) -> Any:
    if name not in _homes():
        raise AttributeError(f"module 'certify' has no attribute {name!r}")
    return getattr(import_module(_homes()[name]), name)
