"""The atoms of a derivation, and linear forms in them. An expression is such a form, and back."""

from collections.abc import Container, Iterable, Mapping, Sequence
from itertools import chain
from typing import Literal, NamedTuple, TypeVar, assert_never

from flint import fmpq
from msgspec import Struct

from certify.language.activations import Piecewise
from certify.language.builder import Builder
from certify.language.expression import Aggregate, Expression, Feature, One, Total
from certify.language.walk import ByUnit


class Form(Struct, frozen=True, cache_hash=True):
    """Σ coefficient·atom, as (atom, coefficient) by increasing atom. Atom 0 is the constant 1."""

    terms: tuple[tuple[int, fmpq], ...] = ()

    def __add__(self, other: "Form") -> "Form":
        return combination([(fmpq(1), self), (fmpq(1), other)])

    def __sub__(self, other: "Form") -> "Form":
        return combination([(fmpq(1), self), (fmpq(-1), other)])

    def __neg__(self) -> "Form":
        return self * -1

    def __mul__(self, factor: fmpq | int) -> "Form":
        return Form(tuple((atom, c * factor) for atom, c in self.terms) if factor else ())

    @property
    def offset(self) -> fmpq:
        """The coefficient of 1."""
        return self.terms[0][1] if self.terms and self.terms[0][0] == 0 else fmpq(0)

    @property
    def varying(self) -> tuple[tuple[int, fmpq], ...]:
        """The other terms."""
        return self.terms[1:] if self.terms and self.terms[0][0] == 0 else self.terms

    @property
    def atoms(self) -> list[int]:
        """Those other than 1."""
        return [atom for atom, _ in self.varying]

    def at(self, point: Mapping[int, fmpq]) -> fmpq:
        return sum((c * point[atom] for atom, c in self.terms), fmpq(0))

    def restricted(self, atoms: Container[int]) -> "Form":
        return Form(tuple(term for term in self.terms if term[0] in atoms))


def combination(terms: Iterable[tuple[fmpq, Form]]) -> Form:
    total: dict[int, fmpq] = {}
    for factor, form in terms:
        for atom, c in form.terms:
            total[atom] = total[atom] + factor * c if atom in total else factor * c
    return Form(tuple(sorted(term for term in total.items() if term[1])))


def alone(atom: int) -> Form:
    return Form(((atom, fmpq(1)),))


def constant(value: fmpq | int) -> Form:
    return alone(0) * value


def direction(form: Form) -> tuple[Form, fmpq]:
    """x and a scale such that the form is scale·x plus a constant.

    x has coprime integer coefficients, and its last is positive.
    """
    scale = fmpq(0)
    for _, c in form.varying:
        scale = scale.gcd(c)
    scale *= 1 if form.varying[-1][1] > 0 else -1
    return Form(form.varying) * (1 / scale), scale


class Inequality(NamedTuple):
    """form > 0 if it is strict, and else form ≥ 0."""

    form: Form
    strict: bool = False

    def negated(self) -> "Inequality":
        return Inequality(-self.form, not self.strict)


Over = Literal["agg", "total"]
SUMS: tuple[Over, ...] = ("agg", "total")


class Summed(Struct, frozen=True):
    over: Over
    atom: int


class Applied(NamedTuple):
    activation: Piecewise
    argument: Form


Atom = One | Feature | Summed | Applied
A = TypeVar("A", bound=Atom)


def made_of(atom: Atom) -> list[int]:
    match atom:
        case One() | Feature():
            return []
        case Summed():
            return [atom.atom]
        case Applied():
            return atom.argument.atoms
        case _:
            assert_never(atom)


class Atoms(ByUnit[Form]):
    """Atoms are numbered as they are met. As an algebra, it gives the form of each unit."""

    def __init__(self, counting: bool = False) -> None:
        """With `counting`, as in an agreement, an activation that keeps integers is whole."""
        self.counting = counting
        self.atoms: list[Atom] = []
        self.saturating: list[bool] = []
        """Whether every activation in the atom is eventually constant."""
        self.whole: list[bool] = []
        """Whether the rules take it for an integer."""
        self._numbers: dict[Atom, int] = {}
        self._activations: dict[str, Piecewise] = {}
        self.add(One())
        self.degree = self.summed("agg", constant(1))

    def __getitem__(self, number: int) -> Atom:
        return self.atoms[number]

    def below(self, numbers: Iterable[int], under_sums: bool = True) -> list[int]:
        """These, and all that they are made of; the innermost first."""
        found, waiting = set[int](), list(numbers)
        while waiting:
            if (number := waiting.pop()) not in found:
                found.add(number)
                if under_sums or not isinstance(self.atoms[number], Summed):
                    waiting += made_of(self.atoms[number])
        return sorted(found)

    def among(self, kind: type[A], numbers: Iterable[int]) -> dict[int, A]:
        """Those of that kind."""
        return {n: atom for n in numbers if isinstance(atom := self.atoms[n], kind)}

    def add(self, atom: Atom) -> int:
        if atom not in self._numbers:
            self._numbers[atom] = len(self.atoms)
            self.atoms.append(atom)
            parts = made_of(atom)
            grows = isinstance(atom, Applied) and not atom.activation.eventually_constant
            self.saturating.append(not grows and all(self.saturating[part] for part in parts))
            has_whole_parts = all(self.whole[part] for part in parts)
            self.whole.append(has_whole_parts and self._keeps_integers(atom))
        return self._numbers[atom]

    def _keeps_integers(self, atom: Atom) -> bool:
        if not isinstance(atom, Applied):
            return True
        sigma, x = atom
        coefficients = (c for piece in sigma.pieces for c in piece.coeffs())
        numbers = chain(sigma.values, coefficients, (c for _, c in x.terms))
        return self.counting and all(c.q == 1 for c in numbers)

    def applied(self, activation: Piecewise, argument: Form) -> int:
        return self.add(Applied(self._activations.setdefault(activation.key, activation), argument))

    def summed(self, over: Over, form: Form) -> Form:
        return combination((c, alone(self.add(Summed(over, atom)))) for atom, c in form.terms)

    def summand(self, over: Over, form: Form) -> Form:
        """The g for which the form is that sum of g, plus terms of other kinds."""
        factors, sums = dict(form.terms), self.among(Summed, form.atoms).items()
        return combination((factors[n], alone(atom.atom)) for n, atom in sums if atom.over == over)

    def growing(self, form: Form) -> list[int]:
        """Its atoms that hold an activation which is not eventually constant."""
        return [atom for atom in form.atoms if not self.saturating[atom]]

    def constant(self, units: Sequence[fmpq]) -> list[Form]:
        return [constant(c) for c in units]

    def feature(self, index: int) -> list[Form]:
        return [alone(self.add(Feature(index)))]

    def linear(self, terms: Sequence[tuple[fmpq, list[Form]]]) -> list[Form]:
        units = range(len(terms[0][1]))
        return [combination((c, value[unit]) for c, value in terms) for unit in units]

    def aggregate(self, value: list[Form]) -> list[Form]:
        return [self.summed("agg", form) for form in value]

    def total(self, value: list[Form]) -> list[Form]:
        return [self.summed("total", form) for form in value]

    def activate(self, activation: Piecewise, value: list[Form]) -> list[Form]:
        return [alone(self.applied(activation, form)) for form in value]

    def expression(self, form: Form) -> Expression:
        """An expression with that form."""
        builder, steps = Builder(), list[int]()
        for atom in self.atoms:
            match atom:
                case One() | Feature():
                    steps.append(builder.add(atom))
                case Summed():
                    step = Aggregate if atom.over == "agg" else Total
                    steps.append(builder.add(step(steps[atom.atom])))
                case Applied():
                    argument = _linear_step(builder, atom.argument, steps)
                    steps.append(builder.activate(atom.activation, argument))
                case _:
                    assert_never(atom)
        return builder.finish(_linear_step(builder, form, steps))


def _linear_step(builder: Builder, form: Form, steps: list[int]) -> int:
    """People write the positive terms first, and the constant last."""
    terms = sorted(form.terms, key=lambda term: (term[0] == 0, term[1] < 0, -term[0]))
    return builder.linear((c, steps[atom]) for atom, c in terms)
