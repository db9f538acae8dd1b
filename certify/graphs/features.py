"""The Boolean features of a graph, from the attributes or label files that the user names."""

import re
from collections.abc import Collection, Container, Hashable, Iterable, Mapping
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from certify.graphs.label_files import with_label_file
from certify.graphs.raw import Column, RawGraph
from certify.graphs.simple import Integers, feature_name
from certify.graphs.tables import NUMBER, loosely, tidy
from certify.support.errors import InputError, about

_NAME = re.compile(r"P([1-9][0-9]{0,8})?")
_FILE_AND_COLUMN = re.compile(r"@(.+?)(?::([^:/\\]+))?")
_ENTRY = re.compile(r"(.+)\[([0-9]{1,9})\]")
_TRUTH = {"false": Decimal(0), "true": Decimal(1)}


class Origin(NamedTuple):
    """Where a feature comes from. With `value`, it is 1 where the attribute has that value."""

    file: str | None = None
    attribute: str | None = None
    value: str | None = None

    def __str__(self) -> str:
        return str(self.attribute) if self.value is None else f"{self.attribute}={self.value}"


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
        found[index] = origin_of(text)
    return found


def origin_of(text: str) -> Origin:
    place, equals, value = map(str.strip, text.partition("="))
    in_file = _FILE_AND_COLUMN.fullmatch(place)
    file, attribute = in_file.groups() if in_file else (None, place)
    return Origin(file, attribute, value if equals else None)


def with_label_files(
    graph: RawGraph, given: Mapping[int, Origin]
) -> tuple[RawGraph, dict[int, Origin]]:
    """Each column of a label file becomes an attribute, and the origins say which."""
    attached = {}
    for index, origin in given.items():
        graph, attached[index] = with_file_of(graph, origin, feature_name(index))
    return graph, attached


def with_file_of(graph: RawGraph, origin: Origin, role: str) -> tuple[RawGraph, Origin]:
    if origin.file is None:
        return graph, origin
    name = f"@{origin.file}:{origin.attribute or role}"
    with about(origin.file):
        graph = with_label_file(graph, origin.file, origin.attribute, role, name)
    return graph, origin._replace(attribute=name)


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
        found[index] = given.get(index) or Origin(attribute=usual[0])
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


def boolean_features(graph: RawGraph, sources: Mapping[int, Origin]) -> dict[int, Integers]:
    features = {}
    for index, origin in sources.items():
        feature = feature_name(index)
        if attribute_in(str(origin.attribute), graph.attributes) is None:
            others = ", ".join(graph.attributes)
            raise InputError(
                f"missing feature: {feature} is needed, but the nodes have no attribute"
                f" {origin.attribute:.60}{f' (they have {others:.300})' if others else ''}."
                f" {_how_to_give(feature)}"
            )
        column = column_in(str(origin.attribute), graph.attributes)
        if isinstance(column, np.ndarray) and column.ndim > 1:
            raise InputError(
                f"{feature} must be one number to a node, but {origin.attribute} has"
                f" {column.shape[1]} columns: choose one, as in --feature"
                f" '{feature}={origin.attribute}[0]'"
            )
        features[index] = _bits(feature, graph, column, origin)
    return features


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


def _how_to_give(feature: str) -> str:
    return (
        f"Say where it comes from: --feature {feature}=ATTRIBUTE, {feature}=MATRIX[COLUMN] or"
        f" {feature}=@LABEL_FILE, with =VALUE after it unless the values are 0 and 1 (in Python,"
        f' features={{"{feature}": ...}})'
    )


def _bits(feature: str, graph: RawGraph, column: Column, origin: Origin) -> Integers:
    source = f"label in {origin.file}" if origin.file else f"attribute {origin.attribute}"
    entries = column.tolist() if isinstance(column, np.ndarray) else list(column)
    texts = ["nan" if entry is None else str(entry) for entry in entries]
    meanings = {}
    for text in dict.fromkeys(texts):
        meanings[text] = meaning(text)
        if meanings[text] is None:
            node = graph.names[texts.index(text)]
            raise InputError(f"missing feature: node {node!r:.60} has no {source}")
        if origin.value is None and meanings[text] not in (0, 1):
            at = texts.index(text)
            raise _not_boolean(feature, graph.names[at], entries[at], f". {_how_to_give(feature)}")
    wanted = 1 if origin.value is None else meaning(origin.value)
    ones = {text for text, meant in meanings.items() if meant == wanted}
    if origin.value is not None and not ones:
        seen = ", ".join(meanings)
        raise InputError(
            f"no node has {origin.value!r:.60} as its {source}; the values are {seen:.300}"
        )
    require_one_spelling(meanings.values(), wanted)
    return np.fromiter(map(ones.__contains__, texts), np.uint8)


def require_one_spelling(values: Iterable[object], wanted: object = None) -> None:
    """Refuse two texts that may be one value: any two, or two like the `wanted` one."""
    spellings: dict[str, str] = {}
    for text in (value for value in dict.fromkeys(values) if isinstance(value, str)):
        other = spellings.setdefault(loosely(text), text)
        if other != text and wanted in (None, other, text):
            raise InputError(f"{other!r:.60} and {text!r:.60} could be one value or two")


@lru_cache(64)
def meaning(text: str) -> Decimal | str | None:
    """`1`, `1.000000` and `True` mean the same, and `nan` nothing. Other text means itself."""
    text = tidy(text).strip()
    if text in ("nan", "NaN"):
        return None
    if NUMBER.fullmatch(text) and "," not in text:
        return Decimal(text)
    return _TRUTH.get(text.lower(), text)


def boolean(feature: str, node: Hashable, text: str) -> int:
    if (meant := meaning(text)) not in (0, 1):
        raise _not_boolean(feature, node, text)
    return int(meant == 1)


def _not_boolean(feature: str, node: Hashable, entry: object, hint: str = "") -> InputError:
    return InputError(
        f"the feature {feature} must be 0 or 1, but is {entry!r:.60} at node {node!r:.60}{hint}"
    )
