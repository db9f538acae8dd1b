"""From what the kernel has verified to the typed claim."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache, partial
from typing import TYPE_CHECKING, Any, assert_never

from flint import fmpq, fmpq_mpoly, fmpz
from msgspec import UnsetType

from certify.algebra.matrix import Matrix
from certify.algebra.reals import Real
from certify.checking import claims
from certify.checking.lemma_cases import decode_atom, decode_lemma
from certify.families.family import Family, Theta
from certify.families.hub import Branch, hub_family
from certify.families.paper import PAPER
from certify.kernel.architecture import Architecture
from certify.kernel.core import steps
from certify.kernel.core.budget import allowance, budget
from certify.kernel.core.errors import KernelError, Undecided
from certify.kernel.core.graphs import HubRecord
from certify.kernel.equivalence.verify import Equivalence
from certify.kernel.indistinguishable import Indistinguishable
from certify.kernel.induction import by_cell
from certify.kernel.induction.partitions import Partition
from certify.kernel.induction.threshold import values_from
from certify.kernel.locality.records import StepClaim
from certify.kernel.locality.signs import CellSigns
from certify.kernel.locality.verify import Locality
from certify.kernel.refutation.verify import AnyWitness, OnClass, Refutation
from certify.kernel.separation import Separation
from certify.kernel.symbolic import Symbolic
from certify.kernel.verdict import Verified
from certify.language import expression as language
from certify.language.activations import Activation, Piecewise, RealFactor, Smooth, Unknown, named
from certify.language.expression import Expression
from certify.support.errors import CertifyError, NoClaim

if TYPE_CHECKING:
    from certify.kernel.fast.shortcuts import Vectors

_AS_FOR_A_FILE_OF = 2**23
"""Bytes. The check never formed a derived vector, so nothing says that it is of a sane size."""


def decoded(result: Verified) -> claims.Claim:
    match proof := result.proof:
        case Locality():
            return _locality(proof, _named(result))
        case Symbolic():
            return claims.SymbolicClaim(_named(result), proof.polynomials, proof.vectors)
        case Refutation():
            return _refutation(proof, _named(result))
        case Separation():
            return _separation(proof, _named(result))
        case Equivalence():
            return _equivalence(proof, _named(result))
        case Indistinguishable():
            return proof.body
        case Architecture(body=body):
            target = _separation(proof.separation, recover(proof.subjects["target"]))
            words = proof.operations, proof.sentence
            return claims.ArchitectureClaim(body.margin, body.steps, *words, target)
        case _:
            assert_never(proof)


def _named(result: Verified) -> Expression:
    read, remarks = result.proof.subjects["expression"], result.remarks
    names = _names(remarks.get("names"), len(read.steps))
    return recover(read, names, _names(remarks.get("unknowns"), len(read.activations)))


def _names(remark: object, count: int) -> dict[int, str]:
    """The entries that name one of so many things, whatever the remark holds."""
    found = ((i, remark.get(str(i))) for i in range(count)) if isinstance(remark, dict) else ()
    return {i: name for i, name in found if isinstance(name, str)}


def recover(
    read: steps.Expression, names: Mapping[int, str] = {}, unknowns: Mapping[int, str] = {}
) -> Expression:
    """The same steps with the same numbers. Known activations are named by what they are."""
    listed = enumerate(read.activations)
    activations = {sigma: recover_activation(sigma, i, unknowns.get(i, "")) for i, sigma in listed}
    return Expression(tuple(_step(step, activations) for step in read.steps), dict(names))


def recover_activation(sigma: steps.Activation, number: int, name: str = "") -> Activation:
    match sigma:
        case steps.PiecewisePolynomial(breakpoints, values, pieces):
            own = Piecewise("", tuple(breakpoints), tuple(values), tuple(pieces))
            return named(own, f"s{number}")
        case steps.Smooth(name, arguments):
            return Smooth(name, tuple(arguments))
        case steps.RealFactor(postfix):
            return RealFactor(Real(tuple(map(str, postfix))))
        case steps.Unknown(is_weight, declared):
            return Unknown("weight" if is_weight else "activation", declared, name)
        case _:
            assert_never(sigma)


def _step(step: steps.Step, activations: dict[steps.Activation, Activation]) -> language.Step:
    match step:
        case steps.One():
            return language.One()
        case steps.Feature():
            return language.Feature(step.index)
        case steps.Linear():
            return language.Linear(tuple(zip(step.coefficients, step.args, strict=True)))
        case steps.Aggregate():
            return language.Aggregate(step.arg, step.times)
        case steps.Total():
            return language.Total(step.arg)
        case steps.Activate():
            return language.Activate(activations[step.activation], step.arg)
        case steps.Layer():
            own, neigh, total = map(_matrix, (step.own, step.neigh, step.total))
            sigma = activations[step.activation] if step.activation else None
            return language.Layer(tuple(step.inputs), own, neigh, total, tuple(step.bias), sigma)
        case _:
            assert_never(step)


def _matrix(matrix: steps.Matrix | None) -> Matrix | None:
    return Matrix(matrix.numerators, tuple(matrix.denominators)) if matrix else None


def _family(record: HubRecord | UnsetType) -> Family:
    if isinstance(record, UnsetType):
        return PAPER
    branches = [Branch(branch.parent, branch.copies) for branch in record.branches]
    return hub_family(branches, record.features, record.judged)


def _theta(texts: Sequence[str]) -> Theta:
    return Theta(*map(fmpq, texts))


def _locality(proof: Locality, expression: Expression) -> claims.LocalityClaim:
    body, walls = proof.body, proof.walls

    @cache
    def labels(partition: Partition) -> list[int]:
        return list(partition.labels_of(range(len(body.cells))))

    def entry(values: by_cell.Entry) -> claims.Entry:
        if values.partition is None or len(values.values) == 1:
            return claims.Entry({0: values.on(0)}, None)
        return claims.Entry(values.values, labels(values.partition))

    def step(claim: StepClaim) -> claims.LocalStep:
        if not claim.is_stated:
            return claims.LocalStep(None, claim.local or None, claim.adds)
        vector = list(map(entry, proof.vectors.whole(claim.step)))
        return claims.LocalStep(vector, claim.local, claim.adds)

    first_auxiliary = len(walls.members) + 1
    return claims.LocalityClaim(
        expression=expression,
        literal=body.literal,
        members=walls.members,
        auxiliary=[walls.oriented[first_auxiliary + i] for i in range(len(body.auxiliary))],
        cells=[claims.Cell(cell.signs, cell.point and _theta(cell.point)) for cell in body.cells],
        lemmas=len(body.lemmas),
        steps=list(map(step, body.steps)),
        vector=partial(_vector, proof, lru_cache(maxsize=1)(partial(_on_one_cell, proof))),
        values_from=partial(_values_from, proof),
    )


def _vector(
    proof: Locality, on_one_cell: "Callable[[int], Vectors]", step: int, cell: int
) -> list[Sequence[fmpq_mpoly]]:
    if proof.way == "plain" or proof.body.steps[step].is_stated:
        return [entry.on(cell) for entry in proof.vectors.whole(step)]
    try:
        with budget(allowance(_AS_FOR_A_FILE_OF)):
            return [entry.on(0) for entry in on_one_cell(cell).whole(step)]
    except Undecided:
        raise NoClaim(f"the vector of step {step} is too large to work out") from None


def _on_one_cell(proof: Locality, cell: int) -> "Vectors":
    """The kernel's own derivation, as if there were no other cell."""
    from certify.kernel.fast.shortcuts import Vectors

    def signs() -> CellSigns:
        return CellSigns(
            proof.walls, lambda sign: by_cell.everywhere(proof.truth_of(sign).on(cell))
        )

    vectors = Vectors(proof.subjects["expression"].steps, signs)
    for number in range(len(proof.body.steps)):
        vectors.postpone(number, signs())
    return vectors


def _values_from(proof: Locality, theta: Theta, n0: fmpz) -> list[fmpq_mpoly]:
    try:
        return values_from(proof.subjects["expression"], theta, n0)
    except KernelError as error:
        raise CertifyError(f"a bug in certify: the kernel rejects N0 at {theta}: {error}") from None


def _refutation(proof: Refutation, expression: Expression) -> claims.RefutationClaim:
    family = _family(proof.body.family)

    def converted(witness: AnyWitness) -> claims.Witness[Any, Any]:
        if not isinstance(place := witness.place, OnClass):
            return witness
        on_class = claims.OnClass(family, place.n, Theta(*place.theta))
        return claims.Witness(on_class, witness.value, witness.target)

    pair = (converted(proof.pair[0]), converted(proof.pair[1])) if proof.pair else None
    target, witness = recover(proof.subjects["target"]), converted(proof.witness)
    return claims.RefutationClaim(expression, target, proof.target_is_estar, witness, pair)


def _on_both_sides(values: by_cell.Entry) -> claims.Entry:
    positive, negative = list(values.on(0)), list(values.on(1))
    if positive == negative:
        return claims.Entry({0: positive}, None)
    return claims.Entry({0: positive, 1: negative}, [0, 1])


def _separation(proof: Separation, expression: Expression) -> claims.SeparationClaim:
    return claims.SeparationClaim(
        expression=expression,
        family=_family(proof.body.family),
        wall=proof.signs.wall,
        low=_theta(proof.body.low),
        high=_theta(proof.body.high),
        vectors=[list(map(_on_both_sides, vector)) for vector in proof.vectors],
    )


def _equivalence(proof: Equivalence, expression: Expression) -> claims.EquivalenceClaim:
    listed = proof.atoms.activations
    activations = {sigma: recover_activation(sigma, number) for number, sigma in enumerate(listed)}
    return claims.EquivalenceClaim(
        expression=expression,
        equivalent=recover(proof.subjects[proof.second]),
        is_agreement=proof.second == "target",
        atoms=[decode_atom(atom, activations.__getitem__) for atom in proof.atoms.atoms],
        lemmas=[decode_lemma(proof, number) for number in range(len(proof.claims))],
    )
