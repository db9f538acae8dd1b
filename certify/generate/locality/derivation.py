"""The induction, one step after another."""

from collections.abc import Sequence

from certify.algebra.polynomials import Poly
from certify.generate.locality.cells import Cells
from certify.generate.locality.induction import Induction, local_by_the_lemma
from certify.generate.locality.powers import aggregate_many_times
from certify.generate.locality.signs import Signs
from certify.generate.locality.vectors import Vector, Violation, Written, violations, written
from certify.language.expression import Aggregate, Expression, cited
from certify.support import limits


class Derivation:
    """Derives each step's whole vector when its turn comes, by the cases of Lemma 8.1."""

    def __init__(self, expression: Expression, cells: Cells, signs: type[Signs] = Signs) -> None:
        self.steps, self.cells, self._signs = expression.steps, cells, signs
        self.local_by_the_lemma = local_by_the_lemma(expression)
        self.added: list[dict[str, Poly]] = []
        """For each step so far, the polynomials that it adds, by their text."""
        self._written: dict[int, Written] = {}
        self._characters = 0

    def advance(self) -> None:
        """Derive the next step. The cells split as its signs demand."""
        signs = self._signs(self.cells)
        self._derive(len(self.added), signs)
        self.added.append(signs.added)

    def written(self, number: int) -> Written:
        """The whole vector of a step that has been derived."""
        return self._written[number]

    def violation(self, number: int) -> Violation | None:
        """What keeps a step that has been derived from being local, if anything does."""
        if self.local_by_the_lemma[number]:
            return None
        return next(violations(self.written(number).vector), None)

    def steps_to_state(self) -> Sequence[int]:
        """Those whose vectors the certificate is to hold. A checker derives the others."""
        return range(len(self.steps))

    def _derive(self, number: int, signs: Signs) -> None:
        self._keep(number, self._by_the_cases(number, signs))

    def _by_the_cases(self, number: int, signs: Signs) -> Vector:
        step = self.steps[number]
        operands = [self.written(i).vector for i in cited(step)]
        if isinstance(step, Aggregate) and step.times > 1:
            return aggregate_many_times(operands[0], step.times)
        return Induction(signs).step(step, operands)

    def _keep(self, number: int, vector: Vector) -> None:
        self._written[number] = written(vector)
        self._characters += self._written[number].characters
        limits.within(self._characters, limits.FILE_BYTES, "bytes in a certificate")
