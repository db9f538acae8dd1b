"""Clamping ReLUs away, where only the values inside a window matter.

The verdict depends on a value only between 0 and 1, and an eventually constant activation on its
argument only between its outermost breakpoints.
"""

from typing import NamedTuple

from flint import fmpq

from certify.generate.equivalence.atoms import Applied, Form, Inequality, Over, alone, constant
from certify.generate.equivalence.bounds import Bounds
from certify.generate.equivalence.derivation import CiteLemma, Derivation, Split, Stuck
from certify.language.activations import clamp, named

MOST_CASES = 6
"""Each ReLU under no sum doubles the size of the result."""
_TOO_FAST = "a sum of ReLUs is compared with something that may grow as fast"


class Window(NamedTuple):
    low: fmpq
    high: fmpq

    def end(self, sign: int) -> fmpq:
        return self.high if sign > 0 else self.low


class Alike(NamedTuple):
    """A form with saturating activations alone, whose clamp to a window is that of another form."""

    form: Form
    clamped: Form
    """That clamp, with saturating activations alone."""
    gives_clamp: list[Split]
    """What shows that `clamped` is the other form's clamp."""

    def splits(self, derivation: Derivation) -> list[Split]:
        """What shows that the two forms have one clamp."""
        if self.clamped == self.form:
            return self.gives_clamp
        return self.gives_clamp + derivation.pieces(*self.clamped.atoms)


class _Rewritten(NamedTuple):
    form: Form
    splits: list[Split]
    """What shows that it has the same clamp as the old form."""
    inside: bool = False
    """Whether it is its own clamp."""


class Windows:
    """Its forms are in normal form: each activation that grows is a ReLU."""

    def __init__(self, bounds: Bounds) -> None:
        self.bounds, self.derivation, self.atoms = bounds, bounds.derivation, bounds.atoms
        self._found: dict[tuple[Form, Window], Alike] = {}
        self.obstacles: dict[Form, str] = {}
        """For the argument of a saturating activation that keeps its ReLUs, the reason."""

    def alike(self, form: Form, window: Window) -> Alike:
        """Raises Stuck if no rule applies."""
        if (form, window) not in self._found:
            new, splits, inside = self._rewrite(form, window)
            original = self._clamped(form, window)
            clamped = new if inside else self._clamped(new, window)
            pieces = self.derivation.pieces(*original.atoms)
            splits = splits + pieces + ([] if inside else self.derivation.pieces(*clamped.atoms))
            equal = self.derivation.equate(original, clamped, splits)
            self._found[form, window] = Alike(new, clamped, equal + pieces)
        return self._found[form, window]

    def _clamped(self, form: Form, window: Window) -> Form:
        if form.varying:
            return alone(self.atoms.applied(named(clamp(*window), "clamp"), form))
        return constant(clamp(*window)(form.offset))

    def _rewrite(self, form: Form, window: Window) -> _Rewritten:
        growing = self.atoms.growing(form)
        if not growing:
            return _Rewritten(form, [])
        for sign in (1, -1):
            floor = self.bounds.floor(form * sign)
            if floor and floor.value >= window.end(sign) * sign:
                return _Rewritten(
                    constant(window.end(sign)), [self.bounds.cite(form * sign, floor)]
                )
        relus = [(n, atom) for n in growing if isinstance(atom := self.atoms[n], Applied)]
        for _, atom in relus:
            if atom.activation.eventually_constant:
                raise Stuck(self.obstacles.get(atom.argument, _TOO_FAST))
        for number, relu in reversed(relus):
            if rewritten := self._by_term(form, window, number, relu.argument):
                return rewritten
        if len(relus) > MOST_CASES:
            raise Stuck(f"more than {MOST_CASES} ReLUs stand side by side under no further sum")
        if relus:
            number, relu = relus[-1]
            return self._by_cases(form, window, number, relu.argument)
        over: Over = "agg" if self.atoms.growing(self.atoms.summand("agg", form)) else "total"
        return self._by_summands(form, window, over)

    def _by_term(self, form: Form, window: Window, relu: int, x: Form) -> _Rewritten | None:
        """In rest + c·ReLU(±x), with c > 0 and the rest bounded below, no large ReLU matters."""
        c = dict(form.terms)[relu]
        sign, without = 1 if c > 0 else -1, form - alone(relu) * c
        for rest, argument in (without, x), (without + x * c, -x):
            if rest.varying and (floor := self.bounds.floor(rest * sign)):
                height = (window.end(sign) * sign - floor.value) / abs(c)
                capped = self.alike(argument, Window(fmpq(0), max(height, fmpq(1))))
                splits = [self.bounds.cite(rest * sign, floor), *self.derivation.pieces(relu)]
                return self._go_on(rest + capped.clamped * c, window, splits + capped.gives_clamp)
        return None

    def _by_cases(self, form: Form, window: Window, relu: int, x: Form) -> _Rewritten:
        """l + c·ReLU(x) is the greater of l and l + c·x if c > 0, and else the lesser."""
        c = dict(form.terms)[relu]
        sign, rest = 1 if c > 0 else -1, form - alone(relu) * c
        off, on = self.alike(rest, window), self.alike(rest + x * c, window)
        splits = [*self.derivation.pieces(relu), *off.gives_clamp, *on.gives_clamp]
        losing = constant(window.end(-sign))
        for one, other in (off, on), (on, off):
            if one.clamped == losing:
                return _Rewritten(other.form, splits + other.splits(self.derivation))
        slack = (losing * 2 - rest * 2 - x * c) * sign
        if not slack.varying and slack.offset >= 0:  # As in |x|: one of the two is always losing.
            return _Rewritten(off.clamped + on.clamped - losing, splits, inside=True)
        lead = (on.clamped - off.clamped) * sign
        gain = self._clamped(lead, Window(fmpq(0), window.high - window.low))
        splits += self.derivation.pieces(*gain.atoms)
        return _Rewritten(off.clamped + gain * sign, splits, inside=True)

    def _by_summands(self, form: Form, window: Window, over: Over) -> _Rewritten:
        """In rest + Σ g, with g ≥ 0 and the rest bounded below, no g matters above some height."""
        for sign in (1, -1):
            summand = self.atoms.summand(over, form * sign)
            rest = form * sign - self.atoms.summed(over, summand)
            least, rest_floor = self.bounds.floor(summand, over), self.bounds.floor(rest)
            if least and least.value >= 0 and rest_floor:
                height = max(window.end(sign) * sign - rest_floor.value, fmpq(1))
                capped, splits = self._capped(summand, least.splits, height, over)
                splits.append(self.bounds.cite(rest, rest_floor))
                return self._go_on((rest + self.atoms.summed(over, capped)) * sign, window, splits)
        raise Stuck(_TOO_FAST)

    def _go_on(self, form: Form, window: Window, splits: list[Split]) -> _Rewritten:
        """From a form that has the same clamp as the old one, and may still have ReLUs."""
        alike = self.alike(form, window)
        inside = alike.form == alike.clamped
        return _Rewritten(alike.form, splits + alike.gives_clamp, inside)

    def _capped(
        self, summand: Form, why_positive: list[Split], height: fmpq, over: Over
    ) -> tuple[Form, list[Split]]:
        """min(summand, height); and that its sum is the summand's, unless both reach the height."""
        alike = self.alike(summand, Window(fmpq(0), height))
        capped, splits = alike.clamped, alike.gives_clamp
        positive = self.bounds.non_negative(capped, splits)
        below = self.bounds.non_negative(summand - capped, splits + why_positive, over)
        full_or_equal = Inequality(capped - constant(height)), Inequality(capped - summand)
        window = self.derivation.windowed(
            over, self.derivation.prove(full_or_equal, splits), positive
        )
        return capped, [CiteLemma(self.derivation.summed(over, below)), CiteLemma(window)]
