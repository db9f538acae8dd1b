"""What training needs of labelled graphs, wherever they come from."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from flint import fmpq

from certify.algebra.enclosures import Enclosure
from certify.graphs.simple import Integers
from certify.language.expression import Expression
from certify.training.batch import Quotients

MOST_ITEMS = 1_000

Value = fmpq | Fraction | Enclosure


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

    def accuracy(self, network: Expression) -> Accuracy:
        right = sum(map(_agrees, self.values(network), self.labels))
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
