"""What the kernel has verified, for the packages that go on from there.

Everything here is in the language's types or in plain ones, with every number decoded. No other
package needs to know how the kernel holds its data: `decoding` makes these from it.
"""

from collections.abc import Callable, Mapping, Sequence

from flint import fmpq, fmpq_mpoly, fmpz
from msgspec import Struct

from certify.checking.derivation import Atom, Lemma
from certify.families.family import Family
from certify.families.theta import Theta
from certify.language.expression import Expression


class Entry(Struct, frozen=True):
    """One class's value in one step: on each cell, a polynomial for each unit."""

    cases: Mapping[int, Sequence[fmpq_mpoly]]
    labels: Sequence[int] | None
    """For each cell, its key in `cases`. None if there is one case, whose key is 0."""

    def label(self, cell: int) -> int:
        return 0 if self.labels is None else self.labels[cell]

    def on(self, cell: int) -> Sequence[fmpq_mpoly]:
        return self.cases[self.label(cell)]


Vector = Sequence[Entry]
"""An entry for each class."""


class Cell(Struct, frozen=True):
    """The sign k says that polynomial k, counted from 1, is positive; −k, that it is negative."""

    signs: Sequence[int]
    point: Theta | None
    """None if the cell is not known to be non-empty."""


class LocalStep(Struct, frozen=True):
    vector: Vector | None
    """None if the certificate leaves it to be derived. `LocalityClaim.vector` still gives it."""
    local: bool | None
    """None if the certificate does not say."""
    adds: Sequence[int]


class LocalityClaim(Struct, frozen=True):
    """Definition 6.3. The auxiliary polynomials are numbered after the members of 𝒫."""

    expression: Expression
    literal: bool
    members: Sequence[fmpq_mpoly]
    auxiliary: Sequence[fmpq_mpoly]
    cells: Sequence[Cell]
    lemmas: int
    """How many sign lemmas there are."""
    steps: Sequence[LocalStep]
    vector: Callable[[int, int], list[Sequence[fmpq_mpoly]]]
    """For a step and a cell: on each class, the step's units there."""


class Witness(Struct, frozen=True):
    """A graph of the family, and the values of the expression and the target on it."""

    n: fmpz
    theta: Theta
    value: fmpq
    target: fmpq


class RefutationClaim(Struct, frozen=True):
    expression: Expression
    target: Expression
    target_is_estar: bool
    """Whether the target is E⋆ as the paper writes it. Other targets may still equal E⋆."""
    family: Family
    graph: Witness
    pair: tuple[Witness, Witness] | None
    """The target rejects the first and accepts the second."""


class ListedGraph(Struct, frozen=True):
    """Its nodes are 0, 1, ..., and an edge has its smaller end first."""

    nodes: int
    edges: Sequence[tuple[int, int]]
    features: Sequence[Sequence[int]]
    """For each of P1, P2, ..., its value at each node."""


class SmallRefutationClaim(Struct, frozen=True):
    """At `node` the expression is `value`, and the target is `target_value`."""

    expression: Expression
    target: Expression
    target_is_estar: bool
    graph: ListedGraph
    node: int
    value: fmpq
    target_value: fmpq


class OnClass(Struct, frozen=True):
    """The judged class of one graph of a family."""

    family: Family
    n: fmpz
    theta: Theta


class AtNode(Struct, frozen=True):
    graph: ListedGraph
    node: int


class BallRefutationClaim(Struct, frozen=True):
    """At `place` the expression lies in [low, high], and its verdict is not the target's."""

    expression: Expression
    target: Expression
    target_is_estar: bool
    place: OnClass | AtNode
    low: fmpq
    high: fmpq
    target_value: fmpq
    precision: int
    """In bits."""


class SeparationClaim(Struct, frozen=True):
    """In `vectors`, cell 0 is the part of the box where the wall is positive, and 1 the rest."""

    expression: Expression
    family: Family
    wall: fmpq_mpoly
    low: Theta
    high: Theta
    vectors: Sequence[Vector]


class OddCycle(Struct, frozen=True):
    """Each edge of the second graph joins its two sides, and the pattern has this closed walk."""

    sides: Sequence[int]
    cycle: Sequence[int]


class SmallPart(Struct, frozen=True):
    """No edge leaves these nodes of the second graph, and they are fewer than the pattern's."""

    part: Sequence[int]


class PatternClaim(Struct, frozen=True):
    """The first node lies in the induced copy `copy` of `graph`, and the second in no copy."""

    graph: ListedGraph
    copy: Sequence[int]
    absence: OddCycle | SmallPart


class IndistinguishableClaim(Struct, frozen=True):
    """No network of that many layers, or of any if None, tells the nodes apart, or the graphs."""

    graphs: tuple[ListedGraph, ListedGraph]
    nodes: tuple[int, int] | None
    layers: int | None
    total: bool
    """Whether that holds with sums over all nodes too."""
    partitions: Sequence[tuple[Sequence[int], Sequence[int]]]
    """The class of each node of each graph, before the first layer and after each; or for all."""
    pattern: PatternClaim | None


class EquivalenceClaim(Struct, frozen=True):
    """The last two lemmas say that the two expressions accept the same nodes."""

    expression: Expression
    equivalent: Expression
    atoms: Sequence[Atom]
    lemmas: Sequence[Lemma]


Claim = (
    EquivalenceClaim
    | LocalityClaim
    | RefutationClaim
    | SmallRefutationClaim
    | BallRefutationClaim
    | SeparationClaim
    | IndistinguishableClaim
)


class Verified(Struct, frozen=True):
    """The names of a claim's steps come from the file's remarks, which nobody has checked."""

    kind: str
    digest: str
    claim: Claim
    asked_of_z3: int
    confirmed_by_z3: int
    notes: Sequence[str]
    """From the remarks too: a few, cut short and in quotes."""
    data: bytes
    """The file itself."""
