"""The typed claim of a verdict, for the packages that go on from there.

Expressions and families are in the language's types. Plain data is the kernel's own record,
under a name from here: no other package imports the kernel.
"""

from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any, assert_never, cast

from flint import fmpq, fmpq_mpoly, fmpz
from msgspec import Struct

from certify.checking.decoding import (
    Applied,
    Atom,
    decode_lemma,
    recover,
    recover_activation,
    recover_step,
)
from certify.families.family import Family, Theta
from certify.families.stated import family_from_json
from certify.kernel import architecture, indistinguishable
from certify.kernel.core import graphs
from certify.kernel.core.budget import allowance, budget
from certify.kernel.core.errors import KernelError, Undecided
from certify.kernel.equivalence import atoms
from certify.kernel.equivalence.verify import Equivalence
from certify.kernel.induction import by_cell, threshold
from certify.kernel.locality import records
from certify.kernel.locality.signs import CellSigns
from certify.kernel.locality.verify import Locality
from certify.kernel.refutation import verify as refutation
from certify.kernel.separation import Separation
from certify.kernel.symbolic import Symbolic
from certify.kernel.verdict import Verified
from certify.language.expression import Expression
from certify.support.errors import CertifyError, NoClaim

if TYPE_CHECKING:
    from certify.kernel.fast.shortcuts import Vectors

_AS_FOR_A_FILE_OF = 2**23
"""Bytes. The check never formed a derived vector, so nothing says that it is of a sane size."""

Cell = records.Cell
"""The sign k says that polynomial k, counted from 1, is positive; −k, that it is negative. The
point is text, or None if the cell is not known to be non-empty."""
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

    def on(self, cell: int) -> Sequence[fmpq_mpoly]:
        return self.cases[0 if self.labels is None else self.labels[cell]]


Vector = Sequence[Entry]
"""An entry for each class."""


class LocalStep(Struct, frozen=True):
    vector: Vector | None
    """None if the certificate leaves it to be derived. `LocalityClaim.vector` still gives it."""
    local: bool | None
    """None if the certificate does not say."""
    adds: Sequence[int]


class LocalityClaim:
    """Definition 6.3. The auxiliary polynomials are numbered after the members of 𝒫."""

    def __init__(self, proof: Locality, expression: Expression) -> None:
        self._proof, body, walls = proof, proof.body, proof.walls
        self._labels = cache(lambda partition: list(partition.labels_of(range(len(body.cells)))))
        self._on_one_cell = lru_cache(maxsize=1)(self._derived_on)
        self.expression, self.literal, self.cells = expression, body.literal, body.cells
        self.members = walls.members
        first_auxiliary = len(walls.members) + 1
        self.auxiliary = [walls.oriented[first_auxiliary + i] for i in range(len(body.auxiliary))]
        self.lemmas = len(body.lemmas)
        """How many sign lemmas there are."""
        self.steps = list(map(self._step, body.steps))

    def _step(self, claim: records.StepClaim) -> LocalStep:
        if not claim.is_stated:
            return LocalStep(None, claim.local or None, claim.adds)
        vector = list(map(self._entry, self._proof.vectors.whole(claim.step)))
        return LocalStep(vector, claim.local, claim.adds)

    def _entry(self, values: by_cell.Entry) -> Entry:
        if values.partition is None or len(values.values) == 1:
            return Entry({0: values.on(0)}, None)
        return Entry(values.values, self._labels(values.partition))

    def vector(self, step: int, cell: int) -> list[Sequence[fmpq_mpoly]]:
        """On each class, the step's units there."""
        if self._proof.way == "plain" or self.steps[step].vector:
            return [entry.on(cell) for entry in self._proof.vectors.whole(step)]
        try:
            with budget(allowance(_AS_FOR_A_FILE_OF)):
                return [entry.on(0) for entry in self._on_one_cell(cell).whole(step)]
        except Undecided:
            raise NoClaim(f"the vector of step {step} is too large to work out") from None

    def _derived_on(self, cell: int) -> "Vectors":
        """The kernel's own derivation, as if there were no other cell."""
        from certify.kernel.fast.shortcuts import Vectors

        def signs() -> CellSigns:
            walls, truth_of = self._proof.walls, self._proof.truth_of
            return CellSigns(walls, lambda sign: by_cell.everywhere(truth_of(sign).on(cell)))

        vectors = Vectors(self._proof.subjects["expression"].steps, signs)
        for number in range(len(self.steps)):
            vectors.postpone(number, signs())
        return vectors

    def values_from(self, theta: Theta, n0: fmpz) -> list[fmpq_mpoly]:
        """The value on each class, once the kernel has seen that it holds from N0 on."""
        try:
            return threshold.values_from(self._proof.subjects["expression"], theta, n0)
        except KernelError as error:
            problem = f"a bug in certify: the kernel rejects N0 at {theta}: {error}"
            raise CertifyError(problem) from None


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


class RefutationClaim:
    """At the witness's place, the expression's verdict is not the target's."""

    def __init__(self, proof: refutation.Refutation, expression: Expression) -> None:
        self._family = family_from_json(proof.body.family or None)
        self.expression, self.target = expression, recover(proof.subjects["target"])
        self.target_is_estar = proof.target_is_estar
        """Whether the target is E⋆ as the paper writes it. Other targets may still equal E⋆."""
        self.witness: AnyWitness = self._in_the_family(proof.witness)
        self.pair: list[ExactWitness] = list(map(self._in_the_family, proof.pair))
        """Empty, or two with one value: the target rejects the first and accepts the second."""

    def _in_the_family(self, witness: refutation.AnyWitness) -> Witness[Any, Any]:
        if not isinstance(place := witness.place, refutation.OnClass):
            return witness
        on_class = OnClass(self._family, place.n, Theta(*place.theta))
        return Witness(on_class, witness.value, witness.target)


class SeparationClaim:
    """It covers rivals with `total` if its family does."""

    def __init__(self, proof: Separation, expression: Expression) -> None:
        self.expression, self.family = expression, family_from_json(proof.body.family or None)
        self.wall = proof.signs.wall
        self.low, self.high = (Theta(*map(fmpq, end)) for end in (proof.body.low, proof.body.high))
        self.vectors = [list(map(_on_both_sides, vector)) for vector in proof.vectors]
        """Cell 0 is the part of the box where the wall is positive, and 1 the rest."""
        self.solved = proof.body.solved or None
        """If there is one, cell 1 is the wall itself, where this variable is eliminated."""
        self.accepts = proof.accepts
        """The verdict on cell 0. That on cell 1 is the other."""


def _on_both_sides(values: by_cell.Entry) -> Entry:
    positive, negative = list(values.on(0)), list(values.on(1))
    if positive == negative:
        return Entry({0: positive}, None)
    return Entry({0: positive, 1: negative}, [0, 1])


class EquivalenceClaim:
    """The last two lemmas say that the two accept the same nodes of every undirected graph."""

    def __init__(self, proof: Equivalence, expression: Expression) -> None:
        self.expression, self.equivalent = expression, recover(proof.subjects[proof.second])
        self.is_agreement = proof.second == "target"
        """If not, the equivalent's activations are eventually constant."""
        listed = enumerate(proof.atoms.activations)
        activations = {sigma: recover_activation(sigma, number) for number, sigma in listed}
        self.atoms = [
            Applied(activations[atom.activation], atom.argument)
            if isinstance(atom, atoms.Applied)
            else cast(Atom, recover_step(atom, {}))
            for atom in proof.atoms.atoms
        ]
        self.lemmas = [decode_lemma(proof, number) for number in range(len(proof.claims))]


class ArchitectureClaim:
    """No weights make the steps compute the separation's expression. The words are the kernel's."""

    def __init__(self, proof: architecture.Architecture) -> None:
        self.margin, self.steps = proof.body.margin, proof.body.steps
        self.operations, self.sentence = proof.operations, proof.sentence
        self.separation = SeparationClaim(proof.separation, recover(proof.subjects["target"]))


Claim = (
    LocalityClaim
    | SymbolicClaim
    | RefutationClaim
    | SeparationClaim
    | EquivalenceClaim
    | IndistinguishableClaim
    | ArchitectureClaim
)


def decoded(result: Verified) -> Claim:
    proof = result.proof
    if isinstance(proof, indistinguishable.Indistinguishable):
        return proof.body
    if isinstance(proof, architecture.Architecture):
        return ArchitectureClaim(proof)
    expression = recover(proof.subjects["expression"], result.remarks)
    match proof:
        case Locality():
            return LocalityClaim(proof, expression)
        case Symbolic():
            return SymbolicClaim(expression, proof.polynomials, proof.vectors)
        case refutation.Refutation():
            return RefutationClaim(proof, expression)
        case Separation():
            return SeparationClaim(proof, expression)
        case Equivalence():
            return EquivalenceClaim(proof, expression)
        case _:
            assert_never(proof)
