"""The kernel's one entry: from a certificate's bytes to a verified claim, or to an error."""

from collections.abc import Callable, Iterator
from importlib import import_module
from typing import Any, Literal, NamedTuple, Protocol

from . import reader
from .budget import budget
from .errors import Malformed
from .expression import Expression, digest, read_expression
from .family import Poly
from .solver import Mode, Settled, SignClaim, plain_claims, second_opinion


class Proof(Protocol):
    """What the module of each kind gives back from its `verify(fields, expression, tick)`."""

    @property
    def lemmas(self) -> list[SignClaim]: ...

    @property
    def plain(self) -> Iterator[Poly]: ...

    def claim(self) -> list[str]: ...


class _Head(reader.Record, frozen=True):
    format: str
    version: int
    kind: Literal["locality", "refutation", "separation"]
    expression: Any
    remarks: dict[str, Any] = {}  # noqa: RUF012  # msgspec copies an empty default.


class Verified(NamedTuple):
    """`digest` is of the JSON without its remarks. `remarks` are unchecked: trust none."""

    kind: str
    digest: str
    expression: Expression
    proof: Proof
    signs: Settled
    remarks: dict[str, Any]

    def report(self) -> list[str]:
        lines = self.expression.lines()
        return [*lines, *self.proof.claim(), str(self.signs), f"digest: {self.digest}"]


def verify(
    data: bytes,
    signs: Mode = "auto",
    tick: Callable[[str, int, int], None] = lambda what, done, total: None,
    each_claim: Callable[[SignClaim], None] | None = None,
) -> Verified:
    """Raises a KernelError unless the claim holds. `each_claim` is shown every sign claim."""
    document = reader.document(data)
    if isinstance(version := document.get("version"), int) and version != 1:
        raise Malformed("version", "unknown format version", expected=1, found=version)
    head = reader.shaped({k: document[k] for k in _Head.__struct_fields__ if k in document}, _Head)
    fields = {k: v for k, v in document.items() if k not in _Head.__struct_fields__}
    with budget(len(data)):
        expression = read_expression(head.expression)
        proof: Proof = import_module(f".{head.kind}", __package__).verify(fields, expression, tick)
    plain = plain_claims(proof.plain)
    if each_claim:
        listed = list(plain)
        with budget(len(data)):
            for claim in proof.lemmas + listed:
                each_claim(claim)
        plain = iter(listed)
    settled = second_opinion(proof.lemmas, plain, signs, tick)
    document.pop("remarks", None)
    return Verified(head.kind, digest(document), expression, proof, settled, head.remarks)
