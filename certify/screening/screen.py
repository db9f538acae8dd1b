"""`certify.screen`: what a model, or its weights, cannot do."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from importlib.util import find_spec
from random import Random
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from flint import fmpz
from msgspec.structs import replace

from certify.algebra.numbers import abridged
from certify.bridge.interface import Part, Threshold, Usage
from certify.bridge.model import TorchModel
from certify.bridge.read import fused, the_one_meant
from certify.bridge.replay import PairReplay, approximately, replay_one, verified_findings
from certify.circuit.gates import obstacle
from certify.circuit.layers import gates_of_expression
from certify.circuit.refusals import NotRun, Unsupported
from certify.datasets.failures import Observed
from certify.datasets.sample import Sampler, Sizes
from certify.families.family import Instance
from certify.families.paper import PAPER
from certify.families.stated import family_to_json
from certify.generate.refutation.findings import Enclosed, Finding, NotFound, OnClass
from certify.generate.refutation.refute import refute
from certify.inputs import SUFFIXES, Source
from certify.language.expression import Expression
from certify.language.printing import as_read
from certify.screening.architecture import (
    judged,
    name_of,
    of_expression,
    read_model,
    stopped,
    weakest,
)
from certify.screening.goals import Goal, Pair, QueryGoal, estar_goal, goal_of, require_alike
from certify.screening.verdicts import Observation, Screening, Verdict
from certify.support.errors import CertifyError, InputError, NoClaim, Rejected
from certify.support.files import files_in
from certify.support.workers import Failure, File, Workers
from certify.target import Target

if TYPE_CHECKING:
    from concurrent.futures import Executor

_PAIRS = 20
_RANGES: tuple[Sizes, ...] = ((60, 120), (30, 60), (15, 30), (7, 15))
_EDGES = 200_000
"""The first range of N whose graphs have at most about this many edges is taken."""


def with_weights(
    result: Screening,
    read: Expression | list[TorchModel],
    suspects: dict[int, str],
    goal: QueryGoal,
    replay: bool,
) -> Screening:
    """The result with a counterexample that the kernel has verified, if the search finds one."""
    try:
        candidate = read if isinstance(read, Expression) else the_one_meant(read)
    except NotRun as question:
        return replace(result, notes=(f"its weights were not tested: {question.reason}",))
    if isinstance(candidate, Expression):
        expression, steps = candidate, gates_of_expression(candidate)[1]
    elif isinstance(candidate.translation, Unsupported):
        return result
    elif refusal := obstacle(candidate.translation.gates):
        note = f"its weights were not tested: {refusal}"
        return result if result.verdict is Verdict.OUTSIDE else replace(result, notes=(note,))
    else:
        expression, steps = fused(candidate)
    named = {steps[gate]: name for gate, name in suspects.items()}
    breaks = None
    if named and goal.target and goal.target.family == PAPER and expression.exact:
        from certify.generate.locality.prove import first_break

        breaks = first_break(expression, named)
    result = replace(result, breaks=breaks, notes=expression.notes)
    try:
        certificate = (
            goal.target.refute(expression) if goal.target else refute(expression, target=goal.query)
        )
    except NotFound as error:
        note = f"these weights: no counterexample found, which proves nothing; {error.searched}"
        return replace(result, notes=(note, *result.notes))
    except (NoClaim, InputError) as error:
        return replace(result, notes=(f"these weights: {error}", *result.notes))
    try:
        findings = verified_findings(certificate, expression, goal.query)
    except Rejected as error:
        raise CertifyError(f"the kernel does not accept our refutation: {error}") from None
    if replay and not isinstance(candidate, Expression) and find_spec("torch"):
        replays = tuple(replay_one(candidate, name, found) for name, found in findings.items())
        result = replace(result, replays=replays)
    result = replace(result, certificate=bytes(certificate))
    return _refuted(result, list(findings.values()), expression.provenance.open_threshold)


def _refuted(result: Screening, findings: list[Finding], open_threshold: bool) -> Screening:
    """The last two findings are the pair, or the graph and its rival."""
    if result.verdict.strength < Verdict.NOT_THESE.strength:
        whatever = ", whatever the threshold" if open_threshold else ""
        reason = f"they misclassify a node{whatever}; other weights are not ruled out"
        result = replace(result, verdict=Verdict.NOT_THESE, reason=reason, layer=None)
    evidence = [f"verified counterexample: {_told(findings[-2 if open_threshold else 0])}"]
    if open_threshold:
        evidence.append(f"and no threshold is right on that and this: {_told(findings[-1])}")
    graph, place = findings[0].stated(), findings[0].place
    if isinstance(place, OnClass) and (hub := family_to_json(place.family)):
        graph |= {"family": hub, "class": place.family.classes[place.family.judged]}
    return replace(result, graph=graph, evidence=(*result.evidence, *evidence))


def _told(finding: Finding) -> str:
    place, value, target = finding
    if isinstance(place, OnClass):
        (family, graph), theta = place, ", ".join(map(abridged, place.graph.theta))
        where = f"at N = {abridged(graph.n)}, θ = ({theta}) class {family.classes[family.judged]}"
        where += "" if family == PAPER else " of the target's family"
    else:
        nodes, edges = place.nodes_and_edges()
        where = f"on a graph of {nodes} nodes and {edges} edges, node {place.node}"
    text = approximately(value.high) if isinstance(value, Enclosed) else abridged(value)
    return f"{where} has the value {text}, and the target {abridged(target)}"


def _replay_pair(model: TorchModel, pair: Pair) -> tuple[PairReplay, ...]:
    from certify.bridge.comparison import SINGLE

    if not model.original:  # A module has passed this already.
        require_alike(model, pair, even_a_file=True)
    first, second = found = [model.rows(side.graph)[side.node] for side in pair]
    alike = np.allclose(first, second, SINGLE, SINGLE * np.abs(first).max(), equal_nan=True)
    return tuple(
        PairReplay(side.name, side.target, model.precision, tuple(row.tolist()), alike)
        for side, row in zip(pair, found, strict=True)
    )


def observe(model: TorchModel, target: Target | None) -> Observation:
    """Its errors on hard pairs, in floating point. They prove nothing.

    For E⋆, the N and the number of graphs are those of `dataset`'s split `hard`.
    """
    if target is None:
        raise InputError("the target has no known wall, and so no hard pairs")
    sizes = next((s for s in _RANGES if _edges(target, s[1]) <= _EDGES), _RANGES[-1])
    graphs = Sampler(target).at_most(_PAIRS, Random("0 hard"), sizes, hard=True)
    judge = Observed(model, target)
    wrong = judge.failures(graphs).wrong
    return Observation(wrong, len(graphs), *sizes, model.precision, judge.rule)


def _edges(target: Target, n: int) -> fmpz:
    at_wall = Instance(fmpz(n), fmpz(1), fmpz(1), (2 * n * target.wall.alpha).ceil())
    return target.family.graph_size(at_wall)[1]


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
    adjacency: str | None = None,
    weights: bool = True,
    replay: bool = True,
    observe: bool = False,
    jobs: int = 1,
    executor: "Executor | None" = None,
) -> list[Screening]:
    """Screen modules, architectures, expressions, and files or folders given as `Path`s.

    The target is E⋆, another query, or a `pattern` as for `decide`. Without
    `weights` only the architecture is tested. With `observe`, torch models are run on the hard
    pairs too. `inputs`, `output`, `threshold` and `adjacency` are as for `from_torch`.
    """
    flat = [m for item in models for m in (item if type(item) in (list, tuple) else [item])]
    usage = Usage(inputs, output, threshold, adjacency)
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
        if isinstance(model, Screening) and model.shape:
            return judged(name, model.shape, goal)
        return _of_model(options, name, model)
    except Unsupported as error:
        return replace(judged(name, stopped(error), estar_goal()), target=goal.name)
    except InputError as error:
        return Screening(name, Verdict.UNREADABLE, str(error), error.status.value, target=goal.name)


def _failed(model: Any, failure: Failure) -> Screening:
    return Screening(name_of(model), Verdict.UNDECIDED, failure.reason, failure.status.value)


def _of_model(options: Options, name: str, model: Any) -> Screening:
    goal = options.goal
    features = max(goal.query.features, default=1) if isinstance(goal, QueryGoal) else 1
    read = read_model(model, options.usage._replace(features=features))
    shape = of_expression(read) if isinstance(read, Expression) else weakest(read, goal)
    result = judged(name, shape, goal)
    if isinstance(read, Expression):
        result = replace(result, query=as_read(read))
    elif result.pair and goal.pair and options.replay and find_spec("torch"):
        result = replace(result, replays=_replay_pair(read[0], goal.pair))
    if isinstance(goal, QueryGoal) and options.weights and result.pair is None:
        result = with_weights(result, read, dict(shape.suspects), goal, options.replay)
    if isinstance(goal, QueryGoal) and options.observe and not isinstance(read, Expression):
        try:
            result = replace(result, observation=observe(the_one_meant(read), goal.target))
        except InputError as error:
            result = replace(result, notes=(*result.notes, f"nothing was observed: {error}"))
    return result
