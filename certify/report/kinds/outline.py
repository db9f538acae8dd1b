"""An equivalence's lemmas as the few steps that a person would write.

Each step states verified lemmas. The others are folded into the grounds of the steps that rest on
them, so this needs to know nothing of the search that wrote the certificate.
"""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from certify.checking.claims import EquivalenceClaim
from certify.checking.decoding import Applied, Atom, Form, Inequality, Lemma
from certify.language.expression import Aggregate, Total

Ground = tuple[Literal["step", "fact", "pieces", "range", "integers"], int]
"""An earlier step, a lemma that is plain enough to quote, an atom's cases, or counting."""


class Step(NamedTuple):
    """Two lemmas that make an equation for the atom `rewritten`, one sum, or the conclusion."""

    lemmas: Sequence[int]
    grounds: set[Ground]
    rewritten: int | None = None


def negated(form: Form) -> Form:
    return tuple((atom, -coefficient) for atom, coefficient in form)


def atoms_in(inequalities: Iterable[Inequality]) -> set[int]:
    return {atom for form, _ in inequalities for atom, _ in form}


def atoms_under(inequalities: Iterable[Inequality], atoms: Sequence[Atom]) -> set[int]:
    """At any depth."""
    found = atoms_in(inequalities)
    for number, atom in reversed(list(enumerate(atoms))):
        if number in found and isinstance(atom, Applied):
            found.update(inner for inner, _ in atom.argument)
        elif number in found and isinstance(atom, Aggregate | Total):
            found.add(atom.arg)
    return found


def _other_halves(lemmas: Sequence[Lemma]) -> dict[int, int]:
    """For a lemma f ≥ 0, one that says −f ≥ 0."""
    bounds = {k: lemma.claim[0] for k, lemma in enumerate(lemmas) if len(lemma.claim) == 1}
    numbers = {form: k for k, (form, strict) in bounds.items() if form and not strict}
    return {k: numbers[negated(form)] for form, k in numbers.items() if negated(form) in numbers}


def outline(claim: EquivalenceClaim) -> list[Step]:
    """The equations that rewrite what one side alone has, the sums they need, and the end."""
    atoms, lemmas, halves = claim.atoms, claim.lemmas, _other_halves(claim.lemmas)
    applied = {number for number, atom in enumerate(atoms) if isinstance(atom, Applied)}
    ours, theirs = (applied & atoms_under([lemmas[k].claim[1]], atoms) for k in (-1, -2))
    due = ours ^ theirs if claim.is_agreement else ours - theirs
    steps: list[Step] = []
    cited_as: list[set[Ground]] = []
    for k, lemma in enumerate(lemmas):
        grounds = set[Ground]().union(*(cited_as[cited] for cited in lemma.cites))
        grounds |= {("pieces" if a in applied else "range", a) for a in lemma.splits}
        grounds |= {("integers", 0)} if lemma.integers else set()
        cited_as.append(grounds)
        if lemma.rule != "arithmetic":
            rewrites = (kind == "step" and steps[n].rewritten for kind, n in grounds)
            if len(lemma.cites) == 1 and lemma.cites[0] in halves and all(rewrites):
                continue  # An equation is put in under a sum.
            if len(lemma.cites) == 1 and all(kind in ("fact", "range") for kind, _ in grounds):
                cited_as[k] = {("fact", k)}
            else:
                cited_as[k] = {("step", len(steps))}
                steps.append(Step([k], grounds))
        elif (half := halves.get(k, k)) < k and lemma.splits:
            held = applied & atoms_in(lemma.claim)
            if rewritten := max(held & due & ours or held & due, default=None):
                due = (due | held - theirs) - {rewritten}
                steps.append(Step([half, k], grounds | cited_as[half], rewritten))
                cited_as[half] = cited_as[k] = {("step", len(steps) - 1)}
    return [*steps, Step([len(lemmas) - 2, len(lemmas) - 1], cited_as[-2] | cited_as[-1])]
