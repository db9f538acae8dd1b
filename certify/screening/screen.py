"""`certify.screen`: for each of many models, what it provably cannot do."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, NamedTuple

from msgspec.structs import replace

from certify.bridge.interface import Part, Threshold, Usage
from certify.bridge.model import TorchModel
from certify.bridge.read import the_one_meant
from certify.circuit.refusals import NotRun, Unsupported
from certify.inputs import SUFFIXES, Source
from certify.language.expression import Expression
from certify.language.printing import as_read
from certify.screening.architecture import (
    Analysis,
    Architecture,
    Candidate,
    against_pattern,
    analyse,
    candidates,
    name_of,
    passing_messages,
    stopped,
)
from certify.screening.goals import Goal, PatternGoal, QueryGoal, goal_of
from certify.screening.pairs import Pair, estar_pair, replay_pair
from certify.screening.result import Screening
from certify.screening.verdicts import Kind, Verdict
from certify.screening.weights import observe, with_weights
from certify.support.errors import InputError, Status
from certify.support.files import files_in
from certify.support.workers import Failure, File, Workers

if TYPE_CHECKING:
    from concurrent.futures import Executor

_NO_REGULAR_PAIR = "no two regular graphs are known that it confuses and this target tells apart"


class Options(NamedTuple):
    goal: Goal
    usage: Usage
    weights: bool
    replay: bool
    observe: bool


def screen(
    *models: Any,
    target: Source | None = None,
    pattern: Any = None,
    inputs: Sequence[str] | None = None,
    output: Part | None = None,
    threshold: Threshold | None = None,
    weights: bool = True,
    replay: bool = True,
    observe: bool = False,
    jobs: int = 1,
    executor: "Executor | None" = None,
) -> list[Screening]:
    """Screen modules, architectures, expressions, and files or folders given as `Path`s.

    The target is E⋆, a query that `separate` certifies, or a `pattern` as for `decide`. Without
    `weights` only the architecture is tested. With `observe`, torch models are run on the hard
    pairs too. `inputs`, `output` and `threshold` are as for `from_torch`.
    """
    flat = [m for item in models for m in (item if type(item) in (list, tuple) else [item])]
    usage = Usage(inputs, output, threshold)
    options = Options(goal_of(target, pattern), usage, weights, replay, observe)
    return list(screenings(flat, options, Workers(jobs, executor)))


def screenings(models: Iterable[Any], options: Options, workers: Workers) -> Iterator[Screening]:
    """Each result as soon as it is known."""
    items: list[Any] = []
    for model in models:
        is_path = isinstance(model, os.PathLike)
        items += map(File, files_in([model], SUFFIXES)) if is_path else [model]
    return workers.map(partial(_screen_one, options), items, _failed)


def _screen_one(options: Options, model: Any) -> Screening:
    """A model that cannot be read must not hide the verdicts on the others."""
    name, goal = name_of(model), options.goal
    try:
        is_tested = isinstance(model, Architecture)
        result = _of_architecture(goal, model) if is_tested else _of_model(options, name, model)
    except Unsupported as error:
        result = _result(goal, stopped(name, error))
    except InputError as error:
        result = Screening(name, Verdict.UNREADABLE, str(error), error.status.value)
    return replace(result, target=goal.name)


def _failed(model: Any, failure: Failure) -> Screening:
    return Screening(name_of(model), Verdict.UNDECIDED, failure.reason, failure.status.value)


def _of_model(options: Options, name: str, model: Any) -> Screening:
    """A model that runs in several ways gets the weakest of their verdicts."""
    goal = options.goal
    features = len(goal.target.family.features) if isinstance(goal, QueryGoal) else 1
    readings = candidates(model, options.usage._replace(features=features))
    analyses = [_analysis(goal, name, reading) for reading in readings]
    found, suspects = min(analyses, key=lambda each: each.architecture.verdict.strength)
    result, first = _result(goal, found), readings[0]
    if isinstance(first, Expression):
        result = replace(result, query=as_read(first))
    elif result.pair and goal.pair and options.replay and find_spec("torch"):
        result = replace(result, replays=replay_pair(first, goal.pair))
    try:
        if not isinstance(first, Expression):
            the_one_meant([each for each in readings if isinstance(each, TorchModel)])
    except NotRun as question:
        stops = found.verdict.strength < Verdict.NOT_RULED_OUT.strength
        if stops and any(each.architecture.verdict is not found.verdict for each in analyses):
            raise
        note = f"its weights were not tested: {question.reason}"
        return result if result.pair else replace(result, notes=(note,))
    if isinstance(goal, QueryGoal) and options.weights and result.pair is None:
        result = with_weights(result, first, suspects, goal.target, options.replay)
    if isinstance(goal, QueryGoal) and options.observe and not isinstance(first, Expression):
        try:
            result = replace(result, observation=observe(first, goal.target))
        except InputError as error:
            result = replace(result, notes=(*result.notes, f"nothing was observed: {error}"))
    return result


def _analysis(goal: Goal, name: str, candidate: Candidate) -> Analysis:
    if isinstance(goal, PatternGoal):
        return Analysis(against_pattern(name, candidate, goal.pair), {})
    return analyse(name, candidate, goal.pair)


def _of_architecture(goal: Goal, found: Architecture) -> Screening:
    if isinstance(goal, PatternGoal):
        return _result(goal, passing_messages(found))
    # That of a module is known to be blind only on the pair for E⋆, whatever the features are.
    covered = goal.pair and (found.listed or _graphs(goal.pair) == _graphs(estar_pair()))
    if found.kind is Kind.NEVER_COUNTS and not covered:
        return Screening(found.name, Verdict.NOT_RULED_OUT, _NO_REGULAR_PAIR, kind=found.kind)
    return _result(goal, found)


def _graphs(pair: Pair | None) -> set[str]:
    return {side.name for side in pair or ()}


def _result(goal: Goal, found: Architecture) -> Screening:
    """The verdict on an architecture, with the two small graphs if it rests on them."""
    status = Status.BAD_INPUT if found.verdict is Verdict.UNREADABLE else Status.OK
    result = Screening(found.name, found.verdict, found.reason, status.value, found.layer)
    result = replace(result, activations=found.activations, notes=found.notes, kind=found.kind)
    if goal.pair is None or found.kind not in (Kind.NEVER_COUNTS, Kind.MESSAGE_PASSING):
        return result
    return replace(
        result,
        pair=[side.record() for side in goal.pair],
        evidence=tuple(map(str, goal.pair)),
        certificate=goal.certificate if isinstance(goal, PatternGoal) else None,
    )
