"""`certify.replay`: a counterexample, run through the user's own model on the real graph."""

import json
from collections.abc import Sequence
from decimal import Decimal
from math import isfinite, prod
from typing import TYPE_CHECKING, Any, NamedTuple

from flint import fmpq, fmpz

from certify.algebra.numbers import abridged
from certify.bridge.interface import Part, Threshold, Usage
from certify.bridge.model import TorchModel
from certify.bridge.read import ModelLike, read_model
from certify.checking.check import check, content
from certify.circuit.fusion import fuse
from certify.families.stated import family_from_json
from certify.generate.refutation.findings import AtNode, Enclosed, Finding, OnClass, SmallGraph
from certify.language.expression import Expression
from certify.pt2.program import NODES, Meta, Program
from certify.support import limits
from certify.support.errors import Rejected

if TYPE_CHECKING:
    from certify.checking.check import CertificateLike

BYTES = 2**28
"""The most that one tensor of a replay may take."""

_SHOWN = 4


class Replay(NamedTuple):
    """One graph of a refutation. The exact values decide; the floats are an observation."""

    name: str
    """`graph`, its `rival`, or `minus` or `plus` of the pair."""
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
        floats = self.floats and list(map(_as_json, self.floats))
        return self._asdict() | {"floats": floats, "reproduced": self.reproduced}

    def __str__(self) -> str:
        head = self.name
        if self.n and self.theta:
            head += f", N = {abridged(self.n)}, θ = ({', '.join(map(abridged, self.theta))})"
        verdicts = ["accept" if fmpq(x) > 0 else "reject" for x in (self.exact, self.target)]
        proved = f"exact:   model {abridged(self.exact)}"
        if self.enclosed:
            proved = f"in balls: model {approximately(fmpq(self.exact))}"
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


class PairReplay(NamedTuple):
    """One of two small graphs that no weights tell apart. In float64 they gave one result."""

    name: str
    target: str
    dtype: str
    outputs: tuple[float, ...]
    """All of the model's outputs at the node."""
    reproduced: bool
    """Whether they are those on the other graph in this type too, up to small errors."""

    def record(self) -> dict[str, Any]:
        return self._asdict() | {"outputs": list(map(_as_json, self.outputs))}

    def __str__(self) -> str:
        shown = [f"{x:.6g}" for x in self.outputs[:_SHOWN]] + ["..."] * (len(self.outputs) > _SHOWN)
        caution = "" if self.reproduced else "; rounding errors make the two graphs differ"
        return f"{self.name}: {self.dtype} output {', '.join(shown)}{caution}"


def approximately(number: fmpq) -> str:
    return f"≈{Decimal(int(number.p)) / int(number.q):.6g}"


def _as_json(number: float) -> float | str:
    """JSON has no infinite numbers."""
    return number if isfinite(number) else str(number)


def replay(
    model: ModelLike,
    certificate: "CertificateLike",
    inputs: Sequence[str] | None = None,
    output: Part | None = None,
    threshold: Threshold | None = None,
    adjacency: str | None = None,
) -> list[Replay]:
    """Verify a refutation of a module or a `.pt2` file, and run the model on its graphs.

    The options are those of `from_torch`. A run that contradicts the exact values, by more than
    rounding explains, raises an InputError.
    """
    read = read_model(model, Usage(inputs, output, threshold, adjacency))
    findings = verified_findings(certificate, fuse(read.circuit).expression)
    return [replay_one(read, name, finding) for name, finding in findings.items()]


def verified_findings(
    certificate: "CertificateLike", model: Expression, target: Expression | None = None
) -> dict[str, Finding]:
    """The graphs of a refutation, once it is verified that they refute this model."""
    data = content(certificate)
    verdict = check(data, against=model, target=target)
    if not (verdict and verdict.kind in ("refutation", "ball-refutation")):
        why = f"it is a {verdict.kind}" if verdict else verdict.report[0]
        raise Rejected(f"this is no verified refutation of this model: {why}")
    document = json.loads(data)
    graphs = {"graph": document["graph"]}
    if document["pair"]:
        graphs |= {end: document["pair"][end] for end in ("minus", "plus")}
    elif model.provenance.open_threshold:  # Then `check` has verified a rival.
        graphs["rival"] = document["remarks"]["rival"]
    return {name: _finding(stated, document) for name, stated in graphs.items()}


def _finding(stated: dict[str, Any], document: dict[str, Any]) -> Finding:
    """The inverse of `Finding.stated`, for a graph that the kernel has verified."""
    place: OnClass | AtNode
    if "node" in stated:
        place = AtNode(SmallGraph(*(stated[key] for key in SmallGraph._fields)), stated["node"])
    else:
        family = family_from_json(document.get("family"))
        place = OnClass(family, family.instance(stated["theta"], stated["n"]))
    if document["kind"] == "refutation":
        return Finding(place, fmpq(stated["value"]), fmpq(stated["target"]))
    value = Enclosed(fmpq(stated["low"]), fmpq(stated["high"]), document["precision"])
    return Finding(place, value, fmpq(stated["target"]))


def replay_one(model: TorchModel, name: str, finding: Finding) -> Replay:
    from certify.bridge.comparison import require_value

    (place, value, target), decision = finding, model.circuit.decision
    n, theta = None, None
    if isinstance(place, OnClass):
        n, theta = str(place.graph.n), tuple(map(str, place.graph.theta))
    exact = value.high if isinstance(value, Enclosed) else value
    result = Replay(name, n, theta, str(exact), str(target), model.precision, reads=decision.reads)
    result = result._replace(where=place.where, enclosed=isinstance(value, Enclosed))
    if not (model.program and _fits(model.program, *place.nodes_and_edges())):
        return result
    graph, nodes = place.build(limits.EDGES, "a graph")
    scores = model.scores(graph)[nodes.start : nodes.stop]
    require_value(model, graph, nodes, exact, scores)
    return result._replace(
        floats=(float(scores.min()), float(scores.max())),
        accepted=int((scores > float(decision.threshold)).sum()),
        judged=len(nodes),
    )


def _fits(program: Program, nodes: fmpz, edges: fmpz) -> bool:
    def size(meta: Meta) -> fmpz:
        rows = (nodes if meta.shape[axis] == NODES else 2 * edges + nodes for axis in meta.growing)
        return prod(rows, start=fmpz(prod(meta.row) * meta.dtype.itemsize))

    # An index that is expanded to the width of the messages takes no memory of its own.
    built = [meta for meta in program.tensors.values() if meta.dtype.kind == "f"]
    largest = max(map(size, [program.tensors[program.edge_index], *built]))
    return largest <= BYTES and nodes <= limits.NODES
