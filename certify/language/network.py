"""Network files: JSON with one entry for each layer."""

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from math import isfinite
from typing import Any

from flint import fmpq

from certify.algebra.matrix import Matrix
from certify.algebra.numbers import exact
from certify.language.activations import Activation, Refused, activation_named
from certify.language.builder import ONE, Builder
from certify.language.expression import Aggregate, Expression, Layer
from certify.language.parser import read_expression
from certify.language.sums import Sums
from certify.support.errors import InputError

_MATRICES = ("self", "neigh", "total")


@contextmanager
def _inside(place: str) -> Iterator[None]:
    try:
        yield
    except Refused as error:
        inner = error.place if error.place not in ("", "act") else place
        raise Refused(f"{place}: {error}", error.word, error.reason, inner) from None
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def _without_duplicates(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    for key, count in Counter(key for key, _ in pairs).items():
        if count > 1:
            raise InputError(f"the key {key!r:.60} occurs twice in one object")
    return dict(pairs)


def _object(value: Any, required: str, *optional: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise InputError(f'expected an object with the key "{required}"')
    for key in value:
        if key != required and key not in optional:
            known = ", ".join((required, *optional))
            raise InputError(f"unknown key {key!r:.60}; the keys are {known}")
    if required not in value:
        raise InputError(f'the key "{required}" is missing')
    return value


def _list(value: Any, what: str) -> list[Any]:
    if not isinstance(value, list) or not value:
        raise InputError(f"expected a non-empty list of {what}")
    return value


def _ratio(entry: Any) -> tuple[int, int]:
    if isinstance(entry, float):
        try:
            return entry.as_integer_ratio()
        except (OverflowError, ValueError):
            raise InputError(f"{entry} is not a finite number") from None
    value = exact(entry)
    return int(value.p), int(value.q)


def _numbers(value: Any) -> tuple[fmpq, ...]:
    return tuple(fmpq(*_ratio(entry)) for entry in _list(value, "numbers"))


def _matrix(value: Any, columns: int) -> Matrix:
    for number, row in enumerate(_list(value, "rows"), 1):
        if len(_list(row, f"numbers as row {number}")) != columns:
            raise InputError(
                f"row {number} has {len(row)} entries, but the layer has {columns} inputs"
                " (a matrix has one row per output unit)"
            )
    # A row of doubles with a finite sum has only finite entries, and needs no further look.
    doubles = (set(map(type, row)) == {float} and isfinite(sum(row)) for row in value)
    rows = zip(value, doubles, strict=True)
    return Matrix.from_ratios(map(float.as_integer_ratio if d else _ratio, r) for r, d in rows)


def _activation(value: Any) -> Activation | None:
    fields = _object({"name": value} if isinstance(value, str) else value, "name", "args")
    name, arguments = fields["name"], fields.get("args", [])
    if not isinstance(name, str):
        raise InputError("an activation's name is a string")
    if name.lower() == "id" and arguments == []:
        return None
    return activation_named(name, _numbers(arguments) if arguments != [] else ())


def _layer(value: Any, inputs: tuple[int, ...], columns: int) -> Layer:
    fields = _object(value, "act", *_MATRICES, "bias")
    matrices: dict[str, Matrix] = {}
    for key in _MATRICES:
        if key in fields:
            with _inside(key):
                matrices[key] = _matrix(fields[key], columns)
    with _inside("bias"):
        bias = _numbers(fields["bias"]) if "bias" in fields else None
    units = {key: len(fields[key]) for key in (*_MATRICES, "bias") if key in fields}
    if len(set(units.values())) != 1:
        found = ", ".join(f"{key} has {count}" for key, count in units.items()) or "none is given"
        raise InputError(f"self, neigh and bias must agree on the number of units: {found}")
    with _inside("act"):
        activation = _activation(fields["act"])
    own, neigh, total = map(matrices.get, _MATRICES)
    return Layer(inputs, own, neigh, total, bias or (fmpq(0),) * max(units.values()), activation)


def _any_weights(value: Any, number: int, inputs: tuple[int, ...], sums: Sums) -> list[int]:
    """The units of a layer that is given by its shape. Each weight is an unknown of its own."""
    fields, builder = _object(value, "units", "act"), sums.builder
    if type(count := fields["units"]) is not float or not count.is_integer() or count < 1:
        raise InputError("units is a whole number, 1 or more")
    with _inside("act"):
        act = fields.get("act", "any")
        sigma = builder.unknown("activation", f"act{number}") if act == "any" else _activation(act)
    operands = {f"self{number}_{{}}_{j}": x for j, x in enumerate(inputs, 1)}
    for j, x in enumerate(inputs, 1):
        operands[f"neigh{number}_{{}}_{j}"] = builder.add(Aggregate(x))
    operands[f"bias{number}_{{}}"] = ONE
    units = []
    for i in range(1, int(count) + 1):
        weights = ((builder.unknown("weight", name.format(i)), x) for name, x in operands.items())
        argument = sums.step(sums.combine(*((1, sums.times([w], x)) for w, x in weights)))
        units.append(builder.activate(sigma, argument) if sigma else argument)
        builder.name(units[-1], f"layer{number}_{i}")
    return units


def parse_network(text: str, origin: str) -> Expression:
    """The network in a file's text; `origin` names the file in errors."""
    builder = Builder()
    with _inside(origin):
        try:
            # Every JSON number stands for the nearest double, also one written as an integer.
            data = json.loads(text, parse_int=float, object_pairs_hook=_without_duplicates)
        except json.JSONDecodeError as error:
            place = f"line {error.lineno}, column {error.colno}"
            hint = "JSON has double quotes, no comments and no comma before a closing bracket"
            raise InputError(f"{place}: not JSON: {error.msg}\n  hint: {hint}") from None
        except RecursionError:
            raise InputError("the JSON is nested too deeply for a network") from None
        if isinstance(data, dict) and data.get("format") == "certify":
            raise InputError("this is a certificate, not an expression or a network")
        fields = _object(data, "layers", "inputs")
        steps = []
        for number, source in enumerate(_list(fields.get("inputs", ["P"]), "inputs"), 1):
            if not isinstance(source, str):
                raise InputError(f'input {number} is not an expression in a string, like "1 - P"')
            steps.append(read_expression(source, builder, f"input {number}"))
        inputs, columns = tuple(steps), len(steps)
        layers = _list(fields["layers"], "layers")
        by_shape = any(isinstance(value, dict) and "units" in value for value in layers)
        for number, value in enumerate(layers, 1):
            with _inside(f"layer {number}"):
                if by_shape:
                    inputs = tuple(_any_weights(value, number, inputs, Sums(builder)))
                    columns = len(inputs)
                    continue
                layer = _layer(value, inputs, columns)
            inputs, columns = (builder.add(layer),), len(layer.bias)
            builder.name(inputs[0], f"layer{number}")
        if columns != 1:
            raise InputError(f"the last layer must have one unit, but has {columns}")
        return builder.finish(inputs[0])
