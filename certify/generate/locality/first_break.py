"""Which of some activations is the first to break locality (Definition 6.2), for given weights."""

from contextlib import suppress

from certify.algebra.roots import on_a_fine_enough_grid
from certify.generate.locality.cells import Cells, Obstructed
from certify.generate.locality.choice import derivation_of
from certify.language.expression import Expression
from certify.support.errors import InputError


def first_break(expression: Expression, suspects: dict[int, str]) -> str | None:
    """The name of the first of these steps whose vector is not local on some cell.

    None if all are local, or if the induction stops short of them. Unlike `prove`, it goes no
    further than it must: past a break the polynomials are costly and tell nothing new.
    """

    def search(bits: int) -> str | None:
        derivation = derivation_of(expression, Cells(bits))
        for number in range(max(suspects, default=-1) + 1):
            derivation.advance()
            if number in suspects and derivation.violation(number):
                return suspects[number]
        return None

    with suppress(Obstructed, InputError):
        return on_a_fine_enough_grid(search)
    return None
