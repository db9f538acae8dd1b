"""Vectors that a large certificate leaves to be derived, worked out where that is quick."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from flint import fmpq_mpoly

from certify.checking.view import Entry, LocalityClaim, Vector
from certify.language.expression import Aggregate, Layer, Step, Total, activation_of, cited, width
from certify.report.detail import FULL, Selection

_QUICK_DEGREE = 6
"""With a higher degree in N, even one cell's vectors can take many times as long as the check."""
_QUICK_PRODUCTS, _PRODUCTS_ON_ONE_CELL = 1_000_000, 4_000_000
"""Of a weight and a value: over all cells, and on one."""


def _greatest_degree(steps: Sequence[Step]) -> int:
    """A bound on the degree in N of any value, or of any activation's argument."""
    degrees: list[int] = []
    greatest = 0
    for step in steps:
        degree = max((degrees[i] for i in cited(step)), default=0)
        if isinstance(step, Aggregate):
            degree += step.times
        elif isinstance(step, Total) or (isinstance(step, Layer) and (step.neigh or step.total)):
            degree += 1
        greatest = max(greatest, degree)
        sigma = activation_of(step)
        degrees.append(0 if sigma and sigma.eventually_constant else degree)
    return greatest


def _entry(on_cells: Iterable[Sequence[fmpq_mpoly]]) -> Entry:
    numbers: dict[str, int] = {}
    cases, labels = {}, []
    for units in on_cells:
        labels.append(numbers.setdefault(str(list(units)), len(numbers)))
        cases[labels[-1]] = units
    return Entry(cases, labels if len(cases) > 1 else None)


class Derived:
    """What is quick depends on the expression alone, so that a report is the same on every run."""

    def __init__(self, claim: LocalityClaim) -> None:
        self.claim, steps = claim, claim.expression.steps
        self.count = sum(step.vector is None for step in claim.steps)
        quick = self.count > 0 and _greatest_degree(steps) <= _QUICK_DEGREE
        products = sum(width(step) * width(steps[i]) for step in steps for i in cited(step))
        self._quick_everywhere = quick and products * len(claim.cells) <= _QUICK_PRODUCTS
        self._example = next((i for i, cell in enumerate(claim.cells) if cell.point), 0)
        self._quick_on_one_cell = quick and products <= _PRODUCTS_ON_ONE_CELL
        self._selected: dict[Selection, list[Vector | None]] = {}

    def cell(self, selection: Selection) -> int | None:
        """The cell on which to show a vector that is not at hand for all of them."""
        if selection.cell is not None:
            return selection.cell
        return self._example if self._quick_on_one_cell or selection.step is not None else None

    @cached_property
    def vectors(self) -> list[Vector | None]:
        """The stated ones, and if possible the last."""
        stated = [step.vector for step in self.claim.steps]
        return self._with(stated, [len(stated) - 1] if self._quick_everywhere else [])

    def vectors_for(self, selection: Selection) -> list[Vector | None]:
        """Also those that the reader has asked to see on every cell."""
        if selection not in self._selected:
            wanted: Sequence[int] = []
            if selection.cell is None and selection.step is not None:
                if self._quick_everywhere or selection.detail == FULL:
                    wanted = [selection.step]
            elif selection.cell is None and selection.detail == FULL:
                wanted = range(len(self.vectors))
            self._selected[selection] = self._with(self.vectors, wanted)
        return self._selected[selection]

    def _with(self, vectors: Sequence[Vector | None], wanted: Sequence[int]) -> list[Vector | None]:
        missing = [step for step in wanted if vectors[step] is None]
        cells = range(len(self.claim.cells) if missing else 0)
        # Cell by cell, since a cell's steps are worked out together.
        found = [[self.claim.vector(step, cell) for step in missing] for cell in cells]
        filled = list(vectors)
        for step, on_cells in zip(missing, zip(*found, strict=True), strict=True):
            filled[step] = list(map(_entry, zip(*on_cells, strict=True)))
        return filled
