"""One module for each kind of certificate: what its explanation says."""

from typing import assert_never

from certify.checking.claims import (
    ArchitectureClaim,
    Claim,
    EquivalenceClaim,
    IndistinguishableClaim,
    LocalityClaim,
    RefutationClaim,
    SeparationClaim,
    SymbolicClaim,
)
from certify.report.kinds.equivalence import EquivalenceReport
from certify.report.kinds.indistinguishable import IndistinguishableReport
from certify.report.kinds.locality import LocalityReport
from certify.report.kinds.refutation import RefutationReport
from certify.report.kinds.report import Report
from certify.report.kinds.separation import ArchitectureReport, SeparationReport
from certify.report.kinds.symbolic import SymbolicReport


def report_on(claim: Claim) -> Report:
    match claim:
        case LocalityClaim():
            return LocalityReport(claim)
        case SymbolicClaim():
            return SymbolicReport(claim)
        case RefutationClaim():
            return RefutationReport(claim)
        case SeparationClaim():
            return SeparationReport(claim)
        case IndistinguishableClaim():
            return IndistinguishableReport(claim)
        case EquivalenceClaim():
            return EquivalenceReport(claim)
        case ArchitectureClaim():
            return ArchitectureReport(claim)
        case _:
            assert_never(claim)
