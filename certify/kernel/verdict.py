"""The kernel's one entry: from a certificate's bytes to a verified claim, or to an error."""

from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from .core import reader
from .core.budget import allowance, budget
from .core.errors import Malformed, Undecided
from .core.proof import Tick, Way, expression_lines
from .core.records import json_digest
from .core.steps import Feature

if TYPE_CHECKING:
    from .architecture import Architecture
    from .equivalence.verify import Equivalence
    from .indistinguishable import Indistinguishable
    from .locality.verify import Locality
    from .refutation.verify import Refutation
    from .separation import Separation
    from .symbolic import Symbolic

    OnFamily = Locality | Symbolic | Separation | Architecture
    AnyProof = OnFamily | Refutation | Equivalence | Indistinguishable

KINDS = (
    "locality",
    "symbolic-locality",
    "refutation",
    "ball-refutation",
    "separation",
    "equivalence",
    "agreement",
    "indistinguishable",
    "architecture",
)
VERSIONS = (1, 2, 3)
"""Each allows all that the one before does."""

SMALL_BYTES, SMALL_WORK = 2**15, 2**23
"""A certificate is small if it has at most so many bytes, and the rules need at most this work."""

_WAYS = {
    "plain": "plain, by the rules alone",
    "shortcuts": "with the shortcuts; --plain avoids them",
}


def _verify_kind(kind: str, fields: dict[str, Any], way: Way, tick: Tick) -> "AnyProof":
    """Each kind is imported in its case, so that a verdict loads no other."""
    match kind:
        case "locality":
            from .locality.verify import verify_locality

            return verify_locality(fields, way, tick)
        case "symbolic-locality":
            from .symbolic import verify_symbolic

            return verify_symbolic(fields)
        case "refutation" | "ball-refutation":
            from .refutation.verify import verify_refutation

            return verify_refutation(fields, kind == "ball-refutation", tick)
        case "separation":
            from .separation import verify_separation

            return verify_separation(fields, way, tick)
        case "equivalence" | "agreement":
            from .equivalence.verify import verify_equivalence

            return verify_equivalence(fields, kind == "agreement", tick)
        case "indistinguishable":
            from .indistinguishable import verify_pair

            return verify_pair(fields, tick)
        case "architecture":
            from .architecture import verify_architecture

            return verify_architecture(fields, way, tick)
        case _:
            raise Malformed("schema", "unknown kind", expected=", ".join(KINDS), found=ascii(kind))


class _Head(reader.Record, frozen=True):
    format: str
    version: int
    kind: str
    remarks: dict[str, Any] = {}  # noqa: RUF012  # msgspec copies an empty default.


class Verified(NamedTuple):
    """`digest` is of the JSON without its remarks. `remarks` are unchecked: trust none."""

    kind: str
    digest: str
    proof: "AnyProof"
    remarks: dict[str, Any]

    def report(self) -> list[str]:
        expression = self.proof.subjects.get("expression")
        lines = expression_lines(expression) if expression else []
        return [*lines, *self.proof.claim_lines(), f"way: {_WAYS[self.proof.way]}"]


def verify(
    data: bytes, way: Way | None = None, tick: Tick = lambda what, done, total: None
) -> Verified:
    """Raises a KernelError unless the claim holds. By default only a small file goes plainly."""
    document = reader.document(data)
    if isinstance(version := document.get("version"), int) and version not in VERSIONS:
        raise Malformed("version", "unknown format version", expected="1, 2 or 3", found=version)
    common = {key: value for key, value in document.items() if key in _Head.__struct_fields__}
    head = reader.shaped(common, _Head)
    fields = {key: value for key, value in document.items() if key not in common}
    proof = None
    if way is None and len(data) <= SMALL_BYTES:
        with suppress(Undecided), budget(SMALL_WORK):
            proof = _verify_kind(head.kind, fields, "plain", tick)
    if proof is None:
        with budget(allowance(len(data))):
            proof = _verify_kind(head.kind, fields, way or "shortcuts", tick)
    if head.version < (needed := _version_needed(proof)):
        problem = "the file uses more than its format version has"
        raise Malformed("version", problem, expected=needed, found=head.version)
    document.pop("remarks", None)
    return Verified(head.kind, json_digest(document), proof, head.remarks)


def _version_needed(proof: "AnyProof") -> int:
    steps = (step for expression in proof.subjects.values() for step in expression.steps)
    has_several_features = any(isinstance(step, Feature) and step.index > 1 for step in steps)
    return max(proof.version, 2 if has_several_features else 1)
