"""`certify.architecture`: the kind of a network's shape, and what that says of a goal."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from certify.checking.check import check
from certify.circuit.layers import (
    gates_of_expression,
    gates_of_layers,
    never_counts,
    split_at_commas,
)
from certify.circuit.refusals import ADJACENCIES, NotRun, Outside, Unsupported
from certify.generate.certificate import Certificate
from certify.inputs import parse
from certify.language.activations import Refused
from certify.language.expression import Expression
from certify.screening.goals import (
    Goal,
    PatternGoal,
    QueryGoal,
    estar_goal,
    is_blind,
    require_alike,
)
from certify.screening.induction import shape_of
from certify.screening.verdicts import (
    OWN_FEATURES,
    REASONS,
    VERDICTS,
    Kind,
    Screening,
    Shape,
    Verdict,
)
from certify.support.errors import CertifyError, InputError, Status
from certify.support.files import decode
from certify.support.workers import File

if TYPE_CHECKING:  # A list of layers needs nothing that reads torch's files.
    from certify.bridge.interface import Part, Usage
    from certify.bridge.model import TorchModel

_NO_INNER_SKIPS = "within a layer, each activation is taken to feed the next one alone"
_ELIDED = "a term is zero or cancels, and with other coefficients an activation may matter"
_NOT_KNOWN_TO_PASS = "it is not known to pass messages alone"
_BLIND = (
    "run with unknowns for its weights, it gives one value on two graphs where the target flips"
)
_NO_REGULAR_PAIR = "no two regular graphs are known that it confuses and this target tells apart"
_READS_ALL = "it may sum over all nodes, and the target is separated only from those that do not"
_NOT_SEPARATED = "Lemma 8.1 holds of it, but this target is not known to need ReLU"
_UNCHECKED = "only the reading of the torch module as these steps is unchecked"
_BY_THE_LEMMA = (Kind.LOCAL, Kind.SATURATING)


def architecture(
    model: Any,
    inputs: Sequence[str] | None = None,
    output: "Part | None" = None,
    adjacency: str | None = None,
) -> Screening:
    """Test a list of activations, one for each layer, or a module, an expression or a `Path`.

    The list may be text, as in `"hardtanh, relu, id"`; `"relu+hardtanh"` is an MLP in one layer,
    and `"mean+relu"` a layer that does not sum. So are `max`, `min`, `attention`, `gcn`, `gat` and
    `sage`, unless the layer names `sum` too. The options are as for `from_torch`.
    """
    name, goal = name_of(model), estar_goal()
    if isinstance(model, str | list | tuple):
        layers = split_at_commas(model) if isinstance(model, str) else model
        if not layers or not all(isinstance(layer, str) for layer in layers):
            raise InputError("an architecture lists an activation's name for each layer")
        name, shape = ", ".join(layer.strip() for layer in layers), of_layers(layers)
    else:
        from certify.bridge.interface import Usage

        try:
            read = read_model(model, Usage(inputs, output, adjacency=adjacency))
            shape = of_expression(read) if isinstance(read, Expression) else weakest(read, goal)
        except NotRun:
            raise
        except Unsupported as error:
            shape = stopped(error)
    return replace(judged(name, shape, goal), shape=shape)


def name_of(model: Any) -> str:
    if isinstance(model, Screening):
        return model.name
    if isinstance(model, File | os.PathLike):
        return model.path if isinstance(model, File) else str(os.fspath(model))
    if isinstance(model, str | Expression):
        return "expression"
    inner = getattr(model, "_orig_mod", None)  # That of torch.compile.
    if type(model).__name__.endswith("DataParallel"):
        inner = getattr(model, "module", None)
    return type(model).__name__ if inner is None else name_of(inner)


def read_model(model: Any, usage: "Usage") -> "Expression | list[TorchModel]":
    """A module is taken as after eval(), in each way that it runs."""
    from certify.bridge.read import is_export, read_models

    origin = name_of(model)
    if isinstance(model, os.PathLike):
        model = File(origin)
    if isinstance(model, File) and not is_export(origin):
        origin = "standard input" if origin == "-" else origin
        model = decode(model.read(), origin)
    if not isinstance(model, str):
        return model if isinstance(model, Expression) else read_models(model, usage, evaluate=True)
    try:
        return parse(model, origin)
    except Refused as error:  # A file that names a mean is not malformed: it is outside the theory.
        raise Outside(f"{error.word} in {error.place or origin}", error.reason) from None


def weakest(readings: "list[TorchModel]", goal: Goal) -> Shape:
    """A model that runs in several ways gets the weakest of their verdicts, or else a question."""
    shapes = [of_module(each, goal) for each in readings]
    strengths = [judged("", shape, goal).verdict.strength for shape in shapes]
    matrices = dict.fromkeys(filter(None, (each.interface.adjacency for each in readings)))
    adj = f", and adj is {' or '.join(ADJACENCIES[each] for each in matrices)}" if matrices else ""
    shape = shapes[strengths.index(min(strengths))]._replace(assumes=OWN_FEATURES + adj)
    if len(set(strengths)) > 1:
        from certify.bridge.read import the_one_meant

        try:
            the_one_meant(readings)
        except NotRun as question:
            if min(strengths) < Verdict.NOT_RULED_OUT.strength or len(matrices) > 1:
                raise
            return shape._replace(
                notes=(f"the verdict depends on how it is used: {question.reason}",)
            )
    return shape


def of_layers(layers: Sequence[str]) -> Shape:
    try:
        shape = shape_of(gates_of_layers(layers))
    except Outside as error:
        shape = Shape(Kind.NEVER_COUNTS) if never_counts(layers) else stopped(error)
    if shape.kind in _BY_THE_LEMMA and "+" in "".join(layers):
        shape = shape._replace(notes=(_NO_INNER_SKIPS,))
    return shape._replace(passes_messages=True)


def of_expression(expression: Expression) -> Shape:
    """Nothing is ruled out by gates that hold only for the present coefficients."""
    shape = shape_of(gates_of_expression(expression)[0])
    if shape.kind in _BY_THE_LEMMA and expression.elided:
        shape = Shape(Kind.RELU, _ELIDED, activations=expression.elided)
    return shape._replace(passes_messages=True, assumes=None)


def of_module(model: "TorchModel", goal: Goal) -> Shape:
    """Where its gates do not settle the goal, it is run with unknown weights on the goal's pair."""
    if isinstance(circuit := model.translation, Unsupported):
        shape = stopped(circuit)
    else:
        shape = shape_of(circuit.gates, circuit.decision.link != "shift")
        if shape.kind in _BY_THE_LEMMA and (why := model.rewired):
            shape = Shape(Kind.RELU, why.reason, why.layer)
        shape = shape._replace(passes_messages=not model.rewired, unchecked=(_UNCHECKED,))
    if isinstance(goal, PatternGoal):
        if shape.passes_messages:
            require_alike(model, goal.pair)
        elif is_blind(model, goal.pair):
            return Shape(Kind.MESSAGE_PASSING, _BLIND)
        return shape
    is_separated = goal.target and goal.target.family.total
    is_open = shape.kind in (Kind.OTHER, Kind.UNREAD) or not is_separated
    if is_open and goal.pair and is_blind(model, goal.pair):
        return Shape(Kind.NEVER_COUNTS, _BLIND, graphs=goal.pair.names)
    return shape


def stopped(error: Unsupported) -> Shape:
    kind = Kind.OTHER if isinstance(error, Outside) else Kind.UNREAD
    return Shape(kind, error.reason, error.layer)


def judged(name: str, shape: Shape, goal: Goal) -> Screening:
    """The verdict on a shape, with the certificate or the two graphs that it rests on."""
    if isinstance(goal, PatternGoal) and shape.passes_messages:
        shape = Shape(Kind.MESSAGE_PASSING, assumes=shape.assumes)
    elif isinstance(goal, PatternGoal) and shape.kind not in (Kind.UNREAD, Kind.MESSAGE_PASSING):
        shape = Shape(Kind.OTHER, _NOT_KNOWN_TO_PASS, shape.layer)
    verdict, reason = VERDICTS[shape.kind], shape.reason or REASONS[shape.kind]
    status = Status.BAD_INPUT if verdict is Verdict.UNREADABLE else Status.OK
    result = Screening(name, verdict, reason, status.value, shape.layer, shape.activations)
    result = replace(result, notes=shape.notes, target=goal.name, kind=shape.kind)
    if verdict.strength < Verdict.NO_MARGIN.strength:
        return result
    ruled_out = replace(result, assumes=shape.assumes)
    if isinstance(goal, QueryGoal) and shape.kind in _BY_THE_LEMMA:
        if goal.target is None:
            return replace(result, verdict=Verdict.NOT_RULED_OUT, reason=_NOT_SEPARATED, layer=None)
        if goal.target.family.total:  # Then every sum may as well read all nodes.
            steps = (s | {"op": "sum"} if s["op"] == "neighbours" else s for s in shape.steps)
            shape = shape._replace(steps=tuple(steps))
        elif any(step["op"] in ("sum", "mean") for step in shape.steps):
            return replace(result, verdict=Verdict.NOT_RULED_OUT, reason=_READS_ALL, layer=None)
        proof = _certificate(name, shape, goal)
        told = f"verified: the kinds of its {len(shape.steps)} steps, and the target's separation"
        ruled_out = replace(ruled_out, evidence=("; ".join([told, *shape.unchecked]),))
        return replace(ruled_out, certificate=proof, architecture_certificate=proof)
    if goal.pair is None or shape.graphs not in (None, goal.pair.names):
        return replace(result, verdict=Verdict.NOT_RULED_OUT, reason=_NO_REGULAR_PAIR)
    return replace(
        ruled_out,
        pair=[side.record() for side in goal.pair],
        evidence=tuple(map(str, goal.pair)),
        certificate=goal.certificate if isinstance(goal, PatternGoal) else None,
    )


def _certificate(name: str, shape: Shape, goal: QueryGoal) -> bytes:
    """It is returned only once the kernel has verified it."""
    head = {"format": "certify", "version": 3, "kind": "architecture"}
    body = {"margin": shape.kind is Kind.SATURATING, "steps": list(shape.steps)}
    origin = f"the steps are those of {name}" + (f", if {shape.assumes}" if shape.assumes else "")
    tail = {"separation": goal.separation, "remarks": {"notes": [origin, *shape.unchecked]}}
    data = bytes(Certificate(head | body | tail))
    if not (verdict := check(data, target=goal.query)):
        raise CertifyError(f"the kernel does not accept our certificate: {verdict.report[0]}")
    return data
