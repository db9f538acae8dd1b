"""Which activation is the first to break locality (Definition 6.2), for given weights."""

from certify.algebra.roots import Blurred, Line
from certify.families.paper import ALPHA_RANGE
from certify.generate.locality.cells import Cells, Obstructed
from certify.generate.locality.induction import Induction
from certify.generate.locality.writer import transcribe, violations
from certify.language.expression import Expression
from certify.support import limits
from certify.support.errors import InputError, NoClaim


def first_break(expression: Expression, suspects: dict[int, str]) -> str | None:
    """The name of the first of these steps whose vector is not local on some cell.

    None if all are local, or if the induction stops short of them. Unlike `prove`, it goes no
    further than it must: past a break the polynomials are costly and tell nothing new.
    """
    bits = 64
    while suspects and bits <= limits.BITS:
        try:
            walk = Induction(Cells(Line(ALPHA_RANGE, bits)), literal=False).walk(expression)
            for number, vector in zip(range(max(suspects) + 1), walk, strict=False):
                transcribe(vector)  # It merges equal cases, which keeps later steps small.
                if number in suspects and next(violations(vector), None):
                    return suspects[number]
        except Blurred:
            bits *= 4
            continue
        except (Obstructed, InputError, NoClaim):
            pass
        break
    return None
