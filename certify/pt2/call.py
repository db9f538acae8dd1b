"""What every operator may do: read constants as torch does, and add gates to the circuit."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from math import prod
from typing import Any, NoReturn

import numpy as np
from flint import fmpq
from msgspec.structs import replace

from certify.circuit.gates import UNIT_BITS, Array, Circuit, Kind, Term, rationals, scaled
from certify.circuit.piecewise import COMPARISONS, IDENTITY, combine, composable, compose
from certify.circuit.refusals import TARGET_SIDE, WRAPS
from certify.language.activations import Piecewise, X, named, piecewise
from certify.language.expression import common_slope
from certify.pt2.program import Program
from certify.pt2.site import Handler, Site
from certify.pt2.tensors import (
    Adjacency,
    Constant,
    Features,
    Index,
    Operand,
    Tensor,
    is_plain_number,
)


class Call(Site):
    def __init__(self, program: Program, operators: Mapping[str, Handler]) -> None:
        super().__init__(program, operators)
        self.circuit = Circuit()
        self.rounded: dict[str, list[str]] = {}
        """The layers in which each kind of constant was rounded."""
        self.binary: set[int] = set()
        """Wires known to be 0 or 1."""
        self.logits: dict[int, tuple[str, int, int | None]] = {}
        """For a sigmoid's or softmax's wire: the operator, its own logit and the other one."""
        self.hardsigmoids: set[str] = set()
        """The keys of the curves that end in one."""
        self.node_count: set[int] = set()
        """Wires that carry the number of nodes."""
        self._settled: dict[tuple[str, bytes, bool], Array] = {}

    def beyond(self, reason: str, *operands: Operand) -> NoReturn:
        """The call is outside the theory, provided that these operands depend on the graph."""
        if any(map(self.is_fixed, operands)):
            self.refuse(f"this use of {self.node.operator} on weights has no translation")
        super().beyond(reason)

    def is_fixed(self, operand: Operand) -> bool:
        """Whether it is computed from weights alone."""
        if isinstance(operand, Features):
            return self.circuit.fixed.issuperset((operand.data >> UNIT_BITS).ravel().tolist())
        return isinstance(operand, Constant | int | float)

    def note_rounding(self, what: str) -> None:
        places = self.rounded.setdefault(what, [])
        if self.node.place not in places:
            places.append(self.node.place)

    def floats(self, operand: Operand) -> Array:
        """A constant's numbers as this call sees them: torch casts them to its type."""
        if not isinstance(operand, Constant | int | float):
            self.refuse_operands(operand)
        given = operand.data if isinstance(operand, Constant) else np.asarray(operand)
        if (np.abs(given.astype(float)) > self.largest).any():
            self.refuse(WRAPS)
        cast = self.dtype
        numbers = given.astype(cast).astype(cast if cast.kind == "f" else float)
        if not (np.isfinite(given).all() and np.isfinite(numbers).all()):
            self.refuse("a weight or a constant is infinite or not a number")
        if given.dtype != cast and (numbers.astype(object) != given.astype(object)).any():
            self.note_rounding(f"constants of the code to {cast.name}, as torch does")
        return numbers

    def exact(self, operand: Operand) -> Array:
        return rationals(self.floats(operand))

    def scalar(self, operand: Operand) -> fmpq:
        value: fmpq = self.exact(operand).item()
        return value

    def number_in(self, tensor: Tensor) -> float | None:
        return tensor.data.item() if is_plain_number(tensor) else None

    def converted(self, operand: Operand) -> Tensor:
        after = self.result.dtype
        if not isinstance(operand, Tensor):
            return Constant(data=self.floats(operand).astype(after))
        before = operand.meta.dtype
        if isinstance(operand, Constant):
            kept = before.kind == after.kind == "i" and before.itemsize <= after.itemsize
            numbers = operand.data if kept else self.floats(operand)
            return replace(operand, data=numbers.astype(after))
        if before.kind == after.kind or (isinstance(operand, Adjacency) and after.kind == "f"):
            return operand
        features = self.expect(Features, operand)
        if after.kind == "b":
            return self.bend(COMPARISONS["ne"], features)
        truncates = (before.kind, after.kind) == ("f", "i")
        if truncates and not self.binary.issuperset(self.wires(features).ravel().tolist()):
            self.refuse("it rounds a feature to an integer, which is no piecewise polynomial")
        return features

    def alike(self, tensors: Sequence[Tensor]) -> tuple[Tensor, list[Array]]:
        if all(isinstance(tensor, Index) for tensor in tensors):
            return tensors[0], [tensor.data for tensor in tensors]
        constants = [tensor for tensor in tensors if isinstance(tensor, Constant)]
        if len(constants) == len(tensors):
            model = replace(constants[0], learned=any(c.learned for c in constants))
            return model, [c.data.astype(self.result.dtype) for c in constants]
        entries = list(map(self.wires, tensors))
        return Features(data=entries[0], at=self.common_nodes(tensors)), entries

    def gate(
        self, kind: Kind, shape: tuple[int, ...], terms: Iterable[Term], bias: Array | None = None
    ) -> Array:
        flat = None if bias is None else np.broadcast_to(bias, shape).ravel()
        units = prod(shape)
        return self.circuit.add(kind, self.node.place, units, terms, flat).reshape(shape)

    def activated(self, place: str, factor: fmpq | int, wires: Array, **fields: Any) -> Array:
        """The activation that the gate's `fields` give, of each wire times the factor."""
        made = self.circuit.add("act", place, wires.size, [scaled(factor, wires)], **fields)
        return made.reshape(wires.shape)

    def opaque(self, operands: list[Operand], reason: str, **fields: Any) -> Features:
        """Some function of one node's values. Only the architecture test can go on from here."""
        varying = [
            self.expect(Features, x) for x in operands if not isinstance(x, Constant | int | float)
        ]
        if not varying:
            self.beyond(reason, *operands)
        at, shape = self.common_nodes(varying), self.result.row
        terms = [scaled(1, self.wires(x)) for x in varying]
        place = self.node.place if self.known_layer else self.label
        reason = self.known_layer or reason
        made = self.circuit.add("opaque", place, prod(shape), terms, reason=reason, **fields)
        return Features(data=made.reshape(shape), at=at)

    def wires(self, operand: Operand) -> Array:
        """Wires that carry the operand's values, with any curve made into gates."""
        if not isinstance(operand, Features):
            numbers = self.exact(operand)
            return self.gate("mix", numbers.shape, [], numbers)
        if operand.curve.key == IDENTITY.key and not operand.kinked:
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
            curve = combine(lambda y, x: y - x * slope, curve, IDENTITY)
        activation = named(curve, f"curve{len(self.circuit.gates)}")
        bent = self.activated(place, 1, wires, activation=activation, kinked=features.kinked)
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

    def bend(self, activation: Piecewise, features: Features) -> Features:
        if not composable(features.curve):
            features = self.settled(features)
        curve = compose(activation, features.curve)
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
                parts.append(piecewise("constant", [], [self.scalar(x)]))
            else:
                return None
        curve = combine(rule, *parts)
        place = next(filter(None, (x.place for x in varying)), "")
        bends = curve.breakpoints or curve.tail(1).degree() > X.degree()
        # Tails that were scaled by different numbers agree or cancel only by coincidence.
        scalings = sorted({x.scaled_by for x in varying if not x.flat}) or [""]
        place = place or (self.label if bends else "")
        result = replace(first, curve=curve, place=place, scaled_by=scalings[0])
        return self.kink(result) if scalings[1:] or any(x.kinked for x in varying) else result
