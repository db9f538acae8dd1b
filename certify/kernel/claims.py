"""What has been verified, in words and as data. No name from the file appears."""

from typing import Any, assert_never

from msgspec import to_builtins

from .expression import estar
from .kinds import Proof
from .locality import Locality
from .paper_family import PAPER
from .printing import expression_lines
from .refutation import Refutation, Witness
from .separation import Separation
from .steps import Expression

_MOST_TERMS = 9
"""Of a local vector's entry that is printed."""


def subjects(proof: Proof) -> dict[str, Expression]:
    """The expressions that the claim is about, by their keys in the file."""
    match proof:
        case Locality() | Separation():
            return {"expression": proof.expression}
        case Refutation():
            return {"expression": proof.expression, "target": proof.target}
        case _:
            assert_never(proof)


def facts(proof: Proof) -> dict[str, Any]:
    match proof:
        case Locality():
            return {}
        case Refutation():
            return {
                "target_is_estar": proof.target.digest == estar().digest,
                "graph": to_builtins(proof.graph),
                "pair": to_builtins(proof.pair),
            }
        case Separation():
            keys = ("wall", "low", "high", "positive", "negative")
            return {key: getattr(proof.body, key) for key in keys}
        case _:
            assert_never(proof)


def claim_lines(proof: Proof) -> list[str]:
    match proof:
        case Locality():
            return _locality(proof)
        case Refutation():
            return _refutation(proof)
        case Separation():
            return _separation(proof)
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
    for name, entry in zip(PAPER.classes, proof.vectors[-1], strict=True):
        (value,) = entry.on(0)
        if len(entry.values) == 1 and len(value) <= _MOST_TERMS:
            lines.append(f"local vector on {name}: {value}")
    return lines


def _refutation(proof: Refutation) -> list[str]:
    claim = "claim: this expression is not Boolean equivalent to the target"
    if proof.target.digest == estar().digest:
        lines = [claim, "the target is E⋆"]
    else:
        lines = [f"in the target, {line}" for line in expression_lines(proof.target)]
        lines += [claim, "the target is not E⋆ as the paper writes it"]
    judged = proof.family.classes[proof.family.judged]
    lines.append(f"graph: on class {judged} {_witness(proof.graph)}")
    if proof.pair:
        lines.append(f"pair: the expression has one value on {judged}, while the target flips")
        lines += [f"  {_witness(proof.pair.minus)}", f"  {_witness(proof.pair.plus)}"]
    return lines


def _witness(witness: Witness) -> str:
    place = f"N = {witness.n}, θ = ({', '.join(witness.theta)})"
    return f"at {place} the expression is {witness.value} and the target is {witness.target}"


def _separation(proof: Separation) -> list[str]:
    body, family = proof.body, proof.signs.family
    judged = family.classes[family.judged]
    sides = zip(body.low, ("u1", "u2", "α"), body.high, strict=True)
    return [
        "claim: no eventually constant expression, with any real coefficients, "
        "is Boolean equivalent to this one",
        f"wall: g = {body.wall}, in the box {', '.join(map(' ≤ '.join, sides))}",
        f"where g > 0, for large N it accepts {judged}, with the value {body.positive}",
        f"where g < 0, for large N it rejects {judged}, with the value {body.negative}",
    ]
