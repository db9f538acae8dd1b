"""The verdict on one model, from its architecture, its weights and, on request, its runs."""

from collections.abc import Sequence
from importlib.util import find_spec
from typing import Any, NamedTuple, assert_never

from msgspec.structs import replace

from certify.pt2.refusals import Unsupported
from certify.screening.architecture import Architecture, analyse, of_kind, stopped
from certify.screening.candidates import Candidate, candidates, name_of
from certify.screening.goals import Goal, PatternGoal, QueryGoal
from certify.screening.observations import observe
from certify.screening.pair_replays import replay_pair
from certify.screening.pairs import Pair, estar_pair, is_blind
from certify.screening.result import Screening
from certify.screening.verdicts import Kind, Verdict
from certify.screening.weights import with_weights
from certify.support.errors import InputError, Status
from certify.support.workers import Failure
from certify.torch.interface import Interface, Usage, ambiguous, open_questions
from certify.torch.model import TorchModel

_NO_REGULAR_PAIR = (
    "it never counts neighbours, but no two regular graphs are known on which it fails this target"
)
_NOT_KNOWN_TO_PASS = "it is not known to pass messages alone"


class Options(NamedTuple):
    goal: Goal
    usage: Usage
    weights: bool
    replay: bool
    observe: bool


def screen_one(options: Options, model: Any) -> Screening:
    """A model that cannot be read must not hide the verdicts on the others."""
    name = _name(model)
    try:
        result = _screened(options, name, model)
    except Unsupported as error:
        result = _by_architecture(stopped(name, error))
    except InputError as error:
        result = Screening(name, Verdict.UNREADABLE, str(error), error.status.value)
    return replace(result, target=options.goal.name)


def failed(model: Any, failure: Failure) -> Screening:
    return Screening(_name(model), Verdict.UNDECIDED, failure.reason, failure.status.value)


def _name(model: Any) -> str:
    return model.name if isinstance(model, Architecture) else name_of(model)


def _screened(options: Options, name: str, model: Any) -> Screening:
    goal = options.goal
    if isinstance(model, Architecture):
        return _given_architecture(goal, model)
    features = len(goal.target.family.features) if isinstance(goal, QueryGoal) else 1
    readings = candidates(model, options.usage._replace(features=features))
    results = [_of_candidate(options, name, reading) for reading in readings]
    if len(results) == 1:
        return results[0]
    return _common(results, [each.interface for each in readings if isinstance(each, TorchModel)])


def _common(results: Sequence[Screening], interfaces: Sequence[Interface]) -> Screening:
    """What holds on every reading holds of the model. A counterexample is about one of them."""
    weakest = min(results, key=lambda result: result.verdict.strength)
    if not all(_implies(result, weakest.verdict) for result in results):
        raise ambiguous(interfaces)
    if weakest.status != Status.OK:
        return weakest
    questions = open_questions(interfaces)
    notes = (f"{fact}, and this holds for each; for more, {ask}" for fact, ask in questions)
    if weakest.pair is None:
        weakest = replace(weakest, graph=None, certificate=None)
    if any(result.breaks != weakest.breaks for result in results):
        weakest = replace(weakest, breaks=None)
    return replace(weakest, replays=(), observation=None, notes=tuple(notes))


def _implies(result: Screening, weaker: Verdict) -> bool:
    if result.verdict is weaker or weaker in (Verdict.NOT_RULED_OUT, Verdict.NO_MARGIN):
        return True
    refuted = result.graph is not None or result.verdict is Verdict.NO_WEIGHTS
    return weaker is Verdict.NOT_THESE and refuted


def _of_candidate(options: Options, name: str, candidate: Candidate) -> Screening:
    goal = options.goal
    model = candidate if isinstance(candidate, TorchModel) else None
    match goal:
        case QueryGoal():
            found, suspects = analyse(name, candidate, goal.pair)
            result = _with_goal(goal, found)
            if options.weights and result.pair is None:
                result = with_weights(result, candidate, suspects, goal.target, options.replay)
            if options.observe and model:
                result = _with_observation(result, model, goal)
        case PatternGoal():
            found = analyse(name, candidate, None).architecture
            if model and not found.passes_messages and is_blind(model, goal.pair):
                found = found._replace(passes_messages=True)
            result = _with_goal(goal, found)
        case _:
            assert_never(goal)
    if result.pair and goal.pair and model and options.replay and find_spec("torch"):
        result = replace(result, replays=replay_pair(model, goal.pair))
    return result


def _given_architecture(goal: Goal, found: Architecture) -> Screening:
    """That of a module is known to be blind only on the pair for E⋆, whatever the features are."""
    if isinstance(goal, QueryGoal) and found.kind is Kind.NEVER_COUNTS:
        covered = goal.pair and (found.listed or _graphs(goal.pair) == _graphs(estar_pair()))
        if not covered:
            return Screening(found.name, Verdict.NOT_RULED_OUT, _NO_REGULAR_PAIR, kind=found.kind)
    return _with_goal(goal, found)


def _graphs(pair: Pair | None) -> set[str]:
    return {side.name for side in pair or ()}


def _with_goal(goal: Goal, found: Architecture) -> Screening:
    """The verdict on an architecture, with the two small graphs if it rests on them."""
    if isinstance(goal, PatternGoal):
        if found.passes_messages:
            result = _by_architecture(of_kind(found.name, Kind.MESSAGE_PASSING))
            return replace(result, pair=goal.pair.record(), certificate=goal.certificate)
        if found.kind is not Kind.UNREAD:
            found = Architecture(found.name, Kind.OTHER, _NOT_KNOWN_TO_PASS, layer=found.layer)
    elif found.kind is Kind.NEVER_COUNTS and goal.pair:
        return replace(_by_architecture(found), pair=goal.pair.record())
    return _by_architecture(found)


def _with_observation(result: Screening, model: TorchModel, goal: QueryGoal) -> Screening:
    try:
        return replace(result, observation=observe(model, goal.target))
    except InputError as error:
        return replace(result, notes=(*result.notes, f"nothing was observed: {error}"))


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
        kind=found.kind,
    )
