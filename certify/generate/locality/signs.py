"""The signs that an activation consults: which polynomials join 𝒫, and which cells they split."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from typing import Generic, NamedTuple, TypeVar

from certify.algebra.polynomials import Poly, coefficients, is_cylindrical, leading
from certify.families.paper import plain_sign
from certify.generate.entries import Entries
from certify.generate.locality.cells import Cells, Obstructed
from certify.generate.locality.vectors import Cases, Labels, Vector, across

S = TypeVar("S")
T = TypeVar("T")


class Question(NamedTuple, Generic[S]):
    """The signs that are due in one case of a subject."""

    subject: S
    signs: list[int]
    """Those that are plain. The others stand as 0."""
    consulted: list[tuple[int, int]]
    """For each of the others, its place and the wall's sign that makes it positive."""


class Signs:
    """Finds the signs for one step. Only leading coefficients that are not plain join 𝒫."""

    def __init__(self, cells: Cells) -> None:
        self.cells = cells
        self.added: dict[str, Poly] = {}
        """The step's members of 𝒫 and its auxiliary polynomials, by their text."""

    def across(self, rule: Callable[[Entries, Sequence[int]], Entries], value: Vector) -> Vector:
        """On each cell, the rule at the entries and the signs of their leading coefficients.

        A constant entry has the sign 0.
        """
        return [self.answered(rule, across(self._question, part)) for part in value]

    def _question(self, entries: Entries) -> Question[Entries]:
        signs, consulted = [0] * len(entries), []
        for place, q in enumerate(entries):
            if not q.is_constant():
                top = leading(q)
                signs[place] = plain_sign(top)
                if not signs[place]:
                    consulted.append((place, self.consult(top)))
        return Question(entries, signs, consulted)

    def consult(self, top: Poly) -> int:
        """The sign that says top > 0. Its wall is added."""
        sign = self.cells.walls.sign_for(top)
        wall = self.cells.walls.oriented[abs(sign)]
        self.added[str(wall)] = wall
        return sign

    def answered(
        self, rule: Callable[[S, Sequence[int]], T], questions: Cases[Question[S]]
    ) -> Cases[T]:
        """Settle each wall on the cells that consult it, and give the rule all the signs."""
        askers: dict[int, set[int]] = defaultdict(set)
        for label, question in questions.values.items():
            for _, sign in question.consulted:
                askers[abs(sign)].add(label)
        found = [self._settle(wall, labels, questions) for wall, labels in askers.items()]
        position = {wall: i for i, wall in enumerate(askers)}

        def answer(question: Question[S], *of_walls: int) -> T:
            signs = list(question.signs)
            for place, sign in question.consulted:
                of_wall = of_walls[position[abs(sign)]]
                signs[place] = of_wall if sign > 0 else -of_wall
            return rule(question.subject, signs)

        return across(answer, questions, *found)

    def _settle(self, wall: int, askers: set[int], questions: Cases[Question[S]]) -> Cases[int]:
        wanted = None
        if questions.labels and len(askers) < len(questions.values):
            wanted = partial(_has_label, askers, questions.labels.current())
        signs = self.cells.settle(wall, wanted)
        return Cases({sign: sign for sign in set(signs)}, Labels(signs, self.cells.origin))


class LiteralSigns(Signs):
    """The paper's rule: every nonzero coefficient joins 𝒫, unscaled, and cuts every cell."""

    def across(self, rule: Callable[[Entries, Sequence[int]], Entries], value: Vector) -> Vector:
        arguments = (q for part in value for entries in part.values.values() for q in entries)
        self.added |= {str(a): a for q in arguments for a in coefficients(q)[1:] if a}
        for a in self.added.values():
            if not is_cylindrical(a):
                raise Obstructed(a, "is not cylindrical")
        crossing = (a for a in self.added.values() if not plain_sign(a))
        for wall in dict.fromkeys(abs(self.consult(a)) for a in crossing):
            self.cells.settle(wall)
        return super().across(rule, value)

    def consult(self, top: Poly) -> int:
        return self.cells.walls.sign_for(top)


def _has_label(wanted: set[int], labels: list[int], cells: Sequence[int]) -> bool:
    return not wanted.isdisjoint(map(labels.__getitem__, cells))
