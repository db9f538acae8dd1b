"""A whole file: the claim of each kind, as in Checker/Written/, and then the certificate."""

import json
from collections.abc import Iterable
from typing import NamedTuple, assert_never

from certify import __version__
from certify.checking import claims
from certify.checking.verdict import Verdict
from certify.families.paper import PAPER
from certify.generate.certificate import Certificate
from certify.language.expression import Expression
from certify.support.errors import InputError, NoClaim
from certify.theorems import size, terms
from certify.theorems.terms import Definitions, define_graph
from certify.translation import in_relu_mplang

_FILE = """\
import Checker.Written

/-!
# A theorem from a certificate of the kind `{kind}`

Written by certify {version} from the certificate with the digest
{digest}.
Check it with `certify lean FILE`.

To know what is proved, read down to `Claim`. Its terms are those of `Paper/Statements.lean` and
`Beyond/Statements.lean`. What follows it needs no trust, since Lean's kernel checks it.
-/

set_option autoImplicit false
set_option linter.unusedVariables false
set_option maxHeartbeats 0
set_option maxRecDepth 100000

noncomputable section

namespace {namespace}

open Paper Beyond
open scoped Classical

variable {{K : Type}} [ArchimedeanField K]

{definitions}

/-- {says} -/
abbrev Claim (K : Type) [ArchimedeanField K] : Prop :=
  {claim}

/-! ## The proof -/

noncomputable def certificate : Checker.Certificate := certificate% r#"{certificate}"#

theorem stated : Claim = certificate.claim {more} := by kernel_rfl

theorem accepted : certificate.accepted = true := by kernel_rfl

theorem claim (K : Type) [ArchimedeanField K] : Claim K := certificate.proves stated accepted K

theorem real_claim : Claim ℝ := claim ℝ

#print axioms claim
"""

_SPELLED_CELLS, _SPELLED_TERMS = 16, 400
"""Past these, local vectors would make a statement too long to read."""


class Statement(NamedTuple):
    says: str
    definitions: list[str]
    lines: list[str]
    more: bool = False
    """Whether it spells out a locality's vectors, or says that a query is in ReLU-MPLang."""


def lean_file(result: Verdict, data: bytes) -> str:
    """The text of a file that proves what the certificate claims."""
    document = json.loads(data)
    # Drop what the proof does not use. The kernel has read every string that is left.
    document.pop("remarks", None)
    if document["kind"] == "locality":
        document["literal"] = False
        document["cells"] = [cell | {"point": None} for cell in document["cells"]]
    certificate = bytes(Certificate(document))
    if not size.fits(result.claim, document, len(certificate)):
        raise InputError(
            f"this certificate is too large for Lean's kernel: it has {len(data):,} bytes, and "
            f"with the work that they ask its size is past the limit of {size.LIMIT:,}. "
            "`certify check --lean` verifies it with the compiled Lean checker"
        )
    statement = statement_of(result.claim)
    return _FILE.format(
        kind=result.kind,
        version=__version__,
        digest=result.digest,
        namespace=f"Certified.{str(result.kind).title().replace('-', '')}_{str(result.digest)[:8]}",
        definitions="\n\n".join(statement.definitions),
        says=statement.says,
        claim="\n  ".join(statement.lines),
        certificate=certificate.decode(),
        more=str(statement.more).lower(),
    )


def statement_of(claim: claims.Claim) -> Statement:
    match claim:
        case claims.LocalityClaim():
            return _locality(claim)
        case claims.SymbolicClaim():
            return _symbolic(claim)
        case claims.RefutationClaim():
            return _refutation(claim)
        case claims.SeparationClaim():
            return _separation(claim)
        case claims.EquivalenceClaim():
            return _equivalence(claim)
        case claims.IndistinguishableClaim():
            return _pair(claim)
        case claims.ArchitectureClaim():
            return _architecture(claim)
        case _:
            assert_never(claim)


def _features(*expressions: Expression) -> int:
    return max([1, *(index for expression in expressions for index in expression.features)])


def _conjunction(*parts: str) -> list[str]:
    return " ∧\n".join(parts).split("\n")


def _locality(claim: claims.LocalityClaim) -> Statement:
    top = Definitions(1)
    top.expression("expression", claim.expression)
    walls = [f"p{k}" for k in range(1, len(claim.members) + 1)]
    for name, member in zip(walls, claim.members, strict=True):
        top.define(name, "Point K → K", terms.function_of_theta(member))
    top.define("walls", "List (Point K → K)", f"[{', '.join(walls)}]")
    says = "The expression is asymptotically local (Definition 6.3), with `walls` as 𝒫."
    holds = "AsymptoticallyLocalWith (K := K) expression walls"
    if (cases := _cases(claim, walls)) is None:
        return Statement(says, top.blocks, [f"∃ Φ, {holds} Φ"])
    top.define("vector (s : SignAssignment K)", "ClassVector K", *cases)
    return Statement(says, top.blocks, [f"{holds} vector"], more=True)


def _cases(claim: claims.LocalityClaim, walls: list[str]) -> list[str] | None:
    """The last step's vector on each cell, unless that is long."""
    if len(claim.cells) > _SPELLED_CELLS:
        return None
    last = len(claim.steps) - 1
    vectors = [[units[0] for units in claim.vector(last, i)] for i in range(len(claim.cells))]
    if sum(len(p) for vector in vectors for p in vector) > _SPELLED_TERMS:
        return None
    lines = []
    for cell, vector in zip(claim.cells[:-1], vectors, strict=False):
        tests = (f"{'' if k > 0 else '!'}s {walls[abs(k) - 1]}" for k in cell.signs)
        first, *rest = _vector(map(terms.polynomial, vector))
        lines += [f"if {' && '.join(tests)} then {first}", *rest, "else"]
    return lines + _vector(map(terms.polynomial, vectors[-1]))


def _vector(values: Iterable[str]) -> list[str]:
    entries = (f"  | {x} => {value}" for x, value in zip(terms.CLASSES, values, strict=True))
    return ["fun X N θ => match X with", *entries]


def _symbolic(claim: claims.SymbolicClaim) -> Statement:
    top = Definitions(1)
    top.expression("expression", claim.expression)
    says = (
        "For all weights `w`, among them any real constants, and all eventually constant\n"
        "activations `f`, the expression is asymptotically local (Definition 6.3)."
    )
    every = "∀ (w : Nat → K) (f : Nat → K → K), (∀ k, EventuallyConstant (f k)) →"
    if sum(len(p) for entry in claim.vectors[-1] for p in entry.values()) > _SPELLED_TERMS:
        return Statement(says, top.blocks, [every, "  AsymptoticallyLocal (expression w f)"])
    vector = _vector(map(terms.combination, claim.vectors[-1]))
    top.define("vector (w : Nat → K) (c : Nat → Class → K)", "ClassVector K", *vector)
    lines = [
        every,
        "  ∃ (walls : List (Point K → K)) (c : SignAssignment K → Nat → Class → K),",
        "    AsymptoticallyLocalWith (expression w f) walls fun signs => vector w (c signs)",
    ]
    return Statement(says, top.blocks, lines, more=True)


def _refutation(claim: claims.RefutationClaim) -> Statement:
    witness = claim.witness
    if isinstance(witness.value, claims.Enclosure):
        raise NoClaim(
            "a refutation by balls has no theorem in Lean: its enclosures of "
            "functions such as tanh are not proved there"
        )
    features = _features(claim.expression, claim.target)
    top = Definitions(features)
    top.expression("expression", claim.expression)
    target = "eStar" if claim.target_is_estar and features == 1 else "target"
    if target == "target":
        top.expression("target", claim.target)
    says = "The expression and the target are not Boolean equivalent, as these values show."
    differ = f"¬ BooleanEquivalent (K := K) expression {target}"
    if isinstance(place := witness.place, claims.AtNode):
        values = (
            f"  Expr.eval (K := K) graph.graph graph.γ {name} v = {terms.numeral(value)}"
            for name, value in (("expression", witness.value), (target, witness.target))
        )
        lines = _conjunction(differ, f"∃ v : Fin graph.nodes, v.val = {place.node}", *values)
        return Statement(says, [*top.blocks, define_graph("graph", place.graph)], lines)
    is_stated = place.family != PAPER
    graph, judged = ("Member F", "X") if is_stated else ("FamilyGraph", ".O")
    witnesses = [
        f"(∃ (G : {graph} {w.place.n} {terms.point(w.place.theta)}) (v : G.V), "
        f"G.classOf v = {judged} ∧\n  G.value expression v = {terms.numeral(w.value)} ∧ "
        f"G.value {target} v = {terms.numeral(w.target)})"
        for w in (claims.Witness(place, witness.value, witness.target), *claim.pair)
    ]
    if is_stated:
        witnesses[0] = f"∃ (F : Family K {features}) (X : Nat),\n{witnesses[0]}"
    return Statement(says, top.blocks, _conjunction(differ, *witnesses))


def _separation(claim: claims.SeparationClaim) -> Statement:
    top = Definitions(_features(claim.expression))
    top.expression("expression", claim.expression)
    strict = in_relu_mplang(claim.expression)
    only, those = ("", "") if claim.family.total else (" (readout := false)", " and no `total`")
    lines = _conjunction(
        f"NeedsReLU (K := K) expression{only}",
        f"Separated (K := K) expression{only}",
        f"(∃ F X, Criterion (K := K) expression F X ({terms.function_of_theta(claim.wall)})\n"
        f"  {terms.point(claim.low)}\n  {terms.point(claim.high)}{only})",
        *(["MPLang (K := K) (· = relu) expression"] if strict else []),
    )
    says = f"No expression with eventually constant activations{those} is Boolean equivalent to it."
    return Statement(says, top.blocks, lines, more=strict)


def _architecture(claim: claims.ArchitectureClaim) -> Statement:
    top = Definitions(_features(claim.separation.expression))
    top.expression("target", claim.separation.expression)
    steps = ",\n".join(f"⟨{terms.operation(step)}, {step.args}⟩" for step in claim.steps)
    top.define("steps", "List Checker.Tensor", f"[{steps}]")
    margin, words = ("WithMargin", " with a margin") if claim.margin else ("", "")
    says = f"No weights compute the target{words}: see `Checker/Kinds/Architecture/Claim.lean`."
    return Statement(says, top.blocks, [f"Checker.NoWeightsCompute{margin} (K := K) steps target"])


def _equivalence(claim: claims.EquivalenceClaim) -> Statement:
    top = Definitions(_features(claim.expression, claim.equivalent))
    top.expression("expression", claim.expression)
    if claim.is_agreement:
        top.expression("target", claim.equivalent)
        says = "The expression and the target accept the same nodes of every undirected graph."
        return Statement(says, top.blocks, ["BooleanEquivalent (K := K) expression target"])
    top.expression("equivalent", claim.equivalent)
    lines = _conjunction(
        "Expr.ActivationsIn (K := K) EventuallyConstant equivalent",
        "BooleanEquivalent (K := K) equivalent expression",
    )
    says = (
        "On undirected graphs, the expression is Boolean equivalent to an eventually constant one."
    )
    return Statement(says, top.blocks, lines)


def _pair(claim: claims.IndistinguishableClaim) -> Statement:
    if claim.pattern and claim.layers is None and claim.total:
        says = "No message passing computes whether a node lies in a copy of the pattern."
        pattern = define_graph("pattern", claim.pattern.graph)
        return Statement(says, [pattern], ["Undetectable K pattern.graph"])
    graphs = [define_graph("first", claim.graphs[0]), define_graph("second", claim.graphs[1])]
    bound, layers = ("d l", "l") if claim.layers is None else ("d", claim.layers)
    network = f"∀ {bound} (f : Query K d), MessagePassing {str(claim.total).lower()} {layers} f →"
    if claim.nodes is None:
        lines = [
            network,
            "  (first.graph.nodes.map (f first.graph first.γ)).Perm",
            "    (second.graph.nodes.map (f second.graph second.γ))",
        ]
        return Statement("No such network tells the two graphs apart.", graphs, lines)
    v, w = claim.nodes
    lines = [
        f"∃ (v : Fin first.nodes) (w : Fin second.nodes), v.val = {v} ∧ w.val = {w} ∧",
        f"  {network}",
        "    f first.graph first.γ v = f second.graph second.γ w",
    ]
    return Statement("No such network tells the two nodes apart.", graphs, lines)
