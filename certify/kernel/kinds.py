"""The kinds of certificate. Each has a module, whose `verify` returns what it has verified."""

from collections.abc import Callable
from typing import Any

from . import indistinguishable, locality, refutation, separation

Proof = (
    locality.Locality
    | refutation.Refutation
    | refutation.SmallRefutation
    | separation.Separation
    | indistinguishable.Indistinguishable
)

Tick = Callable[[str, int, int], None]
"""Reports progress: what is being counted, how many are done, and how many there are."""

KINDS: dict[str, Callable[[Any, Tick], Proof]] = {
    "locality": locality.verify,
    "refutation": refutation.verify,
    "separation": separation.verify,
    "indistinguishable": indistinguishable.verify,
}
