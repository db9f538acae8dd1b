"""A certificate as the generator hands it over: JSON data that nobody has checked yet."""

import json
from typing import Any

from msgspec import Struct, to_builtins
from msgspec.json import encode, format

from certify.families.family import Family
from certify.families.paper import PAPER
from certify.families.stated import family_to_json, version_of
from certify.language.expression import Expression
from certify.language.to_json import statement
from certify.support import limits
from certify.support.files import StrPath
from certify.support.outputs import atomic


class Certificate:
    """The JSON of docs/format.md. It is a claim only; `certify.check` says whether it holds."""

    def __init__(self, data: dict[str, Any]) -> None:
        self.data = data

    @classmethod
    def about(
        cls,
        kind: str,
        expression: Expression,
        body: Struct | dict[str, Any],
        remarks: dict[str, object] | None = None,
        family: Family = PAPER,
        version: int = 1,
    ) -> "Certificate":
        """`body` has the fields of that kind, and `version` is the least that they need."""
        names = {str(step): name for step, name in expression.names.items()}
        description = family_to_json(family)
        version = max(version, version_of(family), min(max(expression.features, default=1), 2))
        head: dict[str, object] = {"format": "certify", "version": version, "kind": kind}
        if description:
            head["family"] = description
        notes = {"notes": list(expression.notes)} if expression.notes else {}
        tail = {"remarks": {"names": names, **notes, **(remarks or {})}}
        return cls(head | {"expression": statement(expression)} | to_builtins(body) | tail)

    def __bytes__(self) -> bytes:
        data = (_layout(self.data, "") + "\n").encode()
        limits.within(len(data), limits.FILE_BYTES, "bytes in a certificate")
        return data

    def __repr__(self) -> str:
        return f"<unchecked {self.data['kind']} certificate>"

    def _repr_html_(self) -> str:
        """Notebooks show the proof, once it is verified."""
        from certify.report.notebook import certificate_html

        return certificate_html(self)

    def to_sympy(self) -> dict[str, Any]:
        """What it claims, in sympy's terms (see `Explanation`), once it is verified."""
        from certify.report.explanation import explain

        return explain(self).to_sympy()

    def write(self, path: StrPath) -> None:
        """Write it atomically: a failure leaves an existing file as it was."""
        with atomic(path) as file:
            file.write(bytes(self))


def _layout(value: Any, indent: str) -> str:
    """JSON with one step, cell or lemma to a line, so that a person can read and diff it."""
    inner = indent + " "
    if isinstance(value, dict) and any(isinstance(v, dict | list) for v in value.values()):
        lines = [f"{json.dumps(key)}: {_layout(item, inner)}" for key, item in value.items()]
        brackets = "{}"
    elif isinstance(value, list) and value and isinstance(value[0], dict):
        lines, brackets = [format(encode(item), indent=0).decode() for item in value], "[]"
    else:
        return json.dumps(value)
    return f"{brackets[0]}\n{inner}" + f",\n{inner}".join(lines) + f"\n{indent}{brackets[1]}"
