"""What screening can say of a model."""

from enum import StrEnum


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
