"""The search for the cases of a lemma, which `express` and `agree` share.

A split is made only when the solution at hand meets none of its alternatives. When it meets all
that is known of its atoms, it is cut off for not being whole, or else the lemma stays open.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable

from flint import fmpq

from certify.generate.equivalence.atoms import Applied, Form, Inequality, alone, constant
from certify.generate.equivalence.derivation import (
    Branching,
    Claim,
    Derivation,
    IntegerGap,
    Split,
    Stuck,
)
from certify.generate.equivalence.lattice import flat_cut
from certify.generate.equivalence.simplex import Simplex

Point = dict[int, fmpq]
"""A value for each atom. No graph need have a node with these."""

_PLAIN_CUTS, _FEW_ATOMS = 6, 16
"""Cuts along single atoms need not end. After so many, few atoms are left to `flat_cut`."""


class Open(Stuck):
    def __init__(self, point: Point, facts: list[Inequality]) -> None:
        super().__init__("a case is left that the rules do not exclude")
        self.point, self.facts = point, facts


class CaseSearch(ABC):
    """A subclass says what is known of the atoms."""

    def __init__(self, derivation: Derivation) -> None:
        self.derivation, self.atoms = derivation, derivation.atoms

    @abstractmethod
    def known(self, claim: Claim, atoms: list[int]) -> Iterable[Split]:
        """What may bear on a claim with these local atoms."""

    def learn(self, point: Point, facts: list[Inequality]) -> Split | None:
        """A new lemma that excludes the point."""
        return None

    def local(self, atoms: Iterable[int]) -> list[int]:
        """These, and all that their activations hold under no sum; the outermost first."""
        found, waiting = set[int](), list(atoms)
        while waiting:
            if (number := waiting.pop()) not in found:
                found.add(number)
                if isinstance(atom := self.atoms[number], Applied):
                    waiting += atom.argument.atoms
        return sorted(found, reverse=True)

    def prove(self, claim: Claim, about: tuple[int, ...] = (), whole: bool = True) -> int:
        """Raises Open, with values for the atoms of the claim and those of `about`.

        They are integers where they must be, unless `whole` is false.
        """
        atoms = self.local([*about, *(atom for form, _ in claim for atom in form.atoms)])
        integers = [atom for atom in reversed(atoms) if whole and self.atoms.whole[atom]]
        cuts: set[Inequality] = set()

        def choose(facts: list[Inequality], solution: Simplex, splits: list[Branching]) -> Split:
            point = {0: fmpq(1)} | {atom: solution.value(alone(atom))[0] for atom in atoms}
            case = facts + [fact for _, cases in splits for fact in solution.first_met(cases) or ()]
            if lemma := self.learn(point, facts):
                splits += self.derivation.ordered([lemma])
                return lemma
            cut = _plain_cut(integers, solution)
            if cut and len(integers) <= _FEW_ATOMS and len(cuts & {*facts}) >= _PLAIN_CUTS:
                cut = flat_cut(integers, case, solution)
                point |= {atom: solution.value(alone(atom))[0] for atom in atoms}
            if cut is None:
                raise Open(point, case)
            cuts.update(fact for (fact,) in self.derivation.alternatives(IntegerGap(cut)))
            return IntegerGap(cut)

        return self.derivation.prove(claim, self.known(claim, atoms), choose)


def _plain_cut(integers: list[int], solution: Simplex) -> Form | None:
    for atom in integers:
        x, beside = solution.value(alone(atom))
        if x.q != 1 or beside:
            return alone(atom) - constant(fmpq(x.ceil() - 1 if beside < 0 else x.floor()))
    return None
