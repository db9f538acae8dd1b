"""What screening can say of a model, by the class of its architecture."""

from enum import StrEnum


class Verdict(StrEnum):
    """From the weakest to the strongest."""

    UNDECIDED = "undecided"
    UNREADABLE = "unreadable"
    OUTSIDE = "outside the theory"
    NOT_RULED_OUT = "not ruled out"
    NOT_THESE = "these weights do not"
    NO_MARGIN = "no weights can compute it with a margin"
    NO_WEIGHTS = "no weights can compute it"

    @property
    def strength(self) -> int:
        return list(Verdict).index(self)

    def __repr__(self) -> str:
        return repr(self.value)


class Kind(StrEnum):
    """The classes of architecture."""

    LOCAL = "local"
    NEVER_COUNTS = "never counts"
    SATURATING = "saturating"
    RELU = "like ReLU"
    OTHER = "other"
    UNREAD = "unread"
    MESSAGE_PASSING = "message passing"

    def __repr__(self) -> str:
        return repr(self.value)


VERDICTS = {
    Kind.LOCAL: Verdict.NO_WEIGHTS,
    Kind.NEVER_COUNTS: Verdict.NO_WEIGHTS,
    Kind.SATURATING: Verdict.NO_MARGIN,
    Kind.RELU: Verdict.NOT_RULED_OUT,
    Kind.OTHER: Verdict.OUTSIDE,
    Kind.UNREAD: Verdict.UNREADABLE,
    Kind.MESSAGE_PASSING: Verdict.NO_WEIGHTS,
}
"""On a query that needs ReLU, such as E⋆, but for the last, which is on a pattern."""

REASONS = {
    Kind.LOCAL: "no activation with unequal tail slopes lies under a sum with an unbounded "
    "argument, so for any weights two graphs give it one value where the target flips",
    Kind.NEVER_COUNTS: "it never counts neighbours, so for any weights it gives one value on two "
    "regular graphs where the target flips",
    Kind.SATURATING: "for any weights, {scores} on two graphs where the target flips differ by "
    "less than any power of 1/|V|, so no threshold tells them apart with a margin of 1/|V|^k, for "
    "any k; whether exponentially small differences can carry the verdict is open",
    Kind.RELU: "an activation with unequal tail slopes lies under a sum, so Theorem 3.2 does not "
    "apply",
    Kind.MESSAGE_PASSING: "it passes messages, so for any weights it gives one value to a node in "
    "a copy of the pattern and to a node in none",
}
"""For a network whose layers are known to be of that class."""
