"""From a circuit to an expression: everything affine joins the layer of the next activation."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple, assert_never

import numpy as np
from flint import fmpq, fmpq_mat
from msgspec.structs import replace

from certify.algebra.matrix import Matrix
from certify.algebra.numbers import check_size
from certify.circuit.gates import UNIT_BITS, Array, Circuit, Gate, needed, obstacle, rationals
from certify.circuit.refusals import Unsupported
from certify.language.activations import Activation
from certify.language.builder import ONE, Builder, P
from certify.language.expression import Expression, Feature, Layer, Provenance, width
from certify.support import limits

Block = fmpq_mat | fmpq
"""A matrix, or that multiple of the identity."""

Form = dict[tuple[int, str], Block]
"""A gate's units as a sum of blocks, each times a step (`own`), its `agg` or its `total`."""

UNITS, WEIGHTS = 2**12, 2**24
"""The most units in a layer, and the most matrix entries in all layers together."""

_SHORT_STREAM = 4
"""A sum of so many layers is still folded into each layer that reads it."""

_OVER = ("own", "agg", "total")


class Fused(NamedTuple):
    expression: Expression
    steps: dict[int, int]
    """The step of each activation's gate."""


def fuse(circuit: Circuit) -> Fused:
    gates, order = circuit.gates, needed(circuit.gates)
    if error := obstacle(gates):
        raise error
    last_use = {source: number for number in order for source in gates[number].inputs}
    uses = Counter(source for number in order for source in gates[number].inputs)
    layers = _Layers()
    forms: dict[int, Form] = {}
    for number in order:
        gate = gates[number]
        limits.within(gate.units, UNITS, "units in a layer")
        forms[number] = layers.form_of(number, gate, _argument(gate, gates, forms))
        if uses[number] > 1:
            forms[number] = layers.shared(gate, forms[number])
        for source in gate.inputs:
            if last_use[source] == number:
                del forms[source]
    builder, result = layers.builder, forms[order[-1]]
    root = len(builder.steps) - 1
    if result != _step(root):
        root = builder.add(_layer(builder, result, 1, None))
    provenance = Provenance(tuple(circuit.notes), True, circuit.decision.is_open)
    expression = replace(builder.finish(root), provenance=provenance)
    # Every layer is needed, so only the base steps can have been dropped.
    dropped = root + 1 - len(expression.steps)
    return Fused(expression, {gate: step - dropped for gate, step in layers.steps.items()})


def _step(number: int) -> Form:
    return {(number, "own"): fmpq(1)}


class _Layers:
    """The layers so far."""

    def __init__(self) -> None:
        self.builder = Builder()
        self.steps: dict[int, int] = {}
        """The step of each activation's gate."""
        self._entries = 0
        self._streams: set[int] = set()

    def form_of(self, number: int, gate: Gate, argument: Form) -> Form:
        match gate.kind:
            case "P":
                return _step(P) if gate.units == 1 else self._features(gate.units)
            case "mix":
                return argument
            case "agg" | "total":
                # A layer sums once, so a sum of sums needs a layer in between.
                if any(over != "own" for _, over in argument):
                    argument = _step(self._add(gate, argument))
                return {(step, gate.kind): block for (step, _), block in argument.items()}
            case "act":
                self.steps[number] = self._add(gate, argument)
                return _step(self.steps[number])
            case "opaque":
                raise Unsupported(gate.place, gate.reason)
            case _:
                assert_never(gate.kind)

    def _features(self, count: int) -> Form:
        form: Form = {}
        for unit in range(count):
            column = fmpq_mat([[int(row == unit)] for row in range(count)])
            form[self.builder.add(Feature(unit + 1)), "own"] = column
        return form

    def shared(self, gate: Gate, form: Form) -> Form:
        """A residual stream becomes a layer of its own, or each later one would repeat it all."""
        steps = {step for step, _ in form} - {ONE, P}
        if len(steps) <= (1 if steps & self._streams else _SHORT_STREAM):
            return form
        self._streams.add(stream := self._add(gate, form))
        return _step(stream)

    def _add(self, gate: Gate, form: Form) -> int:
        self._entries += gate.units * sum(width(self.builder.steps[step]) for step, _ in form)
        limits.within(self._entries, WEIGHTS, "weights in a translated model")
        activation = gate.activation or gate.exact_smooth
        step = self.builder.add(_layer(self.builder, form, gate.units, activation))
        self.builder.name(step, gate.place)
        return step


def _argument(gate: Gate, gates: list[Gate], forms: dict[int, Form]) -> Form:
    form: Form = {}
    if gate.bias is not None and gate.bias.any():
        form[ONE, "own"] = fmpq_mat(gate.units, 1, list(gate.bias))
    for weights, wires in gate.terms:
        for source, factor in _factors(weights, wires, gates):
            for key, block in forms[source].items():
                product = factor * block
                form[key] = _sum(form[key], product, gate.units) if key in form else product
    for block in form.values():
        # One column is enough to catch numbers that square themselves from gate to gate.
        check_size([block] if isinstance(block, fmpq) else [block[i, 0] for i in range(gate.units)])
    return form


def _factors(weights: Array, wires: Array, gates: list[Gate]) -> Iterator[tuple[int, Block]]:
    """A term as one block for each gate that its wires come from."""
    sources, units = np.divmod(wires, 1 << UNIT_BITS)
    for source in np.unique(sources).tolist():
        (places,) = np.nonzero(sources == source)
        columns = gates[source].units
        whole = np.array_equal(units[places], np.arange(columns))
        if weights.ndim == 2:
            matrix = fmpq_mat(rationals(weights[:, places]).tolist())
            if not whole:
                matrix *= _sparse(len(places), columns, np.arange(len(places)), units[places], 1)
            yield source, matrix
        elif whole and len(wires) == columns and (weights == weights[0]).all():
            yield source, weights[0]
        else:
            yield source, _sparse(len(wires), columns, places, units[places], weights[places])


def _sparse(rows: int, columns: int, i: Array, j: Array, values: Array | fmpq | int) -> fmpq_mat:
    matrix = fmpq_mat(rows, columns)
    entries = np.broadcast_to(np.asarray(values, dtype=object), i.shape)
    for row, column, value in zip(i.tolist(), j.tolist(), entries, strict=True):
        matrix[row, column] = value
    return matrix


def _dense(block: Block, units: int) -> fmpq_mat:
    if isinstance(block, fmpq_mat):
        return block
    return _sparse(units, units, np.arange(units), np.arange(units), block)


def _sum(first: Block, second: Block, units: int) -> Block:
    if isinstance(first, fmpq) and isinstance(second, fmpq):
        return first + second
    return _dense(first, units) + _dense(second, units)


def _layer(builder: Builder, form: Form, units: int, activation: Activation | None) -> Layer:
    blocks = {key: _dense(block, units) for key, block in form.items()}
    bias = blocks.pop((ONE, "own"), fmpq_mat(units, 1))
    inputs = sorted({step for step, _ in blocks}) or [ONE]

    def matrix(over: str) -> Matrix | None:
        if not any((step, over) in blocks for step in inputs):
            return None
        parts = [
            blocks.get((step, over), fmpq_mat(units, width(builder.steps[step]))).tolist()
            for step in inputs
        ]
        return Matrix.from_rows(chain(*row) for row in zip(*parts, strict=True))

    own, neigh, total = map(matrix, _OVER)
    return Layer(tuple(inputs), own, neigh, total, tuple(bias.entries()), activation)
