"""A step's vector on one cell, also where a verified certificate leaves it to be derived."""

from collections.abc import Sequence
from functools import lru_cache

from flint import fmpq_mpoly

from certify.kernel.core.budget import budget
from certify.kernel.core.errors import Undecided
from certify.kernel.fast.shortcuts import Vectors
from certify.kernel.induction.by_cell import everywhere
from certify.kernel.locality.signs import CellSigns
from certify.kernel.locality.verify import Locality
from certify.support.errors import NoClaim

_AS_FOR_A_FILE_OF = 2**23
"""Bytes. The check never formed these vectors, so nothing says that they are of a sane size."""


class OnOneCell:
    def __init__(self, proof: Locality) -> None:
        self.proof = proof
        self._vectors = lru_cache(maxsize=1)(self._derive_on)

    def vector(self, step: int, cell: int) -> list[Sequence[fmpq_mpoly]]:
        """For each class, the step's units."""
        if self.proof.body.steps[step].is_stated:
            return [entry.on(cell) for entry in self.proof.vectors.whole(step)]
        try:
            with budget(_AS_FOR_A_FILE_OF):
                return [entry.on(0) for entry in self._vectors(cell).whole(step)]
        except Undecided:
            raise NoClaim(f"the vector of step {step} is too large to work out") from None

    def _derive_on(self, cell: int) -> Vectors:
        """The kernel's own derivation, as if there were no other cell."""
        proof = self.proof

        def signs() -> CellSigns:
            return CellSigns(proof.walls, lambda sign: everywhere(proof.truth_of(sign).on(cell)))

        vectors = Vectors(proof.expression.steps, signs)
        for number in range(len(proof.expression.steps)):
            vectors.postpone(number, signs())
        return vectors
