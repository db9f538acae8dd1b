"""The one reader of labelled graphs, for `decide` and `train` (docs/graphs.md)."""

import os
import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from decimal import Decimal
from functools import partial
from itertools import compress
from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from certify.graphs import features as boolean
from certify.graphs.features import Origin, discrete, meaning
from certify.graphs.label_files import with_label_files
from certify.graphs.objects import side_by_side
from certify.graphs.raw import Column, RawGraph, Reading, is_mask, simple_edges
from certify.graphs.read import naming, read_raw
from certify.graphs.refinement import feature_colours
from certify.graphs.simple import Graph, Integers, Mask, feature_name, numbered
from certify.graphs.tables import heading
from certify.support import limits
from certify.support.errors import InputError, about

_LABELS = ("graph_labels", "y", "label", "node_labels")
"""The attributes that hold labels, unless the user names another."""
NO_LABELS = "the place in the pair"
"""What stands in for the labels of two graphs that have none."""
_PLACEHOLDERS = (-1, -100, "", "?", "NA", "N/A", "#N/A", "None", "null", "NULL")
"""What people write where they have no label."""


class DataSet(Struct, frozen=True, eq=False):
    """Its items are its graphs or its nodes, whichever have the labels."""

    graph: Graph
    """All its graphs side by side. The notes say what was read as labels and as features."""
    parts: Integers
    """The number of each node's graph."""
    colours: Integers
    """Two nodes have one colour exactly if all their features are equal."""
    feature_names: tuple[str, ...]
    of_graphs: bool
    label_name: str
    labels: Sequence[Hashable]
    counted: Mask
    """The items whose labels count. The others play a part only as neighbours."""
    masks: Mapping[str, Mask]
    """By their names as PyG spells them. Each has a column for each split."""
    describe: Callable[[int], str]
    """What the user calls an item."""

    def classes(self) -> dict[Hashable, None]:
        """The labels that count, once each."""
        return dict.fromkeys(compress(self.labels, self.counted.tolist()))


def read_data_set(
    source: Any, reading: Reading, *, as_boolean: bool = False, as_pair: bool = False
) -> DataSet:
    """From a folder, a file, one graph or many. `as_boolean` asks for the features P, P2, ...

    With `as_pair` they are two graphs without labels, and each is a class of its own.
    """
    given = boolean.origins(reading.features)
    if not isinstance(reading.labels or "", str):
        raise InputError("labels is the name of an attribute, or @FILE")
    label_source = NO_LABELS if as_pair else reading.labels
    wanted, listed = boolean.origin_of("label", label_source or ""), _listed(reading.features)
    with naming(source):
        raw = _read_graphs(source, reading)
        raw = with_label_files(_as_pair(raw) if as_pair else raw, [wanted, *given.values()])
        edges, changes = simple_edges(raw, reading.simplify)
        name, of_graphs = _find_labels(raw, wanted.attribute if label_source else None)
        attributes = raw.graph_attributes if of_graphs else raw.attributes
        names = _feature_attributes(raw, listed, given, None if of_graphs else name)
        sources = None
        if given or as_boolean:
            sources = _boolean_origins(raw, names, given, is_listed=listed is not None)
            names = list(map(str, sources.values()))
        features = {k: boolean.boolean_feature(raw, each) for k, each in (sources or {}).items()}
        graph = Graph(raw.names, features, edges)
        labels = boolean.meanings(boolean.column_in(name, attributes))
        masks = _masks(raw, attributes, reading.split)
        data = DataSet(
            graph=graph,
            parts=np.zeros(len(raw.names), np.int64) if raw.parts is None else raw.parts,
            colours=_colours(raw, names) if sources is None else feature_colours(graph),
            feature_names=tuple(names),
            of_graphs=of_graphs,
            label_name=name,
            labels=labels,
            counted=_in_masks(masks, len(labels)),
            masks=masks,
            describe=partial(_title, raw, source) if of_graphs else raw.describe,
        )
        data = _as_classes(_without_unlabelled(data, reading.unlabelled), wanted)
    notes = (*_what_was_read(data, raw), *raw.notes, *changes)
    return replace(data, graph=replace(graph, parts=data.parts, notes=notes))


def _read_graphs(source: Any, reading: Reading) -> RawGraph:
    is_one = isinstance(source, str | os.PathLike) or hasattr(source, "is_directed")
    if is_one or not (isinstance(source, Iterable) or hasattr(source, "__getitem__")):
        return read_raw(source, reading)
    graphs, titles = [], []
    for number, graph in enumerate(source):
        titles.append(str(graph) if isinstance(graph, str | os.PathLike) else f"graph {number}")
        with about(titles[-1]):
            graphs.append(read_raw(graph, reading))
    return side_by_side(graphs, titles)


def _title(raw: RawGraph, source: Any, graph: int) -> str:
    """Files count their graphs from 1, and Python does from 0."""
    first = isinstance(source, str | os.PathLike)
    return raw.titles[graph] if raw.titles else f"graph {graph + first}"


def _as_pair(raw: RawGraph) -> RawGraph:
    if (count := 1 if raw.parts is None else len(np.unique(raw.parts))) != 2:
        raise InputError(f"a pair is two graphs, not {count:,}: give two files, or one with both")
    naming = (*raw.naming, "label") if _could_be_names(raw, "label", graphs=2) else raw.naming
    return replace(raw, graph_attributes={NO_LABELS: [0, 1]}, naming=naming)


def _what_was_read(data: DataSet, raw: RawGraph) -> list[str]:
    items, counted = "graphs" if data.of_graphs else "nodes", int(data.counted.sum())
    notes = [] if data.label_name == NO_LABELS else [f"labels: {data.label_name}, of the {items}"]
    notes.append(f"features of the nodes: {', '.join(data.feature_names) or 'none'}")
    if counted < len(data.labels) or data.masks:
        masks = f", by {', '.join(data.masks)}" if data.masks else ""
        notes.append(f"{counted:,} of the {len(data.labels):,} {items} count{masks}")
    if isinstance(data.labels[int(data.counted.argmax())], tuple):
        notes.append("a label has several columns, and is right only if they all are")
    if raw.misfits:
        notes.append(f"not read, for want of a row for each node: {', '.join(raw.misfits)}")
    return notes


def _find_labels(raw: RawGraph, given: str | None) -> tuple[str, bool]:
    """The attribute's name, and whether it is the graphs' rather than the nodes'."""
    owners = [(True, raw.graph_attributes), (False, raw.attributes)]
    if raw.parts is None or not raw.parts.any():  # The `label` of a lone graph is its title.
        owners.reverse()
    for of_graphs, attributes in owners:
        for name in _LABELS if given is None else (given,):
            is_passed_over = given is None and not of_graphs and _could_be_names(raw, name)
            if boolean.attribute_in(name, attributes) and not is_passed_over:
                if given is None and len(attributes[name]) == 1 < len(raw.names):
                    continue
                return name, of_graphs
    known = ", ".join(dict.fromkeys([*raw.graph_attributes, *raw.attributes])) or "none"
    sought = given or "y or another that plainly holds classes"
    raise InputError(
        f"no graph or node has the attribute {sought:.60}: name the labels with --labels (in"
        f" Python, labels=). The attributes are: {known:.300}"
    )


def _could_be_names(raw: RawGraph, attribute: str, graphs: int = 1) -> bool:
    """Editors keep a node's name as its `label`. Most names are text that occurs once a graph."""
    if attribute != "label" or attribute not in raw.attributes:
        return False
    counts = Counter(value for value in raw.attributes[attribute] if isinstance(value, str))
    rare = sum(count for count in counts.values() if count <= graphs)
    return attribute in raw.naming or 2 * rare > len(raw.names)


def _masks(raw: RawGraph, attributes: Mapping[str, Column], split: int | None) -> dict[str, Mask]:
    for name in raw.misfits:
        if is_mask(name) or re.fullmatch("(train|test)_(idx|index|indices)", name):
            raise InputError(
                f"{name:.60} has another length than the nodes; give a mask, such as train_mask,"
                " that is true or false at each node"
            )
    masks = {}
    for name in filter(is_mask, attributes):
        rows = [row if isinstance(row, tuple) else (row,) for row in discrete(attributes[name])]
        meant = {row: [meaning(str(value or 0)) for value in row] for row in set(rows)}
        if any(not set(row) <= {0, 1} for row in meant.values()) or len(set(map(len, meant))) > 1:
            raise InputError(f"{name:.60} is taken for a mask, so it must hold true or false")
        purpose = heading(name).rpartition("mask")[0]
        masks[f"{purpose}_mask".lstrip("_")] = np.array([meant[row] for row in rows], bool)
    if split is None:
        return masks
    splits = min((mask.shape[1] for mask in masks.values() if mask.shape[1] > 1), default=0)
    if not isinstance(split, int) or not 0 <= split < splits:
        raise InputError(f"--split counts the columns of the masks from 0; they have {splits or 1}")
    return {name: mask[:, [split]] if mask.shape[1] > 1 else mask for name, mask in masks.items()}


def _in_masks(masks: Mapping[str, Mask], items: int) -> Mask:
    """The items in `mask`, or else those in any mask, or else all."""
    if not masks:
        return np.ones(items, bool)
    chosen = [masks["mask"]] if "mask" in masks else list(masks.values())
    return np.asarray(np.hstack(chosen).any(axis=1))


def _without_unlabelled(data: DataSet, unlabelled: object) -> DataSet:
    """A placeholder could be a class, so a mask or the user must tell them apart."""
    counted, name = data.counted, f"{data.label_name:.60}"
    option = "--unlabelled {} (in Python, unlabelled=)"
    if unlabelled is not None:
        absent = (None, None if unlabelled == "none" else meaning(str(unlabelled)))
        counted = counted & np.array([label not in absent for label in data.labels])
    data = replace(data, counted=counted)
    present = data.classes()
    if not present:
        raise InputError("no label counts: the masks are empty, or all within them is unlabelled")
    if None in present:
        item = next(at for at, label in enumerate(data.labels) if label is None and counted[at])
        raise InputError(
            f"{data.describe(item)} has no value of {name}, or NaN. To leave out all such, give a"
            f" mask, or {option.format('none')}"
        )
    is_on_a_scale = present.keys() <= {-1, 1} or -2 in present
    for label in _PLACEHOLDERS if unlabelled is None else ():
        if label in present and not (label == -1 and is_on_a_scale):
            raise InputError(
                f"{label!r} in {name} could be a class or stand for no label. Say"
                f" {option.format(repr(label))}, or --unlabelled none if it is a class"
            )
    return data


def _as_classes(data: DataSet, wanted: Origin) -> DataSet:
    """With a VALUE the labels are whether they have it. Without, they must be classes."""
    present = data.classes()
    if wanted.value is not None:
        ones = boolean.matching(present, wanted.value, data.label_name)
        return replace(data, labels=[label in ones for label in data.labels])
    if wanted.file is not None:
        boolean.require_one_spelling(present)
    for label in present:
        for value in label if isinstance(label, tuple) else (label,):
            if isinstance(value, float | Decimal) and not float(value).is_integer():
                raise InputError(
                    f"{data.label_name:.60} holds real numbers, such as {value}, and accuracy is"
                    " about classes. Turn them into classes, or name others with --labels"
                )
    return data


def _listed(features: Mapping[str, str] | Sequence[str] | None) -> list[str] | None:
    if features is None or isinstance(features, Mapping):
        return None
    return [features] if isinstance(features, str) else list(map(str, features))


def _feature_attributes(
    raw: RawGraph, listed: list[str] | None, given: Mapping[int, Origin], label: str | None
) -> list[str]:
    """Those that the user lists, or else all but the labels, the masks and the nodes' names."""
    for name in filter(is_mask, listed or [origin.attribute for origin in given.values()]):
        raise InputError(f"{name:.60} is a mask, and no feature; rename it if it is one")
    for name in listed or ():
        if boolean.attribute_in(name, raw.attributes) is None:
            known = ", ".join(raw.attributes) or "none"
            raise InputError(f"no node has the attribute {name:.60}; they have: {known:.300}")
    if listed is not None:
        return listed
    left_out = (boolean.attribute_in(label or "", raw.attributes), *raw.naming)
    return [name for name in raw.attributes if name not in left_out and not is_mask(name)]


def _boolean_origins(
    raw: RawGraph, attributes: list[str], given: Mapping[int, Origin], is_listed: bool
) -> dict[int, Origin]:
    """Listed attributes become P, P2, ... in turn. Failing a list or such names, `x` does."""
    named = {index for name, index in boolean.named_features(raw).items() if name in attributes}
    if not is_listed and (named or given):
        sources = boolean.usual_origins(raw, named | given.keys(), given)
    else:
        texts = [
            text
            for name in attributes
            if is_listed or name == "x"
            for text in (boolean.boolean_columns(raw, name) if name in raw.attributes else [name])
        ]
        sources = {k: Origin(feature_name(k), text) for k, text in enumerate(texts, 1)}
    limits.within(max(sources, default=0), limits.FEATURES, "features")
    return sources


def _colours(raw: RawGraph, features: Sequence[str]) -> Integers:
    columns = [discrete(boolean.column_in(name, raw.attributes)) for name in features]
    for name, column in zip(features, columns, strict=True):
        if None in column:
            raise InputError(
                f"{raw.describe(column.index(None))} has no value of {name:.60}, or NaN;"
                " list the attributes that a network reads with --features (in Python, features=)"
            )
    if not features:
        return np.zeros(len(raw.names), np.int64)
    return numbered(zip(*columns, strict=True))
