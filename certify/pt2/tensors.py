"""What the interpreter knows of a tensor, and what every operator may do with one.

A tensor has at most one axis that grows with the graph. Its `data` has length 1 there, since
all rows are computed alike. Along that axis lie runs of edges and runs of nodes: an edge list
with self loops is one run of each. One letter for each run says which node a row stands for:
`s` the edge's first end, `t` its second end, `v` the node itself.
"""

from collections.abc import Callable, Iterable
from typing import Any, NoReturn, TypeVar

import numpy as np
from flint import fmpq
from msgspec import Struct
from msgspec.structs import replace

from certify.language.activations import Activation, X, named
from certify.language.expression import common_slope
from certify.pt2 import curves
from certify.pt2.circuit import (
    UNIT_BITS,
    Array,
    Circuit,
    Kind,
    Outside,
    Term,
    Unsupported,
    rationals,
    scaled,
)
from certify.pt2.program import Meta, Node
from certify.pt2.sizes import Count

NODE_COUNT = "it depends on the node count or the edge count"
WRAPS = "its integer arithmetic can wrap around; convert with .float() first"
TARGET_SIDE = (
    "a message depends on its target; MPLang sums only what the neighbour holds, "
    "and a target-side term would be multiplied by the degree"
)
ATTENTION = "attention weighs a message by both of its ends, while MPLang sums without weights"
MEAN = "MPLang aggregates by sums alone, and beside mean aggregation Lemma 8.1 is false"
MAX = "MPLang aggregates by sums alone, and beside max or min aggregation Lemma 8.1 is false"
GCN = "GCN normalisation divides by the root of the degree, which MPLang cannot do"
LAYER_NORM = "LayerNorm and its kin divide by a standard deviation, which MPLang cannot do"
TRAINING = "it runs in training mode, where its result is random or depends on all nodes"

_KNOWN_LAYERS = {
    "GATConv": ATTENTION,
    "GATv2Conv": ATTENTION,
    "TransformerConv": ATTENTION,
    "AGNNConv": ATTENTION,
    "MultiheadAttention": ATTENTION,
    "MeanAggregation": MEAN,
    "LayerNorm": LAYER_NORM,
    "GraphNorm": LAYER_NORM,
}
"""Better words for a refusal that arises in one of these. No layer is accepted by its name."""

_UNSET = Meta((), np.dtype("float64"))


class Tensor(Struct, frozen=True, eq=False, kw_only=True):
    data: Array
    meta: Meta = _UNSET
    """The interpreter fills it in from the export, after checking it against `data`."""


class Constant(Tensor, frozen=True, eq=False, kw_only=True):
    """Numbers that do not depend on the graph."""

    learned: bool = False
    """Whether they depend on a tensor that the model holds, which might have other values."""


class Features(Tensor, frozen=True, eq=False, kw_only=True):
    """`curve` of the wires in `data`, read at the nodes that `at` spells.

    If `at` is empty, the wires have the same value at all nodes.
    """

    at: str
    curve: Activation = curves.IDENTITY
    place: str = ""
    """Where the curve first bent."""
    kinked: bool = False
    """Whether other factors and slopes in the code could give the curve unequal tails.

    An export does not tell a number of the code from a weight that was read with .item().
    """
    scaled_by: str = ""
    """The last call that multiplied the curve by a number of the code."""

    @property
    def flat(self) -> bool:
        """Whether every curve of its kind is eventually constant."""
        return not self.kinked and self.curve.eventually_constant


class Index(Tensor, frozen=True, eq=False, kw_only=True):
    """Node numbers. Each entry of `data` is a word, with a letter for each run."""


class Mask(Tensor, frozen=True, eq=False, kw_only=True):
    """Truth values that are constant on each run."""

    keep: tuple[bool, ...]


class Adjacency(Tensor, frozen=True, eq=False, kw_only=True):
    """A matrix over pairs of nodes: `edges` where there is one, and `loops` on the diagonal."""

    edges: fmpq
    loops: fmpq


Operand = Tensor | Count | float
T = TypeVar("T", bound=Tensor)


class Call:
    """The operator call under way, and the circuit that it adds to."""

    def __init__(self, circuit: Circuit) -> None:
        self.circuit = circuit
        self.node = Node("", {}, (), ())
        self.result = _UNSET
        self.precision = _UNSET.dtype
        """The floating-point type in which torch would compute this call."""
        self.whole: np.dtype[Any] | None = None
        """The type to which torch casts this call's numbers, if it is an integer or bool."""
        self.largest: float = np.inf
        """If this call is on integers alone, the greatest that it is sure to take as it is."""
        self.rounded: dict[str, list[str]] = {}
        """The layers in which each kind of constant was rounded."""
        self.binary: set[int] = set()
        """Wires known to be 0 or 1."""
        self.logits: dict[int, tuple[str, int, int | None]] = {}
        """For a sigmoid's or softmax's wire: the operator, its own logit and the other one."""
        self.hardsigmoids: set[str] = set()
        """The keys of the curves that end in one."""
        self._settled: dict[tuple[str, bytes, bool], Array] = {}

    def refuse(self, reason: str, error: type[Unsupported] = Unsupported) -> NoReturn:
        """There is no translation. Unless the layer is known, that says nothing of the theory."""
        known = (_KNOWN_LAYERS.get(kind) for _, kind in reversed(self.node.layers))
        if reason != TRAINING and (better := next(filter(None, known), None)):
            raise Outside(self.node.place, better)
        raise error(self.node.place, reason)

    def beyond(self, reason: str, *operands: Operand) -> NoReturn:
        """The call is outside the theory, provided that these operands depend on the graph."""
        if any(map(self._is_fixed, operands)):
            self.refuse(f"this use of {self.node.operator} on weights has no translation")
        self.refuse(reason, Outside)

    def _is_fixed(self, operand: Operand) -> bool:
        if isinstance(operand, Features):
            return self.circuit.fixed.issuperset((operand.data >> UNIT_BITS).ravel().tolist())
        return isinstance(operand, Constant | int | float)

    def refuse_operands(self, *operands: Operand) -> NoReturn:
        if any(isinstance(operand, Count) and operand.read for operand in operands):
            self.refuse("it uses a number read with .item(); use the tensor itself")
        if any(isinstance(operand, Count) for operand in operands):
            self.beyond(NODE_COUNT)
        if any(isinstance(operand, Index | Mask) for operand in operands):
            self.refuse("it computes with node numbers, which are translated only as indices")
        self.refuse(f"this use of {self.node.operator} has no translation")

    def expect(self, kind: type[T], operand: Operand) -> T:
        if not isinstance(operand, kind):
            self.refuse_operands(operand)
        return operand

    def note_rounding(self, what: str) -> None:
        places = self.rounded.setdefault(what, [])
        if self.node.place not in places:
            places.append(self.node.place)

    def floats(self, operand: Operand) -> Array:
        """A constant's numbers as this call sees them: torch rounds them to its precision."""
        if not isinstance(operand, Constant | int | float):
            self.refuse_operands(operand)
        given = operand.data if isinstance(operand, Constant) else np.asarray(operand)
        if (np.abs(given.astype(float)) > self.largest).any():
            self.refuse(WRAPS)
        numbers = given.astype(self.precision)
        if self.whole is not None and np.isfinite(numbers).all():
            numbers = given.astype(self.whole).astype(self.precision)
        if not np.isfinite(numbers).all():
            self.refuse("a weight or a constant is infinite or not a number")
        cast = self.precision if self.whole is None else self.whole
        if given.dtype != cast and (numbers.astype(object) != given.astype(object)).any():
            self.note_rounding(f"constants of the code to {cast.name}, as torch does")
        return numbers

    def exact(self, operand: Operand) -> Array:
        return rationals(self.floats(operand))

    def scalar(self, operand: Operand) -> fmpq:
        value: fmpq = self.exact(operand).item()
        return value

    def gate(
        self, kind: Kind, shape: tuple[int, ...], terms: Iterable[Term], bias: Array | None = None
    ) -> Array:
        flat = None if bias is None else np.broadcast_to(bias, shape).ravel()
        units = int(np.prod(shape))
        return self.circuit.add(kind, self.node.place, units, terms, flat).reshape(shape)

    def wires(self, operand: Operand) -> Array:
        """Wires that carry the operand's values, with any curve made into gates."""
        if not isinstance(operand, Features):
            numbers = self.exact(operand)
            return self.gate("mix", numbers.shape, [], numbers)
        if operand.curve.key == curves.IDENTITY.key and not operand.kinked:
            return operand.data
        key = operand.curve.key, operand.data.tobytes(), operand.kinked
        if key not in self._settled:
            self._settled[key] = self._settle(operand)
        return self._settled[key].reshape(operand.data.shape)

    def _settle(self, features: Features) -> Array:
        curve, wires, place = features.curve, features.data.ravel(), features.place
        slope = common_slope(curve)
        if slope is not None and not curve.breakpoints and not features.kinked:
            return self.gate("mix", wires.shape, [scaled(slope, wires)], np.array(curve(fmpq(0))))
        if slope:  # Split off the line, so that what remains is eventually constant.
            curve = curves.combine(lambda y, x: y - x * slope, curve, curves.IDENTITY)
        activation = named(curve, f"curve{len(self.circuit.gates)}")
        bent = self.circuit.add(
            "act", place, wires.size, [scaled(1, wires)], None, activation, kinked=features.kinked
        )
        levels = {*curve.values, *(piece[0] for piece in curve.pieces)}
        if levels <= {fmpq(0), fmpq(1)} and all(piece.degree() < 1 for piece in curve.pieces):
            self.binary.update(bent.tolist())
        if not slope:
            return bent
        return self.gate("mix", wires.shape, [scaled(1, bent), scaled(slope, wires)])

    def settled(self, features: Features) -> Features:
        return Features(data=self.wires(features), meta=features.meta, at=features.at)

    def common_nodes(self, operands: Iterable[Operand]) -> str:
        """Where tensors that are combined row by row are read, which must be one place."""
        places = {x.at for x in operands if isinstance(x, Features) and x.at}
        if len(places) > 1:
            self.beyond(TARGET_SIDE)
        return places.pop() if places else ""

    def weighted_sum(self, terms: list[tuple[Array | fmpq | int, Operand]]) -> Features:
        """Σ factor · operand, entry by entry, with broadcasting."""
        at = self.common_nodes(operand for _, operand in terms)
        varying = [(factor, self.wires(x)) for factor, x in terms if isinstance(x, Features)]
        fixed = [self.exact(x) * factor for factor, x in terms if not isinstance(x, Features)]
        arrays: list[Any] = [*fixed, *(array for term in varying for array in term)]
        shape = np.broadcast_shapes(*(np.shape(array) for array in arrays))
        parts = [scaled(factor, np.broadcast_to(wires, shape)) for factor, wires in varying]
        bias = np.asarray(sum(fixed), dtype=object) if fixed else None
        return Features(data=self.gate("mix", shape, parts, bias), at=at)

    def bend(self, activation: Activation, features: Features) -> Features:
        if not curves.composable(features.curve):
            features = self.settled(features)
        curve = curves.compose(activation, features.curve)
        kinked = features.kinked and not activation.eventually_constant
        return replace(features, curve=curve, place=features.place or self.label, kinked=kinked)

    def kink(self, features: Features) -> Features:
        """The same values, from a kind of curve whose tails may differ."""
        return replace(features, kinked=True, place=features.place or self.label)

    def along_one_curve(self, rule: Callable[..., Any], *operands: Operand) -> Features | None:
        """A polynomial of operands that are curves of the same wires or plain numbers, if so.

        Weights never enter a curve: the architecture must not depend on their values.
        """
        varying = [x for x in operands if isinstance(x, Features)]
        if not varying:
            return None
        first, parts = varying[0], []
        for x in operands:
            if isinstance(x, Features) and x.at == first.at and np.array_equal(x.data, first.data):
                parts.append(x.curve)
            elif is_plain_number(x):
                parts.append(curves.constant(self.scalar(x)))
            else:
                return None
        curve = curves.combine(rule, *parts)
        place = next(filter(None, (x.place for x in varying)), "")
        bends = curve.breakpoints or curve.tail(1).degree() > X.degree()
        # Tails that were scaled by different numbers agree or cancel only by coincidence.
        scalings = sorted({x.scaled_by for x in varying if not x.flat}) or [""]
        place = place or (self.label if bends else "")
        result = replace(first, curve=curve, place=place, scaled_by=scalings[0])
        return self.kink(result) if scalings[1:] or any(x.kinked for x in varying) else result

    @property
    def label(self) -> str:
        """Names this call among the several that one layer or one forward may hold."""
        return f"{self.node.outputs[0]} in {self.node.place}"

    def fixed_axis(self, tensor: Tensor, dim: int) -> int:
        """An axis of features, as opposed to one of nodes or edges."""
        axis = dim % max(tensor.data.ndim, 1)
        if axis in tensor.meta.growing:
            self.beyond(f"{self.node.operator} runs along the nodes or edges, in their order")
        return axis


def is_plain_number(operand: Operand | None) -> bool:
    if isinstance(operand, Constant):
        return operand.data.size == 1 and not operand.learned
    return isinstance(operand, int | float)


def is_zero(operand: Operand) -> bool:
    """Whether it is zero whatever the weights are."""
    return isinstance(operand, Constant) and not operand.learned and not operand.data.any()


Handler = Callable[..., Tensor | list[Tensor]]
H = TypeVar("H", bound=Handler)

OPERATORS: dict[str, Handler] = {}
"""Each takes the call, then the arguments of torch's schema by name, with `self` as `input`."""

VIEWS: set[str] = set()
"""The operators whose result may share memory with their input."""


MAY_COPY = ("reshape", "reshape_as", "flatten", "contiguous")
"""The views that copy if the strides of their input call for it."""


def operator(*names: str, view: bool = False) -> Callable[[H], H]:
    def register(handler: H) -> H:
        OPERATORS.update(dict.fromkeys(names, handler))
        VIEWS.update(names if view else ())
        return handler

    return register
