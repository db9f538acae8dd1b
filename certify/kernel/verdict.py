"""The kernel's one entry: from a certificate's bytes to a verified claim, or to an error."""

from collections.abc import Callable
from itertools import chain
from typing import Any, NamedTuple

from . import reader
from .budget import budget
from .claims import claim_lines, subjects
from .digest import json_digest
from .errors import Malformed
from .kinds import KINDS, Proof, Tick
from .printing import expression_lines
from .sign_claims import SignClaim, sign_claims
from .solver import Mode, Settled, second_opinion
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
    signs: Settled
    remarks: dict[str, Any]

    def report(self) -> list[str]:
        expression = subjects(self.proof).get("expression")
        lines = expression_lines(expression) if expression else []
        lines += claim_lines(self.proof)
        if self.kind in ("locality", "separation"):  # The others make no sign claims.
            lines.append(str(self.signs))
        return [*lines, f"digest: {self.digest}"]


def verify(
    data: bytes,
    signs: Mode = "auto",
    tick: Tick = lambda what, done, total: None,
    all_claims: Callable[[list[SignClaim]], None] | None = None,
) -> Verified:
    """Raises a KernelError unless the claim holds. `all_claims` is shown every sign claim."""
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
    if all_claims:
        every = sign_claims(proof)
        claims = list(chain(every.lemmas, every.plain))
        with budget(len(data)):
            all_claims(claims)
    settled = second_opinion(sign_claims(proof), signs, tick)
    document.pop("remarks", None)
    return Verified(head.kind, json_digest(document), proof, settled, head.remarks)
