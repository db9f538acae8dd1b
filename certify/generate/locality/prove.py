"""`certify.prove`: a certificate that an expression is asymptotically local."""

from certify.algebra.roots import on_a_fine_enough_grid
from certify.families.family import Family
from certify.families.paper import PAPER
from certify.generate.certificate import Certificate
from certify.generate.entries import require_affine_tails
from certify.generate.locality.cells import Cells, Obstructed
from certify.generate.locality.choice import derivation_of
from certify.generate.locality.derivation import Derivation
from certify.generate.locality.not_local import not_local, violation_at_one_point
from certify.generate.locality.order import reordered, walking_order
from certify.generate.locality.signs import LiteralSigns
from certify.generate.locality.writer import body_of
from certify.inputs import Source, as_expression
from certify.language.expression import Expression
from certify.support.errors import InputError
from certify.support.progress import Progress, silent


def prove(source: Source, *, literal: bool = False, progress: Progress = silent) -> Certificate:
    """Walk the induction of Lemma 8.1. With `literal`, every nonzero coefficient joins 𝒫."""
    return prove_on(PAPER, as_expression(source), literal, progress)


def prove_on(
    family: Family, expression: Expression, literal: bool = False, progress: Progress = silent
) -> Certificate:
    """The mirror and the elimination of u are theorems about one family, so others are refused."""
    if family != PAPER:
        raise InputError("locality certificates exist only for the paper's family")
    require_affine_tails(expression)
    order = walking_order(expression)
    walked = reordered(expression, order)

    def search(bits: int) -> Certificate:
        cells = Cells(bits)
        derivation = (
            Derivation(walked, cells, LiteralSigns) if literal else derivation_of(walked, cells)
        )
        _derive_all(walked, derivation, progress)
        body = body_of(derivation, order, literal, progress)
        return Certificate.about("locality", expression, body, version=body.version)

    return on_a_fine_enough_grid(search)


def _derive_all(expression: Expression, derivation: Derivation, progress: Progress) -> None:
    """Raises NotLocal unless every sign is found and the result is local."""
    count = len(expression.steps)
    worth_a_look = not derivation.local_by_the_lemma[-1]
    try:
        for number in range(count):
            derivation.advance()
            progress("steps", number + 1, count)
            if worth_a_look and derivation.violation(number):
                worth_a_look = False
                if violation := violation_at_one_point(expression):
                    raise not_local(expression, derivation, violation)
    except Obstructed as obstacle:
        raise not_local(expression, derivation, obstacle) from None
    if violation := derivation.violation(count - 1):
        raise not_local(expression, derivation, violation)
