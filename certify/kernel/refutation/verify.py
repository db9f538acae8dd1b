"""Refutations: at one place, the expression's verdict is not the target's. Evaluation shows it.

The place is the judged class of a family's graph, or a node of a listed graph. The target's value
is exact. So is the expression's, but for a refutation by balls, where it is enclosed.
"""

from typing import Any, ClassVar, Generic, Literal, TypeVar, cast

from flint import fmpq, fmpz
from msgspec import UNSET, Struct, UnsetType, to_builtins
from msgspec.structs import replace

from ..core.errors import Malformed, Rejected, at
from ..core.expression import estar, read_expression
from ..core.family import Family
from ..core.graphs import GraphRecord, graph_lines, read_graph
from ..core.proof import Proof, Tick, expression_lines
from ..core.reader import Record, number, shaped, within
from ..core.steps import Expression
from ..families import Description, family_lines, has_graph, read_family
from .evaluate import Quotient, class_values, node_by_node, quotient_at

LEAST_PRECISION, PRECISION = 64, 65_536


class ExactOnClass(Record, frozen=True):
    n: str
    theta: tuple[str, str, str]
    value: str
    target: str


class EnclosedOnClass(Record, frozen=True):
    n: str
    theta: tuple[str, str, str]
    low: str
    high: str
    target: str


class ExactAtNode(GraphRecord, frozen=True):
    node: int
    value: str
    target: str


class EnclosedAtNode(GraphRecord, frozen=True):
    node: int
    low: str
    high: str
    target: str


WitnessRecord = ExactOnClass | EnclosedOnClass | ExactAtNode | EnclosedAtNode


class PairRecord(Record, frozen=True):
    minus: ExactOnClass
    plus: ExactOnClass


class RefutationRecord(Record, frozen=True):
    expression: Any
    target: Any
    graph: dict[str, Any]
    pair: PairRecord | None
    family: Description = UNSET
    precision: int | UnsetType = UNSET
    """In bits. A refutation by balls has it, and no other."""


class OnClass(Struct, frozen=True):
    """The judged class of the family's graph at this N and θ."""

    n: fmpz
    theta: tuple[fmpq, ...]


class AtNode(Struct, frozen=True):
    graph: GraphRecord
    node: int


class Enclosure(Struct, frozen=True):
    """A real number with this sign, between these bounds, as balls of so many bits show."""

    low: fmpq
    high: fmpq
    sign: int
    precision: int


Place = TypeVar("Place", covariant=True)
Value = TypeVar("Value", bound=fmpq | Enclosure, covariant=True)


class Witness(Struct, Generic[Place, Value], frozen=True):
    """The expression's value at a place, and the target's."""

    place: Place
    value: Value
    target: fmpq

    @property
    def accepts(self) -> bool:
        """The expression's verdict."""
        value: fmpq | Enclosure = self.value
        return (value.sign if isinstance(value, Enclosure) else value) > 0


AnyWitness = Witness[OnClass | AtNode, fmpq | Enclosure]


class Refutation(Proof, frozen=True):
    kind: ClassVar[Literal["refutation"]] = "refutation"
    body: RefutationRecord
    family: Family
    """It plays no part at a node."""
    witness: AnyWitness
    pair: list[AnyWitness]
    """Empty, or two with one exact value: the target rejects the first and accepts the second."""

    @property
    def target_is_estar(self) -> bool:
        return self.subjects["target"].digest == estar().digest

    @property
    def has_no_edge(self) -> bool:
        if isinstance(place := self.witness.place, AtNode):
            return not place.graph.edges
        return not any(
            count(place.n, *place.theta) for row in self.family.quotient for count in row
        )

    def claim_lines(self) -> list[str]:
        claim = "claim: this expression is not Boolean equivalent to the target"
        lines = [claim, "the target is E⋆"]
        if not self.target_is_estar:
            lines = [f"in the target, {line}" for line in expression_lines(self.subjects["target"])]
            lines += [claim, "the target is not E⋆ as the paper writes it"]
        place, value = self.witness.place, self.witness.value
        judged = self.family.classes[self.family.judged]
        if isinstance(place, AtNode):
            lines += [*graph_lines(place.graph), _worded(self.witness)]
        else:
            lines += family_lines(self.family)
            lines.append(f"graph: on class {judged} {_worded(self.witness)}")
        if isinstance(value, Enclosure):
            bits = value.precision
            lines.append(f"that enclosure and its sign rest on ball arithmetic at {bits} bits")
        if self.pair:
            lines.append(f"pair: the expression has one value on {judged}, while the target flips")
        return lines + [f"  {_worded(witness)}" for witness in self.pair]

    def facts(self) -> dict[str, Any]:
        stated = to_builtins(replace(self.body, expression=UNSET, target=UNSET))
        return {"target_is_estar": self.target_is_estar, **stated}


def _worded(witness: AnyWitness) -> str:
    place, value = witness.place, witness.value
    if isinstance(place, AtNode):
        where = f"node {place.node}"
    else:
        where = f"N = {place.n}, θ = ({', '.join(map(str, place.theta))})"
    what = f"in [{value.low}, {value.high}]" if isinstance(value, Enclosure) else value
    return f"at {where} the expression is {what} and the target is {witness.target}"


def verify_refutation(fields: Any, by_balls: bool, tick: Tick) -> Refutation:
    body = shaped(fields, RefutationRecord)
    if by_balls == (body.precision is UNSET):
        raise Malformed("schema", "a refutation by balls has a `precision`, and no other has")
    if body.precision is not UNSET:
        within(body.precision, PRECISION, "bits of precision")
        if body.precision < LEAST_PRECISION:
            raise Malformed("schema", f"the precision is at least {LEAST_PRECISION} bits")
    records = {"graph": _witness_record(body)}
    is_exact_on_class = isinstance(records["graph"], ExactOnClass)
    if body.pair:
        if not is_exact_on_class:
            raise Malformed("schema", "only exact values on a family can have a `pair`")
        records |= {"minus": body.pair.minus, "plus": body.pair.plus}
    expression = read_expression(body.expression, inexact=by_balls)
    with at(rule="target"):
        target = read_expression(body.target)
    family, witnesses = read_family(body.family), []
    for done, (name, record) in enumerate(records.items()):
        tick("graphs", done, len(records))
        with at(rule=name):
            witnesses.append(_witness(record, expression, target, family, body.precision or 0))
    witness, *pair = witnesses
    if witness.accepts == (witness.target > 0):
        raise Rejected("agree", "the two verdicts agree on the graph", rule="graph")
    if body.pair:
        _check_pair(body.pair.minus, body.pair.plus)
    subjects = {"expression": expression, "target": target}
    version = max(family.version, 1 if is_exact_on_class else 2)
    return Refutation(subjects, version, "plain", body, family, witness, pair)


def _witness_record(body: RefutationRecord) -> WitnessRecord:
    is_listed = "edges" in body.graph and body.family is UNSET
    shapes = (ExactAtNode, EnclosedAtNode) if is_listed else (ExactOnClass, EnclosedOnClass)
    with at(rule="graph"):
        return cast(WitnessRecord, shaped(body.graph, shapes[body.precision is not UNSET]))


def _witness(
    record: WitnessRecord, expression: Expression, target: Expression, family: Family, bits: int
) -> AnyWitness:
    """The record, once its values are seen to be true."""
    place, quotient, judged = _place(record, family)
    if isinstance(record, ExactOnClass | ExactAtNode):
        value = _exact("value", record.value, expression, quotient, judged)
        return Witness(place, value, _exact("target", record.target, target, quotient, judged))
    from .balls import enclosed_sign

    due = _exact("target", record.target, target, quotient, judged)
    low, high = number(record.low), number(record.high)
    sign = enclosed_sign(expression, quotient, judged, bits, low, high)
    return Witness(place, Enclosure(low, high, sign, bits), due)


def _place(record: WitnessRecord, family: Family) -> tuple[OnClass | AtNode, Quotient, int]:
    """The place, its graph's classes, and the one that is judged."""
    if isinstance(record, GraphRecord):
        graph = GraphRecord(record.nodes, record.edges, record.features)
        quotient = node_by_node(read_graph(graph))
        if not 0 <= record.node < record.nodes:
            raise Rejected("node", "the graph has no such node", found=record.node)
        return AtNode(graph, record.node), quotient, record.node
    point = tuple(map(number, (record.n, *record.theta)))
    if not has_graph(family, point):
        raise Rejected("admissible", "θ is outside Θ, or N is not θ-admissible")
    return OnClass(point[0].p, point[1:]), quotient_at(family, point), family.judged


def _exact(key: str, text: str, query: Expression, quotient: Quotient, judged: int) -> fmpq:
    stated, value = number(text), class_values(query, quotient)[judged]
    if stated != value:
        raise Rejected(key, f"`{key}` is wrong", expected=value, found=stated)
    return stated


def _check_pair(minus: ExactOnClass, plus: ExactOnClass) -> None:
    """A number has one spelling, so texts can be compared."""
    if (minus.n, minus.theta[2], minus.value) != (plus.n, plus.theta[2], plus.value):
        raise Rejected("pair", "the pair does not share N, α and the value", rule="pair")
    if not number(minus.target) <= 0 < number(plus.target):
        raise Rejected("flip", "the target does not flip from minus to plus", rule="pair")
