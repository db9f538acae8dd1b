"""The outcome of screening one model, as plain data and as text."""

from typing import Any

from msgspec import Struct

from certify.algebra.numbers import abridged
from certify.screening.verdicts import Verdict
from certify.support.errors import Status
from certify.torch.replay import Replay


class Screening(Struct, frozen=True):
    name: str
    verdict: Verdict
    reason: str
    status: int = Status.OK.value
    layer: str | None = None
    activations: tuple[str, ...] = ()
    """Those that matter."""
    breaks: str | None = None
    """The first of them that breaks locality with these weights."""
    graph: dict[str, Any] | None = None
    """Where these weights fail, as the kernel has verified it."""
    certificate: bytes | None = None
    replays: tuple[Replay, ...] = ()
    notes: tuple[str, ...] = ()
    target: str = ""
    """The query that the verdict is about."""

    def __repr__(self) -> str:
        return f"<screening of {self.name}: {self.verdict}>"

    def __str__(self) -> str:
        lines = [f"{self.name}: {self.verdict}"]
        if self.status == Status.OK:
            lines.append(f"target: {self.target}")
        lines.append(f"{self.layer}: {self.reason}" if self.layer else self.reason)
        lines += [f"matters: {activation}" for activation in self.activations]
        if self.breaks:
            lines.append(f"first to break locality: {self.breaks}")
        if graph := self.graph:
            lines.append(
                f"verified counterexample: at N = {abridged(graph['n'])}, "
                f"θ = ({', '.join(map(abridged, graph['theta']))}) class O has the value "
                f"{abridged(graph['value'])}, and the target {abridged(graph['target'])}"
            )
        for replay in self.replays:
            lines += f"replay of {replay}".split("\n")
        lines += [f"note: {note}" for note in self.notes]
        return "\n  ".join(line.replace("\n", "\\n") for line in lines)
