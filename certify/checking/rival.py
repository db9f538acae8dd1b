"""Whether a refutation defeats every threshold, as it must for a model that fixes none.

Its graph is misclassified at the threshold 0 alone. It takes the pair of Section 7, or a *rival*:
a graph on which the target has the other verdict, and with which the first is out of order. The
format holds a rival as a remark, so the kernel is given a second refutation that states it.
"""

import json
from typing import Any

from flint import fmpq

from certify.algebra.numbers import exact
from certify.kernel.core.errors import KernelError
from certify.kernel.refutation.verify import Enclosure, Refutation
from certify.kernel.verdict import verify
from certify.support.errors import InputError


def defeats_every_threshold(proof: Refutation, data: bytes) -> bool:
    """`data` is the certificate that `proof` was verified from."""
    if proof.pair:
        return True
    value, accepted = proof.witness.value, proof.witness.target > 0
    is_enclosed = isinstance(value, Enclosure)
    own = (value.low, value.high) if isinstance(value, Enclosure) else (value, value)
    try:
        low, high, target = _verified_rival(json.loads(data), is_enclosed)
    except (KeyError, TypeError, ValueError, InputError, KernelError):  # Remarks may hold anything.
        return False
    return (target > 0) != accepted and bool(own[1] <= low if accepted else high <= own[0])


def _verified_rival(certificate: dict[str, Any], is_enclosed: bool) -> tuple[fmpq, fmpq, fmpq]:
    """Bounds on the expression z there, and the target's value."""
    graph = dict(certificate["remarks"]["rival"])
    low_key, high_key = ("low", "high") if is_enclosed else ("value", "value")
    low, high, target = (exact(graph[key]) for key in (low_key, high_key, "target"))
    if (high > 0) == (target > 0):  # Then z is right at 0, and −z is wrong; or 1 − z, if z is 0.
        shift, steps = int(high == 0), certificate["expression"]["steps"]
        matrices = {"self": ["-1 / 1"], "neigh": None, "total": None}
        rest = {"inputs": [len(steps) - 1], "bias": [str(shift)], "activation": None}
        steps.append({"op": "layer", **matrices, **rest})
        graph |= {low_key: str(shift - high), high_key: str(shift - low)}
    verify(json.dumps(certificate | {"graph": graph}).encode())
    return low, high, target
