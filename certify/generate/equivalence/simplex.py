"""Whether linear inequalities have a common solution, and if not, multipliers that show it.

This is the simplex method in the form that SMT solvers use. Each direction is a variable, so a
fact is a bound on one variable, and the tableau carries over from one question to the next.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from flint import fmpq

from certify.generate.equivalence.atoms import Form, Inequality, constant

Multipliers = dict[Inequality, fmpq]
"""Positive numbers under which these facts add up to something false."""

Value = tuple[fmpq, fmpq]
"""a + b·ε for a small ε > 0, which turns a strict bound into a weak one."""

_ZERO: Value = (fmpq(0), fmpq(0))


class _Bound(NamedTuple):
    """The fact says side·variable ≥ side·limit, multiplied by `scale`."""

    variable: int
    side: int
    limit: Value
    scale: fmpq
    fact: Inequality

    def is_broken_by(self, value: Value) -> bool:
        return value < self.limit if self.side > 0 else value > self.limit


class Simplex:
    """An atom is the variable of its own number, and other directions get negative numbers."""

    def __init__(self, spend: Callable[[int], None]) -> None:
        self.spend = spend
        self.rows: dict[int, dict[int, fmpq]] = {}
        """Each basic variable as a combination of the others."""
        self.values: dict[int, Value] = {}
        self._directions: dict[Form, int] = {}
        self._bounds: dict[Inequality, _Bound] = {}

    def contradiction(self, facts: Iterable[Inequality]) -> Multipliers | None:
        tightest: dict[tuple[int, int], _Bound] = {}
        for fact in facts:
            self.spend(1)
            if bound := self._bounds.get(fact) or self._new_bound(fact):
                other = tightest.setdefault((bound.variable, bound.side), bound)
                if other is not bound and bound.is_broken_by(other.limit):
                    tightest[bound.variable, bound.side] = bound
            elif fact.form.offset < 0 or (fact.form.offset == 0 and fact.strict):
                return {fact: fmpq(1)}
        for bound in tightest.values():
            opposite = tightest.get((bound.variable, -bound.side))
            if opposite and bound.is_broken_by(opposite.limit):
                return {bound.fact: 1 / bound.scale, opposite.fact: 1 / opposite.scale}
            if bound.variable not in self.rows and bound.is_broken_by(self.values[bound.variable]):
                self._move(bound.variable, bound.limit)
        return self._repair(tightest)

    def value(self, form: Form) -> Value:
        """In the solution, after `contradiction` has found none."""
        self.spend(len(form.terms))
        value = (form.offset, fmpq(0))
        for atom, c in form.varying:
            value = _plus(value, c, self.values.get(atom, _ZERO))
        return value

    def first_met(self, cases: list[list[Inequality]]) -> list[Inequality] | None:
        """The first of these lists whose facts all hold in the solution."""
        return next((facts for facts in cases if all(map(self.meets, facts))), None)

    def meets(self, fact: Inequality) -> bool:
        value = self.value(fact.form)
        return value > _ZERO if fact.strict else value >= _ZERO

    def infimum(self, form: Form, facts: list[Inequality]) -> fmpq | None:
        """Of consistent facts. Each proof that the form is above a level gives a better level."""
        closure = [Inequality(fact.form) for fact in facts]  # It has the same infimum.
        # Unless the form falls along some ray, the proof that it does not gives a first level.
        rays = {Inequality(Form(fact.form.varying)): fact.form.offset for fact in facts}
        probe = Inequality(constant(-1) - Form(form.varying))
        if (multipliers := self.contradiction([*rays, probe])) is None:
            return None
        offsets = (c * rays[ray] for ray, c in multipliers.items() if ray != probe)
        level = form.offset - sum(offsets, fmpq(0)) / multipliers[probe]
        while True:
            probe = Inequality(constant(level) - form)
            if (multipliers := self.contradiction([*closure, probe])) is None:
                return level
            shortfall = sum((c * fact.form.offset for fact, c in multipliers.items()), fmpq(0))
            level -= shortfall / multipliers[probe]

    def _repair(self, bounds: dict[tuple[int, int], _Bound]) -> Multipliers | None:
        """Bring the basic variables within their bounds. Taking the least first, it must end."""
        while broken := [b for b in bounds.values() if b.is_broken_by(self.values[b.variable])]:
            goal = min(broken, key=lambda bound: bound.variable)
            multipliers = {goal.fact: 1 / goal.scale}
            for variable, c in sorted(self.rows[goal.variable].items()):
                blocking = bounds.get((variable, -goal.side if c > 0 else goal.side))
                if blocking is None or blocking.limit != self.values[variable]:
                    self._pivot(goal.variable, variable)
                    self._move(goal.variable, goal.limit)
                    break
                multipliers[blocking.fact] = abs(c) / blocking.scale
            else:
                return multipliers
        return None

    def _new_bound(self, fact: Inequality) -> _Bound | None:
        """A fact about constants is none."""
        if fact.form.varying:
            _, lead = fact.form.varying[-1]
            side = 1 if lead > 0 else -1
            variable = self._variable(Form(fact.form.varying) * (1 / lead))
            limit = (-fact.form.offset / lead, fmpq(side if fact.strict else 0))
            self._bounds[fact] = _Bound(variable, side, limit, abs(lead), fact)
        return self._bounds.get(fact)

    def _variable(self, direction: Form) -> int:
        for atom in direction.atoms:
            self.values.setdefault(atom, _ZERO)
        if len(direction.terms) == 1:
            return direction.atoms[0]
        if direction not in self._directions:
            variable = self._directions[direction] = -1 - len(self._directions)
            row: dict[int, fmpq] = {}
            value = _ZERO
            for atom, c in direction.terms:
                _add_to(row, c, self.rows.get(atom, {atom: fmpq(1)}))
                value = _plus(value, c, self.values[atom])
            self.rows[variable], self.values[variable] = row, value
        return self._directions[direction]

    def _move(self, variable: int, value: Value) -> None:
        """Set a variable that is not basic. The basic ones follow."""
        self.spend(len(self.rows))
        change = _plus(value, fmpq(-1), self.values[variable])
        self.values[variable] = value
        for basic, row in self.rows.items():
            if variable in row:
                self.values[basic] = _plus(self.values[basic], row[variable], change)

    def _pivot(self, leaving: int, entering: int) -> None:
        old = self.rows.pop(leaving)
        c = old.pop(entering)
        solved = {leaving: 1 / c} | {variable: -d / c for variable, d in old.items()}
        self.spend(len(self.rows) * len(solved) // 2)
        for row in self.rows.values():
            if entering in row:
                _add_to(row, row.pop(entering), solved)
        self.rows[entering] = solved


def _plus(value: Value, factor: fmpq, other: Value) -> Value:
    return value[0] + factor * other[0], value[1] + factor * other[1]


def _add_to(row: dict[int, fmpq], factor: fmpq, other: dict[int, fmpq]) -> None:
    for variable, c in other.items():
        if total := row.pop(variable, 0) + factor * c:
            row[variable] = total
