"""Constant bounds on a form that hold at every node of every graph."""

from collections.abc import Sequence
from typing import NamedTuple, assert_never

from flint import fmpq

from certify.generate.equivalence.atoms import (
    Applied,
    Form,
    Inequality,
    Over,
    Summed,
    alone,
    constant,
    direction,
)
from certify.generate.equivalence.derivation import (
    Branching,
    CiteLemma,
    Derivation,
    FeatureRange,
    IntegerGap,
    Split,
)
from certify.generate.equivalence.simplex import Simplex
from certify.language.expression import Feature, One

MOST_SPLIT = 4
"""A form with more activations than this is bounded term by term."""

_SUMS: tuple[Over, ...] = ("agg", "total")


class Floor(NamedTuple):
    """The form is at least `value`, as these splits show."""

    value: fmpq
    splits: list[Split]


class Bounds:
    def __init__(self, derivation: Derivation) -> None:
        self.derivation, self.atoms = derivation, derivation.atoms
        self._floors: dict[tuple[Form, Over | None], Floor | None] = {}
        self._facts: dict[int, list[int]] = {}

    def floor(self, form: Form, under: Over | None = None) -> Floor | None:
        """A lower bound, if one is found. Under ◇ it need hold only where there is a neighbour."""
        if (form, under) not in self._floors:
            splits = self._splits(form)
            facts = [Inequality(self.atoms.degree - constant(1))] if under == "agg" else []
            least = _least(
                form, facts, self.derivation.ordered(splits), Simplex(self.derivation.spend)
            )
            if under == "agg":
                splits.insert(0, IntegerGap(self.atoms.degree))
            self._floors[form, under] = Floor(min(least), splits) if least else None
        return self._floors[form, under]

    def non_negative(self, form: Form, splits: list[Split], under: Over | None = None) -> int:
        """The lemma that form ≥ 0, as a sum of that kind may cite it."""
        excuse = (self.derivation.isolated,) if under == "agg" else ()
        return self.derivation.prove((*excuse, Inequality(form)), splits)

    def cite(self, form: Form, floor: Floor) -> Split:
        """That the form is at least its floor, everywhere."""
        return CiteLemma(self.non_negative(form - constant(floor.value), floor.splits))

    def _splits(self, form: Form) -> list[Split]:
        """What may bear on the form: facts about its sums, and the pieces of its activations."""
        applied = self._applied_within(form)
        if len(applied) > MOST_SPLIT:
            applied = {}
        forms = [form, *(atom.argument for atom in applied.values())]
        mentioned = sorted({atom for each in forms for atom in each.atoms})
        lemmas = [lemma for atom in mentioned for lemma in self._facts_of(atom)]
        for each in forms:
            lemmas += self._facts_of_whole_sums(each)
        splits: list[Split] = [CiteLemma(lemma) for lemma in lemmas]
        for number, atom in applied.items():
            splits += [*self._gaps(atom), *self.derivation.pieces(number)]
        return splits

    def _applied_within(self, form: Form) -> dict[int, Applied]:
        """The activations of the form, and of their arguments, that stand under no sum."""
        found: dict[int, Applied] = {}
        waiting = form.atoms
        while waiting and len(found) <= MOST_SPLIT:
            number = waiting.pop()
            if isinstance(atom := self.atoms[number], Applied) and number not in found:
                found[number] = atom
                waiting += atom.argument.atoms
        return found

    def _gaps(self, atom: Applied) -> list[Split]:
        """An argument that counts cannot come near a breakpoint that it cannot reach."""
        argument = atom.argument
        if not argument.varying or not all(self.atoms.whole[part] for part in argument.atoms):
            return []
        count, scale = direction(argument)
        points = ((point - argument.offset) / scale for point in atom.activation.breakpoints)
        return [IntegerGap(count - constant(fmpq(x.floor()))) for x in points if x.q != 1]

    def _facts_of(self, number: int) -> list[int]:
        """Lemmas h ≥ 0 about one atom."""
        if number not in self._facts:
            self._facts[number] = []  # The bounds of an activation do not rest on themselves.
            self._facts[number] = self._new_facts(number)
        return self._facts[number]

    def _new_facts(self, number: int) -> list[int]:
        atom, value = self.atoms[number], alone(number)
        match atom:
            case One():
                return [self.non_negative(value, [])]
            case Feature():
                ranges = (value, constant(1) - value)
                return [self.non_negative(form, [FeatureRange(number)]) for form in ranges]
            case Summed():
                inner = [*self._facts_of(atom.atom), *self._facts_of(0)]
                return [self.derivation.summed(atom.over, lemma) for lemma in inner]
            case Applied():
                slopes = {fmpq(0), atom.activation.tail(-1)[1], atom.activation.tail(1)[1]}
                rests = [value - atom.argument * slope for slope in sorted(slopes)]
                forms = [rest * sign for rest in rests for sign in (1, -1)]
                inner = [lemma for part in atom.argument.atoms for lemma in self._facts_of(part)]
                return [*dict.fromkeys(inner), *self._bounded_below(forms, None)]
            case _:
                assert_never(atom)

    def _facts_of_whole_sums(self, form: Form) -> list[int]:
        """A sum is often bounded where its terms, taken apart, are not."""
        lemmas = []
        for over in _SUMS:
            summand = self.atoms.summand(over, form)
            if summand.varying:
                for lemma in self._bounded_below([summand, -summand], over):
                    lemmas.append(self.derivation.summed(over, lemma))
                lemmas.append(self.derivation.summed(over, *self._facts_of(0)))
        return lemmas

    def _bounded_below(self, forms: list[Form], under: Over | None) -> list[int]:
        lemmas = []
        for form in forms:
            if floor := self.floor(form, under):
                lemmas.append(self.non_negative(form - constant(floor.value), floor.splits, under))
        return lemmas


def _least(
    form: Form, facts: list[Inequality], splits: Sequence[Branching], simplex: Simplex
) -> list[fmpq] | None:
    """The infimum in each case that can occur, or None if some case has none."""
    while splits and len(splits[0][1]) == 1:
        facts, splits = facts + splits[0][1][0], splits[1:]
    if simplex.contradiction(facts):
        return []
    if not splits:
        value = simplex.infimum(form, facts)
        return None if value is None else [value]
    values: list[fmpq] = []
    for added in splits[0][1]:
        found = _least(form, facts + added, splits[1:], simplex)
        if found is None:
            return None
        values += found
    return values
