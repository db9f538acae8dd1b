"""The tree of cells. A wall is pushed down it, and splits just the cells that it crosses."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import permutations

from msgspec import Struct

from certify.algebra.polynomials import Poly, is_cylindrical
from certify.algebra.roots import Intervals, meet
from certify.generate.locality.lemmas import Lemma, TooManyPieces
from certify.generate.locality.unseparated import OneVariable, Subdivision
from certify.generate.locality.vectors import shown
from certify.generate.locality.walls import Elimination, Walls
from certify.support import limits


class Obstructed(Exception):
    """The induction needs this polynomial's sign and cannot have it, for the reason given."""

    def __init__(self, polynomial: Poly, why: str) -> None:
        super().__init__(f"the sign of {shown(polynomial)}, which {why}")


class Node(Struct, eq=False):
    """The points where the signs of `path` hold; `shadow` is cast by the separated ones."""

    shadow: Intervals
    cells: list[int]
    parent: "Node | None" = None
    path: tuple[int, ...] = ()
    last: int = 0
    separated: bool = True
    children: tuple["Node", ...] = ()


class Cells:
    """Cells are numbered as they arise. When one splits, its positive half keeps its number."""

    def __init__(self, bits: int) -> None:
        self.walls = Walls()
        self.elimination = Elimination(self.walls, bits)
        self.one_variable = OneVariable(self.walls, bits)
        self.subdivision = Subdivision()
        self.root = Node(self.elimination.line.whole, [0])
        self.origin = [0]
        """For each cell, the one that it was split from."""
        self.lemmas: list[Lemma] = []
        self._lemmas_with: dict[tuple[int, ...], list[frozenset[int]]] = defaultdict(list)
        self._clashes: set[tuple[int, ...]] = set()
        """The lemmas of two signs, in both orders: most questions end here."""

    def leaves(self, is_first: Callable[[int], bool]) -> Iterator[Node]:
        """From left to right; `is_first` says of a split's sign whether its side is the left."""
        stack = [self.root]
        while stack:
            node = stack.pop()
            if node.children:
                plus, minus = node.children
                stack += (minus, plus) if is_first(plus.last) else (plus, minus)
            else:
                yield node

    def settle(self, wall: int, wanted: Callable[[Sequence[int]], bool] | None = None) -> list[int]:
        """Each cell's sign for the wall, ±1, splitting as needed. It may be 0 where not wanted."""
        signs = [0] * len(self.origin)
        separated = wall in self.walls.bound
        stack = [(self.root, self.elimination.alone(wall), self.elimination.alone(-wall))]
        while stack:
            node, plus, minus = stack.pop()
            if wanted and not wanted(node.cells):
                continue
            if abs(node.last) == wall:
                sign = node.last // wall
            else:
                plus, minus = self._shadows_in(node, wall, plus, minus)
                sign = 0 if plus and minus else 1 if plus else -1
                if sign and (-sign * wall, node.last) not in self._clashes:
                    self._exclude(node, -sign * wall)
            if not sign and not (separated and node.separated):
                sign = self._by_roots(node, wall)
            if not sign and node.children:
                stack += [(node.children[1], plus, minus), (node.children[0], plus, minus)]
            elif sign or (sign := self._search(node, wall)):
                for cell in node.cells:
                    signs[cell] = sign
            else:
                self._split(node, wall, plus, minus)
                signs[node.cells[0]] = 1
                signs.append(-1)
        return signs

    def _shadows_in(
        self, node: Node, wall: int, plus: Intervals, minus: Intervals
    ) -> tuple[Intervals, Intervals]:
        """The shadows of the wall's two sides within a node, from those within its parent."""
        if node.shadow is not self.root.shadow:
            plus, minus = meet(plus, node.shadow), meet(minus, node.shadow)
        track = self.walls.track.get(wall)
        if not track or track != self.walls.track.get(node.last):
            return plus, minus
        # One side of the wall bounds u from the side opposite to the node's sign.
        bound = self.walls.bound
        own = bound[node.last]
        opposed = wall if bound[wall].lower != own.lower else -wall
        pair = (own, bound[opposed]) if own.lower else (bound[opposed], own)
        room = self.elimination.room(*pair).shadow
        return (meet(plus, room), minus) if opposed == wall else (plus, meet(minus, room))

    def _exclude(self, node: Node, sign: int) -> None:
        """See that a lemma rules the sign out. It must cite the node's, as the parent has room."""
        signs = (*node.path, sign)
        if not self._is_excluded(signs, (sign, node.last) if node.last else (sign,)):
            self._record(self.elimination.lemma(signs))

    def _is_excluded(self, signs: tuple[int, ...], key: tuple[int, ...]) -> bool:
        """Whether a lemma that cites the one or two signs of `key` rules these out."""
        return any(map(frozenset(signs).issuperset, self._lemmas_with[key]))

    def _record(self, lemma: Lemma) -> None:
        self.lemmas.append(lemma)
        mirrored = map(self.walls.mirror.__getitem__, lemma.signs)
        for image in {frozenset(lemma.signs), frozenset(mirrored)}:
            for key in (*permutations(image, 1), *permutations(image, 2)):
                self._lemmas_with[key].append(image)
            if len(image) == 2:
                self._clashes.update(permutations(image))

    def _by_roots(self, node: Node, wall: int) -> int:
        """The wall's sign on all of a node, if it has one variable and its roots tell; else 0."""
        for sign in (wall, -wall):
            if not self.one_variable.leaves_room(node.path, sign):
                if not self._is_excluded((*node.path, sign), (sign,)):
                    try:
                        self._record(self.one_variable.lemma(node.path, sign))
                    except TooManyPieces:
                        return 0
                return -sign // wall
        return 0

    def _search(self, leaf: Node, wall: int) -> int:
        """The wall's sign on a cell whose shadows do not tell, or 0 if it must be split."""
        if leaf.separated and wall in self.walls.bound:
            return 0
        if self.one_variable.is_cut(leaf.path, wall):
            return 0
        for sign in (1, -1):
            if self._is_excluded((*leaf.path, -sign * wall), (-sign * wall,)):
                return sign
        for sign in (1, -1):
            signs = (-sign * wall, *leaf.path[::-1])
            answer = self.subdivision.decide({s: self.walls.oriented[s] for s in signs})
            if isinstance(answer, Lemma):
                # Against an empty cell the lemma may not cite the wall; it holds with it too.
                self._record(Lemma(sorted({-sign * wall, *answer.signs}, key=abs), answer.evidence))
                return sign
        polynomial = self.walls.oriented[wall]
        if not is_cylindrical(polynomial):
            raise Obstructed(polynomial, "is not cylindrical and was not shown to be nonzero")
        if self.subdivision.boxes_left <= 0:
            raise Obstructed(polynomial, "was not found before the budget of boxes was spent")
        return 0

    def _split(self, leaf: Node, wall: int, plus: Intervals, minus: Intervals) -> None:
        old, new = leaf.cells[0], len(self.origin)
        limits.within(new + 1, limits.CELLS, "cells")
        self.origin.append(old)
        separated = leaf.separated and wall in self.walls.bound
        leaf.children = (
            Node(plus, [old], leaf, (*leaf.path, wall), wall, separated),
            Node(minus, [new], leaf, (*leaf.path, -wall), -wall, separated),
        )
        node: Node | None = leaf
        while node:
            node.cells.append(new)
            node = node.parent
