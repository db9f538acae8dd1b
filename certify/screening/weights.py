"""What a model's present weights add to the verdict on its architecture."""

from importlib.util import find_spec
from typing import assert_never

from msgspec.structs import replace

from certify.checking.check import check
from certify.datasets.target import Target
from certify.families.paper import PAPER
from certify.generate.refutation.search import NotFound
from certify.language.expression import Expression
from certify.pt2.circuit import obstacle
from certify.pt2.fusion import Fused
from certify.pt2.refusals import Unsupported
from certify.screening.candidates import Candidate
from certify.screening.gates import gates_of_expression
from certify.screening.result import Screening
from certify.screening.verdicts import Verdict
from certify.support.errors import CertifyError, InputError, NoClaim
from certify.torch.model import TorchModel
from certify.torch.replay import refutation_kind, replay_all

_MISCLASSIFY = "they misclassify a node; other weights are not ruled out"


def with_weights(
    result: Screening,
    candidate: Candidate,
    suspects: dict[int, str],
    target: Target,
    replay: bool,
) -> Screening:
    """The result with a counterexample that the kernel has verified, if the search finds one."""
    if isinstance(candidate, TorchModel):
        if isinstance(candidate.translation, Unsupported):
            return result
        if refusal := obstacle(candidate.translation.gates):
            note = f"its weights were not tested: {refusal}"
            return result if result.verdict is Verdict.OUTSIDE else replace(result, notes=(note,))
    expression, steps = _fused(candidate)
    named = {steps[gate]: name for gate, name in suspects.items()}
    breaks = None
    if named and target.family == PAPER and expression.exact:
        from certify.generate.locality.prove import first_break

        breaks = first_break(expression, named)
    result = replace(result, breaks=breaks, notes=expression.notes)
    try:
        certificate = bytes(target.refute(expression))
    except NotFound as error:
        note = f"these weights: no counterexample found, which proves nothing; {error.searched}"
        return replace(result, notes=(note, *result.notes))
    except (NoClaim, InputError) as error:
        return replace(result, notes=(f"these weights: {error}", *result.notes))
    verdict = check(
        certificate, against=expression, kind=refutation_kind(expression), target=target.query
    )
    if not verdict:
        raise CertifyError(f"the kernel does not accept our refutation: {verdict}")
    if result.verdict.strength < Verdict.NOT_THESE.strength:
        result = replace(result, verdict=Verdict.NOT_THESE, reason=_MISCLASSIFY, layer=None)
    if replay and isinstance(candidate, TorchModel) and find_spec("torch"):
        result = replace(result, replays=tuple(replay_all(candidate, verdict.facts)))
    graph = verdict.facts["graph"]
    if "family" in verdict.facts:
        judged = target.family.classes[target.family.judged]
        graph = graph | {"family": verdict.facts["family"], "class": judged}
    return replace(result, graph=graph, certificate=certificate)


def _fused(candidate: Candidate) -> Fused:
    match candidate:
        case Expression():
            return Fused(candidate, gates_of_expression(candidate)[1])
        case TorchModel():
            return candidate.fused()
        case _:
            assert_never(candidate)
