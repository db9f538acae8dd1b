"""What screening can say of a model, and what is known for each class of architecture."""

from enum import StrEnum
from typing import NamedTuple


class Verdict(StrEnum):
    """From the weakest to the strongest."""

    UNDECIDED = "undecided"
    UNREADABLE = "unreadable"
    OUTSIDE = "outside the theory"
    NOT_RULED_OUT = "not ruled out"
    NOT_THESE = "these weights do not"
    NO_WEIGHTS = "no weights can compute it"

    @property
    def strength(self) -> int:
        return list(Verdict).index(self)

    def __repr__(self) -> str:
        return repr(self.value)


class Kind(StrEnum):
    """The classes of architecture."""

    LOCAL = "local"
    RELU = "like ReLU"
    OTHER = "other"
    UNREAD = "unread"


class Known(NamedTuple):
    verdict: Verdict
    reason: str


KNOWN = {
    Kind.LOCAL: Known(
        Verdict.NO_WEIGHTS,
        "no activation with unequal tail slopes lies under a sum with an unbounded argument, so "
        "for any weights two graphs give it one value where the target flips "
        "(the argument of Theorem 3.2)",
    ),
    Kind.RELU: Known(
        Verdict.NOT_RULED_OUT,
        "an activation with unequal tail slopes lies under a sum, so Theorem 3.2 does not apply",
    ),
    Kind.OTHER: Known(Verdict.OUTSIDE, "a layer is beyond the paper's argument"),
    Kind.UNREAD: Known(Verdict.UNREADABLE, "a layer cannot be read"),
}
