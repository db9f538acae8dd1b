"""Locality certificates: Definition 6.3 for one expression, by the induction of Lemma 8.1."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from ..core import reader
from ..core.errors import Rejected, at, require_equal
from ..core.expression import read_expression
from ..core.family import ONE, PAPER, N, Poly
from ..core.proof import Proof, Tick, Way
from ..core.steps import Step, activation_of, cited, tail_degree
from ..induction import rules
from ..induction.arithmetic import weighted_sum
from ..induction.by_cell import ByCell, Entry, Vector, distinct, known_sign
from ..induction.polynomials import polynomials
from . import bookkeeping
from .cells import Walls, check_cover
from .lemmas import LemmaChecker
from .records import LocalityRecord, StatedVectors, StepClaim
from .signs import CellSigns, deduce

if TYPE_CHECKING:
    from ..fast.shortcuts import Vectors

_MOST_TERMS = 9
"""Of a local vector's entry that is printed."""


class ByRules:
    """The vectors of the steps so far, by the rules alone. The shortcuts offer the same methods."""

    def __init__(self, steps: Sequence[Step]) -> None:
        self.steps = steps
        self._vectors: dict[int, Vector] = {}

    def derive(self, number: int, signs: CellSigns) -> Vector:
        step = self.steps[number]
        return rules.derive(step, list(map(self.whole, cited(step))), PAPER, signs)

    def state(self, number: int, vector: Vector) -> None:
        """Keep this vector, which equals the derived one."""
        self._vectors[number] = vector

    def postpone(self, number: int, signs: CellSigns) -> None:
        """For a step whose vector is not stated. The shortcuts may form it later, or never."""
        self.state(number, self.derive(number, signs))

    def whole(self, number: int) -> Vector:
        return self._vectors[number]


class Locality(Proof, frozen=True):
    kind: ClassVar[Literal["locality"]] = "locality"
    body: LocalityRecord
    walls: Walls
    truth_of: Callable[[int], ByCell[int]]
    vectors: "ByRules | Vectors"
    plain: list[Iterable[Poly]]
    """The polynomials that a direct bound has shown to be positive, for the second opinion."""

    @property
    def sign_lemmas(self) -> int:
        return len(self.body.lemmas)

    def claim_lines(self) -> list[str]:
        claim = "claim: this expression is asymptotically local (Definition 6.3)"
        if self.body.literal:
            claim += ", with every nonzero coefficient in 𝒫 and every sign known on each cell"
        cells, last = self.body.cells, self.body.steps[-1]
        counts = f"cylindrical polynomials: {len(self.walls.members)}; cells: {len(cells)}"
        if unsure := sum(cell.point is None for cell in cells):
            counts += f", of which {unsure} not known to be non-empty"
        lines = [claim, counts]
        if last.is_stated:
            for name, entry in zip(PAPER.classes, self.vectors.whole(last.step), strict=True):
                (value,) = entry.on(0)
                if len(entry.values) == 1 and len(value) <= _MOST_TERMS:
                    lines.append(f"local vector on {name}: {value}")
        return lines


def verify_locality(fields: Any, way: Way, tick: Tick) -> Locality:
    body = reader.shaped(fields, LocalityRecord)
    expression = read_expression(body.expression)
    with at(rule="polynomials"):
        walls = Walls(polynomials(body.polynomials), polynomials(body.auxiliary))
    with at(rule="cells"):
        bookkeeping.check_cell_count(body.cells, walls)
        known = check_cover(body.cells, walls)
        bookkeeping.check_points(body.cells, walls)
    lemmas = LemmaChecker(walls)
    for number, lemma in enumerate(body.lemmas):
        tick("lemmas", number, len(body.lemmas))
        with at(lemma=number):
            lemmas.check(lemma)
    plain: list[Iterable[Poly]] = [deduce(known, len(body.cells), walls, body.lemmas)]
    truth_of = cache(partial(known_sign, known, len(body.cells)))

    vectors: ByRules | Vectors
    if way == "plain" or body.literal:  # `literal` speaks of every coefficient, not of the leading.
        way, vectors = "plain", ByRules(expression.steps)
    else:
        from ..fast import shortcuts

        vectors = shortcuts.Vectors(expression.steps, partial(CellSigns, walls, truth_of))

    require_equal("steps", "the steps", len(expression.steps), len(body.steps))
    stated = StatedVectors(len(body.cells))
    for number, (step, claim) in enumerate(zip(expression.steps, body.steps, strict=True)):
        tick("steps", number, len(body.steps))
        with at(step=number, rule=expression.ops[number], way=way):
            require_equal("steps", "the step's number", number, claim.step)
            signs, is_last = CellSigns(walls, truth_of), number == len(body.steps) - 1
            if claim.is_stated:
                vectors.state(number, stated.equal_to(vectors.derive(number, signs), claim))
                bookkeeping.check_adds(claim.adds, signs, body.literal)
                _check_stated_flag(claim.local, vectors.whole(number), is_last)
            else:
                vectors.postpone(number, signs)
                bookkeeping.check_adds(claim.adds, signs, body.literal)
                _check_derived_flag(claim.local, step, body.steps, is_last)
        plain += signs.plain
    bookkeeping.check_members(body, walls, known)
    version = 1 if all(claim.is_stated for claim in body.steps) else 2
    return Locality({"expression": expression}, version, way, body, walls, truth_of, vectors, plain)


def _check_stated_flag(local: bool, q: Vector, is_last: bool) -> None:
    if local or is_last:
        _require_local(q)
    if not local:
        require_equal("locality", "`local`", is_local(q), False)


def _check_derived_flag(local: bool, step: Step, claims: list[StepClaim], is_last: bool) -> None:
    """By Lemma 8.1: constant tails give constants, and the other cases keep vectors local."""
    sigma = activation_of(step)
    follows = tail_degree(sigma) == 0 if sigma else all(claims[i].local for i in cited(step))
    require_equal("locality", "`local`", follows, local)
    if is_last and not local:
        raise Rejected("locality", "the last step is not shown to be local")


def _conditions(q: Vector) -> list[tuple[str, Entry, int]]:
    """Definition 6.2: each of these entries must lie in A_i."""
    o, plus1, minus1, plus2, minus2 = q
    return [
        ("O", o, 0),
        ("W1+", plus1, 1),
        ("W1-", minus1, 1),
        ("W2+", plus2, 2),
        ("W2-", minus2, 2),
        ("w1", weighted_sum([ONE, ONE], [plus1, minus1]), 0),
        ("w2", weighted_sum([ONE, ONE], [plus2, minus2]), 0),
    ]


def in_a(i: int, q: Poly) -> bool:
    """Membership of A_0 = ℝ + Nℝ[N, α] or A_i = ℝ + Nℝ[N, u_i, α]."""
    if q.is_constant():
        return True
    _, in_u1, in_u2, _ = q.degrees()
    return (i == 1 or in_u1 == 0) and (i == 2 or in_u2 == 0) and (q % N).is_constant()


def _require_local(q: Vector) -> None:
    if all(map(Poly.is_constant, distinct(q))):
        return  # Its pair sums need not be formed.
    for name, entry, i in _conditions(q):
        for label, units in entry.values.items():
            for p in units:
                if not in_a(i, p):
                    problem, cell = f"the vector is not local in {name}", entry.first_cell(label)
                    raise Rejected("locality", problem, cell=cell, expected=f"in A{i}", found=p)


def is_local(q: Vector) -> bool:
    try:
        _require_local(q)
    except Rejected:
        return False
    return True
