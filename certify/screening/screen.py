"""`certify.screen`: for each of many models, what it provably cannot do."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from textwrap import shorten
from typing import TYPE_CHECKING, Any, NamedTuple

from msgspec.structs import replace

from certify.datasets.target import separated
from certify.inputs import Source
from certify.language.expression import Expression
from certify.language.to_text import as_text
from certify.pt2.refusals import Unsupported
from certify.screening.architecture import Architecture, analyse, stopped
from certify.screening.candidates import Candidate, candidates, name_of
from certify.screening.result import Screening
from certify.screening.verdicts import Verdict
from certify.screening.weights import with_weights
from certify.support.errors import InputError, Status
from certify.support.files import files_in
from certify.support.workers import Failure, File, Workers
from certify.torch.encodings import NAME_THE_INPUTS

if TYPE_CHECKING:
    from concurrent.futures import Executor

ESTAR_NAME = "E⋆ = ◇ReLU(2◇P − ◇1 + 1) − ◇1 + 4"

SUFFIXES = (".pt2", ".json", ".mpl")


class _Options(NamedTuple):
    target: Expression | None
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

    items: list[Any] = []
    for model in models:
        items += (
            map(File, files_in([model], SUFFIXES)) if isinstance(model, os.PathLike) else [model]
        )
    query = None if target is None else separated(target).query
    title = (
        ESTAR_NAME if query is None else shorten(as_text(query).strip().replace("\n", "; "), 200)
    )
    job = partial(_screen_item, _Options(query, title, inputs, weights, replay))
    return Workers(jobs, executor).map(job, items, _failed)


def _name(item: Any) -> str:
    return item.name if isinstance(item, Architecture) else name_of(item)


def _failed(item: Any, failure: Failure) -> Screening:
    return Screening(_name(item), Verdict.UNDECIDED, failure.reason, failure.status.value)


def _screen_item(options: _Options, item: Any) -> Screening:
    """A model that cannot be read must not hide the verdicts on the others."""
    name = _name(item)
    try:
        result = _screen_model(options, name, item)
    except Unsupported as error:
        result = _by_architecture(stopped(name, error))
    except InputError as error:
        result = Screening(name, Verdict.UNREADABLE, str(error), error.status.value)
    return replace(result, target=options.target_name)


def _screen_model(options: _Options, name: str, model: Any) -> Screening:
    if isinstance(model, Architecture):
        return _by_architecture(model)
    results = [_screen_candidate(options, name, c) for c in candidates(model, options.inputs)]
    if len(results) == 1:
        return results[0]
    # What holds on either input holds of the model. A counterexample is about one of them.
    weakest = min(results, key=lambda result: result.verdict.strength)
    note = f"this holds whether x is P or [1 - P, P]; for more, {NAME_THE_INPUTS}"
    return replace(weakest, graph=None, certificate=None, replays=(), notes=(note,))


def _screen_candidate(options: _Options, name: str, candidate: Candidate) -> Screening:
    architecture, suspects = analyse(name, candidate)
    result = _by_architecture(architecture)
    if not options.weights or architecture.outside:
        return result
    return with_weights(result, candidate, suspects, options.target, options.replay)


def _by_architecture(found: Architecture) -> Screening:
    status = Status.BAD_INPUT if found.verdict is Verdict.UNREADABLE else Status.OK
    return Screening(
        found.name,
        found.verdict,
        found.reason,
        status.value,
        layer=found.layer,
        activations=found.activations,
        notes=found.notes,
    )
