"""`certify.replay`: a counterexample, run through the user's own model on the real graph."""

from collections.abc import Sequence
from math import isfinite, prod
from typing import TYPE_CHECKING, Any, NamedTuple

from flint import fmpq, fmpz

from certify.algebra.numbers import abridged
from certify.checking.check import check
from certify.families.paper import PAPER
from certify.graphs.build import family_graph
from certify.pt2.fusion import fuse
from certify.pt2.program import NODES, Meta, Program
from certify.support.errors import Rejected
from certify.torch.model import ModelLike, TorchModel, read_model

if TYPE_CHECKING:
    from certify.checking.check import CertificateLike

BYTES = 2**28
"""The most that one tensor of a replay may take."""


class Replay(NamedTuple):
    """One graph of a refutation. The exact values decide; the floats are an observation."""

    name: str
    """`graph`, or `minus` or `plus` of the pair."""
    n: str
    theta: tuple[str, ...]
    exact: str
    target: str
    dtype: str
    floats: tuple[float, float] | None = None
    """The least and the greatest output on class O; None if the graph is too large to build."""
    accepted: int = 0
    """The nodes of class O, out of 2N, that the model accepts in floating point."""
    reads: str = "output"
    """What `floats` are."""

    @property
    def reproduced(self) -> bool:
        """Whether floating point gives the exact verdict on every node of class O."""
        wanted = 2 * fmpq(self.n) if fmpq(self.exact) > 0 else 0
        return self.floats is not None and self.accepted == wanted

    def record(self) -> dict[str, Any]:
        """As JSON, which has no infinite numbers."""
        floats = self.floats and [x if isfinite(x) else str(x) for x in self.floats]
        return self._asdict() | {"floats": floats, "reproduced": self.reproduced}

    def __str__(self) -> str:
        theta = ", ".join(map(abridged, self.theta))
        head = f"{self.name}, N = {abridged(self.n)}, θ = ({theta}), on class O"
        verdicts = ["accept" if fmpq(x) > 0 else "reject" for x in (self.exact, self.target)]
        floating = "not run: the graph is too large to build"
        if self.floats:
            low, high = (f"{x:.6g}" for x in self.floats)
            floating = (
                f"{self.reads} {low if low == high else f'{low} to {high}'}, "
                f"{self.accepted} of {2 * int(self.n)} nodes accepted"
                f"{'' if self.reproduced else '; rounding errors change the verdict'}"
            )
        return (
            f"{head}\n  exact:   model {abridged(self.exact)} ({verdicts[0]}), "
            f"target {abridged(self.target)} ({verdicts[1]})\n  {self.dtype}: {floating}"
        )


def replay(
    model: ModelLike, certificate: "CertificateLike", inputs: Sequence[str] | None = None
) -> list[Replay]:
    """Verify a refutation of a module or a `.pt2` file, and run the model on its graphs."""
    read = read_model(model, inputs)
    verdict = check(certificate, against=fuse(read.circuit).expression, kind="refutation")
    if not verdict:
        raise Rejected(f"this is no verified refutation of this model: {verdict.report[0]}")
    return replay_all(read, verdict.facts)


def replay_all(model: TorchModel, facts: dict[str, Any]) -> list[Replay]:
    """The same, for the `graph` and `pair` of a refutation that has been verified."""
    from certify.torch.run import outputs

    forward, program, circuit = model.forward(), model.program, model.circuit
    precision = [m.dtype.name for m in program.tensors.values() if m.dtype.kind == "f"]
    two = prod(program.tensors[program.output].row) == 2
    threshold = circuit.decision.threshold
    reads = "second output less first" if two else "probability" if threshold else "output"
    replays = []
    for name, witness in {"graph": facts["graph"], **(facts["pair"] or {})}.items():
        n, theta = witness["n"], tuple(witness["theta"])
        dtype = min(precision, default="int64")
        result = Replay(name, n, theta, witness["value"], witness["target"], dtype, reads=reads)
        if _fits(program, *PAPER.graph_size(PAPER.instance(theta, n))):
            on_o = outputs(forward, program, circuit, family_graph(theta, n))[: 2 * int(n)]
            accepted = int((on_o > threshold).sum())
            result = result._replace(
                floats=(float(on_o.min()), float(on_o.max())), accepted=accepted
            )
        replays.append(result)
    return replays


def _fits(program: Program, nodes: fmpz, edges: fmpz) -> bool:
    def size(meta: Meta) -> fmpz:
        rows = (nodes if meta.shape[axis] == NODES else 2 * edges + nodes for axis in meta.growing)
        return prod(rows, start=fmpz(prod(meta.row) * meta.dtype.itemsize))

    # An index that is expanded to the width of the messages takes no memory of its own.
    built = [meta for meta in program.tensors.values() if meta.dtype.kind == "f"]
    return max(map(size, [program.tensors[program.edge_index], *built])) <= BYTES
