"""The graphs of a refutation, once the kernel has verified that they refute a given model.

A certificate's graph is misclassified at the threshold 0. If the model's threshold is open, that
refutes nothing. It takes the pair of Section 7, or a *rival*: a graph on which the target has the
other verdict, and with which the first is out of order. The format holds a rival as a remark, so
the kernel is given a second certificate about it.
"""

import json
from typing import TYPE_CHECKING, Any, NamedTuple

from flint import fmpq
from msgspec.structs import replace

from certify.algebra.matrix import Matrix
from certify.algebra.numbers import exact
from certify.checking.check import check, content
from certify.graphs.witnesses import Witness, witnesses
from certify.language.expression import NAME_THE_THRESHOLD, Expression, Layer
from certify.language.to_json import statement
from certify.support.errors import InputError, Rejected

if TYPE_CHECKING:
    from certify.checking.check import CertificateLike


class Case(NamedTuple):
    """On the judged nodes of a graph the model's value lies from `low` to `high`."""

    name: str
    """`graph`, `rival`, or `minus` or `plus` of the pair."""
    witness: Witness
    low: fmpq
    high: fmpq
    target: fmpq


def verified_cases(
    certificate: "CertificateLike", model: Expression, target: Expression | None = None
) -> list[Case]:
    """The first is the certificate's graph."""
    data = content(certificate)
    cases = _cases(data, model, target)
    if not model.provenance.open_threshold or len(cases) > 1:
        return cases
    rival = _rival(json.loads(data), model)
    if rival is None or not _out_of_order(cases[0], rival):
        raise InputError(
            "the certificate refutes the model if it accepts above 0, but its code does not fix "
            f"that threshold; {NAME_THE_THRESHOLD}"
        )
    return [*cases, rival]


def _out_of_order(first: Case, second: Case) -> bool:
    rejected, accepted = sorted((first, second), key=lambda case: case.target)
    return bool(rejected.target <= 0 < accepted.target and accepted.high <= rejected.low)


def _cases(data: bytes, model: Expression, target: Expression | None) -> list[Case]:
    kind = "refutation" if model.exact else "ball-refutation"
    verdict = check(data, against=model, kind=kind, target=target)
    if not verdict:
        raise Rejected(f"this is no verified refutation of this model: {verdict.report[0]}")
    stated = {"graph": verdict.facts["graph"], **(verdict.facts["pair"] or {})}
    ends = ("value", "value") if model.exact else ("low", "high")
    return [
        Case(name, witness, *(fmpq(stated[name][key]) for key in (*ends, "target")))
        for name, witness in witnesses(verdict.facts).items()
    ]


def _rival(certificate: dict[str, Any], model: Expression) -> Case | None:
    """Where the model is right at 0, 1 − z or −z is wrong, and so has a refutation."""
    low_key, high_key = ("value", "value") if model.exact else ("low", "high")
    try:
        graph = dict(certificate["remarks"]["rival"])
        low, high, target = (exact(graph[key]) for key in (low_key, high_key, "target"))
    except (KeyError, TypeError, ValueError):
        return None
    if (high > 0) == (target > 0):
        shift, last = fmpq(int(high == 0)), len(model.steps) - 1
        mirror = Layer((last,), Matrix.from_rows([[fmpq(-1)]]), None, None, (shift,), None)
        model = replace(model, steps=(*model.steps, mirror))
        graph |= {low_key: str(shift - high), high_key: str(shift - low)}
    second = certificate | {"expression": statement(model), "graph": graph}
    (case,) = _cases(json.dumps(second).encode(), model, None)
    return Case("rival", case.witness, low, high, target)
