"""Writes docs/api.md from the docstrings. Run it as `python3 tasks.py api`.

It reads the source and imports none of it, so it needs no extra and gives one text on every Python.
"""

import ast
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "docs" / "api.md"
WIDTH = 100

HEAD = """# The Python API

`python3 tasks.py api` writes this page from the docstrings. [Commands](commands.md#from-python)
has an example, and says how expressions, certificates and numbers are given. A type
without `certify.` before its name is only returned, and needs no import.
"""


class Definition(NamedTuple):
    node: ast.FunctionDef | ast.ClassDef
    module: ast.Module


@cache
def parsed(module: str) -> ast.Module:
    return ast.parse((ROOT / f"{module.replace('.', '/')}.py").read_text("utf-8"))


def definition_of(name: str, module: ast.Module) -> Definition | None:
    """The function or class that the module defines, or takes from certify, under this name."""
    for node in module.body:
        is_function = isinstance(node, ast.FunctionDef) and ast.get_docstring(node)  # No overload.
        if (is_function or isinstance(node, ast.ClassDef)) and node.name == name:
            return Definition(node, module)
    for node in ast.walk(module):
        is_ours = isinstance(node, ast.ImportFrom) and node.module.startswith("certify.")
        if is_ours and any(alias.name == name for alias in node.names):
            return definition_of(name, parsed(node.module))
    return None


def public() -> dict[str, Definition]:
    stub = ast.parse((ROOT / "certify" / "__init__.pyi").read_text("utf-8"))
    imports = [node for node in stub.body if isinstance(node, ast.ImportFrom)]
    found = {alias.name: definition_of(alias.name, stub) for i in imports for alias in i.names}
    undocumented = [name for name, definition in found.items() if definition is None]
    assert not undocumented, f"these public functions have no docstring: {undocumented}"
    return found


def returned_by(function: Definition) -> Iterator[Definition]:
    for name in re.findall(r"\w+", type_text(function.node.returns)):
        if found := definition_of(name, function.module):
            yield found


def type_text(annotation: ast.expr) -> str:
    is_quoted = isinstance(annotation, ast.Constant) and isinstance(annotation.value, str)
    return annotation.value if is_quoted else ast.unparse(annotation)


def default_text(default: ast.expr, module: ast.Module) -> str:
    """A module's constant stands as its value."""
    text = ast.unparse(default)
    for node in module.body:
        if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == text:
            return ast.unparse(node.value)
    return text


def signature(name: str, function: ast.FunctionDef, module: ast.Module) -> str:
    given = function.args
    required = [None] * (len(given.args) - len(given.defaults))

    def written(arguments, defaults):
        return [
            argument.arg + (f"={default_text(default, module)}" if default else "")
            for argument, default in zip(arguments, defaults, strict=True)
            if argument.arg != "self"
        ]

    words = written(given.args, required + given.defaults)
    if given.vararg or given.kwonlyargs:
        words.append(f"*{given.vararg.arg if given.vararg else ''}")
    words += written(given.kwonlyargs, given.kw_defaults)
    result = type_text(function.returns)
    line = f"{name}({', '.join(words)}) -> {result}"
    if len(line) <= WIDTH:
        return line
    return f"{name}(\n" + "".join(f"    {word},\n" for word in words) + f") -> {result}"


def prose(docstring: str | None) -> str:
    """With each page of the manual that it mentions as a link."""
    return re.sub(r"docs/([\w-]+\.md)", r"[\1](\1)", docstring or "")


def members(definition: Definition) -> Iterator[str]:
    body = definition.node.body
    for node, following in zip(body, [*body[1:], None], strict=True):
        if isinstance(node, ast.AnnAssign):
            heading = f"{ast.unparse(node.target)}: {type_text(node.annotation)}"
            docstring = following.value.value if isinstance(following, ast.Expr) else None
        elif isinstance(node, ast.FunctionDef):
            decorators = " ".join(map(ast.unparse, node.decorator_list))
            if "classmethod" in decorators:  # Users are handed results, and build none.
                continue
            if "property" in decorators:
                heading = f"{node.name}: {type_text(node.returns)}"
            else:
                heading = signature(node.name, node, definition.module)
            docstring = ast.get_docstring(node)
        else:
            continue
        if not heading.startswith("_"):
            said = f". {' '.join(prose(docstring).split())}" if docstring else ""
            yield f"- `{heading}`{said}"


def section(definition: Definition, prefix: str) -> str:
    node = definition.node
    parts = [f"### `{prefix}{node.name}`"]
    if isinstance(node, ast.FunctionDef):
        parts.append(f"```text\n{signature(node.name, node, definition.module)}\n```")
    parts.append(prose(ast.get_docstring(node)))
    if isinstance(node, ast.ClassDef):
        bases = [ast.unparse(base) for base in node.bases]
        parts += [f"It is a `{base}`." for base in bases if definition_of(base, definition.module)]
        parts.append("\n".join(members(definition)))
    return "\n\n".join(filter(None, parts)) + "\n"


def text() -> str:
    names = dict(sorted(public().items()))
    functions = [d for d in names.values() if isinstance(d.node, ast.FunctionDef)]
    classes = {name: d for name, d in names.items() if isinstance(d.node, ast.ClassDef)}
    classes |= {d.node.name: d for function in functions for d in returned_by(function)}
    parts = [HEAD, "## Functions\n", *(section(d, "certify.") for d in functions), "## Types\n"]
    parts += [section(d, "certify." * (name in names)) for name, d in sorted(classes.items())]
    return "\n".join(parts)


if __name__ == "__main__":
    PAGE.write_text(text(), encoding="utf-8", newline="\n")
