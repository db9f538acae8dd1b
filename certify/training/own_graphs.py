"""A user's graphs, with Boolean features and a Boolean label on each node or on each graph."""

from collections.abc import Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from certify.evaluate.values import eval as evaluate
from certify.graphs.features import (
    Origin,
    choose_features,
    meaning,
    origin_of,
    origins,
    require_distinct,
)
from certify.graphs.labelled import discrete, find_labels, read_graphs
from certify.graphs.labels import as_column, read_labels, with_labelled_nodes
from certify.graphs.raw import RawGraph
from certify.graphs.read import naming
from certify.graphs.refinement import Refinement, feature_colours
from certify.graphs.simple import Graph, Integers, feature_name
from certify.graphs.simplify import simple_edges
from certify.language.expression import Expression
from certify.support import limits
from certify.support.errors import InputError, about
from certify.training.batch import Quotients
from certify.training.data import Data, Items, Value, sample
from certify.training.network import Mask


class Reading(NamedTuple):
    """The options of `train` that say how to read graphs."""

    labels: str | None
    features: Mapping[str, str] | None
    simplify: bool

    def files(self) -> list[str]:
        """The label files that they name."""
        texts = [self.labels or "", *(self.features or {}).values()]
        return [file for text in texts if (file := origin_of(str(text)).file)]


class Labelled(NamedTuple):
    graph: Graph
    parts: Integers
    of_graphs: bool
    labels: Mask
    judged: Mask
    """The items whose labels count."""
    for_training: Mask | None


def own_data(source: Any, test: Any, reading: Reading, seed: int) -> Data:
    if test is not None and reading.files():
        raise InputError("a label file describes one graph, so it does not go with --test")
    labelled = _read(source, reading)
    if test is None:
        training, how = _training_items(labelled)
        larger = _items(labelled, labelled.judged & ~training, how)
    else:
        training = _marked_for_training(labelled)
        other = _read(test, reading)
        same_features = other.graph.features.keys() == labelled.graph.features.keys()
        if not same_features or other.of_graphs != labelled.of_graphs:
            raise InputError("the test graphs need the same features and the same kind of labels")
        larger = _items(other, other.judged, "of the test data")
    if len(set(labelled.labels[training].tolist())) < 2:
        raise InputError("the training labels are all the same, so there is nothing to learn")
    chosen, notes = sample(np.flatnonzero(training), seed)
    splits = {"train": _items(labelled, training, "for training"), "test": larger}
    return Data(
        features=list(map(feature_name, labelled.graph.features)),
        quotients=partial(_quotients, labelled, chosen),
        splits={name: items for name, items in splits.items() if items.labels},
        notes=(*labelled.graph.notes, *notes),
    )


def _read(source: Any, reading: Reading) -> Labelled:
    given = origins(reading.features or {})
    wanted = origin_of(reading.labels) if reading.labels else Origin()
    with naming(source):
        raw = read_graphs(source)
        if wanted.file is None:
            name, of_graphs = find_labels(raw, wanted.attribute)
        else:
            name, of_graphs = f"@{wanted.file}", False
            with about(wanted.file):
                listed = read_labels(wanted.file, raw, wanted.attribute, "label")
                raw = with_labelled_nodes(raw, listed)
        readable = [each for each in raw.attributes if of_graphs or each != name]
        raw, features = choose_features(raw, _needed(readable, given), given)
        edges, changes = simple_edges(raw, reading.simplify)
        if wanted.file is None:
            column = (raw.graph_attributes if of_graphs else raw.attributes)[name]
        else:
            column = as_column(listed, raw)
        values = discrete(name, column, "graph" if of_graphs else "node")
        judged = None if of_graphs else _mask(raw, "mask")
        judged = np.ones(len(values), bool) if judged is None else judged
        labels = np.zeros(len(values), bool)
        texts = [str(values[item]) for item in np.flatnonzero(judged)]
        labels[judged] = _booleans(name, texts, wanted.value)
        for_training = None if of_graphs else _mask(raw, "train_mask")
    read = ", ".join(map(feature_name, features)) or "none; --feature names them"
    notes = f"labels: {name}, of the {'graphs' if of_graphs else 'nodes'}", f"features: {read}"
    parts = np.zeros(len(raw.names), np.int64) if raw.parts is None else raw.parts
    graph = Graph(
        range(len(parts)), features, edges, parts=parts, notes=(*notes, *raw.notes, *changes)
    )
    return Labelled(graph, parts, of_graphs, labels, judged, for_training)


def _needed(attributes: list[str], given: Mapping[int, Origin]) -> set[int]:
    """The features that are given, and those that the nodes have under their usual names."""
    named = {k for k in range(1, limits.FEATURES + 1) if {f"P{k}", feature_name(k)} & {*attributes}}
    return named | given.keys() or ({1} if "x" in attributes else set())


def _mask(raw: RawGraph, name: str) -> Mask | None:
    if name not in raw.attributes:
        return None
    meant = [meaning(str(value)) for value in discrete(name, raw.attributes[name], "node")]
    if not set(meant) <= {0, 1}:
        raise InputError(f"{name} must be true or false at each node")
    return np.array([each == 1 for each in meant])


def _booleans(name: str, texts: list[str], positive: str | None) -> list[bool]:
    meant = list(map(meaning, texts))
    seen = ", ".join(dict.fromkeys(texts))
    if positive is None and not (set(meant) <= {0, 1} or set(meant) <= {-1, 1}):
        raise InputError(
            f"{name:.60} is not Boolean: its values are {seen:.200}. Say which one to accept, with"
            " --labels NAME=VALUE (in Python, labels=)"
        )
    accepted = 1 if positive is None else meaning(positive)
    if positive is not None and accepted not in meant:
        raise InputError(f"no {name:.60} is {positive!r:.60}; the values are {seen:.200}")
    require_distinct(accepted, meant)
    return [each == accepted for each in meant]


def _marked_for_training(labelled: Labelled) -> Mask:
    marked = labelled.for_training
    return labelled.judged if marked is None else labelled.judged & marked


def _training_items(labelled: Labelled) -> tuple[Mask, str]:
    """With no test data, the largest fifth is held out. The text says what the others are."""
    if labelled.for_training is not None:
        return _marked_for_training(labelled), "outside train_mask"
    sizes = np.bincount(labelled.parts)
    if len(sizes) == 1 and not labelled.of_graphs:
        degrees = np.bincount(labelled.graph.edges.ravel(), minlength=len(labelled.parts))
        training = labelled.judged.copy()
        training[labelled.judged] = _all_but_the_largest(degrees[labelled.judged])
        return training, "of greatest degree, held out"
    smaller = _all_but_the_largest(sizes)
    if labelled.of_graphs:
        return smaller, "with the most nodes, held out"
    return labelled.judged & smaller[labelled.parts], "of the largest graphs, held out"


def _all_but_the_largest(sizes: Integers) -> Mask:
    kept = np.ones(len(sizes), bool)
    kept[np.argsort(sizes, kind="stable")[-max(len(sizes) // 5, 1) :]] = False
    return kept


def _items(labelled: Labelled, chosen: Mask, how: str) -> Items:
    nodes = np.flatnonzero(chosen)
    if labelled.of_graphs:  # All nodes of a graph have its value.
        nodes = np.unique(labelled.parts, return_index=True)[1][nodes]

    def values(network: Expression) -> list[Value]:
        found = evaluate(network, graph=labelled.graph)
        return [found[node] for node in nodes.tolist()]

    what = f"{'graphs' if labelled.of_graphs else 'nodes'} {how}"
    return Items(what, labelled.labels[chosen].tolist(), values)


def _quotients(labelled: Labelled, chosen: Integers, depth: int) -> Quotients:
    """The classes are the colours after as many rounds as the network sums over neighbours."""
    graph, of_graphs = labelled.graph, labelled.of_graphs
    refinement = Refinement(graph, feature_colours(graph))
    refinement.run(max(depth - of_graphs, 1))
    colours, last = refinement.colours, refinement.rounds[-1]
    examples = np.unique(colours, return_index=True)[1]
    # Neighbours are counted by their colours of the round before, and no layer needs more of them.
    first_child = np.unique(last.parents, return_index=True)[1]
    size = len(examples)
    counts = sparse.csr_array(
        (last.counts.astype(float), first_child[last.neighbours], last.starts), shape=(size, size)
    )
    features = np.zeros((size, len(graph.features)))
    for column, values in enumerate(graph.features.values()):
        features[:, column] = values[examples]
    if of_graphs:
        members = sparse.csr_array((np.ones(len(colours)), (labelled.parts, colours)))
        counts = sparse.csr_array(sparse.vstack([counts, members]))
        features = np.pad(features, ((0, members.shape[0]), (0, 0)))
    items = size + chosen if of_graphs else colours[chosen]
    labels = np.where(labelled.labels[chosen], 1.0, -1.0)
    return Quotients(features, counts, items, labels, np.zeros((0, 3), np.int64), of_graphs)
