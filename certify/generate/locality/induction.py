"""Lemma 8.1: its cases, which give a step's vector on each cell, and the walk through the steps.

The activation case consults signs. They say which polynomials join 𝒫, and which cells they split.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial, reduce
from itertools import chain
from operator import add
from typing import Generic, NamedTuple, TypeVar

from flint import fmpq

from certify.algebra.matrix import Matrix
from certify.algebra.numbers import check_size
from certify.algebra.polynomials import (
    ALPHA,
    RING,
    U1,
    U2,
    N,
    Poly,
    coefficients,
    is_cylindrical,
    leading,
)
from certify.families.paper import PAPER, TERMWISE
from certify.generate.entries import (
    Entries,
    at_constant,
    check_room_to_aggregate,
    in_tail,
    matrix_product,
)
from certify.generate.locality.cells import Cells, Obstructed
from certify.generate.locality.vectors import (
    CLASSES_IN_PART,
    Cases,
    Labels,
    Vector,
    Written,
    across,
    distinct,
    everywhere,
    pair_sums,
    violation,
    written,
)
from certify.language.activations import Piecewise
from certify.language.expression import Activate, Aggregate, Expression, activation_of, cited
from certify.language.walk import STRETCH, Algebra
from certify.support import limits

S = TypeVar("S")
T = TypeVar("T")
_CLASS_SIZE = 2 * N
_T, _A1, _A2 = 2 * N * ALPHA, N * U1, N * U2
_FEW_ACTIVATIONS = 48
_GOLDEN, _WHOLE = 2654435769, 2**32
"""Their ratio is the golden one, whose multiples modulo 1 are spread evenly."""


class Induction(Algebra[Vector]):
    """`Algebra.step` picks the case. A layer is these cases in turn, on each of its units."""

    def __init__(self, signs: "Signs") -> None:
        self.signs = signs

    def constant(self, units: Sequence[fmpq]) -> Vector:
        """Base case: the same constant on every class."""
        return [
            everywhere([RING.constant(c) for c in units for _ in range(classes)])
            for classes in CLASSES_IN_PART
        ]

    def feature(self, index: int) -> Vector:
        """Base case: P is (0, 1, 0, 1, 0)."""
        values = list(map(RING.constant, PAPER.feature(index)))
        return [everywhere(values[:1]), everywhere(values[1:3]), everywhere(values[3:])]

    def linear(self, terms: Sequence[tuple[fmpq, Vector]]) -> Vector:
        """Linear case: entry by entry."""
        factors, vectors = zip(*terms, strict=True)

        def rule(*values: Entries) -> Entries:
            pairs = zip(factors, values, strict=True)
            scaled = (v if c == 1 else [q * c if q else q for q in v] for c, v in pairs)
            sums = [reduce(add, filter(None, rest), q) for q, *rest in zip(*scaled, strict=True)]
            if len(terms) > STRETCH:  # Part of a long sum, whose text is never looked at.
                check_size(c for q in sums for c in q.coeffs())
            return sums

        return [across(rule, *parts) for parts in zip(*vectors, strict=True)]

    def aggregate(self, value: Vector) -> Vector:
        """Aggregation case: D·q, by the formulas in the proof.

        (Dq)_O   = 2Nα·q_O + w1 + w2
        (Dq)_Wi± = q_O + N·w_i ± N·u_i·(q_Wi+ − q_Wi−)
        """

        def on_track(a: Poly, hub: Entries, track: Entries) -> Entries:
            result = []
            for o, plus, minus in zip(hub, track[::2], track[1::2], strict=True):
                even, odd = o + N * (plus + minus), a * (plus - minus)
                result += [even + odd, even - odd]
            return result

        hub, first, second = value
        return [
            _hub_plus_pair_sums(_T, value),
            across(partial(on_track, _A1), hub, first),
            across(partial(on_track, _A2), hub, second),
        ]

    def total(self, value: Vector) -> Vector:
        """Beyond the lemma: the sum over all nodes is 2N·(q_O + w1 + w2), on every class."""
        hub = across(lambda sums: [q * _CLASS_SIZE for q in sums], _hub_plus_pair_sums(1, value))
        track = across(lambda sums: [q for q in sums for _ in "+-"], hub)
        return [hub, track, track]

    def activate(self, activation: Piecewise, value: Vector) -> Vector:
        """Activation case: a constant c gives σ(c), and any other entry ends in a tail.

        The sign of its leading coefficient in N picks the tail, and may split the cell.
        """

        def rule(entries: Entries, signs: Sequence[int]) -> Entries:
            return [
                in_tail(activation, sign, q) if sign else at_constant(activation, q)
                for q, sign in zip(entries, signs, strict=True)
            ]

        return self.signs.across(rule, value)

    def join(self, values: Sequence[Vector]) -> Vector:
        parts = zip(*values, strict=True)
        return [across(lambda *pieces: list(chain(*pieces)), *part) for part in parts]

    def multiply(self, matrix: Matrix, value: Vector) -> Vector:
        return [
            across(partial(matrix_product, matrix, classes), part)
            for classes, part in zip(CLASSES_IN_PART, value, strict=True)
        ]


def _hub_plus_pair_sums(weight: Poly | int, value: Vector) -> Cases[Entries]:
    """weight·q_O + w1 + w2."""
    hub, first, second = value
    return across(
        lambda o, w1, w2: list(map(add, map(add, o, w1), w2)),
        across(lambda entries: [q * weight for q in entries], hub),
        across(pair_sums, first),
        across(pair_sums, second),
    )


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
                signs[place] = TERMWISE.sign(top)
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
        labels = questions.labels.current() if questions.labels else []

        def wanted(cells: Sequence[int]) -> bool:
            return not askers.isdisjoint(map(labels.__getitem__, cells))

        signs = self.cells.settle(wall, wanted if len(askers) < len(questions.values) else None)
        return Cases({sign: sign for sign in set(signs)}, Labels(signs, self.cells.origin))


class LiteralSigns(Signs):
    """The paper's rule: every nonzero coefficient joins 𝒫, unscaled, and cuts every cell."""

    def across(self, rule: Callable[[Entries, Sequence[int]], Entries], value: Vector) -> Vector:
        arguments = (q for part in value for entries in part.values.values() for q in entries)
        self.added |= {str(a): a for q in arguments for a in coefficients(q)[1:] if a}
        for a in self.added.values():
            if not is_cylindrical(a):
                raise Obstructed(a, "is not cylindrical")
        crossing = (a for a in self.added.values() if not TERMWISE.sign(a))
        for wall in dict.fromkeys(abs(self.consult(a)) for a in crossing):
            self.cells.settle(wall)
        return super().across(rule, value)

    def consult(self, top: Poly) -> int:
        return self.cells.walls.sign_for(top)


def local_by_the_lemma(expression: Expression) -> list[bool]:
    """For each step, whether the cases alone show it local. Any other may be local by chance."""
    local: list[bool] = []
    for step in expression.steps:
        if activation := activation_of(step):
            local.append(activation.eventually_constant)
        else:
            local.append(all(local[i] for i in cited(step)))
    return local


def _walking_order(expression: Expression) -> Sequence[int]:
    """Independent steps in a scattered order: sorted thresholds would make the tree a path.

    The order shapes the tree of cells, but not the cells. Where a step may break locality it
    stays, so that the first to do so is found first.
    """
    steps, depths = expression.steps, list[int]()
    activations = sum(isinstance(step, Activate) for step in steps)
    if activations <= _FEW_ACTIVATIONS or not expression.eventually_constant:
        return range(len(steps))
    for step in steps:
        depths.append(max((depths[i] + 1 for i in cited(step)), default=0))
    return sorted(range(len(steps)), key=lambda i: (depths[i], i * _GOLDEN % _WHOLE))


class Derivation:
    """Derives each step's whole vector when its turn comes, by the cases of Lemma 8.1."""

    def __init__(self, expression: Expression, cells: Cells, signs: type[Signs] = Signs) -> None:
        self.steps, self.cells, self._signs = expression.steps, cells, signs
        self.order = _walking_order(expression)
        self.local_by_the_lemma = local_by_the_lemma(expression)
        self.added: dict[int, dict[str, Poly]] = {}
        """For each step so far, the polynomials that it adds, by their text."""
        self._written: dict[int, Written] = {}
        self._characters = 0

    def advance(self) -> int:
        """Derive the next step, and give its number. The cells split as its signs demand."""
        number, signs = self.order[len(self.added)], self._signs(self.cells)
        self._derive(number, signs)
        self.added[number] = signs.added
        return number

    def written(self, number: int) -> Written:
        """The whole vector of a step that has been derived."""
        return self._written[number]

    def violation(self, number: int) -> str | None:
        """What keeps a step that has been derived from being local, if anything does."""
        return None if self.local_by_the_lemma[number] else violation(self.written(number).vector)

    def steps_to_state(self) -> Sequence[int]:
        """Those whose vectors the certificate is to hold. A checker derives the others."""
        return range(len(self.steps))

    def _derive(self, number: int, signs: Signs) -> None:
        self._keep(number, self._by_the_cases(number, signs))

    def _by_the_cases(self, number: int, signs: Signs) -> Vector:
        step = self.steps[number]
        operands = [self.written(i).vector for i in cited(step)]
        if isinstance(step, Aggregate) and step.times > 1:
            entries = (q for part in operands[0] for q in distinct(part).values())
            check_room_to_aggregate(entries, step.times)
        return Induction(signs).step(step, operands)

    def _keep(self, number: int, vector: Vector) -> None:
        self._written[number] = written(vector)
        cases = (case for part in self._written[number].texts for case in part.values.values())
        self._characters += sum(map(len, chain.from_iterable(cases)))
        limits.within(self._characters, limits.FILE_BYTES, "bytes in a certificate")
