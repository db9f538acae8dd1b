"""`certify.architecture`: whether a network's shape alone rules out E⋆ and queries like it."""

from collections.abc import Sequence
from typing import Any, NamedTuple, assert_never

from certify.language.expression import Expression
from certify.pt2.circuit import Gate
from certify.pt2.refusals import Outside, Unsupported
from certify.screening.candidates import Candidate, candidates, name_of
from certify.screening.gates import (
    gates_of_expression,
    gates_of_layers,
    never_counts,
    split_at_commas,
)
from certify.screening.growth import growth_of
from certify.screening.pairs import Pair, estar_pair, is_blind
from certify.screening.verdicts import KNOWN, Kind, Verdict
from certify.support.errors import InputError
from certify.torch.interface import NotRun, Part, Usage
from certify.torch.model import TorchModel

_NO_INNER_SKIPS = "within a layer, each activation is taken to feed the next one alone"
_ELIDED = "a term is zero or cancels, and with other coefficients an activation may matter"


class Architecture(NamedTuple):
    """The outcome of the test. It is plain data, and `screen` takes it in place of a model."""

    name: str
    kind: Kind
    reason: str
    activations: tuple[str, ...] = ()
    """Those that matter: their tail slopes differ, and a sum over nodes lies above them."""
    layer: str | None = None
    """The layer at which the test stops, or from which it holds only with a margin."""
    notes: tuple[str, ...] = ()
    passes_messages: bool = False
    """Whether its layers are known to aggregate over neighbours and over all nodes alone."""
    listed: bool = False
    """Whether it was given as a list, and so is known by the kinds of its layers."""

    @property
    def verdict(self) -> Verdict:
        return KNOWN[self.kind].verdict

    @property
    def ruled_out(self) -> bool:
        """True if provably no weights compute the target. False never means that some do."""
        return self.verdict is Verdict.NO_WEIGHTS

    @property
    def outside(self) -> bool:
        """Whether `layer` is outside the theory."""
        return self.verdict is Verdict.OUTSIDE


class Analysis(NamedTuple):
    architecture: Architecture
    suspects: dict[int, str]
    """The gates of the activations that matter, with their names."""


def architecture(
    model: Any, inputs: Sequence[str] | None = None, output: Part | None = None
) -> Architecture:
    """Test a list of activations, one for each layer, or a module, an expression or a `Path`.

    The list may be text, as in `"hardtanh, relu, id"`; `"relu+hardtanh"` is an MLP in one layer,
    and `"mean+relu"` a layer that does not sum. `inputs` and `output` are as for `from_torch`.
    """
    if isinstance(model, str):
        return _of_layers(split_at_commas(model))
    if isinstance(model, list | tuple):
        return _of_layers(model)
    name = name_of(model)
    try:
        readings = candidates(model, Usage(inputs, output))
    except NotRun:
        raise
    except Unsupported as error:
        return stopped(name, error)
    found = [analyse(name, reading, estar_pair()).architecture for reading in readings]
    return min(found, key=lambda each: each.verdict.strength)


def _of_layers(layers: Sequence[str]) -> Architecture:
    if not layers or not all(isinstance(layer, str) for layer in layers):
        raise InputError("an architecture lists an activation's name for each layer")
    name = ", ".join(layer.strip() for layer in layers)
    try:
        found = _of_gates(name, gates_of_layers(layers)).architecture
    except Outside as error:
        found = of_kind(name, Kind.NEVER_COUNTS) if never_counts(layers) else stopped(name, error)
    if found.kind in (Kind.LOCAL, Kind.SATURATING) and "+" in name:
        found = found._replace(notes=(_NO_INNER_SKIPS,))
    return found._replace(passes_messages=True, listed=True)


def analyse(name: str, candidate: Candidate, regular: Pair | None) -> Analysis:
    """`regular` are two regular graphs on which the target flips."""
    match candidate:
        case Expression():
            return _of_expression(name, candidate)
        case TorchModel():
            analysis = _of_circuit(name, candidate)
            stops = analysis.architecture.kind in (Kind.OTHER, Kind.UNREAD)
            if stops and regular and is_blind(candidate, regular):
                return Analysis(of_kind(name, Kind.NEVER_COUNTS), {})
            return analysis
        case _:
            assert_never(candidate)


def _of_expression(name: str, expression: Expression) -> Analysis:
    """Nothing is ruled out by gates that hold only for the present coefficients."""
    found, suspects = _of_gates(name, gates_of_expression(expression)[0])
    if found.kind in (Kind.LOCAL, Kind.SATURATING) and expression.elided:
        found = Architecture(name, Kind.RELU, _ELIDED, expression.elided)
    return Analysis(found._replace(passes_messages=True), suspects)


def _of_circuit(name: str, model: TorchModel) -> Analysis:
    if isinstance(model.translation, Unsupported):
        return Analysis(stopped(name, model.translation), {})
    found, suspects = _of_gates(name, model.translation.gates)
    if found.kind in (Kind.LOCAL, Kind.SATURATING) and (why := model.rewired):
        found = Architecture(name, Kind.RELU, why.reason, layer=why.layer)
    return Analysis(found._replace(passes_messages=not model.rewired), suspects)


def _of_gates(name: str, gates: Sequence[Gate]) -> Analysis:
    try:
        suspects, smooth = growth_of(gates)
    except Outside as error:
        return Analysis(stopped(name, error), {})
    if suspects:
        activations = tuple(dict.fromkeys(suspects.values()))
        return Analysis(of_kind(name, Kind.RELU)._replace(activations=activations), suspects)
    kind = Kind.SATURATING if smooth else Kind.LOCAL
    return Analysis(of_kind(name, kind)._replace(layer=smooth), {})


def of_kind(name: str, kind: Kind) -> Architecture:
    return Architecture(name, kind, KNOWN[kind].reason)


def stopped(name: str, error: Unsupported) -> Architecture:
    kind = Kind.OTHER if isinstance(error, Outside) else Kind.UNREAD
    return Architecture(name, kind, error.reason, layer=error.layer)
