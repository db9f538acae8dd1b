"""`certify.architecture`: whether a network's shape alone rules out E⋆ and queries like it."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from certify.circuit.gates import Gate
from certify.circuit.induction import growth_of
from certify.circuit.layers import (
    gates_of_expression,
    gates_of_layers,
    never_counts,
    split_at_commas,
)
from certify.circuit.refusals import NotRun, Outside, Unsupported
from certify.inputs import parse
from certify.language.activations import Refused
from certify.language.expression import Expression
from certify.screening.pairs import Pair, estar_pair, is_blind, require_alike
from certify.screening.verdicts import REASONS, VERDICTS, Kind, Verdict
from certify.support.errors import InputError
from certify.support.files import decode
from certify.support.workers import File

if TYPE_CHECKING:  # A list of layers needs nothing that reads torch's files.
    from certify.bridge.interface import Part, Usage
    from certify.bridge.model import TorchModel

Candidate: TypeAlias = "Expression | TorchModel"

_NO_INNER_SKIPS = "within a layer, each activation is taken to feed the next one alone"
_ELIDED = "a term is zero or cancels, and with other coefficients an activation may matter"
_NOT_KNOWN_TO_PASS = "it is not known to pass messages alone"
_BLIND = (
    "run with unknowns for its weights, it gives one value on two graphs where the target flips"
)
_OWN_FEATURES = (
    "; that holds if each column of x is a function of the node's own features, which a degree or "
    "a positional encoding is not"
)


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
    unnamed: bool = False
    """Whether nothing says what the columns of its x are."""

    @property
    def verdict(self) -> Verdict:
        return VERDICTS[self.kind]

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
    model: Any, inputs: Sequence[str] | None = None, output: "Part | None" = None
) -> Architecture:
    """Test a list of activations, one for each layer, or a module, an expression or a `Path`.

    The list may be text, as in `"hardtanh, relu, id"`; `"relu+hardtanh"` is an MLP in one layer,
    and `"mean+relu"` a layer that does not sum. `inputs` and `output` are as for `from_torch`.
    """
    if isinstance(model, str):
        return _of_layers(split_at_commas(model))
    if isinstance(model, list | tuple):
        return _of_layers(model)
    from certify.bridge.interface import Usage

    name = name_of(model)
    try:
        readings = candidates(model, Usage(inputs, output))
        found = [analyse(name, reading, estar_pair()).architecture for reading in readings]
    except NotRun:
        raise
    except Unsupported as error:
        return stopped(name, error)
    return min(found, key=lambda each: each.verdict.strength)


def name_of(model: Any) -> str:
    if isinstance(model, Architecture):
        return model.name
    if isinstance(model, File | os.PathLike):
        return model.path if isinstance(model, File) else str(os.fspath(model))
    if isinstance(model, str | Expression):
        return "expression"
    inner = getattr(model, "_orig_mod", None)  # That of torch.compile.
    if type(model).__name__.endswith("DataParallel"):
        inner = getattr(model, "module", None)
    return type(model).__name__ if inner is None else name_of(inner)


def candidates(model: Any, usage: "Usage") -> Sequence[Candidate]:
    """Each function that the model may be. A module is taken as after eval()."""
    from certify.bridge.read import is_export, read_models

    if isinstance(model, os.PathLike):
        model = File(name_of(model))
    if isinstance(model, File) and not is_export(model.path):
        origin = "standard input" if model.path == "-" else model.path
        return [_parse(decode(model.read(), origin), origin)]
    if isinstance(model, str):
        return [_parse(model, "expression")]
    return [model] if isinstance(model, Expression) else read_models(model, usage, evaluate=True)


def _parse(text: str, origin: str) -> Expression:
    """A file that names a mean is not malformed: it is outside the theory."""
    try:
        return parse(text, origin)
    except Refused as error:
        raise Outside(f"{error.word} in {error.place or origin}", error.reason) from None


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
    if isinstance(candidate, Expression):
        return _of_expression(name, candidate)
    found, suspects = _of_circuit(name, candidate)
    if found.kind in (Kind.OTHER, Kind.UNREAD) and regular and is_blind(candidate, regular):
        found = Architecture(name, Kind.NEVER_COUNTS, _BLIND)
    return Analysis(_with_condition(found, not candidate.interface.named), suspects)


def against_pattern(name: str, candidate: Candidate, pair: Pair) -> Architecture:
    """`pair` are two graphs that no message passing tells apart."""
    found = analyse(name, candidate, None).architecture
    if not isinstance(candidate, Expression):
        if found.passes_messages:
            require_alike(candidate, pair)
        elif is_blind(candidate, pair):
            return _with_condition(Architecture(name, Kind.MESSAGE_PASSING, _BLIND), found.unnamed)
    return passing_messages(found)


def passing_messages(found: Architecture) -> Architecture:
    """Its class, if the target is a pattern."""
    if found.passes_messages:
        return _with_condition(of_kind(found.name, Kind.MESSAGE_PASSING), found.unnamed)
    if found.kind is Kind.UNREAD:
        return found
    return Architecture(found.name, Kind.OTHER, _NOT_KNOWN_TO_PASS, layer=found.layer)


def _with_condition(found: Architecture, unnamed: bool) -> Architecture:
    matters = unnamed and found.verdict in (Verdict.NO_WEIGHTS, Verdict.NO_MARGIN)
    return found._replace(reason=found.reason + (_OWN_FEATURES if matters else ""), unnamed=unnamed)


def _of_expression(name: str, expression: Expression) -> Analysis:
    """Nothing is ruled out by gates that hold only for the present coefficients."""
    found, suspects = _of_gates(name, gates_of_expression(expression)[0])
    if found.kind in (Kind.LOCAL, Kind.SATURATING) and expression.elided:
        found = Architecture(name, Kind.RELU, _ELIDED, expression.elided)
    return Analysis(found._replace(passes_messages=True), suspects)


def _of_circuit(name: str, model: "TorchModel") -> Analysis:
    if isinstance(model.translation, Unsupported):
        return Analysis(stopped(name, model.translation), {})
    found, suspects = _of_gates(
        name, model.translation.gates, model.translation.decision.link != "shift"
    )
    if found.kind in (Kind.LOCAL, Kind.SATURATING) and (why := model.rewired):
        found = Architecture(name, Kind.RELU, why.reason, layer=why.layer)
    return Analysis(found._replace(passes_messages=not model.rewired), suspects)


def _of_gates(name: str, gates: Sequence[Gate], of_logits: bool = False) -> Analysis:
    try:
        suspects, smooth, thresholded = growth_of(gates)
    except Outside as error:
        return Analysis(stopped(name, error), {})
    if suspects:
        activations = tuple(dict.fromkeys(suspects.values()))
        return Analysis(of_kind(name, Kind.RELU)._replace(activations=activations), suspects)
    if not smooth:
        return Analysis(of_kind(name, Kind.LOCAL), {})
    scores = "its logits" if of_logits else "its outputs"
    scores = "the values that its final threshold reads" if thresholded else scores
    reason = REASONS[Kind.SATURATING].format(scores=scores)
    return Analysis(Architecture(name, Kind.SATURATING, reason, layer=smooth), {})


def of_kind(name: str, kind: Kind) -> Architecture:
    return Architecture(name, kind, REASONS[kind])


def stopped(name: str, error: Unsupported) -> Architecture:
    kind = Kind.OTHER if isinstance(error, Outside) else Kind.UNREAD
    return Architecture(name, kind, error.reason, layer=error.layer)
