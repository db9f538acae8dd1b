"""The signs that are known on each cell, and what an activation learns from them."""

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from operator import and_

from ..core.errors import Rejected
from ..core.family import ALPHA, U1, U2, N, Poly
from ..induction.arithmetic import pay_for_deduction
from ..induction.bounds import plain_sign
from ..induction.by_cell import ByCell, Entry, Units, everywhere, look_up, on_each_cell
from ..induction.polynomials import leading
from .cells import Known, Walls, cell_range
from .records import Lemma

ALWAYS = 2**62
"""Stands for a sign that holds on all of Θ. No list is long enough to reach its number."""


def deduce(known: Known, cells: int, walls: Walls, lemmas: list[Lemma]) -> list[Poly]:
    """Add the plain signs to those of the cells' paths, and then all that the lemmas give.

    Gives the polynomials that it has taken to be positive on all of Θ.
    """
    all_cells, positive = cell_range(0, cells), []
    for sign, p in walls.oriented.items():
        if sign > 0 and (plain := plain_sign(p)):
            known[walls.same[plain * sign]] = all_cells
            positive.append(p * plain)
    mirror = {sign: walls.sign_for(mirrored(p)) for sign, p in walls.oriented.items()}
    stated = {tuple(sorted(walls.same[sign] for sign in lemma.signs)) for lemma in lemmas}
    exchanged = {tuple(sorted(mirror[sign] for sign in lemma.signs)) for lemma in lemmas}
    clashes = sorted(signs for signs in stated | exchanged if 0 not in signs)
    before = None
    while known != before:
        pay_for_deduction(len(known), clashes, cells)
        before = dict(known)
        clashes.reverse()  # A chain of lemmas then takes few rounds, whichever way it runs.
        for signs in clashes:
            holds = [known[sign] for sign in signs]
            for place, sign in enumerate(signs):
                # Not p > 0 gives p < 0: off the walls for a member, and at once for a weak sign.
                known[-sign] |= reduce(and_, holds[:place] + holds[place + 1 :], all_cells)
    return positive


class CellSigns:
    """Answers one step's questions about leading coefficients, and keeps a record of them."""

    def __init__(self, walls: Walls, truth_of: Callable[[int], ByCell[int]]) -> None:
        self.walls = walls
        self.truth_of = truth_of
        """For a sign: 1 where it is known, −1 where only its opposite is, and 0 elsewhere."""
        self.arguments: list[Poly] = []
        self.consulted: set[int] = set()
        self.plain: list[Iterable[Poly]] = []
        """Polynomials that are taken to be positive on all of Θ, by a direct bound."""

    def leading(self, entry: Entry) -> ByCell[Sequence[int]]:
        signs = look_up(on_each_cell(self._saying_positive, entry), self._truth)
        for label, found in signs.values.items():
            if 0 in found:
                cell = signs.first_cell(label)
                due = f"a sign for {leading(entry.on(cell)[found.index(0)])}"
                problem = "the sign of a leading coefficient is not known on the cell"
                raise Rejected("sign", problem, cell=cell, expected=due, found="none")
        return signs

    def _saying_positive(self, arguments: Units) -> list[int]:
        """For each argument, the sign which says that its leading coefficient is positive."""
        self.arguments += arguments
        signs = []
        for argument in arguments:
            if argument.is_constant():
                signs.append(ALWAYS)  # An activation does not use this one.
            elif plain := plain_sign(top := leading(argument)):
                self.plain.append([top * plain])
                signs.append(plain * ALWAYS)
            else:
                signs.append(self.walls.sign_for(top))
                self.consulted.add(abs(signs[-1]))
        return signs

    def _truth(self, sign: int) -> ByCell[int]:
        return everywhere(sign // ALWAYS) if abs(sign) == ALWAYS else self.truth_of(sign)


def mirrored(p: Poly) -> Poly:
    """p with u1 and u2 exchanged. That exchange maps Θ onto itself."""
    return p.compose(N, U2, U1, ALPHA)
