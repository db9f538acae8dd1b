"""Reading off a verified certificate: its local vector and N0 at a point, and its family."""

from fractions import Fraction
from typing import TYPE_CHECKING, Any, NamedTuple

from flint import fmpq

from certify.algebra.results import LongInt, fraction
from certify.checking.check import check
from certify.checking.claims import LocalityClaim, OnClass, RefutationClaim, SeparationClaim
from certify.checking.verdict import Mode
from certify.evaluate.quotient import Eventual
from certify.families.family import Family, Theta, ThetaLike
from certify.families.paper import PAPER
from certify.support.errors import CertifyError, InputError, NoClaim, Rejected
from certify.support.progress import Progress, silent

if TYPE_CHECKING:
    from certify.checking.check import CertificateLike


class Point(NamedTuple):
    """θ, as the API returns it."""

    u1: Fraction
    u2: Fraction
    alpha: Fraction

    def __str__(self) -> str:
        return f"({self.u1}, {self.u2}, {self.alpha})"


class LocalVector(NamedTuple):
    """For each admissible N ≥ `threshold`, a class's value is Σ coefficients[class][k]·N^k."""

    theta: Point
    cell: int
    threshold: int
    coefficients: dict[str, list[Fraction]]

    @property
    def period(self) -> int:
        """The admissible N are its positive multiples."""
        return LongInt(PAPER.theta(self.theta).period)

    @property
    def first_admissible(self) -> int:
        """The least admissible N from the threshold on."""
        return LongInt(PAPER.theta(self.theta).first_admissible(self.threshold))

    def to_sympy(self) -> Any:
        """A column of five polynomials in the symbol N."""
        from certify.report.formats import symbolic

        return symbolic.column(self.coefficients.values())

    def _repr_latex_(self) -> str:
        from certify.report.notebook import vector_latex

        return vector_latex(self)


class Wall(NamedTuple):
    """A member of 𝒫 is zero at θ, so the certificate claims nothing there."""

    theta: Point
    polynomial: str


def at(
    certificate: "CertificateLike",
    *thetas: ThetaLike,
    signs: Mode = "auto",
    progress: Progress = silent,
) -> list[LocalVector | Wall]:
    """Verify a locality certificate once, then read it at each θ."""
    points = list(map(PAPER.theta, thetas))
    verdict = check(certificate, signs=signs, progress=progress)
    if verdict.require().kind == "symbolic-locality":
        raise NoClaim("this certificate has no cells and no N0: they depend on its symbols' values")
    if not isinstance(claim := verdict.claim, LocalityClaim):
        raise Rejected(f"this is a {verdict.kind} certificate; only locality gives vectors")
    return [_read(claim, theta) for theta in points]


def _read(claim: LocalityClaim, theta: Theta) -> LocalVector | Wall:
    point, signs = Point(*map(fraction, theta)), set()
    for k, p in enumerate(claim.members, 1):
        value = p(fmpq(0), *theta)
        if value == 0:
            return Wall(point, str(p))
        signs.add(k if value > 0 else -k)
    cell = next(i for i, cell in enumerate(claim.cells) if signs.issuperset(cell.signs))
    stated = [
        entry.subs(dict(zip(Theta._fields, theta, strict=True)))
        for (entry,) in claim.vector(len(claim.steps) - 1, cell)
    ]
    # A certificate holds no N0. A walk at θ proposes one, and the kernel verifies it.
    eventual = Eventual(PAPER, theta)
    eventual.value(claim.expression)
    if claim.values_from(theta, eventual.threshold) != stated:
        raise CertifyError(f"a bug in certify: two derivations of the vector differ at {theta}")
    rows = ([fraction(q[k, 0, 0, 0]) for k in range(max(q.degrees()[0], 0) + 1)] for q in stated)
    coefficients = dict(zip(PAPER.classes, rows, strict=True))
    return LocalVector(point, cell, LongInt(eventual.threshold), coefficients)


def family_of(certificate: "CertificateLike") -> Family:
    """The family of graphs of a separation or a refutation, once the kernel has verified it."""
    claim = check(certificate, signs="exact").claim
    if isinstance(claim, SeparationClaim):
        return claim.family
    if isinstance(claim, RefutationClaim) and isinstance(claim.witness.place, OnClass):
        return claim.witness.place.family
    raise InputError("this certificate names no family; give a separation")
