"""An eventually constant expression with the verdicts of a query: its ReLUs are clamped away.

The verdict depends on a value only through its sign, and an eventually constant activation on its
argument only between its outermost breakpoints. A term does not matter at a node where the rest is
already beyond that *window*. Such *excuses* are handed down, and turn a guard into a bound.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import product
from random import Random
from typing import NamedTuple

from flint import fmpq

from certify.generate.certificate import Certificate
from certify.generate.equivalence.atoms import (
    SUMS,
    Applied,
    Atoms,
    Form,
    Inequality,
    Over,
    Summed,
    alone,
    constant,
)
from certify.generate.equivalence.bounds import Bounds, supporting_lines
from certify.generate.equivalence.derivation import (
    CiteLemma,
    Claim,
    Derivation,
    Split,
    Stuck,
    Writer,
)
from certify.generate.equivalence.normal_form import NormalForm
from certify.language.activations import Piecewise, built_in, clamp, named
from certify.language.expression import Expression
from certify.language.to_json import statement

QUICK, THOROUGH = 500_000, 3_000_000
"""Budgets for a short query. Each ReLU of independent counts under no sum doubles the work."""


class Expressed(NamedTuple):
    equivalent: Expression
    certificate: Certificate


def express(query: Expression, budget: int = THOROUGH) -> Expressed:
    """Raises NoClaim, with the reason, if the rules do not reach one."""
    atoms = Atoms()
    derivation = Derivation(atoms, budget * min(1 + len(query.steps) // 40, 8))
    (form,) = atoms.value(query)
    kept = set(range(len(atoms.atoms)))
    if query.eventually_constant:
        equivalent, new, splits = query, form, list[Split]()
    else:
        bounds = Bounds(derivation)
        try:
            normal, equal = NormalForm(bounds).of(form)
            derivation.budget *= _PATIENCE if _is_tangled_sum(normal, bounds) else 1
            new, same_sign = Windows(bounds).verdict(normal)
        except RecursionError:
            raise Stuck("the query is nested too deeply") from None
        equivalent, splits = atoms.expression(new), equal + same_sign
    last = derivation.conclude(form, new, splits)
    body = {"equivalent": statement(equivalent)} | Writer(derivation, last, kept).body()
    return Expressed(equivalent, Certificate.about("equivalence", query, body, version=2))


def _is_tangled_sum(form: Form, bounds: Bounds) -> bool:
    """Whether it is ◇f + c or a test of that, with a tangled f. Then few rules are tried."""
    tests = bounds.atoms.among(Applied, form.atoms).values()
    x, *others = [test.argument for test in tests] or [form]
    return not (others or bounds.relus(x)) and bounds.is_tangled(bounds.atoms.summand("agg", x))


_FEW_TESTS, _PATIENCE, _MOST_DIGITS = 5, 8, 10_000
_TOO_FAST = "a sum of ReLUs is compared with something that may grow as fast"


class Window(NamedTuple):
    """The clamp to it; or if it is `sharp`, `bool`."""

    low: fmpq
    high: fmpq
    sharp: bool = False

    @property
    def activation(self) -> Piecewise:
        return built_in("bool") if self.sharp else named(clamp(self.low, self.high), "clamp")

    def end(self, sign: int) -> Form:
        return constant(self.high if sign > 0 else self.low)

    def beyond(self, form: Form, sign: int) -> Inequality:
        """That the form's clamp is that end."""
        if self.sharp:
            return Inequality(form * sign, strict=sign > 0)
        return Inequality((form - self.end(sign)) * sign)


SIGN = Window(fmpq(0), fmpq(1), sharp=True)


class Alike(NamedTuple):
    """A form with saturating activations alone, whose clamp to a window is that of another form."""

    form: Form
    clamped: Form
    """That clamp, with saturating activations alone. It is in the window even with an excuse."""
    gives_clamp: list[Split]
    """What shows that `clamped` is the other form's clamp."""
    same_clamp: list[Split]
    """What shows that the two forms have one clamp."""


class _Task(NamedTuple):
    form: Form
    window: Window
    excuses: Claim

    def at(self, form: Form, *excuses: Inequality) -> "_Task":
        more = (excuse for excuse in excuses if excuse.form.varying and excuse not in self.excuses)
        return _Task(form, self.window, (*self.excuses, *more))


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
        self._found: dict[_Task, Alike | None] = {}

    def alike(self, form: Form, window: Window, excuses: Claim = ()) -> Alike:
        """Raises Stuck if no rule applies."""
        if (task := _Task(form, window, excuses)) not in self._found:
            self._found[task] = None
            self._found[task] = self._alike(task)
        if (found := self._found[task]) is None:
            raise Stuck(_TOO_FAST)
        return found

    def verdict(self, form: Form) -> tuple[Form, list[Split]]:
        """A form without ReLU that is positive where this one is, and what shows that."""
        return self._rewrite(_Task(form, SIGN, ()))[:2] if self.atoms.growing(form) else (form, [])

    def _alike(self, task: _Task) -> Alike:
        form, window, excuses = task
        if not self.atoms.growing(form):
            clamped, pieces = self.derivation.applied(window.activation, form)
            return Alike(form, clamped, pieces, [])
        new, splits, inside = self._rewrite(task)
        clamped, pieces = (new, []) if inside else self.derivation.applied(window.activation, new)
        claims: list[Claim] = []
        for sign in (1, -1):
            room = (window.end(sign) - clamped) * sign
            not_past = Inequality((clamped - form) * sign)
            short = window.beyond(form, -sign) if window.sharp else not_past
            claims += [(Inequality(room),), (*excuses, Inequality(-room), short)]
        shown: list[Split] = [CiteLemma(self.derivation.prove(c, splits + pieces)) for c in claims]
        return Alike(new, clamped, shown, shown + pieces)

    def _rewrite(self, task: _Task) -> _Rewritten:
        is_of_relus = {*self.atoms.growing(task.form)} <= {*self.bounds.relus(task.form)}
        if is_of_relus and self.bounds.is_tangled(task.form):
            return self._by_region(task)
        if decided := self._decided(task):
            return decided
        for rule in self._rules(task):
            with suppress(Stuck):
                return rule()
        raise Stuck(_TOO_FAST)

    def _decided(self, task: _Task) -> _Rewritten | None:
        for sign in (1, -1):
            if why := self.bounds.shown(task.window.beyond(task.form, sign), task.excuses):
                return _Rewritten(task.window.end(sign), [why])
        return None

    def _rules(self, task: _Task) -> Iterator[Callable[[], _Rewritten]]:
        """Those that give the shortest result come first."""
        applied = self.atoms.among(Applied, reversed(self.atoms.growing(task.form)))
        relus = {n: x for n, (sigma, x) in applied.items() if not sigma.eventually_constant}
        for number in applied:
            yield partial(self._by_term if number in relus else self._by_activation, task, number)
        if relus:
            number, x = next(iter(relus.items()))
            yield from (partial(self._by_extreme, task, number, x, first) for first in (0, 1))
            yield partial(self._by_test, task, number, x)
        else:
            for over, sign in product(SUMS, (1, -1)):
                for g in self._summands(task.form * sign, over, bool(task.excuses)):
                    yield partial(self._by_summands, task, over, sign, g)
            if not applied:
                yield lambda: self._go_on(task, *self._straightened(task.form, ()))

    def _go_on(self, task: _Task, form: Form, splits: list[Split]) -> _Rewritten:
        """From a form that has the same clamp as the old one, and may still have ReLUs."""
        new, clamped, gives_clamp, same_clamp = self.alike(*task.at(form))
        inside = new == clamped
        return _Rewritten(new, splits + (gives_clamp if inside else same_clamp), inside)

    def _term(self, task: _Task, number: int) -> tuple[Form, fmpq, Applied]:
        """The form as rest + c·atom. For an atom that is no term of it, c is 0."""
        c, atom = dict(task.form.terms).get(number, fmpq(0)), self.atoms[number]
        assert isinstance(atom, Applied)
        return task.form - alone(number) * c, c, atom

    def _by_region(self, task: _Task) -> _Rewritten:
        """Test an innermost ReLU. Then all whose arguments are bounded on one side can go.

        Of many, that is all up to some degree. Beyond a large one, few cases reach the window.
        """
        (form, window, excuses), relus = task, self.bounds.relus(task.form)
        if not self.bounds.floor(-self.atoms.degree, excuses) and (decided := self._decided(task)):
            return decided
        if (simpler := NormalForm(self.bounds, excuses).of(form)).form != form:
            return self._go_on(task, *simpler)
        if self.bounds.is_convex(form):
            with suppress(Stuck):
                return self._by_term(task, max(relus))
        if len(relus) > _FEW_TESTS and set(excuses) <= {self.derivation.isolated}:
            numbers = [c for x in (form, *relus.values()) for _, c in x.terms]
            bits = max(c.height_bits() for c in (window.low, window.high, *numbers))
            past = self.atoms.degree - constant(10 ** min(bits, _MOST_DIGITS))  # Any is right.
            return self._by_test(task, self.atoms.applied(built_in("relu"), past), past)
        innermost = [(relu, x) for relu, x in relus.items() if not self.atoms.growing(x)]
        return self._by_test(task, *Random(0).choice(innermost))  # They may be sorted by slope.

    def _by_activation(self, task: _Task, number: int) -> _Rewritten:
        """A bounded term does not matter where none of its values brings the rest to the window."""
        rest, c, (sigma, x) = self._term(task, number)
        sign = 1 if c > 0 else -1
        excuses = [
            task.window.beyond(rest + constant(c * side * least), side * sign)
            for side, _, least in supporting_lines(sigma)
        ]
        low, high = (sigma.breakpoints or (fmpq(0),))[0], (sigma.breakpoints or (fmpq(1),))[-1]
        low -= int(sigma(low) != sigma(low - 1))
        high += int(sigma(high) != sigma(high + 1))
        window = SIGN if sigma.key == SIGN.activation.key else Window(low, high)
        argument = self.alike(x, window, task.at(x, *excuses).excuses)
        value, pieces = self.derivation.applied(sigma, argument.form)
        splits = [*argument.same_clamp, *pieces, *self.derivation.pieces(number)]
        return self._go_on(task, rest + value * c, splits)

    def _by_term(self, task: _Task, relu: int) -> _Rewritten:
        """In rest + c·ReLU(±x), with c > 0 and the rest bounded below, no large ReLU matters."""
        without, c, (_, x) = self._term(task, relu)
        sign = 1 if c > 0 else -1
        for rest, argument in (without, x), (without + x * c, -x):
            if rest.varying and (floor := self.bounds.floor(rest * sign, task.excuses)):
                height = (task.window.end(sign).offset * sign - floor.value) / abs(c)
                excuses = task.at(argument, task.window.beyond(rest, sign)).excuses
                capped = self.alike(argument, Window(fmpq(0), max(height, fmpq(1))), excuses)
                splits = [floor.why, *self.derivation.pieces(relu), *capped.gives_clamp]
                return self._go_on(task, rest + capped.clamped * c, splits)
        raise Stuck(_TOO_FAST)

    def _by_extreme(self, task: _Task, relu: int, x: Form, first: int) -> _Rewritten:
        """l + c·ReLU(x) is the greater of l and l + c·x if c > 0, and else the lesser."""
        (rest, c, _), window = self._term(task, relu), task.window
        sign, cases = 1 if c > 0 else -1, (rest, rest + x * c)
        one = self.alike(*task.at(cases[first]))
        # The excuse makes every lemma below longer, and only a sum of ReLUs can need it.
        sums = self.atoms.among(Summed, self.bounds.local(task.form.atoms))
        has_sum = not all(self.atoms.saturating[number] for number in sums)
        excuses = [window.beyond(cases[first], sign)] if has_sum else []
        other = self.alike(*task.at(cases[1 - first], *excuses))
        splits = [*self.derivation.pieces(relu), *one.gives_clamp, *other.gives_clamp]
        losing, both = window.end(-sign), one.clamped + other.clamped
        if losing in (one.clamped, other.clamped):
            left = other if one.clamped == losing else one
            return _Rewritten(left.form, splits + left.same_clamp)
        if window.sharp:
            return _Rewritten(both - losing, splits)
        slack = (losing * 2 - rest * 2 - x * c) * sign
        if not (slack.varying or has_sum) and slack.offset >= 0:  # As in |x|: one is always losing.
            return _Rewritten(both - losing, splits, inside=not self.atoms.growing(x))
        lead = (other.clamped - one.clamped) * sign
        positive_part = Window(fmpq(0), window.high - window.low).activation
        gain, pieces = self.derivation.applied(positive_part, lead)
        return _Rewritten(one.clamped + gain * sign, splits + pieces, inside=True)

    def _by_test(self, task: _Task, relu: int, x: Form) -> _Rewritten:
        """If the sign of x can be told, it chooses between the two cases of ReLU(x)."""
        (rest, c, _), window = self._term(task, relu), task.window
        splits = self.derivation.pieces(relu)
        if decided := self._decided(_Task(x, SIGN, task.excuses)):
            return self._go_on(task, rest + x * (c * decided.form.offset), splits + decided.splits)
        _, bit, _, same_sign = test = self.alike(x, SIGN, task.excuses)
        total, splits = -window.end(-1), [*splits, *same_sign, *test.gives_clamp]
        for form, sign, is_off in (rest, 1, bit), (rest + x * c, -1, constant(1) - bit):
            case = self.alike(*task.at(form, SIGN.beyond(x, sign)))
            lowered = case.clamped - is_off * (window.high - window.low)
            if case.clamped.varying:
                gated, pieces = self.derivation.applied(window.activation, lowered)
            else:
                gated, pieces = case.clamped - is_off * (case.clamped.offset - window.low), []
            total, splits = total + gated, [*splits, *case.gives_clamp, *pieces]
        return _Rewritten(total, splits, inside=not window.sharp)

    def _summands(self, form: Form, over: Over, is_guarded: bool) -> list[Form]:
        """Under that sum: one of many ReLUs; all; all but the bounded terms; the ReLUs alone."""
        whole = self.atoms.summand(over, form)
        growing = self.atoms.growing(whole)
        large = [n for n in whole.atoms if n in growing or isinstance(self.atoms[n], Summed)]
        parts = (whole, whole.restricted(large), whole.restricted(growing))
        single = [whole.restricted(growing[-1:])] if self.bounds.is_crowded(whole) else []
        if self.bounds.is_tangled(whole) and not is_guarded:
            return [*single, whole] if self.bounds.is_convex(whole) else [whole]
        return list(dict.fromkeys([*single, *parts])) if growing else []

    def _by_summands(self, task: _Task, over: Over, sign: int, summand: Form) -> _Rewritten:
        """In rest + Σ g, with g ≥ 0 and the rest bounded below, no g matters above some height."""
        excuses = self.derivation.excuses(over)
        if not (why := self.bounds.shown(Inequality(summand), excuses)):
            is_alone = self.bounds.is_tangled(summand) and not task.excuses  # No shift can help.
            if is_alone or not (least := self.bounds.floor(summand, excuses)):
                raise Stuck(_TOO_FAST)
            summand, why = summand - constant(least.value), least.why
        rest = task.form * sign - self.atoms.summed(over, summand)
        if floor := self.bounds.floor(rest, task.excuses):
            height = max(task.window.end(sign).offset * sign - floor.value, fmpq(1))
        elif floor := self.bounds.floor(rest - task.form * sign, task.excuses):
            height = max(1 - floor.value, fmpq(1))  # The excuses bound the sum itself.
        else:
            raise Stuck(_TOO_FAST)
        _, capped, splits, _ = self.alike(summand, Window(fmpq(0), height), excuses)

        def lemma(*forms: Form) -> int:
            return self.derivation.prove((*excuses, *map(Inequality, forms)), [*splits, why])

        # The sum of the capped summands is at most the other, and equal unless it is `height`.
        below = self.derivation.summed(over, lemma(summand - capped))
        full_or_equal = lemma(capped - constant(height), capped - summand)
        equal = self.derivation.windowed(over, full_or_equal, lemma(capped))
        new = (rest + self.atoms.summed(over, capped)) * sign
        return self._go_on(task, new, [floor.why, CiteLemma(below), CiteLemma(equal)])

    def _straightened(self, form: Form, excuses: Claim) -> tuple[Form, list[Split]]:
        """An equal form, if its ReLUs, also under sums, add up to a line and a bounded rest."""
        growing = form.restricted(self.atoms.growing(form))
        lines = (line for line, _ in self.bounds.far_pieces(growing))
        line = next(lines)
        if self.bounds.is_tangled(form) and any(other != line for other in lines):
            raise Stuck(_TOO_FAST)
        new, splits = form, list[Split]()
        if (rest := growing - line).terms:
            low, high = (self.bounds.floor(side, excuses) for side in (rest, -rest))
            if not (low and high):
                raise Stuck(_TOO_FAST)
            exact = self.alike(rest, Window(low.value, max(-high.value, low.value + 1)), excuses)
            new, splits = new - rest + exact.clamped, [low.why, high.why, *exact.gives_clamp]
        for over in SUMS:
            if self.atoms.growing(summand := self.atoms.summand(over, line)):
                straight, equal = self._straightened(summand, self.derivation.excuses(over))
                new += self.atoms.summed(over, straight - summand)
                splits += self.derivation.sums_of(over, equal)
        return new, self.derivation.equate(form, new, splits, excuses)
