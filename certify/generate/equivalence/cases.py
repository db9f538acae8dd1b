"""The search for the cases of a lemma, which `express` and `agree` share.

A split is made only when the solution at hand meets none of its alternatives. When it meets all
that is known of its atoms, it is cut off for not being whole, or else the lemma stays open.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable

from flint import fmpq

from certify.generate.equivalence.atoms import Applied, Form, Inequality, alone, constant, direction
from certify.generate.equivalence.derivation import (
    Branching,
    Claim,
    Derivation,
    IntegerGap,
    Split,
    Stuck,
)
from certify.generate.equivalence.simplex import Simplex

Point = dict[int, fmpq]
"""A value for each atom. No graph need have a node with these."""

_PLAIN_CUTS, _MOST_CUTS = 6, 40
"""Cuts along atoms may follow a thin strip for ever. Then arguments are cut; then it stays open."""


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

        They are integers where they must be, unless `whole` is false or the cuts ran out.
        """
        atoms = self.local([*about, *(atom for form, _ in claim for atom in form.atoms)])
        integers = [alone(atom) for atom in reversed(atoms) if whole and self.atoms.whole[atom]]
        cuts: set[Inequality] = set()

        def choose(facts: list[Inequality], solution: Simplex, splits: list[Branching]) -> Split:
            point = {0: fmpq(1)} | {atom: solution.value(alone(atom))[0] for atom in atoms}
            case = facts + [fact for _, cases in splits for fact in solution.first_met(cases) or ()]
            if lemma := self.learn(point, facts):
                splits += self.derivation.ordered([lemma])
                return lemma
            made = len(cuts & {*facts})
            arguments = self._whole_arguments(atoms) if made >= _PLAIN_CUTS else []
            if made > _MOST_CUTS or (cut := _cut(arguments + integers, solution)) is None:
                raise Open(point, case)
            cuts.update(fact for (fact,) in self.derivation.alternatives(IntegerGap(cut)))
            return IntegerGap(cut)

        return self.derivation.prove(claim, self.known(claim, atoms), choose)

    def _whole_arguments(self, atoms: list[int]) -> list[Form]:
        applied = (atom for number in atoms if isinstance(atom := self.atoms[number], Applied))
        forms = (direction(atom.argument)[0] for atom in applied if atom.argument.atoms)
        return [form for form in forms if all(self.atoms.whole[atom] for atom in form.atoms)]


def _cut(integers: list[Form], solution: Simplex) -> Form | None:
    """Along the first form that is not whole."""
    for form in integers:
        x, beside = solution.value(form)
        if x.q != 1 or beside:
            return form - constant(fmpq(x.ceil() - 1 if beside < 0 else x.floor()))
    return None
