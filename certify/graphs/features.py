"""The Boolean features of a graph, from the attributes or label files that the user names."""

import re
from collections.abc import Collection, Hashable, Mapping
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from certify.graphs.labels import as_column, read_labels, with_labelled_nodes
from certify.graphs.raw import Column, RawGraph
from certify.graphs.simple import Integers, feature_name
from certify.graphs.tables import NUMBER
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


def origins(features: Mapping[str, str]) -> dict[int, Origin]:
    """From texts such as `club`, `club=Officer`, `@labels.txt=3` and `@nodes.csv:club=Officer`."""
    found = {}
    for name, text in features.items():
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


def choose_features(
    graph: RawGraph, needed: Collection[int], given: Mapping[int, Origin]
) -> tuple[RawGraph, dict[int, Integers]]:
    """The graph with any nodes that label files add, and the values of the needed features."""
    labels = {}
    for index, origin in given.items():
        if origin.file is not None:
            with about(origin.file):
                name = feature_name(index)
                labels[index] = read_labels(origin.file, graph, origin.attribute, name)
                graph = with_labelled_nodes(graph, labels[index])
    features = {}
    for index in sorted(needed):
        name = feature_name(index)
        origin = given.get(index) or Origin(attribute=_usual_attribute(graph, index))
        if index in labels:
            source, column = f"label in {origin.file}", as_column(labels[index], graph)
        else:
            source, column = f"attribute {origin.attribute}", _attribute(graph, origin, name)
        features[index] = _bits(name, graph, column, source, origin.value)
    return graph, features


def _usual_attribute(graph: RawGraph, index: int) -> str:
    """Its own name. For P also `x`, as one column or as the one-hot code [1 − P, P]."""
    names = [name for name in {feature_name(index), f"P{index}"} if name in graph.attributes]
    if len(names) > 1:
        raise InputError("the graph has both P and P1; choose one with --feature P=ATTRIBUTE")
    x = graph.attributes.get("x")
    if index == 1 and not names and isinstance(x, np.ndarray) and x.shape[1:] <= (2,):
        return "x"
    return names[0] if names else feature_name(index)


def _attribute(graph: RawGraph, origin: Origin, feature: str) -> Column:
    """One value to a node. Of a matrix `x`, that is a column `x[k]`, or the place of its 1."""
    name, place = str(origin.attribute), None
    if name not in graph.attributes and (entry := _ENTRY.fullmatch(name)):
        name, place = entry[1], int(entry[2])
    if name not in graph.attributes:
        others = ", ".join(graph.attributes)
        raise InputError(
            f"missing feature: the expression uses {feature}, but the nodes have no attribute"
            f" {name:.60}{f' (they have {others:.300})' if others else ''}. {_how_to_give(feature)}"
        )
    values = graph.attributes[name]
    if not isinstance(values, np.ndarray):
        if place is not None:
            raise InputError(f"{name} is no matrix, so it has no column {place}")
        return values
    matrix = values.reshape(len(values), -1)
    width = matrix.shape[1]
    if place is None and width > 1 and _is_one_hot(matrix):
        return np.asarray(matrix.argmax(axis=1))
    if (place is None and width != 1) or (place or 0) >= width:
        raise InputError(
            f"{feature} must be one number to a node, but {name} has {width} columns:"
            f" choose one, as in --feature '{feature}={name}[0]'"
        )
    return matrix[:, place or 0]


def _is_one_hot(matrix: Integers) -> bool:
    return bool(np.isin(matrix, (0, 1)).all() and ((matrix == 1).sum(axis=1) == 1).all())


def _how_to_give(feature: str) -> str:
    return (
        f"Say where it comes from: --feature {feature}=ATTRIBUTE or {feature}=@LABEL_FILE, with"
        f' =VALUE after it unless the values are 0 and 1 (in Python, features={{"{feature}": ...}})'
    )


def _bits(
    feature: str, graph: RawGraph, column: Column, source: str, value: str | None
) -> Integers:
    entries = column.tolist() if isinstance(column, np.ndarray) else list(column)
    texts = [None if entry is None else str(entry) for entry in entries]
    meanings = {}
    for text in dict.fromkeys(texts):
        if text is None:
            node = graph.names[texts.index(None)]
            raise InputError(f"missing feature: node {node!r:.60} has no {source}")
        meanings[text] = meaning(text)
        if value is None and meanings[text] not in (0, 1):
            at = texts.index(text)
            raise _not_boolean(feature, graph.names[at], entries[at], f". {_how_to_give(feature)}")
    wanted = 1 if value is None else meaning(value)
    ones = {text for text, meant in meanings.items() if meant == wanted}
    if value is not None and not ones:
        seen = ", ".join(meanings)
        raise InputError(f"no node has {value!r:.60} as its {source}; the values are {seen:.300}")
    require_distinct(wanted, meanings.values())
    return np.fromiter(map(ones.__contains__, texts), np.uint8)


def require_distinct(wanted: object, values: Collection[Decimal | str]) -> None:
    """Refuse a value that may be the wanted one in another spelling."""
    if isinstance(wanted, str):
        for other in set(values) - {wanted}:
            if _loosely(str(other)) == _loosely(wanted):
                raise InputError(f"{other!r:.60} and {wanted!r:.60} could be one value or two")


def _loosely(text: str) -> str:
    return normalize("NFKC", text).casefold().rstrip(".")


@lru_cache(64)
def meaning(text: str) -> Decimal | str:
    """`1`, `1.000000` and `True` mean the same. Other text means itself."""
    text = text.strip()
    if NUMBER.fullmatch(text) and "," not in text:
        return Decimal(text)
    return _TRUTH.get(text.lower(), text)


def boolean(feature: str, node: Hashable, text: str) -> int:
    if (meant := meaning(text)) not in (0, 1):
        raise _not_boolean(feature, node, text)
    return int(meant)


def _not_boolean(feature: str, node: Hashable, entry: object, hint: str = "") -> InputError:
    return InputError(
        f"the feature {feature} must be 0 or 1, but is {entry!r:.60} at node {node!r:.60}{hint}"
    )
