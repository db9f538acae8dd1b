"""The outcome of screening one model, as plain data and as text."""

from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from certify.algebra.numbers import abridged
from certify.screening.observations import Observation
from certify.screening.pair_replays import PairReplay
from certify.screening.verdicts import Kind, Verdict
from certify.support.errors import Status
from certify.torch.replay import Replay, approximately

_EDGES_SHOWN = 40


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

    def record(self) -> dict[str, Any]:
        replays = [replay.record() for replay in self.replays]
        observation = self.observation and self.observation._asdict()
        return asdict(self) | {"replays": replays, "observation": observation}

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
        if self.graph:
            lines.append(f"verified counterexample: {_witness(self.graph)}")
        lines += map(_side, self.pair or ())
        for replay in self.replays:
            lines += f"replay of {replay}".split("\n")
        if self.observation:
            lines.append(str(self.observation))
        lines += [f"note: {note}" for note in self.notes]
        return "\n  ".join(line.replace("\n", "\\n") for line in lines)


def _witness(graph: dict[str, Any]) -> str:
    if "edges" in graph:
        size = f"{graph['nodes']} nodes and {len(graph['edges'])} edges"
        place = f"on a graph of {size}, node {graph['node']}"
    else:
        theta = ", ".join(map(abridged, graph["theta"]))
        family = " of the target's family" if "family" in graph else ""
        judged = f"class {graph.get('class', 'O')}{family}"
        place = f"at N = {abridged(graph['n'])}, θ = ({theta}) {judged}"
    value = abridged(graph["value"]) if "value" in graph else approximately(graph["high"])
    return f"{place} has the value {value}, and the target {abridged(graph['target'])}"


def _side(side: dict[str, Any]) -> str:
    features = ", ".join(f"{name} = {value}" for name, value in side["features"].items())
    edges = " ".join(f"{a}-{b}" for a, b in side["edges"][:_EDGES_SHOWN])
    more = " ..." if len(side["edges"]) > _EDGES_SHOWN else ""
    return (
        f"{side['name']}, with {features} everywhere: the target is {abridged(side['target'])} "
        f"at node {side['node']}; edges {edges}{more}"
    )
