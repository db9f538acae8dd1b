"""The body of a locality certificate (docs/format.md), from a finished derivation."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import chain, compress, count
from math import prod
from operator import itemgetter, ne
from typing import assert_never

from flint import fmpq
from msgspec import Struct, field

from certify.algebra.polynomials import Poly, is_cylindrical
from certify.generate.locality.induction import Derivation
from certify.generate.locality.points import Points
from certify.generate.locality.vectors import CLASSES_IN_PART, Labels, Texts
from certify.generate.locality.walls import Product, Rule, Split, Sum, Walls
from certify.support.errors import NoClaim
from certify.support.progress import Progress

Case = list[str]
Run = tuple[int, int]
"""The first of some consecutive cells, and the one after the last."""


class _Cell(Struct, frozen=True):
    signs: list[int]
    point: list[str] | None


class _Split(Struct, frozen=True, tag_field="rule", tag="split"):
    variable: str
    at: str


class _Product(Struct, frozen=True, tag_field="rule", tag="product", omit_defaults=True):
    factors: list[list[int | None]]
    identity: list[str] | None = None


class _Sum(Struct, frozen=True, tag_field="rule", tag="sum"):
    terms: list[list[int | str]]


class _Lemma(Struct, frozen=True):
    signs: list[int]
    evidence: list[_Split | _Product | _Sum]


class _Step(Struct, frozen=True, omit_defaults=True):
    """Without its classes, it is left to be derived."""

    step: int
    adds: list[int]
    local: bool
    o: list[Case] | None = field(default=None, name="O")
    plus1: list[Case] | None = field(default=None, name="W1+")
    minus1: list[Case] | None = field(default=None, name="W1-")
    plus2: list[Case] | None = field(default=None, name="W2+")
    minus2: list[Case] | None = field(default=None, name="W2-")


class Body(Struct, frozen=True):
    literal: bool
    polynomials: list[str]
    auxiliary: list[str]
    cells: list[_Cell]
    lemmas: list[_Lemma]
    steps: list[_Step]

    @property
    def version(self) -> int:
        return 1 if all(step.o for step in self.steps) else 2


class _Numbering:
    """The certificate's numbers for polynomials: 𝒫 as the steps add it, then the auxiliary ones.

    A literal certificate lists multiples of the generator's walls, some of them more than one.
    """

    def __init__(self, added: dict[str, Poly], walls: Walls) -> None:
        self.members = {text: p for text, p in added.items() if is_cylindrical(p)}
        self.auxiliary = [text for text in added if text not in self.members]
        self.numbers = {text: k for k, text in enumerate([*self.members, *self.auxiliary], 1)}
        self.sign: dict[int, int] = {}
        """For each of the generator's signs, the first of the certificate's that says the same."""
        self._scale: dict[int, fmpq] = {}
        for text, k in reversed(self.numbers.items()):
            sign = walls.sign_for(added[text])
            self.sign |= {sign: k, -sign: -k}
            wall = walls.oriented[sign]
            self._scale[abs(sign)] = added[text].leading_coefficient() / wall.leading_coefficient()

    def signs(self, signs: Sequence[int]) -> list[int]:
        return list(map(self.sign.__getitem__, signs))

    def rule(self, rule: Rule) -> _Split | _Product | _Sum:
        match rule:
            case Split(variable, at):
                return _Split(variable, str(at))
            case Sum(terms):
                return _Sum([[self.sign[s], str(m / self._scale[abs(s)])] for s, m in terms])
            case Product(factors, identity):
                cited = [[s and self.sign[s] for s in factor] for factor in factors]
                if identity is None:
                    return _Product(cited)
                root, rest = identity
                # Removing u from a pair of signs forgets their scale.
                alone = (factor[0] for factor in factors if len(factor) == 1)
                scales = (self._scale[abs(sign)] for sign in alone if sign)
                return _Product(cited, [str(root), str(prod(scales, start=rest))])
            case _:
                assert_never(rule)


def body_of(
    derivation: Derivation, order: Sequence[int], literal: bool, progress: Progress
) -> Body:
    """`order` has the number, in the certificate, of each step of the derivation."""
    turns = sorted(range(len(order)), key=order.__getitem__)
    texts = {turn: derivation.written(turn).texts for turn in derivation.steps_to_state()}
    cells = derivation.cells
    added = {text: p for turn in turns for text, p in derivation.added[turn].items()}
    numbering = _Numbering(added, cells.walls)

    leaves = list(cells.leaves(lambda sign: numbering.sign[sign] > 0))
    points, listed = Points(cells, numbering.members.values()), []
    for done, leaf in enumerate(leaves, 1):
        progress("cells", done, len(leaves))
        listed.append(_Cell(numbering.signs(leaf.path), points.point(leaf)))
    if literal and not all(cell.point for cell in listed):
        raise NoClaim("no literal certificate found: a cell was shown neither empty nor non-empty")

    lemmas = [
        _Lemma(numbering.signs(signs), list(map(numbering.rule, evidence)))
        for signs, evidence in cells.lemmas
    ]

    cell_lists, steps = CellLists([leaf.cells[0] for leaf in leaves]), []
    for number, turn in enumerate(turns):
        members = (text for text in derivation.added[turn] if text in numbering.members)
        adds = sorted(map(numbering.numbers.__getitem__, members))
        if turn in texts:
            local = derivation.violation(turn) is None
            steps.append(_Step(number, adds, local, *cell_lists.cases_by_class(texts[turn])))
        else:
            steps.append(_Step(number, adds, derivation.local_by_the_lemma[turn]))
    return Body(literal, list(numbering.members), numbering.auxiliary, listed, lemmas, steps)


class CellLists:
    """A vector's cases as a certificate lists them: `["0-3,7", polynomial, ...]` for each class.

    `order` has the final cells from left to right, by the numbers under which they arose.
    """

    def __init__(self, order: Sequence[int]) -> None:
        self._in_order = itemgetter(*order)
        self._numerals = list(map(str, range(len(order))))
        self._all = self._text([(0, len(order))])
        # Many steps share their labels.
        self._runs = cache(self._find_runs)
        self._cells = cache(self._cells_with)

    def cases_by_class(self, parts: Sequence[Texts]) -> list[list[Case]]:
        return [
            self._cases(part, slice(start, None, classes))
            for classes, part in zip(CLASSES_IN_PART, parts, strict=True)
            for start in range(classes)
        ]

    def _cases(self, part: Texts, units: slice) -> list[Case]:
        distinct = {texts[units] for texts in part.values.values()}
        if part.labels is None or len(distinct) == 1:
            return [[self._all, *distinct.pop()]]
        labels: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for label in self._runs(part.labels):
            labels[part.values[label][units]].append(label)
        return [[self._cells(part.labels, *chosen), *texts] for texts, chosen in labels.items()]

    def _find_runs(self, labels: Labels) -> dict[int, list[Run]]:
        row = self._in_order(labels.current())
        changes = compress(count(1), map(ne, row, row[1:]))
        starts = [0, *changes]
        runs: dict[int, list[Run]] = defaultdict(list)
        for start, end in zip(starts, [*starts[1:], len(row)], strict=True):
            runs[row[start]].append((start, end))
        return runs

    def _cells_with(self, labels: Labels, *chosen: int) -> str:
        return self._text(sorted(chain(*map(self._runs(labels).__getitem__, chosen))))

    def _text(self, runs: list[Run]) -> str:
        name = self._numerals
        return ",".join([f"{name[a]}-{name[b - 1]}" if b - a > 1 else name[a] for a, b in runs])
