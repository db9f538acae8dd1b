"""What the audit is made of: claims, each with the check that is run on it."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Literal

from msgspec import Struct

Kind = Literal["proved", "tested", "argued", "definition", "refuted"]

Instances = Iterable[tuple[str, object, object]]
"""Each is a place, what was found there, and what was expected."""


class Counterexample(Exception):
    """A check found its claim false, at the place that the message gives."""


class Inconclusive(Exception):
    """A check came to no result."""


class Claim(Struct, frozen=True):
    """A row of the audit, before it is run."""

    kind: Kind
    """What it must come out as. `proved` is for all cases, and `refuted` for a control."""
    statement: str
    says: str
    method: str = "nothing to check"
    check: Callable[[], Instances | None] | None = None
    """It raises unless the claim holds; or else it is a test, and gives its instances."""
    lean: tuple[str, ...] = ()
    """The theorems that prove what it says: in `Paper` if it is the paper's, else in `Beyond`."""


proved, tested = partial(Claim, "proved"), partial(Claim, "tested")
argued, definition = partial(Claim, "argued"), partial(Claim, "definition")
control = partial(Claim, "refuted")


def compare(instances: Instances) -> int:
    """Run a test, and count its instances."""
    count = 0
    for place, found, expected in instances:
        if found != expected:
            raise Counterexample(f"{place}: found {found!s:.200}, expected {expected!s:.200}")
        count += 1
    if count == 0:
        raise Inconclusive("there was no instance to test")
    return count
