"""`certify.architecture`: whether a network's shape alone rules out E⋆ and queries like it."""

from collections.abc import Sequence
from typing import Any, NamedTuple, assert_never

from certify.language.expression import Expression
from certify.pt2.circuit import Gate
from certify.pt2.refusals import Outside, Unsupported
from certify.screening.candidates import Candidate, candidates, name_of
from certify.screening.gates import gates_of_expression, gates_of_layers, split_at_commas
from certify.screening.growth import activations_that_matter
from certify.screening.verdicts import KNOWN, Kind, Verdict
from certify.support.errors import InputError
from certify.torch.encodings import NotRun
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
    """The layer at which the test stops, if there is one."""
    notes: tuple[str, ...] = ()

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


def architecture(model: Any, inputs: Sequence[str] | None = None) -> Architecture:
    """Test a list of activations, one for each layer, or a module, an expression or a `Path`.

    The list may be text, as in `"hardtanh, relu, id"`; `"relu+hardtanh"` is an MLP in one layer.
    """
    if isinstance(model, str):
        return _of_layers(split_at_commas(model))
    if isinstance(model, list | tuple):
        return _of_layers(model)
    name = name_of(model)
    try:
        found = [analyse(name, candidate).architecture for candidate in candidates(model, inputs)]
    except NotRun:
        raise
    except Unsupported as error:
        return stopped(name, error)
    return min(found, key=lambda each: each.verdict.strength)


def _of_layers(layers: Sequence[str]) -> Architecture:
    if not layers or not all(isinstance(layer, str) for layer in layers):
        raise InputError("an architecture lists an activation's name for each layer")
    name = ", ".join(layer.strip() for layer in layers)
    try:
        found = _of_gates(name, gates_of_layers(layers)).architecture
    except Outside as error:
        return stopped(name, error)
    return found._replace(notes=(_NO_INNER_SKIPS,)) if found.ruled_out and "+" in name else found


def analyse(name: str, candidate: Candidate) -> Analysis:
    """Nothing is ruled out by gates that hold only for the present weights."""
    match candidate:
        case Expression():
            analysis = _of_gates(name, gates_of_expression(candidate)[0])
            if analysis.architecture.ruled_out and candidate.elided:
                return Analysis(Architecture(name, Kind.RELU, _ELIDED, candidate.elided), {})
        case TorchModel():
            analysis = _of_gates(name, candidate.circuit.gates)
            if analysis.architecture.ruled_out and (why := candidate.circuit.rewired):
                return Analysis(Architecture(name, Kind.RELU, why.reason, layer=why.layer), {})
        case _:
            assert_never(candidate)
    return analysis


def _of_gates(name: str, gates: Sequence[Gate]) -> Analysis:
    try:
        suspects = activations_that_matter(gates)
    except Outside as error:
        return Analysis(stopped(name, error), {})
    kind = Kind.RELU if suspects else Kind.LOCAL
    names = tuple(dict.fromkeys(suspects.values()))
    return Analysis(Architecture(name, kind, KNOWN[kind].reason, names), suspects)


def stopped(name: str, error: Unsupported) -> Architecture:
    kind = Kind.OTHER if isinstance(error, Outside) else Kind.UNREAD
    return Architecture(name, kind, error.reason, layer=error.layer)
