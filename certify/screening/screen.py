"""`certify.screen`: for each of many models, what it provably cannot do."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from textwrap import shorten
from typing import TYPE_CHECKING, Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from certify.algebra.numbers import abridged
from certify.checking.check import check, verified
from certify.checking.expression import recover
from certify.families.paper import ESTAR_TEXT
from certify.generate.locality.first_break import first_break
from certify.generate.refutation.refute import refute
from certify.inputs import Source, as_expression
from certify.kernel.expression import read_expression
from certify.language.expression import Expression
from certify.language.to_json import statement
from certify.language.to_text import as_text
from certify.pt2.circuit import Unsupported, obstacle
from certify.screening.architecture import Architecture, stopped
from certify.screening.models import Model, name_of
from certify.support.errors import CertifyError, InputError, NoClaim
from certify.support.files import files_in
from certify.support.workers import Failure, File, Workers
from certify.torch.encodings import NAME_THE_INPUTS
from certify.torch.replay import Replay

if TYPE_CHECKING:
    from concurrent.futures import Executor

NO_WEIGHTS = "no weights can compute it"
NOT_THESE = "these weights do not"
NOT_RULED_OUT = "not ruled out"
OUTSIDE = "outside the theory"
UNREADABLE = "unreadable"

ESTAR_NAME = "E⋆ = ◇ReLU(2◇P − ◇1 + 1) − ◇1 + 4"

SUFFIXES = (".pt2", ".json", ".mpl")

_WHY_NONE = (
    "no activation with unequal tail slopes lies under a sum with an unbounded argument, so for "
    "any weights two graphs give it one value where the target flips (the argument of Theorem 3.2)"
)
_WHY_OPEN = "an activation with unequal tail slopes lies under a sum, so Theorem 3.2 does not apply"


class Screening(Struct, frozen=True):
    """The outcome for one model, as plain data."""

    name: str
    verdict: str
    """One of the four above; or `unreadable` or `undecided`, with a nonzero `status`."""
    reason: str
    status: int = 0
    layer: str | None = None
    activations: tuple[str, ...] = ()
    """Those that matter."""
    breaks: str | None = None
    """The first of them that breaks locality with these weights."""
    graph: dict[str, Any] | None = None
    """Where these weights fail, as the kernel has verified it."""
    certificate: bytes | None = None
    replays: tuple[Replay, ...] = ()
    notes: tuple[str, ...] = ()
    target: str = ""
    """The query that the verdict is about."""

    def __repr__(self) -> str:
        return f"<screening of {self.name}: {self.verdict}>"

    def __str__(self) -> str:
        lines = [f"{self.name}: {self.verdict}"]
        if self.status == 0:
            lines.append(f"target: {self.target}")
        lines.append(f"{self.layer}: {self.reason}" if self.layer else self.reason)
        lines += [f"matters: {activation}" for activation in self.activations]
        if self.breaks:
            lines.append(f"first to break locality: {self.breaks}")
        if graph := self.graph:
            lines.append(
                f"verified counterexample: at N = {abridged(graph['n'])}, "
                f"θ = ({', '.join(map(abridged, graph['theta']))}) class O has the value "
                f"{abridged(graph['value'])}, and the target {abridged(graph['target'])}"
            )
        for replay in self.replays:
            lines += f"replay of {replay}".split("\n")
        lines += [f"note: {note}" for note in self.notes]
        return "\n  ".join(line.replace("\n", "\\n") for line in lines)


class _Packed(NamedTuple):
    """An expression in a form that pickles."""

    statement: dict[str, Any]
    names: dict[int, str]
    notes: tuple[str, ...]
    elided: tuple[str, ...]
    may_be_probability: bool


def _unpacked(item: Any) -> Any:
    if not isinstance(item, _Packed):
        return item
    expression = recover(read_expression(item.statement), item.names)
    return replace(
        expression, notes=item.notes, elided=item.elided, may_be_probability=item.may_be_probability
    )


class _Options(NamedTuple):
    target: Any
    target_name: str
    inputs: Sequence[str] | None
    weights: bool
    replay: bool


def screen(
    *models: Any,
    target: Source | None = None,
    inputs: Sequence[str] | None = None,
    weights: bool = True,
    replay: bool = True,
    jobs: int = 1,
    executor: "Executor | None" = None,
) -> list[Screening]:
    """Screen modules, architectures, expressions, and files or folders given as `Path`s.

    The target is E⋆, or a query that `separate` certifies. Without `weights` only the
    architecture is tested. `inputs` is as for `from_torch`.
    """
    flat = [m for item in models for m in (item if type(item) in (list, tuple) else [item])]
    return list(screenings(flat, target, inputs, weights, replay, jobs, executor))


def screenings(
    models: Iterable[Any],
    target: Source | None,
    inputs: Sequence[str] | None = None,
    weights: bool = True,
    replay: bool = True,
    jobs: int = 1,
    executor: "Executor | None" = None,
) -> Iterator[Screening]:
    """`screen`, with each result as soon as it is known."""

    workers = Workers(jobs, executor)

    def sent(item: Any) -> Any:
        if isinstance(item, Expression) and not workers.here:
            return _Packed(
                statement(item), item.names, item.notes, item.elided, item.may_be_probability
            )
        return item

    items: list[Any] = []
    for model in models:
        items += (
            map(File, files_in([model], SUFFIXES)) if isinstance(model, os.PathLike) else [model]
        )
    query = None if target is None else certified(target)
    title = (
        ESTAR_NAME if query is None else shorten(as_text(query).strip().replace("\n", "; "), 200)
    )
    job = partial(_about_target, _Options(sent(query), title, inputs, weights, replay))
    return workers.map(job, map(sent, items), _lost)


def certified(target: Source) -> Expression:
    """The target, once the kernel has verified that it is beyond eventually constant ones."""
    from certify.generate.separation.separate import separate

    query = as_expression(target)
    try:
        verified(separate(query), "exact")
    except NoClaim as error:
        raise NoClaim(f"the target must be a query that `separate` certifies: {error}") from None
    return query


def _name(item: Any) -> str:
    if isinstance(item, Architecture):
        return item.name
    return "expression" if isinstance(item, _Packed) else name_of(item)


def _lost(item: Any, failure: Failure) -> Screening:
    return Screening(_name(item), "undecided", failure.reason, failure.status)


def _about_target(options: _Options, item: Any) -> Screening:
    return replace(_guarded(options, item), target=options.target_name)


def _guarded(options: _Options, item: Any) -> Screening:
    """One model's trouble must not hide the verdicts on the others."""
    try:
        return _screen(options, _name(item), _unpacked(item))
    except Unsupported as error:
        return _by_shape(stopped(_name(item), error))
    except InputError as error:
        return Screening(_name(item), UNREADABLE, str(error), 2)


def _by_shape(shape: Architecture) -> Screening:
    if not shape.read:
        return Screening(shape.name, UNREADABLE, shape.reason, 2, shape.layer)
    if shape.layer is not None:
        verdict = OUTSIDE if shape.outside else NOT_RULED_OUT
        return Screening(shape.name, verdict, shape.reason, layer=shape.layer)
    if shape.ruled_out:
        return Screening(shape.name, NO_WEIGHTS, _WHY_NONE, notes=shape.notes)
    reason = shape.reason or _WHY_OPEN
    return Screening(shape.name, NOT_RULED_OUT, reason, activations=shape.activations)


def _screen(options: _Options, name: str, item: Any) -> Screening:
    if isinstance(item, Architecture):
        return _by_shape(item)
    results = [_screen_one(options, name, model) for model in Model.readings(item, options.inputs)]
    if len(results) == 1:
        return results[0]
    # What holds on either input holds of the model. A counterexample is about one of them.
    strength = [OUTSIDE, NOT_RULED_OUT, NOT_THESE, NO_WEIGHTS]
    weakest = min(results, key=lambda result: strength.index(result.verdict))
    note = f"this holds whether x is P or [1 - P, P]; for more, {NAME_THE_INPUTS}"
    return replace(weakest, graph=None, certificate=None, replays=(), notes=(note,))


def _screen_one(options: _Options, name: str, model: Model) -> Screening:
    shape, labels = model.shape(name)
    result = _by_shape(shape)
    if not options.weights or shape.outside:
        return result
    if refusal := obstacle(model.gates):
        return replace(result, notes=(f"its weights were not tested: {refusal}",))
    expression, steps = model.weights()
    found = first_break(expression, {steps[gate]: label for gate, label in labels.items()})
    result = replace(result, breaks=found, notes=expression.notes)
    target = _unpacked(options.target)
    try:
        certificate = bytes(refute(expression, target=target))
    except (NoClaim, InputError) as error:
        searched = "; ".join(line.strip() for line in str(error).split("\n")[:2])
        return replace(result, notes=(f"these weights: {searched}", *result.notes))
    verdict = check(certificate, against=expression, kind="refutation", target=target or ESTAR_TEXT)
    if not verdict:
        raise CertifyError(f"the kernel does not accept our refutation: {verdict}")
    if not shape.ruled_out:
        reason = "they misclassify a graph of the family; other weights are not ruled out"
        result = replace(result, verdict=NOT_THESE, reason=reason, layer=None)
    replays = model.replays(verdict.facts) if options.replay else []
    return replace(
        result, graph=verdict.facts["graph"], certificate=certificate, replays=tuple(replays)
    )
