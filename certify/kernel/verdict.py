"""The kernel's one entry: from a certificate's bytes to a verified claim, or to an error."""

from typing import Any, NamedTuple

from .claims import claim_lines, subjects
from .core import reader
from .core.budget import budget
from .core.digest import json_digest
from .core.errors import Malformed
from .core.printing import expression_lines
from .kinds import KINDS, Proof, Tick
from .versions import VERSIONS, version_needed


class _Head(reader.Record, frozen=True):
    format: str
    version: int
    kind: str
    remarks: dict[str, Any] = {}  # noqa: RUF012  # msgspec copies an empty default.


class Verified(NamedTuple):
    """`digest` is of the JSON without its remarks. `remarks` are unchecked: trust none."""

    kind: str
    digest: str
    proof: Proof
    remarks: dict[str, Any]

    def report(self) -> list[str]:
        expression = subjects(self.proof).get("expression")
        lines = expression_lines(expression) if expression else []
        lines += claim_lines(self.proof)
        return lines


def verify(
    data: bytes,
    tick: Tick = lambda what, done, total: None,
) -> Verified:
    """Raises a KernelError unless the claim holds."""
    document = reader.document(data)
    if isinstance(version := document.get("version"), int) and version not in VERSIONS:
        raise Malformed("version", "unknown format version", expected="1 or 2", found=version)
    common = {key: value for key, value in document.items() if key in _Head.__struct_fields__}
    head = reader.shaped(common, _Head)
    if head.kind not in KINDS:
        raise Malformed("schema", "unknown kind", expected=", ".join(KINDS), found=ascii(head.kind))
    fields = {key: value for key, value in document.items() if key not in common}
    with budget(len(data)):
        proof = KINDS[head.kind](fields, tick)
    if head.version < (needed := version_needed(proof)):
        problem = "the file uses more than its format version has"
        raise Malformed("version", problem, expected=needed, found=head.version)
    document.pop("remarks", None)
    return Verified(head.kind, json_digest(document), proof, head.remarks)
