"""Linear forms in numbered atoms, and inequalities between them."""

from collections.abc import Iterable
from typing import NamedTuple

from flint import fmpq
from msgspec import Struct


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
        return self.terms[1:] if self.offset else self.terms

    @property
    def atoms(self) -> list[int]:
        """Those other than 1."""
        return [atom for atom, _ in self.varying]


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
