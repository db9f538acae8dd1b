"""What a model's present weights add to the verdict on its architecture."""

from importlib.util import find_spec
from random import Random

from flint import fmpz
from msgspec.structs import replace

from certify.algebra.numbers import abridged
from certify.bridge.model import TorchModel
from certify.bridge.read import fused
from certify.bridge.replay import approximately, replay_one, verified_findings
from certify.circuit.gates import obstacle
from certify.circuit.layers import gates_of_expression
from certify.circuit.refusals import Unsupported
from certify.datasets.failures import Observed
from certify.datasets.sample import Sampler, Sizes
from certify.families.family import Instance
from certify.families.hub import family_to_json
from certify.families.paper import PAPER
from certify.generate.refutation.findings import Enclosed, Finding, NotFound, OnClass
from certify.generate.refutation.refute import refute
from certify.language.expression import Expression
from certify.screening.goals import QueryGoal
from certify.screening.verdicts import Observation, Screening, Verdict
from certify.support.errors import CertifyError, InputError, NoClaim, Rejected
from certify.target import Target

_PAIRS = 20
_RANGES: tuple[Sizes, ...] = ((60, 120), (30, 60), (15, 30), (7, 15))
_EDGES = 200_000
"""The first range of N whose graphs have at most about this many edges is taken."""


def with_weights(
    result: Screening,
    candidate: Expression | TorchModel,
    suspects: dict[int, str],
    goal: QueryGoal,
    replay: bool,
) -> Screening:
    """The result with a counterexample that the kernel has verified, if the search finds one."""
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
