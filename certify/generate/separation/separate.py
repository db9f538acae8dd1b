"""`certify.separate`: a certificate that no eventually constant expression defines a query."""

from msgspec import Struct

from certify.families.family import Family
from certify.families.paper import PAPER
from certify.generate.certificate import Certificate
from certify.generate.separation.sweep import find_flip
from certify.inputs import Source, as_expression
from certify.language.expression import Expression
from certify.support.errors import NoClaim
from certify.support.progress import Progress, silent


class _Body(Struct, frozen=True):
    wall: str
    low: list[str]
    high: list[str]
    positive: str
    negative: str


def separate(source: Source, *, progress: Progress = silent) -> Certificate:
    """Find a box and a wall that meet the criterion of docs/separation.md, or raise NoClaim."""
    return separate_on(PAPER, as_expression(source), progress)


def separate_on(family: Family, expression: Expression, progress: Progress = silent) -> Certificate:
    """The same, on a given family."""
    if expression.eventually_constant:
        raise NoClaim(
            "no certificate found, and none exists: every activation is eventually constant, "
            "so the query is expressible, by the input itself"
        )
    wall, positive, negative = find_flip(expression, family, progress)
    body = _Body(
        wall=str(wall.polynomial),
        low=[str(low) for low, _ in wall.box],
        high=[str(high) for _, high in wall.box],
        positive=str(positive),
        negative=str(negative),
    )
    return Certificate.about("separation", expression, body, family=family)
