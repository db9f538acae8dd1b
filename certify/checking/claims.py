"""The typed claim of a verdict, for the packages that go on from there.

Expressions and families are in the language's types, and every number is decoded. Plain data is
the kernel's own record, under a name from here: no other package imports the kernel.
"""

from collections.abc import Callable, Mapping, Sequence

from flint import fmpq, fmpq_mpoly, fmpz
from msgspec import Struct

from certify.checking.lemma_cases import Atom, Lemma
from certify.families.family import Family, Theta
from certify.kernel import architecture, indistinguishable
from certify.kernel.core import graphs
from certify.kernel.refutation import verify as refutation
from certify.language.expression import Expression

TensorStep = architecture.StepRecord
ListedGraph = graphs.GraphRecord
AtNode = refutation.AtNode
Enclosure = refutation.Enclosure
Witness = refutation.Witness
IndistinguishableClaim = indistinguishable.PairRecord
PatternClaim = indistinguishable.Pattern
OddCycle = indistinguishable.OddCycle
SmallPart = indistinguishable.SmallPart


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
    values_from: Callable[[Theta, fmpz], list[fmpq_mpoly]]
    """For θ and N0: the value on each class, once the kernel has seen that it holds from N0 on."""


Combination = Mapping[tuple[str, ...], fmpq_mpoly]
"""For each product of symbols such as w3 and c7(O), the polynomial that it multiplies."""


class SymbolicClaim(Struct, frozen=True):
    """Definition 6.3 for all values of the unknowns. The instances of `polynomials` make up 𝒫."""

    expression: Expression
    polynomials: Sequence[Combination]
    vectors: Sequence[Sequence[Combination]]


class OnClass(Struct, frozen=True):
    """The judged class of one graph of a family."""

    family: Family
    n: fmpz
    theta: Theta


ExactWitness = Witness[OnClass, fmpq]
AnyWitness = Witness[OnClass | AtNode, fmpq | Enclosure]


class RefutationClaim(Struct, frozen=True):
    """At the witness's place, the expression's verdict is not the target's."""

    expression: Expression
    target: Expression
    target_is_estar: bool
    """Whether the target is E⋆ as the paper writes it. Other targets may still equal E⋆."""
    witness: AnyWitness
    pair: tuple[ExactWitness, ExactWitness] | None
    """The expression has one value on both. The target rejects the first and accepts the second."""


class SeparationClaim(Struct, frozen=True):
    """In `vectors`, cell 0 is the part of the box where the wall is positive, and 1 the rest."""

    expression: Expression
    family: Family
    wall: fmpq_mpoly
    low: Theta
    high: Theta
    vectors: Sequence[Vector]


class EquivalenceClaim(Struct, frozen=True):
    """The last two lemmas say that the two accept the same nodes of every undirected graph."""

    expression: Expression
    equivalent: Expression
    is_agreement: bool
    """If not, the equivalent's activations are eventually constant."""
    atoms: Sequence[Atom]
    lemmas: Sequence[Lemma]


class ArchitectureClaim(Struct, frozen=True):
    """No weights make the steps compute the separation's expression. The words are the kernel's."""

    margin: bool
    steps: Sequence[TensorStep]
    operations: Sequence[str]
    sentence: str
    separation: SeparationClaim


Claim = (
    LocalityClaim
    | SymbolicClaim
    | RefutationClaim
    | SeparationClaim
    | EquivalenceClaim
    | IndistinguishableClaim
    | ArchitectureClaim
)
