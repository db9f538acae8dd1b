"""A query that needs ReLU, with the family and the wall at which that shows."""

from typing import NamedTuple

from certify.checking.check import check
from certify.families.family import Family
from certify.families.paper import PAPER, estar
from certify.generate.certificate import Certificate
from certify.generate.refutation.refute import refute_near
from certify.generate.separation.wall import ESTAR_WALL, SeparatingWall
from certify.inputs import Source, as_expression
from certify.language.expression import Expression
from certify.support.errors import NoClaim
from certify.support.progress import Progress, silent


class Target(NamedTuple):
    query: Expression
    family: Family
    wall: SeparatingWall

    def refute(self, expression: Expression) -> Certificate:
        return refute_near(self.family, expression, self.query, self.wall)


def find_target(query: Expression, progress: Progress = silent) -> tuple[Target, Certificate]:
    """With the certificate of its separation, which nobody has checked yet."""
    from certify.generate.separation.separate import find_separation, separation_certificate

    family, wall = find_separation(query, progress)
    return Target(query, family, wall), separation_certificate(query, family, wall)


def separated(source: Source | None, progress: Progress = silent) -> Target:
    """E⋆, or a query once the kernel has verified its separation, as far as `Family.total` says."""
    if source is None:
        return Target(estar(), PAPER, ESTAR_WALL)
    query = as_expression(source)
    try:
        target, certificate = find_target(query, progress)
    except NoClaim as error:
        raise NoClaim(f"the target must be a query that `separate` certifies: {error}") from None
    check(certificate).require()
    return target
