"""From the kernel's record of a verified certificate to the view that other packages read."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, assert_never

from flint import fmpq, fmpz

from certify.checking import view
from certify.checking.check import content, verified
from certify.checking.derivation import decode_atom, decode_lemma
from certify.checking.derived import OnOneCell
from certify.checking.expression import recover, recover_activation
from certify.checking.solver import Mode
from certify.checking.verdict import quoted_notes
from certify.families.family import Family
from certify.families.hub import family_from_json
from certify.families.theta import Theta
from certify.kernel.claims import facts
from certify.kernel.core import steps
from certify.kernel.core.graphs import GraphRecord
from certify.kernel.equivalence.verify import Equivalence
from certify.kernel.indistinguishable import Indistinguishable, OddCycle, Pattern, SmallPart
from certify.kernel.induction import by_cell
from certify.kernel.induction.partitions import Partition
from certify.kernel.kinds import Proof
from certify.kernel.locality.records import StepClaim
from certify.kernel.locality.verify import Locality
from certify.kernel.refutation.ball_refutation import BallRefutation, NodeEnclosure
from certify.kernel.refutation.verify import Refutation, SmallRefutation, Witness
from certify.kernel.separation import Separation
from certify.language.expression import Expression
from certify.support.errors import InputError
from certify.support.progress import Progress, silent

if TYPE_CHECKING:
    from certify.checking.check import CertificateLike

Signs = Mode


def verified_claim(
    certificate: "CertificateLike", signs: Signs = "auto", progress: Progress = silent
) -> view.Verified:
    """What a certificate claims, once the kernel has verified it; or else an error."""
    data = content(certificate)
    result, settled = verified(data, signs, progress)
    claim = _claim(result.proof, result.remarks)
    asked, confirmed = settled.asked, settled.confirmed
    notes = quoted_notes(result.remarks)
    return view.Verified(result.kind, result.digest, claim, asked, confirmed, notes, data)


def family_of(certificate: "CertificateLike") -> Family:
    """The family of graphs of a separation or a refutation, once the kernel has verified it."""
    claim = verified_claim(certificate, "exact").claim
    if not isinstance(claim, view.RefutationClaim | view.SeparationClaim):
        raise InputError("this certificate names no family; give a separation")
    return claim.family


def _claim(proof: Proof, remarks: Mapping[str, Any]) -> view.Claim:
    match proof:
        case Locality():
            return _locality(proof, _named(proof.expression, remarks))
        case Refutation():
            return _refutation(proof, _named(proof.expression, remarks))
        case SmallRefutation():
            return _small_refutation(proof, _named(proof.expression, remarks))
        case BallRefutation():
            return _ball_refutation(proof, _named(proof.expression, remarks))
        case Separation():
            return _separation(proof, _named(proof.expression, remarks))
        case Indistinguishable():
            return _indistinguishable(proof)
        case Equivalence():
            return _equivalence(proof, _named(proof.expression, remarks))
        case _:
            assert_never(proof)


def _named(expression: steps.Expression, remarks: Mapping[str, Any]) -> Expression:
    """With the entries of `names` that name a step, whatever JSON the remarks hold."""
    names = remarks.get("names")
    if not isinstance(names, dict):
        return recover(expression)
    found = ((step, names.get(str(step))) for step in range(len(expression.steps)))
    return recover(expression, {step: name for step, name in found if isinstance(name, str)})


def _theta(texts: Sequence[str]) -> Theta:
    return Theta(*map(fmpq, texts))


def _locality(proof: Locality, expression: Expression) -> view.LocalityClaim:
    body, walls = proof.body, proof.walls

    @cache
    def labels(partition: Partition) -> list[int]:
        return list(partition.labels_of(range(len(body.cells))))

    def entry(values: by_cell.Entry) -> view.Entry:
        if values.partition is None or len(values.values) == 1:
            return view.Entry({0: values.on(0)}, None)
        return view.Entry(values.values, labels(values.partition))

    def step(claim: StepClaim) -> view.LocalStep:
        if not claim.is_stated:
            return view.LocalStep(None, claim.local or None, claim.adds)
        vector = list(map(entry, proof.vectors.whole(claim.step)))
        return view.LocalStep(vector, claim.local, claim.adds)

    first_auxiliary = len(walls.members) + 1
    return view.LocalityClaim(
        expression=expression,
        literal=body.literal,
        members=walls.members,
        auxiliary=[walls.oriented[first_auxiliary + i] for i in range(len(body.auxiliary))],
        cells=[view.Cell(cell.signs, cell.point and _theta(cell.point)) for cell in body.cells],
        lemmas=len(body.lemmas),
        steps=list(map(step, body.steps)),
        vector=OnOneCell(proof).vector,
    )


def _witness(stated: Witness) -> view.Witness:
    value, target = fmpq(stated.value), fmpq(stated.target)
    return view.Witness(fmpz(stated.n), _theta(stated.theta), value, target)


def _refutation(proof: Refutation, expression: Expression) -> view.RefutationClaim:
    pair = proof.body.pair
    return view.RefutationClaim(
        expression=expression,
        target=recover(proof.target),
        target_is_estar=facts(proof)["target_is_estar"],
        family=family_from_json(facts(proof).get("family")),
        graph=_witness(proof.body.graph),
        pair=(_witness(pair.minus), _witness(pair.plus)) if pair else None,
    )


def _listed(graph: GraphRecord) -> view.ListedGraph:
    return view.ListedGraph(graph.nodes, graph.edges, graph.features)


def _small_refutation(proof: SmallRefutation, expression: Expression) -> view.SmallRefutationClaim:
    return view.SmallRefutationClaim(
        expression=expression,
        target=recover(proof.target),
        target_is_estar=facts(proof)["target_is_estar"],
        graph=_listed(proof.graph),
        node=proof.graph.node,
        value=fmpq(proof.graph.value),
        target_value=fmpq(proof.graph.target),
    )


def _ball_refutation(proof: BallRefutation, expression: Expression) -> view.BallRefutationClaim:
    graph, known = proof.graph, facts(proof)
    place: view.OnClass | view.AtNode
    if isinstance(graph, NodeEnclosure):
        place = view.AtNode(_listed(graph), graph.node)
    else:
        family = family_from_json(known.get("family"))
        place = view.OnClass(family, fmpz(graph.n), _theta(graph.theta))
    return view.BallRefutationClaim(
        expression=expression,
        target=recover(proof.target),
        target_is_estar=known["target_is_estar"],
        place=place,
        low=fmpq(graph.low),
        high=fmpq(graph.high),
        target_value=fmpq(graph.target),
        precision=proof.body.precision,
    )


def _on_both_sides(values: by_cell.Entry) -> view.Entry:
    positive, negative = list(values.on(0)), list(values.on(1))
    if positive == negative:
        return view.Entry({0: positive}, None)
    return view.Entry({0: positive, 1: negative}, [0, 1])


def _separation(proof: Separation, expression: Expression) -> view.SeparationClaim:
    return view.SeparationClaim(
        expression=expression,
        family=family_from_json(facts(proof).get("family")),
        wall=proof.signs.wall,
        low=_theta(proof.body.low),
        high=_theta(proof.body.high),
        vectors=[list(map(_on_both_sides, vector)) for vector in proof.vectors],
    )


def _indistinguishable(proof: Indistinguishable) -> view.IndistinguishableClaim:
    pair = proof.body
    return view.IndistinguishableClaim(
        graphs=(_listed(pair.graphs[0]), _listed(pair.graphs[1])),
        nodes=pair.nodes,
        layers=pair.layers,
        total=pair.total,
        partitions=pair.partitions,
        pattern=_pattern(pair.pattern) if pair.pattern else None,
    )


def _pattern(pattern: Pattern) -> view.PatternClaim:
    graph = view.ListedGraph(pattern.nodes, pattern.edges, [])
    match pattern.absence:
        case OddCycle(sides, cycle):
            return view.PatternClaim(graph, pattern.copy, view.OddCycle(sides, cycle))
        case SmallPart(part):
            return view.PatternClaim(graph, pattern.copy, view.SmallPart(part))
        case _:
            assert_never(pattern.absence)


def _equivalence(proof: Equivalence, expression: Expression) -> view.EquivalenceClaim:
    listed = proof.atoms.activations
    activations = {sigma: recover_activation(sigma, number) for number, sigma in enumerate(listed)}
    return view.EquivalenceClaim(
        expression=expression,
        equivalent=recover(proof.equivalent),
        atoms=[decode_atom(atom, activations.__getitem__) for atom in proof.atoms.atoms],
        lemmas=[decode_lemma(proof, number) for number in range(len(proof.claims))],
    )
