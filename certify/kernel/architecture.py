"""Certificates for an architecture: each step has its stated kind, and the target is separated.

A step stands for a whole tensor, so no weight and no width occurs. The rules are those of
`Screened` in proofs/Beyond/Statements.lean. A step's `kind` holds exactly, and its `near` kind up
to errors that vanish faster than any power of N.
"""

from typing import Any, ClassVar, Literal, NamedTuple, get_args

from msgspec import UNSET, UnsetType

from .core import reader
from .core.errors import Malformed, Rejected, at
from .core.expression import read_activation
from .core.proof import Proof, Tick, Way, clauses, expression_lines
from .core.records import ActivationRecord
from .core.steps import PiecewisePolynomial
from .separation import Separation, verify_separation

Kind = Literal["bounded", "linear", "piecewise", "final", "unknown"]
KINDS = get_args(Kind)
BOUNDED, LINEAR, PIECEWISE, FINAL, UNKNOWN = range(len(KINDS))


class Function(NamedTuple):
    words: str
    tails: int
    """The kind that it makes of a linear value."""
    lipschitz: bool = True
    exact: bool = True
    """Whether it equals its tails far out, as opposed to nearing them."""


_LINEAR = {
    "input": "any functions of the node's own features",
    "affine": "affine maps",
    "neighbours": "affine maps and neighbour sums",
    "sum": "affine maps, neighbour sums and sums over all nodes",
    "mean": "means over all nodes",
}
_FUNCTIONS = {
    "rectifier": Function("any Lipschitz activation with polynomial tails", PIECEWISE),
    "tails": Function("any activation with polynomial tails", PIECEWISE, lipschitz=False),
    "lipschitz": Function("any Lipschitz functions", FINAL),
    "any": Function("any functions", FINAL, lipschitz=False),
    **{name: Function(name, BOUNDED, exact=False) for name in ("tanh", "sigmoid", "erf")},
    **{
        name: Function(name, PIECEWISE, exact=False)
        for name in "gelu gelu_tanh silu mish softplus elu selu celu log_sigmoid".split()  # noqa: SIM905
    },
}


class StepRecord(reader.Record, frozen=True):
    op: str
    args: list[int]
    kind: Kind
    near: Kind | UnsetType = UNSET
    activation: ActivationRecord | UnsetType = UNSET


class ArchitectureRecord(reader.Record, frozen=True):
    margin: bool
    steps: list[StepRecord]
    separation: Any


class Architecture(Proof, frozen=True):
    kind: ClassVar[Literal["architecture"]] = "architecture"
    body: ArchitectureRecord
    operations: list[str]
    """Each step in words."""
    separation: Separation

    @property
    def sign_lemmas(self) -> int:
        return self.separation.sign_lemmas

    @property
    def has_no_edge(self) -> bool:
        return self.separation.has_no_edge

    @property
    def sentence(self) -> str:
        rule = "by any rule"
        if self.body.margin:
            rule = "with a margin of 1/|V|^k, for any k and any Lipschitz rule"
        return (
            "no network of these steps, with any widths and any real weights, decides the target "
            f"{rule} on the units of t{len(self.operations) - 1}"
        )

    def claim_lines(self) -> list[str]:
        return [
            f"claim: {self.sentence}",
            *(f"t{number} = {words}" for number, words in enumerate(self.operations)),
            "each step may first take any affine combinations of the units that it cites",
            *(f"target: {line}" for line in expression_lines(self.subjects["target"])),
        ]

    def facts(self) -> dict[str, Any]:
        return {"margin": self.body.margin, "target_digest": self.subjects["target"].digest}


def verify_architecture(fields: Any, way: Way, tick: Tick) -> Architecture:
    body = reader.shaped(fields, ArchitectureRecord)
    reader.within(len(body.steps), reader.STEPS, "steps")
    kinds: list[int] = []
    near_kinds: list[int] = []
    operations = []
    for number, step in enumerate(body.steps):
        with at(step=number):
            _require_shape(step, number, body.margin)
            function = _function(step)
            kind = KINDS.index(step.kind)
            near = kind if step.near is UNSET else KINDS.index(step.near)
            _require_kind(kind, _least(step, function, kinds, exactly=True))
            _require_kind(near, min(kind, _least(step, function, near_kinds, exactly=False)))
        kinds.append(kind)
        near_kinds.append(near)
        cited = " of " + ", ".join(f"t{arg}" for arg in step.args) if step.args else ""
        operations.append((function.words if function else _LINEAR[step.op]) + cited)
    if not near_kinds or near_kinds[-1] == UNKNOWN:
        raise Rejected("kind", "nothing is known of the last step")
    with at(part="separation"):
        separation = verify_separation(body.separation, way, tick)
    if not separation.signs.family.total and any(step.op in ("sum", "mean") for step in body.steps):
        raise Rejected("total", "a step reads all nodes, which the separation does not cover")
    subjects = {"target": separation.subjects["expression"]}
    return Architecture(subjects, 3, separation.way, body, operations, separation)


def _require_shape(step: StepRecord, number: int, margin: bool) -> None:
    if step.op not in ("act", *_LINEAR, *_FUNCTIONS):
        raise Malformed("schema", "unknown operation", found=ascii(step.op))
    if (step.near is UNSET) == margin or (step.activation is UNSET) == (step.op == "act"):
        raise Malformed("schema", "`near` goes with a margin, and `activation` with `act`")
    if not all(0 <= arg < number for arg in step.args) or (step.op == "input" and step.args):
        raise Malformed("schema", "a step cites only earlier ones, and an input none")


def _require_kind(stated: int, least: int) -> None:
    if stated < least:
        raise Rejected("kind", "no rule gives this", expected=KINDS[least], found=KINDS[stated])


def _function(step: StepRecord) -> Function | None:
    if step.activation is UNSET:
        return _FUNCTIONS.get(step.op)
    sigma = read_activation(step.activation)
    first, last = sigma.pieces[0], sigma.pieces[-1]
    tails = PIECEWISE
    if max(first.degree(), last.degree()) <= 1 and first[1] == last[1]:
        tails = LINEAR if first[1] else BOUNDED
    return Function(f"(x ↦ {clauses(sigma)})", tails, _is_polygonal(sigma))


def _is_polygonal(sigma: PiecewisePolynomial) -> bool:
    """Continuous with affine pieces, and so Lipschitz."""
    joints = zip(sigma.breakpoints, sigma.values, sigma.pieces, sigma.pieces[1:], strict=False)
    return all(piece.degree() <= 1 for piece in sigma.pieces) and all(
        left(x) == value == right(x) for x, value, left, right in joints
    )


def _least(step: StepRecord, function: Function | None, earlier: list[int], exactly: bool) -> int:
    """The least kind that a rule gives the step."""
    kind = max((earlier[arg] for arg in step.args), default=BOUNDED)
    if step.op in ("neighbours", "sum", "mean"):
        return UNKNOWN if kind > LINEAR else FINAL if step.op == "mean" else LINEAR
    if function is None:
        return kind
    if not (exactly or function.lipschitz):
        return UNKNOWN
    if kind == BOUNDED or kind >= FINAL:
        return kind
    if exactly and not function.exact:
        return FINAL
    return BOUNDED if function.tails == BOUNDED else max(kind, function.tails)
