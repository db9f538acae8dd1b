"""Class-vectors that differ from cell to cell, their text, and Definition 6.2."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from certify.algebra.numbers import check_size
from certify.algebra.polynomials import Poly
from certify.families import paper
from certify.generate.entries import Entries
from certify.generate.locality.cases import Cases
from certify.support import limits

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
