"""What the attributes of a graph mean, and which of them are its Boolean features."""

import re
from collections.abc import Collection, Container, Hashable, Iterable, Mapping
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from certify.graphs.raw import Column, RawGraph
from certify.graphs.simple import Integers, feature_name
from certify.graphs.tables import NUMBER, loosely, tidy
from certify.support.errors import InputError

_NAME = re.compile(r"P([1-9][0-9]{0,8})?")
_FILE_AND_COLUMN = re.compile(r"@(.+?)(?::([^:/\\]+))?")
_ENTRY = re.compile(r"(.+)\[([0-9]{1,9})\]")
_TRUTH = {"false": Decimal(0), "true": Decimal(1)}


class Origin(NamedTuple):
    """Where a feature or the label comes from. With `value`, it is 1 where it has that value."""

    role: str
    attribute: str
    value: str | None = None
    file: str | None = None
    column: str | None = None

    def __str__(self) -> str:
        text = self.attribute if self.value is None else f"{self.attribute}={self.value}"
        return text if text == self.role else f"{self.role}={text}"


def origins(features: object) -> dict[int, Origin]:
    """From texts such as `club`, `club=Officer`, `@labels.txt=3` and `@nodes.csv:club=Officer`."""
    found = {}
    for name, text in features.items() if isinstance(features, Mapping) else ():
        named = _NAME.fullmatch(str(name).strip())
        if named is None:
            raise InputError(f"a feature is called P, P1, P2, ..., not {name!r:.60}")
        index = int(named[1] or 1)
        if index in found:
            raise InputError(f"{feature_name(index)} is given twice")
        if not isinstance(text, str) or not text.strip():
            raise InputError(f"{name} needs a text: ATTRIBUTE or @FILE, and perhaps =VALUE")
        found[index] = origin_of(feature_name(index), text)
    return found


def origin_of(role: str, text: str) -> Origin:
    place, equals, value = map(str.strip, text.partition("="))
    in_file = _FILE_AND_COLUMN.fullmatch(place)
    file, column = in_file.groups() if in_file else (None, None)
    attribute = f"@{file}:{column or role}" if file else place
    return Origin(role, attribute, value if equals else None, file, column)


def usual_origins(
    graph: RawGraph, needed: Collection[int], given: Mapping[int, Origin]
) -> dict[int, Origin]:
    """Where a feature is not `given`, it is the attribute of its own name, or else is in `x`.

    P is an `x` of one column, or the one-hot code [1 − P, P]. Where a later feature is needed, P1,
    P2, ... are the columns of any other `x`.
    """
    found = {}
    has_x = isinstance(graph.attributes.get("x"), np.ndarray)
    in_x = boolean_columns(graph, "x") if has_x else []
    if len(in_x) > 1 and (max(needed, default=1) == 1 or given or named_features(graph)):
        in_x = []
    for index in sorted(needed):
        names = [name for name in {feature_name(index), f"P{index}"} if name in graph.attributes]
        if len(names) > 1 and index not in given:
            raise InputError("the graph has both P and P1; choose one with --feature P=ATTRIBUTE")
        usual = names or in_x[index - 1 : index] or [feature_name(index)]
        found[index] = given.get(index) or Origin(feature_name(index), usual[0])
    return found


def named_features(graph: RawGraph) -> dict[str, int]:
    """The attributes P, P1, P2, ..., with their numbers."""
    matches = filter(None, map(_NAME.fullmatch, graph.attributes))
    return {match[0]: int(match[1] or 1) for match in matches}


def boolean_columns(graph: RawGraph, name: str) -> list[str]:
    """How to name each feature in an attribute. The one-hot code [1 − P, P] holds just one."""
    matrix = _as_matrix(graph.attributes[name])
    if matrix is None or matrix.shape[1] == 1 or (matrix.shape[1] == 2 and _is_one_hot(matrix)):
        return [name]
    return [f"{name}[{place}]" for place in range(matrix.shape[1])]


def boolean_feature(graph: RawGraph, origin: Origin) -> Integers:
    feature, attribute = origin.role, origin.attribute
    how_to_give = (
        f"Say where it comes from: --feature {feature}=ATTRIBUTE, {feature}=MATRIX[COLUMN] or"
        f" {feature}=@LABEL_FILE, with =VALUE after it unless the values are 0 and 1 (in Python,"
        f' features={{"{feature}": ...}})'
    )
    if attribute_in(attribute, graph.attributes) is None:
        others = ", ".join(graph.attributes)
        raise InputError(
            f"missing feature: {feature} is needed, but the nodes have no attribute"
            f" {attribute:.60}{f' (they have {others:.300})' if others else ''}. {how_to_give}"
        )
    column = column_in(attribute, graph.attributes)
    if isinstance(column, np.ndarray) and column.ndim > 1:
        raise InputError(
            f"{feature} must be one number to a node, but {attribute} has {column.shape[1]}"
            f" columns: choose one, as in --feature '{feature}={attribute}[0]'"
        )
    source = f"label in {origin.file}" if origin.file else f"attribute {attribute}"
    values = meanings(column)
    present = dict.fromkeys(values)
    for value in present:
        if value is None:
            node = graph.describe(values.index(value))
            raise InputError(f"missing feature: {node} has no {source}")
        if origin.value is None and value not in (0, 1):
            at = values.index(value)
            raise InputError(
                f"the feature {feature} must be 0 or 1, but is {discrete(column)[at]!r:.60} at"
                f" {graph.describe(at)}. {how_to_give}"
            )
    ones = {1} if origin.value is None else matching(present, origin.value, f"node's {source}")
    return np.fromiter(map(ones.__contains__, values), np.uint8)


def attribute_in(text: str, attributes: Container[str]) -> str | None:
    """The attribute that `NAME` or `NAME[k]` speaks of, if there is one."""
    entry = _ENTRY.fullmatch(text)
    return next((name for name in (text, entry and entry[1]) if name and name in attributes), None)


def column_in(text: str, attributes: Mapping[str, Column]) -> Column:
    """Of a matrix `x`, a column `x[k]`, or the place of each row's 1, or else all its rows."""
    name = str(attribute_in(text, attributes))
    matrix = _as_matrix(attributes[name])
    if name != text:
        place = int(text[len(name) + 1 : -1])
        if matrix is None or place >= matrix.shape[1]:
            raise InputError(f"{name:.60} has no column {place}; the first is {name:.60}[0]")
        return matrix[:, place]
    if matrix is None:
        return attributes[name]
    if matrix.shape[1] == 1:
        return matrix[:, 0]
    return np.asarray(matrix.argmax(axis=1)) if _is_one_hot(matrix) else matrix


def _as_matrix(column: Column) -> NDArray[Any] | None:
    if isinstance(column, np.ndarray) and column.dtype != object:
        return column.reshape(len(column), -1)
    return None


def _is_one_hot(matrix: NDArray[Any]) -> bool:
    return bool(np.isin(matrix, (0, 1)).all() and ((matrix == 1).sum(axis=1) == 1).all())


def matching(present: Collection[Hashable], wanted: str, source: str) -> set[Hashable]:
    """Those of the values that mean what the user's text does. There must be one."""
    meant = meaning(wanted)
    found = {value for value in present if meaning(str(value)) == meant}
    if not found:
        seen = ", ".join(map(str, present))
        raise InputError(f"no {source:.200} is {wanted!r:.60}; the values are {seen:.300}")
    require_one_spelling(present, meant)
    return found


def require_one_spelling(values: Iterable[object], wanted: object = None) -> None:
    """Refuse two texts that may be one value: any two, or two like the `wanted` one."""
    spellings: dict[str, str] = {}
    for text in (value for value in values if isinstance(value, str)):
        other = spellings.setdefault(loosely(text), text)
        if other != text and wanted in (None, other, text):
            raise InputError(f"{other!r:.60} and {text!r:.60} could be one value or two")


def meaning(text: str) -> Decimal | str | None:
    """`1`, `1.000000` and `True` mean the same, and `nan` nothing. Other text means itself."""
    text = tidy(text).strip()
    if text in ("nan", "NaN"):
        return None
    if NUMBER.fullmatch(text) and "," not in text:
        return Decimal(text)
    return _TRUTH.get(text.lower(), text)


def meanings(column: Column) -> list[Hashable]:
    """Its discrete values, with each text replaced by its meaning."""
    values = discrete(column)
    meant: dict[Hashable, Hashable] = {v: meaning(v) for v in set(values) if isinstance(v, str)}
    return [meant.get(value, value) for value in values] if meant else values


def discrete(column: Column) -> list[Hashable]:
    """Values that are equal exactly if the attribute's are, and None for one that lacks any."""
    if isinstance(column, np.ndarray) and column.dtype != object and (column == column).all():
        matrix = column.reshape(len(column), -1)
        return list(matrix[:, 0].tolist() if matrix.shape[1] == 1 else map(tuple, matrix.tolist()))
    return list(map(_hashable, column))


def _hashable(value: Any) -> Hashable:
    if isinstance(value, int | str):
        return value
    if hasattr(value, "tolist"):  # An array, a tensor or one of their scalars.
        value = value.tolist()
    if isinstance(value, dict):
        value = sorted(value.items(), key=lambda entry: str(entry[0]))
    if isinstance(value, list | tuple):
        row = tuple(map(_hashable, value))
        return None if None in row else row[0] if len(row) == 1 else row
    if value != value:
        return None
    return value if isinstance(value, Hashable) else repr(value)
