"""Graphs of any shape, with Boolean features and a Boolean label on each node or on each graph."""

import os
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse

from certify.datasets.read import read_manifest
from certify.evaluate.values import eval as evaluate
from certify.graphs.labelled import DataSet, read_data_set
from certify.graphs.raw import AS_IT_IS, Reading
from certify.graphs.refinement import Refinement
from certify.graphs.simple import Integers, Mask, feature_name
from certify.language.expression import Expression
from certify.support.errors import InputError
from certify.support.files import StrPath
from certify.training.batch import Quotients
from certify.training.data import Data, Items, Value, family_data, sample

_HELD_OUT = ("test_mask", "val_mask", "valid_mask", "validation_mask")


def own_data(source: Any, test: Any, reading: Reading, seed: int) -> Data:
    data = _read(source, reading)
    training, held_out, how = _split(data)
    if test is not None:
        if data.label_name.startswith("@") or any("=@" in name for name in data.feature_names):
            raise InputError("a label file describes one graph, so it does not go with --test")
        other = _read(test, reading)
        if other.feature_names != data.feature_names or other.of_graphs != data.of_graphs:
            raise InputError("the test graphs need the same features and the same kind of labels")
        tested = _mask(other, "test_mask")
        larger = _items(other, other.counted if tested is None else tested, "of the test data")
    elif held_out.any():
        larger = _items(data, held_out, how)
    else:
        held_out, how = _densest(data, training)
        training, larger = training & ~held_out, _items(data, held_out, how)
    splits = {"train": _items(data, training, "for training"), "test": larger}
    if len(set(splits["train"].labels)) < 2:
        raise InputError("the training labels are all the same, so there is nothing to learn")
    chosen, notes = sample(np.flatnonzero(training), seed)
    if not data.feature_names:
        notes += ("the network reads no feature; --feature or --features names them",)
    return Data(
        features=list(map(feature_name, data.graph.features)),
        quotients=partial(_quotients, data, chosen),
        splits={name: items for name, items in splits.items() if items.labels},
        notes=(*data.graph.notes, *notes),
    )


def folder_data(folder: StrPath, seed: int) -> Data:
    """A data set of `certify dataset`. Training sees the graphs and their labels, and no target."""
    manifest = read_manifest(folder)
    small = {name: _read(os.path.join(folder, f"{name}.npz"), AS_IT_IS) for name in manifest.small}
    splits = {str(k): _items(d, d.counted, "next to the threshold") for k, d in small.items()}
    if (data := small.get("small_train")) is None:
        return family_data(folder, seed)
    chosen, notes = sample(np.flatnonzero(data.counted), seed)
    quotients = partial(_quotients, data, chosen)
    if not manifest.splits:
        return Data(list(map(feature_name, data.graph.features)), quotients, splits, notes)
    family = family_data(folder, seed)
    return Data(
        family.features,
        lambda depth: family.quotients(depth).beside(quotients(depth)),
        family.splits | splits,
        (*family.notes, *notes),
    )


def _read(source: Any, reading: Reading) -> DataSet:
    data = read_data_set(source, reading, as_boolean=True)
    present = data.classes()
    if not (present.keys() <= {0, 1} or present.keys() <= {-1, 1}):
        raise InputError(
            f"{data.label_name:.60} is not Boolean: its values are"
            f" {', '.join(map(str, present)):.200}. Say which one to accept, with"
            " --labels NAME=VALUE (in Python, labels=)"
        )
    return data


def _mask(data: DataSet, name: str) -> Mask | None:
    """Its items that count."""
    if name not in data.masks:
        return None
    if (splits := data.masks[name].shape[1]) > 1:
        raise InputError(
            f"{name} has the shape {data.masks[name].shape}, which is {splits} splits; choose one,"
            " as in --split 0 (in Python, split=0)"
        )
    return data.masks[name][:, 0] & data.counted


def _split(data: DataSet) -> tuple[Mask, Mask, str]:
    """What the masks mark for training and for testing, with words for the latter."""
    training, testing = _mask(data, "train_mask"), _mask(data, "test_mask")
    if training is None:
        training = data.counted
        for name in _HELD_OUT:
            if (marked := _mask(data, name)) is not None:
                training = training & ~marked
    if testing is None:
        return training, data.counted & ~training, "that the masks keep from training"
    if (both := training & testing).any():
        raise InputError(f"{data.describe(int(both.argmax()))} is in train_mask and in test_mask")
    return training, testing, "in test_mask"


def _densest(data: DataSet, among: Mask) -> tuple[Mask, str]:
    """The fifth to hold out. It is greater degrees that show a network which saturates.

    Only for a sum over all nodes does their number matter too.
    """
    sizes = data.graph.degrees()
    if data.of_graphs:
        sizes = np.bincount(data.parts, sizes + 1).astype(np.int64)
    candidates, top = np.flatnonzero(among), np.zeros_like(among)
    by_size = candidates[np.argsort(sizes[candidates], kind="stable")]
    top[by_size[-max(len(candidates) // 5, 1) :]] = True
    how = "with the most nodes and edges" if data.of_graphs else "of greatest degree"
    return top, f"{how}, held out"


def _accepted(data: DataSet, items: Integers) -> list[bool]:
    return [data.labels[item] == 1 for item in items.tolist()]


def _items(data: DataSet, chosen: Mask, how: str) -> Items:
    items = nodes = np.flatnonzero(chosen)
    if data.of_graphs:  # All nodes of a graph have its value.
        nodes = np.unique(data.parts, return_index=True)[1][items]

    def values(network: Expression) -> list[Value]:
        found = evaluate(network, graph=data.graph)
        return [found[data.graph.names[node]] for node in nodes.tolist()]

    return Items(f"{'graphs' if data.of_graphs else 'nodes'} {how}", _accepted(data, items), values)


def _quotients(data: DataSet, chosen: Integers, depth: int) -> Quotients:
    """The classes are the colours after as many rounds as the network sums over neighbours."""
    graph, of_graphs = data.graph, data.of_graphs
    refinement = Refinement(graph, data.colours)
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
        members = sparse.csr_array((np.ones(len(colours)), (data.parts, colours)))
        counts = sparse.csr_array(sparse.vstack([counts, members]))
        features = np.pad(features, ((0, members.shape[0]), (0, 0)))
    items = size + chosen if of_graphs else colours[chosen]
    labels = np.where(_accepted(data, chosen), 1.0, -1.0)
    return Quotients(features, counts, items, labels, np.zeros((0, 3), np.int64), of_graphs)
