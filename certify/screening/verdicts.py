"""What screening can say of a model, and the one table of what is known for each architecture."""

from enum import StrEnum
from typing import NamedTuple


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


class Known(NamedTuple):
    members: str
    verdict: Verdict
    reason: str
    rests_on: str


KNOWN = {
    Kind.LOCAL: Known(
        "Sums, and no activation that matters: hardtanh, ReLU6, clamps",
        Verdict.NO_WEIGHTS,
        "no activation with unequal tail slopes lies under a sum with an unbounded argument, so "
        "for any weights two graphs give it one value where the target flips",
        "the argument of Theorem 3.2, proved in Lean as `no_weights`",
    ),
    Kind.NEVER_COUNTS: Known(
        "Only mean, max, min, softmax attention or degree normalisation: GCN, GAT, GraphSAGE",
        Verdict.NO_WEIGHTS,
        "it never counts neighbours, so for any weights it gives one value on two regular graphs "
        "where the target flips",
        "two regular graphs: for a list of layers, proved in Lean as `regular_graphs_agree`; "
        "for a model, a run with unknown weights",
    ),
    Kind.SATURATING: Known(
        "Sums, with tanh, sigmoid or erf under them, and no activation that matters",
        Verdict.NO_MARGIN,
        "for any weights, {scores} on two graphs where the target flips differ by less than any "
        "power of 1/|V|, so no threshold tells them apart with a margin of 1/|V|^k, for any k; "
        "whether exponentially small differences can carry the verdict is open",
        "Lemma 8.1 up to exponentially small errors, proved in Lean as `no_margin`; "
        "for erf, GELU and their kin, and for a final mean over nodes, only argued",
    ),
    Kind.RELU: Known(
        "Sums, with ReLU, leaky ReLU, GELU, SiLU, ELU or softplus under them",
        Verdict.NOT_RULED_OUT,
        "an activation with unequal tail slopes lies under a sum, so Theorem 3.2 does not apply",
        "nothing: it never means that some weights can",
    ),
    Kind.OTHER: Known(
        "Sums beside means or maxima, as in PNA; products, LayerNorm or softsign under a sum",
        Verdict.OUTSIDE,
        "a layer is beyond the paper's argument",
        "nothing; its errors can be observed in floating point",
    ),
    Kind.UNREAD: Known(
        "A model that was not run, or has a layer that cannot be read",
        Verdict.UNREADABLE,
        "a layer cannot be read",
        "nothing; if it runs, its errors can be observed in floating point",
    ),
    Kind.MESSAGE_PASSING: Known(
        "Any message passing, if the target is a pattern",
        Verdict.NO_WEIGHTS,
        "it passes messages, so for any weights it gives one value to a node in a copy of the "
        "pattern and to a node in none",
        "two graphs that the kernel has verified to be indistinguishable",
    ),
}
"""The verdicts are on a query that needs ReLU, such as E⋆, but for the last."""
