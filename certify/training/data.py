"""What training needs of labelled graphs, and how a data set of `certify dataset` gives it."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

import numpy as np
from flint import fmpq
from scipy import sparse

from certify.algebra.numbers import abridged
from certify.algebra.results import Enclosure
from certify.datasets.read import Example, read_split
from certify.datasets.sample import values_or_enclosures
from certify.families.family import Family
from certify.graphs.simple import Integers, feature_name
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
    grown = [[k * count for count in graph] for graph in graphs[:_GROWING] for k in MULTIPLES]
    blocks = [np.array(family.neighbours(scale), float) for scale in [*graphs, *grown]]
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
        partial(values_or_enclosures, family, graphs),
    )
