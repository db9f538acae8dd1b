"""What screening can say of a model, by the kind of its architecture: as data and as text."""

from enum import StrEnum
from typing import TYPE_CHECKING, Any, NamedTuple

from msgspec import Struct
from msgspec.structs import asdict

from certify.support.errors import Status

if TYPE_CHECKING:
    from certify.bridge.replay import PairReplay, Replay

OWN_FEATURES = "x holds the nodes' own features, and none computed from the graph"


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
    """The kinds of architecture."""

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
"""For a network whose layers are known to be of that kind."""


class Shape(NamedTuple):
    """What is known of a network for any weights."""

    kind: Kind
    reason: str = ""
    """If it is not that of its kind."""
    layer: str | None = None
    """The layer at which the test stops, or from which it holds only with a margin."""
    activations: tuple[str, ...] = ()
    suspects: tuple[tuple[int, str], ...] = ()
    """The gates of the activations that matter, with their names."""
    steps: tuple[dict[str, Any], ...] = ()
    """With their kinds, if Lemma 8.1 holds of it."""
    passes_messages: bool = False
    """Whether its layers are known to aggregate over neighbours and over all nodes alone."""
    graphs: frozenset[str] | None = None
    """The only regular graphs that it is known to confuse, whatever their features."""
    assumes: str | None = OWN_FEATURES
    notes: tuple[str, ...] = ()
    unchecked: tuple[str, ...] = ()


class Observation(NamedTuple):
    wrong: int
    graphs: int
    """Half of them are accepted, so that a constant gets half of them wrong."""
    least_n: int
    greatest_n: int
    dtype: str
    rule: str

    def __str__(self) -> str:
        return (
            f"observed in {self.dtype}, not proved: {self.wrong} of {self.graphs} graphs next to "
            f"the wall are misclassified, with N from {self.least_n} to {self.greatest_n}; "
            f"a node is accepted where {self.rule}"
        )


class Screening(Struct, frozen=True):
    """The verdict on one model or architecture. `print` shows it as the command does."""

    name: str
    verdict: Verdict
    reason: str
    status: int = Status.OK.value
    layer: str | None = None
    activations: tuple[str, ...] = ()
    """Those that matter: their tail slopes differ, and a sum over nodes lies above them."""
    breaks: str | None = None
    """The first of them that breaks locality with these weights."""
    graph: dict[str, Any] | None = None
    """Where these weights fail, as the kernel has verified it."""
    certificate: bytes | None = None
    """Of that graph, if there is one, and else of the verdict."""
    replays: "tuple[Replay | PairReplay, ...]" = ()
    notes: tuple[str, ...] = ()
    target: str = ""
    """The query that the verdict is about."""
    kind: Kind | None = None
    """The kind of its architecture, as in the table of docs/uses.md."""
    pair: list[dict[str, Any]] | None = None
    """Two small graphs that no weights tell apart. The target accepts a node of the first."""
    observation: Observation | None = None
    query: str | None = None
    """For an expression, how it was read."""
    evidence: tuple[str, ...] = ()
    """What was verified, the counterexample or the two graphs, in words."""
    architecture_certificate: bytes | None = None
    """Of a verdict that rests on Lemma 8.1."""
    assumes: str | None = None
    """The condition under which no weights can compute the target."""
    shape: Shape | None = None
    """`architecture` keeps it, so that `screen` takes its result in place of a model."""

    @property
    def ruled_out(self) -> bool:
        """True if provably no weights compute the target. False never means that some do."""
        return self.verdict is Verdict.NO_WEIGHTS

    @property
    def outside(self) -> bool:
        """Whether `layer` is outside the theory."""
        return self.verdict is Verdict.OUTSIDE

    def record(self) -> dict[str, Any]:
        replays = [replay.record() for replay in self.replays]
        observation = self.observation and self.observation._asdict()
        fields = {key: value for key, value in asdict(self).items() if key != "shape"}
        return fields | {"replays": replays, "observation": observation}

    def __repr__(self) -> str:
        return f"<screening of {self.name}: {self.verdict}>"

    def __str__(self) -> str:
        lines = [f"{self.name}: {self.verdict}" + (f", if {self.assumes}" if self.assumes else "")]
        if self.query:
            lines.append(f"query: {self.query}")
        if self.status == Status.OK:
            lines.append(f"target: {self.target}")
        lines.append(f"{self.layer}: {self.reason}" if self.layer else self.reason)
        lines += [f"matters: {activation}" for activation in self.activations]
        if self.breaks:
            lines.append(f"first to break locality: {self.breaks}")
        lines += self.evidence
        for replay in self.replays:
            lines += f"replay of {replay}".split("\n")
        if self.observation:
            lines.append(str(self.observation))
        lines += [f"note: {note}" for note in self.notes]
        return "\n  ".join(line.replace("\n", "\\n") for line in lines)
