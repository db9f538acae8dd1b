"""`certify.replay`: a counterexample, run through the user's own model on the real graph."""

from collections.abc import Sequence
from decimal import Decimal
from math import isfinite, prod
from typing import TYPE_CHECKING, Any, NamedTuple

from flint import fmpq, fmpz

from certify.algebra.numbers import abridged
from certify.checking.check import check
from certify.graphs.witnesses import witnesses
from certify.language.expression import Expression
from certify.pt2.fusion import fuse
from certify.pt2.program import NODES, Meta, Program
from certify.support import limits
from certify.support.errors import Rejected
from certify.torch.interface import Part, Usage
from certify.torch.model import TorchModel
from certify.torch.read import ModelLike, read_model

if TYPE_CHECKING:
    from certify.checking.check import CertificateLike

BYTES = 2**28
"""The most that one tensor of a replay may take."""


class Replay(NamedTuple):
    """One graph of a refutation. The exact values decide; the floats are an observation."""

    name: str
    """`graph`, or `minus` or `plus` of the pair."""
    n: str | None
    theta: tuple[str, ...] | None
    """Both are None for a graph that is of no family."""
    exact: str
    target: str
    dtype: str
    floats: tuple[float, float] | None = None
    """The least and the greatest output on the judged nodes; None if the graph is too large."""
    accepted: int = 0
    """Those of the judged nodes that the model accepts in floating point."""
    reads: str = "output"
    """What `floats` are."""
    where: str = "on class O"
    judged: int = 0
    """How many nodes are judged, if the graph was built."""
    enclosed: bool = False
    """Whether `exact` is only the upper end of a narrow enclosure, which does not hold 0."""

    @property
    def reproduced(self) -> bool:
        """Whether floating point gives the exact verdict on every judged node."""
        wanted = self.judged if fmpq(self.exact) > 0 else 0
        return self.floats is not None and self.accepted == wanted

    def record(self) -> dict[str, Any]:
        floats = self.floats and list(map(as_json, self.floats))
        return self._asdict() | {"floats": floats, "reproduced": self.reproduced}

    def __str__(self) -> str:
        head = self.name
        if self.n and self.theta:
            head += f", N = {abridged(self.n)}, θ = ({', '.join(map(abridged, self.theta))})"
        verdicts = ["accept" if fmpq(x) > 0 else "reject" for x in (self.exact, self.target)]
        proved = f"exact:   model {abridged(self.exact)}"
        if self.enclosed:
            proved = f"in balls: model {approximately(self.exact)}"
        floating = "not run: the graph is too large to build"
        if self.floats:
            low, high = (f"{x:.6g}" for x in self.floats)
            floating = (
                f"{self.reads} {low if low == high else f'{low} to {high}'}, "
                f"{self.accepted} of {self.judged} nodes accepted"
                f"{'' if self.reproduced else '; rounding errors change the verdict'}"
            )
        return (
            f"{head}, {self.where}\n  {proved} ({verdicts[0]}), "
            f"target {abridged(self.target)} ({verdicts[1]})\n  {self.dtype}: {floating}"
        )


def approximately(number: str) -> str:
    return f"≈{Decimal(int(fmpq(number).p)) / int(fmpq(number).q):.6g}"


def as_json(number: float) -> float | str:
    """JSON has no infinite numbers."""
    return number if isfinite(number) else str(number)


def replay(
    model: ModelLike,
    certificate: "CertificateLike",
    inputs: Sequence[str] | None = None,
    output: Part | None = None,
) -> list[Replay]:
    """Verify a refutation of a module or a `.pt2` file, and run the model on its graphs."""
    read = read_model(model, Usage(inputs, output))
    expression = fuse(read.circuit).expression
    verdict = check(certificate, against=expression, kind=refutation_kind(expression))
    if not verdict:
        raise Rejected(f"this is no verified refutation of this model: {verdict.report[0]}")
    return replay_all(read, verdict.facts)


def refutation_kind(expression: Expression) -> str:
    return "refutation" if expression.exact else "ball-refutation"


def replay_all(model: TorchModel, facts: dict[str, Any]) -> list[Replay]:
    """The same, for the `graph` and `pair` of a refutation that has been verified."""
    from certify.torch.run import scores

    forward, program, circuit = model.forward(), model.program, model.circuit
    two = prod(circuit.output.row) == 2
    threshold = circuit.decision.threshold
    reads = "second output less first" if two else "probability" if threshold else "output"
    replays = []
    stated = {"graph": facts["graph"], **(facts["pair"] or {})}
    for name, witness in witnesses(facts).items():
        n, theta = stated[name].get("n"), tuple(stated[name].get("theta", ())) or None
        values = _value(stated[name]), stated[name]["target"]
        result = Replay(
            name,
            n,
            theta,
            *values,
            model.precision,
            reads=reads,
            where=witness.where,
            enclosed="value" not in stated[name],
        )
        if program and _fits(program, *witness.size()):
            nodes = witness.judged_nodes()
            judged = scores(forward, model.interface, witness.build())[nodes.start : nodes.stop]
            result = result._replace(
                floats=(float(judged.min()), float(judged.max())),
                accepted=int((judged > threshold).sum()),
                judged=len(nodes),
            )
        replays.append(result)
    return replays


def _value(witness: dict[str, Any]) -> str:
    """Both ends of an enclosure have the sign of the value."""
    value: str = witness["value" if "value" in witness else "high"]
    return value


def _fits(program: Program, nodes: fmpz, edges: fmpz) -> bool:
    def size(meta: Meta) -> fmpz:
        rows = (nodes if meta.shape[axis] == NODES else 2 * edges + nodes for axis in meta.growing)
        return prod(rows, start=fmpz(prod(meta.row) * meta.dtype.itemsize))

    # An index that is expanded to the width of the messages takes no memory of its own.
    built = [meta for meta in program.tensors.values() if meta.dtype.kind == "f"]
    largest = max(map(size, [program.tensors[program.edge_index], *built]))
    return largest <= BYTES and nodes <= limits.NODES
