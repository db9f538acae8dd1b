"""The search for the cases of a lemma, which `express` and `agree` share.

A split is made only when the solution at hand meets none of its alternatives. When it meets all
that is known of its atoms, it is cut off for not being whole, or else the lemma stays open.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable

from flint import fmpq, fmpq_mat, fmpz_mat

from certify.generate.equivalence.atoms import Form, Inequality, alone, combination, constant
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
    def known(self, claim: Claim, atoms: list[int], whole: bool) -> Iterable[Split]:
        """What may bear on a claim with these local atoms. `whole` is as in `prove`."""

    def learn(self, point: Point, facts: list[Inequality]) -> Split | None:
        """A new lemma that excludes the point."""
        return None

    def local(self, atoms: Iterable[int]) -> list[int]:
        """These, and all that their activations hold under no sum; the outermost first."""
        return self.atoms.below(atoms, under_sums=False)[::-1]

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

        return self.derivation.prove(claim, self.known(claim, atoms, whole), choose)


def _plain_cut(integers: list[int], solution: Simplex) -> Form | None:
    for atom in integers:
        x, beside = solution.value(alone(atom))
        if x.q != 1 or beside:
            return alone(atom) - constant(fmpq(x.ceil() - 1 if beside < 0 else x.floor()))
    return None


def flat_cut(atoms: list[int], facts: list[Inequality], simplex: Simplex) -> Form | None:
    """An integer form x such that few splits into x ≤ 0 and x ≥ 1 exhaust the consistent facts.

    This is a step of Lenstra's method: a polyhedron holds an integer point, or is thin somewhere.
    `simplex` holds a solution. If the atoms can be whole, it gets such a one and x is None.
    """
    near = 16 * sum(abs(simplex.value(alone(atom))[0]) + 1 for atom in atoms)
    if _cut_within(constant(near), atoms, facts, simplex) is None:  # A small point is nicer.
        return None
    # If there is an integer point, there is one within a minor, which has no more rows than atoms.
    bits = sorted(sum(c.height_bits() + 1 for _, c in fact.form.terms) for fact in facts)
    size = len({atom for fact in facts for atom, _ in fact.form.terms})
    return _cut_within(constant(fmpq(2) ** sum(bits[-size - 1 :])), atoms, facts, simplex)


def _cut_within(
    far: Form, atoms: list[int], facts: list[Inequality], simplex: Simplex
) -> Form | None:
    boxed = [*facts, *(Inequality(far + alone(atom) * sign) for atom in atoms for sign in (1, -1))]

    def form_of(row: list[fmpq]) -> Form:
        return combination(zip(row, map(alone, atoms), strict=True))

    def lowest(form: Form) -> fmpq_mat:
        simplex.infimum(form, boxed)
        return fmpq_mat([[simplex.value(alone(atom))[0] for atom in atoms]])

    # Chords, each at its longest across the earlier ones, have the polyhedron's shape.
    chords, centre, size = list[list[fmpq]](), fmpq_mat(1, len(atoms)), len(atoms)
    across: list[list[fmpq]] = [[fmpq(0)] * size]
    for _ in atoms:
        normals, _ = fmpq_mat(across).numer_denom()[0].nullspace()
        normal = [fmpq(x) for x in normals.transpose().tolist()[0]]
        low, high = lowest(form_of(normal)), lowest(-form_of(normal))
        chord = (high - low).entries()
        has_width = sum(x * y for x, y in zip(chord, normal, strict=True)) != 0
        across.append(chord if has_width else normal)
        chords += [chord] * has_width
        centre += (low + high) / (2 * size)

    # Row i says how far atom i varies along each chord; its unit vector keeps the rows independent.
    scale = far.offset * size * fmpq_mat(across).numer_denom()[1]  # Rounding would bloat the cuts.
    units = [[int(i == j) for j in range(size)] for i in range(size)]
    rows = [[(c[i] * scale).floor() for c in chords] + units[i] for i in range(size)]
    directions = [list(map(fmpq, row[-size:])) for row in fmpz_mat(rows).lll().tolist()]
    middles = (centre * fmpq_mat(directions).transpose()).entries()
    forms = list(zip(map(form_of, directions), middles, strict=True))

    rounded = [x - constant(fmpq((middle + fmpq(1, 2)).floor())) for x, middle in forms]
    if not simplex.contradiction([*facts, *(Inequality(x * s) for x in rounded for s in (1, -1))]):
        return None
    return next(
        x - constant(fmpq(middle.floor()))
        for x, middle in forms
        if middle.q != 1 or simplex.infimum(x, boxed) != middle
    )
