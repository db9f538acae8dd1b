"""Checkable certificates for "The Boolean Power of ReLU" (arXiv 2608.12617).

Each command is a function of the same name here. They load on first use, so that importing
the package costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from certify.checking.check import check as check
    from certify.checking.check import check_all as check_all
    from certify.checking.thresholds import at as at
    from certify.checking.verdict import Verdict as Verdict
    from certify.datasets.load import load_split as load_split
    from certify.datasets.write import dataset as dataset
    from certify.evaluate.values import eval as eval
    from certify.generate.certificate import Certificate as Certificate
    from certify.generate.locality.prove import prove as prove
    from certify.generate.refutation.refute import refute as refute
    from certify.generate.separation.separate import separate as separate
    from certify.generate.translation import translate as translate
    from certify.graphs.build import graph as graph
    from certify.inputs import load as load
    from certify.inputs import parse as parse
    from certify.language.expression import Expression as Expression
    from certify.paper.report import audit as audit
    from certify.report.explanation import explain as explain
    from certify.screening.architecture import architecture as architecture
    from certify.screening.screen import screen as screen
    from certify.support.errors import CertifyError as CertifyError
    from certify.support.errors import InputError as InputError
    from certify.support.errors import NoClaim as NoClaim
    from certify.support.errors import Rejected as Rejected
    from certify.torch.capture import from_torch as from_torch
    from certify.torch.replay import replay as replay
    from certify.torch.to_torch import to_torch as to_torch

__version__ = "0.1.0"

_HOMES = {
    "Certificate": "generate.certificate",
    "CertifyError": "support.errors",
    "Expression": "language.expression",
    "InputError": "support.errors",
    "NoClaim": "support.errors",
    "Rejected": "support.errors",
    "Verdict": "checking.verdict",
    "architecture": "screening.architecture",
    "at": "checking.thresholds",
    "audit": "paper.report",
    "check": "checking.check",
    "check_all": "checking.check",
    "dataset": "datasets.write",
    "eval": "evaluate.values",
    "explain": "report.explanation",
    "from_torch": "torch.capture",
    "graph": "graphs.build",
    "load": "inputs",
    "load_split": "datasets.load",
    "parse": "inputs",
    "prove": "generate.locality.prove",
    "refute": "generate.refutation.refute",
    "replay": "torch.replay",
    "screen": "screening.screen",
    "separate": "generate.separation.separate",
    "to_torch": "torch.to_torch",
    "translate": "generate.translation",
}


def __dir__() -> list[str]:
    return sorted(_HOMES)


if not TYPE_CHECKING:  # Hidden from type checkers, which would take any name as valid.

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module 'certify' has no attribute {name!r}")
        return getattr(import_module(f"certify.{_HOMES[name]}"), name)
