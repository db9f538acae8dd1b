"""The kinds of certificate. Each has a module, whose `verify` returns what it has verified."""

from collections.abc import Callable
from typing import Any

from . import indistinguishable, separation
from .equivalence import verify as equivalence
from .locality import verify as locality
from .refutation import ball_refutation
from .refutation import verify as refutation

Proof = (
    locality.Locality
    | refutation.Refutation
    | refutation.SmallRefutation
    | ball_refutation.BallRefutation
    | separation.Separation
    | equivalence.Equivalence
    | indistinguishable.Indistinguishable
)

Tick = Callable[[str, int, int], None]
"""Reports progress: what is being counted, how many are done, and how many there are."""

KINDS: dict[str, Callable[[Any, Tick], Proof]] = {
    "locality": locality.verify,
    "refutation": refutation.verify,
    "ball-refutation": ball_refutation.verify,
    "separation": separation.verify,
    "equivalence": equivalence.verify,
    "indistinguishable": indistinguishable.verify,
}
