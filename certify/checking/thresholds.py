"""`certify.at`: a verified certificate's local vector at a point, and its threshold N0."""

from fractions import Fraction
from typing import TYPE_CHECKING, Any, NamedTuple

from flint import fmpq, fmpq_mpoly, fmpz

from certify.algebra.results import LongInt, fraction
from certify.checking.check import verified
from certify.checking.derived import OnOneCell
from certify.checking.expression import recover
from certify.checking.solver import Mode
from certify.evaluate.eventual import Eventual
from certify.families.paper import PAPER
from certify.families.theta import Theta, ThetaLike
from certify.kernel.core.errors import KernelError
from certify.kernel.induction.threshold import values_from
from certify.kernel.locality.verify import Locality
from certify.language.expression import Expression
from certify.support.errors import CertifyError, Rejected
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
        from certify.report.notebook import vector_sympy

        return vector_sympy(self)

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
    result, _ = verified(certificate, signs, progress)
    if not isinstance(result.proof, Locality):
        raise Rejected(f"this is a {result.kind} certificate; only locality gives vectors")
    expression = recover(result.proof.expression)
    return [_read(OnOneCell(result.proof), expression, theta) for theta in points]


def _read(vectors: OnOneCell, expression: Expression, theta: Theta) -> LocalVector | Wall:
    proof = vectors.proof
    point, signs = Point(*map(fraction, theta)), set()
    for k, p in enumerate(proof.walls.members, 1):
        value = p(fmpq(0), *theta)
        if value == 0:
            return Wall(point, str(p))
        signs.add(k if value > 0 else -k)
    cell = next(i for i, cell in enumerate(proof.body.cells) if signs.issuperset(cell.signs))
    stated = [
        entry.subs(dict(zip(Theta._fields, theta, strict=True)))
        for (entry,) in vectors.vector(len(expression.steps) - 1, cell)
    ]
    threshold = _threshold(proof, expression, theta, stated)
    rows = ([fraction(q[k, 0, 0, 0]) for k in range(max(q.degrees()[0], 0) + 1)] for q in stated)
    coefficients = dict(zip(PAPER.classes, rows, strict=True))
    return LocalVector(point, cell, LongInt(threshold), coefficients)


def _threshold(
    proof: Locality, expression: Expression, theta: Theta, stated: list[fmpq_mpoly]
) -> fmpz:
    """A certificate holds no N0. A walk at θ proposes one, and the kernel verifies it."""
    eventual = Eventual(PAPER, theta)
    eventual.value(expression)
    try:
        verified_values = values_from(proof.expression, theta, eventual.threshold)
    except KernelError as error:
        raise CertifyError(f"a bug in certify: the kernel rejects N0 at {theta}: {error}") from None
    if verified_values != stated:
        raise CertifyError(f"a bug in certify: two derivations of the vector differ at {theta}")
    return eventual.threshold
