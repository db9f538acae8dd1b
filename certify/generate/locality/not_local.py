"""Why `prove` finds no certificate: the first step that is not local, and what follows."""

from contextlib import suppress

from flint import fmpq

from certify.algebra.polynomials import Poly, value_at
from certify.algebra.printing import polynomial_text
from certify.families.paper import PAPER, in_a
from certify.families.theta import Theta
from certify.generate.locality.cells import Obstructed
from certify.generate.locality.derivation import Derivation
from certify.generate.locality.vectors import Violation
from certify.language.expression import Activate, Aggregate, Expression, Total, activation_of
from certify.support.errors import InputError, NoClaim

_SOME_POINT = Theta(fmpq(1009, 3499), fmpq(1013, 3301), fmpq(2003, 3463))
"""Its denominators are primes, so it lies on no wall that a user is likely to write."""
_LONGEST_SHOWN = 200


class NotLocal(NoClaim):
    """No certificate was found. `step` is the first that breaks locality, and `reason` says how."""

    def __init__(self, message: str, step: int, reason: str) -> None:
        super().__init__(message)
        self.step, self.reason = step, reason


def not_local(
    expression: Expression, derivation: Derivation, cause: Violation | Obstructed
) -> NotLocal:
    """Why a derivation gives no certificate: a violation in the result, or an unknown sign."""
    reached = len(derivation.added)
    if isinstance(cause, Violation):
        ending = f"the result is not local: {_told(cause)}"
    else:
        needs = f"needs the sign of {_shown(cause.polynomial)}, which {cause.why}"
        ending = f"{_place(expression, reached)} {needs}"
    breaks = ((i, _told(found)) for i in range(reached) if (found := derivation.violation(i)))
    # A layer can consult such a polynomial in an argument that is no step of its own.
    number, reason = next(breaks, (reached, "its argument is not local"))
    return NotLocal(
        f"no certificate found\n  locality first breaks at {_place(expression, number)}: "
        f"{reason}, which Definition 6.2 does not allow\n  {ending}",
        number,
        reason,
    )


def violation_at_one_point(expression: Expression) -> Violation | None:
    """Most ReLU networks fail on every cell, so one look spares them the search for cells."""
    from certify.generate.separation.at_point import CellFinder  # Few expressions need it.

    with suppress(InputError):
        cell = CellFinder(expression, PAPER).at(_SOME_POINT)
        if not in_a(cell.value, 0) and all(value_at(p, _SOME_POINT) for p in cell.consulted):
            return Violation("value on O", cell.value)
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


def _told(violation: Violation) -> str:
    return f"its {violation.what} is {_shown(violation.value)}"


def _shown(q: Poly) -> str:
    text = polynomial_text(q)
    return text if len(text) < _LONGEST_SHOWN else f"{text[:_LONGEST_SHOWN]} ..."
