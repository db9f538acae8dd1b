"""What training needs of labelled graphs, from `certify dataset` or from the user's own."""

import os
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq
from scipy import sparse

from certify.algebra.numbers import abridged
from certify.algebra.results import Enclosure
from certify.datasets.read import Example, read_manifest, read_split
from certify.datasets.sample import values_on
from certify.evaluate.values import eval as evaluate
from certify.families.family import Family, admissible
from certify.graphs.labelled import DataSet, read_data_set
from certify.graphs.raw import AS_IT_IS, Reading
from certify.graphs.refinement import Refinement
from certify.graphs.simple import Integers, Mask, feature_name
from certify.language.expression import Expression
from certify.support import limits
from certify.support.errors import InputError
from certify.support.files import StrPath
from certify.training.batch import Quotients
from certify.training.fit import MULTIPLES

MOST_ITEMS = 1_000

Value = fmpq | Fraction | Enclosure

_LARGEST_N = 10_000
_GROWING = 16
_KINDS = {"train": "graphs", "test": "graphs", "hard": "graphs next to the wall"}


class Accuracy(NamedTuple):
    """Counted in exact arithmetic."""

    right: int
    total: int
    majority: int
    """How many the more common label would get right."""
    what: str

    @property
    def share(self) -> Fraction:
        return Fraction(self.right, self.total)

    def __str__(self) -> str:
        return f"{self.right:,} of {self.total:,} right"


class Items(NamedTuple):
    """Some labelled graphs or nodes."""

    what: str
    labels: Sequence[bool]
    values: Callable[[Expression], Sequence[Value]]

    def agreement(self, network: Expression) -> list[bool]:
        return list(map(_agrees, self.values(network), self.labels))

    def accuracy(self, network: Expression) -> Accuracy:
        right = sum(self.agreement(network))
        accepted, total = sum(self.labels), len(self.labels)
        return Accuracy(right, total, max(accepted, total - accepted), self.what)


def _agrees(value: Value, label: bool) -> bool:
    """An enclosure that leaves the verdict open counts as an error."""
    low, high = (value.low, value.high) if isinstance(value, Enclosure) else (value, value)
    return bool(low > 0 if label else high <= 0)


class Data(NamedTuple):
    features: Sequence[str]
    quotients: Callable[[int], Quotients]
    """The training items, for a network of that depth."""
    splits: dict[str, Items]
    """`train`, and those that are held out. None is empty."""
    notes: tuple[str, ...]


def sample(items: Integers, seed: int) -> tuple[Integers, tuple[str, ...]]:
    """The items to fit, with a note if they are not all."""
    if len(items) <= MOST_ITEMS:
        return items, ()
    chosen = np.random.default_rng(seed).choice(items, MOST_ITEMS, replace=False)
    return chosen, (f"a random {MOST_ITEMS:,} of the {len(items):,} training labels are fitted",)


def family_data(folder: StrPath, seed: int) -> Data:
    splits = {name: read_split(folder, name) for name in _KINDS}
    family, examples = splits["train"]
    if not examples:
        raise InputError(f"the data set in {folder} has no training graph")
    largest = max(int(example.instance.n) for example in examples)
    limits.within(largest, _LARGEST_N, "for N in training, which is in floating point")
    chosen, notes = sample(np.arange(len(examples)), seed)
    fitted = quotients_of(family, [examples[number] for number in chosen])
    return Data(
        features=[feature_name(index + 1) for index in range(len(family.features))],
        quotients=lambda depth: fitted,
        splits={name: items_of(*split, _KINDS[name]) for name, split in splits.items() if split[1]},
        notes=notes,
    )


def quotients_of(family: Family, examples: list[Example]) -> Quotients:
    """With a few of the graphs again, at the same θ and multiples of N."""
    graphs = [example.instance for example in examples]
    grown = [admissible(g.theta, k * g.n) for g in graphs[:_GROWING] for k in MULTIPLES]
    blocks = [np.array(family.neighbours(graph), float) for graph in [*graphs, *grown]]
    counts = sparse.csr_array(sparse.block_diag(blocks))
    counts.eliminate_zeros()
    judged = np.arange(len(blocks)) * len(family.classes) + family.judged
    return Quotients(
        features=np.tile(np.array(family.features, float).T, (len(blocks), 1)),
        counts=counts,
        items=judged[: len(graphs)],
        labels=np.array([1.0 if e.labels[family.judged] else -1.0 for e in examples]),
        growing=judged[len(graphs) :].reshape(-1, len(MULTIPLES)),
    )


def items_of(family: Family, examples: list[Example], kind: str) -> Items:
    graphs = [example.instance for example in examples]
    sizes = [graph.n for graph in graphs]
    return Items(
        f"{kind}, N from {abridged(min(sizes))} to {abridged(max(sizes))}",
        [bool(example.labels[family.judged]) for example in examples],
        partial(values_on, family=family, graphs=graphs),
    )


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
