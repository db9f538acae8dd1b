"""`certify.prove`: a certificate that an expression is asymptotically local, or why not."""

from contextlib import suppress

from flint import fmpq

from certify.algebra.polynomials import value_at
from certify.algebra.roots import on_a_fine_enough_grid
from certify.families.family import Theta
from certify.families.paper import PAPER, in_a
from certify.generate.certificate import Certificate
from certify.generate.entries import require_affine_tails
from certify.generate.locality.cells import Cells, Obstructed
from certify.generate.locality.induction import Derivation, LiteralSigns
from certify.generate.locality.vectors import shown
from certify.generate.locality.writer import body_of
from certify.inputs import Source, with_unknowns
from certify.language.expression import (
    Activate,
    Aggregate,
    Expression,
    Layer,
    Linear,
    Total,
    activation_of,
)
from certify.support.errors import InputError, NoClaim
from certify.support.progress import Progress, silent

MANY_TERMS = 5_000
"""So many in all its sums make an expression a network that is written out."""
_SOME_POINT = Theta(fmpq(1009, 3499), fmpq(1013, 3301), fmpq(2003, 3463))
"""Its denominators are primes, so it lies on no wall that a user is likely to write."""


def prove(source: Source, *, literal: bool = False, progress: Progress = silent) -> Certificate:
    """Walk the induction of Lemma 8.1. With `literal`, every nonzero coefficient joins 𝒫."""
    expression = with_unknowns(source)
    if expression.symbolic:
        from certify.generate.locality.symbolic import prove_symbolically

        PAPER.feature(max(expression.features, default=1))
        return prove_symbolically(expression)
    require_affine_tails(expression)

    def search(bits: int) -> Certificate:
        cells = Cells(bits)
        if literal:
            derivation = Derivation(expression, cells, LiteralSigns)
        else:
            derivation = _derivation_of(expression, cells)
        _derive_all(expression, derivation, progress)
        body = body_of(derivation, literal, progress)
        version = 1 if all("O" in step for step in body["steps"]) else 2
        return Certificate.about("locality", expression, body, version=version)

    return on_a_fine_enough_grid(search)


def _derive_all(expression: Expression, derivation: Derivation, progress: Progress) -> None:
    """Raises NoClaim unless every sign is found and the result is local."""
    count = len(expression.steps)
    worth_a_look = not derivation.local_by_the_lemma[-1]
    try:
        for done in range(1, count + 1):
            number = derivation.advance()
            progress("steps", done, count)
            if worth_a_look and derivation.violation(number):
                worth_a_look = False
                if violation := _violation_at_one_point(expression):
                    break
        else:
            violation = derivation.violation(count - 1)
    except Obstructed as obstacle:
        place = _place(expression, derivation.order[len(derivation.added)])
        raise _not_local(expression, derivation, f"{place} needs {obstacle}") from None
    if violation:
        raise _not_local(expression, derivation, f"the result is not local: {violation}")


def _derivation_of(expression: Expression, cells: Cells) -> Derivation:
    """The plain derivation, or for a network the one by leading terms."""
    terms = sum(len(step.terms) for step in expression.steps if isinstance(step, Linear))
    if terms <= MANY_TERMS and not any(isinstance(step, Layer) for step in expression.steps):
        return Derivation(expression, cells)
    from certify.generate.locality.wide import WideDerivation  # Small inputs start sooner without.

    return WideDerivation(expression, cells)


def _not_local(expression: Expression, derivation: Derivation, ending: str) -> NoClaim:
    """Why a derivation gives no certificate: a violation in the result, or an unknown sign."""
    for number in derivation.order:
        # A layer can consult such a polynomial in an argument that is no step of its own.
        is_derived = number in derivation.added
        if reason := derivation.violation(number) if is_derived else "its argument is not local":
            break
    return NoClaim(
        f"no certificate found\n  locality first breaks at {_place(expression, number)}: "
        f"{reason}, which Definition 6.2 does not allow\n  {ending}"
    )


def _violation_at_one_point(expression: Expression) -> str | None:
    """Most ReLU networks fail on every cell, so one look spares them the search for cells."""
    from certify.generate.separation.at_point import CellFinder  # Few expressions need it.

    with suppress(InputError):
        cell = CellFinder(expression, PAPER).at(_SOME_POINT)
        if not in_a(cell.value, 0) and all(value_at(p, _SOME_POINT) for p in cell.consulted):
            return f"its value on O is {shown(cell.value)}"
    return None


def _place(expression: Expression, number: int) -> str:
    step, names = expression.steps[number], expression.names
    activation = activation_of(step)
    what = f"the {activation.name}" if activation else f"a {type(step).__name__.lower()}"
    if number in names:
        what += f" named {names[number]}"
    elif isinstance(step, Activate | Aggregate | Total) and step.arg in names:
        what += f" of {names[step.arg]}"
    return f"step {number} ({what})"


def first_break(expression: Expression, suspects: dict[int, str]) -> str | None:
    """The name of the first of these steps whose vector is not local on some cell.

    None if all are local, or if the induction stops short of them. Unlike `prove`, it goes no
    further than it must: past a break the polynomials are costly and tell nothing new.
    """

    def search(bits: int) -> str | None:
        derivation = _derivation_of(expression, Cells(bits))
        for number in range(max(suspects, default=-1) + 1):
            derivation.advance()
            if number in suspects and derivation.violation(number):
                return suspects[number]
        return None

    with suppress(Obstructed, InputError):
        return on_a_fine_enough_grid(search)
    return None
