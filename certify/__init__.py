"""Checkable certificates for "The Boolean Power of ReLU" (arXiv 2608.12617).

Each command is a function of the same name here. They load on first use, so that importing
the package costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from certify.certificate import Certificate as Certificate
    from certify.checking import Verdict as Verdict
    from certify.checking import check as check
    from certify.checking import check_all as check_all
    from certify.errors import CertifyError as CertifyError
    from certify.errors import InputError as InputError
    from certify.errors import NoClaim as NoClaim
    from certify.errors import Rejected as Rejected
    from certify.evaluation import eval as eval
    from certify.generate.locality import prove as prove
    from certify.generate.refutation import refute as refute
    from certify.generate.separation import separate as separate
    from certify.gnn.architecture import architecture as architecture
    from certify.gnn.capture import from_torch as from_torch
    from certify.gnn.datasets import dataset as dataset
    from certify.gnn.export import to_torch as to_torch
    from certify.gnn.loading import load_split as load_split
    from certify.gnn.replays import replay as replay
    from certify.gnn.screening import screen as screen
    from certify.graphs.build import graph as graph
    from certify.language.expression import Expression as Expression
    from certify.language.source import load as load
    from certify.language.source import parse as parse
    from certify.language.translation import translate as translate
    from certify.paper.report import audit as audit
    from certify.report.explanation import explain as explain
    from certify.thresholds import at as at

__version__ = "0.1.0"

_HOMES = {
    "Certificate": "certificate",
    "CertifyError": "errors",
    "Expression": "language.expression",
    "InputError": "errors",
    "NoClaim": "errors",
    "Rejected": "errors",
    "Verdict": "checking",
    "architecture": "gnn.architecture",
    "at": "thresholds",
    "audit": "paper.report",
    "check": "checking",
    "check_all": "checking",
    "dataset": "gnn.datasets",
    "eval": "evaluation",
    "explain": "report.explanation",
    "from_torch": "gnn.capture",
    "graph": "graphs.build",
    "load": "language.source",
    "load_split": "gnn.loading",
    "parse": "language.source",
    "prove": "generate.locality",
    "refute": "generate.refutation",
    "replay": "gnn.replays",
    "screen": "gnn.screening",
    "separate": "generate.separation",
    "to_torch": "gnn.export",
    "translate": "language.translation",
}


def __dir__() -> list[str]:
    return sorted(_HOMES)


if not TYPE_CHECKING:  # Hidden from type checkers, which would take any name as valid.

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module 'certify' has no attribute {name!r}")
        return getattr(import_module(f"certify.{_HOMES[name]}"), name)
