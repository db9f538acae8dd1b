"""What has been verified, in words and as data. No name from the file appears."""

from typing import Any, assert_never

from msgspec import UNSET, to_builtins

from .core.expression import estar
from .core.family import PAPER, Family
from .core.graphs import GraphRecord
from .core.printing import expression_lines
from .core.steps import Expression
from .equivalence.verify import Equivalence
from .indistinguishable import Indistinguishable
from .kinds import Proof
from .locality.verify import Locality
from .refutation.ball_refutation import BallRefutation, BallRefutationRecord, NodeEnclosure
from .refutation.verify import Refutation, RefutationRecord, SmallRefutation, Witness
from .separation import Separation, SeparationRecord

_MOST_TERMS = 9
"""Of a local vector's entry that is printed."""


def subjects(proof: Proof) -> dict[str, Expression]:
    """The expressions that the claim is about, by their keys in the file."""
    match proof:
        case Locality() | Separation():
            return {"expression": proof.expression}
        case Refutation() | SmallRefutation() | BallRefutation():
            return {"expression": proof.expression, "target": proof.target}
        case Indistinguishable():
            return {}
        case Equivalence():
            return {"expression": proof.expression, "equivalent": proof.equivalent}
        case _:
            assert_never(proof)


def facts(proof: Proof) -> dict[str, Any]:
    match proof:
        case Locality():
            return {}
        case Refutation():
            witnesses = {
                "graph": to_builtins(proof.body.graph),
                "pair": to_builtins(proof.body.pair),
            }
            return {"target_is_estar": _is_estar(proof.target), **witnesses, **_hub(proof.body)}
        case SmallRefutation():
            witnesses = {"graph": to_builtins(proof.graph), "pair": None}
            return {"target_is_estar": _is_estar(proof.target), **witnesses}
        case BallRefutation():
            witness = {
                "graph": to_builtins(proof.graph),
                "pair": None,
                "precision": proof.body.precision,
            }
            return {"target_is_estar": _is_estar(proof.target), **witness, **_hub(proof.body)}
        case Separation():
            keys = ("wall", "low", "high", "positive", "negative")
            return {key: getattr(proof.body, key) for key in keys} | _hub(proof.body)
        case Indistinguishable():
            pair = proof.body
            pattern = pair.pattern and {"nodes": pair.pattern.nodes, "edges": pair.pattern.edges}
            return {"layers": pair.layers, "total": pair.total, "pattern": pattern}
        case Equivalence():
            return {"equivalent_digest": proof.equivalent.digest}
        case _:
            assert_never(proof)


def _is_estar(expression: Expression) -> bool:
    return expression.digest == estar().digest


def _hub(body: RefutationRecord | BallRefutationRecord | SeparationRecord) -> dict[str, Any]:
    return {} if body.family is UNSET else {"family": to_builtins(body.family)}


def claim_lines(proof: Proof) -> list[str]:
    match proof:
        case Locality():
            return _locality(proof)
        case Refutation():
            return _refutation(proof)
        case Separation():
            return _separation(proof)
        case SmallRefutation():
            return _small_refutation(proof)
        case Indistinguishable():
            return _indistinguishable(proof)
        case BallRefutation():
            return _ball_refutation(proof)
        case Equivalence():
            return _equivalence(proof)
        case _:
            assert_never(proof)


def _locality(proof: Locality) -> list[str]:
    claim = "claim: this expression is asymptotically local (Definition 6.3)"
    if proof.body.literal:
        claim += ", with every nonzero coefficient in 𝒫 and every sign known on each cell"
    cells = proof.body.cells
    counts = f"cylindrical polynomials: {len(proof.walls.members)}; cells: {len(cells)}"
    if unsure := sum(cell.point is None for cell in cells):
        counts += f", of which {unsure} not known to be non-empty"
    lines = [claim, counts]
    last = proof.body.steps[-1]
    if not last.is_stated:
        return lines
    for name, entry in zip(PAPER.classes, proof.vectors.whole(last.step), strict=True):
        (value,) = entry.on(0)
        if len(entry.values) == 1 and len(value) <= _MOST_TERMS:
            lines.append(f"local vector on {name}: {value}")
    return lines


def _differs_from(target: Expression) -> list[str]:
    claim = "claim: this expression is not Boolean equivalent to the target"
    if _is_estar(target):
        return [claim, "the target is E⋆"]
    lines = [f"in the target, {line}" for line in expression_lines(target)]
    return [*lines, claim, "the target is not E⋆ as the paper writes it"]


def _family(family: Family) -> list[str]:
    if family is PAPER:
        return []
    trees = [
        f"{count} in {family.classes[child]} for each node of {family.classes[parent]}"
        for child in range(len(PAPER.classes), len(family.classes))
        for parent in range(child)
        if (count := family.quotient[parent][child])
    ]
    features = []
    for index, row in enumerate(family.features, 1):
        where = [name for name, value in zip(family.classes, row, strict=True) if value]
        features.append(f"P{index} is 1 on {', '.join(where) or 'no class'}")
    shape = f"family: the paper's tracks, no edges inside O, and children: {'; '.join(trees)}"
    return [shape, *_on_one_line(features)]


def _on_one_line(features: list[str]) -> list[str]:
    """A long report is shown by its two ends, so no file may put many lines after its claim."""
    return [f"  {'; '.join(features)}"] if features else []


def _refutation(proof: Refutation) -> list[str]:
    lines = [*_differs_from(proof.target), *_family(proof.family)]
    judged = proof.family.classes[proof.family.judged]
    lines.append(f"graph: on class {judged} {_witness(proof.body.graph)}")
    if proof.body.pair:
        lines.append(f"pair: the expression has one value on {judged}, while the target flips")
        lines += [f"  {_witness(proof.body.pair.minus)}", f"  {_witness(proof.body.pair.plus)}"]
    return lines


def _witness(witness: Witness) -> str:
    place = f"N = {witness.n}, θ = ({', '.join(witness.theta)})"
    return f"at {place} the expression is {witness.value} and the target is {witness.target}"


def _listed(graph: GraphRecord) -> list[str]:
    edges = ", ".join(f"{a}-{b}" for a, b in graph.edges) or "none"
    features = [f"P{index}: {row}" for index, row in enumerate(graph.features, 1)]
    return [f"graph: nodes: {graph.nodes}; edges: {edges}", *_on_one_line(features)]


def _small_refutation(proof: SmallRefutation) -> list[str]:
    graph = proof.graph
    return [
        *_differs_from(proof.target),
        *_listed(graph),
        f"at node {graph.node} the expression is {graph.value} and the target is {graph.target}",
    ]


def _ball_refutation(proof: BallRefutation) -> list[str]:
    graph, lines = proof.graph, _differs_from(proof.target)
    if isinstance(graph, NodeEnclosure):
        lines += _listed(graph)
        place = f"at node {graph.node}"
    else:
        lines += _family(proof.family)
        judged = proof.family.classes[proof.family.judged]
        place = f"graph: on class {judged} at N = {graph.n}, θ = ({', '.join(graph.theta)})"
    enclosure = f"[{graph.low}, {graph.high}]"
    return [
        *lines,
        f"{place} the expression is in {enclosure} and the target is {graph.target}",
        f"that enclosure and its sign rest on ball arithmetic at {proof.body.precision} bits",
    ]


def _separation(proof: Separation) -> list[str]:
    body, family = proof.body, proof.signs.family
    judged = family.classes[family.judged]
    sides = zip(body.low, ("u1", "u2", "α"), body.high, strict=True)
    return [
        "claim: no eventually constant expression, with any real coefficients, "
        "is Boolean equivalent to this one",
        *_family(family),
        f"wall: g = {body.wall}, in the box {', '.join(map(' ≤ '.join, sides))}",
        f"where g > 0, for large N it accepts {judged}, with the value {body.positive}",
        f"where g < 0, for large N it rejects {judged}, with the value {body.negative}",
    ]


def _indistinguishable(proof: Indistinguishable) -> list[str]:
    pair = proof.body
    depth = "of any depth" if pair.layers is None else f"of depth at most {pair.layers}"
    networks = f"network {depth}, {'even with' if pair.total else 'without'} sums over all nodes,"
    twins = "the two graphs"
    if pair.nodes:
        twins = f"node {pair.nodes[0]} of the first graph and node {pair.nodes[1]} of the second"
    lines = [f"claim: no message-passing {networks} tells apart {twins}"]
    if pair.pattern:
        edges = ", ".join(f"{a}-{b}" for a, b in pair.pattern.edges)
        lines.append(f"the first lies in a copy of the pattern {edges}, and the second in none")
    sizes = (f"{graph.nodes} nodes and {len(graph.edges)} edges" for graph in pair.graphs)
    return [*lines, f"graphs: {'; '.join(sizes)}"]


def _equivalence(proof: Equivalence) -> list[str]:
    return [
        *(f"in the equivalent, {line}" for line in expression_lines(proof.equivalent)),
        "claim: this expression is Boolean equivalent to that one, on all graphs with Boolean "
        "features, and each activation of that one is eventually constant",
        f"atoms: {len(proof.atoms.atoms)}; lemmas: {len(proof.claims)}",
    ]
