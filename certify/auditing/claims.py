"""What the audit is made of: claims, each with the check that is run on it."""

from collections.abc import Callable, Iterable
from typing import Literal

from msgspec import Struct

Kind = Literal["proved", "tested", "argued", "definition", "refuted"]
"""`proved` is for all cases. `refuted` is what a negative control must come out as."""


class Counterexample(Exception):
    """A check found its claim false, at the place that the message gives."""


class Inconclusive(Exception):
    """A check came to no result."""


class Claim(Struct, frozen=True):
    statement: str
    says: str
    kind: Kind
    method: str
    check: Callable[[], int | None] | None = None
    """It raises unless the claim holds. A test returns its number of instances."""
    lean: tuple[str, ...] = ()
    """The theorems that prove what it says: in `Paper` if it is the paper's, else in `Beyond`."""


def compare(instances: Iterable[tuple[str, object, object]]) -> int:
    """Run a test: each instance is a place, what was found there, and what was expected."""
    count = 0
    for place, found, expected in instances:
        if found != expected:
            raise Counterexample(f"{place}: found {found!s:.200}, expected {expected!s:.200}")
        count += 1
    if count == 0:
        raise Inconclusive("there was no instance to test")
    return count
