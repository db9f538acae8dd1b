"""Class-vectors that differ from cell to cell, while the cells are still being split.

First come such values of any type, then the vectors with their text and Definition 6.2.
"""

from collections.abc import Callable
from functools import lru_cache, partial
from itertools import chain, count, starmap
from typing import Any, Generic, NamedTuple, TypeVar

from msgspec import Struct

from certify.algebra.numbers import check_size
from certify.algebra.polynomials import Poly
from certify.families import paper
from certify.generate.entries import Entries
from certify.support import limits

T = TypeVar("T")
_LONGEST_SHOWN = 200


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


class Cases(Struct, Generic[T], eq=False):
    """A value for each label; without labels, the value of label 0 holds on every cell."""

    values: dict[int, T]
    labels: Labels | None = None

    @property
    def example(self) -> T:
        return next(iter(self.values.values()))

    def merged(self) -> "Cases[T]":
        """With one case for each distinct value."""
        first: dict[T, int] = {}
        new = {label: first.setdefault(value, label) for label, value in self.values.items()}
        if self.labels is None or 1 < len(first) == len(new):
            return self
        if len(first) == 1:
            return everywhere(self.example)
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


def pair_sums(track: Entries) -> Entries:
    """w_i of Definition 6.2, for each unit."""
    return list(map(Poly.__add__, track[::2], track[1::2]))


def distinct(part: Cases[Entries]) -> dict[int, Poly]:
    """The entries by their `id`. Polynomials do not hash, and a layer's many are a few objects."""
    entries = list(chain.from_iterable(part.values.values()))
    return dict(zip(map(id, entries), entries, strict=True))


def looked_up(table: dict[int, T], entries: Entries) -> tuple[T, ...]:
    """In a table with the keys of `distinct`."""
    return tuple(map(table.__getitem__, map(id, entries)))


def violation(vector: Vector) -> str | None:
    """In words, the first thing in it that Definition 6.2 does not allow."""
    cases = ((i, entries) for i, part in enumerate(vector) for entries in part.values.values())
    found = chain.from_iterable(starmap(paper.track_violations, cases))
    return next((f"its {what} is {shown(value)}" for what, value in found), None)


def shown(q: Poly) -> str:
    text = str(q)
    return text if len(text) < _LONGEST_SHOWN else f"{text[:_LONGEST_SHOWN]} ..."


def written(vector: Vector) -> Written:
    """The text shows which cases are equal, and merging those keeps later steps small."""
    result = Written([], [])
    for part in vector:
        text_of = {key: _text(q) for key, q in distinct(part).items()}
        texts = across(partial(looked_up, text_of), part).merged()
        result.texts.append(texts)
        kept = {label: part.values[label] for label in texts.values} if texts.labels else {}
        result.vector.append(Cases(kept, texts.labels) if kept else everywhere(part.example))
    return result


def _text(q: Poly) -> str:
    """Only a text with a power, or with a long word, can be past a limit."""
    text = str(q)
    if "^" in text:
        limits.within(int(q.degrees()[0]), limits.DEGREE, "for the degree in N")
    if len(text) > limits.DIGITS and max(map(len, text.split(" "))) > limits.DIGITS:
        check_size(q.coeffs())
    return text
