"""`certify.separate`: a certificate that no eventually constant expression defines a query."""

from msgspec import Struct

from certify.families.family import Family
from certify.families.paper import PAPER
from certify.generate.certificate import Certificate
from certify.generate.entries import require_affine_tails
from certify.generate.separation.sweep import NoFlip, find_flip
from certify.generate.separation.wall import Flip
from certify.inputs import Source, as_expression
from certify.language.expression import Expression
from certify.support.errors import NoClaim
from certify.support.progress import Progress, silent


class NotSeparated(NoClaim):
    """`searched` has a line for the paper's family, and one for the hub families."""

    def __init__(self, searched: list[str]) -> None:
        lines = [
            "no certificate found",
            *searched,
            "no flip of the verdict was found across a wall that mentions both u1 and u2",
            "the test is sound but not complete, so this shows nothing about the query",
        ]
        super().__init__("\n  ".join(lines))
        self.searched = searched


class _Body(Struct, frozen=True):
    wall: str
    low: list[str]
    high: list[str]
    positive: str
    negative: str


def separate(source: Source, *, progress: Progress = silent) -> Certificate:
    """Find a family, a box and a wall that meet the criterion, or raise NoClaim."""
    query = as_expression(source)
    return separation_certificate(query, *find_separation(query, progress))


def separation_certificate(query: Expression, family: Family, flip: Flip) -> Certificate:
    wall, positive, negative = flip
    body = _Body(
        wall=str(wall.polynomial),
        low=[str(low) for low, _ in wall.box],
        high=[str(high) for _, high in wall.box],
        positive=str(positive),
        negative=str(negative),
    )
    return Certificate.about("separation", query, body, family=family)


def find_separation(
    query: Expression, progress: Progress = silent, features: int = 1
) -> tuple[Family, Flip]:
    """On the paper's family if that will do, else on a hub family, with at least these features."""
    query.provenance.require_threshold()
    if query.eventually_constant:
        raise NoClaim(
            "no certificate found, and none exists: every activation is eventually constant, "
            "so the query is expressible, by the input itself"
        )
    require_affine_tails(query)
    features, searched = max([features, *query.features]), []
    if features == 1:
        try:
            return PAPER, find_flip(query, PAPER, progress)
        except NoFlip as failure:
            searched.append(f"on the paper's family: {failure}")
    if query.features:  # Without a feature, nothing tells a track's two sides apart.
        from certify.generate.separation.hub_search import find_on_hubs

        try:
            return find_on_hubs(query, features, progress)
        except NoClaim as failure:
            searched.append(str(failure))
    raise NotSeparated(searched)
