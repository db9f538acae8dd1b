"""How much of a certificate is shown. Whatever is left out is counted."""

from typing import NamedTuple

_ALL = 10**12


class Detail(NamedTuple):
    digits: int = _ALL
    terms: int = _ALL
    """Of one sum."""
    rows: int = _ALL
    """Of one list, such as the cells or the cases of one class."""
    members: int = _ALL
    """Of 𝒫, where it is listed as a whole."""
    units: int = _ALL
    steps: int = _ALL
    weights: int = _ALL
    """The most rows or columns of a layer's matrices that are still written out."""


FULL = Detail()
CHOSEN = Detail(weights=16)
SMALL = Detail(digits=40, terms=16, rows=128, members=128, units=16, steps=100, weights=4)
SUMMARY = Detail(digits=24, terms=6, rows=4, members=8, units=8, steps=12, weights=2)


class Selection(NamedTuple):
    """What a reader asked to see: `detail` is for the steps, and `overview` for the rest."""

    overview: Detail
    detail: Detail
    step: int | None = None
    cell: int | None = None
    folds: bool = False
    """Whether the format can fold a list away, so that it costs the reader nothing."""
