"""Which derivation an expression gets: the plain one, or the one by leading terms."""

from certify.generate.locality.cells import Cells
from certify.generate.locality.derivation import Derivation
from certify.language.expression import Expression, Layer, Linear

MANY_TERMS = 5_000
"""So many in all its sums make an expression a network that is written out."""


def derivation_of(expression: Expression, cells: Cells) -> Derivation:
    terms = sum(len(step.terms) for step in expression.steps if isinstance(step, Linear))
    if terms <= MANY_TERMS and not any(isinstance(step, Layer) for step in expression.steps):
        return Derivation(expression, cells)
    from certify.generate.locality.wide import WideDerivation  # Small inputs start sooner without.

    return WideDerivation(expression, cells)
