"""One module for each kind of certificate: what its explanation says."""

from typing import assert_never

from certify.checking.view import (
    BallRefutationClaim,
    Claim,
    EquivalenceClaim,
    IndistinguishableClaim,
    LocalityClaim,
    RefutationClaim,
    SeparationClaim,
    SmallRefutationClaim,
)
from certify.report.kinds.ball_refutation import BallRefutationReport
from certify.report.kinds.equivalence import EquivalenceReport
from certify.report.kinds.indistinguishable import IndistinguishableReport
from certify.report.kinds.locality import LocalityReport
from certify.report.kinds.refutation import RefutationReport
from certify.report.kinds.report import Report
from certify.report.kinds.separation import SeparationReport
from certify.report.kinds.small_refutation import SmallRefutationReport


def report_on(claim: Claim) -> Report:
    match claim:
        case LocalityClaim():
            return LocalityReport(claim)
        case RefutationClaim():
            return RefutationReport(claim)
        case SmallRefutationClaim():
            return SmallRefutationReport(claim)
        case BallRefutationClaim():
            return BallRefutationReport(claim)
        case SeparationClaim():
            return SeparationReport(claim)
        case IndistinguishableClaim():
            return IndistinguishableReport(claim)
        case EquivalenceClaim():
            return EquivalenceReport(claim)
        case _:
            assert_never(claim)
