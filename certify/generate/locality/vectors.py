"""Class-vectors that differ from cell to cell, while the cells are still being split.

First come such values of any type, then the vectors with their text and Definition 6.2.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, count
from typing import Any, Generic, NamedTuple, TypeVar

from certify.algebra.numbers import check_size
from certify.algebra.polynomials import Poly
from certify.families import paper
from certify.generate.entries import Entries
from certify.support import limits

T = TypeVar("T")


class Labels:
    """A label for each cell that there was; a later cell inherits from its origin."""

    def __init__(self, labels: list[int], origin: list[int]) -> None:
        self._labels, self._origin = labels, origin
        self.size = len(set(labels))

    def current(self) -> list[int]:
        """The label of each cell that there is now."""
        labels = self._labels
        # The map reads the list as it grows, so an origin that is itself new is there in time.
        labels.extend(map(labels.__getitem__, self._origin[len(labels) :]))
        return labels

    def derived(self, labels: list[int]) -> "Labels":
        return Labels(labels, self._origin)


class Cases(Generic[T]):
    """A value for each label; without labels, the value of label 0 holds on every cell."""

    __slots__ = ("labels", "values")

    def __init__(self, values: dict[int, T], labels: Labels | None = None) -> None:
        self.values, self.labels = values, labels

    def merged(self, names: Sequence[Hashable]) -> "Cases[T]":
        """With one case for each distinct name, given the names of the values in order."""
        first: dict[Hashable, int] = {}
        named = zip(self.values, names, strict=True)
        new = {label: first.setdefault(name, label) for label, name in named}
        if self.labels is None or 1 < len(first) == len(new):
            return self
        if len(first) == 1:
            return everywhere(next(iter(self.values.values())))
        labels = self.labels.derived(list(map(new.__getitem__, self.labels.current())))
        return Cases({label: self.values[label] for label in first.values()}, labels)


def everywhere(value: T) -> Cases[T]:
    return Cases({0: value})


@lru_cache(maxsize=32)
def _overlay(layers: tuple[Labels, ...]) -> tuple[Labels, dict[int, tuple[int, ...]]]:
    """Labels that tell apart all that the layers do, and the layers' labels under each."""
    first: dict[tuple[int, ...], int] = {}
    stacked = zip(*[layer.current() for layer in layers], strict=True)
    labels = list(map(first.setdefault, stacked, count()))
    for place, layer in enumerate(layers):
        if layer.size == len(first):
            return layer, {under[place]: under for under in first}
    return layers[0].derived(labels), {label: under for under, label in first.items()}


def across(rule: Callable[..., T], *operands: Cases[Any]) -> Cases[T]:
    """The rule applied once to each combination of the operands' values that some cell has."""
    layers = tuple(dict.fromkeys([x.labels for x in operands if x.labels]))
    if not layers:
        return everywhere(rule(*[x.values[0] for x in operands]))
    if len(layers) == 1:
        varying = next(x for x in operands if x.labels)
        values = {
            label: rule(*[x.values[label if x.labels else 0] for x in operands])
            for label in varying.values
        }
        return Cases(values, varying.labels)
    labels, combinations = _overlay(layers)
    place = {layer: i for i, layer in enumerate(layers)}
    columns = [
        [x.values[under[place[x.labels]]] for under in combinations.values()]
        if x.labels
        else [x.values[0]] * len(combinations)
        for x in operands
    ]
    return Cases(dict(zip(combinations, map(rule, *columns), strict=True)), labels)


Vector = list[Cases[Entries]]
"""Three parts, each with only the splits that it depends on: O, W1± and W2±.

On O the entries are the units. On a track they are each unit's W+ and then its W−.
"""
CLASSES_IN_PART = (1, 2, 2)

Texts = Cases[tuple[str, ...]]


class Written(NamedTuple):
    """A vector with no two cases alike, and the text of each part."""

    vector: Vector
    texts: list[Texts]

    @property
    def characters(self) -> int:
        return sum(len("".join(case)) for part in self.texts for case in part.values.values())


class Violation(NamedTuple):
    """Something in a vector that Definition 6.2 does not allow."""

    what: str
    value: Poly


def pair_sums(track: Entries) -> Entries:
    """w_i of Definition 6.2, for each unit."""
    return list(map(Poly.__add__, track[::2], track[1::2]))


def distinct(part: Cases[Entries]) -> dict[int, Poly]:
    """The entries by their `id`. Polynomials do not hash, and a layer's many are a few objects."""
    entries = list(chain.from_iterable(part.values.values()))
    return dict(zip(map(id, entries), entries, strict=True))


def violations(vector: Vector) -> Iterator[Violation]:
    for track, part in enumerate(vector):
        for entries in part.values.values():
            for what, value in paper.track_violations(track, entries):
                yield Violation(what, value)


def written(vector: Vector) -> Written:
    """The text shows which cases are equal, and merging those keeps later steps small."""
    merged_parts, merged_texts = [], []
    for part in vector:
        text_of = {key: _text(q) for key, q in distinct(part).items()}
        texts = {
            label: tuple(map(text_of.__getitem__, map(id, entries)))
            for label, entries in part.values.items()
        }
        merged = part.merged(list(texts.values()))
        if merged.labels is None:
            texts = {0: next(iter(texts.values()))}
        merged_parts.append(merged)
        merged_texts.append(Cases({label: texts[label] for label in merged.values}, merged.labels))
    return Written(merged_parts, merged_texts)


def _text(q: Poly) -> str:
    """Only a text with a power, or with a long word, can be past a limit."""
    text = str(q)
    if "^" in text:
        limits.within(int(q.degrees()[0]), limits.DEGREE, "for the degree in N")
    if len(text) > limits.DIGITS and max(map(len, text.split(" "))) > limits.DIGITS:
        check_size(q.coeffs())
    return text
