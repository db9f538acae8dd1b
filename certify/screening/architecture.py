"""The class of a network's shape, and what that says of a goal."""

from collections.abc import Sequence

from msgspec.structs import replace

from certify.bridge.model import TorchModel
from certify.checking.check import check
from certify.circuit.gates import Gate
from certify.circuit.induction import growth_of
from certify.circuit.layers import gates_of_expression, gates_of_layers, never_counts
from certify.circuit.refusals import Outside, Unsupported
from certify.generate.certificate import Certificate
from certify.language.expression import Expression
from certify.screening.goals import Goal, PatternGoal, QueryGoal, is_blind, require_alike
from certify.screening.verdicts import REASONS, VERDICTS, Kind, Screening, Shape, Verdict
from certify.support.errors import CertifyError, Status

_NO_INNER_SKIPS = "within a layer, each activation is taken to feed the next one alone"
_ELIDED = "a term is zero or cancels, and with other coefficients an activation may matter"
_NOT_KNOWN_TO_PASS = "it is not known to pass messages alone"
_BLIND = (
    "run with unknowns for its weights, it gives one value on two graphs where the target flips"
)
_NO_REGULAR_PAIR = "no two regular graphs are known that it confuses and this target tells apart"
_NOT_SEPARATED = "Lemma 8.1 holds of it, but this target is not known to need ReLU"
_UNCHECKED = "only the reading of the torch module as these steps is unchecked"
_BY_THE_LEMMA = (Kind.LOCAL, Kind.SATURATING)


def of_layers(layers: Sequence[str]) -> Shape:
    try:
        shape = _of_gates(gates_of_layers(layers))
    except Outside as error:
        shape = Shape(Kind.NEVER_COUNTS) if never_counts(layers) else stopped(error)
    if shape.kind in _BY_THE_LEMMA and "+" in "".join(layers):
        shape = shape._replace(notes=(_NO_INNER_SKIPS,))
    return shape._replace(passes_messages=True)


def of_expression(expression: Expression) -> Shape:
    """Nothing is ruled out by gates that hold only for the present coefficients."""
    shape = _of_gates(gates_of_expression(expression)[0])
    if shape.kind in _BY_THE_LEMMA and expression.elided:
        shape = Shape(Kind.RELU, _ELIDED, activations=expression.elided)
    return shape._replace(passes_messages=True, assumes=None)


def of_module(model: TorchModel, goal: Goal) -> Shape:
    """Where its gates do not settle the goal, it is run with unknown weights on the goal's pair."""
    if isinstance(circuit := model.translation, Unsupported):
        shape = stopped(circuit)
    else:
        shape = _of_gates(circuit.gates, circuit.decision.link != "shift")
        if shape.kind in _BY_THE_LEMMA and (why := model.rewired):
            shape = Shape(Kind.RELU, why.reason, why.layer)
        shape = shape._replace(passes_messages=not model.rewired, unchecked=(_UNCHECKED,))
    if isinstance(goal, PatternGoal):
        if shape.passes_messages:
            require_alike(model, goal.pair)
        elif is_blind(model, goal.pair):
            return Shape(Kind.MESSAGE_PASSING, _BLIND)
        return shape
    is_open = shape.kind in (Kind.OTHER, Kind.UNREAD) or goal.target is None
    if is_open and goal.pair and is_blind(model, goal.pair):
        return Shape(Kind.NEVER_COUNTS, _BLIND, graphs=goal.pair.names)
    return shape


def _of_gates(gates: Sequence[Gate], of_logits: bool = False) -> Shape:
    try:
        suspects, smooth, thresholded, steps = growth_of(gates)
    except Outside as error:
        return stopped(error)
    if suspects:
        activations = tuple(dict.fromkeys(suspects.values()))
        return Shape(Kind.RELU, activations=activations, suspects=tuple(suspects.items()))
    if not smooth:
        return Shape(Kind.LOCAL, steps=steps)
    scores = "its logits" if of_logits else "its outputs"
    scores = "the values that its final threshold reads" if thresholded else scores
    reason = REASONS[Kind.SATURATING].format(scores=scores)
    return Shape(Kind.SATURATING, reason, smooth, steps=steps)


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
