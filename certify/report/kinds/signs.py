"""Why each leading coefficient of an argument that is not local has one sign on a cell."""

from flint import fmpq, fmpq_mpoly

from certify.algebra.polynomials import is_cylindrical, leading, value_at
from certify.checking.view import LocalityClaim
from certify.language.expression import Activate
from certify.report.detail import Detail
from certify.report.figures.panels import THETA
from certify.report.math import Sentence
from certify.report.notation import indexed, polynomial, say

_ANY_SIGN = (
    "a leading coefficient that is not a multiple of a member of {𝒫} has its sign by bounds on "
    "all of {Θ}, or as an auxiliary polynomial whose sign is proved on the cell"
)
_CYLINDRICAL = "each leading coefficient is cylindrical, so {𝒫} or a bound fixes its sign"
_MIXED = "the leading coefficient {top} is not cylindrical; {why}"


def sign_reasons(claim: LocalityClaim, step: int, detail: Detail) -> list[Sentence]:
    """For a step that has an activation."""
    made_of = claim.expression.steps[step]
    vector = claim.steps[made_of.arg].vector if isinstance(made_of, Activate) else None
    if vector is None:
        return [say(_ANY_SIGN)]
    arguments = (q for entry in vector for (q,) in entry.cases.values())
    tops = (leading(q) for q in arguments if not q.is_constant())
    mixed = list({str(top): top for top in tops if not is_cylindrical(top)}.values())
    texts = [
        say(_MIXED, top=polynomial(top, detail), why=_why(claim, top))
        for top in mixed[: detail.rows]
    ]
    if len(mixed) > len(texts):
        texts.append(f"and so for {len(mixed) - len(texts):,} more")
    return texts or [say(_CYLINDRICAL)]


def _why(claim: LocalityClaim, top: fmpq_mpoly) -> Sentence:
    """The checker knows two ways to the sign of a polynomial that is not cylindrical."""
    for k, p in enumerate(claim.auxiliary, len(claim.members) + 1):
        if p * top.leading_coefficient() == top * p.leading_coefficient():
            return "it is a multiple of the auxiliary ", indexed("p", k), ", whose sign is proved"
    centre = [THETA.value(variable, fmpq(1, 2)) for variable in range(3)]
    sign = "positive" if value_at(top, centre) > 0 else "negative"
    return say("termwise bounds make it {sign} on {Θ}", sign=sign)
