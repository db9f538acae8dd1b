"""What a model's present weights add to the verdict on its architecture."""

from importlib.util import find_spec
from typing import assert_never

from msgspec.structs import replace

from certify.checking.check import check
from certify.families.paper import estar
from certify.generate.locality.first_break import first_break
from certify.generate.refutation.refute import refute
from certify.generate.refutation.search import NotFound
from certify.language.expression import Expression
from certify.pt2.circuit import obstacle
from certify.pt2.fusion import Fused
from certify.screening.candidates import Candidate
from certify.screening.gates import gates_of_expression
from certify.screening.result import Screening
from certify.screening.verdicts import Verdict
from certify.support.errors import CertifyError, InputError
from certify.torch.model import TorchModel
from certify.torch.replay import replay_all

_MISCLASSIFY = "they misclassify a graph of the family; other weights are not ruled out"


def with_weights(
    result: Screening,
    candidate: Candidate,
    suspects: dict[int, str],
    target: Expression | None,
    replay: bool,
) -> Screening:
    """The result with a counterexample that the kernel has verified, if the search finds one."""
    if isinstance(candidate, TorchModel) and (refusal := obstacle(candidate.circuit.gates)):
        return replace(result, notes=(f"its weights were not tested: {refusal}",))
    expression, steps = _fused(candidate)
    breaks = first_break(expression, {steps[gate]: name for gate, name in suspects.items()})
    result = replace(result, breaks=breaks, notes=expression.notes)
    try:
        certificate = bytes(refute(expression, target=target))
    except NotFound as error:
        note = f"these weights: no counterexample found, which proves nothing; {error.searched}"
        return replace(result, notes=(note, *result.notes))
    except InputError as error:
        return replace(result, notes=(f"these weights: {error}", *result.notes))
    verdict = check(certificate, against=expression, kind="refutation", target=target or estar())
    if not verdict:
        raise CertifyError(f"the kernel does not accept our refutation: {verdict}")
    if result.verdict.strength < Verdict.NOT_THESE.strength:
        result = replace(result, verdict=Verdict.NOT_THESE, reason=_MISCLASSIFY, layer=None)
    if replay and isinstance(candidate, TorchModel) and find_spec("torch"):
        result = replace(result, replays=tuple(replay_all(candidate, verdict.facts)))
    return replace(result, graph=verdict.facts["graph"], certificate=certificate)


def _fused(candidate: Candidate) -> Fused:
    match candidate:
        case Expression():
            return Fused(candidate, gates_of_expression(candidate)[1])
        case TorchModel():
            return candidate.fused()
        case _:
            assert_never(candidate)
