"""The outcome of screening one model, as plain data and as text."""

from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import asdict

from certify.bridge.replay import PairReplay, Replay
from certify.screening.verdicts import Kind, Verdict
from certify.support.errors import Status


class Observation(NamedTuple):
    wrong: int
    graphs: int
    """Half of them are accepted, so that a constant gets half of them wrong."""
    least_n: int
    greatest_n: int
    dtype: str
    rule: str

    def __str__(self) -> str:
        return (
            f"observed in {self.dtype}, not proved: {self.wrong} of {self.graphs} graphs next to "
            f"the wall are misclassified, with N from {self.least_n} to {self.greatest_n}; "
            f"a node is accepted where {self.rule}"
        )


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
    replays: tuple[Replay | PairReplay, ...] = ()
    notes: tuple[str, ...] = ()
    target: str = ""
    """The query that the verdict is about."""
    kind: Kind | None = None
    """The class of its architecture."""
    pair: list[dict[str, Any]] | None = None
    """Two small graphs that no weights tell apart. The target accepts a node of the first."""
    observation: Observation | None = None
    query: str | None = None
    """For an expression, how it was read."""
    evidence: tuple[str, ...] = ()
    """The counterexample or the two graphs, in words."""

    def record(self) -> dict[str, Any]:
        replays = [replay.record() for replay in self.replays]
        observation = self.observation and self.observation._asdict()
        return asdict(self) | {"replays": replays, "observation": observation}

    def __repr__(self) -> str:
        return f"<screening of {self.name}: {self.verdict}>"

    def __str__(self) -> str:
        lines = [f"{self.name}: {self.verdict}"]
        if self.query:
            lines.append(f"query: {self.query}")
        if self.status == Status.OK:
            lines.append(f"target: {self.target}")
        lines.append(f"{self.layer}: {self.reason}" if self.layer else self.reason)
        lines += [f"matters: {activation}" for activation in self.activations]
        if self.breaks:
            lines.append(f"first to break locality: {self.breaks}")
        lines += self.evidence
        for replay in self.replays:
            lines += f"replay of {replay}".split("\n")
        if self.observation:
            lines.append(str(self.observation))
        lines += [f"note: {note}" for note in self.notes]
        return "\n  ".join(line.replace("\n", "\\n") for line in lines)
